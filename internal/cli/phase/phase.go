// Package phase infers how far a change of a group's nodes has come. EKS reports no
// phase and no progress, so they are read off the ASG, against its shape from before.
package phase

import (
	"github.com/nodetend/nodetend/internal/group"
	"github.com/nodetend/nodetend/internal/rules"
	"github.com/nodetend/nodetend/internal/rules/baseline"
	"github.com/nodetend/nodetend/internal/rules/removal"
	"github.com/nodetend/nodetend/internal/rules/rollout"
)

// Phase is one stretch of a change. It is empty when nothing is under way.
type Phase string

// The phases of an update by EKS.
const (
	Accepted  Phase = "accepted"
	Setup     Phase = "setup"
	ScaleUp   Phase = "scale-up"
	Upgrade   Phase = "upgrade"
	ScaleDown Phase = "scale-down"
	Rollback  Phase = "rollback"
	// Updating is all that can be said when the shape from before is not known.
	Updating Phase = "updating"
)

// The phases of nodetend's own work.
const (
	Configuring  Phase = "configuring"
	Resizing     Phase = "resizing"
	CreatingTwin Phase = "creating twin"
	AddingNodes  Phase = "adding nodes"
	Draining     Phase = "draining"
	DeletingOld  Phase = "deleting old"
	Undoing      Phase = "undoing"
	Tidying      Phase = "tidying"
)

// Progress is a phase, and how many of the nodes have been replaced. Total is 0 if that is not known.
type Progress struct {
	Phase    Phase `json:"phase"`
	Replaced int   `json:"replaced"`
	Total    int   `json:"total"`
}

// Of is the progress of whatever is under way in a group. earlier is the phase last seen, if any.
func Of(s rules.Snapshot, live group.Live, earlier Phase) Progress {
	state, run := s.State, s.State.Rollout.Run
	switch {
	case state.Reshape.Twin != nil:
		return replacement(s)
	case run != nil && run.Method == rollout.Recycle:
		return recycle(state)
	case run != nil && run.Pacing:
		return Progress{Phase: Configuring}
	case state.Edits.Sending != nil:
		return Progress{Phase: Resizing}
	case run != nil && state.Surplus.Watch != nil:
		return Update(state.Surplus.Watch.Baseline, live.ASG, earlier)
	case run != nil || live.Nodegroup.Status == group.Updating:
		return Update(nil, live.ASG, earlier)
	case state.Removal.Preparing(removal.Edit):
		return Progress{Phase: Draining}
	case state.Removal.Active():
		return Progress{Phase: Tidying}
	}
	return Progress{}
}

// Update is the progress of an update by EKS. before may be nil.
func Update(before *baseline.Shape, asg group.ASG, earlier Phase) Progress {
	old := len(asg.Outdated())
	oldInService := len(asg.Where(func(i group.Instance) bool { return i.InService() && i.Template != asg.Template }))
	if before == nil {
		// That no instance is outdated is as true before the update has begun as after it.
		if old == 0 {
			return Progress{Phase: Updating}
		}
		return Progress{Phase: Upgrade}
	}
	total, surged := before.Sizes.Desired, asg.Sizes.Max > before.Sizes.Max
	p := Progress{Total: total}
	switch {
	case asg.Template == before.Template && (surged && old > 0 || earlier == Setup || earlier == ScaleUp || earlier == Upgrade || earlier == Rollback):
		p.Phase = Rollback
	case asg.Template == before.Template:
		p.Phase = Accepted
	case old == 0:
		p.Phase, p.Replaced = ScaleDown, total
	case oldInService < max(total, old) || earlier == Upgrade:
		p.Phase, p.Replaced = Upgrade, max(total-oldInService, 0)
	case surged || old < len(asg.Instances):
		p.Phase = ScaleUp
	default:
		p.Phase = Setup
	}
	return p
}

// replacement counts a node as replaced once the twin has one in service for it.
func replacement(s rules.Snapshot) Progress {
	old, twin := s.State.Halves(s.Groups)
	record := s.State.Reshape.Twin
	p := Progress{Total: record.Sizes.Desired, Replaced: min(twin.ASG.InService(), record.Sizes.Desired)}
	switch {
	case record.Failure != "":
		return Progress{Phase: Undoing}
	case old.Leaving():
		p.Phase = DeletingOld
	case s.State.Removal.Active():
		p.Phase = Draining
	case twin.Nodegroup.Status.Idle():
		p.Phase = AddingNodes
	default:
		p.Phase = CreatingTwin
	}
	return p
}

func recycle(state rules.State) Progress {
	recycling := state.Reshape.Recycling
	switch {
	case recycling != nil && recycling.Failure != "":
		return Progress{Phase: Undoing}
	case recycling == nil || recycling.Batch == nil && !state.Removal.Active():
		return Progress{Phase: Configuring}
	case recycling.Batch == nil:
		return Progress{Phase: Tidying}
	}
	batch := recycling.Batch
	p := Progress{Phase: AddingNodes, Total: max(batch.Before.Desired, batch.Outdated)}
	if p.Replaced = p.Total - batch.Outdated; state.Removal.Active() {
		p.Phase = Draining
	}
	return p
}
