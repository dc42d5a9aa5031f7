package eks_test

import (
	"testing"
	"time"

	sdk "github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"

	"github.com/nodetend/nodetend/internal/sim/autoscaling"
	"github.com/nodetend/nodetend/internal/sim/eks"
)

// health gives the group's status, and then each issue's code and resources.
func (f *fixture) health() []string {
	g := f.describe()
	words := []string{string(g.Status)}
	for _, issue := range g.Health.Issues {
		words = append(append(words, string(issue.Code)), issue.ResourceIds...)
	}
	return words
}

// failure gives the latest update's status, and then each error's code and resources.
func (f *fixture) failure() []string {
	updates := f.web.Updates()
	u := f.describeUpdate(updates[len(updates)-1].ID)
	words := []string{string(u.Status)}
	for _, e := range u.Errors {
		words = append(append(words, string(e.ErrorCode)), e.ResourceIds...)
	}
	return words
}

func TestFailingLaunchesDegradeAGroupUntilTheyEnd(t *testing.T) {
	for name, end := range map[string]func(*fixture){
		"launches work":     func(f *fixture) { f.web.ASG.FailLaunches("") },
		"none is asked for": func(f *fixture) { f.grow(-1) },
	} {
		f := setUp(t, nil)
		f.web.ASG.FailLaunches(autoscaling.KeyUnusable)
		f.grow(1)
		f.run(time.Minute)
		f.equal("at first", f.health(), []string{"ACTIVE"})
		f.run(5 * time.Minute)
		f.equal("later", f.health(), []string{"DEGRADED", "AsgInstanceLaunchFailures", f.web.ASG.Name})
		end(f)
		f.run(15 * time.Minute)
		f.equal(name, f.health(), []string{"ACTIVE"})
	}
}

func TestAGroupOutlivesItsAutoScalingGroup(t *testing.T) {
	for _, phase := range []eks.Phase{eks.Setup, eks.ScaleUp, eks.Upgrade, eks.ScaleDown} {
		f := setUp(t, nil)
		name := f.web.ASG.Name
		f.when(phase, time.Second, func() { f.web.ASG.Delete(outsider) })
		f.start()
		f.run(day)
		f.equal("update", f.failure(), []string{"Failed", "AutoScalingGroupNotFound", name})
		f.equal("health", f.health(), []string{"DEGRADED", "AutoScalingGroupNotFound", name})
		f.equal("it is gone", f.scaling.Group(name) == nil, true)
		f.refused(f.updateVersion(sdk.UpdateNodegroupVersionInput{}), "InvalidRequest", "health has issues")
		f.ok(f.resize(types.NodegroupScalingConfig{MaxSize: size(99)}))
		f.run(time.Minute)
		f.equal("resize", f.failure(), []string{"Failed", "AutoScalingGroupNotFound", name})
	}
}

func TestAnInstanceRefreshBarsAnUpdate(t *testing.T) {
	f := setUp(t, nil)
	f.ok(f.web.ASG.StartRefresh())
	f.run(5 * time.Minute)
	f.refused(f.updateVersion(sdk.UpdateNodegroupVersionInput{}), "InvalidRequest", "health has issues")
	f.run(day)
	f.start()
}

func TestAFailedEvictionNamesItsNode(t *testing.T) {
	f := setUp(t, func(p *plan) { p.Sizes = autoscaling.Sizes{Desired: 1, Max: 4} })
	node := f.web.ASG.Instances()[0].ID + ".ec2.internal"
	f.web.FailUpdates(eks.PodEvictionFailure)
	f.start()
	f.run(day)
	f.equal("update", f.failure(), []string{"Failed", "PodEvictionFailure", node})
}

func TestWhatStopsAnUpdate(t *testing.T) {
	const invalid = "AutoScalingGroupInvalidConfiguration"
	for name, c := range map[string]struct {
		change     func(*plan)
		want, size string
	}{
		"Launch suspended":    {func(p *plan) { p.Scaling.Suspended = []string{"Launch"} }, "NodeCreationFailure", "2/12/20"},
		"Terminate suspended": {func(p *plan) { p.Scaling.Suspended = []string{"Terminate"} }, invalid, "2/18/26"},
		"a Capacity Block":    {func(p *plan) { p.Traits.CapacityType = eks.CapacityBlock }, invalid, "2/12/20"},
		"an empty Capacity Block": {
			func(p *plan) { p.Traits.CapacityType, p.Sizes = eks.CapacityBlock, autoscaling.Sizes{Max: 4} }, "Successful", "0/0/4",
		},
		"a warm pool": {
			func(p *plan) { p.Traits.WarmPoolConfig = &eks.WarmPoolConfig{Enabled: true, MinSize: 3} }, "Successful", "2/12/20",
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := setUp(t, c.change)
			f.start()
			f.run(day)
			outcome := f.failure()
			f.equal("outcome", outcome[min(1, len(outcome)-1)], c.want)
			f.hasSizes(c.size)
		})
	}
}
