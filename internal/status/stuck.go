package status

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/plan"
	"github.com/nodetend/nodetend/internal/plan/operation/eksmanaged"
	"github.com/nodetend/nodetend/internal/plan/operation/removal"
	"github.com/nodetend/nodetend/internal/status/phase"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// This file finds what holds running work up.

// EKS gives up after 15 minutes of either wait.
// https://docs.aws.amazon.com/eks/latest/userguide/managed-node-update-behavior.html
const (
	joinWithin  = 5 * time.Minute
	evictWithin = 10 * time.Minute
)

// Sources answer the questions that take further reads. Only the command line has them.
type Sources interface {
	// Activities is an ASG's recent history, newest first.
	Activities(asg string) []group.Activity
	// Inspect asks the drain function. unknown is a clause that says why there is no answer.
	Inspect(machine.Order) (found group.Inspection, unknown string)
}

// Explain adds what the ASG's history and the cluster say. It asks nothing about a group that is full and has no work under way.
func (g *Group) Explain(s plan.Snapshot, sources Sources) {
	live, found := s.Subject()
	switch {
	case !found || g.Live == nil:
	case g.Change == nil:
		g.explainShortage(s, live, sources)
	case g.Change.Phase == phase.Verifying:
		g.explainUnready(s, sources)
	case slices.Contains([]phase.Phase{phase.ScaleUp, phase.Upgrade, phase.Updating, phase.CreatingNew, phase.AddingNodes}, g.Change.Phase):
		g.explainUpdate(s, live, sources)
	}
}

func launchesStuck(activities []group.Activity, asg group.ASG) *condition.Condition {
	if asg.Suspends("Launch") != "" && len(asg.Members()) < asg.Sizes.Desired {
		return condition.LaunchesStuck.With("suspended", true)
	}
	if failures := group.LaunchFailures(activities, asg); len(failures) > 0 {
		return condition.LaunchesStuck.With("failures", strings.Join(failures, " "))
	}
	return nil
}

func (g *Group) explainUpdate(s plan.Snapshot, live group.Live, sources Sources) {
	growing := live.ASG
	replacement, replacing := s.State.ReplacementIn(s.Groups)
	if replacing {
		growing = replacement.ASG
	}
	if growing.Name == "" {
		return
	}
	activities, moved := sources.Activities(growing.Name), g.Change.Since
	if len(activities) > 0 && activities[0].Started.After(moved) {
		moved = activities[0].Started
	}
	if stuck := launchesStuck(activities, growing); stuck != nil {
		g.dropLaunchIssue(s)
		g.Stop(stuck)
	}
	if g.Change.Phase == phase.ScaleUp || g.Change.Phase == phase.Upgrade {
		g.explainOldNodes(live.ASG, s.Now.Sub(moved), sources)
	}
	if s.Now.Sub(moved) >= joinWithin && g.Change.Unknown == "" {
		g.explainNewNodes(growing, activities, sources)
	}
}

// explainOldNodes names what keeps EKS from evicting pods. still is for how long no node has come or gone.
func (g *Group) explainOldNodes(asg group.ASG, still time.Duration, sources Sources) {
	old := group.IDs(asg.Where(func(i group.Instance) bool { return i.Counts() && i.Template != asg.Template }))
	if len(old) == 0 {
		return
	}
	found, unknown := sources.Inspect(machine.Order{Instances: old[:min(len(old), group.MostInspected)]})
	draining, holds := g.Change.Phase == phase.Upgrade, found.Obstacles
	if draining && still >= evictWithin {
		holds = slices.Concat(holds, found.Holding)
	}
	switch {
	case unknown != "" && draining:
		g.Change.Unknown = "Whether a budget or a pod holds the update is not known, because " + unknown + "."
	case len(holds) > 0:
		g.Stop(condition.EvictionsStuck.With("findings", phrase.Clauses(gravest(holds))))
	case draining:
		g.Change.WaitsFor = gravest(found.Holding)
	}
}

// explainNewNodes names the instances that have come up and are no Ready nodes, as those of a bad AMI are not.
func (g *Group) explainNewNodes(asg group.ASG, activities []group.Activity, sources Sources) {
	fresh := group.IDs(asg.Where(func(i group.Instance) bool {
		launched := func(a group.Activity) bool { return a.Launched == i.ID && !a.Started.Before(g.Change.Since) }
		return i.InService() && (g.Change.Phase == phase.AddingNodes || i.Template == asg.Template) && slices.ContainsFunc(activities, launched)
	}))
	if len(fresh) == 0 {
		return
	}
	found, unknown := sources.Inspect(machine.Order{Instances: fresh})
	if unknown != "" {
		g.Change.Unknown = "Whether the new nodes have joined the cluster is not known, because " + unknown + "."
	} else if absent := slices.DeleteFunc(fresh, func(id string) bool { return found.Node(id).Ready }); len(absent) > 0 {
		g.Stop(condition.NewNodesNotReady.With("instances", absent))
	}
}

func (g *Group) explainUnready(s plan.Snapshot, sources Sources) {
	if workloads := eksmanaged.Moved(s.State.Operation); len(workloads) > 0 {
		found, _ := sources.Inspect(machine.Order{Workloads: workloads})
		g.Change.WaitsFor = gravest(found.Waiting)
	}
}

// explainOwnWork adds what nodetend has stored about its own work, and so takes no read.
func (g *Group) explainOwnWork(s plan.Snapshot, action plan.Action) {
	op, drain := s.State.Operation, cmp.Or(s.State.Removal.Drain, s.State.Standby.Removal.Drain)
	switch {
	case op == nil:
	case action.Step == machine.Done && action.State.Operation != nil && g.NeedsPerson:
		g.State = Blocked // The operation has said why it can only rest.
	case drain != nil && len(drain.Blockers) > 0:
		timeout := op.InForce(s.Settings).DrainTimeout
		if s.Now.Sub(drain.ProgressAt) < timeout/3 {
			g.Change.WaitsFor = drain.Blockers
			return
		}
		g.Stop(condition.DrainStuck.With("since", drain.ProgressAt, "deadline", drain.ProgressAt.Add(timeout),
			"findings", phrase.Clauses(gravest(drain.Blockers))))
	}
}

func gravest(findings []string) []string { return findings[:min(len(findings), removal.MostBlockers)] }
