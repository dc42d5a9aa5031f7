package asg

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/nodetend/nodetend/internal/model/group"
)

func TestReadingAnActivity(t *testing.T) {
	const badKey = "Instance became unhealthy. Termination Reason: Client.InvalidKMSKey.InvalidState: The key is disabled"
	at := time.Date(2026, time.May, 4, 8, 30, 1, 0, time.UTC)
	for name, test := range map[string]struct {
		status, description, message, cause string
		want                                group.Activity
	}{
		"a launch": {status: "Successful", description: "Launching a new EC2 instance: i-0b2", want: group.Activity{Launched: "i-0b2"}},
		"a failed launch": {
			status: "Failed", description: "Launching a new EC2 instance.  Status Reason: No more vCPUs.", message: "No more\n vCPUs.",
			want: group.Activity{Failure: "No more vCPUs."},
		},
		"a cancelled launch": {
			status: "Cancelled", description: "Launching a new EC2 instance: i-0b2. Status Reason: " + badKey, message: badKey,
			cause: "At 2026-05-04T08:30:01Z an instance was started in response to a difference between desired and actual capacity, " +
				"increasing the capacity from 2 to 3.",
			want: group.Activity{Launched: "i-0b2", Failure: badKey + "."},
		},
		"a scale-in that protection cancelled": {status: "Cancelled", description: "Could not scale to desired capacity", message: "Protected"},
		"a termination with a decrement": {
			status: "InProgress", description: "Terminating EC2 instance: i-0a1",
			cause: "At 2026-05-04T08:30:01Z instance i-0a1 was taken out of service in response to a user request, " +
				"shrinking the capacity from 9 to 8.",
			want: group.Activity{Changes: []group.SizeChange{
				{At: at, Call: group.TerminateInstance, Instance: "i-0a1", From: 9, To: group.Sizes{Desired: 8}},
			}},
		},
		"a termination without one": {
			cause: "At 2026-05-04T08:30:01Z instance i-0a1 was taken out of service in response to a user request.",
			want:  group.Activity{Replaced: "i-0a1"},
		},
		"a scaling policy": {
			cause: "At 2026-05-04T08:30:01Z a monitor alarm TargetTracking-web-AlarmHigh-1 in state ALARM triggered policy cpu at 50 " +
				"changing the desired capacity from 2 to 3.",
			want: group.Activity{Changes: []group.SizeChange{{At: at, Call: group.ExecutePolicy, From: 2, To: group.Sizes{Desired: 3}}}},
		},
		"a rebalancing": {
			cause: "At 2026-05-04T08:30:01Z instances were launched to balance instances in zones a b with other zones. " +
				"At 2026-05-04T08:30:31Z an instance was taken out of service in response to a difference between desired and actual capacity, " +
				"shrinking the capacity from 7 to 6.",
		},
		"two requests": {
			cause: "At 2026-05-04T08:30:01Z a user request update of AutoScalingGroup constraints to min: 1, max: 12, desired: 7 " +
				"changing the desired capacity from 8 to 7.  At 2026-05-04T08:30:01Z a user request explicitly set group desired capacity " +
				"changing the desired capacity from 7 to 10.",
			want: group.Activity{Changes: []group.SizeChange{
				{At: at, Call: group.UpdateGroup, From: 8, To: group.Sizes{Min: 1, Desired: 7, Max: 12}},
				{At: at, Call: group.SetDesired, From: 7, To: group.Sizes{Desired: 10}},
			}},
		},
	} {
		client, _ := answering(http.StatusOK, result("DescribeScalingActivities", fmt.Sprintf(`<Activities><member>
			<StatusCode>%s</StatusCode><Description>%s</Description><StatusMessage>%s</StatusMessage><Cause>%s</Cause>
		</member></Activities>`, test.status, test.description, test.message, test.cause)))
		got, err := client.History("eks-web").Since(t.Context(), time.Time{})
		if diff := cmp.Diff([]group.Activity{test.want}, got); err != nil || diff != "" {
			t.Errorf("%s: %v (-want +got):\n%s", name, err, diff)
		}
	}
}
