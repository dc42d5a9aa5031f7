// Package alarms reads CloudWatch alarms.
package alarms

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatch"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatch/types"

	"github.com/nodetend/nodetend/internal/cloud"
	"github.com/nodetend/nodetend/internal/model/group"
)

// NamesPerCall is the most alarms that States takes.
const NamesPerCall = 100

// Both calls leave composite alarms out unless asked for them.
var bothTypes = []types.AlarmType{types.AlarmTypeMetricAlarm, types.AlarmTypeCompositeAlarm}

// Client calls CloudWatch.
type Client struct{ api *cloudwatch.Client }

// New returns a Client.
func New(cfg aws.Config) *Client {
	return &Client{cloudwatch.NewFromConfig(cfg, func(o *cloudwatch.Options) { o.RetryMaxAttempts = cloud.Attempts })}
}

// States reads the alarms that exist among names.
func (c *Client) States(ctx context.Context, names []string) (map[string]group.Alarm, error) {
	states := map[string]group.Alarm{}
	in := &cloudwatch.DescribeAlarmsInput{AlarmNames: names, AlarmTypes: bothTypes}
	for pages := cloudwatch.NewDescribeAlarmsPaginator(c.api, in); pages.HasMorePages(); {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, fmt.Errorf("describing alarms: %w", err)
		}
		for _, a := range page.MetricAlarms {
			states[aws.ToString(a.AlarmName)] = alarmOf(a.StateValue, a.StateTransitionedTimestamp)
		}
		for _, a := range page.CompositeAlarms {
			states[aws.ToString(a.AlarmName)] = alarmOf(a.StateValue, a.StateTransitionedTimestamp)
		}
	}
	return states, nil
}

func alarmOf(state types.StateValue, since *time.Time) group.Alarm {
	return group.Alarm{
		Exists: true, Firing: state == types.StateValueAlarm,
		NoData: state == types.StateValueInsufficientData, Since: aws.ToTime(since).UTC(),
	}
}

// History reads an alarm's changes of state since a time, oldest first.
func (c *Client) History(ctx context.Context, name string, since time.Time) ([]group.AlarmChange, error) {
	var changes []group.AlarmChange
	pages := cloudwatch.NewDescribeAlarmHistoryPaginator(c.api, &cloudwatch.DescribeAlarmHistoryInput{
		AlarmName: &name, AlarmTypes: bothTypes, HistoryItemType: types.HistoryItemTypeStateUpdate, StartDate: &since,
	})
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, fmt.Errorf("reading the history of the alarm %q: %w", name, err)
		}
		for _, item := range page.AlarmHistoryItems {
			var data struct {
				OldState, NewState struct{ StateValue types.StateValue }
			}
			if err := json.Unmarshal([]byte(aws.ToString(item.HistoryData)), &data); err != nil {
				return nil, fmt.Errorf("reading the history of the alarm %q: %w", name, err)
			}
			changes = append(changes, group.AlarmChange{
				At:        aws.ToTime(item.Timestamp).UTC(),
				WasFiring: data.OldState.StateValue == types.StateValueAlarm, IsFiring: data.NewState.StateValue == types.StateValueAlarm,
				HadNoData: data.OldState.StateValue == types.StateValueInsufficientData,
				HasNoData: data.NewState.StateValue == types.StateValueInsufficientData,
			})
		}
	}
	slices.SortStableFunc(changes, func(a, b group.AlarmChange) int { return a.At.Compare(b.At) })
	return changes, nil
}
