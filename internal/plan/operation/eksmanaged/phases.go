package eksmanaged

import (
	"cmp"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/plan/operation"
	"github.com/nodetend/nodetend/internal/state"
)

// The phases of EKS's update. The API does not show them, so they are told from the ASG.
// https://docs.aws.amazon.com/eks/latest/userguide/managed-node-update-behavior.html
const (
	Accepted  = "accepted"
	Setup     = "setup"
	ScaleUp   = "scale-up"
	Upgrade   = "upgrade"
	ScaleDown = "scale-down"
	Rollback  = "rollback"
	// Unknown is all that can be said when the ASG from before is not known.
	Unknown = string(state.Updating)

	unseen = "unseen" // Someone else's update, before nodetend looked at it.
)

// PhaseOf is the phase of an update that EKS is running. op is nil if nodetend does not follow it. earlier is the phase last seen, if any.
func PhaseOf(op *state.Operation, live group.Live, earlier string) string {
	asg := live.ASG
	old := len(asg.Outdated())
	if op == nil || op.Before == nil {
		// That no instance is outdated is as true before the update has begun as after it.
		if old == 0 {
			return Unknown
		}
		return Upgrade
	}
	surged := asg.Sizes.Max > op.Sizes.Max
	surgeStays := surged && old > 0
	hadBegun := earlier == ScaleUp || earlier == Upgrade || earlier == Rollback
	switch {
	case asg.Template == op.Before.Template && (surgeStays || hadBegun):
		return Rollback
	case asg.Template == op.Before.Template:
		return Accepted
	case old == 0 || earlier == ScaleDown:
		return ScaleDown
	case earlier == Upgrade || live.Nodegroup.UpdateConfig.Minimal || staying(asg) < max(OldNodes(op), old):
		return Upgrade
	// EKS drains the first old node as soon as the surge is there, long before that node leaves the ASG.
	case surged && asg.InService() >= asg.Sizes.Desired:
		return Upgrade
	case surged || old < len(asg.Instances):
		return ScaleUp
	}
	return Setup
}

// OldNodes is how many nodes an update with a known start has to replace in all.
func OldNodes(op *state.Operation) int { return cmp.Or(op.OldNodes, op.Before.Sizes.Desired) }

// timedPhase is the phase as Update Finished lists it, which has fewer names.
func timedPhase(c operation.Context) string {
	last := c.Op.Timings.Current
	switch phase := PhaseOf(c.Op, c.Live(), last); {
	case c.Op.Before == nil:
		return Unknown
	case phase == Rollback || last == ScaleDown:
		return last
	case phase == Accepted:
		return Setup
	default:
		return phase
	}
}
