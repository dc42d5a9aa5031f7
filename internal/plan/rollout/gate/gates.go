package gate

import (
	"slices"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// gates are asked in this order. Stages come before min-age, so that an alarm becomes a block while CloudWatch still has it.
var gates = []Gate{
	{When: Choosing, HoldsEmergency: true, Rule: readable(settings.Deny, settings.Rollback)},
	{When: Choosing, Rule: readable(settings.MinAge, settings.After)},
	{When: Choosing, HoldsEmergency: true, Rule: notDenied},
	{When: Choosing, Rule: reliableStages},
	{When: Choosing, Rule: stagesReport, Remember: keepNoReportSince},
	{When: Choosing, Rule: notBlocked, Remember: keepBlock},
	{When: Choosing, Standby: MayGoAhead, Rule: soaked},
	{When: Choosing, Rule: oldEnough},
	{When: Choosing, Standby: MayGoAhead, Rule: followersSoaked},
	{When: Choosing | Continuing, Rule: approved},

	{When: Starting | Continuing, HoldsEmergency: true, Rule: notStopped},
	{When: Starting | Continuing, HoldsEmergency: true, Rule: readable(
		settings.Concurrency, settings.Pace, settings.MaxUnavailable, settings.Strategy, settings.Drain)},
	{When: Continuing, HoldsEmergency: true, Rule: targetReadable},
	{When: Starting, Rule: shapeNotBlocked},
	{When: Starting, HoldsEmergency: true, Rule: forSwitch(standbyUsable)},
	{When: Starting, HoldsEmergency: true, Rule: triesLeft},
	{When: Starting | Continuing, Rule: readable(settings.Window, settings.Freeze)},
	{When: Starting | Continuing, Rule: readable(settings.Bake, settings.OnAlarm)},
	{When: Starting | Continuing, Standby: MayGoAhead, Rule: inWindow},
	{When: Starting, Rule: fitsWindow, Remember: keepLateSince},
	{When: Starting | Resuming, Rule: Request.AlarmTrouble},
	{When: Continuing, Rule: Request.UnknownAlarm},
	{When: Starting, HoldsRetry: true, Rule: notShort},
	{When: Starting, HoldsRetry: true, Rule: noLeftoverNodes},
	{When: Starting, Rule: noJoinFailure},
	{When: Starting, Rule: forSwitch(bakeOver)},
	{When: Starting, HoldsEmergency: true, Rule: forSwitch(standbyEmpty)},

	{When: Admitting | Continuing, HoldsEmergency: true, Rule: noDryRun},
	{When: Admitting | Resuming, Rule: othersReadable},
	{When: Admitting | Resuming, Rule: noOtherGroupHalts},
	{When: Admitting | Resuming, HoldsEmergency: true, Rule: noObstacle},
	{When: Admitting, HoldsEmergency: true, Standby: Prepares, Rule: forSwitch(standbyPrepared)},
	{When: Admitting | Resuming, HoldsEmergency: true, Standby: MayGoAhead, Rule: slotFree},
}

func readable(names ...settings.Name) func(Request) *condition.Condition {
	return func(r Request) *condition.Condition { return r.Unreadable(names...) }
}

// targetReadable holds a change that may have been withdrawn by a value that can't be read.
func targetReadable(r Request) *condition.Condition {
	var names []settings.Name
	switch c := r.Change; {
	case c.Undoes != "" || r.History.Rollback != nil:
	case c.Renews.MaxAge > 0:
		names = []settings.Name{settings.MaxAge, settings.Deny, settings.Rollback}
	case !c.Renews.IsZero():
		names = []settings.Name{settings.Restart, settings.Deny, settings.Rollback}
	case c.Kubernetes != "":
		names = []settings.Name{settings.Kubernetes, settings.Release, settings.ImageSource}
	case c.ByRelease():
		names = []settings.Name{settings.Release, settings.ImageSource}
	default:
		names = []settings.Name{settings.InstanceType, settings.Image, settings.Recycle, settings.ASG}
	}
	if r.Change.Release != "" {
		names = append(names, settings.Deny, settings.Rollback)
	}
	return r.Unreadable(names...)
}

func notDenied(r Request) *condition.Condition {
	if r.Settings.Denies(r.Change.Release) {
		return condition.Denied.With()
	}
	return nil
}

func oldEnough(r Request) *condition.Condition {
	if ripe := r.Change.Published.Add(r.Settings.MinAge); r.Settings.MinAge > 0 && r.Now.Before(ripe) {
		return condition.TooYoung.With("age", r.Settings.MinAge).Till(ripe)
	}
	return nil
}

func notStopped(r Request) *condition.Condition {
	if why := r.Settings.UpdatesStopped(); why != "" {
		return condition.Stopped.With("why", why)
	}
	return nil
}

func triesLeft(r Request) *condition.Condition {
	tries := r.History.TriesAt(r.Change.Goal)
	switch retry := tries.Last.Add(state.RetryAfter); {
	case tries.CostNodes:
		return condition.TryCostNodes.With()
	case tries.Spent():
		return condition.TriesSpent.With("try", tries.Counted())
	case tries.RetryNow || !r.Now.Before(retry):
		return nil
	case tries.Code == state.NotOffered && r.Settings.Pins(r.Change.Release):
		level := r.Settings.Level(r.Settings.Source(settings.Release))
		return condition.PinNotOffered.With("level", level).Till(nextTry(r.Settings, retry))
	case tries.Code == state.NotOffered:
		return condition.NotOffered.With().Till(nextTry(r.Settings, retry))
	default:
		return condition.TryLater.With("try", tries.Counted(), "tries", state.MostTries).Till(nextTry(r.Settings, retry))
	}
}

// notShort keeps an update from giving up nodes that EC2 may not give back.
func notShort(r Request) *condition.Condition {
	serving, desired := r.ASG.InService(), r.ASG.Sizes.Desired
	if serving >= desired {
		return nil
	}
	return condition.LacksNodes.With("serving", serving, "nodes", phrase.Count(desired, "node")).From(r.Baseline.ShortSince)
}

func noLeftoverNodes(r Request) *condition.Condition {
	if left := r.Leftover.Nodes; left != nil {
		return condition.ExtraNodes.With("wanted", left.Wanted)
	}
	return nil
}

// noJoinFailure keeps one broken network or role from costing every group in the cluster a failed update.
func noJoinFailure(r Request) *condition.Condition {
	// A group that has failed itself keeps its own tries, or two could hold each other for ever.
	if r.Change.Release == "" || r.History.TriesAt(r.Change.Goal).Failed > 0 {
		return nil
	}
	for _, failure := range r.Facts.JoinFailures() {
		answered := func(s settings.Settings) bool {
			return s.Source(settings.Release).Modified.After(failure.At) || s.Source(settings.Image).Modified.After(failure.At)
		}
		if failure.Group != r.Ref && failure.Build == r.Change.Build() && !answered(r.Settings) && !answered(r.Facts.SettingsOf(failure.Group)) {
			return condition.JoinFailure.With("other", failure.Group)
		}
	}
	return nil
}

func noDryRun(r Request) *condition.Condition {
	if !r.Settings.DryRun {
		return nil
	}
	return condition.DryRunUpdate.With("change", r.Change.Describe())
}

// noObstacle names what about the group itself would fail a change half-way.
func noObstacle(r Request) *condition.Condition {
	processes := []string{"Launch", "Terminate"}
	if r.ASG.Attached {
		processes = append(processes, "AddToLoadBalancer")
	}
	protected := group.IDs(r.ASG.Where(func(i group.Instance) bool {
		return r.Change.Removes(i) && i.Protected && !slices.Contains(r.OurProtection, i.ID)
	}))
	switch process, kind := r.ASG.Suspends(processes...), r.Change.Kind; {
	case process != "":
		return condition.ProcessSuspended.With("process", process)
	// https://docs.aws.amazon.com/eks/latest/userguide/capacity-blocks-mng.html
	case r.Group.CapacityBlock && r.ASG.Sizes.Desired > 0:
		return condition.CapacityBlock.With()
	case refreshing(r):
		return condition.Refreshing.With()
	case kind != change.Replace && r.ASG.ProtectsNew:
		return condition.ProtectsNew.With()
	case kind == change.InPlace:
		return nil // EKS empties a warm pool, and terminates old nodes by id, which protection does not stop.
	case kind == change.Recycle && r.ASG.WarmPool:
		return condition.WarmPool.With()
	case len(protected) > 0:
		return condition.Protected.With("instances", protected)
	}
	return nil
}

func refreshing(r Request) bool {
	if r.Group.SelfManaged {
		return r.Facts.Refreshing(r.ASG.Name)
	}
	return slices.ContainsFunc(r.Group.Issues, func(i group.Issue) bool { return i.Code == "AutoScalingGroupInstanceRefreshActive" })
}
