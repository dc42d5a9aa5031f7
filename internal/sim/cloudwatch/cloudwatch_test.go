package cloudwatch_test

import (
	"errors"
	"fmt"
	"testing"
	"time"

	sdk "github.com/aws/aws-sdk-go-v2/service/cloudwatch"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatch/types"
	"github.com/google/go-cmp/cmp"

	"github.com/nodetend/nodetend/internal/sim/cloudwatch"
	"github.com/nodetend/nodetend/internal/sim/engine"
	"github.com/nodetend/nodetend/internal/sim/wire"
)

var (
	start = time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)
	both  = []types.AlarmType{types.AlarmTypeMetricAlarm, types.AlarmTypeCompositeAlarm}
)

// setUp has a metric alarm fire from 9:01 to 9:03, and a composite one from 9:02 on.
func setUp(t *testing.T) *sdk.Client {
	t.Helper()
	e := engine.New(start, 1)
	network := wire.New(e)
	s := cloudwatch.New(network)
	network.Register(s)
	s.Add("site", cloudwatch.Composite)
	e.After(1*time.Minute, func() { s.Set("5xx", cloudwatch.Alarm) })
	e.After(2*time.Minute, func() { s.Set("site", cloudwatch.Alarm) })
	e.After(3*time.Minute, func() { s.Set("5xx", cloudwatch.OK) })
	e.After(4*time.Minute, func() { s.Set("5xx", cloudwatch.OK) })
	if err := e.RunFor(time.Hour); err != nil {
		t.Fatal(err)
	}
	return sdk.NewFromConfig(network.Config())
}

func TestDescribeAlarms(t *testing.T) {
	names := []string{"5xx", "site", "missing"}
	for name, c := range map[string]struct {
		input sdk.DescribeAlarmsInput
		want  []string
	}{
		"metric alarms by default": {sdk.DescribeAlarmsInput{AlarmNames: names}, []string{"5xx OK 3m0s"}},
		"both types":               {sdk.DescribeAlarmsInput{AlarmNames: names, AlarmTypes: both}, []string{"5xx OK 3m0s", "site ALARM 2m0s"}},
		"by state":                 {sdk.DescribeAlarmsInput{AlarmTypes: both, StateValue: types.StateValueAlarm}, []string{"site ALARM 2m0s"}},
	} {
		t.Run(name, func(t *testing.T) {
			out, err := setUp(t).DescribeAlarms(t.Context(), &c.input)
			if err != nil {
				t.Fatal(err)
			}
			var got []string
			for _, a := range out.MetricAlarms {
				got = append(got, fmt.Sprint(*a.AlarmName, " ", a.StateValue, " ", a.StateUpdatedTimestamp.Sub(start)))
			}
			for _, a := range out.CompositeAlarms {
				got = append(got, fmt.Sprint(*a.AlarmName, " ", a.StateValue, " ", a.StateUpdatedTimestamp.Sub(start)))
			}
			if diff := cmp.Diff(c.want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestDescribeAlarmHistory(t *testing.T) {
	const fired, cleared = " Alarm updated from OK to ALARM", " Alarm updated from ALARM to OK"
	for name, c := range map[string]struct {
		input sdk.DescribeAlarmHistoryInput
		want  []string
	}{
		"newest first":                 {sdk.DescribeAlarmHistoryInput{AlarmName: new("5xx")}, []string{"5xx" + cleared, "5xx" + fired}},
		"a composite without its type": {sdk.DescribeAlarmHistoryInput{AlarmName: new("site")}, nil},
		"oldest first, from a time, in pages of one": {
			sdk.DescribeAlarmHistoryInput{
				AlarmTypes: both, StartDate: new(start.Add(90 * time.Second)), ScanBy: types.ScanByTimestampAscending, MaxRecords: new(int32(1)),
			},
			[]string{"site" + fired, "5xx" + cleared},
		},
	} {
		t.Run(name, func(t *testing.T) {
			var got []string
			for pages := sdk.NewDescribeAlarmHistoryPaginator(setUp(t), &c.input); pages.HasMorePages(); {
				out, err := pages.NextPage(t.Context())
				if err != nil {
					t.Fatal(err)
				}
				for _, item := range out.AlarmHistoryItems {
					got = append(got, *item.AlarmName+" "+*item.HistorySummary)
				}
			}
			if diff := cmp.Diff(c.want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestARefusalReachesTheClientWithItsType(t *testing.T) {
	_, err := setUp(t).DescribeAlarms(t.Context(), &sdk.DescribeAlarmsInput{NextToken: new("stale")})
	if _, ok := errors.AsType[*types.InvalidNextToken](err); !ok {
		t.Fatalf("got %v, want InvalidNextToken", err)
	}
}
