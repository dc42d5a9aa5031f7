package target

import (
	"fmt"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/group"
	"github.com/nodetend/nodetend/internal/notice"
	"github.com/nodetend/nodetend/internal/release"
	"github.com/nodetend/nodetend/internal/rules/change"
	"github.com/nodetend/nodetend/internal/rules/decision"
	"github.com/nodetend/nodetend/internal/rules/policy"
	"github.com/nodetend/nodetend/internal/rules/stage"
	"github.com/nodetend/nodetend/internal/settings"
)

// nextRelease works out the release that the group should take. With fresh, it asks AWS and does not rely on the last poll.
func nextRelease(r policy.Request, fresh bool) change.Pending {
	pin := r.Settings.Release
	if why := unreadable(r.Input, settings.Release); why != nil || pin == settings.ReleaseOff {
		return change.Pending{}.Held(why)
	}
	if why := unsuitableRelease(r.Input); why != "" {
		return change.Pending{}.Held(reject(r.Input, settings.Release, why))
	}
	if follower := stage.FollowerOf(r.Input); follower.Missing() == "" {
		rejectAfter(r.Input, follower.Fault())
	}
	if why := movedBySomeone(r); why != nil {
		return change.Pending{}.Held(why)
	}
	if pin == settings.ReleaseLatest {
		return latest(r, fresh)
	}
	return pinned(r, pin)
}

func unsuitableRelease(in decision.Input) string {
	channel, pin := release.ChannelOf(in.Group), in.Settings.Release
	switch family := channel.Family(); {
	case channel.AMIType == release.Custom:
		return fmt.Sprintf("%v has a custom AMI, for which AWS publishes no releases; expected off, with new AMI ids written to image", in.Ref)
	case family == "":
		return fmt.Sprintf("nodetend does not know where releases of %s are published; expected off", channel.AMIType)
	case pin == settings.ReleaseLatest:
	case !family.Spells(pin):
		return fmt.Sprintf("%v runs %s; expected a release such as %s", in.Ref, family, family.Example())
	case !family.Serves(pin, channel.Kubernetes):
		return fmt.Sprintf("expected a release for Kubernetes %s, which %v runs; nodetend never changes that version", channel.Kubernetes, in.Ref)
	}
	return ""
}

// releaseGoal changes with the release and with each edit of the setting, which grants new tries.
func releaseGoal(in decision.Input, name string) string {
	source := in.Settings.Source(settings.Release)
	return group.ShortHash(name, source.Name, source.Edit())
}

func changeTo(in decision.Input, to release.Release) change.Change {
	return change.Change{
		Kind: kindFor(in), From: in.Group.Release, To: to.Name, Release: to.Name, Published: to.Published, Goal: releaseGoal(in, to.Name),
	}
}

func chosen(r policy.Request, c change.Change) change.Pending {
	r.Change = c
	return change.Due(c).Held(policy.Check(r, policy.Choosing))
}

// movedBySomeone holds a group that someone else has moved against the setting since it
// was written. Moving it back would start a tug of war with their tool.
func movedBySomeone(r policy.Request) *decision.Reason {
	family, source := release.ChannelOf(r.Group).Family(), r.Settings.Source(settings.Release)
	now, before := r.Baseline.Current(), r.Baseline.Previous()
	against := now.Release != r.Settings.Release
	if r.Settings.Release == settings.ReleaseLatest {
		against = family.Spells(before.Release) && family.Compare(now.Release, before.Release) < 0
	}
	if !now.Outside || !against || !now.Began.After(source.Modified) {
		return nil
	}
	why := decision.Because(Drifted, "someone else moved the group from %s to %s, and it stays there until %s is written again",
		before.Release, now.Release, source.Name)
	r.NotifyOnce(change.Topic+"conflict", why.Message,
		r.Notice(notice.DriftDetected, "The release is set to %s, but %v.", r.Settings.Release, why))
	return why
}

// latest is the newest release that nothing holds, or else the one nearest to being free.
func latest(r policy.Request, fresh bool) change.Pending {
	channel := release.ChannelOf(r.Group)
	history := r.Facts.Releases(channel)
	if fresh || len(history.Releases) == 0 {
		if recommended := r.Facts.RecommendedRelease(channel); recommended.Name != "" {
			history = history.Pointing(recommended)
		}
	}
	if len(history.Releases) == 0 {
		return change.Pending{}.Held(decision.Because("no-release", "AWS recommends no release at %s", channel.Parameter()))
	}
	var best change.Pending
	for _, candidate := range history.Releases {
		if candidate.Withdrawn || channel.Family().Compare(candidate.Name, r.Group.Release) <= 0 {
			continue
		}
		pending := chosen(r, changeTo(r.Input, candidate))
		if pending.Ready() {
			return pending
		}
		if best.Next == "" || !pending.Until.IsZero() && (best.Until.IsZero() || pending.Until.Before(best.Until)) {
			best = pending
		}
	}
	if best.Next == "" && channel.EndOfLife() {
		r.NotifyOnce("end-of-life", channel.AMIType, r.Notice(notice.UpdateBlocked,
			"AWS publishes no more releases of %s, so release=latest will not keep this group patched. "+
				"Move its pods to a new node group with AL2023 or Bottlerocket.", channel.AMIType))
	}
	return best
}

func pinned(r policy.Request, pin string) change.Pending {
	if pin == r.Group.Release {
		return change.Pending{}
	}
	if slices.Contains(r.Settings.Deny, pin) {
		return change.Pending{}.Held(reject(r.Input, settings.Release, "that release is denied; expected another, or take it off deny"))
	}
	channel, written := release.ChannelOf(r.Group), r.Settings.Source(settings.Release).Modified
	c := changeTo(r.Input, r.Facts.Releases(channel).Find(pin, written))
	// A pin that was there before the group took its present release is no answer to that release.
	began := r.Baseline.Current().Began
	if len(r.Baseline.Periods) == 1 {
		began = began.Add(-10 * time.Minute) // A group is first seen just after the edit that enrolls it.
	}
	c.Backward = channel.Family().Compare(pin, r.Group.Release) < 0
	c.Emergency = c.Backward && written.After(began) && r.History.TriesAt(c.Goal).Failed == 0
	return chosen(r, c)
}
