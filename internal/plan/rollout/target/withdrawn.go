package target

import (
	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/plan/rollout/gate"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
)

// Withdrawn is the code of a change that the settings no longer ask for.
const Withdrawn state.Code = "withdrawn"

// WhyWithdrawn says why a change that has begun is no longer wanted, or returns nil.
// A setting that can't be read withdraws nothing; a gate holds the change instead.
func WhyWithdrawn(r gate.Request) *state.Reason {
	r.Settings.Release = releaseSetting(r.Input)
	s, c := r.Settings, r.Change
	readable := func(names ...settings.Name) bool { return s.Unreadable(names...) == "" }
	switch {
	case r.History.Rollback != nil && !c.Backward:
		return state.Because(Withdrawn, "on-alarm takes the group back")
	case c.Kind == change.Recycle && r.Group.SelfManaged && s.ASG != r.ASG.Name && readable(settings.ASG):
		return state.Because(Withdrawn, "asg no longer names the group")
	case c.Kind == change.Replace && s.Strategy != settings.StrategyReplace && readable(settings.Strategy):
		return state.Because(Withdrawn, "strategy is no longer replace")
	case c.Kind == change.Switch && s.Strategy != settings.StrategyPair && readable(settings.Strategy):
		return state.Because(Withdrawn, "strategy is no longer pair")
	case !c.Renews.IsZero():
		return whyNotRenewed(r)
	case s.RollsBack(c.Release):
		return state.Because(Withdrawn, "rollback lists %s", release.Label(c.Release))
	case s.Denies(c.Release):
		return state.Because(Withdrawn, "%s is denied", release.Label(c.Release))
	case c.Backward && r.History.Rollback != nil, c.Undoes != "" && (s.RollsBack(c.Undoes) || !readable(settings.Rollback)):
		return nil
	case c.Undoes != "":
		return state.Because(Withdrawn, "rollback no longer lists %s", release.Label(c.Undoes))
	case !c.Asked.Within(askedShape(s)) && readable(settings.InstanceType, settings.Image):
		return state.Because(Withdrawn, "the settings no longer ask for %v", c.Asked)
	case c.PlainRecycle() && !s.Recycle && !r.History.RecycleIncomplete && readable(settings.Recycle):
		return state.Because(Withdrawn, "recycle is off")
	case c.Kubernetes != "" && !s.FollowCluster && readable(settings.Kubernetes):
		return state.Because(Withdrawn, "kubernetes is no longer cluster")
	case c.Emergency && (!c.ByRelease() || s.Pins(c.Release)), c.ByRelease() && !readable(settings.Release, settings.ImageSource):
		return nil
	case !c.ByRelease():
	case unsuitableRelease(r.Input).why != "" && r.Group.AMIType == release.Custom && c.Kubernetes == "":
		return state.Because(Withdrawn, "%s", unsuitableRelease(r.Input).why)
	case s.Pins(c.Release):
	case !takesLatest(r) || c.Backward:
		return state.Because(Withdrawn, "release is now %s", s.Release)
	case r.Facts.Releases(c.Channel(r.Group)).Find(c.Release, r.Now).Withdrawn:
		return state.Because(Withdrawn, "%s has been withdrawn", release.Label(c.Release))
	}
	if why := gate.Block(r); why != nil {
		return state.Because(Withdrawn, "%v", why)
	}
	return nil
}

// NoLongerRecommended asks AWS itself whether it has withdrawn the release that latest chose, since the poll may be old.
func NoLongerRecommended(r gate.Request) bool {
	if !r.Change.ByRelease() || r.Change.Backward || !takesLatest(r) {
		return false
	}
	channel := r.Change.Channel(r.Group)
	now := r.Facts.RecommendedRelease(channel).Name
	return now != "" && channel.Family().Compare(now, r.Change.Release) < 0
}

// takesLatest reports whether the change's release is nodetend's choice. A new version needs one even with release off.
func takesLatest(r gate.Request) bool {
	if releaseSetting(r.Input) == settings.ReleaseOff {
		return r.Change.Kubernetes != ""
	}
	return r.Settings.Release == settings.ReleaseLatest
}
