package target

import (
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/rollout/bake"
	"github.com/nodetend/nodetend/internal/plan/rollout/gate"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// AsksBack reports whether, since a change began, someone has asked for what the group had before it.
// An older pin is no answer to someone else's update, and acting on it would start a tug of war.
func AsksBack(in decision.Input, c change.Change, began time.Time) bool {
	if c.Release == "" {
		return c.Replaces.Meets(askedShape(in.Settings)) && lastShapeEdit(in.Settings).Modified.After(began)
	}
	family, pin := release.ChannelOf(in.Group).Family(), in.Settings.Release
	return family.Spells(pin) && family.Compare(pin, c.Release) < 0 && in.Settings.Source(settings.Release).Modified.After(began)
}

// rollbackOfFailure replaces the nodes that a failed update left. EKS's label says that there is nothing to do.
func rollbackOfFailure(r gate.Request) decision.Pending {
	partial := r.History.Partial
	if !partial.In(r.ASG) {
		r.History.Partial = nil
		return decision.Pending{}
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
	back.Emergency = r.History.Urgent(back.Goal)

	if stay := partial.Nodes(r.ASG); len(stay) > 0 {
		switch nodes := phrase.Count(len(stay), "node"); {
		case asked && (partial.Survived == back.Goal || r.History.TriesAt(back.Goal).Failed > 0):
			r.Tell(condition.NodesNotTakenBack.With("nodes", nodes, "to", failed.To, "instances", stay, "goal", back.Goal))
		case !asksBack && r.Settings.Denies(failed.Release):
			r.Tell(condition.DeniedNodesLeft.With("nodes", nodes, "to", failed.To, "instances", stay, "back", back.To))
		}
	}
	if !asked || partial.Survived == back.Goal {
		return decision.Pending{}
	}
	return decision.Due(back)
}

// endRollback ends a rollback of on-alarm's that has arrived or never will, and reports whether it did.
// candidates are the changes that the settings, with that rollback, ask for.
func endRollback(r gate.Request, candidates []decision.Pending) bool {
	from := r.History.Rollback.From
	arrived := r.Group.Release == from.From
	if from.Release == "" {
		now := launchingOf(r)
		arrived = from.Replaces.Within(change.Shape{Types: now.types, Image: now.launch.Image}) && !r.History.RecycleIncomplete
	}
	if arrived && !r.History.Partial.In(r.ASG) {
		bake.Arrived(r.Input, &r.History.Baking)
		return true
	}
	why := "EKS did not replace the nodes"
	for _, p := range candidates {
		if !p.Change.Backward && !p.Why.Is(condition.SettingUnsuitable) {
			continue
		}
		if !p.Why.Is(condition.TriesSpent, condition.TryCostNodes, condition.SettingUnsuitable, condition.ReleaseMoved, condition.ShapeChanged) {
			return false
		}
		why = p.Hold
	}
	// The rollback may only be hidden by a setting that can't be read.
	if slices.ContainsFunc(candidates, func(p decision.Pending) bool { return p.Why.Is(condition.SettingUnreadable) }) {
		return false
	}
	bake.GiveUp(r.Input, &r.History.Baking, why)
	return true
}
