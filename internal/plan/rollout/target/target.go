// Package target works out what a group's nodes should be: which release, which instance types and which image.
package target

import (
	"slices"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/rollout/gate"
	"github.com/nodetend/nodetend/internal/plan/rollout/stage"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// Next returns the group's next change, and the gate that keeps it from starting, if one does.
// A rollback comes first, then a Kubernetes version, then a release, then a type or an image, and last a renewal.
func Next(r gate.Request) decision.Pending {
	CheckNames(r.Input)
	checkUnused(r.Input)
	to, found := rollbackOf(r)
	var candidates []decision.Pending
	if found {
		candidates = append(candidates, gated(r, to.next(r)))
	}
	candidates = append(candidates, gated(r, rollbackOfFailure(r, to)))
	switch {
	case r.History.Rollback != nil && endRollback(r, to, candidates):
		return decision.Pending{}
	case r.History.Rollback != nil, found && candidates[0].Ready():
		r.Unsure(condition.RolloutArea) // A rollback does not wait for the reads that other changes need.
	default:
		candidates = slices.Insert(candidates, len(candidates)-1, confirmed(r, nextVersion), confirmed(r, nextRelease), gated(r, nextShape(r)))
		candidates = withRenewals(r, candidates)
	}
	for _, preferred := range []func(decision.Pending) bool{
		func(p decision.Pending) bool { return p.Ready() && p.Change.Emergency },
		decision.Pending.Ready,
		func(p decision.Pending) bool { return p.Next != "" && p.Change.Backward },
		func(p decision.Pending) bool { return p.Next != "" },
		func(p decision.Pending) bool { return p.Hold != "" },
	} {
		if i := slices.IndexFunc(candidates, preferred); i >= 0 {
			return candidates[i]
		}
	}
	return decision.Pending{}
}

// confirmed asks AWS before a release is taken. The poll may be a quarter of an hour old, and AWS may since have withdrawn it.
func confirmed(r gate.Request, next func(r gate.Request, fresh bool) decision.Pending) decision.Pending {
	if pending := gated(r, next(r, false)); !pending.Ready() {
		return pending
	}
	return gated(r, next(r, true))
}

// gated holds a change for whatever keeps it from starting now. The hold is told even if another change is the one that is shown.
func gated(r gate.Request, pending decision.Pending) decision.Pending {
	r.Tell(pending.Why)
	why := checkStrategy(r.Input)
	if pending.Next != "" && pending.Change.Renews.IsZero() {
		pending = pending.Held(why)
	}
	r.Change = pending.Change
	if !pending.Ready() {
		return pending
	}
	pending = pending.Held(checkCreatable(r))
	if !pending.Ready() {
		r.Tell(pending.Why)
		return pending
	}
	return pending.Held(gate.Check(r, gate.Starting))
}

func kindFor(in decision.Input) change.Kind {
	switch {
	case in.Group.SelfManaged:
		return change.Recycle
	case in.Settings.Strategy == settings.StrategyReplace:
		return change.Replace
	case in.Settings.Strategy == settings.StrategyPair:
		return change.Switch
	}
	return change.InPlace
}

// reject concludes that the group can't use a setting, and returns the hold that follows.
func reject(in decision.Input, name settings.Name, why string) *condition.Condition {
	in.Reject(condition.RolloutArea, settings.Rejection{Parameter: in.Settings.Source(name), Why: why})
	return condition.SettingUnsuitable.With("why", why)
}

// CheckNames rejects the alarms and after groups that do not exist. Only the group or scope
// that has the parameter does so, so that a bad default gives one notice and not one for each group.
func CheckNames(in decision.Input) {
	if in.Settings.Owns(settings.Alarms) {
		if i := slices.IndexFunc(in.Settings.Alarms, func(name string) bool { return !in.Facts.Alarm(name).Exists }); i >= 0 {
			reject(in, settings.Alarms,
				"there is no alarm "+phrase.Quote(in.Settings.Alarms[i])+"; expected the names of CloudWatch alarms in this account and Region")
		}
	}
	if in.Settings.Owns(settings.After) {
		rejectAfter(in, stage.FollowerOf(in).Missing())
	}
}

func rejectAfter(in decision.Input, fault string) {
	if fault != "" {
		reject(in, settings.After, fault+"; expected groups that can go first")
	}
}
