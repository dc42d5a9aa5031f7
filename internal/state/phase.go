package state

import (
	"fmt"
	"slices"
	"time"
)

// Phase is where an operation stands.
type Phase string

// The phases of a change that nodetend makes itself, in order. A recycle goes round from Removing to Surging.
const (
	Preparing     Phase = "preparing" // No node has been touched.
	Surging       Phase = "surging"
	AwaitingReady Phase = "awaiting ready"
	Draining      Phase = "draining"
	Removing      Phase = "removing"
	CleaningUp    Phase = "cleaning up"
	Verifying     Phase = "verifying"
	Done          Phase = "done"
)

// The phases of an update that EKS has begun. They come in place of those from Surging to Removing.
const (
	Updating  Phase = "updating"
	Shrunk    Phase = "shrunk"    // The surplus is gone, and EKS has yet to end the update.
	Repairing Phase = "repairing" // EKS has ended the update.
)

// The phases of an undo, in order.
const (
	Aborting     Phase = "aborting"
	AwaitingRoom Phase = "awaiting room"
	Reverting    Phase = "reverting"
	Discarding   Phase = "discarding"
)

// The phases in which an operation is parked. It then holds no execution and no update slot.
const (
	Held     Phase = "held"     // A gate has closed between two batches.
	Deferred Phase = "deferred" // The undo could not be finished, and is tried again later.
)

// UndoAgain spaces the tries at an undo that could not be finished.
const UndoAgain = time.Hour

// transitions lists the phases that may follow each.
var transitions = map[Phase][]Phase{
	Preparing:     {Surging, Updating, Aborting},
	Surging:       {AwaitingReady, Removing, CleaningUp, Held, Aborting},
	AwaitingReady: {Surging, Draining, Removing, Aborting},
	Draining:      {Removing, CleaningUp, Held, Aborting},
	Removing:      {Surging, Draining, CleaningUp, Done, Aborting},
	CleaningUp:    {Verifying, Repairing, Done, Aborting},
	Verifying:     {Done, Aborting},

	Updating:  {Shrunk, Repairing},
	Shrunk:    {Repairing},
	Repairing: {CleaningUp, Aborting},

	Aborting:     {AwaitingRoom, Reverting, Done, Deferred},
	AwaitingRoom: {Reverting, Done, Deferred},
	Reverting:    {Discarding, Done, Deferred},
	Discarding:   {Done, Deferred},

	Held:     {Surging, Draining},
	Deferred: {Aborting, AwaitingRoom, Reverting, Discarding},
}

// Undoing reports whether the phase is part of an undo.
func (p Phase) Undoing() bool {
	return slices.Contains([]Phase{Aborting, AwaitingRoom, Reverting, Discarding}, p)
}

// Parked reports whether the operation waits with no execution.
func (p Phase) Parked() bool { return p == Held || p == Deferred }

// Interruptible reports whether an alarm or a withdrawn target undoes the change in this phase.
func (p Phase) Interruptible() bool { return p == Surging || p == AwaitingReady || p == Draining }

// Enter moves the operation to a phase. A move that the table lacks is a fault in a strategy, and must not be stored.
func (op *Operation) Enter(next Phase, now time.Time) {
	if !slices.Contains(transitions[op.Phase], next) {
		panic(fmt.Sprintf("operation: %s can't follow %s", next, op.Phase))
	}
	if next.Parked() {
		op.ParkedIn = op.Phase
		op.Slot = Slot{Brings: op.Slot.Brings} // Other pods may be on its nodes when it goes on, so it then runs alone.
	}
	op.Phase, op.Since = next, now
	// EKS's update has phases of its own, which its strategy times.
	if next != Updating && next != Shrunk {
		op.Timings.Begin(string(next), now)
	}
}
