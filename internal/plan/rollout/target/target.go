// Package target works out what a group's nodes should be: which release, which instance types and which image.
package target

import (
	"slices"

	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/rollout/gate"
	"github.com/nodetend/nodetend/internal/plan/rollout/stage"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// Next returns the group's next change, and the gate that keeps it from starting, if one does.
// A way back comes first, then a Kubernetes version, then a release, then a type or an image.
func Next(r gate.Request) decision.Pending {
	CheckNames(r.Input)
	candidates := []decision.Pending{
		confirmed(r, nextVersion), confirmed(r, nextRelease), gated(r, nextShape(r)), gated(r, wayBackFromFailure(r)),
	}
	if r.History.Rollback != nil && endWayBack(r, candidates) {
		return decision.Pending{}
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

func gated(r gate.Request, pending decision.Pending) decision.Pending {
	if why := checkReplace(r.Input); pending.Next != "" {
		pending = pending.Held(why)
	}
	if r.Change = pending.Change; !pending.Ready() {
		return pending
	}
	why := checkCreatable(r)
	if why != nil {
		return pending.Held(why)
	}
	return pending.Held(gate.Check(r, gate.Starting))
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
	Rejected state.Code = "rejected"
	Drifted  state.Code = "drift"
)

func reject(in decision.Input, name settings.Name, why string) *state.Reason {
	tellRejected(in, name, why)
	return state.Because(Rejected, "%s", why)
}

func tellRejected(in decision.Input, name settings.Name, why string) {
	in.Reject(decision.Topic, settings.Rejection{Parameter: in.Settings.Source(name), Why: why})
}

func unreadable(in decision.Input, names ...settings.Name) *state.Reason {
	if name := in.Settings.Unreadable(names...); name != "" {
		return state.Because(gate.Unreadable, "the setting %s can't be read", name)
	}
	return nil
}

// CheckNames rejects the alarms and after groups that do not exist. Only the group or scope
// that has the parameter does so, so that a bad default gives one notice and not one for each group.
func CheckNames(in decision.Input) {
	if in.Settings.Owns(settings.Alarms) {
		if i := slices.IndexFunc(in.Settings.Alarms, func(name string) bool { return !in.Facts.Alarm(name).Exists }); i >= 0 {
			tellRejected(in, settings.Alarms,
				"there is no alarm "+phrase.Quote(in.Settings.Alarms[i])+"; expected the names of CloudWatch alarms in this account and Region")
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
