package asg

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"strconv"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/nodetend/nodetend/internal/group"
	"github.com/nodetend/nodetend/internal/prose"
)

// Activities reads an ASG's history back to a time, newest first. With no time it reads the recent part.
func (c *Client) Activities(ctx context.Context, name string, since time.Time) ([]group.Activity, error) {
	// This is two batches of the largest update, launches and terminations both.
	const recent = 4 * group.MostUnavailable
	var activities []group.Activity
	enough := func() bool {
		if since.IsZero() {
			return len(activities) >= recent
		}
		return len(activities) > 0 && activities[len(activities)-1].Started.Before(since)
	}
	pages := autoscaling.NewDescribeScalingActivitiesPaginator(c.api, &autoscaling.DescribeScalingActivitiesInput{AutoScalingGroupName: &name})
	for pages.HasMorePages() && !enough() {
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

func activityOf(a types.Activity) group.Activity {
	activity := group.Activity{Started: aws.ToTime(a.StartTime), Changes: changesIn(aws.ToString(a.Cause))}
	launched := launch.FindStringSubmatch(aws.ToString(a.Description))
	if launched != nil {
		activity.Launched = launched[1]
	}
	// An instance that dies as it starts, on a KMS key for one, makes its launch Cancelled and not Failed.
	if a.StatusCode == types.ScalingActivityStatusCodeFailed || launched != nil && a.StatusCode == types.ScalingActivityStatusCodeCancelled {
		activity.Failure = prose.Clause(cmp.Or(aws.ToString(a.StatusMessage), aws.ToString(a.Description))) + "."
	}
	return activity
}

// request matches a sentence of a cause that tells of a change to desired. The API gives these only as prose.
var request = regexp.MustCompile(`At (\S+) (?:` +
	`a user request update of AutoScalingGroup constraints to min: (\d+), max: (\d+), desired: \d+ changing the desired|` +
	`a user request (explicitly) set group desired capacity changing the desired|` +
	`instance \S+ was taken out of service in response to a user request, shrinking the` +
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
		change := group.SizeChange{
			At: at, Call: group.TerminateInstance, From: number(5), To: group.Sizes{Min: number(2), Desired: number(6), Max: number(3)},
		}
		if match[3] != "" {
			change.Call = group.UpdateGroup
		} else if match[4] != "" {
			change.Call = group.SetDesired
		}
		changes = append(changes, change)
	}
	return changes
}
