package benchmarks

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/sim/cloudwatch"
	"github.com/nodetend/nodetend/internal/sim/scenario"
	"github.com/nodetend/nodetend/internal/sim/wire"
	"github.com/nodetend/nodetend/internal/sim/world"
	"github.com/nodetend/nodetend/internal/store"
)

// BenchmarkHubSweep is BenchmarkIdleSweep for a site that reports to a hub, with what the hub's table then costs.
// All groups share an alarm.
func BenchmarkHubSweep(b *testing.B) {
	const groups, sweeps = 800, 3
	for b.Loop() {
		s, fleet := scenario.New(), idleFleet(groups)
		preset(fleet, "_defaults", "alarms", "shared")
		s.Sites = scenario.Map[scenario.Site]{{Key: "live", Value: scenario.Site{Groups: fleet.Groups, Parameters: fleet.Parameters}}}
		w := start(b, s, world.Options{})
		staggerPeriods(b, w)
		alarmRate := alarmRateWhileItChanges(b, w)
		before := w.Hub.DynamoDB.Usage()
		var slowest sweep
		for _, s := range idleSweeps(b, w, sweeps) {
			if !s.reached(groups) || s.Started > 0 {
				b.Fatalf("the sweep was %+v; expected it to reach every group and start nothing", s)
			} else if s.took > slowest.took {
				slowest = s
			}
		}
		units := w.Hub.DynamoDB.Usage()
		cost := (units.ReadUnits-before.ReadUnits)*perReadUnit + (units.WriteUnits-before.WriteUnits)*perWriteUnit
		// On top of a lone site's two calls a group, a cluster's report checks the site's name, reads its rows and writes a heartbeat.
		below(b, float64(slowest.calls)/groups, 2+3.0/groupsPerCluster, "calls/group")
		below(b, slowest.took.Seconds(), sweepTimeout.Seconds(), "sweep-s")
		atMost(b, float64(alarmRate), 5, "cloudwatch-calls/s")
		b.ReportMetric(cost/sweeps*float64(month/sweepEvery), "hub-$/month")
	}
}

// alarmRateWhileItChanges has the alarm lack data for a moment in every minute of two sweeps, so that each group asks for its
// history from a time of its own. It returns the most calls to CloudWatch in a second, once the groups have stored what they saw.
func alarmRateWhileItChanges(b *testing.B, w *world.World) int {
	b.Helper()
	var calls []time.Time
	histories := 0
	w.Network.Observe(func(x wire.Exchange) {
		if x.Call == nil || !strings.HasPrefix(x.Call.Action, "cloudwatch:") {
			return
		}
		calls = append(calls, x.Time)
		if x.Call.Action == "cloudwatch:DescribeAlarmHistory" {
			histories++
		}
	})
	for at := time.Duration(0); at < 2*sweepEvery; at += time.Minute {
		w.Engine.After(at, func() { w.CloudWatch.Set("shared", cloudwatch.InsufficientData) })
		w.Engine.After(at+time.Second, func() { w.CloudWatch.Set("shared", cloudwatch.OK) })
	}
	runUntil(b, w, 4*sweepEvery-time.Second)
	if histories == 0 {
		b.Fatal("no sweep has read the alarm's history")
	}
	return busiestSecond(calls)
}

// busiestSecond is the most calls in any one second.
func busiestSecond(calls []time.Time) (most int) {
	slices.SortFunc(calls, time.Time.Compare)
	for i, at := range calls {
		end, _ := slices.BinarySearchFunc(calls, at.Add(time.Second), time.Time.Compare)
		most = max(most, end-i)
	}
	return most
}

// staggerPeriods makes it as if the groups had taken their release one after another.
func staggerPeriods(b *testing.B, w *world.World) {
	b.Helper()
	table := store.New(w.Network.Config(), w.Stack.Tables[0].Name)
	records, err := table.Groups(b.Context(), "")
	if err != nil {
		b.Fatal(err)
	}
	var earlier time.Duration
	for _, ref := range slices.SortedFunc(maps.Keys(records.Groups), group.Ref.Compare) {
		record := records.Groups[ref]
		baseline := record.State.Baseline
		if len(baseline.Periods) > 0 {
			earlier += time.Minute
			period := &baseline.Periods[0]
			period.Began, period.Since = period.Began.Add(-earlier), period.Since.Add(-earlier)
			if err := table.SaveBaseline(b.Context(), ref, record, baseline); err != nil {
				b.Fatal(err)
			}
		}
	}
	if earlier == 0 {
		b.Fatal("no group has a period")
	}
}
