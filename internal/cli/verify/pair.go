package verify

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/cli/verify/analysis"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/plan"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

var pairExperiments = []experiment{
	{name: analysis.EmptyUpdate, title: "update the standby while it is empty", do: updateEmptyHalf},
	{name: analysis.SwitchThere, title: "switch to the standby", skip: (*Run).anyFailed, do: switchHalves},
	{name: analysis.SwitchBack, title: "switch back", skip: (*Run).anyFailed, do: switchHalves},
}

func (r *Run) anyFailed() string {
	if r.Unsuccessful() {
		return "an earlier experiment gave no result"
	}
	return ""
}

// otherHalf is the half of a pair that live is not, or zero.
func otherHalf(s plan.Snapshot, live group.Live) group.Live {
	i := slices.IndexFunc(s.Groups, func(l group.Live) bool { return l.Nodegroup.ARN != live.Nodegroup.ARN })
	if s.Settings.Strategy != settings.StrategyPair || i < 0 {
		return group.Live{}
	}
	return s.Groups[i]
}

func (r *Run) hasStandby() bool { return r.standby.Nodegroup.Name != "" }

// pairObstacle says what would hold a switch, or leave nothing to measure. It is "" for a single group.
func (r *Run) pairObstacle(s plan.Snapshot) string {
	g, standby := r.live.Nodegroup, r.standby.Nodegroup
	switch {
	case s.Settings.Strategy != settings.StrategyPair:
		return ""
	case len(s.Groups) != 2:
		return "its strategy is pair, and the name means " + phrase.Count(len(s.Groups), "node group")
	case !s.Settings.Drain:
		return "a switch needs drain=on"
	case r.standby.Trouble() != "":
		return "its standby is not healthy: " + r.standby.Trouble()
	case standby.Status != group.Active || len(r.standby.ASG.Instances) > 0:
		return "its standby has nodes or is being changed; try again when it is idle and empty"
	case standby.AMIType != g.AMIType || standby.Kubernetes != g.Kubernetes || !slices.Equal(standby.Types, g.Types):
		return "its halves differ in AMI type, Kubernetes version or instance types"
	case r.live.ASG.Sizes.Desired == 0:
		return "it has no node to move; give it at least one"
	}
	return ""
}

func (r *Run) previewPair() []string {
	nodes := r.Original.Sizes.Desired
	return []string{
		fmt.Sprintf("This updates the standby of %v to %s, switches to it, and switches back. Every pod is evicted twice.", r.ref, r.Other),
		fmt.Sprintf("Expect about an hour, or more if the pods are slow to move, and up to %d nodes in place of %d.", 2*nodes, nodes),
		"It ends by putting back the half in use, the release of each half and the group's parameters. " +
			"Keep Terraform and autoscalers off the group until then.",
		"If EKS refuses to go back to an older release, the standby stays on the newer one.",
	}
}

func updateEmptyHalf(ctx context.Context, r *recorder) (err error) {
	r.Update, err = r.updateStandby(ctx, r.opposite(r.standby.Nodegroup.Release), r.sample)
	return err
}

// updateStandby calls EKS itself, since no setting asks for a release of the standby alone. It calls each after every read.
func (r *Run) updateStandby(ctx context.Context, to string, each func()) (analysis.Update, error) {
	g := r.standby.Nodegroup
	u := analysis.Update{Release: to, Older: r.older(to, g.Release)}
	r.say("Calling UpdateNodegroupVersion on the standby for %s.", to)
	var started machine.Outcome
	order := machine.Order{Nodegroup: g.Name, Release: to, Kubernetes: g.Kubernetes}
	err := r.call(ctx, order, func(ctx context.Context, order machine.Order) (_ machine.Outcome, err error) {
		started, err = r.acct.EKS.Upgrade(ctx, r.ref.Cluster, order)
		return started, err
	})
	if err != nil {
		return u, err
	}
	err = r.poll(ctx, longestUpdate, "the standby's update to end", func() (bool, error) {
		now, err := r.acct.EKS.Update(ctx, r.ref.Cluster, g.Name, started.ID)
		u.Created, u.Failure = now.Created, now.Failure
		each()
		return !now.Running, err
	})
	if err != nil {
		return u, err
	}
	u.Ended = r.acct.Now()
	if err := r.settle(ctx, each); err != nil || u.Failure == "" {
		return u, err
	}
	return u, stepErrorf("the standby's update failed with %s", phrase.Clause(u.Failure))
}

// switchHalves pins the release that the group does not run, and watches both halves until some time after the switch.
func switchHalves(ctx context.Context, r *recorder) error {
	// EKS learns of a write to an Auto Scaling group late, so it would undo or mind one only after a while.
	const afterwards = 5 * time.Minute
	from := r.live
	r.Switch.Before = from.ASG.Sizes
	if err := r.set(ctx, value{settings.Release, r.opposite(from.Nodegroup.Release)}); err != nil {
		return err
	}
	watch := func() { r.watchSwitch(from.Nodegroup.ARN) }
	if err := r.settle(ctx, watch); err != nil {
		return err
	}
	if r.live.Nodegroup.ARN == from.Nodegroup.ARN {
		return stepErrorf("the group stayed on the half that it had; nodetend plan and nodetend history say why")
	}
	return r.poll(ctx, longestLaunch, "the switch to end", func() (bool, error) {
		if _, _, err := r.snapshot(ctx); err != nil {
			return false, err
		}
		watch()
		return !r.Switch.Ended.IsZero() && r.acct.Now().Sub(r.Switch.Ended) >= afterwards, r.tell(ctx)
	})
}

// watchSwitch records the latest read. from is the ARN of the half that is left.
func (r *recorder) watchSwitch(from string) {
	old, fresh := r.live, r.standby
	if old.Nodegroup.ARN != from {
		old, fresh = fresh, old
	}
	booting := []state.Phase{state.Preparing, state.Surging, state.AwaitingReady}
	r.sample()
	r.noteIssues()
	r.Switch.Add(r.acct.Now(), old, fresh, r.operation != nil && slices.Contains(booting, r.operation.Phase))
}

func (r *Run) restoreStandby(ctx context.Context) error {
	was := r.Original.Standby
	empty := len(r.standby.ASG.Instances) == 0
	if !r.Timeline.Pair || r.standby.Nodegroup.ARN != was.ARN || r.standby.Nodegroup.Release == was.Release || !empty {
		return nil
	}
	// With the group's release pinned, nodetend could give the standby that one.
	if err := r.takeOver(ctx); err != nil {
		return err
	}
	_, err := r.updateStandby(ctx, was.Release, func() {})
	return err
}
