package benchmarks

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/handler/starter"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/sim/eks"
	"github.com/nodetend/nodetend/internal/sim/lambda"
	"github.com/nodetend/nodetend/internal/sim/scenario"
	"github.com/nodetend/nodetend/internal/sim/wire"
	"github.com/nodetend/nodetend/internal/sim/world"
)

const (
	sweepEvery   = 5 * time.Minute
	sweepTimeout = 300 * time.Second
	// heldTo is how many calls a second each service takes.
	heldTo = 10
)

// A sweep is all of the sweep function's invocations from one run of the schedule to the next.
type sweep struct {
	starter.Summary
	took   time.Duration
	calls  int // that a service took, as against throttled
	failed bool
}

func (s sweep) reached(groups int) bool { return !s.failed && s.Groups == groups && s.Skipped == 0 }

func isSweep(c wire.Caller) bool { return strings.Contains(c.Function, "SweepFunction") }

// idleSweeps returns the next n sweeps of an idle world, with calls held to the limit.
func idleSweeps(b *testing.B, w *world.World, n int) []sweep {
	b.Helper()
	var calls []time.Time
	var runs []lambda.Invocation
	w.Network.Faults.Rate = heldTo
	w.Network.Observe(func(x wire.Exchange) {
		if isSweep(x.Caller) && !x.Injected {
			calls = append(calls, x.Time)
		}
	})
	w.Lambda.Observe(func(run lambda.Invocation) {
		if isSweep(run.Caller) {
			runs = append(runs, run)
		}
	})
	if err := w.Engine.RunFor(time.Duration(n+1) * sweepEvery); err != nil {
		b.Fatal(err)
	}
	slices.SortFunc(runs, func(a, b lambda.Invocation) int { return a.Start.Compare(b.Start) })
	var sweeps []sweep
	var began time.Time
	for _, run := range runs {
		if bytes.Contains(run.Input, []byte(`"Sweep"`)) {
			sweeps, began = append(sweeps, sweep{}), run.Start
		} else if len(sweeps) == 0 {
			continue
		}
		s, part := &sweeps[len(sweeps)-1], starter.Summary{}
		s.failed = s.failed || run.Err != nil || json.Unmarshal(run.Output, &part) != nil
		s.Groups, s.Started, s.Skipped = s.Groups+part.Groups, s.Started+part.Started, s.Skipped+part.Skipped
		s.took = max(s.took, run.Start.Add(run.Duration).Sub(began))
		from, _ := slices.BinarySearchFunc(calls, began, time.Time.Compare)
		to, _ := slices.BinarySearchFunc(calls, began.Add(s.took), time.Time.Compare)
		s.calls = to - from
	}
	if len(sweeps) < n {
		b.Fatalf("there were %d sweeps of %d", len(sweeps), n)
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
				for _, s := range idleSweeps(b, w, 3) {
					if !s.reached(groups) || s.Started > 0 {
						b.Fatalf("the sweep was %+v; expected it to reach every group and start nothing", s)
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

func TestAFleetPastTheLargestIsToldSoOnce(t *testing.T) {
	onlyInSoak(t)
	t.Parallel()
	s := scenario.New()
	preset(s, "_defaults", "enroll", "on")
	for _, g := range idleFleet(group.LargestFleet).Groups {
		addGroup(s, g.Key, scenario.NewGroup(scenario.Size{Max: 1}))
	}
	at(s, 0, scenario.Step{CreateGroup: &scenario.CreateGroup{Name: "extra/web", Group: s.Groups[0].Value}})
	r := runUntil(t, start(t, s, world.Options{}), 5*sweepEvery)
	if len(r.Notices) != 1 || r.Notices[0].At < 0 ||
		!strings.Contains(r.Notices[0].Message, fmt.Sprint(group.LargestFleet+1, " groups")) {
		t.Errorf("the notices are %+v; expected one, when the fleet grows past %d groups", r.Notices, group.LargestFleet)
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
