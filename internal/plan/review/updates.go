package review

import (
	"slices"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// This file is about the next change of nodes, and about what failed ones have left.

// held shows what holds the next change.
func (g Group) held(set *condition.Set) {
	why := g.Pending.Why
	// A gate that is asked earlier, such as a pause, hides the failed tries.
	tries := g.After.History.TriesAt(g.Pending.Change.Goal)
	if tries.Counted() > 0 && why != nil && !why.Is(condition.Denied) && g.After.Parked == nil {
		set.Show(g.failed(tries))
		return
	}
	// The parameter that is at fault says more than the hold that follows from it.
	isRejection := func(c *condition.Condition) bool { return c.Is(condition.SettingRejected) }
	if why != nil && why.Severity(g.Now) == condition.Rejected && slices.ContainsFunc(set.Standing(), isRejection) {
		why = nil
	}
	set.Show(why)
	left := g.After.Leftover.Nodes
	if why.Severity(g.Now) == "" && left != nil && g.Settings.Drain && !g.After.Ledger.GivenUp.Retried() && g.Resting {
		set.Show(condition.ExtraNodesLeft.With("wanted", left.Wanted))
	}
}

func (g Group) failed(tries state.Tries) *condition.Condition {
	failed := condition.TriesFailed.With("to", g.Pending.Next, "why", tries.Why)
	if c := g.Pending.Change; !c.Backward && tries.Code != state.PodEvictionFailure && tries.Build != "" {
		failed = failed.And("suspect", release.Label(c.Release))
	}
	switch {
	case tries.CostNodes:
		return failed.And("costNodes", true)
	case tries.Spent():
		return failed.And("spent", tries.Counted())
	}
	return failed.And("try", tries.Counted(), "tries", state.MostTries)
}

// othersFailure finds someone else's failed update of which EKS has taken back every node.
func (g Group) othersFailure() *condition.Condition {
	f := g.After.History.TheirFailure
	if f == nil || g.Settings.Denies(f.Release) || g.Pending.Ready() || g.Live.Nodegroup.Status == group.Updating {
		return nil
	}
	if len(g.After.History.Partial.Nodes(g.Live.ASG)) > 0 {
		return nil
	}
	return condition.OthersUpdateFailed.With("why", f.Why)
}

// unwantedNodes finds nodes that run a denied release, or that a failed update has left.
func (g Group) unwantedNodes(set *condition.Set) {
	running := g.Live.Nodegroup.Release
	switch {
	case g.Pending.Ready(), g.Live.Nodegroup.Status == group.Updating && g.Before.Ledger.Sending == nil:
	case g.Settings.Denies(running):
		set.Show(condition.RunsDenied.With("to", release.Label(running)).And(g.nextStep(running)...))
	case g.After.History.Partial.In(g.Live.ASG):
		set.Show(g.leftByFailure())
	}
	for _, c := range set.Standing() {
		if name := c.Args["denied"]; name != "" {
			*c = *c.And(g.nextStep(name)...)
		}
	}
}

func (g Group) leftByFailure() *condition.Condition {
	partial := g.After.History.Partial
	name, instances := partial.Change.Release, partial.Nodes(g.Live.ASG)
	nodes := []any{"to", partial.Change.To, "nodes", phrase.Count(len(instances), "node"), "instances", instances}
	switch {
	case len(instances) == 0 && g.Settings.Denies(name):
		return condition.LaunchesDenied.With("to", release.Label(name)).And(g.nextStep(name)...)
	case len(instances) == 0:
	case partial.Survived != "":
		return condition.NodesNotTakenBack.With(nodes...)
	case g.Settings.Denies(name):
		return condition.DeniedNodesLeft.With(nodes...).And(g.nextStep(name)...)
	case partial.Theirs && g.Pending.Next == "":
		return condition.OthersUpdateHalfDone.With(nodes...)
	}
	return nil
}

// nextStep are the arguments that say how to get the group off a denied release.
func (g Group) nextStep(denied string) []any {
	back := g.Pending
	switch {
	case back.Change.Backward:
	case WayBack(g.Before, g.Settings, g.Live.Nodegroup, denied).Last() == "":
		return []any{"choose", true}
	default:
		return []any{"rollback", release.Label(denied)}
	}
	for _, pause := range g.Settings.Sources(settings.Paused) {
		if settings.Holds(pause.Value) > 0 {
			return []any{"held", back, "resume", g.Settings.Level(pause)}
		}
	}
	stuck := back.Why.Severity(g.Now) != "" || back.Why.Is(condition.TryLater)
	return []any{"held", back, "stuck", stuck, "underway", !stuck}
}
