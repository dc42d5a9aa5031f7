package benchmarks

import (
	"fmt"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/sim/eks"
	"github.com/nodetend/nodetend/internal/sim/scenario"
	"github.com/nodetend/nodetend/internal/sim/world"
)

// gain is how many times shorter the shrink must make an update's surplus, and the whole of it. Zero is no target.
type gain struct{ surplus, whole float64 }

// BenchmarkShrink times an update with and without nodetend, at the group's own batch. The targets are for the
// documented profile: the observed one leaves little to shrink, and the slow one adds 12 minutes after a shrink.
// An undrained surplus that is larger than the batch goes node by node, and need only keep up with plain EKS.
func BenchmarkShrink(b *testing.B) {
	inEachProfile(b, func(b *testing.B, profile scenario.Profile) {
		for _, size := range []struct {
			nodes  int
			batch  scenario.Unavailable
			drain  string
			target gain
		}{
			{3, oneNode, "off", gain{1, 1}}, {3, oneNode, "on", gain{surplus: 3}},
			{18, oneNode, "off", gain{1, 1}}, {18, oneNode, "on", gain{surplus: 3}},
			{120, aThird, "off", gain{20, 3}},
		} {
			if profile != scenario.Documented {
				size.target = gain{}
			}
			b.Run(fmt.Sprintf("nodes=%d/drain=%s", size.nodes, size.drain), func(b *testing.B) {
				s := newReleaseFor(profile, size.nodes, size.batch)
				preset(s, web, "drain", size.drain)
				compareShrink(b, s, size.target)
			})
		}
	})
}

// The benchmarks do not run with every change, and this figure is the shrink's reason for being.
func TestALargeGroupLosesItsUndrainedSurplusTwentyTimesSooner(t *testing.T) {
	s := newReleaseFor(scenario.Documented, 120, aThird)
	plain, tended := timeUpdate(t, s, world.Options{Without: true}), timeUpdate(t, s, world.Options{})
	if tended.surplus <= 0 || plain.surplus < 20*tended.surplus {
		t.Errorf("the surplus goes in %v, and with plain EKS in %v", tended.surplus, plain.surplus)
	}
}

// BenchmarkShrinkUnknowns varies what AWS does not document, one thing at a time, in the documented profile.
func BenchmarkShrinkUnknowns(b *testing.B) {
	run := func(name string, nodes int, batch scenario.Unavailable, target gain, vary func(*scenario.EKS)) {
		b.Run(fmt.Sprintf("nodes=%d/%s", nodes, name), func(b *testing.B) {
			s := newReleaseFor(scenario.Documented, nodes, batch)
			vary(&s.EKS)
			compareShrink(b, s, target)
		})
	}
	for _, reaction := range []eks.Reaction{eks.Exits, eks.Idles, eks.Undershoots, eks.Relaunches} {
		var target gain
		if reaction == eks.Exits {
			target = gain{20, 3}
		}
		run(string(reaction), 120, aThird, target, func(e *scenario.EKS) { e.OutsideShrink = reaction })
	}
	quickSteps := func(e *scenario.EKS) { e.ScaleDownStep = scenario.Duration(30 * time.Second) }
	run("step=30s", 120, aThird, gain{}, quickSteps)
	run("step=30s", 3, oneNode, gain{}, quickSteps)
	run("tail=12m", 3, oneNode, gain{}, func(e *scenario.EKS) { e.ShrinkTail = scenario.Duration(12 * time.Minute) })
}

func compareShrink(b *testing.B, s *scenario.Scenario, target gain) {
	b.Helper()
	var plain, tended outcome
	for b.Loop() {
		plain, tended = timeUpdate(b, s, world.Options{Without: true}), timeUpdate(b, s, world.Options{})
	}
	b.ReportMetric(plain.surplus.Minutes(), "surplus-plain-min")
	b.ReportMetric(tended.surplus.Minutes(), "surplus-nodetend-min")
	b.ReportMetric(plain.whole.Minutes(), "whole-plain-min")
	b.ReportMetric(tended.whole.Minutes(), "whole-nodetend-min")
	if target.surplus > 0 {
		atLeast(b, plain.surplus.Seconds()/tended.surplus.Seconds(), target.surplus, "surplus-x")
	}
	atLeast(b, plain.whole.Seconds()/tended.whole.Seconds(), target.whole, "whole-x")
}
