package gate

import (
	"cmp"
	"fmt"
	"time"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/notice"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/plan/rollout/bake"
	"github.com/nodetend/nodetend/internal/plan/rollout/standby"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// This file has the gates of a pair's switch.

// forSwitch passes any other kind of change.
func forSwitch(rule func(Request) *condition.Condition) func(Request) *condition.Condition {
	return func(r Request) *condition.Condition {
		if r.Change.Kind != change.Switch {
			return nil
		}
		return rule(r)
	}
}

func standbyUsable(r Request) *condition.Condition {
	half := r.Standby
	if half.Nodegroup.ARN == "" {
		return condition.NoStandby.With("tag", group.NameTag, "name", r.Ref.Name)
	}
	if why := standbyTrouble(r); why != "" {
		return condition.StandbyUnusable.With("standby", half.Nodegroup.Name, "why", why, "status", half.Nodegroup.Status)
	}
	// Otherwise each release would swap the kind of machine.
	meant := r.Change.Cause == notice.ByRestart || r.Change.Returns()
	if from, to := standby.Differences(r.Input, r.Change); from != "" && !meant {
		return condition.StandbyDiffers.With("standby", half.Nodegroup.Name, "theirs", to, "ours", from)
	}
	return nil
}

func standbyTrouble(r Request) string {
	half, needs := r.Standby, standby.Needs(r.Input, r.Change)
	status, process := half.Nodegroup.Status, half.ASG.Suspends("Launch", "Terminate", "AddToLoadBalancer")
	keepsRelease := needs.Release == "" && needs.NewVersion.Image == ""
	switch {
	case half.Trouble() != "":
		return half.Trouble()
	case status == group.CreateFailed || status == group.DeleteFailed:
		return "it is " + string(status)
	case !status.Idle():
		return ""
	case half.ASG.Sizes.Min > 0:
		return fmt.Sprintf("its min is %d, and a standby needs 0", half.ASG.Sizes.Min)
	case process != "":
		return fmt.Sprintf("its Auto Scaling group's %s process is suspended", process)
	case half.ASG.ProtectsNew:
		return "its Auto Scaling group protects new instances from scale-in"
	case half.ASG.Operator != "" || r.ASG.Operator != "":
		return "only an AWS service may change the pair's Auto Scaling groups"
	case r.ASG.Attached && !half.ASG.Attached:
		return "its Auto Scaling group is attached to no load balancer or target group, so it would get none of the group's traffic"
	case needs.NewVersion != (change.NewVersion{}) && !r.Rights.LaunchTemplates:
		return "its launch template must change, which needs the stack parameter AllowLaunchTemplates"
	case outOfReach(r, needs.Kubernetes) != "":
		return outOfReach(r, needs.Kubernetes)
	case keepsRelease && r.Settings.Denies(half.Nodegroup.Release):
		return release.Label(half.Nodegroup.Release) + " is denied"
	case keepsRelease && !r.Change.Backward && r.Change.Release == "":
		asItIs := change.Change{Release: half.Nodegroup.Release}
		if block, halted := bake.Halted(r.Input, asItIs); halted && asItIs.Release != r.Group.Release {
			return fmt.Sprintf("%s is blocked, because %s", release.Label(asItIs.Release), block.Cause())
		}
	}
	return ""
}

// outOfReach says why EKS would not take the standby up to a Kubernetes version, or is "". It takes a group only to its cluster's.
// https://docs.aws.amazon.com/eks/latest/APIReference/API_UpdateNodegroupVersion.html
func outOfReach(r Request, version string) string {
	has := r.Standby.Nodegroup.Kubernetes
	if version == "" || release.CompareKubernetes(version, has) <= 0 {
		return ""
	}
	cluster, unknown := r.Facts.ControlPlane()
	if unknown != nil || cluster == version {
		return ""
	}
	return fmt.Sprintf("it is on Kubernetes %s, and EKS would take it only to the cluster's %s, not to %s; "+
		"set kubernetes=cluster to take the group there", has, cluster, version)
}

// standbyEmpty lets only a rollback return to nodes that are still there, since any other change is meant to be rid of them.
func standbyEmpty(r Request) *condition.Condition {
	half, mustChange := r.Standby, standby.Needs(r.Input, r.Change) != standby.Update{}
	nodes := max(len(half.ASG.Members()), half.ASG.Sizes.Desired)
	listed := phrase.Count(max(nodes, len(half.ASG.Instances)), "node")
	notEmpty := condition.StandbyNotEmpty.With("standby", half.Nodegroup.Name, "nodes", listed)
	mayStay := r.Change.Backward && !mustChange
	switch {
	case !half.Nodegroup.Status.Idle():
		return condition.StandbyBusy.With("standby", half.Nodegroup.Name, "status", half.Nodegroup.Status)
	case nodes > 0 && !mayStay:
		return notEmpty
	case len(half.ASG.Instances) > 0 && mustChange:
		// EKS would count one that is terminating as a node to replace.
		return notEmpty.Till(r.Now.Truncate(time.Minute).Add(time.Minute))
	}
	return nil
}

// bakeOver keeps the previous build on the standby, so that a rollback takes only a switch.
func bakeOver(r Request) *condition.Condition {
	w := r.History.Watch
	_, expedited := r.Expediting()
	if w == nil || w.Change.Kind != change.Switch || w.Closed || r.Change.Backward || expedited {
		return nil
	}
	// A switch that was undone has left the build in question on the standby, and not the one before it.
	undone := w.Change.Release != "" && !release.Same(w.Change.Release, r.Group.Release)
	if undone || r.Settings.Denies(r.Group.Release) || standby.Needs(r.Input, r.Change) == (standby.Update{}) {
		return nil
	}
	why := condition.StandbyKept.With("standby", r.Standby.Nodegroup.Name, "previous", release.Label(r.Standby.Nodegroup.Release))
	if end := cmp.Or(w.Ended, r.Now).Add(r.Settings.Bake); r.Now.Before(end) {
		return why.Till(end)
	}
	if w.Armed {
		return why
	}
	return nil
}

func standbyPrepared(r Request) *condition.Condition {
	if standby.Needs(r.Input, r.Change) == (standby.Update{}) {
		return nil
	}
	return condition.StandbyFirst.With("standby", r.Standby.Nodegroup.Name)
}

// MayPrepare reports whether the standby is to take a change now: only a window, a soak or a slot holds that. It tells of nothing.
func MayPrepare(r Request) bool {
	if r.Change.Kind != change.Switch || r.Standby.Nodegroup.ARN == "" || standbyPrepared(r) == nil {
		return false
	}
	moment := Starting | Admitting
	if r.Change.Release != "" {
		moment |= Choosing
	}
	r.Settings, _ = r.Expediting()
	// While the group's own build is in doubt, the standby gives up the one before it only for a switch that can follow at once.
	inDoubt := r.History.Suspect != nil || r.Settings.Denies(r.Group.Release)
	frozen := r.Settings.Freezes.Cover(r.Now)
	for _, gate := range gates {
		goesAhead := gate.Standby == MayGoAhead && !inDoubt && !frozen
		passed := gate.Standby == Prepares || goesAhead
		if !passed && gate.applies(r, moment) && gate.Rule(r) != nil {
			return false
		}
	}
	return true
}
