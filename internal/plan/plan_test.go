package plan

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/plan/decision/decisiontest"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
)

var (
	sizeNames = []settings.Name{settings.Min, settings.Desired, settings.Max}
	number    = rapid.IntRange(0, 12)
)

// autoscale moves desired, and lets some time pass.
func (f *fixture) autoscale(t *rapid.T) {
	sizes := f.live.ASG.Sizes
	sizes.Desired = rapid.IntRange(sizes.Min, sizes.Max).Draw(t, "autoscaler")
	f.resize(sizes)
	f.now = f.now.Add(time.Duration(rapid.IntRange(1, 90).Draw(t, "minutes")) * time.Minute)
}

// drawEdit writes desired or max, and returns the sizes that the group must then have. last has each size's previous number.
func (f *fixture) drawEdit(t *rapid.T, last map[settings.Name]int) group.Sizes {
	name, n := rapid.SampledFrom(sizeNames[1:]).Draw(t, "name"), number.Draw(t, "number")
	before, exact := f.live.ASG.Sizes, name == settings.Desired && rapid.Bool().Draw(t, "exact")
	want := before
	if name == settings.Desired {
		n = min(n, before.Max)
		want.Desired = n
	} else {
		n = max(n, 1)
		want.Desired, want.Max = min(n, before.Desired), n
	}
	previous, known := last[name]
	last[name] = n
	if exact {
		f.put(name, fmt.Sprint("=", n))
		return want
	}
	f.put(name, n)
	if want.Desired < before.Desired && known && n >= previous {
		return before
	}
	return want
}

func TestAnEditIsAppliedOnceAndOnlyACutRemovesNodes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f := newFixture(t, group.Sizes{Min: 0, Desired: 6, Max: 12})
		last := map[settings.Name]int{}
		for range rapid.IntRange(1, 6).Draw(t, "edits") {
			before, want := f.live.ASG.Sizes, f.drawEdit(t, last)
			f.lossy = rapid.Bool().Draw(t, "lossy")
			if calls := f.run(); f.live.ASG.Sizes != want || len(calls) > 1 {
				t.Fatalf("the edit took %v to %v in %d calls; want %v", before, f.live.ASG.Sizes, len(calls), want)
			}
			if f.autoscale(t); len(f.run()) > 0 {
				t.Fatalf("a sweep sent %v", f.calls[0].Resize)
			}
		}
	})
}

// The fixture itself checks each call, each reason, and that the snapshot is left as it was.
func TestAnyEditsComeToRest(t *testing.T) {
	others := map[settings.Name][]string{
		settings.Paused: {"on", "off"}, settings.DryRun: {"on", "off", "no"}, settings.Drift: {"revert", "report"},
		settings.Enroll: {"on", "off"}, settings.Release: {"latest", oldRelease, "100%d"}, settings.Window: {"always", "Sat 02:00-06:00"},
	}
	otherNames := []settings.Name{settings.Paused, settings.DryRun, settings.Drift, settings.Enroll, settings.Release, settings.Window}
	rapid.Check(t, func(t *rapid.T) {
		f := newFixture(t, group.Sizes{Min: 2, Desired: 6, Max: 9})
		for range rapid.IntRange(1, 5).Draw(t, "rounds") {
			for _, name := range rapid.SliceOfN(rapid.SampledFrom(sizeNames), 0, 3).Draw(t, "sizes") {
				f.put(name, number.Draw(t, "number"))
			}
			for _, name := range rapid.SliceOfN(rapid.SampledFrom(otherNames), 0, 2).Draw(t, "others") {
				f.put(name, rapid.SampledFrom(others[name]).Draw(t, "value"))
			}
			if sizes := &f.live.ASG.Sizes; rapid.Bool().Draw(t, "drift") {
				sizes.Max += 3
			}
			f.lossy = rapid.Bool().Draw(t, "lossy")
			f.run()
			if again := f.decide(); again.NeedsExecution(f.state) {
				t.Fatalf("a sweep straight after has work: %s (%s), storing %s", again.Step, again.Reason, again.State.Changes(f.state))
			}
			f.autoscale(t)
		}
	})
}

func TestACallThatEKSKeepsRefusingIsToldOnceAndTriedLater(t *testing.T) {
	for _, answer := range []machine.Result{machine.Refused, machine.Busy} {
		t.Run(string(answer), func(t *testing.T) {
			f := newFixture(t, group.Sizes{Min: 2, Desired: 2, Max: 4})
			f.answer, f.live.Nodegroup.Status = answer, group.Degraded
			f.put(settings.Max, 8)
			for sweep, want := range []int{1, 0, 1, 0} {
				if calls := f.run(); len(calls) != want {
					t.Fatalf("sweep %d made %d calls; want %d", sweep, len(calls), want)
				}
				f.now = f.now.Add(5 * time.Minute)
			}
			f.toldOnce(t, condition.EditRefused.With("error", "Not in Active State"))
			f.answer = ""
			if f.run(); f.live.ASG.Sizes.Max != 8 {
				t.Errorf("the edit was lost: the group is %v", f.live.ASG.Sizes)
			}
		})
	}
}

