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

	"github.com/nodetend/nodetend/internal/model/group"
)

const changesPerCall = 100

// History is one alarm's changes of state. It reads backwards, each page once, and only as far as it is asked.
// So groups that share an alarm share the calls, of which CloudWatch allows 20 a second.
type History struct {
	name    string
	pages   *cloudwatch.DescribeAlarmHistoryPaginator
	changes []group.AlarmChange // newest first
	failure error
}

// History returns an alarm's history, of which nothing has been read yet.
func (c *Client) History(name string) *History {
	return &History{name: name, pages: cloudwatch.NewDescribeAlarmHistoryPaginator(c.api, &cloudwatch.DescribeAlarmHistoryInput{
		AlarmName: &name, AlarmTypes: allTypes, HistoryItemType: types.HistoryItemTypeStateUpdate,
		ScanBy: types.ScanByTimestampDescending, MaxRecords: aws.Int32(changesPerCall),
	})}
}

// Since returns the changes from a time on, oldest first.
func (h *History) Since(ctx context.Context, since time.Time) ([]group.AlarmChange, error) {
	earlier := func(c group.AlarmChange) bool { return c.At.Before(since) }
	for h.failure == nil && h.pages.HasMorePages() && !slices.ContainsFunc(h.changes, earlier) {
		h.failure = h.readPage(ctx)
	}
	if h.failure != nil {
		return nil, fmt.Errorf("reading the history of the alarm %q: %w", h.name, h.failure)
	}
	changes := slices.DeleteFunc(slices.Clone(h.changes), earlier)
	slices.Reverse(changes)
	return changes, nil
}

func (h *History) readPage(ctx context.Context) error {
	page, err := h.pages.NextPage(ctx)
	if err != nil {
		return err
	}
	for _, item := range page.AlarmHistoryItems {
		var data struct {
			OldState, NewState struct{ StateValue types.StateValue }
		}
		if err := json.Unmarshal([]byte(aws.ToString(item.HistoryData)), &data); err != nil {
			return err
		}
		was, is := data.OldState.StateValue, data.NewState.StateValue
		h.changes = append(h.changes, group.AlarmChange{
			At:        aws.ToTime(item.Timestamp).UTC(),
			WasFiring: was == types.StateValueAlarm, IsFiring: is == types.StateValueAlarm,
			HadNoData: was == types.StateValueInsufficientData, HasNoData: is == types.StateValueInsufficientData,
		})
	}
	return nil
}
