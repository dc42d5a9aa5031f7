package autoscaling_test

import (
	"fmt"
	"testing"
	"time"

	sdk "github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/nodetend/nodetend/internal/sim/autoscaling"
)

func TestInstancesPassThroughTheirStates(t *testing.T) {
	f := setUp(t, 0, 0, 1)
	start := f.engine.Now()
	var got []string
	f.service.OnResize(func(r autoscaling.Resize) {
		got = append(got, fmt.Sprint(r.By.Party, " ", r.Operation, " ", r.From, " ", r.To))
	})
	f.service.OnInstance(func(i *autoscaling.Instance) { got = append(got, fmt.Sprint(f.engine.Now().Sub(start), " ", i.State)) })

	f.ok(f.setDesired(1))
	f.run(2 * time.Minute)
	f.ok(f.web.Terminate(autoscaler, true, f.ids()...))
	f.run(time.Hour)

	f.equal("changes", got, []string{
		"client SetDesiredCapacity 0/0/1 0/1/1", "0s Pending", "45s Pending:Wait", "1m30s InService",
		"autoscaler TerminateInstanceInAutoScalingGroup 0/1/1 0/0/1", "2m0s Terminating:Wait", "2m30s Terminating:Proceed", "3m0s Terminated",
	})
	f.equal("events", len(f.events), 2)
	f.equal("first event", f.events[0].DetailType, "EC2 Instance Launch Successful")
	f.equal("second event", f.events[1].DetailType, "EC2 Instance Terminate Successful")
}

func TestScaleInGoesByZoneThenTemplateThenAge(t *testing.T) {
	f := setUp(t, 0, 3, 9) // a b c on version 1
	f.web.SetTemplate(autoscaling.Template{ID: "lt-1", Version: 2})
	f.ok(f.setDesired(7)) // a b c a on version 2
	f.run(time.Hour)
	f.web.SetTemplate(autoscaling.Template{ID: "lt-1", Version: 1})
	ids := f.ids()

	var order []string
	f.service.OnInstance(func(i *autoscaling.Instance) {
		if i.State == autoscaling.TerminatingWait {
			order = append(order, i.ID)
		}
	})
	f.ok(f.setDesired(2))
	f.equal("victims", order, []string{ids[3], ids[4], ids[5], ids[6], ids[0]})
}

func TestProtectedInstancesOutstayDesired(t *testing.T) {
	f := setUp(t, 0, 3, 9)
	ids := f.ids()
	f.ok(f.protect(true, ids[:2]...))
	f.ok(f.setDesired(1))
	f.run(time.Hour)
	f.equal("while protected", f.ids(), ids[:2])

	f.ok(f.protect(false, ids[1]))
	f.run(time.Minute)
	f.equal("afterwards", f.ids(), ids[:1])
}

func TestProtectionIsAllOrNothing(t *testing.T) {
	f := setUp(t, 0, 52, 60)
	f.ok(f.web.Terminate(autoscaler, false, f.ids()[0]))
	ids := f.ids()
	f.invalid(f.protect(true, ids[1:52]...), "50")
	f.invalid(f.protect(true, ids[1], ids[0]), ids[0]+" is not in InService")
	f.invalid(f.protect(true, ids[1], ids[52]), ids[52]+" is not in InService")
	f.invalid(f.protect(true, ids[1], "i-0"), "not part of Auto Scaling group web")
	protected := func(i *autoscaling.Instance) bool { return i.Protected }
	f.equal("protected by refused calls", f.web.Count(protected), 0)
	f.ok(f.protect(true, ids[1:51]...))
	f.equal("protected", f.web.Count(protected), 50)
}

func TestUnevenZonesAreRebalancedLaunchFirst(t *testing.T) {
	f := setUp(t, 0, 6, 6)
	ids := f.ids()
	f.ok(f.web.Terminate(autoscaler, true, ids[0], ids[3]))
	f.run(2 * time.Minute)
	f.equal("meanwhile", f.states(), map[string]int{"InService": 4, "Pending": 1})
	f.run(time.Hour)
	zones := map[string]int{}
	for _, i := range f.describe("web").Instances {
		zones[*i.AvailabilityZone]++
	}
	f.equal("zones", zones, map[string]int{"us-east-1a": 1, "us-east-1b": 1, "us-east-1c": 2})
}

func TestFailedLaunchesAreReportedAndRetried(t *testing.T) {
	f := setUp(t, 0, 1, 9)
	f.web.FailLaunches(autoscaling.QuotaExceeded)
	f.ok(f.setDesired(3))
	f.run(10 * time.Minute)
	f.web.FailLaunches("")
	f.run(10 * time.Minute)
	f.equal("states", f.states(), map[string]int{"InService": 3})

	out, err := f.client.DescribeScalingActivities(t.Context(), &sdk.DescribeScalingActivitiesInput{
		AutoScalingGroupName: new("web"),
		Filters: []types.Filter{
			{Name: new("Status"), Values: []string{"Failed"}},
			{Name: new("StartTimeLowerBound"), Values: []string{"2026-03-02T09:01:00Z"}},
		},
	})
	f.ok(err)
	var minutes []int
	for _, a := range out.Activities {
		f.equal("reason", *a.StatusMessage, autoscaling.QuotaExceeded)
		minutes = append(minutes, a.StartTime.Minute())
	}
	f.equal("attempts", minutes, []int{7, 3, 1})
}

func TestTheHookHoldsAnInstanceUntilDoneOrTheDeadline(t *testing.T) {
	f := setUp(t, 0, 2, 2)
	var release []func()
	f.service.TerminateHook = func(_ *autoscaling.Instance, done func()) { release = append(release, done) }
	f.ok(f.setDesired(0))
	f.run(10 * time.Minute)
	f.equal("held", f.states(), map[string]int{"Terminating:Wait": 2})
	release[0]()
	f.run(time.Minute)
	f.equal("one released", f.states(), map[string]int{"Terminating:Wait": 1})
	f.run(5 * time.Minute)
	f.equal("past the deadline", f.states(), map[string]int{})
}

func TestADeletedGroupGoesWithItsLastInstance(t *testing.T) {
	f := setUp(t, 2, 2, 2)
	f.ok(f.protect(true, f.ids()...))
	f.web.Delete(autoscaler)
	f.equal("status", *f.describe("web").Status, "Delete in progress")
	f.invalid(f.setDesired(0), "pending delete")
	f.run(time.Minute)
	f.invalid(f.setDesired(0), "name not found")
}
