package eks_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	sdk "github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"

	"github.com/nodetend/nodetend/internal/sim/autoscaling"
	"github.com/nodetend/nodetend/internal/sim/eks"
)

func TestAnUpdatePassesThroughItsPhases(t *testing.T) {
	f := setUp(t, nil)
	var phases []string
	f.service.OnPhase(func(u *eks.Update, p eks.Phase) {
		phases = append(phases, fmt.Sprint(f.engine.Now().Sub(u.StartedAt), " ", p, " ", f.web.ASG.Sizes(), " ", f.web.Status()))
	})
	u := f.start()
	f.run(day)
	f.equal("phases", phases, []string{
		"0s setup 2/12/20 UPDATING", "30s scale-up 2/12/20 UPDATING", "4m30s upgrade 2/18/26 UPDATING",
		"19m0s scale-down 2/18/26 UPDATING", "28m30s end 2/12/20 ACTIVE",
	})
	f.equal("old nodes gone", u.OldNodesGoneAt.Sub(u.StartedAt), 19*time.Minute)
	f.equal("surplus gone", u.SurplusGoneAt.Sub(u.StartedAt), 29*time.Minute)
	f.equal("release", *f.describe().ReleaseVersion, march)

	got := f.describeUpdate(u.ID)
	f.equal("update", fmt.Sprint(got.Type, " ", got.Status, " ", got.Params[1].Type, " ", *got.Params[1].Value),
		"VersionUpdate Successful ReleaseVersion "+march)
	f.equal("createdAt", *got.CreatedAt, u.StartedAt)
}

func TestUndisturbedUpdates(t *testing.T) {
	shape := func(nodes, zones int, config eks.UpdateConfig) func(*plan) {
		return func(p *plan) {
			p.Sizes, p.Zones, p.Config = autoscaling.Sizes{Desired: nodes, Max: max(nodes, 1)}, zones, config
		}
	}
	one, four := eks.UpdateConfig{}, eks.UpdateConfig{MaxUnavailable: 4}
	for name, c := range map[string]struct {
		change          func(*plan)
		minutes         float64
		lowest, highest int
	}{
		"1 node, 2 zones":         {shape(1, 2, one), 14.5, 1, 5},
		"10 nodes, 2 zones":       {shape(10, 2, four), 24.5, 10, 14},
		"1 node, 3 zones":         {shape(1, 3, one), 18.5, 1, 7},
		"10 nodes, 3 zones":       {shape(10, 3, four), 28.5, 10, 16},
		"18 nodes":                {shape(18, 3, one), 103.5, 18, 24},
		"120 nodes at 33%":        {shape(120, 3, eks.UpdateConfig{MaxUnavailablePercentage: 33}), 79.5, 120, 160},
		"empty":                   {shape(0, 3, one), 1, 0, 0},
		"minimal":                 {func(p *plan) { p.Config.Strategy = eks.StrategyMinimal }, 16, 8, 12},
		"decremented":             {func(p *plan) { p.OldNodes = eks.Decremented }, 27.5, 12, 18},
		"least surge":             {func(p *plan) { p.Surge = eks.SurgeLeast }, 24.5, 12, 16},
		"surge in one step":       {func(p *plan) { p.SurgeGap = 0 }, 26, 12, 18},
		"percentage rounded up":   {func(p *plan) { p.Config = eks.UpdateConfig{MaxUnavailablePercentage: 60} }, 26.5, 12, 20},
		"percentage rounded down": {func(p *plan) { p.Config, p.RoundsDown = eks.UpdateConfig{MaxUnavailablePercentage: 60}, true }, 25, 12, 19},
	} {
		t.Run(name, func(t *testing.T) {
			f := setUp(t, c.change)
			u := f.start()
			f.run(day)
			f.equal("status", u.Status, eks.Successful)
			f.equal("minutes", u.EndedAt.Sub(u.StartedAt).Minutes(), c.minutes)
			f.equal("most nodes", f.highest, c.highest)
			f.equal("fewest nodes", f.lowest, c.lowest)
			f.equal("old nodes", f.web.ASG.Count(u.Old), 0)
			f.hasSizes(u.Before.String())
		})
	}
}

