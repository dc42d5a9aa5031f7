package plan

import (
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
)

func TestAStaleReadOfAnOlderDesiredCutsNothing(t *testing.T) {
	f := newFixture(t, group.Sizes{Min: 1, Desired: 2, Max: 20})
	name := settings.ParameterName(root, web, settings.Desired)
	f.put(settings.Desired, 3)
	f.run()
	older := f.parameters[name]
	f.put(settings.Desired, 12)
	f.run()

	f.parameters[name] = older
	if calls := f.run(); len(calls) > 0 || f.live.ASG.Sizes.Desired != 12 {
		t.Fatalf("the group is %v after the calls %v; want desired 12 and no call", f.live.ASG.Sizes, calls)
	}
}

func TestAnEventNewerThanTheReadIsWaitedFor(t *testing.T) {
	f := newFixture(t, group.Sizes{Min: 1, Desired: 2, Max: 20})
	f.put(settings.Desired, 3)
	f.run()
	f.now = f.now.Add(time.Hour)
	f.event = settings.Event{Name: settings.ParameterName(root, web, settings.Desired), At: f.now}
	if action := f.step(); action.Step != machine.WaitForEdits {
		t.Fatalf("the step is %s; want a wait for the edit to show", action.Step)
	}

	f.put(settings.Desired, 7)
	if f.run(); f.live.ASG.Sizes.Desired != 7 {
		t.Fatalf("the group is %v; want desired 7", f.live.ASG.Sizes)
	}
}

func TestAnEventWhoseWriteNeverShowsHoldsNothingForLong(t *testing.T) {
	f := newFixture(t, group.Sizes{Min: 1, Desired: 2, Max: 20})
	f.put(settings.Min, 4)
	f.event = settings.Event{Name: settings.ParameterName(root, web, settings.Max), At: f.now}
	if f.run(); f.live.ASG.Sizes.Min != 4 {
		t.Fatalf("the group is %v; want min 4", f.live.ASG.Sizes)
	}
}

func TestAnASGFromBeforeOurWriteIsReadAgain(t *testing.T) {
	for name, test := range map[string]struct {
		result machine.Result
		age    time.Duration
		want   machine.Step
	}{
		"the call was taken":        {machine.Accepted, time.Second, machine.WaitForEKS},
		"the answer was lost":       {"", time.Second, machine.WaitForEKS},
		"the call was refused":      {machine.Refused, time.Second, machine.Done},
		"the sizes have moved back": {machine.Accepted, time.Minute, machine.Done},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, group.Sizes{Min: 1, Desired: 9, Max: 16})
			f.state.Writes.Add(state.PendingCall{
				Step: machine.Shrink, Token: "shrink", At: f.now.Add(-test.age), Before: f.live.ASG.Sizes, Resize: group.Resize{Max: new(10)},
			}, f.live.ASG)
			if test.result != "" {
				f.outcome = machine.Outcome{Token: "shrink", Result: test.result}
			}
			if action := f.decide(); action.Step != test.want {
				t.Errorf("the step is %s (%s); want %s", action.Step, action.Reason, test.want)
			}
		})
	}
}
