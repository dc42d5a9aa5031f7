// Package target works out what a group's nodes should be: which release, which instance types and which image.
package target

import (
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/notice"
	"github.com/nodetend/nodetend/internal/prose"
	"github.com/nodetend/nodetend/internal/release"
	"github.com/nodetend/nodetend/internal/rules/change"
	"github.com/nodetend/nodetend/internal/rules/decision"
	"github.com/nodetend/nodetend/internal/rules/policy"
	"github.com/nodetend/nodetend/internal/rules/stage"
	"github.com/nodetend/nodetend/internal/settings"
)

// Next returns the group's next change, and the gate that keeps it from starting, if one does.
// A way back comes first, then a release, then a type or an image.
func Next(r policy.Request) change.Pending {
	CheckNames(r.Input)
	newRelease := gated(r, nextRelease(r, false))
	// The poll may be a quarter of an hour old, and AWS may since have withdrawn the release.
	if newRelease.Ready() {
		newRelease = gated(r, nextRelease(r, true))
	}
	candidates := []change.Pending{newRelease, gated(r, nextShape(r)), gated(r, wayBackFromFailure(r))}
	for _, preferred := range []func(change.Pending) bool{
		func(p change.Pending) bool { return p.Ready() && p.Change.Emergency },
		change.Pending.Ready,
		func(p change.Pending) bool { return p.Next != "" && p.Change.Backward },
		func(p change.Pending) bool { return p.Next != "" },
		func(p change.Pending) bool { return p.Hold != "" },
	} {
		if i := slices.IndexFunc(candidates, preferred); i >= 0 {
			return candidates[i]
		}
	}
	return change.Pending{}
}

func gated(r policy.Request, pending change.Pending) change.Pending {
	if why := checkReplace(r.Input); pending.Next != "" {
		pending = pending.Held(why)
	}
	if r.Change = pending.Change; !pending.Ready() {
		return pending
	}
	return pending.Held(policy.Check(r, policy.Starting))
}

func kindFor(in decision.Input) change.Kind {
	switch {
	case in.Group.SelfManaged:
		return change.Recycle
	case in.Settings.Strategy == settings.StrategyReplace:
		return change.Replace
	}
	return change.InPlace
}

// The codes of a change that its own setting holds.
const (
	Rejected decision.Code = "rejected"
	Drifted  decision.Code = "drift"
)

func reject(in decision.Input, name settings.Name, why string) *decision.Reason {
	tellRejected(in, name, why)
	return decision.Because(Rejected, "%s", why)
}

func tellRejected(in decision.Input, name settings.Name, why string) {
	in.Reject(change.Topic, settings.Rejection{Parameter: in.Settings.Source(name), Why: why})
}

func unreadable(in decision.Input, names ...settings.Name) *decision.Reason {
	if name := in.Settings.Unreadable(names...); name != "" {
		return decision.Because(policy.Unreadable, "the setting %s can't be read", name)
	}
	return nil
}

// CheckNames rejects the alarms and after groups that do not exist. Only the group or scope
// that has the parameter does so, so that a bad default gives one notice and not one for each group.
func CheckNames(in decision.Input) {
	if in.Settings.Owns(settings.Alarms) {
		if i := slices.IndexFunc(in.Settings.Alarms, func(name string) bool { return !in.Facts.Alarm(name).Exists }); i >= 0 {
			tellRejected(in, settings.Alarms,
				"there is no alarm "+prose.Quote(in.Settings.Alarms[i])+"; expected the names of CloudWatch alarms in this account and Region")
		}
	}
	if in.Settings.Owns(settings.After) {
		rejectAfter(in, stage.FollowerOf(in).Missing())
	}
}

func rejectAfter(in decision.Input, fault string) {
	if fault != "" {
		tellRejected(in, settings.After, fault+"; expected groups that can go first")
	}
}

// Withdrawn is the code of a change that the settings no longer ask for.
const Withdrawn decision.Code = "withdrawn"

