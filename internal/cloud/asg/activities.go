package asg

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/nodetend/nodetend/internal/cloud"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// History is an ASG's history as far as it has been read. Each page is read once, however many questions need it.
type History struct {
	name  string
	next  *autoscaling.DescribeScalingActivitiesPaginator
	pages [][]group.Activity
}

// History begins to read an ASG's history. It is for one decision, and one goroutine.
func (c *Client) History(name string) *History {
	input := &autoscaling.DescribeScalingActivitiesInput{AutoScalingGroupName: &name}
	return &History{name: name, next: autoscaling.NewDescribeScalingActivitiesPaginator(c.api, input)}
}

// Since is the history back to a time, newest first. With no time it is the recent part.
func (h *History) Since(ctx context.Context, since time.Time) ([]group.Activity, error) {
	// This is two batches of the largest update, launches and terminations both.
	const recent = 4 * group.MostUnavailable
	return h.until(ctx, func(read []group.Activity) bool {
		if since.IsZero() {
			return len(read) >= recent
		}
		return len(read) > 0 && read[len(read)-1].Started.Before(since)
	})
}

// Autoscaled is group.Autoscaled of the history, which goes back six weeks. It reads as far as an autoscaler's last raise.
// https://docs.aws.amazon.com/autoscaling/ec2/APIReference/API_DescribeScalingActivities.html
func (h *History) Autoscaled(ctx context.Context) (int, error) {
	raised := func(a group.Activity) bool { return slices.ContainsFunc(a.Changes, group.SizeChange.ByAutoscaler) }
	activities, err := h.until(ctx, func(read []group.Activity) bool { return slices.ContainsFunc(read, raised) })
	return group.Autoscaled(group.SizeChanges(activities, time.Time{})), err
}

func (h *History) until(ctx context.Context, enough func([]group.Activity) bool) ([]group.Activity, error) {
	var activities []group.Activity
	for i := 0; !enough(activities); i++ {
		if i == len(h.pages) && !h.next.HasMorePages() {
			break
		}
		if i == len(h.pages) {
			err := h.readPage(ctx)
			if cloud.Is(err, "ValidationError") && strings.Contains(err.Error(), "not found") {
				return activities, nil // Another group's record may name an ASG that has since been deleted.
			} else if err != nil {
				return nil, err
			}
		}
		activities = append(activities, h.pages[i]...)
	}
	return activities, nil
}

func (h *History) readPage(ctx context.Context) error {
	out, err := h.next.NextPage(ctx)
	if err != nil {
		return fmt.Errorf("reading the activities of %s: %w", h.name, err)
	}
	var page []group.Activity
	for _, a := range out.Activities {
		page = append(page, activityOf(a))
	}
	h.pages = append(h.pages, page)
	return nil
}

// launch matches a launch's description, in which the reason for a failure may follow the id.
var launch = regexp.MustCompile(`^Launching a new EC2 instance(?: from warm pool)?(?:: (i-[0-9a-z]+))?`)

// replacement matches the cause of a termination that somebody asked for without a decrement.
var replacement = regexp.MustCompile(`instance (\S+) was taken out of service in response to a user request\.`)

func activityOf(a types.Activity) group.Activity {
	activity := group.Activity{Started: aws.ToTime(a.StartTime), Ended: aws.ToTime(a.EndTime), Changes: changesIn(aws.ToString(a.Cause))}
	launched := launch.FindStringSubmatch(aws.ToString(a.Description))
	if launched != nil {
		activity.Launched = launched[1]
	}
	if replaced := replacement.FindStringSubmatch(aws.ToString(a.Cause)); replaced != nil {
		activity.Replaced = replaced[1]
	}
	// An instance that dies as it starts, on a KMS key for one, makes its launch Cancelled and not Failed.
	diedStarting := launched != nil && a.StatusCode == types.ScalingActivityStatusCodeCancelled
	if a.StatusCode == types.ScalingActivityStatusCodeFailed || diedStarting {
		activity.Failure = phrase.Clause(cmp.Or(aws.ToString(a.StatusMessage), aws.ToString(a.Description))) + "."
	}
	return activity
}

// request matches a sentence of a cause that tells of a change to desired. The API gives these only as prose.
var request = regexp.MustCompile(`At (\S+) (?:` +
	`a user request update of AutoScalingGroup constraints to min: (\d+), max: (\d+), desired: \d+ changing the desired|` +
	`a user request (explicitly) set group desired capacity changing the desired|` +
	`instance (\S+) was taken out of service in response to a user request, shrinking the|` +
	`a monitor alarm .*? triggered (policy) .*? changing the desired` +
	`) capacity from (\d+) to (\d+)`)

func changesIn(cause string) []group.SizeChange {
	var changes []group.SizeChange
	for _, match := range request.FindAllStringSubmatch(cause, -1) {
		number := func(i int) int {
			n, _ := strconv.Atoi(match[i]) // The pattern admits only digits, and a bound that is left out reads as 0.
			return n
		}
		at, err := time.Parse(time.RFC3339, match[1])
		if err != nil {
			continue
		}
		to := group.Sizes{Min: number(2), Desired: number(8), Max: number(3)}
		change := group.SizeChange{At: at, Instance: match[5], From: number(7), To: to}
		switch {
		case match[3] != "":
			change.Call = group.UpdateGroup
		case match[4] != "":
			change.Call = group.SetDesired
		case match[6] != "":
			change.Call = group.ExecutePolicy
		default:
			change.Call = group.TerminateInstance
		}
		changes = append(changes, change)
	}
	return changes
}
