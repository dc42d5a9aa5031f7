package benchmarks

import (
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/sim/scenario"
	"github.com/nodetend/nodetend/internal/sim/world"
)

// BenchmarkEditStorm edits 800 groups within a minute while a tenth of all calls are throttled.
func BenchmarkEditStorm(b *testing.B) {
	s := idleFleet(800)
	at(s, 0, scenario.Step{Faults: &scenario.Faults{Throttle: 0.1}})
	for i, g := range s.Groups {
		at(s, time.Minute*time.Duration(i)/time.Duration(len(s.Groups)), put(g.Key, "desired", "6"))
	}
	for b.Loop() {
		r := runUntil(b, start(b, s, world.Options{}), 20*time.Minute)
		writes := accepted(r)
		for name, g := range r.Groups {
			if g.Size != "1/6/10" || writes[name] != 1 {
				b.Errorf("%s is %s after %d writes; expected 1/6/10 after one", name, g.Size, writes[name])
			}
		}
		b.ReportMetric(time.Duration(r.Writes[len(r.Writes)/2].At).Seconds(), "median-write-s")
		b.ReportMetric(time.Duration(r.Writes[len(r.Writes)-1].At).Seconds(), "last-write-s")
	}
}
