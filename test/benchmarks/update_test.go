package benchmarks

import (
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/sim/report"
	"github.com/nodetend/nodetend/internal/sim/scenario"
	"github.com/nodetend/nodetend/internal/sim/world"
)

// This file times one group's move to a new release, in virtual time.

const (
	web         = "prod/web"
	publishedAt = time.Minute
)

var (
	oneNode    = scenario.Unavailable{N: 1}
	aThird     = scenario.Unavailable{N: 33, Percent: true}
	wholeGroup = scenario.Unavailable{N: 100, Percent: true}
)

func inEachProfile(b *testing.B, run func(*testing.B, scenario.Profile)) {
	b.Helper()
	for _, profile := range scenario.Profiles {
		b.Run(string(profile), func(b *testing.B) { run(b, profile) })
	}
}

// newReleaseFor has a group in three zones that follows the latest release, and then publishes one.
func newReleaseFor(profile scenario.Profile, nodes int, batch scenario.Unavailable) *scenario.Scenario {
	s := scenario.New()
	s.UseProfile(profile)
	g := scenario.NewGroup(scenario.Size{Min: 1, Desired: nodes, Max: nodes + 10})
	g.MaxUnavailable = batch
	addGroup(s, web, g)
	preset(s, web, "release", "latest")
	at(s, publishedAt, publish(newRelease))
	return s
}

// withPods adds two pods for each node, of which a third may be down at a time, and turns drain on.
func withPods(s *scenario.Scenario) *scenario.Scenario {
	load := scenario.NewWorkload(web, 2*s.Groups[0].Value.Size.Desired)
	load.Budget = new(max(load.Replicas/3, 1))
	s.Workloads = append(s.Workloads, scenario.Entry[scenario.Workload]{Key: "api", Value: load})
	preset(s, web, "drain", "on")
	return s
}

// settle runs until the group's change has ended, and then long enough for any repair and the last notice.
func settle(b testing.TB, s *scenario.Scenario, options world.Options) *report.Report {
	b.Helper()
	const step, longest = 30 * time.Minute, 24 * time.Hour
	w, now := start(b, s, options), step
	for ; !changed(runUntil(b, w, now).Groups[web]); now += step {
		if now > longest {
			b.Fatalf("no change has ended after %v", longest)
		}
	}
	r := runUntil(b, w, now+step)
	g, want := r.Groups[web], s.Groups[0].Value.Size.String()
	if changes := len(g.Updates) + len(g.Replacements); g.Size != want || g.Release != newRelease || changes != 1 {
		b.Fatalf("the group ends at %s on %s after %d changes; expected %s on %s after one", g.Size, g.Release, changes, want, newRelease)
	}
	return r
}

func changed(g report.Group) bool {
	return len(g.Updates) > 0 && g.Updates[0].EndedAt != nil || len(g.Replacements) > 0 && g.Replacements[0].EndedAt != nil
}

// outcome is what a change took. Its times run from the call that began it.
type outcome struct {
	whole     time.Duration // until the change has ended and its extra nodes have gone
	podsMoved time.Duration // until every pod is Ready on a new node
	surplus   time.Duration // of the whole, from the last old node until the surplus has gone

	extraNodeMinutes float64
	movesPerPod      float64
	fewestReady      int
}

func updateOutcome(b testing.TB, r *report.Report) outcome {
	b.Helper()
	g := r.Groups[web]
	u := g.Updates[0]
	if u.SurplusGoneAt == nil {
		b.Fatal("the update's surplus never went")
	}
	o := podsOutcome(r, u.StartedAt, u.PodsMovedAt)
	o.whole, o.surplus = time.Duration(*u.OverAt()-u.StartedAt), time.Duration(*u.SurplusGoneAt-*u.OldNodesGoneAt)
	o.extraNodeMinutes = g.SurplusNodeMinutes
	return o
}

func podsOutcome(r *report.Report, began report.Seconds, moved *report.Seconds) outcome {
	if moved == nil {
		return outcome{}
	}
	pods := r.Workloads["api"]
	return outcome{
		podsMoved: time.Duration(*moved - began), movesPerPod: float64(pods.Moves) / float64(pods.Ready), fewestReady: pods.LowestReady,
	}
}

func timeUpdate(b testing.TB, s *scenario.Scenario, options world.Options) outcome {
	b.Helper()
	return updateOutcome(b, settle(b, s, options))
}

func (o outcome) report(b *testing.B) {
	b.Helper()
	b.ReportMetric(o.whole.Minutes(), "whole-min")
	b.ReportMetric(o.podsMoved.Minutes(), "pods-moved-min")
	b.ReportMetric(o.extraNodeMinutes, "extra-node-min")
	b.ReportMetric(o.movesPerPod, "moves/pod")
	b.ReportMetric(float64(o.fewestReady), "fewest-ready")
}