func TestAnUpdateThatEKSAnswersWithBusyCountsAsATry(t *testing.T) {
	f := newFixture(t, group.Sizes{Min: 2, Desired: 2, Max: 4})
	f.answer, f.live.Nodegroup.Status = machine.Busy, group.Degraded
	f.put(settings.Release, "latest")
	if calls := f.run(); len(calls) != 1 || calls[0].Release != newRelease || calls[0].Kubernetes != "1.33" {
		t.Errorf("the calls are %+v; want one, with the release and the Kubernetes version", calls)
	}
	f.toldOnce(t, condition.TryFailed.With("try", 1))
}

func TestAMissingAlarmIsRejectedByNameAndHoldsTheUpdate(t *testing.T) {
	f := newFixture(t, group.Sizes{Min: 2, Desired: 2, Max: 4})
	f.put(settings.Release, "latest")
	f.put(settings.Alarms, "web-5xx")
	if calls := append(f.run(), f.run()...); len(calls) > 0 {
		t.Errorf("the calls are %+v", calls)
	}
	f.toldOnce(t, condition.SettingRejected.With("setting", settings.Alarms, "why", "web-5xx"))
}

func TestStrayParametersAreToldEachOrTogetherAndHoldUpNoEdit(t *testing.T) {
	for strays, want := range map[int]int{10: 10, 11: 1, 300: 1} {
		t.Run(fmt.Sprint(strays), func(t *testing.T) {
			f := newFixture(t, group.Sizes{Min: 1, Desired: 2, Max: 10})
			for i := range strays {
				f.put(settings.Name(fmt.Sprint("feature-", i)), "on")
			}
			f.put(settings.Min, 4)
			f.put(settings.Max, "many")
			f.put("windows", "Sat 02:00-06:00")
			f.run()
			f.run()

			told := func(text string) int {
				return len(slices.DeleteFunc(slices.Clone(f.told), func(c *condition.Condition) bool {
					return !c.Is(condition.SettingRejected, condition.StrayParameters) || !strings.Contains(c.Args["parameter"]+c.Args["names"], text)
				}))
			}
			if told("/feature-") != want || told("/max") != 1 || told("/windows") != 1 {
				t.Errorf("the notices are %v; want %d for the strays, and one each for max and windows", f.told, want)
			}
			if sizes := f.live.ASG.Sizes; sizes != (group.Sizes{Min: 4, Desired: 4, Max: 10}) {
				t.Errorf("the group is %v; want 4/4/10", sizes)
			}
		})
	}
}

func TestAGroupTooLargeToInspectIsRefusedAtOnce(t *testing.T) {
	refusals := map[settings.Name]*condition.Condition{
		settings.Desired: condition.CutAbandoned.With("why", "601"), settings.Release: condition.Undrainable.With("findings", "601"),
	}
	for name, value := range map[settings.Name]string{settings.Desired: "500", settings.Release: "latest"} {
		t.Run(string(name), func(t *testing.T) {
			edited := func(nodes int) *fixture {
				f := newFixture(t, group.Sizes{Min: 1, Desired: nodes, Max: 700})
				f.put(settings.Drain, "on")
				f.put(name, value)
				f.now = f.now.Add(time.Minute)
				return f
			}
			if step := edited(600).step().Step; step != machine.Inspect {
				t.Errorf("600 nodes lead to %s; want Inspect", step)
			}
			f := edited(601)
			if calls := f.run(); len(calls) > 0 {
				t.Errorf("601 nodes lead to %d calls", len(calls))
			}
			f.toldOnce(t, refusals[name])
		})
	}
}

// surged is a group in someone else's update, at the moment when its last old node has gone.
func surged(t *testing.T, before group.Sizes, surge int) *fixture {
	f := newFixture(t, before)
	f.put(settings.Shrink, "on")
	f.run()

	f.facts.Updates = []group.Update{{ID: "theirs", Created: f.now, Version: true, Running: true, Release: newRelease}}
	f.live.Nodegroup.Status, f.live.ASG.Template.Version, f.live.ASG.Instances = group.Updating, "2", nil
	f.resize(group.Sizes{Min: before.Min, Desired: before.Desired + surge, Max: before.Max + surge})
	return f
}

