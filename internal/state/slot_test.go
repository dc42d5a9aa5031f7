package state_test

import (
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/state"
)

func TestWhatOthersLearnFromAGroupsHistory(t *testing.T) {
	build, renewal := state.Novelty{Build: "20260304"}, state.Novelty{Variant: "renewal"}
	alarm := func(h *state.History) { h.Suspect = &release.Block{Build: build.Build} }
	restart := func(h *state.History) { h.Tried(state.Trial{Of: renewal}) }
	rollback := func(h *state.History) { h.Began(change.Change{Backward: true}, "", time.Time{}) }
	for name, test := range map[string]struct {
		then func(*state.History)
		want state.Trial
	}{
		"nothing was tried":         {func(h *state.History) { h.Tried(state.Trial{}) }, state.Trial{Of: build}},
		"an alarm":                  {alarm, state.Trial{Of: build, Failed: true}},
		"an alarm on another build": {func(h *state.History) { h.Suspect = &release.Block{Build: "20260115"} }, state.Trial{Of: build}},
		"a rollback":                {rollback, state.Trial{Of: build, Failed: true}},
		"a restart":                 {restart, state.Trial{Of: build}},
		"an alarm after a restart":  {func(h *state.History) { restart(h); alarm(h) }, state.Trial{Of: build, Failed: true}},
		"a restart after an alarm":  {func(h *state.History) { alarm(h); restart(h) }, state.Trial{Of: build, Failed: true}},
	} {
		h := &state.History{Trial: state.Trial{Of: build}}
		test.then(h)
		if got := h.LastTrial(); got != test.want {
			t.Errorf("%s: got %+v; want %+v", name, got, test.want)
		}
	}
}

func TestAParkedOperationGoesOnAlone(t *testing.T) {
	op := state.Operation{Phase: state.Draining, Slot: state.Slot{Shared: true, Brings: state.Novelty{Build: "20260304"}}}
	op.Enter(state.Held, time.Time{})
	if op.Slot.Shared || op.Slot.Brings.IsZero() {
		t.Errorf("got %+v; want a slot that is not shared, and still brings its build", op.Slot)
	}
}
