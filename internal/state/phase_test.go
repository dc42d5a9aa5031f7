package state

import (
	"slices"
	"testing"
	"time"
)

func reachable(from ...Phase) []Phase {
	for i := 0; i < len(from); i++ {
		for _, next := range transitions[from[i]] {
			if !slices.Contains(from, next) {
				from = append(from, next)
			}
		}
	}
	return from
}

func TestThePhaseTableIsClosedAndEveryPhaseCanEnd(t *testing.T) {
	all := reachable(Preparing)
	if len(all) != len(transitions)+1 || len(transitions[Done]) > 0 {
		t.Errorf("Preparing leads to %q; want every phase of the table, and Done as their end", all)
	}
	for _, phase := range all {
		next := transitions[phase]
		if !slices.Contains(reachable(phase), Done) {
			t.Errorf("%s never leads to Done", phase)
		}
		if phase.Interruptible() && !slices.Contains(next, Aborting) || phase.Undoing() && !slices.Contains(next, Deferred) {
			t.Errorf("the driver can't handle an error in %s", phase)
		}
		for _, parked := range next {
			if parked.Parked() && !slices.Contains(transitions[parked], phase) {
				t.Errorf("%s can't go back to %s", parked, phase)
			}
		}
	}
	for _, phase := range reachable(Aborting) {
		if !phase.Undoing() && phase != Deferred && phase != Done {
			t.Errorf("an undo can turn into %s", phase)
		}
	}
}

func TestAMoveThatTheTableLacksIsNotStored(t *testing.T) {
	op := &Operation{Phase: Updating}
	defer func() {
		if recover() == nil || op.Phase != Updating {
			t.Errorf("there is no panic, or the phase is now %s", op.Phase)
		}
	}()
	op.Enter(Held, time.Time{})
}
