package gate

import (
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/notice"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/rollout/stage"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// The codes that other rules ask about.
const (
	DryRun      state.Code = "dry-run"
	Unreadable  state.Code = "unreadable"
	Tries       state.Code = "tries"
	NotOffered  state.Code = "not-offered"
	Concurrency state.Code = "concurrency"
	Unapproved  state.Code = "approval"
	Denied      state.Code = "deny"
	Stopped     state.Code = "stopped"
	Short       state.Code = "short"
	Leftover    state.Code = "leftover"
	JoinFailure state.Code = "join-failure"
)

// gates are asked in this order. Stages come before min-age, so that an alarm becomes a block while CloudWatch still has it.
var gates = []Gate{
	{Code: Unreadable, When: Choosing, HoldsEmergency: true, Check: readable(settings.Deny)},
	{Code: Unreadable, When: Choosing, Check: readable(settings.MinAge, settings.After)},
	{Code: Denied, When: Choosing, HoldsEmergency: true, Check: notDenied},
	{Code: stage.Unreliable, When: Choosing, Check: reliableStages},
	{Code: stage.Unheard, When: Choosing, Check: stagesHeard},
	{Code: stage.Blocked, When: Choosing, Check: Block},
	{Code: stage.Soaking, When: Choosing, Check: soaked},
	{Code: "min-age", When: Choosing, Check: oldEnough},
	{Code: "expedite", When: Choosing, Check: expeditedSoaked},
	{Code: Unapproved, When: Choosing | Continuing, Check: approved},

	{Code: Stopped, When: Starting | Continuing, HoldsEmergency: true, Check: notStopped},
	{Code: Unreadable, When: Starting | Continuing, HoldsEmergency: true, Check: readable(
		settings.Concurrency, settings.Pace, settings.MaxUnavailable, settings.Strategy, settings.Drain)},
	{Code: Unreadable, When: Continuing, HoldsEmergency: true, Check: targetReadable},
	{Code: stage.Blocked, When: Starting, Check: shapeNotBlocked},
	{Code: Tries, When: Starting, HoldsEmergency: true, Check: triesLeft},
	{Code: Unreadable, When: Starting | Continuing, Check: readable(settings.Window, settings.Freeze)},
	{Code: Unreadable, When: Starting | Continuing, Check: readable(settings.Bake, settings.OnAlarm)},
	{Code: "freeze", When: Starting | Continuing, Check: notFrozen},
	{Code: "window", When: Starting | Continuing, Check: inWindow},
	{Code: decision.Alarmed, When: Starting | Resuming, Check: func(r Request) *state.Reason { return r.AlarmTrouble() }},
	{Code: decision.Alarmed, When: Continuing, Check: func(r Request) *state.Reason { return r.UnknownAlarm() }},
	{Code: Short, When: Starting, HoldsRetry: true, Check: notShort},
	{Code: Leftover, When: Starting, HoldsRetry: true, Notice: notice.UpdateBlocked, Check: noLeftoverNodes},
	{Code: JoinFailure, When: Starting, Notice: notice.UpdateBlocked, Check: noJoinFailure},

	{Code: DryRun, When: Admitting | Continuing, HoldsEmergency: true, Check: noDryRun},
	{Code: UnreadableState, When: Admitting | Resuming, Notice: notice.UpdateBlocked, Check: othersReadable},
	{Code: stage.Blocked, When: Admitting | Resuming, Check: noOtherGroupHalts},
	{Code: "obstacle", When: Admitting | Resuming, HoldsEmergency: true, Notice: notice.UpdateBlocked, Check: noObstacle},
	{Code: Concurrency, When: Admitting | Resuming, HoldsEmergency: true, Check: slotFree},
}

func because(format string, args ...any) *state.Reason {
	return state.Because("", format, args...)
}

func readable(names ...settings.Name) func(Request) *state.Reason {
	return func(r Request) *state.Reason {
		if name := r.Settings.Unreadable(names...); name != "" {
			return because("the setting %s can't be read", name)
		}
		return nil
	}
}

// targetReadable holds a change that may have been withdrawn by a value that can't be read.
func targetReadable(r Request) *state.Reason {
	if r.Change.Kubernetes != "" {
		return readable(settings.Kubernetes, settings.Release, settings.Deny)(r)
	} else if r.Change.Release != "" {
		return readable(settings.Release, settings.Deny)(r)
	}
	return readable(settings.InstanceType, settings.Image, settings.Recycle, settings.ASG)(r)
}

func notDenied(r Request) *state.Reason {
	if r.Settings.Denies(r.Change.Release) {
		return because("it is denied")
	}
	return nil
}

func oldEnough(r Request) *state.Reason {
	if ripe := r.Change.Published.Add(r.Settings.MinAge); r.Settings.MinAge > 0 && r.Now.Before(ripe) {
		return because("it is younger than min-age, %s", phrase.Span(r.Settings.MinAge)).Till(ripe)
	}
	return nil
}

func notStopped(r Request) *state.Reason {
	if why := r.Settings.UpdatesStopped(); why != "" {
		return because("%s", why)
	}
	return nil
}

func triesLeft(r Request) *state.Reason {
	tries := r.History.TriesAt(r.Change.Goal)
	switch retry := tries.Last.Add(state.RetryAfter); {
	case tries.CostNodes:
		return because("its last try cost nodes; nodetend retry gives it fresh tries")
	case tries.Spent():
		return because("it failed %d times; nodetend retry gives it fresh tries", tries.Counted())
	case tries.RetryNow || !r.Now.Before(retry):
		return nil
	case tries.Code == NotOffered:
		return state.Because(NotOffered, "EKS does not have it yet").Till(Opening(r.Settings, retry))
	default:
		return because("try %d of %d failed", tries.Counted(), state.MostTries).Till(Opening(r.Settings, retry))
	}
}

func notFrozen(r Request) *state.Reason {
	if r.Settings.Freezes.Thaws(r.Now).After(r.Now) {
		return because("a freeze is on").Till(Opening(r.Settings, r.Now))
	}
	return nil
}

func inWindow(r Request) *state.Reason {
	if !r.Settings.Windows.Open(r.Now) {
		return because("the window is closed").Till(Opening(r.Settings, r.Now))
	}
	return nil
}

// Opening is the first moment, from the one given, inside a window and outside every freeze.
func Opening(s settings.Settings, from time.Time) time.Time {
	for {
		next := s.Windows.Opens(s.Freezes.Thaws(from))
		if next.Equal(from) {
			return from
		}
		from = next
	}
}

// notShort keeps an update from giving up nodes that EC2 may not give back.
func notShort(r Request) *state.Reason {
	serving, desired := r.ASG.InService(), r.ASG.Sizes.Desired
	if serving >= desired {
		return nil
	}
	why := because("only %d of the group's %s are in service", serving, phrase.Count(desired, "node"))
	if since := r.Baseline.ShortSince; !since.IsZero() && r.Now.Sub(since) >= state.ShortFor {
		r.NotifyOnce(decision.Topic+"short", "", r.Notice(notice.UpdateBlocked,
			"The update to %s has not been started: %v. It starts once they are, or desired is lowered.", r.Change.To, why))
	}
	return why
}

func noLeftoverNodes(r Request) *state.Reason {
	if left := r.Leftover.Nodes; left != nil {
		return because("an earlier update's extra nodes are still there, and this one would add more; "+
			"let the autoscaler take the group back to %d, or write desired", left.Wanted)
	}
	return nil
}

// noJoinFailure keeps one broken network or role from costing every group in the cluster a failed update.
func noJoinFailure(r Request) *state.Reason {
	// A group that has failed itself keeps its own tries, or two could hold each other for ever.
	if r.Change.Release == "" || r.History.TriesAt(r.Change.Goal).Failed > 0 {
		return nil
	}
	for _, failure := range r.Facts.JoinFailures() {
		answered := func(s settings.Settings) bool { return s.Source(settings.Release).Modified.After(failure.At) }
		if failure.Group != r.Ref && failure.Build == r.Change.Build() && !answered(r.Settings) && !answered(r.Facts.SettingsOf(failure.Group)) {
			return because("new nodes of %v did not join the cluster; it waits until a try there succeeds, or release is written again",
				failure.Group)
		}
	}
	return nil
}

func noDryRun(r Request) *state.Reason {
	if !r.Settings.DryRun {
		return nil
	}
	r.NotifyOnce(decision.Topic+string(DryRun), r.Change.To, r.Notice(notice.DryRun, "The group would be updated %s.", r.Change.Describe()))
	return because("this is a dry run")
}

// noObstacle names what about the group itself would fail a change half-way.
func noObstacle(r Request) *state.Reason {
	processes := []string{"Launch", "Terminate"}
	if r.ASG.Attached {
		processes = append(processes, "AddToLoadBalancer")
	}
	protected := group.IDs(r.ASG.Where(func(i group.Instance) bool {
		return i.Counts() && i.Protected && !slices.Contains(r.OurProtection, i.ID)
	}))
	switch process, kind := r.ASG.Suspends(processes...), r.Change.Kind; {
	case process != "":
		return because("the Auto Scaling group's %s process is suspended; resume it", process)
	// https://docs.aws.amazon.com/eks/latest/userguide/capacity-blocks-mng.html
	case r.Group.CapacityBlock && r.ASG.Sizes.Desired > 0:
		return because("EKS updates a Capacity Block group only while it is empty; set desired to 0")
	case refreshing(r):
		return because("an instance refresh is replacing the group's instances; let it end, or cancel it")
	case kind != change.Replace && r.ASG.ProtectsNew:
		return because("the Auto Scaling group protects new instances from scale-in, so none could be removed; " +
			"turn NewInstancesProtectedFromScaleIn off")
	case kind == change.InPlace:
		return nil // EKS empties a warm pool, and terminates old nodes by id, which protection does not stop.
	case kind == change.Recycle && r.ASG.WarmPool:
		return because("the Auto Scaling group has a warm pool, whose old instances would come back as new nodes; delete the pool")
	case len(protected) > 0:
		return because("someone has protected %s from scale-in; remove the protection", phrase.List(protected))
	}
	return nil
}

func refreshing(r Request) bool {
	if r.Group.SelfManaged {
		return r.Facts.Refreshing(r.ASG.Name)
	}
	return slices.ContainsFunc(r.Group.Issues, func(i group.Issue) bool { return i.Code == "AutoScalingGroupInstanceRefreshActive" })
}

func slotFree(r Request) *state.Reason {
	others := slices.DeleteFunc(slices.Clone(r.Facts.Slots().Holders), func(name string) bool { return name == r.Ref.Name })
	if len(others) >= r.Settings.Concurrency {
		return because("concurrency is %d, and the cluster is updating %s", r.Settings.Concurrency, phrase.List(others))
	}
	return nil
}
