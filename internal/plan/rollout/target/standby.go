package target

import (
	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/rollout/gate"
	"github.com/nodetend/nodetend/internal/settings"
)

// MayPrepare reports whether a pair's standby is to take a change that is held. A soak hides what else is wrong with one.
func MayPrepare(r gate.Request, p decision.Pending) bool {
	r.Change = p.Change
	unsuitable := p.Why.Is(condition.SettingUnsuitable, condition.SettingUnreadable, condition.ShapeChanged, condition.Unrecyclable)
	return !unsuitable && undrained(r.Input) == "" && gate.MayPrepare(r) && checkImage(r) == nil
}

// EarlierVersion is the release on a pair's standby, if that is on an earlier Kubernetes version and may be run again. It is "" otherwise.
func EarlierVersion(s settings.Settings, inUse, standby group.Nodegroup) string {
	known := standby.ARN != "" && standby.AMIType == inUse.AMIType && standby.AMIType != release.Custom
	if !known || release.CompareKubernetes(standby.Kubernetes, inUse.Kubernetes) >= 0 || s.Denies(standby.Release) {
		return ""
	}
	return standby.Release
}

// switchBack returns the group to the half of a pair that it has left, as that is.
func (to rollback) switchBack(r gate.Request) decision.Pending {
	if r.Standby.Nodegroup.Name != to.half {
		return decision.Pending{}
	}
	c := change.Change{Kind: change.Switch, From: r.Group.Release, To: r.Standby.Nodegroup.Release, Leaves: r.Group.Name}
	if back := r.History.Rollback; back != nil {
		c.From, c.To = back.From.To, back.From.From
	}
	return decision.Due(to.mark(c))
}
