package pair

import (
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/operation/removal"
	"github.com/nodetend/nodetend/internal/state"
)

const (
	// tagAgain spaces the tries at tags that AWS refuses.
	tagAgain = time.Hour
	// newFor is how long a new group with nodes may be one that a tool has made in place of the half in use.
	newFor = 10 * time.Minute
)

// Keeper looks after the standby, while no switch is under way. Its inputs are about the half in use.
type Keeper struct{ *state.Standby }

// Remover empties the standby.
func (k Keeper) Remover() removal.Remover {
	return removal.Remover{Removal: &k.Removal, OfStandby: true}
}

// Mark gives each node group the tags of its part, and takes what is ours off one that has stopped being the standby.
// It needs no parameter, so a pair that is given up is left as two ordinary groups.
func (k Keeper) Mark(in decision.Input, h Halves, groups []group.Live) decision.Result {
	if in.Settings.DryRun {
		return decision.Result{}
	}
	// A switch that was undone while the cluster could not be reached has left its cordons and protection on the other half.
	for _, live := range groups {
		if live.Nodegroup.Name == k.Name || live.Leaving() {
			continue
		}
		result := k.Remover().Release(in.About(live))
		if result.HasStep() {
			return result
		}
	}
	isOther := func(name string) bool {
		return slices.ContainsFunc(h.Others, func(l group.Live) bool { return l.Nodegroup.Name == name })
	}
	if k.Name != "" && !isOther(k.Name) {
		if result := k.forget(in, groups); result.HasStep() || k.Name != "" {
			return result
		}
	}
	for _, live := range groups {
		if live.ASG.IsStandby() && !live.Leaving() && !isOther(live.Nodegroup.Name) {
			return k.tag(in.About(live), live.ASG.AsInUse(live.ASG), "is no standby, so Cluster Autoscaler may size it")
		}
	}
	if !in.Settings.Enroll || h.Standby.ASG.Name == "" {
		return decision.Result{}
	}
	k.Name = h.Standby.Nodegroup.Name
	if tags := h.Standby.ASG.AsStandby(); !tags.IsZero() && in.Settings.Stopped() == "" && isSpare(h.InUse, h.Standby) {
		return k.tag(in.About(h.Standby), tags, "is the standby, which Cluster Autoscaler must not grow")
	}
	k.TagsRefused = nil
	in.Ended(condition.TagsRefused)
	return decision.Result{}
}

// isSpare reports whether the standby is sure to be meant as one, so that it may be hidden.
func isSpare(inUse, standby group.Live) bool {
	mayTakeOver := standby.ASG.HasNodes() && isNew(standby.ASG) && !standby.ASG.IsStandby()
	needed := standby.ASG.HasNodes() && !inUse.Nodegroup.Status.Idle()
	return standby.Nodegroup.Status.Idle() && !needed && standby.ASG.Operator == "" && !mayTakeOver
}

func isNew(asg group.ASG) bool { return asg.ReadAt.Sub(asg.Created) < newFor }

func (k Keeper) forget(in decision.Input, groups []group.Live) decision.Result {
	i := slices.IndexFunc(groups, func(l group.Live) bool { return l.Nodegroup.Name == k.Name && !l.Leaving() && l.ASG.Name != "" })
	if i >= 0 && k.Removal.Unfinished() {
		if result := k.Remover().Finish(in.About(groups[i])); result.HasStep() || k.Removal.Unfinished() {
			return result
		}
	}
	*k.Standby = state.Standby{TagsRefused: k.TagsRefused}
	in.Ended(condition.StandbyNotDrained)
	return decision.Result{}
}

func (k Keeper) tag(in decision.Input, tags group.Retag, why string) decision.Result {
	if err := in.Answer.Refusal(); err != nil && in.Answer.Step == machine.Tag {
		k.TagsRefused = state.Because("", "%v", err).Till(in.Now.Add(tagAgain))
	}
	if refused := k.TagsRefused; refused != nil && in.Now.Before(refused.Until) {
		in.Found(condition.TagsRefused.With("nodegroup", in.Group.Name, "error", refused.Message))
		return decision.Result{}
	}
	return in.Act(state.Anyone, machine.Tag, machine.Order{Tags: tags}, "%s %s", in.Group.Name, why)
}

// LookAgain lists the moments at which something is tried again.
func (k Keeper) LookAgain() []time.Time {
	moments := []time.Time{k.Removal.RetryAt}
	for _, reason := range []*state.Reason{k.TagsRefused, k.Staying, k.Removal.Refused} {
		if reason != nil {
			moments = append(moments, reason.Until)
		}
	}
	return moments
}
