// Package phase says how far a change of a group's nodes has come. nodetend's own work has its phase stored.
// EKS reports none, so that of its updates is read off the ASG, against its shape from before.
package phase

import (
	"cmp"
	"slices"

	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/plan"
	"github.com/nodetend/nodetend/internal/plan/operation/eksmanaged"
	"github.com/nodetend/nodetend/internal/state"
)

// Phase is one stretch of a change. It is empty when nothing is under way.
type Phase string

// The phases of an update by EKS.
const (
	Accepted  Phase = eksmanaged.Accepted
	Setup     Phase = eksmanaged.Setup
	ScaleUp   Phase = eksmanaged.ScaleUp
	Upgrade   Phase = eksmanaged.Upgrade
	ScaleDown Phase = eksmanaged.ScaleDown
	Rollback  Phase = eksmanaged.Rollback
	// Updating is all that can be said when the shape from before is not known.
	Updating = Phase(eksmanaged.Unknown)
)

// The phases of nodetend's own work.
const (
	Configuring Phase = "configuring"
	Resizing    Phase = "resizing"
	CreatingNew Phase = "creating twin"
	AddingNodes Phase = "adding nodes"
	Draining    Phase = "draining"
	DeletingOld Phase = "deleting old"
	Undoing     Phase = "undoing"
	Tidying     Phase = "tidying"
	Verifying   Phase = "verifying"
)

// All lists the phases.
var All = []Phase{
	Accepted, Setup, ScaleUp, Upgrade, ScaleDown, Rollback, Updating,
	Configuring, Resizing, CreatingNew, AddingNodes, Draining, DeletingOld, Undoing, Tidying, Verifying,
}

// Progress is a phase, and how many of the nodes have been replaced. Total is 0 if that is not known.
type Progress struct {
	Phase    Phase `json:"phase"`
	Replaced int   `json:"replaced"`
	Total    int   `json:"total"`
}

// Of is the progress of whatever is under way in a group. earlier is the phase last seen, if any.
func Of(s plan.Snapshot, live group.Live, earlier Phase) Progress {
	op := s.State.Operation
	switch {
	case s.State.Ledger.Sending != nil:
		return Progress{Phase: Resizing}
	case op == nil && live.Nodegroup.Status == group.Updating:
		return Update(nil, live, earlier)
	case op == nil && s.State.Removal.Active():
		return Progress{Phase: Tidying}
	case op == nil:
		return Progress{}
	case op.Phase == state.Updating || op.Phase == state.Shrunk:
		return Update(op, live, cmp.Or(earlier, Phase(op.Timings.Current)))
	case op.Phase.Undoing():
		return Progress{Phase: Undoing}
	}
	p := Progress{Phase: names[op.Phase]}
	switch {
	case op.Phase == state.Preparing:
	case op.Change.Kind == change.Replace:
		return replacement(s, op, p)
	case op.Change.Kind == change.Switch:
		p.Total = cmp.Or(op.OldNodes, op.Sizes.Desired)
		p.Replaced = max(0, p.Total-len(live.ASG.Members()))
	case op.Change.Kind == change.Recycle && !op.Change.Renews.IsZero():
		p.Total = len(op.Change.Renews.Nodes)
		p.Replaced = p.Total - len(live.ASG.Where(op.Change.Renews.Replaces))
	case op.Change.Kind == change.Recycle:
		template := live.ASG.Template
		if template.ID != "" {
			template = s.State.History.Launch.Template // It has the number of $Latest or $Default.
		}
		old := len(live.ASG.Where(change.Outdated(live.ASG, template)))
		p.Total = max(op.OldNodes, old)
		p.Replaced = p.Total - old
	}
	return p
}

var names = map[state.Phase]Phase{
	state.Preparing: Configuring, state.Surging: AddingNodes, state.AwaitingReady: AddingNodes, state.Draining: Draining,
	state.Removing: Tidying, state.Repairing: Tidying, state.CleaningUp: Tidying, state.Verifying: Verifying,
}

// Update is the progress of an update by EKS. op is nil if nodetend does not follow it.
// A node counts as replaced once it is leaving, and the group has another in service.
func Update(op *state.Operation, live group.Live, earlier Phase) Progress {
	p, asg := Progress{Phase: Phase(eksmanaged.PhaseOf(op, live, string(earlier)))}, live.ASG
	if op == nil || op.Before == nil {
		return p
	}
	p.Total = eksmanaged.OldNodes(op)
	if p.Phase == Accepted || p.Phase == Rollback {
		return p
	}
	old := len(asg.Where(func(i group.Instance) bool { return i.Counts() && i.Template != asg.Template }))
	p.Total = max(p.Total, old)
	lacking := max(0, min(p.Total, asg.Sizes.Desired)-asg.InService())
	p.Replaced = max(0, p.Total-old-lacking)
	return p
}

// replacement counts a node as replaced once its pods have left it, and are Ready elsewhere.
func replacement(s plan.Snapshot, op *state.Operation, p Progress) Progress {
	var fresh group.Live
	if i := slices.IndexFunc(s.Groups, func(l group.Live) bool { return l.Nodegroup.Name == op.Replacement }); i >= 0 {
		fresh = s.Groups[i]
	}
	p.Total = cmp.Or(op.OldNodes, op.Sizes.Desired)
	switch drain := s.State.Removal.Drain; {
	case op.Phase == state.Removing:
		p.Phase, p.Replaced = DeletingOld, p.Total
	case op.Phase == state.Draining && drain != nil:
		p.Replaced = min(drain.Emptied, p.Total)
	case op.Replacement != "" && !fresh.Nodegroup.Status.Idle() && op.Phase != state.Draining:
		p.Phase = CreatingNew
	}
	return p
}
