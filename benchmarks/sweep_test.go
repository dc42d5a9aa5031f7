package benchmarks

import (
	"encoding/json"
	"fmt"
	"net/http"
	"sort"
	"strings"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/rules"
	"github.com/nodetend/nodetend/internal/sim/eks"
	"github.com/nodetend/nodetend/internal/sim/lambda"
	"github.com/nodetend/nodetend/internal/sim/scenario"
	"github.com/nodetend/nodetend/internal/sim/wire"
	"github.com/nodetend/nodetend/internal/sim/world"
	"github.com/nodetend/nodetend/internal/steps/dispatch"
)

const (
	sweepEvery   = 5 * time.Minute
	sweepTimeout = 300 * time.Second
	// heldTo is how many calls a second each service takes.
	heldTo = 10
)

type sweep struct {
	dispatch.Summary
	took   time.Duration
	calls  int // that a service took, as against throttled
	failed bool
}

func (s sweep) reached(groups int) bool { return !s.failed && s.Groups == groups && s.Skipped == 0 }

func isDispatch(c wire.Caller) bool { return strings.Contains(strings.ToLower(c.Function), "dispatch") }

// idleSweeps returns the next n sweeps of an idle world, with calls held to the limit.
func idleSweeps(b *testing.B, w *world.World, n int) []sweep {
	b.Helper()
	var sweeps []sweep
	began, calls := w.Engine.Now(), 0
	w.Network.Faults.Rate = heldTo
	w.Network.Observe(func(x wire.Exchange) {
		if isDispatch(x.Caller) && !x.Injected {
			calls++
		}
	})
	w.Lambda.Observe(func(run lambda.Invocation) {
		if !isDispatch(run.Caller) {
			return
		}
		s := sweep{took: run.Duration, calls: calls, failed: run.Err != nil}
		if calls = 0; !run.Start.Before(began) {
			s.failed = s.failed || json.Unmarshal(run.Output, &s.Summary) != nil
			sweeps = append(sweeps, s)
		}
	})
	for len(sweeps) < n {
		if err := w.Engine.RunFor(time.Minute); err != nil || w.Engine.Now().Sub(began) > time.Duration(n+2)*sweepEvery {
			b.Fatalf("there were %d sweeps of %d: %v", len(sweeps), n, err)
		}
	}
	return sweeps[:n]
}

func BenchmarkIdleSweep(b *testing.B) {
	perGroup := 2.0
	for _, groups := range []int{80, 800} {
		b.Run(fmt.Sprintf("groups=%d", groups), func(b *testing.B) {
			var slowest sweep
			for b.Loop() {
				w := start(b, idleFleet(groups), world.Options{})
				written := w.DynamoDB.Usage().WriteUnits
				for _, s := range idleSweeps(b, w, 3) {
					if !s.reached(groups) || s.Started > 0 || w.DynamoDB.Usage().WriteUnits > written {
						b.Fatalf("the sweep was %+v; expected it to reach every group and write nothing", s)
					}
					if s.took > slowest.took {
						slowest = s
					}
				}
			}
			// The larger fleet may take no more calls a group than the smaller did.
			calls := float64(slowest.calls) / float64(groups)
			below(b, calls, perGroup, "calls/group")
			perGroup = min(perGroup, calls)
			below(b, slowest.took.Seconds(), sweepTimeout.Seconds(), "sweep-s")
		})
	}
}

// BenchmarkLargestFleet finds, to the hundred, the most groups that three sweeps in a row each reach.
func BenchmarkLargestFleet(b *testing.B) {
	const step, most = 100, 3200
	var largest int
	for b.Loop() {
		largest = step * sort.Search(most/step, func(i int) bool {
			groups := (i + 1) * step
			w, err := world.New(idleFleet(groups), world.Options{})
			if err != nil {
				b.Fatal(err)
			}
			defer w.Close()
			if err := w.RunUntil(-time.Second); err != nil {
				b.Fatal(err)
			}
			sweeps := idleSweeps(b, w, 3)
			b.Logf("%d groups: %+v", groups, sweeps)
			return !sweeps[0].reached(groups) || !sweeps[1].reached(groups) || !sweeps[2].reached(groups)
		})
	}
	atLeast(b, float64(largest), rules.LargestFleet, "groups")
}

