package benchmarks

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/sim/report"
	"github.com/nodetend/nodetend/internal/sim/scenario"
	"github.com/nodetend/nodetend/internal/sim/world"
)

// fastCluster has groups with pace=fast and drain=on. Each has a workload of its own, as in withPods, that runs on no other.
func fastCluster(profile scenario.Profile, groups, nodes int) *scenario.Scenario {
	s := scenario.New()
	s.UseProfile(profile)
	for i := range groups {
		team := fmt.Sprint("team-", i)
		g, load := scenario.NewGroup(scenario.Size{Min: 1, Desired: nodes, Max: nodes + 10}), scenario.NewWorkload("prod/"+team, 2*nodes)
		g.Labels = scenario.Map[scenario.Setting]{{Key: "team", Value: scenario.Setting(team)}}
		load.Budget, load.NodeSelector = new(max(load.Replicas/3, 1)), g.Labels
		addGroup(s, load.Group, g)
		s.Workloads = append(s.Workloads, scenario.Entry[scenario.Workload]{Key: team, Value: load})
		preset(s, load.Group, "release", "latest")
	}
	preset(s, "prod/_defaults", "pace", "fast")
	preset(s, "prod/_defaults", "drain", "on")
	at(s, publishedAt, publish(newRelease))
	return s
}

// clusterOutcome has its times from the first update's start.
type clusterOutcome struct {
	whole time.Duration // until every update has ended and its extra nodes have gone
	// handOver is from the first group's pods being Ready on new nodes to the second group's start, and spread from that to the last's.
	handOver, spread time.Duration
	describes        int
}

func timeCluster(t testing.TB, s *scenario.Scenario) clusterOutcome {
	t.Helper()
	const step, longest = 10 * time.Minute, 24 * time.Hour
	w := start(t, s, world.Options{})
	var r *report.Report
	var updates []report.Update
	for now := step; len(updates) < len(s.Groups); now += step {
		if now > longest {
			t.Fatalf("%d of %d groups have been updated after %v", len(updates), len(s.Groups), longest)
		}
		r, updates = runUntil(t, w, now), nil
		for name, g := range r.Groups {
			if told(r, "Update Finished")[name] > 0 && g.Updates[0].SurplusGoneAt != nil {
				updates = append(updates, g.Updates[0])
			}
		}
	}
	for name, load := range s.Workloads.All() {
		if got, least := r.Workloads[name].LowestReady, load.Replicas-*load.Budget; got < least {
			t.Errorf("%s was down to %d Ready pods; its budget needs %d", name, got, least)
		}
	}
	slices.SortFunc(updates, func(a, b report.Update) int { return int(a.StartedAt - b.StartedAt) })
	first, o := updates[0], clusterOutcome{describes: r.Usage.Calls["eks:DescribeNodegroup"]}
	for _, u := range updates {
		o.whole = max(o.whole, time.Duration(*u.OverAt()-first.StartedAt))
	}
	if len(updates) > 1 {
		o.handOver = time.Duration(updates[1].StartedAt - *first.PodsMovedAt)
		o.spread = time.Duration(updates[len(updates)-1].StartedAt - updates[1].StartedAt)
	}
	return o
}

// BenchmarkCluster holds a cluster's groups to a multiple of one group's time.
func BenchmarkCluster(b *testing.B) {
	inEachProfile(b, func(b *testing.B, profile scenario.Profile) {
		for _, size := range []struct{ groups, nodes int }{{3, 18}, {10, 18}, {30, 18}, {10, 2}} {
			b.Run(fmt.Sprintf("groups=%d/nodes=%d", size.groups, size.nodes), func(b *testing.B) {
				for b.Loop() {
					one, all := timeCluster(b, fastCluster(profile, 1, size.nodes)), timeCluster(b, fastCluster(profile, size.groups, size.nodes))
					b.ReportMetric(one.whole.Minutes(), "one-group-min")
					b.ReportMetric(all.whole.Minutes(), "whole-min")
					b.ReportMetric(all.handOver.Seconds(), "hand-over-s")
					b.ReportMetric(all.spread.Seconds(), "spread-s")
					b.ReportMetric(float64(all.describes)/float64(size.groups), "describes/group")
					atMost(b, all.whole.Seconds()/one.whole.Seconds(), 2.5, "x-one-group")
				}
			})
		}
	})
}

// BenchmarkClusterOneAtATime gives the figure that BenchmarkCluster is set beside.
func BenchmarkClusterOneAtATime(b *testing.B) {
	for b.Loop() {
		s := fastCluster(scenario.Observed, 10, 18)
		preset(s, "prod/_defaults", "concurrency", "1")
		one, all := timeCluster(b, fastCluster(scenario.Observed, 1, 18)), timeCluster(b, s)
		b.ReportMetric(all.whole.Minutes(), "whole-min")
		b.ReportMetric(all.whole.Seconds()/one.whole.Seconds(), "x-one-group")
	}
}
