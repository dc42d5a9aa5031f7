package operation

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/decision/decisiontest"
	"github.com/nodetend/nodetend/internal/plan/operation/leftover"
	"github.com/nodetend/nodetend/internal/plan/operation/removal"
	"github.com/nodetend/nodetend/internal/plan/rollout/gate"
	"github.com/nodetend/nodetend/internal/plan/rollout/target"
	"github.com/nodetend/nodetend/internal/plan/sizing"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
)

func TestSafeguardsOutliveTheirParameters(t *testing.T) {
	const began = "drain=on drain-timeout=1h deregistration-delay=30s max-unavailable=2 alarms=5xx"
	for name, test := range map[string]struct{ began, now, want string }{
		"deleted":         {began, "", "true 1h0m0s 30s 2 [5xx]"},
		"can't be read":   {began, "drain=? drain-timeout=? max-unavailable=?", "true 1h0m0s 30s 2 [5xx]"},
		"written anew":    {began, "drain-timeout=5m deregistration-delay=0 max-unavailable=1 alarms=4xx", "true 5m0s 0s 1 [4xx]"},
		"drain set off":   {began, "drain=off", "true 1h0m0s 30s 2 [5xx]"},
		"drain set to on": {"drain-timeout=1h max-unavailable=2", "drain=on", "true 1h0m0s 0s 2 []"},
	} {
		resolve := func(text string) settings.Settings {
			return decisiontest.Settings(decisiontest.Web, strings.Fields(text)...)
		}
		s := state.SafeguardsOf(resolve(test.began)).Over(resolve(test.now))
		if got := fmt.Sprint(s.Drain, s.DrainTimeout, s.DeregistrationDelay, s.MaxUnavailable, s.Alarms); got != test.want {
			t.Errorf("%s: got %s; want %s", name, got, test.want)
		}
	}
}

func TestARaiseKeepsTheExtraNodesOnTopUntilTheyAreSpare(t *testing.T) {
	sizes := decisiontest.Sizes
	for name, test := range map[string]struct {
		asked, want group.Sizes
		spare       bool
	}{
		"desired":                {asked: sizes(2, 8, 12), want: sizes(2, 12, 16)},
		"max":                    {asked: sizes(2, 6, 20), want: sizes(2, 10, 24)},
		"min":                    {asked: sizes(5, 6, 12), want: sizes(5, 10, 16)},
		"past the old max":       {asked: sizes(2, 20, 20), want: sizes(2, 24, 24)},
		"spare nodes are enough": {asked: sizes(2, 8, 12), want: sizes(2, 10, 16), spare: true},
		"spare nodes are few":    {asked: sizes(2, 11, 12), want: sizes(2, 11, 16), spare: true},
	} {
		capacity := Capacity{Group: decisiontest.Group(sizes(2, 10, 16)), Sizes: sizes(2, 6, 12), Spare: test.spare}
		if got := capacity.raised(test.asked); got != test.want {
			t.Errorf("%s: got %v; want %v", name, got, test.want)
		}
	}
}

// scripted is a strategy whose Advance and Abort are given.
type scripted struct {
	NoExtraNodes   `json:"-"`
	advance, abort func(Context) (decision.Result, error)
}

func (*scripted) TakeAnswer(Context) error                     { return nil }
func (s *scripted) Advance(c Context) (decision.Result, error) { return s.advance(c) }

func (s *scripted) Abort(c Context) (decision.Result, error) {
	if s.abort != nil {
		return s.abort(c)
	}
	c.Conclude("")
	return c.Enter(state.Done)
}

func (s *scripted) run(c Context) decision.Result {
	return Driver{c.Op.Change.Kind: func(group.Inspection) Strategy { return s }}.Advance(c)
}

