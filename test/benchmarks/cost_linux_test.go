package benchmarks

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/sim/scenario"
	"github.com/nodetend/nodetend/internal/sim/world"
)

const (
	// costSample has three sweeps and one poll for releases.
	costSample = 15 * time.Minute
	samples    = float64(month / costSample)

	// platformLog is about what Lambda itself logs for an invocation, in bytes.
	platformLog = 1000
	// Lambda has up to five long polls of 20 seconds open on a queue, even an empty one.
	idlePolls = 5 * float64(month/(20*time.Second))
)

// BenchmarkIdleCost prices a quarter of an hour of an idle fleet, and scales it to a month.
func BenchmarkIdleCost(b *testing.B) {
	r := newRig(b)
	for _, s := range []*scenario.Scenario{idleFleet(100), fullRegion()} {
		b.Run(fmt.Sprint("groups=", len(s.Groups)), func(b *testing.B) {
			for b.Loop() {
				var log bytes.Buffer
				const day = 24 * time.Hour
				s.Start.Time = time.Now().UTC().Truncate(day).Add(2 * day) // See startAhead.
				w := start(b, s, world.Options{Log: &log})
				log.Reset()
				units := w.DynamoDB.Usage()
				usage := runUntil(b, w, costSample-time.Second).Usage
				table := (w.DynamoDB.Usage().ReadUnits-units.ReadUnits)*perReadUnit + (w.DynamoDB.Usage().WriteUnits-units.WriteUnits)*perWriteUnit
				runs := float64(usage.Invocations)
				other := (runs*platformLog+float64(log.Len()))*perLogByte + float64(usage.Transitions)*perTransition + 4*perScheduledCall
				// Each invocation from a queue is a request to receive, and one to delete.
				queues := 2*idlePolls*perQueueRequest + (float64(usage.Calls["sqs:SendMessage"])+2*runs)*perQueueRequest*samples
				events := managementEvents(usage.Calls) * samples
				watching := float64(len(w.Stack.Alarms))*perAlarmMonth + metricsIn(log.String())*perMetricMonth +
					float64(len(w.Stack.Dashboards))*perDashboardMonth

				// The binaries take over for Lambda's bill, since only they spend CPU time.
				r.deploy(b, w, asInTemplate)
				before := w.Lambda.Usage().GBSeconds
				runUntil(b, w, 2*costSample-time.Second)
				functions := runs*perInvocation + (w.Lambda.Usage().GBSeconds-before)*perGBSecond

				for unit, figure := range map[string]float64{
					"lambda-$": functions * samples, "table-$": table * samples, "queues-$": queues, "other-$": other * samples,
					"monitoring-$": watching, "million-events": events / 1e6, "trail-$": events * perTrailEvent, "guardduty-$": events * perGuardDutyEvent,
				} {
					b.ReportMetric(figure, unit)
				}
				if running := (functions+table+other)*samples + queues; len(s.Groups) == 100 {
					below(b, running, 1.50, "running-$")
				} else {
					b.ReportMetric(running, "running-$")
				}
			}
		})
	}
}

// managementEvents counts the calls that CloudTrail records by default. Those of DynamoDB and SQS are data events.
func managementEvents(calls map[string]int) (n float64) {
	for action, count := range calls {
		if !strings.HasPrefix(action, "dynamodb:") && !strings.HasPrefix(action, "sqs:") {
			n += float64(count)
		}
	}
	return n
}

var (
	metricName = regexp.MustCompile(`"Name":"(\w+)"`)
	stateName  = regexp.MustCompile(`"State":"[^"]+"`)
)

func metricsIn(log string) float64 {
	found := map[string]bool{}
	for line := range strings.Lines(log) {
		for _, name := range metricName.FindAllString(line, -1) {
			found[name+stateName.FindString(line)] = true
		}
	}
	return float64(len(found))
}