// WhyWithdrawn says why a change that has begun is no longer wanted, or returns nil.
// A setting that can't be read withdraws nothing; a gate holds the change instead.
func WhyWithdrawn(r policy.Request) *decision.Reason {
	s, c := r.Settings, r.Change
	readable := func(names ...settings.Name) bool { return s.Unreadable(names...) == "" }
	switch {
	case c.Kind == change.Recycle && s.ASG != r.ASG.Name && readable(settings.ASG):
		return decision.Because(Withdrawn, "asg no longer names the group")
	case c.Kind == change.Replace && s.Strategy != settings.StrategyReplace && readable(settings.Strategy):
		return decision.Because(Withdrawn, "strategy is no longer replace")
	case !c.Asked.Within(askedShape(s)) && readable(settings.InstanceType, settings.Image):
		return decision.Because(Withdrawn, "the settings no longer ask for %v", c.Asked)
	case c.Kind == change.Recycle && !s.Recycle && !r.History.RecycleIncomplete && c.Asked.IsZero() && readable(settings.Recycle):
		return decision.Because(Withdrawn, "recycle is off")
	case c.Release == "":
		return nil
	case slices.Contains(s.Deny, c.Release):
		return decision.Because(Withdrawn, "%s is denied", c.Release)
	case s.Release == c.Release || !readable(settings.Release):
		return nil
	case s.Release != settings.ReleaseLatest || c.Backward:
		return decision.Because(Withdrawn, "release is now %s", s.Release)
	case r.Facts.Releases(release.ChannelOf(r.Group)).Find(c.Release, r.Now).Withdrawn:
		return decision.Because(Withdrawn, "AWS has withdrawn %s", c.Release)
	}
	if why := policy.Block(r.Input, c.Release); why != nil {
		return decision.Because(Withdrawn, "%v", why)
	}
	return nil
}

// NoLongerRecommended asks AWS itself whether it has withdrawn the release that latest chose, since the poll may be old.
func NoLongerRecommended(r policy.Request) bool {
	if r.Change.Release == "" || r.Settings.Release != settings.ReleaseLatest {
		return false
	}
	channel := release.ChannelOf(r.Group)
	now := r.Facts.RecommendedRelease(channel).Name
	return now != "" && channel.Family().Compare(now, r.Change.Release) < 0
}

// AsksBack reports whether, since a change began, someone has asked for what the group had before it.
// An older pin is no answer to someone else's update, and acting on it would start a tug of war.
func AsksBack(in decision.Input, c change.Change, began time.Time) bool {
	if c.Release == "" {
		return c.Replaces.Meets(askedShape(in.Settings)) && lastShapeEdit(in.Settings).Modified.After(began)
	}
	family, pin := release.ChannelOf(in.Group).Family(), in.Settings.Release
	return family.Spells(pin) && family.Compare(pin, c.Release) < 0 && in.Settings.Source(settings.Release).Modified.After(began)
}

// wayBackFromFailure replaces the nodes that a failed update left. EKS's label says that there is nothing to do.
func wayBackFromFailure(r policy.Request) change.Pending {
	partial := r.History.Partial
	if !partial.In(r.ASG) {
		r.History.Partial = nil
		return change.Pending{}
	}
	failed := partial.Change
	back := change.Change{Kind: kindFor(r.Input), From: failed.To, To: failed.From, Backward: true}
	if failed.Release != "" {
		back.Release, back.To, back.Goal = r.Group.Release, r.Group.Release, releaseGoal(r.Input, r.Group.Release)
	} else {
		back.Asked, back.Template, back.Goal = failed.Replaces, r.Group.Template, shapeGoal(r.Input)
	}
	asksBack := AsksBack(r.Input, failed, partial.Began)
	asked := asksBack && back.Asked.Within(askedShape(r.Settings)) && (failed.Release == "" || r.Settings.Release == back.Release)
	back.Emergency = r.History.TriesAt(back.Goal).Failed == 0

	if stay := partial.Nodes(r.ASG); len(stay) > 0 {
		switch {
		case asked && (partial.Survived == back.Goal || !back.Emergency):
			r.NotifyOnce(change.Topic+"partial", back.Goal, r.Notice(notice.UpdateBlocked,
				"EKS did not take %s back from %s: %s. Update the group to another release or launch template version, or use strategy=replace.",
				prose.Count(len(stay), "node"), failed.To, prose.List(stay)))
		case !asksBack && slices.Contains(r.Settings.Deny, failed.Release):
			r.NotifyOnce(change.Topic+"partial", failed.To, r.Notice(notice.UpdateBlocked,
				"%s is denied, but a failed update left it on %s: %s. To replace them, set release to %s.",
				failed.To, prose.Count(len(stay), "node"), prose.List(stay), back.To))
		}
	}
	if !asked || partial.Survived == back.Goal {
		return change.Pending{}
	}
	return change.Due(back)
}