func TestUpdatesThatEKSNoLongerListsAreForgotten(t *testing.T) {
	f := surged(t, group.Sizes{Min: 1, Desired: 3, Max: 10}, 6)
	f.facts.Updates = append(f.facts.Updates, group.Update{ID: "over", Created: installed})
	f.state.Updates.Seen = []string{group.ShortHash("of an earlier group"), group.ShortHash("over")}
	f.step()
	if got, want := f.state.Updates.Seen, []string{group.ShortHash("over")}; !slices.Equal(got, want) {
		t.Errorf("the seen updates are %q; want %q", got, want)
	}
}

func TestAShrinkThatAnEditLeavesNoSurplusLowersOnlyMax(t *testing.T) {
	f := surged(t, group.Sizes{Min: 1, Desired: 3, Max: 10}, 6)
	f.put(settings.Desired, 9)
	reasons := map[machine.Step]string{}
	for began := f.now; f.now.Sub(began) < 3*time.Minute; {
		action := f.step()
		reasons[action.Step] = action.Reason
	}

	if want := (group.Sizes{Min: 1, Desired: 9, Max: 10}); f.live.ASG.Sizes != want {
		t.Errorf("the group is %v; want %v", f.live.ASG.Sizes, want)
	}
	f.toldOnce(t, condition.NoSurplus.With("wanted", 9))
	for step, want := range map[machine.Step]string{
		machine.Protect: "9 nodes must stay, whoever lowers desired",
		machine.Shrink:  "the last old node is gone, and the group wants every node, so only max comes down: 1/9/16 to 1/9/10",
	} {
		if reasons[step] != want {
			t.Errorf("%s has the reason %q; want %q", step, reasons[step], want)
		}
	}
}

func (f *fixture) stepFor(d time.Duration) {
	for end := f.now.Add(d); f.now.Before(end); {
		f.step()
	}
}

func TestEachConditionOfTheShrink(t *testing.T) {
	for reason, spoil := range map[string]func(*group.ASG){
		"":                 func(*group.ASG) {},
		"template version": func(a *group.ASG) { a.Template.Version = "1" },
		"old instance": func(a *group.ASG) {
			a.Instances = append(a.Instances, group.Instance{ID: "i-old", Lifecycle: "Terminating:Wait"})
		},
		"not above":         func(a *group.ASG) { a.Sizes.Max = 10 },
		"7 above":           func(a *group.ASG) { a.Sizes.Max = 17 },
		"pending":           func(a *group.ASG) { a.Instances[0].Lifecycle = "Pending:Wait" },
		"8 instances":       func(a *group.ASG) { a.Instances = a.Instances[1:] },
		"eks.amazonaws.com": func(a *group.ASG) { a.Operator = "eks.amazonaws.com" },
		"i-000 (protected by someone else), i-003": func(a *group.ASG) { a.Instances[0].Protected, a.Instances[3].Protected = true, true },
	} {
		t.Run(reason, func(t *testing.T) {
			before := group.Sizes{Min: 1, Desired: 3, Max: 10}
			f := surged(t, before, 6)
			spoil(&f.live.ASG)
			if f.stepFor(2 * time.Minute); len(f.calls) > 0 {
				t.Fatal("the shrink began less than two minutes after the sizes rose")
			}
			f.stepFor(time.Minute)
			if shrunk := f.live.ASG.Sizes == before; shrunk != (reason == "") || !shrunk && len(f.calls) > 0 {
				t.Fatalf("the group is %v after %d calls", f.live.ASG.Sizes, len(f.calls))
			}

			f.facts.Updates[0].Running, f.live.Nodegroup.Status = false, group.Active
			f.live.ASG.Instances = f.live.ASG.Instances[:before.Desired]
			f.resize(before)
			if f.run(); reason == "" {
				f.toldOnce(t, condition.SurplusPaced.With("before", "1/9/16", "after", before))
			} else {
				f.toldOnce(t, condition.ShrinkSkipped.With("why", reason))
			}
		})
	}
}

// The sweep may not read an autoscaler's history, so each such read would start an execution.
func TestAFirstCutThatIsStillHeldIsNotJudgedAgain(t *testing.T) {
	for _, set := range []string{"min=4 max=2", "dry-run=on max=2"} {
		facts := &countingFacts{}
		s := Snapshot{Now: decisiontest.Now, Ref: decisiontest.Web, Settings: decisiontest.Settings(decisiontest.Web, strings.Fields(set)...)}
		s.Groups = []group.Live{decisiontest.Group(decisiontest.Sizes(1, 3, 6))}
		for range 3 {
			s.State = Next(s, facts).State
		}
		if facts.histories != 1 {
			t.Errorf("%s: the history was read %d times", set, facts.histories)
		}
	}
}

type countingFacts struct {
	decisiontest.Facts
	histories int
}

func (f *countingFacts) Autoscaled(string) (int, *state.Reason) {
	f.histories++
	return 0, nil
}
