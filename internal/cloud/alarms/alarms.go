// Package alarms reads CloudWatch alarms.
package alarms

import (
	"context"
	"fmt"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatch"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatch/types"

	"github.com/nodetend/nodetend/internal/cloud"
	"github.com/nodetend/nodetend/internal/model/group"
)

// NamesPerCall is the most alarms that States takes.
const NamesPerCall = 100

// Both calls leave composite alarms and log alarms out unless asked for them.
var allTypes = []types.AlarmType{types.AlarmTypeMetricAlarm, types.AlarmTypeCompositeAlarm, types.AlarmTypeLogAlarm}

// Client calls CloudWatch.
type Client struct{ api *cloudwatch.Client }

// New returns a Client.
func New(cfg aws.Config) *Client {
	return &Client{cloudwatch.NewFromConfig(cfg, func(o *cloudwatch.Options) { o.RetryMaxAttempts = cloud.Attempts })}
}

// States reads the alarms that exist among names.
func (c *Client) States(ctx context.Context, names []string) (map[string]group.Alarm, error) {
	states := map[string]group.Alarm{}
	in := &cloudwatch.DescribeAlarmsInput{AlarmNames: names, AlarmTypes: allTypes}
	for pages := cloudwatch.NewDescribeAlarmsPaginator(c.api, in); pages.HasMorePages(); {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, fmt.Errorf("describing alarms: %w", err)
		}
		for _, a := range page.MetricAlarms {
			states[aws.ToString(a.AlarmName)] = alarmOf(a.StateValue, a.StateTransitionedTimestamp, a.EvaluationState, a.StateUpdatedTimestamp)
		}
		for _, a := range page.LogAlarms {
			states[aws.ToString(a.AlarmName)] = alarmOf(a.StateValue, a.StateTransitionedTimestamp, a.EvaluationState, a.StateUpdatedTimestamp)
		}
		for _, a := range page.CompositeAlarms {
			states[aws.ToString(a.AlarmName)] = alarmOf(a.StateValue, a.StateTransitionedTimestamp, "", nil)
		}
	}
	return states, nil
}

// alarmOf takes an OK that CloudWatch can't evaluate as having no data. An alarm that is firing stays so, which is the safe side.
// A change of the evaluation's state moves only the time of the last update.
// https://docs.aws.amazon.com/AmazonCloudWatch/latest/APIReference/API_MetricAlarm.html
func alarmOf(state types.StateValue, since *time.Time, evaluation types.EvaluationState, updated *time.Time) group.Alarm {
	failing := evaluation == types.EvaluationStateEvaluationError || evaluation == types.EvaluationStateEvaluationFailure
	if failing && state == types.StateValueOk {
		state, since = types.StateValueInsufficientData, updated
	}
	return group.Alarm{
		Exists: true, Firing: state == types.StateValueAlarm,
		NoData: state == types.StateValueInsufficientData, Since: aws.ToTime(since).UTC(),
	}
}
