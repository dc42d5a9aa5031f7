package stack_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nodetend/nodetend"
	"github.com/nodetend/nodetend/internal/sim/handlertest"
	"github.com/nodetend/nodetend/internal/sim/report"
	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/internal/sim/stack"
)

// busy has an edit, an update, a group that stays behind and one that needs a person.
const busy = `
groups: {prod/web: {size: 1/6/9, max-unavailable: 3}, prod/old: {size: 1/1/2}, dev/typo: {size: 1/1/2}}
parameters: {/nodetend/prod/web/release: latest, /nodetend/prod/old/min: 1, /nodetend/dev/typo/min: many}
steps:
  - {at: 0s, publish: {release: 1.33.8-20260304}}
  - {at: 2m, put: {/nodetend/prod/old/max: 4}}
`

func TestMetricsSayWhatHappened(t *testing.T) {
	t.Parallel()
	a := handlertest.Start(t, busy)
	web, m := a.Run(50*time.Minute - time.Second).Groups["prod/web"], a.Metrics()
	last := func(name string) float64 {
		metric, dimension, _ := strings.Cut(name, " ")
		values := append([]float64{-1}, m[strings.TrimSpace(metric+" Stack=nodetend "+dimension)]...)
		return values[len(values)-1]
	}
	// The surplus goes in batches, the last of which is let go a minute before it is gone.
	took := time.Duration(*web.Updates[0].SurplusGoneAt - report.Seconds(time.Minute) - web.Updates[0].StartedAt).Seconds()
	for name, want := range map[string]struct{ value, within float64 }{
		"Groups State=idle": {2, 0}, "Groups State=rejected": {1, 0}, "GroupsNeedingPerson": {1, 0}, "GroupsUnserved": {0, 0},
		"GroupsBehind": {2, 0}, "OldestReleaseDays": {30, 0}, "SweepDuration": {1, 1}, "EditLatency": {6, 1},
		"UpdateDuration": {took, 60}, "SurplusNodeMinutes": {web.SurplusNodeMinutes, web.SurplusNodeMinutes / 3},
	} {
		if got := last(name); math.Abs(got-want.value) > want.within {
			t.Errorf("%s is %v; expected %v", name, got, want)
		}
	}
	simtest.Equal(t, "the heartbeats", len(m["SweepHeartbeat Stack=nodetend"]), 10)
	simtest.Equal(t, "the edits", len(m["EditLatency Stack=nodetend"]), 1)
	for name := range m {
		if strings.Contains(name, "Cluster") || strings.Contains(name, "web") {
			t.Errorf("there is a metric %s", name)
		}
	}
}

var search = regexp.MustCompile(`^SEARCH\('\{nodetend,Stack,(\w+)\} MetricName="(\w+)" Stack="nodetend"', '\w+', 300\)$`)

func TestTheDashboardAndTheAlarmsNameMetricsThatAreWritten(t *testing.T) {
	t.Parallel()
	a := handlertest.Start(t, busy+`stack: {ClusterMetrics: "true"}`)
	a.Run(40 * time.Minute)
	m := a.Metrics()
	simtest.Equal(t, "the edits in a cluster and in the stack", m["EditLatency Stack=nodetend Cluster=prod"], m["EditLatency Stack=nodetend"])
	simtest.Equal(t, "the groups that need a person, by cluster",
		[]float64{m["GroupsNeedingPerson Stack=nodetend Cluster=dev"][0], m["GroupsNeedingPerson Stack=nodetend Cluster=prod"][0]},
		[]float64{1, 0})

	var named []string
	for _, alarm := range a.Stack.Alarms {
		// The report step's tests have a notice that is refused.
		if alarm.Namespace == "nodetend" && alarm.Metric != "NoticesUndelivered" {
			named = append(named, fmt.Sprintf("^%s Stack=%s$", alarm.Metric, alarm.Dimensions["Stack"]))
		}
	}
	var dashboard struct {
		Widgets []struct{ Properties struct{ Metrics [][]any } }
	}
	simtest.Must(t, json.Unmarshal([]byte(a.Stack.Dashboards[0]), &dashboard))
	for _, widget := range dashboard.Widgets {
		for _, line := range widget.Properties.Metrics {
			if expression, ok := line[0].(map[string]any); ok {
				named = append(named, search.ReplaceAllString(expression["expression"].(string), `^$2 Stack=nodetend $1=\S+$$`))
			} else {
				named = append(named, fmt.Sprintf("^%s %s=%s$", line[1:4]...))
			}
		}
	}
	for _, pattern := range named {
		if !slices.ContainsFunc(slices.Collect(maps.Keys(m)), regexp.MustCompile(pattern).MatchString) {
			t.Errorf("no metric is %s", pattern)
		}
	}
	simtest.Equal(t, "the metrics that are named", len(named), 16)
}

func TestAnAlarmsPeriodIsLongEnoughToHaveItsPoint(t *testing.T) {
	t.Parallel()
	for _, minutes := range []int{2, 5, 10, 15, 30} {
		s, err := stack.Load(nodetend.Template, "nodetend", overrides{"SweepMinutes": fmt.Sprint(minutes)})
		simtest.Must(t, err)
		// SQS's metrics can come 15 minutes late, and are gathered for 5.
		for id, least := range map[string]int{"UnservedAlarm": minutes, "FailureQueueAlarm": 20} {
			alarm := s.Alarms[slices.IndexFunc(s.Alarms, func(a stack.Alarm) bool { return a.LogicalID == id })]
			if alarm.Period < time.Duration(least)*time.Minute {
				t.Errorf("with a sweep every %d minutes, the period of %s is %v", minutes, id, alarm.Period)
			}
		}
	}
}
