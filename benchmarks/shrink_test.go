package benchmarks

import (
	"fmt"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/sim/eks"
	"github.com/nodetend/nodetend/internal/sim/scenario"
	"github.com/nodetend/nodetend/internal/sim/world"
)

// BenchmarkShrink times an update in virtual time, with and without nodetend. The targets are for
// 90-second steps, and for the reactions in which EKS ends its scale-down on finding it done.
func BenchmarkShrink(b *testing.B) {
	for _, size := range []struct {
		nodes            int
		pace             scenario.Unavailable
		surplus, overall float64 // how many times shorter
	}{
		{120, scenario.Unavailable{N: 33, Percent: true}, 20, 3},
		{3, scenario.Unavailable{N: 1}, 3, 0},
	} {
		for _, step := range []time.Duration{90 * time.Second, 30 * time.Second} {
			for _, reaction := range []eks.Reaction{eks.Stops, eks.Exits, eks.Undershoots, eks.Relaunches} {
				b.Run(fmt.Sprintf("nodes=%d/step=%.0fs/%s", size.nodes, step.Seconds(), reaction), func(b *testing.B) {
					s := scenario.New()
					s.EKS.ScaleDownStep, s.EKS.OutsideShrink = scenario.Duration(step), reaction
					g := scenario.NewGroup(scenario.Size{Min: 1, Desired: size.nodes, Max: size.nodes + 10})
					g.MaxUnavailable = size.pace
					addGroup(s, "prod/web", g)
					preset(s, "prod/web", "release", "latest")
					at(s, time.Minute, publish(newRelease))

					var plain, tended updateTimes
					for b.Loop() {
						plain, tended = timeUpdate(b, s, world.Options{Without: true}), timeUpdate(b, s, world.Options{})
					}
					var surplus, overall float64
					if step == 90*time.Second && (reaction == eks.Stops || reaction == eks.Exits) {
						surplus, overall = size.surplus, size.overall
					}
					b.ReportMetric(plain.surplus.Seconds(), "surplus-plain-s")
					b.ReportMetric(tended.surplus.Seconds(), "surplus-nodetend-s")
					b.ReportMetric(plain.whole.Seconds(), "update-plain-s")
					b.ReportMetric(tended.whole.Seconds(), "update-nodetend-s")
					atLeast(b, plain.surplus.Seconds()/tended.surplus.Seconds(), surplus, "surplus-x")
					atLeast(b, plain.whole.Seconds()/tended.whole.Seconds(), overall, "update-x")
				})
			}
		}
	}
}

type updateTimes struct {
	surplus time.Duration // from the last old node until the surplus has gone
	whole   time.Duration // from the call until the update has ended and the surplus has gone
}

func timeUpdate(b *testing.B, s *scenario.Scenario, options world.Options) updateTimes {
	b.Helper()
	g := runUntil(b, start(b, s, options), 3*time.Hour).Groups["prod/web"]
	if want := s.Groups[0].Value.Size.String(); g.Size != want || g.Release != newRelease || len(g.Updates) != 1 || g.Updates[0].SurplusGoneAt == nil {
		b.Fatalf("the group ends at %s on %s after %d updates; expected %s on %s after one", g.Size, g.Release, len(g.Updates), want, newRelease)
	}
	u := g.Updates[0]
	return updateTimes{time.Duration(*u.SurplusGoneAt - *u.OldNodesGoneAt), time.Duration(max(*u.EndedAt, *u.SurplusGoneAt) - u.StartedAt)}
}
