package autoscaling_test

import (
	"slices"
	"testing"
	"time"

	sdk "github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/nodetend/nodetend/internal/sim/autoscaling"
)

func TestALaunchThatDiesOnItsKeyIsCancelled(t *testing.T) {
	f := setUp(t, 0, 0, 9)
	f.web.FailLaunches(autoscaling.KeyUnusable)
	f.ok(f.setDesired(1))
	id := f.ids()[0]
	f.run(time.Minute)
	launch := f.history()[1]
	f.equal("launch", []string{string(launch.StatusCode), *launch.Description, *launch.StatusMessage},
		[]string{"Cancelled", "Launching a new EC2 instance: " + id + ".  Status Reason: " + autoscaling.KeyUnusable, autoscaling.KeyUnusable})
	f.run(time.Hour)
	f.equal("in service", f.web.InService(), 0)
	f.web.FailLaunches("")
	f.run(15 * time.Minute)
	f.equal("states once the key works", f.states(), map[string]int{"InService": 1})
}

func TestSuspendedProcessesHoldTheSize(t *testing.T) {
	for process, desired := range map[string]int32{"Launch": 5, "Terminate": 1} {
		f := setUp(t, 0, 3, 9)
		f.web.Suspend([]string{process})
		f.ok(f.setDesired(desired))
		f.run(time.Hour)
		f.equal("listed", *f.describe("web").SuspendedProcesses[0].ProcessName, process)
		f.equal(process+" suspended", f.web.InService(), 3)
		f.web.Suspend(nil)
		f.run(time.Hour)
		f.equal(process+" resumed", f.web.InService(), int(desired))
	}
}

func TestZonesStayUnevenWithoutAZRebalance(t *testing.T) {
	f := setUp(t, 0, 6, 9)
	f.web.Suspend([]string{"AZRebalance"})
	f.ok(f.web.Terminate(autoscaler, true, f.ids()[0], f.ids()[3]))
	f.run(5 * time.Second)
	before := len(f.history())
	f.run(time.Hour)
	f.equal("activities while suspended", len(f.history()), before)
	f.web.Suspend(nil)
	f.run(time.Hour)
	f.equal("activities once resumed", len(f.history()), before+2)
}

func TestProtectedNewInstancesOutlastAScaleInAndARefresh(t *testing.T) {
	f := setUp(t, 0, 0, 1)
	g := f.seed(autoscaling.Spec{
		Name: "kept", Zones: 1, Sizes: autoscaling.Sizes{Desired: 1, Max: 9}, Settings: autoscaling.Settings{ProtectsNew: true},
	})
	f.ok(g.SetDesiredCapacity(autoscaler, 3))
	f.ok(g.SetDesiredCapacity(autoscaler, 0))
	f.ok(g.StartRefresh())
	f.run(2 * time.Hour)
	out, err := f.client.DescribeInstanceRefreshes(t.Context(), &sdk.DescribeInstanceRefreshesInput{AutoScalingGroupName: &g.Name})
	f.ok(err)
	f.equal("setting, instances and refresh",
		[]any{*f.describe("kept").NewInstancesProtectedFromScaleIn, g.InService(), out.InstanceRefreshes[0].Status},
		[]any{true, 3, types.InstanceRefreshStatusFailed})
}

func TestAWarmPoolGivesOldInstancesFirst(t *testing.T) {
	f := setUp(t, 0, 0, 1)
	g := f.seed(autoscaling.Spec{
		Name: "warm", Zones: 1, Sizes: autoscaling.Sizes{Max: 9}, Template: autoscaling.Template{Version: 1},
		Settings: autoscaling.Settings{WarmPool: 2},
	})
	g.SetTemplate(autoscaling.Template{Version: 2})
	f.ok(g.SetDesiredCapacity(autoscaler, 3))
	described := f.describe("warm")
	var versions []string
	for _, i := range described.Instances {
		versions = append(versions, *i.LaunchTemplate.Version)
	}
	slices.Sort(versions)
	f.equal("versions", versions, []string{"1", "1", "2"})
	f.equal("pool", *described.WarmPoolConfiguration.MinSize, int32(2))
	f.equal("no pool", f.describe("web").WarmPoolConfiguration == nil, true)
}