func contextIn(phase state.Phase, assignments ...string) Context {
	facts := &decisiontest.Facts{Alarms: map[string]group.Alarm{"loud": {Exists: true, Firing: true}}}
	in := decisiontest.Input(facts, decisiontest.Sizes(2, 3, 6), append([]string{"release=latest"}, assignments...)...)
	c := change.Change{Kind: change.InPlace, To: decisiontest.NewRelease, Release: decisiontest.NewRelease, Goal: "goal"}
	r := gate.Request{Input: in, Change: c, History: &state.History{}, Baseline: &state.Baseline{}}
	r.Leftover = leftover.Restorer{Leftover: &state.Leftover{}}
	return Context{
		Request: r, Op: New(in, c, phase, &scripted{}),
		Edits: sizing.New(&state.State{}, nil), Removal: removal.Remover{Removal: &state.Removal{}},
	}
}

// nextBatch asks the gates where a strategy must, and then makes a call.
func nextBatch(c Context) (decision.Result, error) {
	if c.Op.Phase == state.Surging {
		if err := c.Gate(); err != nil {
			return decision.Result{}, err
		}
	}
	return c.Act(state.ForOperation, machine.Repair, machine.Order{}, "next"), nil
}

func TestWhatTheDriverDoesAboutAnInterruption(t *testing.T) {
	const denied = "deny=" + decisiontest.NewRelease
	held, frozen := condition.BatchHeld.With("noEnd", true), condition.BatchHeld.With("until", decisiontest.Now.Add(15*time.Hour))
	abandoned, failed := condition.UpdateFailed.With("failure", "denied"), condition.TryFailed.With("failure", "loud")
	waits := condition.EditDeferred.With("edit", "desired 2")
	for name, test := range map[string]struct {
		phase     state.Phase
		set       string
		emergency bool
		want      state.Phase
		step      machine.Step
		told      *condition.Condition
	}{
		"none":                      {phase: state.Surging, want: state.Surging, step: machine.Repair},
		"a pause before the start":  {phase: state.Preparing, set: "paused=on", want: state.Done},
		"a denial before the start": {phase: state.Preparing, set: denied, want: state.Done},
		"a pause before a batch":    {phase: state.Surging, set: "paused=on", want: state.Held, told: held},
		"a pause inside a batch":    {phase: state.Draining, set: "paused=on", want: state.Draining, step: machine.Repair},
		"a freeze before a batch":   {phase: state.Surging, set: "freeze=2026-03-09", want: state.Held, told: frozen},
		"a denial inside a batch":   {phase: state.Draining, set: denied, want: state.Done, told: abandoned},
		"a denial once EKS began":   {phase: state.Updating, set: denied, want: state.Updating, step: machine.Repair},
		"an alarm":                  {phase: state.AwaitingReady, set: "alarms=loud", want: state.Done, told: failed},
		"an alarm in a rollback":    {phase: state.Surging, set: "alarms=loud", emergency: true, want: state.Surging, step: machine.Repair},
		"a raise":                   {phase: state.Draining, set: "desired=5", want: state.Draining, step: machine.AddNodes},
		"a cut":                     {phase: state.Draining, set: "desired=2", want: state.Draining, step: machine.Repair, told: waits},
	} {
		t.Run(name, func(t *testing.T) {
			c := contextIn(test.phase, strings.Fields(test.set)...)
			c.Op.Change.Emergency = test.emergency
			if result := (&scripted{advance: nextBatch}).run(c); result.Step != test.step || c.Op.Phase != test.want {
				t.Errorf("the step is %q, in %s", result.Step, c.Op.Phase)
			}
			decisiontest.Tells(t, c.Input, test.told)
		})
	}
}

