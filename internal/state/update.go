package state

import (
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
)

// EKSUpdate is the detail of an operation in which EKS replaces the nodes.
type EKSUpdate struct {
	// Configuring is our update of the group's update settings, and Running the version update.
	Configuring *RunningUpdate `json:"configuring,omitempty"`
	Configured  bool           `json:"configured,omitempty"`
	Running     RunningUpdate  `json:"running,omitzero"`
	// Launched is the launch template version that EKS gave the ASG.
	Launched group.Template `json:"launched,omitzero"`

	// Workloads are those that were on the nodes, and Unsafe names the pods there that should not be evicted. Both need drain.
	Workloads []group.Workload `json:"workloads,omitempty"`
	Unsafe    []string         `json:"unsafe,omitempty"`
	// CountsLeft is how many more decisions may be spent on counting the Workloads of someone else's update.
	CountsLeft int `json:"countsLeft,omitempty"`
	// PodsMoved is set once the Workloads have been seen Ready with no old node left.
	PodsMoved bool `json:"podsMoved,omitempty"`

	Count  Count  `json:"count"`
	Shrink Shrink `json:"shrink,omitzero"`

	// Theirs are the sizes that someone has set through EKS since the update ended.
	Theirs group.Resize `json:"theirs,omitzero"`
	// Left is a sentence on what the update has left behind.
	Left string `json:"left,omitempty"`
	// Asks counts the times that the cluster has been asked why the update failed.
	Asks int `json:"asks,omitempty"`
}

// Count tells the nodes that EKS has added from those that others want.
type Count struct {
	// High is the most nodes that anyone but EKS has wanted. GivenBack are those of them that an autoscaler has terminated since.
	High      int         `json:"high"`
	GivenBack int         `json:"givenBack,omitempty"`
	Last      group.Sizes `json:"last"`
	RoseAt    time.Time   `json:"roseAt"`
	// ReplacedAt is when the last old node was first seen to be gone.
	ReplacedAt time.Time `json:"replacedAt,omitzero"`
	// SawOld is set once an old node has been seen, in an update whose start is not known.
	SawOld bool `json:"sawOld,omitempty"`

	Raises []Raise `json:"raises,omitempty"`
	// Asked is the most nodes that those raises asked for.
	Asked int `json:"asked,omitempty"`
	// AskedMax is the last max that they asked for.
	AskedMax int `json:"askedMax,omitempty"`
}

// Raise is an edit that we wrote to the ASG in mid-update.
type Raise struct {
	At       time.Time   `json:"at"`
	Written  group.Sizes `json:"written"`
	AddedMax int         `json:"addedMax,omitempty"`
}

// ShrinkState is what has come of an update's one shrink.
type ShrinkState string

// The states.
const (
	ShrinkPending ShrinkState = ""
	ShrinkWritten ShrinkState = "written"
	ShrinkSkipped ShrinkState = "skipped" // EKS removes the surplus in its own way.
	ShrinkBlocked ShrinkState = "blocked" // The surplus could not be drained, so it stays.
)

// Shrink is the one write that takes the surplus out of the sizes.
type Shrink struct {
	State ShrinkState `json:"state,omitempty"`
	// Unmet is why the last decision did not shrink.
	Unmet *Reason `json:"unmet,omitempty"`
	// Chosen is the most nodes that have been chosen to go.
	Chosen int `json:"chosen,omitempty"`
	// Gone counts those that left as soon as they were empty, since EKS had lowered desired.
	Gone   int         `json:"gone,omitempty"`
	Before group.Sizes `json:"before,omitzero"`
	Target group.Sizes `json:"target,omitzero"`

	// Disturbed is set when EKS has been seen to move max after the call.
	Disturbed bool `json:"disturbed,omitempty"`
	// Partly is set if the shrink left surplus nodes that could not be drained.
	Partly bool `json:"partly,omitempty"`
	// MaxAbove is set when the last decision found max above the target, which a stale read also would.
	MaxAbove bool `json:"maxAbove,omitempty"`
	// MaxLowered is set while a raised max is held down, so that EKS ends its scale-down.
	MaxLowered bool `json:"maxLowered,omitempty"`
	// RepairRefused is set once AWS has refused to put the sizes right.
	RepairRefused bool `json:"repairRefused,omitempty"`
}