// BenchmarkOversizeFleet edits a group in every cluster of a fleet that no one sweep can cover, and loses
// every event. Each edit must still be found before it is an hour old.
func BenchmarkOversizeFleet(b *testing.B) {
	s := idleFleet(scenario.MaxGroups)
	at(s, 0, scenario.Step{Faults: &scenario.Faults{RateLimit: heldTo, Throttle: 0.02}})
	var edited []string
	for i := 0; i < len(s.Groups); i += groupsPerCluster {
		edited = append(edited, s.Groups[i].Key)
		at(s, 0, put(s.Groups[i].Key, "max", "12"))
	}
	for b.Loop() {
		w := start(b, s, world.Options{})
		cutShort := false
		w.Lambda.Observe(func(run lambda.Invocation) { cutShort = cutShort || isDispatch(run.Caller) && run.Err != nil })
		w.Do(scenario.Step{Events: &scenario.Events{Lose: 1}})
		r := runUntil(b, w, time.Hour)
		if !cutShort {
			b.Fatal("every sweep was complete; expected a fleet too large for that")
		}
		for _, name := range edited {
			if got := r.Groups[name].Size; got != "1/5/12" {
				b.Errorf("%s is %s; expected 1/5/12", name, got)
			}
		}
		b.ReportMetric(time.Duration(r.Writes[len(r.Writes)-1].At).Minutes(), "last-edit-min")
	}
}

func TestAFleetPastTheLargestIsToldSoOnce(t *testing.T) {
	onlyInSoak(t)
	t.Parallel()
	s := scenario.New()
	preset(s, "_defaults", "enroll", "on")
	for _, g := range idleFleet(rules.LargestFleet).Groups {
		addGroup(s, g.Key, scenario.NewGroup(scenario.Size{Max: 1}))
	}
	at(s, 0, scenario.Step{CreateGroup: &scenario.CreateGroup{Name: "extra/web", Group: s.Groups[0].Value}})
	r := runUntil(t, start(t, s, world.Options{}), 3*sweepEvery)
	if len(r.Notices) != 1 || r.Notices[0].At < 0 || !strings.Contains(r.Notices[0].Message, fmt.Sprint(rules.LargestFleet+1, " groups")) {
		t.Errorf("the notices are %+v; expected one, when the fleet grows past %d groups", r.Notices, rules.LargestFleet)
	}
}

func TestAFailedCallSkipsOnlyItsGroup(t *testing.T) {
	t.Parallel()
	const broken = "cluster-000/group-3"
	s := idleFleet(2 * groupsPerCluster)
	at(s, 0, scenario.Step{Events: &scenario.Events{Lose: 1}})
	for _, g := range s.Groups {
		at(s, 0, put(g.Key, "max", "12"))
	}
	w := start(t, s, world.Options{})
	w.Network.Faults.Refuse = func(_ wire.Caller, call *wire.Call) *wire.Error {
		if in, ok := call.Input.(*eks.Request); ok && in.Cluster+"/"+in.Nodegroup == broken {
			return wire.Errorf("ServerException", "Internal failure").WithStatus(http.StatusInternalServerError)
		}
		return nil
	}
	for name, g := range runUntil(t, w, 2*sweepEvery).Groups {
		if (g.Size == "1/5/12") == (name == broken) {
			t.Errorf("%s is %s while calls about %s fail", name, g.Size, broken)
		}
	}
	w.Network.Faults.Refuse = nil
	if got := runUntil(t, w, 4*sweepEvery).Groups[broken].Size; got != "1/5/12" {
		t.Errorf("%s is %s once its calls work; expected 1/5/12", broken, got)
	}
}
