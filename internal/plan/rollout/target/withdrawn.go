package target

import (
	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/plan/rollout/gate"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
)

// Withdrawn is the code of a change that the settings no longer ask for.
const Withdrawn state.Code = "withdrawn"

// WhyWithdrawn says why a change that has begun is no longer wanted, or returns nil.
// A setting that can't be read withdraws nothing; a gate holds the change instead.
func WhyWithdrawn(r gate.Request) *state.Reason {
	s, c := r.Settings, r.Change
	readable := func(names ...settings.Name) bool { return s.Unreadable(names...) == "" }
	switch {
	case r.History.Rollback != nil && !c.Backward:
		return state.Because(Withdrawn, "on-alarm takes the group back")
	case c.Kind == change.Recycle && s.ASG != r.ASG.Name && readable(settings.ASG):
		return state.Because(Withdrawn, "asg no longer names the group")
	case c.Kind == change.Replace && s.Strategy != settings.StrategyReplace && readable(settings.Strategy):
		return state.Because(Withdrawn, "strategy is no longer replace")
	case !c.Asked.Within(askedShape(s)) && readable(settings.InstanceType, settings.Image):
		return state.Because(Withdrawn, "the settings no longer ask for %v", c.Asked)
	case c.Kind == change.Recycle && !s.Recycle && !r.History.RecycleIncomplete && c.Asked.IsZero() && readable(settings.Recycle):
		return state.Because(Withdrawn, "recycle is off")
	case c.Kubernetes != "" && !s.FollowCluster && readable(settings.Kubernetes):
		return state.Because(Withdrawn, "kubernetes is no longer cluster")
	case s.Denies(c.Release):
		return state.Because(Withdrawn, "%s is denied", c.Release)
	case c.Emergency && (c.Release == "" || s.Release == c.Release), c.Release != "" && !readable(settings.Release):
		return nil
	case c.Release == "" || s.Release == c.Release:
	case !takesLatest(r) || c.Backward:
		return state.Because(Withdrawn, "release is now %s", s.Release)
	case r.Facts.Releases(c.Channel(r.Group)).Find(c.Release, r.Now).Withdrawn:
		return state.Because(Withdrawn, "AWS has withdrawn %s", c.Release)
	}
	if why := gate.Block(r); why != nil {
		return state.Because(Withdrawn, "%v", why)
	}
	return nil
}

// NoLongerRecommended asks AWS itself whether it has withdrawn the release that latest chose, since the poll may be old.
func NoLongerRecommended(r gate.Request) bool {
	if r.Change.Release == "" || !takesLatest(r) {
		return false
	}
	channel := r.Change.Channel(r.Group)
	now := r.Facts.RecommendedRelease(channel).Name
	return now != "" && channel.Family().Compare(now, r.Change.Release) < 0
}

// takesLatest reports whether the change's release is nodetend's choice. A new version needs one even with release off.
func takesLatest(r gate.Request) bool {
	if r.Settings.Release == settings.ReleaseOff {
		return r.Change.Kubernetes != ""
	}
	return r.Settings.Release == settings.ReleaseLatest
}
