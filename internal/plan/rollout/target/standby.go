package target

import (
	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/rollout/gate"
)

// MayPrepare reports whether a pair's standby is to take a change that is held. A soak hides what else is wrong with one.
func MayPrepare(r gate.Request, p decision.Pending) bool {
	r.Change = p.Change
	unsuitable := p.Why.Is(condition.SettingUnsuitable, condition.SettingUnreadable, condition.ShapeChanged, condition.Unrecyclable)
	return !unsuitable && undrained(r.Input) == "" && gate.MayPrepare(r) && checkImage(r) == nil
}
