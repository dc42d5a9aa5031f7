package sweep_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/sim/handlertest"
	"github.com/nodetend/nodetend/internal/sim/scenario"
	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/internal/sim/wire"
)

const enrolled = "parameters: {/nodetend/_defaults/enroll: on}\n"

// The schedule's sweeps come in the first minute of every five, so from 1m30s to 5m there are only those that events ask for.
const quiet, quietUntil = 90 * time.Second, 5*time.Minute - time.Second

func TestABurstMakesOneSweep(t *testing.T) {
	t.Parallel()
	edits := func(name string) (steps string) {
		for i := range 20 {
			steps += fmt.Sprintf("  - {at: %ds, put: {/nodetend/%s/soak: %dh}}\n", 100+i, name, i+1)
		}
		return steps
	}
	for steps, want := range map[string]int{edits("_defaults"): 8, edits("c3/_defaults"): 1} {
		a := handlertest.Start(t, handlertest.Fleet(8, 2)+enrolled+"steps:\n"+steps)
		before := a.Run(quiet).Usage.Calls["eks:ListNodegroups"]
		simtest.Equal(t, "the looks at a cluster", a.Run(quietUntil).Usage.Calls["eks:ListNodegroups"]-before, want)
	}
}

func TestReleasesThatComeTogetherMakeOneSweep(t *testing.T) {
	t.Parallel()
	a := handlertest.Start(t, enrolled+`
groups:
  prod/a: {size: 0/0/2, kubernetes: "1.31", release: 1.31.8-20260115}
  prod/b: {size: 0/0/2, kubernetes: "1.32", release: 1.32.8-20260115}
  prod/c: {size: 0/0/2}
steps:
  - {at: 0s, publish: {release: 1.31.8-20260304}}
  - {at: 0s, publish: {release: 1.32.8-20260304}}
  - {at: 0s, publish: {release: 1.33.8-20260304}}`)
	r := a.Run(quietUntil)
	simtest.Equal(t, "the releases", len(r.Notices), 3)
	simtest.Equal(t, "the looks, with the schedule's own", r.Usage.Calls["eks:ListNodegroups"], 2)
}

func TestTheSweepKeepsToTheStacksRate(t *testing.T) {
	t.Parallel()
	fleet := handlertest.Fleet(4, 24) + enrolled
	slow := handlertest.Start(t, fleet+"stack: {SweepCallsPerSecond: 2, SweepMinutes: 10}").Run(20*time.Minute - time.Second).Usage
	simtest.Equal(t, "the descriptions in two sweeps", slow.Calls["eks:DescribeNodegroup"], 2*4*24)
	// One cluster's calls are not spread out.
	simtest.Equal(t, "the peak at 2 a second", slow.PeakRates["eks"], 2.6)
	simtest.Equal(t, "the peak at the default", handlertest.Start(t, fleet).Run(5 * time.Minute).Usage.PeakRates["eks"], 7.5)
}

func TestAReleaseStartsOnlyAsManyExecutionsAsThereAreSlots(t *testing.T) {
	t.Parallel()
	a := handlertest.Start(t, strings.ReplaceAll(handlertest.Fleet(1, 12), "0/0/2", "1/1/2")+`
parameters: {/nodetend/_defaults/enroll: on, /nodetend/_defaults/concurrency: 2}
steps: [{at: 0s, publish: {release: 1.33.8-20260304}}, {at: 100s, put: {/nodetend/_defaults/release: latest}}]`)
	before := a.Run(quiet).Usage.Calls["eks:DescribeNodegroup"]
	r := a.Run(3 * time.Minute)
	simtest.Equal(t, "the executions and their calls", []int{r.Usage.Executions, len(r.Writes)}, []int{2, 2})
	if described := r.Usage.Calls["eks:DescribeNodegroup"] - before; described >= 2*12 {
		t.Errorf("there were %d descriptions; expected the cluster to be described once", described)
	}
}

