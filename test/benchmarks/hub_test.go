package benchmarks

import (
	"testing"

	"github.com/nodetend/nodetend/internal/sim/scenario"
	"github.com/nodetend/nodetend/internal/sim/world"
)

// BenchmarkHubSweep is BenchmarkIdleSweep for a site that reports to a hub, with what the hub's table then costs.
func BenchmarkHubSweep(b *testing.B) {
	const groups, sweeps = 800, 3
	for b.Loop() {
		s, fleet := scenario.New(), idleFleet(groups)
		s.Sites = scenario.Map[scenario.Site]{{Key: "live", Value: scenario.Site{Groups: fleet.Groups, Parameters: fleet.Parameters}}}
		w := start(b, s, world.Options{})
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
		b.ReportMetric(cost/sweeps*float64(month/sweepEvery), "hub-$/month")
	}
}
