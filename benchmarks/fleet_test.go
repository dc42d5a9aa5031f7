package benchmarks

import (
	"bytes"
	"testing"
	"time"

	"github.com/nodetend/nodetend"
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

// List prices in US dollars, in us-east-1 and with no free tier. Calls to EKS, Auto Scaling
// and Parameter Store at its standard throughput are free.
const (
	perInvocation    = 0.20 / 1e6
	perGBSecond      = 0.0000133334 // arm64
	perScheduledCall = 1.00 / 1e6
	perTransition    = 0.025 / 1e3
	perReadUnit      = 0.125 / 1e6
	perWriteUnit     = 0.625 / 1e6
	perLogByte       = 0.50 / 1e9
	perAlarmMonth    = 0.10

	// platformLog is about what Lambda itself logs for an invocation, in bytes.
	platformLog = 1000
	month       = 730 * time.Hour
)

// BenchmarkIdleCost prices six idle hours of 100 groups, and scales them to a month.
func BenchmarkIdleCost(b *testing.B) {
	const sample = 6 * time.Hour
	alarms := float64(bytes.Count(nodetend.Template, []byte("Type: AWS::CloudWatch::Alarm"))) * perAlarmMonth
	for b.Loop() {
		var log bytes.Buffer
		w := start(b, idleFleet(100), world.Options{Log: &log})
		meters := func() (compute, table, rest float64) {
			functions, units := w.Lambda.Usage(), w.DynamoDB.Usage()
			runs := float64(functions.Invocations)
			return runs*perInvocation + functions.GBSeconds*perGBSecond,
				units.ReadUnits*perReadUnit + units.WriteUnits*perWriteUnit,
				runs*perScheduledCall + (runs*platformLog+float64(log.Len()))*perLogByte + float64(w.States.Usage().Transitions)*perTransition
		}
		compute0, table0, rest0 := meters()
		runUntil(b, w, sample-time.Second)
		compute, table, rest := meters()

		samples := float64(month) / float64(sample)
		compute, table, rest = (compute-compute0)*samples, (table-table0)*samples, (rest-rest0)*samples
		b.ReportMetric(compute, "lambda-$")
		b.ReportMetric(table, "table-$")
		b.ReportMetric(alarms, "alarms-$")
		b.ReportMetric(rest, "other-$")
		below(b, compute+table+alarms+rest, 1.50, "$/month")
	}
}