func TestGroupsThatCannotBeDrainedDoNotUseUpEveryWindow(t *testing.T) {
	t.Parallel()
	a := handlertest.Start(t, strings.ReplaceAll(handlertest.Fleet(1, 3), "0/0/2", "1/1/2")+`
parameters:
  /nodetend/_defaults/enroll: on
  /nodetend/_defaults/release: latest
  /nodetend/_defaults/window: "09:04-09:12; 09:29-09:37"
  /nodetend/c0/g0/drain: on
  /nodetend/c0/g1/drain: on
steps: [{at: 0s, access: {cluster: c0, state: unreachable}}, {at: 0s, publish: {release: 1.33.8-20260304}}]`)
	simtest.Equal(t, "the last group's updates", len(a.Run(40 * time.Minute).Groups["c0/g2"].Updates), 1)
}

// large has more parameters than a sweep reads to find the clusters.
func large() string {
	text := handlertest.Fleet(3, 20) + "parameters:\n"
	for i := range 2 * 20 {
		text += fmt.Sprintf("  /nodetend/c%[1]d/g%[2]d/min: 0\n  /nodetend/c%[1]d/g%[2]d/max: 2\n  /nodetend/c%[1]d/g%[2]d/soak: 1h\n",
			i/20, i%20)
	}
	return text
}

func TestALargeFleetsSweepFindsWhatNoEventToldOf(t *testing.T) {
	t.Parallel()
	a := handlertest.Start(t, large()+`
steps:
  - {at: 0s, events: {lose: 1}}
  - {at: 2m, put: {/nodetend/c2/g7/max: 5, /nodetend/typo/web/max: 5}}`)
	simtest.Equal(t, "a group in a cluster that had no setting", a.Run(7 * time.Minute).Groups["c2/g7"].Size, "0/0/5")
	notices := a.Run(12 * time.Minute).Notices
	simtest.Equal(t, "the last notice", notices[len(notices)-1].Group+" "+notices[len(notices)-1].Type, "typo/web Setting Rejected")
}

func TestALargeFleetFollowsALeaderThatIsNotEnrolled(t *testing.T) {
	t.Parallel()
	a := handlertest.Start(t, strings.Replace(large(), "c2/g0: {size: 0/0/2}", "c2/g0: {size: 1/1/2}", 1)+`
  /nodetend/c0/g0/release: latest
  /nodetend/c0/g0/after: c2/g0
steps:
  - {at: 0s, publish: {release: 1.33.8-20260304}}
  - {at: 0s, put: {/nodetend/c0/g0/soak: 1m}}
  - {at: 2m, update: {group: c2/g0, release: 1.33.8-20260304}}`)
	simtest.Equal(t, "the follower's updates meanwhile", len(a.Run(10 * time.Minute).Groups["c0/g0"].Updates), 0)
	simtest.Equal(t, "the follower's updates", len(a.Run(40 * time.Minute).Groups["c0/g0"].Updates), 1)
}

func TestLaunchesCostReadsOnlyInAnEnrolledGroup(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		parameters string
		looks      bool
	}{
		"never enrolled": {"/nodetend/prod/api/min: 1", false},
		"switched off":   {"/nodetend/prod/web/enroll: off", false},
		"enrolled":       {"/nodetend/prod/web/min: 1", true},
	} {
		a := handlertest.Start(t, `
groups: {prod/web: {size: 1/1/200, real-name: web-2026}, prod/api: {size: 1/1/2}}
parameters: {`+c.parameters+`}
steps: [{at: 90s, autoscaler: {group: prod/web, add: 100}}]`)
		reads := func(until time.Duration) int {
			calls := a.Run(until).Usage.Calls
			return calls["eks:DescribeNodegroup"] + calls["eks:ListNodegroups"] + calls["ssm:GetParametersByPath"]
		}
		before := reads(quiet)
		if caused := reads(quietUntil) - before; caused > 0 != c.looks || caused > 40 {
			t.Errorf("%s: the launches caused %d reads", name, caused)
		}
	}
}

