package state

import (
	"time"

	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/settings"
)

// History is what a group's earlier changes mean for its next. Its parts are stored as one flat item.
type History struct {
	Attempts
	Baking
	Shapes
	// NoReportSince is since when a leader at another site has had no report that can be used.
	NoReportSince time.Time `json:"unheard,omitzero"`
	// LastUpdate is what the next update's estimate rests on.
	LastUpdate TimedUpdate `json:"lastUpdate,omitzero"`
	// Trial is what the cluster's other groups can learn from the last build, and RenewalTrial from the last change that brought none.
	Trial        Trial `json:"trial,omitzero"`
	RenewalTrial Trial `json:"renewalTrial,omitzero"`
	// LateSince is since when the next update has waited because too little of a window was left.
	LateSince time.Time `json:"lateSince,omitzero"`
}

// Attempts are the updates that have failed, and what they have left.
type Attempts struct {
	Tries []Tries `json:"tries,omitempty"`
	// Partial is set while nodes of a failed update by EKS may be left.
	Partial *Partial `json:"partial,omitempty"`
	// TheirFailure is someone else's update that failed, until another begins or a retry dismisses it.
	TheirFailure *FailedUpdate `json:"theirFailure,omitempty"`
	// Retried is the last edit of the parameter retry that has been taken.
	Retried string `json:"retried,omitempty"`
}

// Baking is what the group's own alarms and pods have made of its last change.
type Baking struct {
	// Watch is the last change that went forward, and Rollback is set while on-alarm is taking the group back from one.
	Watch    *Watch    `json:"watch,omitempty"`
	Rollback *Rollback `json:"wayBack,omitempty"`
	// Suspect is what the group's own alarm or pods hold against what it runs. It need not be a stored block.
	Suspect *release.Block `json:"suspect,omitempty"`
}

// Shapes is what is remembered of the group's instance types and images.
type Shapes struct {
	// RecycleIncomplete is set while a self-managed group may have nodes that a change of ours has outdated.
	RecycleIncomplete bool `json:"recycleIncomplete,omitempty"`
	// Previous has the type and the image that the last change of each replaced. PreviousUntil is when the later one began.
	Previous      change.Shape `json:"previous,omitzero"`
	PreviousUntil time.Time    `json:"previousUntil,omitzero"`
	// Applied has, for instance-type and image, the edit that the group has been seen to fulfil.
	Applied map[settings.Name]string `json:"met,omitempty"`
	// Launch spares each sweep a read of the launch template. A numbered version never changes.
	Launch group.Launch `json:"launch,omitzero"`
}

// WentBack forgets the part of Previous that the group has again. With an empty shape, that is all of it.
func (h *Shapes) WentBack(to change.Shape) {
	if to.IsZero() || len(to.Types) > 0 {
		h.Previous.Types = nil
	}
	if to.IsZero() || to.Image != "" {
		h.Previous.Image = ""
	}
}

// Fulfilled notes that the group has what a setting now asks for, so that a later difference is known to be someone's doing.
func (h *Shapes) Fulfilled(s settings.Settings, name settings.Name) {
	if h.Applied == nil {
		h.Applied = map[settings.Name]string{}
	}
	h.Applied[name] = s.Source(name).Edit()
}
