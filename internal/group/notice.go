package group

import (
	"slices"
	"time"
)

// Source is the source of nodetend's events.
const Source = "nodetend"

// NoticeType is the detail-type of a notice's event.
type NoticeType string

// The notice types.
const (
	Scaled           NoticeType = "Scaled"
	EditWaiting      NoticeType = "Edit Waiting"
	EditSkipped      NoticeType = "Edit Skipped"
	SettingRejected  NoticeType = "Setting Rejected"
	DriftDetected    NoticeType = "Drift Detected"
	ReleasePublished NoticeType = "Release Published"
	ReleaseBlocked   NoticeType = "Release Blocked"
	UpdateBlocked    NoticeType = "Update Blocked"
	UpdateStarted    NoticeType = "Update Started"
	UpdateFinished   NoticeType = "Update Finished"
	UpdateFailed     NoticeType = "Update Failed"
	SurplusRemoved   NoticeType = "Surplus Removed"
	ShrinkSkipped    NoticeType = "Shrink Skipped"
	CapacityRepaired NoticeType = "Capacity Repaired"
	CapacityShort    NoticeType = "Capacity Short"
	GroupUnhealthy   NoticeType = "Group Unhealthy"
	DrainBlocked     NoticeType = "Drain Blocked"
	DryRun           NoticeType = "Dry Run"
	StepFailed       NoticeType = "Step Failed"
)

// Notice tells of one thing that happened to a group.
type Notice struct {
	// ID is the same if a crash makes the notice go out twice.
	ID      string     `json:"id"`
	Time    time.Time  `json:"time"`
	Group   Ref        `json:"group"`
	Type    NoticeType `json:"type"`
	Message string     `json:"message"`
	// NeedsPerson sends the notice to the SNS topic as well.
	NeedsPerson bool `json:"needsPerson"`
}

// NewNotice makes a notice, which needs a person if its type always does.
func NewNotice(now time.Time, ref Ref, kind NoticeType, message string) Notice {
	problems := []NoticeType{
		SettingRejected, DriftDetected, ReleaseBlocked, UpdateBlocked, UpdateFailed, GroupUnhealthy,
		CapacityRepaired, CapacityShort, DrainBlocked, StepFailed,
	}
	return Notice{
		ID: Mark(now.UnixNano(), ref, kind, message), Time: now.UTC(), Group: ref, Type: kind,
		Message: message, NeedsPerson: slices.Contains(problems, kind),
	}
}

// ForPerson returns the notice, marked as needing a person.
func (n Notice) ForPerson() Notice {
	n.NeedsPerson = true
	return n
}

// Outbox holds a group's unsent notices. It is stored in the same transaction as
// the state that they describe, so a crash loses neither without the other.
type Outbox struct {
	Pending []Notice `json:"pending,omitempty"`
	// Told maps each lasting condition to the cause last told of.
	Told map[string]string `json:"told,omitempty"`
}

// Knows reports whether this cause of a condition has been told.
func (o *Outbox) Knows(topic, cause string) bool { return o.Told[topic] == Mark(cause) }

// AddOnce queues a notice about a lasting condition, unless this cause has been told.
func (o *Outbox) AddOnce(topic, cause string, notice Notice) {
	if o.Knows(topic, cause) {
		return
	}
	if o.Told == nil {
		o.Told = map[string]string{}
	}
	o.Told[topic] = Mark(cause)
	o.Pending = append(o.Pending, notice)
}

// Forget ends a condition, so that it is told again if it returns.
func (o *Outbox) Forget(topic string) { delete(o.Told, topic) }

// FailureTopic is the condition of a step that keeps failing.
const FailureTopic = "failure"
