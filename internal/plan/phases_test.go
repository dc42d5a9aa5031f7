package plan

import (
	"cmp"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/decision/decisiontest"
	"github.com/nodetend/nodetend/internal/plan/operation"
	"github.com/nodetend/nodetend/internal/state"
)

// This file runs the strategies' tables, which are in the files whose names begin with phases.

// phaseCase is an operation on a group of 2/3/6 in some phase. given is what the world then shows and how its calls are answered.
// The rest is the next decision: its step, the phase that it leaves, and what it tells.
type phaseCase struct {
	name  string
	phase state.Phase
	given script
	step  machine.Step
	next  state.Phase
	told  told
}

// rests is the step of an operation that is done or parked.
const rests machine.Step = ""

func checkPhases(t *testing.T, begin func(state.Phase) setup, cases []phaseCase) {
	for _, test := range cases {
		t.Run(string(test.phase)+"/"+test.name, func(t *testing.T) {
			f := newFixture(t, sizes(2, 3, 6))
			begin(test.phase)(f)
			test.given.play(f)
			result := f.work()
			op := cmp.Or(f.state.Operation, f.state.Parked, &state.Operation{Phase: state.Done})
			if result.Step != test.step || op.Phase != test.next {
				t.Errorf("the step is %q (%s), in %s; want %q, in %s", result.Step, result.Reason, op.Phase, test.step, test.next)
			}
			removes := result.Step == machine.Shrink || result.Step == machine.DeleteGroup
			if removes && result.Order.MembersHash != f.subjectOf(result.Order).ASG.MembersHash() {
				t.Error("the call would be made even if the group had other nodes by then")
			}
			decisiontest.Are(t, f.told, test.told...)
		})
	}
}

// operating stores an operation that began on the group as it is now.
func (f *fixture) operating(c change.Change, phase state.Phase, detail operation.Strategy) *state.Operation {
	c.Goal = "goal"
	op := operation.New(decision.Input{Now: f.now}.About(f.live), c, phase, detail)
	if phase.Undoing() {
		op.Failure = state.Because("", "It failed.")
	}
	f.state.Operation, f.state.Subject = op, state.SubjectOf(f.live.Nodegroup)
	return op
}

// work is the part of a decision that sees to running work, so that a step is not hidden by a notice or by the next change.
func (f *fixture) work() decision.Result {
	f.now = f.now.Add(decision.QuietPeriod)
	s := f.snapshot()
	d := newDecider(s, &f.facts)
	if wait := d.catchUp(s); wait.HasStep() {
		return wait
	}
	result := d.finishWork()
	f.told, d.state.Notified.Told = d.in.Set.News(condition.Told(d.state.Notified.Told), f.now)
	f.state = d.state
	f.state.Call = result.Call
	return result
}

// took has the operation take these steps, in order. AWS and the cluster accept each call.
func took(steps ...machine.Step) setup {
	return func(f *fixture) {
		for _, step := range steps {
			if result := f.expect(step); result.Call != nil {
				f.outcome = f.act(step, result.Order)
			}
		}
	}
}

func refused(step machine.Step, message string) setup {
	return func(f *fixture) {
		f.outcome = machine.Outcome{Token: f.expect(step).Order.Token, Result: machine.Refused, Message: message}
	}
}

// neverMade is a step that died before its call, and answerLost follows one that died after it.
func neverMade(step machine.Step) setup { return func(f *fixture) { f.expect(step) } }

func answerLost(f *fixture) { f.outcome = machine.Outcome{} }

func (f *fixture) expect(step machine.Step) decision.Result {
	result := f.work()
	if result.Step != step {
		f.t.Fatalf("on the way, the step is %q (%s); want %q", result.Step, result.Reason, step)
	}
	return result
}

func podStays(f *fixture) { f.cluster.Drainage.Remaining = 1 }

func noRoom(f *fixture) { f.cluster.Inspection.NoRoom = "no room" }

// timesOut lets a drain make no progress until its timeout is over. The next decision has the last round's answer.
var timesOut = script{
	write("drain-timeout=2m"), podStays, took(machine.Drain, machine.WaitForEvictions), after(3 * time.Minute), took(machine.Drain),
}.play

func tryFailed(words string) told { return told{condition.TryFailed.With("try", 1, "failure", words)} }

var (
	started   = told{condition.UpdateStarted.With()}
	finished  = told{condition.UpdateFinished.With()}
	batchHeld = told{condition.BatchHeld.With("why", "paused")}
	pause     = write("paused=on")
	deny      = write("deny=" + newRelease)
)
