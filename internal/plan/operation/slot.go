package operation

import (
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/rollout/bake"
	"github.com/nodetend/nodetend/internal/state"
)

// This file has what an operation tells its cluster's other groups, which gate's slots.go reads.

// ClaimSlot takes one of the cluster's update slots, which a gate has found free.
func ClaimSlot(in decision.Input) { in.Shared.Slot = new(in.Facts.Slots().Claims) }

// MayFreeEarly reports whether the operation is to give up its slot before its end, once its pods are Ready on new nodes.
// One whose alarms halt other groups keeps it, since nobody could stop an update by EKS that had started meanwhile.
func (c Context) MayFreeEarly() bool {
	return c.Op.Slot.Shared && !c.Op.Slot.Freed && !bake.HaltsOthers(c.Input, c.Change)
}

// FreeSlot gives the slot up if it may be. The pods must be Ready on new nodes, with none left to move.
func (c Context) FreeSlot() {
	if c.MayFreeEarly() {
		c.PassTrial()
		c.Op.Slot.Freed = true
	}
}

// PassTrial records that the group's pods are Ready on new nodes. With drain off, nobody has looked.
func (c Context) PassTrial() {
	trial := state.Trial{Of: c.Op.Slot.Brings, From: c.Now}
	if bake.HaltsOthers(c.Input, c.Change) {
		trial.From = c.Now.Add(c.Settings.Bake)
	}
	if c.Settings.Drain {
		c.History.Tried(trial)
	}
}
