package benchmarks

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/sim/report"
	"github.com/nodetend/nodetend/internal/sim/scenario"
	"github.com/nodetend/nodetend/internal/sim/world"
)

// This file times a pair beside plain EKS, which gets the better of 33% and 100% for each figure.

// The targets.
const timesSooner, timesTheLimit = 2, 1.25

// pairOf is fastUpdate with a standby.
func pairOf(profile scenario.Profile, nodes int) *scenario.Scenario {
	s := fastUpdate(profile, nodes)
	g := &s.Groups[0].Value
	g.Standby = g.NewStandby()
	preset(s, web, "strategy", "pair")
	return s
}

// bestOfPlain is the shorter of two times that plain EKS takes.
func bestOfPlain(profile scenario.Profile, nodes int, measure func(*scenario.Scenario) time.Duration) time.Duration {
	return min(measure(withPods(newReleaseFor(profile, nodes, aThird))), measure(withPods(newReleaseFor(profile, nodes, wholeGroup))))
}

// limit is the least time in which anything could move the pods: one boot, and a start for each round that the budget forces.
func limit(s *scenario.Scenario) time.Duration {
	load := s.Workloads[0].Value
	rounds := math.Ceil(float64(load.Replicas) / float64(*load.Budget))
	return time.Duration(s.EKS.Launch) + time.Duration(rounds)*time.Duration(load.Startup)
}

// switched is a switch's outcome, with the figures that its targets compare.
type switched struct {
	outcome
	// withStandby is the whole for a release that is wanted at once. It runs from the start of the standby's own update.
	withStandby time.Duration
	// plain lasts until EKS ends its update, even if surplus nodes stay longer.
	plain, limit time.Duration
}

func timeSwitch(b testing.TB, profile scenario.Profile, nodes int) switched {
	b.Helper()
	s := pairOf(profile, nodes)
	r := settle(b, s, world.Options{})
	g := r.Groups[web]
	change := g.Replacements[0]
	if change.Kind != report.Switch || change.PodsMovedAt == nil || g.Nodes != nodes || g.Lowest < nodes {
		b.Fatalf("the pair ends as %+v; expected one switch, with %d nodes throughout", g, nodes)
	}
	first := slices.IndexFunc(r.Writes, func(w report.Write) bool { return w.Call == "eks:UpdateNodegroupVersion" })
	o := switched{outcome: podsOutcome(r, change.StartedAt, change.PodsMovedAt), limit: limit(s)}
	o.whole, o.extraNodeMinutes = time.Duration(*change.EndedAt-change.StartedAt), change.ExtraNodeMinutes
	o.withStandby = time.Duration(*change.EndedAt - r.Writes[first].At)
	o.plain = bestOfPlain(profile, nodes, func(s *scenario.Scenario) time.Duration {
		u := settle(b, s, world.Options{Without: true}).Groups[web].Updates[0]
		return time.Duration(*u.EndedAt - u.StartedAt)
	})
	return o
}

func (o switched) sooner() float64     { return o.plain.Seconds() / o.whole.Seconds() }
func (o switched) ofTheLimit() float64 { return o.podsMoved.Seconds() / o.limit.Seconds() }

func (o switched) report(b *testing.B) {
	b.Helper()
	o.outcome.report(b)
	atMost(b, o.movesPerPod, 1, "moves/pod")
	b.ReportMetric(o.plain.Minutes(), "plain-min")
	b.ReportMetric(o.limit.Minutes(), "limit-min")
	b.ReportMetric(o.withStandby.Minutes(), "wanted-at-once-min")
	b.ReportMetric(o.plain.Seconds()/o.withStandby.Seconds(), "x-sooner-at-once")
}

func atEachSize(b *testing.B, sizes []int, run func(*testing.B, scenario.Profile, int)) {
	b.Helper()
	inEachProfile(b, func(b *testing.B, profile scenario.Profile) {
		for _, nodes := range sizes {
			b.Run(fmt.Sprint("nodes=", nodes), func(b *testing.B) {
				for b.Loop() {
					run(b, profile, nodes)
				}
			})
		}
	})
}

// BenchmarkPairSwitch holds a switch to half of plain EKS's time, and its pods to little more than the limit.
func BenchmarkPairSwitch(b *testing.B) {
	atEachSize(b, []int{18, 120}, func(b *testing.B, profile scenario.Profile, nodes int) {
		o := timeSwitch(b, profile, nodes)
		o.report(b)
		atLeast(b, o.sooner(), timesSooner, "x-sooner")
		atMost(b, o.ofTheLimit(), timesTheLimit, "x-limit")
	})
}

// BenchmarkPairSizes shows sizes that have no target for time.
func BenchmarkPairSizes(b *testing.B) {
	atEachSize(b, []int{1, 2, 5, 50, 300}, func(b *testing.B, profile scenario.Profile, nodes int) {
		o := timeSwitch(b, profile, nodes)
		o.report(b)
		b.ReportMetric(o.sooner(), "x-sooner")
		b.ReportMetric(o.ofTheLimit(), "x-limit")
	})
}

