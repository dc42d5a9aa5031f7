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

// This file measures what nodetend takes from the quotas that it shares with the rest of the account.

// mostPerSecond are the limits on an idle fleet's calls.
var mostPerSecond = map[string]float64{"ssm": 10, "eks": 20, "autoscaling": 5}

// fullRegion is EKS's default quota: 100 clusters of 30 groups.
func fullRegion() *scenario.Scenario { return fleetOf(100, 30) }

func holdRates(b *testing.B, r *report.Report, times float64) {
	b.Helper()
	for service, most := range mostPerSecond {
		atMost(b, r.Usage.PeakRates[service], times*most, service+"/s")
	}
}

// timeEdits makes an edit of each group, some time apart, and returns the longest wait for the call to EKS.
func timeEdits(b *testing.B, w *world.World, first, apart time.Duration, names []string) (longest time.Duration) {
	b.Helper()
	made := map[string]time.Duration{}
	for i, name := range names {
		made[name] = first + time.Duration(i)*apart
		if err := w.RunUntil(made[name]); err != nil {
			b.Fatal(err)
		}
		w.Do(put(name, "max", "12"))
	}
	r := runUntil(b, w, first+time.Duration(len(names))*apart+11*time.Minute)
	for _, name := range names {
		longest = max(longest, appliedAt(b, r, name)-made[name])
	}
	return longest
}

// appliedAt is when EKS was given the edit that these benchmarks make.
func appliedAt(b *testing.B, r *report.Report, name string) time.Duration {
	b.Helper()
	i := slices.IndexFunc(r.Writes, func(w report.Write) bool { return w.Group == name && w.Input.Max != nil && *w.Input.Max == 12 })
	if i < 0 {
		b.Fatalf("the edit of %s was never applied", name)
	}
	return time.Duration(r.Writes[i].At)
}

// lastGroups names the last group of every tenth cluster, which a release reaches last.
func lastGroups(name string) (names []string) {
	for i := 9; i < 100; i += 10 {
		names = append(names, fmt.Sprintf("cluster-%03d/%s", i, name))
	}
	return names
}

// BenchmarkFullRegion has edits arrive all through the sweep, first with their events and then without.
func BenchmarkFullRegion(b *testing.B) {
	for b.Loop() {
		w := start(b, fullRegion(), world.Options{})
		atMost(b, timeEdits(b, w, 0, 31*time.Second, lastGroups("group-9")).Seconds(), 10, "edit-s")
		w.Do(scenario.Step{Events: &scenario.Events{Lose: 1}})
		atMost(b, timeEdits(b, w, 17*time.Minute, 31*time.Second, lastGroups("group-8")).Minutes(), 10, "lost-edit-min")
		holdRates(b, w.Report(), 1)
	}
}

// BenchmarkFullRegionRelease rolls a release through the first groups of every cluster. The clusters begin together,
// so this has the busiest moments of the whole rollout.
func BenchmarkFullRegionRelease(b *testing.B) {
	inEachProfile(b, func(b *testing.B, profile scenario.Profile) {
		b.Helper()
		s := fullRegion()
		s.UseProfile(profile)
		at(s, 0, publish(newRelease))
		for b.Loop() {
			w := start(b, s, world.Options{})
			atMost(b, timeEdits(b, w, time.Minute, 151*time.Second, lastGroups("group-9")).Seconds(), 10, "edit-s")
			r := runUntil(b, w, map[scenario.Profile]time.Duration{scenario.Slow: 35 * time.Minute}[profile]+50*time.Minute)
			holdRates(b, r, 2)
			atLeast(b, float64(len(told(r, "Update Finished"))), 100, "updated")
		}
	})
}

// BenchmarkLaunchesNotEnrolled compares ten minutes with the launches to the same ten without.
func BenchmarkLaunchesNotEnrolled(b *testing.B) {
	for b.Loop() {
		calls := func(launches int) int {
			s := idleFleet(1)
			addGroup(s, "cluster-000/other", scenario.NewGroup(scenario.Size{Min: 1, Desired: 1, Max: 200}))
			at(s, time.Minute, scenario.Step{Autoscaler: &scenario.Autoscaler{Group: "cluster-000/other", Add: &launches}})
			c := runUntil(b, start(b, s, world.Options{}), 12*time.Minute).Usage.Calls
			return c["eks:DescribeNodegroup"] + c["eks:ListNodegroups"] + c["ssm:GetParametersByPath"]
		}
		atMost(b, float64(calls(100)-calls(0)), 10, "calls")
	}
}

// BenchmarkReleaseToACluster counts the descriptions in the four minutes from the release's announcement.
func BenchmarkReleaseToACluster(b *testing.B) {
	for _, c := range []struct{ groups, concurrency int }{{30, 1}, {100, 1}, {100, 10}, {100, 100}} {
		b.Run(fmt.Sprintf("groups=%d/concurrency=%d", c.groups, c.concurrency), func(b *testing.B) {
			s := fleetOf(1, c.groups)
			preset(s, "_defaults", "concurrency", fmt.Sprint(c.concurrency))
			at(s, 0, publish(newRelease))
			for b.Loop() {
				w := start(b, s, world.Options{})
				// An edit of a group that is updating makes no call to EKS, so the edit is of one that waits its turn.
				const name, editedAt = "cluster-000/group-9", time.Minute
				waits := c.concurrency < c.groups
				runUntil(b, w, editedAt)
				if waits {
					w.Do(put(name, "max", "12"))
				}
				r := runUntil(b, w, 5*time.Minute)
				atLeast(b, float64(len(told(r, "Update Started"))), float64(c.concurrency), "started")
				atMost(b, float64(r.Usage.Calls["eks:DescribeNodegroup"])/float64(c.groups), 15, "describes/group")
				if waits {
					atMost(b, (appliedAt(b, r, name) - editedAt).Seconds(), 10, "edit-s")
				}
			}
		})
	}
}

func BenchmarkLargeUpdate(b *testing.B) {
	inEachProfile(b, func(b *testing.B, profile scenario.Profile) {
		b.Helper()
		for b.Loop() {
			r := settle(b, newReleaseFor(profile, 450, aThird), world.Options{})
			atMost(b, float64(r.Usage.Calls["autoscaling:DescribeAutoScalingGroups"]), 200, "describes")
		}
	})
}
