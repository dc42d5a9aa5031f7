// Package notice holds what nodetend tells its users, and what it has yet to tell them.
package notice

import (
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
)

// Source is the source of nodetend's events.
const Source = "nodetend"

// Type is the detail-type of a notice's event.
type Type string

// The notice types.
const (
	Scaled           Type = "Scaled"
	EditWaiting      Type = "Edit Waiting"
	EditSkipped      Type = "Edit Skipped"
	SettingRejected  Type = "Setting Rejected"
	DriftDetected    Type = "Drift Detected"
	ReleasePublished Type = "Release Published"
	ReleaseBlocked   Type = "Release Blocked"
	UpdateBlocked    Type = "Update Blocked"
	UpdateStarted    Type = "Update Started"
	UpdateFinished   Type = "Update Finished"
	UpdateFailed     Type = "Update Failed"
	AlarmAfterUpdate Type = "Alarm After Update"
	RolledBack       Type = "Rolled Back"
	ApprovalNeeded   Type = "Approval Needed"
	SurplusRemoved   Type = "Surplus Removed"
	ShrinkSkipped    Type = "Shrink Skipped"
	CapacityRepaired Type = "Capacity Repaired"
	CapacityShort    Type = "Capacity Short"
	GroupUnhealthy   Type = "Group Unhealthy"
	DrainBlocked     Type = "Drain Blocked"
	DryRun           Type = "Dry Run"
	StepFailed       Type = "Step Failed"
)

// SettingChanged is only entered in the history. Parameter Store sends its own event.
const SettingChanged Type = "Setting Changed"

// Types lists all that the history can hold.
var Types = []Type{
	Scaled, EditWaiting, EditSkipped, SettingRejected, SettingChanged, DriftDetected, ReleasePublished, ReleaseBlocked, UpdateBlocked,
	UpdateStarted, UpdateFinished, UpdateFailed, AlarmAfterUpdate, RolledBack, ApprovalNeeded, SurplusRemoved, ShrinkSkipped,
	CapacityRepaired, CapacityShort, GroupUnhealthy, DrainBlocked, DryRun, StepFailed,
}

// Notice tells of one thing that happened to a group.
type Notice struct {
	// ID is the same if a crash makes the notice go out twice.
	ID    string    `json:"id"`
	Time  time.Time `json:"time"`
	Group group.Ref `json:"group"`
	Type  Type      `json:"type"`
	// Code names the condition. A Setting Changed has none, and nor have the notices of earlier releases.
	Code    string `json:"code,omitempty"`
	Message string `json:"message"`
	// NeedsPerson sends the notice to the SNS topic as well.
	NeedsPerson bool `json:"needsPerson"`
	// Phases are in an Update Finished, in the order in which they began.
	Phases []PhaseTime `json:"phases,omitempty"`
	// Change is in the notices about one change of nodes.
	Change *NodeChange `json:"change,omitempty"`
	// Alarm names the alarm of an Alarm After Update or a Rolled Back.
	Alarm string `json:"alarm,omitempty"`
	// Edit is in a Setting Changed.
	Edit *Edit `json:"edit,omitempty"`
}

// PhaseTime is how long one part of an update took in all.
type PhaseTime struct {
	Name    string `json:"name"`
	Seconds int    `json:"seconds"`
}

// New makes a notice, which needs a person if its type always does.
func New(now time.Time, ref group.Ref, kind Type, message string) Notice {
	problems := []Type{
		SettingRejected, DriftDetected, ReleaseBlocked, UpdateBlocked, UpdateFailed, GroupUnhealthy,
		CapacityRepaired, CapacityShort, DrainBlocked, StepFailed, AlarmAfterUpdate, RolledBack, ApprovalNeeded,
	}
	return Notice{
		ID: group.ShortHash(now.UnixNano(), ref, kind, message), Time: now.UTC(), Group: ref, Type: kind,
		Message: message, NeedsPerson: slices.Contains(problems, kind),
	}
}
