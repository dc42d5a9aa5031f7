// Package review adds to a decision's conditions those that need no rule to act: they follow from the group and its stored state
// as the decision leaves them. It sends no notice, since each has had one, or is plain to see.
package review

import (
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/operation/removal"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// Group is a group after a decision.
type Group struct {
	Now      time.Time
	Ref      group.Ref
	Settings settings.Settings
	// Live is zero unless Found is set.
	Live  group.Live
	Found bool
	// Before and After are the stored state on either side of the decision.
	Before, After *state.State
	Pending       decision.Pending
	// Resting is set if the decision has found nothing to do, and has no notice to send.
	Resting bool
}

// Review completes the set.
func (g Group) Review(set *condition.Set) {
	if g.Found {
		g.show(set)
	}
	set.Describe(g.context()...)
}

func (g Group) show(set *condition.Set) {
	g.health(set)
	g.rejections(set)
	g.unfinished(set)
	if g.Settings.MayBeEnrolled() && g.Live.ASG.Name != "" && !g.Before.Operation.ReplacesNodes() {
		g.held(set)
		g.unwantedNodes(set)
		set.Show(g.othersFailure())
	}
	set.Show(g.Shortage(g.After.Baseline.ShortSince))
}

// context are the arguments that any condition of the group may use.
func (g Group) context() []any {
	args := []any{"group", g.Ref, "cluster", g.Ref.Cluster, "dryRun", g.Settings.DryRun}
	for _, pause := range g.Settings.Sources(settings.Paused) {
		if settings.Holds(pause.Value) > settings.Holds(settings.PausedUpdates) && !settings.Applying(pause.Value) {
			args = append(args, "pausedAt", g.Settings.Level(pause))
		}
	}
	switch left := g.After.Leftover.Nodes; {
	case left == nil:
	case g.Settings.Drain:
		args = append(args, "drainTo", phrase.Count(left.Wanted, "node"))
	default:
		args = append(args, "keptOver", left.Wanted)
	}
	return args
}

func (g Group) health(set *condition.Set) {
	nodegroup := g.Live.Nodegroup
	if unhealthy := Unhealthy(g.Live); unhealthy != nil {
		set.Show(unhealthy)
	} else if nodegroup.Status == group.CreateFailed || nodegroup.Status == group.DeleteFailed {
		set.Show(condition.GroupFailed.With("status", nodegroup.Status, "nodegroup", nodegroup.Name))
	}
}

// Unhealthy says what is wrong with the group itself, or returns nil.
func Unhealthy(live group.Live) *condition.Condition {
	if live.Trouble() == "" {
		return nil
	}
	// EKS's messages name instances and requests, so only the codes tell one cause from another.
	var codes []string
	for _, issue := range live.Nodegroup.Issues {
		codes = append(codes, issue.Code)
	}
	if live.MissingASG() {
		codes = []string{"missing"}
	}
	return condition.Unhealthy.With("trouble", phrase.Sentence(live.Trouble()), "remedy", phrase.Sentence(live.Remedy()),
		"issues", slices.Compact(slices.Sorted(slices.Values(codes))), "nodegroup", live.Nodegroup.Name)
}

func (g Group) rejections(set *condition.Set) {
	rejections := g.Settings.Rejections
	if g.Settings.MayBeEnrolled() {
		rejections = slices.Concat(rejections, g.Settings.BadDefaults())
	}
	for _, r := range rejections {
		set.Show(decision.Unusable(g.Settings, condition.SettingsArea, r))
	}
}

// unfinished finds what nodetend itself has left half done.
func (g Group) unfinished(set *condition.Set) {
	for _, p := range g.Settings.Sources(settings.Paused) {
		if g.Settings.Enroll && settings.Applying(p.Value) {
			set.Show(condition.ApplyCutOff.With("parameter", p.Name).From(p.Modified))
		}
	}
	if g.After.Operation == nil {
		set.Show(removal.Remover{Removal: &g.After.Removal}.Left())
	}
	// The mark stays until an execution ends well, which in mid-update may be hours after the next one has taken over.
	if condition.Told(g.Before.Notified.Told).Has(condition.StepFailed) && g.Before.Operation == nil && !g.Resting {
		set.Show(condition.StepFailed.With("earlier", true))
	}
}
