package asg

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// Activities reads an ASG's history back to a time, newest first. With no time it reads the recent part.
func (c *Client) Activities(ctx context.Context, name string, since time.Time) ([]group.Activity, error) {
	// This is two batches of the largest update, launches and terminations both.
	const recent = 4 * group.MostUnavailable
	return c.activitiesUntil(ctx, name, func(read []group.Activity) bool {
		if since.IsZero() {
			return len(read) >= recent
		}
		return len(read) > 0 && read[len(read)-1].Started.Before(since)
	})
}

// Autoscaled is group.Autoscaled of an ASG's history, which goes back six weeks. It reads as far as an autoscaler's last raise.
// https://docs.aws.amazon.com/autoscaling/ec2/APIReference/API_DescribeScalingActivities.html
func (c *Client) Autoscaled(ctx context.Context, name string) (int, error) {
	raised := func(a group.Activity) bool { return slices.ContainsFunc(a.Changes, group.SizeChange.ByAutoscaler) }
	activities, err := c.activitiesUntil(ctx, name, func(read []group.Activity) bool { return slices.ContainsFunc(read, raised) })
	return group.Autoscaled(group.SizeChanges(activities, time.Time{})), err
}

func (c *Client) activitiesUntil(ctx context.Context, name string, enough func([]group.Activity) bool) ([]group.Activity, error) {
	var activities []group.Activity
	pages := autoscaling.NewDescribeScalingActivitiesPaginator(c.api, &autoscaling.DescribeScalingActivitiesInput{AutoScalingGroupName: &name})
	for pages.HasMorePages() && !enough(activities) {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, fmt.Errorf("reading the activities of %s: %w", name, err)
		}
		for _, a := range page.Activities {
			activities = append(activities, activityOf(a))
		}
	}
	return activities, nil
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