func refuseParameters(cluster string) func(wire.Caller, *wire.Call) *wire.Error {
	return func(_ wire.Caller, call *wire.Call) *wire.Error {
		if len(call.Resources) > 0 && strings.HasSuffix(call.Resources[0], "parameter/nodetend/"+cluster) {
			return wire.Errorf("AccessDeniedException", "no")
		}
		return nil
	}
}

func TestAClusterThatKeepsFailingIsCountedAndHoldsUpNoOther(t *testing.T) {
	t.Parallel()
	a := handlertest.Start(t, large())
	a.Network.Faults.Refuse = refuseParameters("c0")
	a.Do(scenario.Step{Events: &scenario.Events{Lose: 1}},
		scenario.Step{Put: scenario.Map[scenario.Verbatim]{{Key: "/nodetend/c1/g3/max", Value: "5"}}})
	simtest.Equal(t, "a group of another cluster", a.Run(14 * time.Minute).Groups["c1/g3"].Size, "0/0/5")
	a.Network.Faults.Refuse = nil
	a.Run(24 * time.Minute)
	m := a.Metrics()
	simtest.Equal(t, "the heartbeats", m["SweepHeartbeat Stack=nodetend"], []float64{1, 1, 1, 1, 1})
	unserved := m["GroupsUnserved Stack=nodetend"]
	simtest.Equal(t, "the unserved groups, before, meanwhile and after", []float64{unserved[0], unserved[2], unserved[4]}, []float64{0, 20, 0})
}

func TestASlowSweepKeepsSchedulesPunctualAndEditsAreNoHeartbeat(t *testing.T) {
	t.Parallel()
	// At this rate the three clusters take over two sweeps' time, so a look is always waiting.
	text := handlertest.Fleet(3, 1) + "stack: {SweepCallsPerSecond: 1, SweepMinutes: 2}\nparameters:\n"
	for i := range 3 * 60 * 10 {
		text += fmt.Sprintf("  /nodetend/c%d/g0/notes/n%d: x\n", i%3, i)
	}
	a := handlertest.Start(t, text+`
  /nodetend/_defaults/enroll: on
  /nodetend/_defaults/schedule: "09:13-10:00 max=3; 09:21-10:00 max=4"
steps: [{at: 90s, put: {/nodetend/_defaults/soak: 2h}}]`)
	r := a.Run(24*time.Minute - time.Second)
	simtest.Equal(t, "the calls", len(r.Writes), 6)
	for _, w := range r.Writes {
		if late := time.Duration(w.At) - map[int]time.Duration{3: 13 * time.Minute, 4: 21 * time.Minute}[*w.Input.Max]; late > 15*time.Second {
			t.Errorf("%s got max %d %v late", w.Group, *w.Input.Max, late)
		}
	}
	simtest.Equal(t, "the heartbeats", len(a.Metrics()["SweepHeartbeat Stack=nodetend"]), 12)
}

func TestAClusterThatKeepsFailingStaysCountedWhileItWaitsItsTurn(t *testing.T) {
	t.Parallel()
	// At this rate the clusters take longer than the time between sweeps.
	a := handlertest.Start(t, handlertest.Fleet(6, 30)+enrolled+"stack: {SweepCallsPerSecond: 1, SweepMinutes: 2}")
	a.Network.Faults.Refuse = refuseParameters("c4")
	a.Run(20 * time.Minute)
	unserved := a.Metrics()["GroupsUnserved Stack=nodetend"]
	simtest.Equal(t, "the unserved groups at the last sweeps", unserved[len(unserved)-5:], []float64{30, 30, 30, 30, 30})
	if !a.Logged("next sweep", "/nodetend/c4") {
		t.Error("the log does not say which cluster was missed")
	}
}
