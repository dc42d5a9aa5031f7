package target

import (
	"cmp"
	"fmt"
	"time"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/notice"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/rollout/gate"
	"github.com/nodetend/nodetend/internal/plan/rollout/stage"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// nextRelease works out the release that the group should take. With fresh, it asks AWS and does not rely on the last poll.
func nextRelease(r gate.Request, fresh bool) decision.Pending {
	names := []settings.Name{settings.Release}
	if r.Group.AMIType == release.Custom && r.Settings.Release != settings.ReleaseOff {
		names = append(names, settings.ImageSource)
	}
	if why := r.Unreadable(names...); why != nil || r.Settings.Release == settings.ReleaseOff || pinnedAhead(r) {
		return decision.Pending{}.Held(why)
	}
	if m := unsuitableRelease(r.Input); m != (misfit{}) {
		return decision.Pending{}.Held(m.skipOrReject(r.Input, settings.Release))
	}
	checkStages(r)
	if why := movedBySomeone(r); why != nil {
		return decision.Pending{}.Held(why)
	}
	if r.Settings.Pinned() {
		return pinned(r)
	}
	return latest(r, fresh)
}

// checkStages rejects an order that can't work. A rollback needs none, and must not wait for the hub.
func checkStages(r gate.Request) {
	family := release.ChannelOf(r.Group).Family()
	follower := stage.FollowerOf(r.Input)
	if len(follower.Skipped) > 0 {
		misfit{why: fmt.Sprintf("%s can't run a build of %s", phrase.List(follower.Skipped), family)}.skipOrReject(r.Input, settings.After)
	}
	back := family.Spells(r.Settings.Release) && family.Compare(fullName(r, r.Settings.Release), r.Group.Release) < 0
	if !back && follower.Missing() == "" {
		rejectAfter(r.Input, follower.Fault())
	}
	if back || follower.Unreported() != nil {
		// A fault may only be out of sight.
		if after := r.Settings.Source(settings.After); after.Name != "" {
			r.Unsure(condition.RolloutArea + after.Name)
		}
		return
	}
	// The next lack of a report is timed and told anew.
	r.History.NoReportSince = time.Time{}
	r.Ended(condition.NoReport)
}

// releaseGoal changes with the release and with each edit of the setting, which grants new tries.
func releaseGoal(in decision.Input, name string) string {
	source := in.Settings.Source(settings.Release)
	return group.ShortHash(release.Label(name), source.Name, source.Edit())
}

func changeTo(r gate.Request, to release.Release) change.Change {
	c := change.Change{
		Kind: kindFor(r.Input), From: release.Label(r.Group.Release), To: release.Label(to.Name), Release: to.Name, Published: to.Published,
		Goal: releaseGoal(r.Input, to.Name),
	}
	if _, expedited := r.Settings.Expediting(r.Now, to.Name); expedited {
		c.Cause = notice.ByExpedite
	}
	return withImage(r, c)
}

// choose returns the first of some changes that nothing holds, or else the one nearest to being free.
func choose(r gate.Request, candidates ...change.Change) (best decision.Pending) {
	asked := false
	for _, r.Change = range candidates {
		pending := decision.Due(r.Change).Held(gate.Check(r, gate.Choosing))
		if pending.Ready() {
			pending = pending.Held(checkImage(r))
		}
		if pending.Ready() {
			return pending
		}
		if pending.Why.Is(condition.Unapproved) && !asked {
			asked = true
			r.Tell(gate.ApprovalNeeded(r))
		}
		endsSooner := !pending.Until.IsZero() && (best.Until.IsZero() || pending.Until.Before(best.Until))
		if best.Next == "" || endsSooner {
			best = pending
		}
	}
	return best
}

// movedBySomeone holds a group that someone else has moved against the setting since it
// was written. Moving it back would start a tug of war with their tool.
func movedBySomeone(r gate.Request) *condition.Condition {
	family, source := release.ChannelOf(r.Group).Family(), r.Settings.Source(settings.Release)
	now, before := r.Baseline.Current(), r.Baseline.Previous()
	against := !r.Settings.Pins(now.Release)
	if r.Settings.Release == settings.ReleaseLatest {
		against = family.Spells(before.Release) && family.Compare(now.Release, before.Release) < 0
		// Going back a version is for the setting kubernetes to answer, unless the build is older too.
		built := release.Built(now.Release)
		if now.Kubernetes != before.Kubernetes && !built.IsZero() && !built.Before(release.Built(before.Release)) {
			against = false
		}
	}
	if !now.Outside || !against || !now.Began.After(source.Modified) {
		return nil
	}
	return condition.ReleaseMoved.With("was", release.Label(before.Release), "is", release.Label(now.Release),
		"parameter", source.Name, "level", r.Settings.Level(source), "value", typedRelease(r.Settings))
}

// known is what has been seen of a channel. With fresh, it asks AWS and does not rely on the last poll.
func known(in decision.Input, channel release.Channel, fresh bool) release.History {
	history := in.Facts.Releases(channel)
	if fresh || len(history.Releases) == 0 {
		if recommended := in.Facts.RecommendedRelease(channel); recommended.Name != "" {
			history = history.Pointing(recommended)
		} else {
			history.Trouble = cmp.Or(recommended.Trouble, history.Trouble)
		}
	}
	return history
}

// latest is the newest release that nothing holds, or else the one nearest to being free. One that is expedited comes first.
func latest(r gate.Request, fresh bool) decision.Pending {
	channel := release.ChannelOf(r.Group)
	history := known(r.Input, channel, fresh || len(r.Settings.Expedites(r.Now)) > 0)
	if len(history.Releases) == 0 && channel.Source == "" {
		return decision.Pending{}.Held(condition.NoRelease.With("parameter", channel.Parameter()))
	} else if history.Recommended().Name == "" && channel.Source != "" {
		return decision.Pending{}.Held(noImage(history, "no image"))
	}
	var expedited, others []change.Change
	for _, candidate := range history.Newer(r.Group.Release) {
		if c := changeTo(r, candidate); c.Cause == notice.ByExpedite {
			expedited = append(expedited, c)
		} else {
			others = append(others, c)
		}
	}
	urgent := choose(r, expedited...)
	if urgent.Ready() {
		return urgent
	}
	best := choose(r, others...)
	if urgent.Next != "" && !gated(r, best).Ready() {
		return urgent
	}
	if best.Next == "" && history.Trouble != "" {
		return best.Held(noImage(history, ""))
	}
	if best.Next == "" && channel.EndOfLife() {
		r.Found(condition.EndOfLife.With("amiType", channel.AMIType))
	}
	return best
}

func noImage(history release.History, missing string) *condition.Condition {
	return condition.NoImage.With("why", cmp.Or(history.Trouble, fmt.Sprintf("%s has %s", history.Channel.Place(), missing)))
}

func typedRelease(s settings.Settings) string {
	if s.Pinned() {
		return release.Typed(s.Release)
	}
	return s.Release
}

func pinned(r gate.Request) decision.Pending {
	if r.Settings.Pins(r.Group.Release) {
		return decision.Pending{}
	}
	channel, written := release.ChannelOf(r.Group), r.Settings.Source(settings.Release).Modified
	to := pinOf(r, channel)
	pin := to.Name
	switch {
	case pin == "":
		return decision.Pending{}.Held(noImage(r.Facts.Releases(channel), "no image of the build "+r.Settings.Release))
	case release.Lists(r.Settings.Deny, pin):
		return decision.Pending{}.Held(reject(r.Input, settings.Release, "that release is denied; expected another, or take it off deny"))
	}
	c := changeTo(r, to)
	// A pin that was there before the group took its present release is no answer to that release.
	began := r.Baseline.Current().Began
	if len(r.Baseline.Periods) == 1 {
		began = began.Add(-10 * time.Minute) // A group is first seen just after the edit that enrolls it.
	}
	c.Backward = channel.Family().Compare(pin, r.Group.Release) < 0
	c.Emergency = c.Backward && written.After(began) && r.History.Urgent(c.Goal)
	if !c.Backward {
		c.Cause = notice.ByPin
	}
	return choose(r, c)
}
