package state

import (
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
)

// Caller says which rule must hear what became of a call.
type Caller string

// The callers.
const (
	Anyone       Caller = "" // The call is harmless to repeat, so its answer may be dropped.
	ForEdits     Caller = "edits"
	ForRaise     Caller = "raise"
	ForOperation Caller = "operation"
	ForLeftover  Caller = "leftover"
	ForStandby   Caller = "standby"
)

// PendingCall is the one call that a group has in flight. It is stored before the call is made,
// with what it takes to find the call's effect in AWS if the step's answer is lost.
type PendingCall struct {
	Caller    Caller       `json:"caller,omitempty"`
	Step      machine.Step `json:"step"`
	Token     string       `json:"token"`
	At        time.Time    `json:"at"`
	OrderHash string       `json:"orderHash,omitempty"`

	Nodegroup   string `json:"nodegroup,omitempty"`
	ASG         string `json:"asg,omitempty"`
	SelfManaged bool   `json:"selfManaged,omitempty"`

	Before      group.Sizes    `json:"before,omitzero"`
	Resize      group.Resize   `json:"resize,omitzero"`
	Release     string         `json:"release,omitempty"`
	Template    group.Template `json:"template,omitzero"`
	Types       []string       `json:"types,omitempty"`
	Replacement string         `json:"replacement,omitempty"`
}

// After are the sizes that the call leaves.
func (c PendingCall) After() group.Sizes { return c.Resize.Over(c.Before) }

// ViaEKS reports whether the call starts an update of EKS's.
func (c PendingCall) ViaEKS() bool {
	if c.Step == machine.Scale {
		return !c.SelfManaged
	}
	return c.Step == machine.Configure || c.Step == machine.Upgrade
}

// RunningUpdate is an update that EKS has accepted and has not been seen to finish.
type RunningUpdate struct {
	ID string `json:"id"`
	// EndSeen is set when the update was over but the group's status did not yet say so.
	EndSeen bool `json:"endSeen,omitempty"`
}

// SeenUpdates remembers the EKS updates that have been described and are over. EKS lists
// ids only, in no known order, so without it each search would describe them all.
type SeenUpdates struct {
	Seen []string `json:"seen,omitempty"`
	// LastChange is the start of the newest of them that outdated a baseline.
	LastChange time.Time `json:"lastChange,omitzero"`
}
