package benchmarks

import (
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/sim/scenario"
	"github.com/nodetend/nodetend/internal/sim/world"
)

// BenchmarkReplace times how long it takes to get every pod of 18 nodes onto a new release through a twin. A twin
// replaces all the nodes at once, so plain EKS at 100% is its like. The target is against EKS's default of one at a time.
func BenchmarkReplace(b *testing.B) {
	inEachProfile(b, func(b *testing.B, profile scenario.Profile) {
		const nodes = 18
		s := withPods(newReleaseFor(profile, nodes, oneNode))
		s.Stack = append(s.Stack, scenario.Entry[scenario.Setting]{Key: "AllowReplace", Value: "true"})
		preset(s, web, "strategy", "replace")
		for b.Loop() {
			r := settle(b, s, world.Options{})
			twin := r.Groups[web].Replacements[0]
			replaced := podsOutcome(r, twin.StartedAt, twin.PodsMovedAt)
			replaced.whole, replaced.extraNodeMinutes = time.Duration(*twin.EndedAt-twin.StartedAt), twin.ExtraNodeMinutes
			if replaced.podsMoved == 0 {
				b.Fatal("the pods never moved")
			}
			replaced.report(b)

			sooner := func(batch scenario.Unavailable) float64 {
				plain := timeUpdate(b, withPods(newReleaseFor(profile, nodes, batch)), world.Options{Without: true})
				return plain.podsMoved.Seconds() / replaced.podsMoved.Seconds()
			}
			atLeast(b, sooner(oneNode), 5, "x-sooner-than-1")
			b.ReportMetric(sooner(wholeGroup), "x-sooner-than-100%")
		}
	})
}
