package target

import (
	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/rollout/gate"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// nextRecycle is the change for a self-managed group whose template is right and whose nodes may not be.
func nextRecycle(r gate.Request, mark func(change.Change) change.Change) decision.Pending {
	if !r.Group.SelfManaged || !r.Settings.Recycle && !r.History.RecycleIncomplete {
		return decision.Pending{}
	}
	now := launchingOf(r)
	template := now.launch.Template
	if template == (group.Template{}) {
		return decision.Pending{}
	}
	old := len(r.ASG.Where(change.Outdated(r.ASG, template)))
	if old == 0 {
		r.History.RecycleIncomplete = false
		return decision.Pending{}
	}
	c := change.Change{
		Kind: change.Recycle, From: phrase.Count(old, "outdated node"), To: template.String(), Goal: shapeGoal(r.Input, template),
	}
	if r.History.RecycleIncomplete {
		c.Goal = shapeGoal(r.Input) // It is the rest of that change, and shares its tries.
	}
	if r.Group.Release != "" && !release.Same(now.launch.Image, r.Group.Release) {
		c = withRelease(r, c, now.launch.Image)
		c.From = release.Label(r.Group.Release)
	}
	c = mark(c)
	switch why := unrecyclable(r.Input); {
	case why == "":
		return choose(r, c)
	case r.Settings.Recycle:
		return decision.Due(c).Held(reject(r.Input, settings.Recycle, why))
	default:
		return decision.Due(c).Held(condition.Unrecyclable.With("why", why))
	}
}