func TestReactionsToAnOutsideShrink(t *testing.T) {
	for reaction, want := range map[eks.Reaction]string{
		eks.Stops:       "2/12/20, surplus gone after 1m45s, ended after 12m0s",
		eks.Undershoots: "2/6/14, surplus gone after 10m0s, ended after 19m30s",
		eks.Relaunches:  "2/12/20, surplus gone after 10m0s, ended after 19m30s",
		eks.Idles:       "2/12/20, surplus gone after 1m45s, ended after 19m30s",
		eks.Exits:       "2/12/20, surplus gone after 1m45s, ended after 11m30s",
	} {
		t.Run(string(reaction), func(t *testing.T) {
			f := setUp(t, func(p *plan) { p.OutsideShrink, p.ShrinkTail = reaction, 10*time.Minute })
			f.when(eks.ScaleDown, 45*time.Second, func() {
				f.ok(f.web.ASG.Update(outsider, autoscaling.Edit{Desired: new(12), Max: new(20)}))
			})
			u := f.start()
			f.run(day)
			f.equal("outcome", fmt.Sprintf("%v, surplus gone after %v, ended after %v",
				f.web.ASG.Sizes(), u.SurplusGoneAt.Sub(u.OldNodesGoneAt), u.EndedAt.Sub(u.OldNodesGoneAt)), want)
		})
	}
}

func TestGrowthDuringScaleDownEndsTheUpdate(t *testing.T) {
	for _, reaction := range []eks.Reaction{eks.Stops, eks.Undershoots, eks.Relaunches, eks.Exits, eks.Idles} {
		for restores, want := range map[bool]string{false: "2/20/26", true: "2/20/20"} {
			f := setUp(t, func(p *plan) { p.OutsideShrink, p.RestoresMax = reaction, restores })
			f.when(eks.ScaleDown, 0, func() { f.grow(2) })
			u := f.start()
			f.run(day)
			f.hasSizes(want)
			f.equal("status", u.Status, eks.Successful)
			f.equal("ended", u.EndedAt, u.OldNodesGoneAt)
		}
	}
}

func TestARaiseByUpdateCallEndsScaleDownOnlyIfSwitchedOn(t *testing.T) {
	for exits, want := range map[bool]string{false: "2/14/20", true: "2/20/26"} {
		f := setUp(t, func(p *plan) { p.AnyRaiseExits = exits })
		f.when(eks.ScaleDown, 0, func() { f.ok(f.web.ASG.Update(outsider, autoscaling.Edit{Desired: new(20)})) })
		f.start()
		f.run(day)
		f.hasSizes(want)
	}
}

func TestGrowthBeforeScaleDownIsKept(t *testing.T) {
	for _, oldNodes := range []eks.OldNodes{eks.Replaced, eks.Decremented, eks.ReplacedIfNeeded} {
		f := setUp(t, func(p *plan) { p.OldNodes = oldNodes })
		f.when(eks.Upgrade, 0, func() { f.grow(4) })
		f.start()
		f.run(day)
		f.hasSizes("2/16/20")
	}
}

func TestFailures(t *testing.T) {
	for name, c := range map[string]struct {
		cause   func(*fixture)
		code    types.ErrorCode
		sizes   string
		version int
		minutes float64
	}{
		"nodes never join": {
			func(f *fixture) { f.web.FailUpdates(eks.NodeCreationFailure) }, types.ErrorCodeNodeCreationFailure, "2/12/20", 1, 18,
		},
		"no quota": {
			func(f *fixture) { f.web.ASG.FailLaunches(autoscaling.QuotaExceeded) }, types.ErrorCodeNodeCreationFailure, "2/12/20", 1, 18,
		},
		"no quota for replacements": {func(f *fixture) {
			f.when(eks.Upgrade, 0, func() { f.web.ASG.FailLaunches(autoscaling.QuotaExceeded) })
		}, types.ErrorCodeNodeCreationFailure, "2/12/20", 1, 23},
		"evictions fail": {func(f *fixture) { f.web.FailUpdates(eks.PodEvictionFailure) }, types.ErrorCodePodEvictionFailure, "2/18/26", 2, 19.5},
		"a drain hangs": {func(f *fixture) {
			f.service.Drain = func(*eks.Update, *autoscaling.Instance, func()) {}
		}, types.ErrorCodePodEvictionFailure, "2/18/26", 2, 19.5},
	} {
		t.Run(name, func(t *testing.T) {
			f := setUp(t, nil)
			c.cause(f)
			u := f.start()
			f.run(day)
			got, group := f.describeUpdate(u.ID), f.describe()
			f.equal("status", got.Status, types.UpdateStatusFailed)
			f.equal("code", got.Errors[0].ErrorCode, c.code)
			f.equal("minutes", u.EndedAt.Sub(u.StartedAt).Minutes(), c.minutes)
			f.equal("group", string(group.Status)+" "+*group.ReleaseVersion, "ACTIVE "+january)
			f.equal("template version", f.web.ASG.Template().Version, c.version)
			f.equal("fewest nodes", f.lowest, 12)
			f.hasSizes(c.sizes)
		})
	}
}

