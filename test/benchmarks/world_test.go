package benchmarks

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/sim/report"
	"github.com/nodetend/nodetend/internal/sim/scenario"
	"github.com/nodetend/nodetend/internal/sim/world"
)

const (
	newRelease = "1.33.8-20260304"

	groupsPerCluster = 10
)

// onlyInSoak keeps a test that simulates a large fleet, or several days, out of `make test`.
func onlyInSoak(t *testing.T) {
	t.Helper()
	if os.Getenv("SOAK") == "" {
		t.Skip("`make soak-fleets` runs this long test")
	}
}

// idleFleet has its groups in clusters of ten.
func idleFleet(groups int) *scenario.Scenario { return idleGroups(groups, groupsPerCluster) }

func fleetOf(clusters, groupsEach int) *scenario.Scenario {
	return idleGroups(clusters*groupsEach, groupsEach)
}

// idleGroups are 1/5/10, and each has four parameters that ask for nothing new.
func idleGroups(groups, perCluster int) *scenario.Scenario {
	s := scenario.New()
	for i := range groups {
		name := fmt.Sprintf("cluster-%03d/group-%d", i/perCluster, i%perCluster)
		addGroup(s, name, scenario.NewGroup(scenario.Size{Min: 1, Desired: 5, Max: 10}))
		preset(s, name, "min", "1")
		preset(s, name, "desired", "5")
		preset(s, name, "max", "10")
		preset(s, name, "release", "latest")
	}
	return s
}

func addGroup(s *scenario.Scenario, name string, g scenario.Group) {
	s.Groups = append(s.Groups, scenario.Entry[scenario.Group]{Key: name, Value: g})
}

func put(scope, setting, value string) scenario.Step {
	return scenario.Step{Put: scenario.Map[scenario.Verbatim]{{Key: "/nodetend/" + scope + "/" + setting, Value: scenario.Verbatim(value)}}}
}

func preset(s *scenario.Scenario, scope, setting, value string) {
	s.Parameters = append(s.Parameters, put(scope, setting, value).Put...)
}

func at(s *scenario.Scenario, t time.Duration, step scenario.Step) {
	step.At = new(scenario.Duration(t))
	s.Steps = append(s.Steps, step)
}

func publish(release string) scenario.Step {
	return scenario.Step{Publish: &scenario.Publish{Release: release}}
}

// start returns a world just before its scenario's start, by when nodetend has taken in the fleet.
func start(t testing.TB, s *scenario.Scenario, options world.Options) *world.World {
	t.Helper()
	w, err := world.New(s, options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(w.Close)
	runUntil(t, w, -time.Second)
	return w
}

// runUntil advances a world, in which every invariant must hold.
func runUntil(t testing.TB, w *world.World, sinceStart time.Duration) *report.Report {
	t.Helper()
	_ = w.RunUntil(sinceStart) // the report tells of a failure
	r := w.Report()
	if !r.OK {
		t.Fatal(strings.Join(r.Failures, "\n"))
	}
	return r
}

// accepted counts, by group, nodetend's writes that took effect.
func accepted(r *report.Report) map[string]int {
	counts := map[string]int{}
	for _, write := range r.Writes {
		if write.Error == nil && !write.Repeat {
			counts[write.Group]++
		}
	}
	return counts
}

// told counts, by group, the notices of a type.
func told(r *report.Report, kind string) map[string]int {
	counts := map[string]int{}
	for _, n := range r.Notices {
		if n.Type == kind {
			counts[n.Group]++
		}
	}
	return counts
}

// below reports a figure, and fails unless it is under its limit.
func below(b *testing.B, figure, limit float64, unit string) {
	b.Helper()
	b.ReportMetric(figure, unit)
	if figure >= limit {
		b.Errorf("%.4g %s; the target is under %.4g", figure, unit, limit)
	}
}

// atMost reports a figure, and fails if it is over its limit.
func atMost(b *testing.B, figure, limit float64, unit string) {
	b.Helper()
	b.ReportMetric(figure, unit)
	if figure > limit {
		b.Errorf("%.4g %s; the target is at most %.4g", figure, unit, limit)
	}
}

// knownMiss reports a figure that is over its limit for a reason that docs/performance.md gives, and says so in the
// output. It fails once the figure is under the limit, so that the target is then enforced.
func knownMiss(b *testing.B, figure, limit float64, unit string) {
	b.Helper()
	b.ReportMetric(figure, unit)
	if figure < limit {
		b.Errorf("%.4g %s now meets the target of %.4g; hold it to that, and correct docs/performance.md", figure, unit, limit)
		return
	}
	b.Logf("MISSED: %.4g %s; the target is under %.4g", figure, unit, limit)
}

// atLeast reports a figure, and fails unless it reaches its target.
func atLeast(b *testing.B, figure, target float64, unit string) {
	b.Helper()
	b.ReportMetric(figure, unit)
	if figure < target {
		b.Errorf("%.4g %s; the target is at least %.4g", figure, unit, target)
	}
}
