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

// fastUpdate leaves the group at EKS's default of one node at a time, and the choice of a batch to nodetend.
func fastUpdate(profile scenario.Profile, nodes int) *scenario.Scenario {
	s := withPods(newReleaseFor(profile, nodes, oneNode))
	preset(s, web, "pace", "fast")
	return s
}

// BenchmarkPace holds a fast update to a multiple of a one-node group's. Plain EKS and nodetend differ on that group, so
// the target applies to both.
func BenchmarkPace(b *testing.B) {
	inEachProfile(b, func(b *testing.B, profile scenario.Profile) {
		for _, size := range []struct {
			nodes  int
			target float64
		}{{18, 1.3}, {120, 2.2}} {
			b.Run(fmt.Sprint("nodes=", size.nodes), func(b *testing.B) {
				for b.Loop() {
					one := fastUpdate(profile, 1)
					plainOne, fastOne := timeUpdate(b, one, world.Options{Without: true}), timeUpdate(b, one, world.Options{})
					fast := timeUpdate(b, fastUpdate(profile, size.nodes), world.Options{})
					fast.report(b)
					b.ReportMetric(plainOne.whole.Minutes(), "one-node-plain-min")
					b.ReportMetric(fastOne.whole.Minutes(), "one-node-fast-min")
					hold := below
					// Here EKS adds the surge in up to six steps, 8 minutes apart, where one node has three. A batch
					// small enough to avoid that loses as much in its further rounds.
					if profile == scenario.Slow && size.nodes == 18 {
						hold = knownMiss
					}
					hold(b, fast.whole.Seconds()/plainOne.whole.Seconds(), size.target, "x-one-node-plain")
					hold(b, fast.whole.Seconds()/fastOne.whole.Seconds(), size.target, "x-one-node-fast")
				}
			})
		}
	})
}

// BenchmarkPlainEKS gives the figures that BenchmarkPace and BenchmarkReplace are set beside.
func BenchmarkPlainEKS(b *testing.B) {
	inEachProfile(b, func(b *testing.B, profile scenario.Profile) {
		for _, nodes := range []int{18, 120} {
			batches := []scenario.Unavailable{oneNode, aThird, wholeGroup}
			if profile == scenario.Slow && nodes == 18 {
				batches = append(batches, scenario.Unavailable{N: 3}) // One node a zone has the shortest surge, and beats pace=fast.
			}
			for _, batch := range batches {
				b.Run(fmt.Sprintf("nodes=%d/batch=%v", nodes, batch), func(b *testing.B) {
					for b.Loop() {
						timeUpdate(b, withPods(newReleaseFor(profile, nodes, batch)), world.Options{Without: true}).report(b)
					}
				})
			}
		}
	})
}

// BenchmarkSameBatch sets a fast update beside plain EKS making the same EKS calls.
func BenchmarkSameBatch(b *testing.B) {
	inEachProfile(b, func(b *testing.B, profile scenario.Profile) {
		for _, nodes := range []int{1, 2, 3, 6, 18, 50, 120} {
			b.Run(fmt.Sprint("nodes=", nodes), func(b *testing.B) {
				for b.Loop() {
					s := fastUpdate(profile, nodes)
					r := settle(b, s, world.Options{})
					fast, plain := updateOutcome(b, r), timeUpdate(b, s, world.Options{Without: true, ByHand: r.Writes})
					b.ReportMetric(fast.whole.Minutes(), "nodetend-min")
					b.ReportMetric(plain.whole.Minutes(), "plain-min")
					// In the slow profile a shrink adds 12 minutes, which a small group cannot win back.
					if slower := (fast.whole - plain.whole).Minutes(); profile == scenario.Slow {
						b.ReportMetric(slower, "slower-min")
					} else {
						below(b, slower, 1, "slower-min")
					}
				}
			})
		}
	})
}

// BenchmarkDelays times what nodetend adds before and after an update. It looks for releases every 15 minutes, so one
// is published just before a look, and one just after.
func BenchmarkDelays(b *testing.B) {
	const margin = 5 * time.Second
	inEachProfile(b, func(b *testing.B, profile scenario.Profile) {
		delays := func(published time.Duration) (toStart, toNotice time.Duration) {
			s := fastUpdate(profile, 18)
			s.Steps[0].At = new(scenario.Duration(published))
			r := settle(b, s, world.Options{})
			u := r.Groups[web].Updates[0]
			return time.Duration(u.StartedAt) - published, toldAt(b, r, "Update Finished") - time.Duration(*u.EndedAt)
		}
		for b.Loop() {
			first := runUntil(b, start(b, fastUpdate(profile, 18), world.Options{}), publishedAt+15*time.Minute)
			look := toldAt(b, first, "Release Published")
			soonest, toNotice := delays(look - margin)
			latest, toNoticeAgain := delays(look + margin)
			below(b, soonest.Seconds(), 60, "to-start-least-s")
			below(b, latest.Minutes(), 16, "to-start-most-min")
			below(b, max(toNotice, toNoticeAgain).Seconds(), 60, "to-notice-s")
		}
	})
}

func toldAt(b *testing.B, r *report.Report, kind string) time.Duration {
	b.Helper()
	i := slices.IndexFunc(r.Notices, func(n report.Notice) bool { return n.Type == kind })
	if i < 0 {
		b.Fatalf("the notices are %+v; expected %s", r.Notices, kind)
	}
	return time.Duration(r.Notices[i].At)
}
