package plan

import (
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
)

// tries lets hours pass, and counts the updates that EKS is asked for.
func (f *fixture) tries(hours int) (n int) {
	for range hours {
		n += len(f.run())
		f.now = f.now.Add(state.RetryAfter + time.Minute)
	}
	return n
}

// spent is a group whose every try at a release has been refused.
func spent(t *testing.T, release string) *fixture {
	f := newFixture(t, group.Sizes{Min: 1, Desired: 3, Max: 6})
	f.answer = machine.Refused
	f.put(settings.Release, release)
	if n := f.tries(5); n != state.MostTries {
		t.Fatalf("there were %d tries", n)
	}
	return f
}

func TestEachWriteOfRetryGivesThreeTriesOnce(t *testing.T) {
	f := spent(t, newRelease)
	for range 2 {
		f.put(settings.Retry, settings.RetryNow)
		if first := len(f.run()); first != 1 || len(f.run()) != 0 {
			t.Fatalf("there were %d tries at once, or the next did not wait its hour", first)
		}
		if rest := f.tries(6); rest != state.MostTries-1 {
			t.Fatalf("there were %d more tries", rest)
		}
	}
	if f.decide().NeedsExecution(f.state) {
		t.Error("a retry that has been taken still needs an execution")
	}
}

func TestARetryDoesNotAnswerALaterFailure(t *testing.T) {
	f := spent(t, newRelease)
	f.put(settings.Retry, settings.RetryNow)
	f.state.History.Tries[0].Last = f.now.Add(time.Second)
	if n := f.tries(2); n != 0 {
		t.Errorf("there were %d tries", n)
	}
}

func TestARetryPassesNoGateAndIsKeptUntilThatOpens(t *testing.T) {
	const older = "1.33.8-20251201"
	for _, c := range []struct {
		release string
		gate    settings.Name
		value   string
	}{
		{newRelease, settings.Paused, "on"}, {newRelease, settings.Paused, "updates"}, {newRelease, settings.DryRun, "on"},
		{newRelease, settings.Freeze, "2026-03-01..2026-03-31"}, {newRelease, settings.Approval, "required"},
		// Only the first try of a rollback is an emergency.
		{older, settings.Freeze, "2026-03-01..2026-03-31"},
	} {
		f := spent(t, c.release)
		f.put(c.gate, c.value)
		f.put(settings.Retry, settings.RetryNow)
		if n := f.tries(2); n != 0 {
			t.Errorf("%+v: there were %d tries", c, n)
		}
		delete(f.parameters, settings.ParameterName(root, web, c.gate))
		delete(f.parameters, settings.ParameterName(root, web, settings.Retry))
		if n := f.tries(1); n != 1 {
			t.Errorf("%+v: there were %d tries once the gate was open", c, n)
		}
	}
}

func TestARetryRemovesNoExtraNodeUndrained(t *testing.T) {
	for value, calls := range map[string]int{settings.RetryNow: 0, settings.RetryKeepNodes: 1} {
		f := spent(t, newRelease)
		f.state.Leftover.Nodes = &state.LeftoverNodes{ASG: f.live.ASG.Name, Wanted: 2, Since: f.now}
		f.put(settings.Retry, value)
		if got := f.run(); len(got) != calls || calls == 1 && got[0].Release != newRelease {
			t.Errorf("%s: the calls are %+v", value, got)
		}
	}
}