// A midpoint finds the middle of a scenario's change.
type midpoint func(testing.TB, *scenario.Scenario, world.Options) time.Duration

func firstChange(b testing.TB, s *scenario.Scenario, options world.Options) (began, ended time.Duration) {
	b.Helper()
	g := settle(b, s, options).Groups[web]
	if len(g.Updates) > 0 {
		return time.Duration(g.Updates[0].StartedAt), time.Duration(*g.Updates[0].EndedAt)
	}
	return time.Duration(g.Replacements[0].StartedAt), time.Duration(*g.Replacements[0].EndedAt)
}

func halfTheTime(b testing.TB, s *scenario.Scenario, options world.Options) time.Duration {
	b.Helper()
	began, ended := firstChange(b, s, options)
	return (began + ended) / 2
}

func halfThePods(b testing.TB, s *scenario.Scenario, options world.Options) time.Duration {
	b.Helper()
	now, _ := firstChange(b, s, options)
	w := start(b, s, options)
	for 2*runUntil(b, w, now).Workloads["api"].Moves < s.Workloads[0].Value.Replicas {
		now += time.Second
	}
	return now
}

// backAgain plays a rollback to its end, and returns the group.
func backAgain(b testing.TB, s *scenario.Scenario, options world.Options, asked time.Duration) report.Group {
	b.Helper()
	w, was := start(b, s, options), s.Groups[0].Value
	for now := asked + 30*time.Minute; now < 24*time.Hour; now += 30 * time.Minute {
		g := runUntil(b, w, now).Groups[web]
		if g.Size == was.Size.String() && g.Nodes == was.Size.Desired && g.Images[was.StartingRelease()] == g.Nodes {
			return g
		}
	}
	b.Fatal("the group is not as it began after a day")
	return report.Group{}
}

func pairGoesBack(b testing.TB, s *scenario.Scenario, middle midpoint) time.Duration {
	b.Helper()
	asked := middle(b, s, world.Options{})
	at(s, asked, put(web, "rollback", newRelease))
	changes := backAgain(b, s, world.Options{}, asked).Replacements
	last := changes[len(changes)-1]
	back := last.PodsMovedAt
	if last.Status == report.RolledBack {
		back = last.PodsBackAt
	}
	if back == nil {
		b.Fatalf("the switches are %+v; expected pods to have moved and come back", changes)
		return 0
	}
	return time.Duration(*back) - asked
}

// plainGoesBack starts the second update as soon as EKS has ended the first, which can't be cancelled.
func plainGoesBack(b testing.TB, s *scenario.Scenario, middle midpoint) time.Duration {
	b.Helper()
	update := func(when time.Duration, release string) report.Write {
		return report.Write{At: report.Seconds(when), Group: web, Call: "eks:UpdateNodegroupVersion", Input: report.WriteInput{Release: release}}
	}
	asked := middle(b, s, world.Options{Without: true})
	calls := []report.Write{update(publishedAt, newRelease), update(asked, s.Groups[0].Value.StartingRelease())}
	updates := backAgain(b, s, world.Options{Without: true, ByHand: calls}, asked).Updates
	// The simulated person takes some seconds to notice the first update's end, and that is not EKS's time.
	noticing := updates[1].StartedAt - *updates[0].EndedAt
	return time.Duration(*updates[1].PodsMovedAt-noticing) - asked
}

// BenchmarkPairRollback asks for a rollback in mid-update, and waits until every pod is Ready on the old release.
// Either meaning of "mid" could flatter one side, so the target applies to both.
func BenchmarkPairRollback(b *testing.B) {
	atEachSize(b, []int{18, 120}, func(b *testing.B, profile scenario.Profile, nodes int) {
		for name, middle := range map[string]midpoint{"half-pods": halfThePods, "half-time": halfTheTime} {
			pair := pairGoesBack(b, pairOf(profile, nodes), middle)
			plain := bestOfPlain(profile, nodes, func(s *scenario.Scenario) time.Duration { return plainGoesBack(b, s, middle) })
			b.ReportMetric(pair.Minutes(), name+"-min")
			b.ReportMetric(plain.Minutes(), name+"-plain-min")
			atLeast(b, plain.Seconds()/pair.Seconds(), timesSooner, name+"-x-sooner")
		}
	})
}

// The benchmark's hardest profile for a pair is cheap enough at 18 nodes to guard every change.
func TestASwitchMeetsItsTargets(t *testing.T) {
	o := timeSwitch(t, scenario.Observed, 18)
	if o.sooner() < timesSooner || o.ofTheLimit() > timesTheLimit || o.movesPerPod != 1 {
		t.Errorf("a switch is %.2f times sooner than plain EKS, takes %.2f times the limit, and moves a pod %.2f times",
			o.sooner(), o.ofTheLimit(), o.movesPerPod)
	}
}
