package state

import (
	"slices"
	"time"
)

// Slot is what a change has, or asks for, of what its cluster's groups have in common.
type Slot struct {
	// Shared is set if the change may run beside others. Moves and Takes say beside which.
	Shared bool `json:"shared,omitempty"`
	// Brings is what the change tries out. It is zero for a rollback and for an empty group.
	Brings Novelty `json:"brings,omitzero"`
	// Moves are the Keys of the group's Footprint.
	Moves []string `json:"moves,omitempty"`
	// Takes has the vCPUs and the addresses of its extra nodes, by quota and by subnet.
	Takes map[string]int `json:"takes,omitempty"`
	// Freed is set once the change has no pod left to move and no node left to add, though EKS has yet to end it.
	Freed bool `json:"freed,omitempty"`
}

// Novelty is what one group tries before the others of its cluster take it together.
type Novelty struct {
	// Build is as a block would name it. It is empty if the new nodes are to be like the old.
	Build string `json:"build,omitempty"`
	// Variant tells apart what has one Build and may yet behave differently, such as two operating systems.
	Variant string `json:"variant,omitempty"`
}

// IsZero reports whether there is nothing to try.
func (n Novelty) IsZero() bool { return n == Novelty{} }

// Trial is how the last Novelty went in a group.
type Trial struct {
	Of     Novelty `json:"of"`
	Failed bool    `json:"failed,omitempty"`
	// From is when it begins to count. That is at once, unless the group's alarms can still halt others.
	From time.Time `json:"from"`
}

// Tried stores a trial, if anything was tried. That of a restart is kept apart, since the last build may yet fail.
func (h *History) Tried(trial Trial) {
	switch {
	case trial.Of.Build != "":
		h.Trial = trial
	case !trial.Of.IsZero():
		h.RenewalTrial = trial
	}
}

// Trials are those that the group has on record.
func (h *History) Trials() []Trial {
	return slices.DeleteFunc([]Trial{h.LastTrial(), h.RenewalTrial}, func(t Trial) bool { return t.Of.IsZero() })
}

// LastTrial is that of the last build. It has failed too if the group's alarm or pods have since spoken against its build.
func (h *History) LastTrial() Trial {
	trial := h.Trial
	if h.Suspect != nil && h.Suspect.Build == trial.Of.Build {
		trial.Failed = true
	}
	return trial
}