func TestAParkedOperationGoesOnOnlyWithOpenGatesAndASlot(t *testing.T) {
	var holds []*condition.Entry
	for name, test := range map[string]struct {
		parked   state.Phase
		set      string
		updating []string
		hold     *condition.Entry
		told     *condition.Condition
	}{
		"open":                {parked: state.Held},
		"paused":              {parked: state.Held, set: "paused=on", hold: condition.Stopped},
		"no slot":             {parked: state.Held, updating: []string{"api"}, hold: condition.NoFreeSlot},
		"an alarm":            {parked: state.Held, set: "alarms=loud", hold: condition.AlarmFiring, told: condition.CannotResume.With()},
		"its undo is put off": {parked: state.Deferred, hold: condition.NotUndone},
	} {
		holds = append(holds, test.hold)
		t.Run(name, func(t *testing.T) {
			c, want := contextIn(test.parked, strings.Fields(test.set)...), test.parked
			c.Facts.(*decisiontest.Facts).Updating, c.Op.ParkedIn = test.updating, state.Draining
			if test.hold == nil {
				want = state.Draining
			}
			decisiontest.Is(t, Resume(c).Why, decisiontest.Any(test.hold))
			decisiontest.Tells(t, c.Input, test.told)
			if c.Op.Phase != want || (c.Shared.Slot != nil) != (test.hold == nil) {
				t.Errorf("the phase is %s, and the claim %v", c.Op.Phase, c.Shared.Slot)
			}
		})
	}
	decisiontest.HasEveryHold(t, "operation", holds)
}

func TestAnUndoThatFailsIsTriedEachHourAndToldOnce(t *testing.T) {
	tries := 0
	s := &scripted{
		advance: func(Context) (decision.Result, error) { return decision.Result{}, errors.New("broken") },
		abort:   func(Context) (decision.Result, error) { tries++; return decision.Result{}, errors.New("stuck") },
	}
	c := contextIn(state.Draining)
	for look, want := range []int{1, 1, 2, 2, 3} {
		if s.run(c); tries != want || c.Op.Phase != state.Deferred || c.Op.HoldsSlot() {
			t.Errorf("after look %d there were %d tries, and the phase is %s", look, tries, c.Op.Phase)
		}
		c.Now = c.Now.Add(30 * time.Minute)
	}
	decisiontest.Tells(t, c.Input, condition.TryFailed.With("failure", "broken", "try", 1), condition.UndoPutOff.With("error", "Stuck"))
}

func TestWhichOutcomesCostATry(t *testing.T) {
	failure := func(code state.Code) *state.Reason { return state.Because(code, "It failed.") }
	for name, test := range map[string]struct {
		failure        *state.Reason
		theirs         bool
		lost           int
		before, failed int
		told           *condition.Condition
	}{
		"success":          {before: 2, told: condition.UpdateFinished.With()},
		"a first failure":  {failure: failure(""), failed: 1, told: condition.TryFailed.With("try", 1, "next", decisiontest.Now.Add(time.Hour))},
		"a third":          {failure: failure(""), before: 2, failed: 3, told: condition.LastTryFailed.With("try", 3)},
		"it cost a node":   {failure: failure(""), lost: 1, failed: 1, told: condition.LastTryFailed.With("nodesLeft", "2 nodes")},
		"withdrawn":        {failure: failure(target.Withdrawn), before: 1, failed: 1, told: condition.UpdateFailed.With()},
		"cancelled":        {failure: failure(cancelled)},
		"not offered":      {failure: failure(state.NotOffered), told: condition.ReleaseRefused.With()},
		"someone's update": {failure: failure(""), theirs: true, told: condition.UpdateFailed.With()},
	} {
		t.Run(name, func(t *testing.T) {
			c := contextIn(state.Aborting)
			c.History.Record(state.Tries{Goal: "goal", Failed: test.before})
			c.Op.Failure, c.Op.Ours, c.ASG.Instances = test.failure, !test.theirs, c.ASG.Instances[test.lost:]
			for range 2 {
				c.Conclude("")
			}
			if tries := c.History.TriesAt("goal"); tries.Failed != test.failed || tries.CostNodes != (test.lost > 0) {
				t.Errorf("the tries are %+v", tries)
			}
			decisiontest.Tells(t, c.Input, test.told)
		})
	}
}
