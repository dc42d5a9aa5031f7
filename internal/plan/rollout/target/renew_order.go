package target

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/rollout/gate"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// This file is about what stands in a renewal's way, and what it makes way for.

// Overtaking returns the change that a renewal in the group itself must make way for, if there is one.
// It concludes nothing, since that change is looked at again once the renewal is over.
func Overtaking(r gate.Request) (_ change.Change, found bool) {
	running := r.Change
	if running.Kind != change.Recycle || running.Renews.IsZero() {
		return change.Change{}, false
	}
	r.Effects, r.History, r.Baseline = &decision.Effects{Told: r.Told}, new(*r.History), new(*r.Baseline)
	r.History.Applied = maps.Clone(r.History.Applied)
	next := Next(r)
	switch c := next.Change; {
	case !next.Ready(), c.Goal == running.Renews.Passes:
		return c, false
	case running.Renews.Named:
		return c, c.Emergency
	default:
		return c, c.Renews.IsZero() || c.Renews.Named
	}
}

// RenewalInstead returns a renewal that is free to start in place of the request's change, which the cluster holds.
func RenewalInstead(r gate.Request) (_ change.Change, due bool) {
	if !r.Change.Renews.IsZero() || r.Change.Backward {
		return change.Change{}, false
	}
	for _, pending := range []decision.Pending{gated(r, nextRestart(r)), gated(r, nextByAge(r))} {
		if pending.Ready() {
			pending.Change.Renews.Passes = r.Change.Goal
			return pending.Change, true
		}
	}
	return change.Change{}, false
}

// Sparing takes the nodes that must stay out of a renewal in the group itself. They are still due afterwards.
func Sparing(c change.Change, nodes group.Inspection) change.Change {
	due := len(c.Renews.Nodes)
	if c.Kind != change.Recycle || due == 0 {
		return c
	}
	c.Renews.Nodes = slices.DeleteFunc(slices.Clone(c.Renews.Nodes), func(id string) bool { return nodes.Node(id).MustStay() != "" })
	if len(c.Renews.Nodes) < due {
		c.From = fmt.Sprintf("%d of %s", len(c.Renews.Nodes), c.From)
	}
	return c
}

// CheckRestartBehind tells of named nodes that wait for an operation which is held half way.
func CheckRestartBehind(in decision.Input, parked *state.Operation, groups []group.Live) {
	request := in.Settings.Source(settings.Restart)
	if parked == nil || in.Settings.RestartsAll || !request.Modified.After(parked.Since) {
		return
	}
	var named []string
	for _, live := range groups {
		named = append(named, group.IDs(live.ASG.Where(func(i group.Instance) bool { return i.Counts() && in.Settings.Restarts(i.ID) }))...)
	}
	// A renewal makes way for a named node by itself.
	if len(named) > 0 && (parked.Change.Kind != change.Recycle || parked.Change.Renews.IsZero()) {
		in.Found(condition.RestartWaits.With("nodes", phrase.List(named), "to", parked.Change.To, "edit", request.Edit()))
	}
}

// newFor is how long a restart is taken for one that someone is waiting on.
const newFor = 15 * time.Minute

// RejectRestart is for a group that is not enrolled. A restart does not enroll it, since the defaults would then update it too.
func RejectRestart(in decision.Input) {
	s := in.Settings
	asked := s.RestartsAll || len(s.RestartNodes) > 0
	if asked && !s.MayBeEnrolled() && in.Now.Sub(s.Source(settings.Restart).Modified) <= newFor {
		reject(in, settings.Restart, "the group is not enrolled; expected enroll to be on")
	}
}

// checkNamed rejects a new restart none of whose nodes the group has. Later on they may simply have been replaced.
func checkNamed(r gate.Request) {
	s, request := r.Settings, r.Settings.Source(settings.Restart)
	if len(s.RestartNodes) == 0 || r.Now.Sub(request.Modified) > newFor || r.History.Applied[settings.Restart] == request.Edit() {
		return
	}
	if slices.ContainsFunc(r.ASG.Instances, func(i group.Instance) bool { return s.Restarts(i.ID) }) {
		r.History.Fulfilled(s, settings.Restart)
		return
	}
	reject(r.Input, settings.Restart, "the group has no such node; expected all, or ids of its instances")
}