func TestSlowDrainsHoldUpEachBatch(t *testing.T) {
	for name, c := range map[string]struct {
		drain   time.Duration
		force   bool
		minutes float64
	}{"in time": {10 * time.Minute, false, 48}, "forced": {time.Hour, true, 63}} {
		t.Run(name, func(t *testing.T) {
			f := setUp(t, nil)
			f.service.Drain = func(_ *eks.Update, _ *autoscaling.Instance, done func()) { f.engine.After(c.drain, done) }
			f.ok(f.updateVersion(sdk.UpdateNodegroupVersionInput{ReleaseVersion: new(march), Force: c.force}))
			f.run(day)
			u := f.web.Updates()[0]
			f.equal("status", u.Status, eks.Successful)
			f.equal("minutes", u.EndedAt.Sub(u.StartedAt).Minutes(), c.minutes)
		})
	}
}

func TestRecreationInEveryPhase(t *testing.T) {
	for _, phase := range []eks.Phase{eks.Setup, eks.ScaleUp, eks.Upgrade, eks.ScaleDown} {
		t.Run(string(phase), func(t *testing.T) {
			f := setUp(t, nil)
			var statuses []eks.Status
			f.service.OnStatus(func(g *eks.Nodegroup) { statuses = append(statuses, g.Status()) })
			f.when(phase, 0, f.web.Recreate)
			u := f.start()
			f.run(day)
			f.equal("statuses", statuses, []eks.Status{eks.Updating, eks.Deleting, eks.Deleted, eks.Creating, eks.Active})
			f.equal("update", u.Status, eks.Failed)
			f.equal("nodes of the first group", f.web.ASG.Listed(), 0)
			f.equal("nodes of the second", f.service.Nodegroup("prod", "web").ASG.InService(), 12)
			f.equal("same ARN", *f.describe().NodegroupArn == f.web.ARN, false)
			_, err := f.client.DescribeUpdate(t.Context(), &sdk.DescribeUpdateInput{Name: new("prod"), NodegroupName: new("web"), UpdateId: &u.ID})
			f.refused(err, "ResourceNotFound", u.ID)
		})
	}
}

func TestAnUpdateEndsWhateverOthersDo(t *testing.T) {
	for seed := range uint64(500) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 1))
			f := setUp(t, func(p *plan) {
				p.seed, p.Surge, p.RestoresMax = seed, eks.SurgeRandom, seed%3 == 0
				p.OutsideShrink = []eks.Reaction{eks.Stops, eks.Undershoots, eks.Relaunches, eks.Exits, eks.Idles}[random.IntN(5)]
				p.OldNodes = []eks.OldNodes{eks.Replaced, eks.Decremented, eks.ReplacedIfNeeded}[random.IntN(3)]
				p.RestoresSize, p.EarlyScaleDown = random.IntN(2) == 0, random.IntN(2) == 0
				p.Config.Strategy = []string{eks.StrategyDefault, eks.StrategyDefault, eks.StrategyMinimal}[random.IntN(3)]
			})
			asg := f.web.ASG
			u, err := f.web.UpdateVersion(outsider.Caller, eks.VersionRequest{Release: march})
			f.ok(err)
			for range 4 {
				f.run(time.Duration(random.IntN(40)) * 15 * time.Second)
				// Whether a random change is accepted is beside the point.
				switch n := random.IntN(24); random.IntN(6) {
				case 0:
					_ = asg.SetDesiredCapacity(autoscaler, n)
				case 1:
					_ = asg.Update(outsider, autoscaling.Edit{Max: &n})
				case 2:
					_ = asg.Update(outsider, autoscaling.Edit{Min: &n})
				case 3:
					if nodes := asg.Instances(); n < len(nodes) {
						_ = asg.Terminate(autoscaler, true, nodes[n].ID)
					}
				case 4:
					f.web.FailUpdates([]eks.Failure{"", eks.NodeCreationFailure, eks.PodEvictionFailure}[n%3])
				}
			}
			f.run(day)
			f.equal("group", f.web.Status(), eks.Active)
			f.equal("nodes", asg.Listed(), asg.Sizes().Desired)
			f.equal("scalingConfig", f.web.ScalingConfig(), asg.Sizes())
			if u.Status == eks.Successful {
				f.equal("old nodes", asg.Count(u.Old), 0)
				f.equal("surplus gone", u.SurplusGoneAt.IsZero(), false)
			}
		})
	}
}
