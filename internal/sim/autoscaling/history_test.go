package autoscaling_test

import (
	"regexp"
	"slices"
	"testing"
	"time"

	sdk "github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/nodetend/nodetend/internal/sim/autoscaling"
)

// history reads web's activities, two to a page.
func (f *fixture) history() []types.Activity {
	f.Helper()
	var all []types.Activity
	in := &sdk.DescribeScalingActivitiesInput{AutoScalingGroupName: new("web"), MaxRecords: new(int32(2))}
	pages := sdk.NewDescribeScalingActivitiesPaginator(f.client, in)
	for pages.HasMorePages() {
		out, err := pages.NextPage(f.Context())
		f.ok(err)
		all = append(all, out.Activities...)
	}
	return all
}

func TestACauseCitesTheRequestThatSetItOff(t *testing.T) {
	f := setUp(t, 0, 1, 9)
	f.ok(f.web.Update(autoscaler, autoscaling.Edit{Desired: new(2)}))
	f.run(5 * time.Minute)
	f.web.FailLaunches(autoscaling.QuotaExceeded)
	f.ok(f.setDesired(3))
	f.ok(f.web.Update(autoscaler, autoscaling.Edit{Max: new(8)}))
	f.run(90 * time.Second)
	f.ok(f.web.Terminate(autoscaler, true, f.ids()[0]))

	var causes []string
	for _, a := range f.history() {
		causes = append(causes, regexp.MustCompile(`At \S+Z | i-\w+`).ReplaceAllString(*a.Cause, ""))
	}
	const started = "an instance was started in response to a difference between desired and actual capacity, increasing the capacity "
	f.equal("causes", causes, []string{
		"instance was taken out of service in response to a user request, shrinking the capacity from 3 to 2.",
		started + "from 2 to 3.",
		"a user request explicitly set group desired capacity changing the desired capacity from 2 to 3.  " + started + "from 2 to 3.",
		"a user request update of AutoScalingGroup constraints to min: 0, max: 9, desired: 2 changing the desired capacity from 1 to 2.  " +
			started + "from 1 to 2.",
	})
}

func TestAnInstanceRefreshReplacesEveryInstance(t *testing.T) {
	f := setUp(t, 0, 2, 9)
	statuses := func() (all []string) {
		out, err := f.client.DescribeInstanceRefreshes(t.Context(), &sdk.DescribeInstanceRefreshesInput{AutoScalingGroupName: new("web")})
		f.ok(err)
		for _, r := range out.InstanceRefreshes {
			all = append(all, string(r.Status))
		}
		return all
	}
	old := f.ids()
	f.equal("refreshes at first", len(statuses()), 0)
	f.ok(f.web.StartRefresh())
	f.equal("a second is refused", f.web.StartRefresh() != nil, true)
	f.run(20 * time.Minute)
	f.equal("old instances stay", slices.ContainsFunc(f.ids(), func(id string) bool { return slices.Contains(old, id) }), false)
	f.ok(f.web.StartRefresh())
	f.equal("statuses", statuses(), []string{"InProgress", "Successful"})

	_, err := f.client.DescribeInstanceRefreshes(t.Context(), &sdk.DescribeInstanceRefreshesInput{AutoScalingGroupName: new("missing")})
	f.invalid(err, "not found")
}
