package bluegreen

import (
	"maps"
	"slices"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/operation"
	"github.com/nodetend/nodetend/internal/plan/operation/removal"
	"github.com/nodetend/nodetend/internal/state"
)

// This file gets the new nodes into the zones that the pods need. An ASG spreads its nodes evenly, but chooses which zones get the odd
// ones, and a pod with a volume can't follow it there.

// matchZones fills every zone up to the old half's fullest, if the pods have no room otherwise, and then drops the spare nodes.
// That is before any pod moves, so that none moves twice.
func (s paired) matchZones(c operation.Context) (decision.Result, error) {
	had, has := byZone(c.ASG), byZone(c.Replacement.ASG)
	fullest := slices.Max(append(slices.Collect(maps.Values(had)), 0))
	if s.Spare > 0 {
		return s.dropSpare(c.On(c.Replacement), func(i group.Instance) bool { return had[i.Zone] < fullest })
	}
	if result := c.Removal.Finish(c.About(c.Replacement)); result.HasStep() {
		return result, nil
	}
	to := c.Replacement.ASG.Sizes
	spare := fullest*c.Replacement.ASG.Zones - to.Desired
	lacking := slices.ContainsFunc(c.ASG.Occupied(), func(zone string) bool { return has[zone] < had[zone] })
	if s.ZonesMatched || !lacking || spare <= 0 {
		return decision.Result{}, nil
	}
	order := machine.Order{Instances: group.IDs(c.ASG.Members()), CheckRoom: true, Standby: true}
	found, result, err := removal.Inspect(c.Input, order, "the new nodes are in other zones, where the pods may have no room")
	if result.HasStep() || err != nil || found.NoRoom == "" {
		return result, err
	}
	to.Desired, to.Max, s.AddingSpare = to.Desired+spare, to.Max+spare, true
	return c.On(c.Replacement).Resize(state.ForOperation, machine.AddNodes, to, "%s, so each zone gets spare nodes", found.NoRoom), nil
}

// spareAdded takes in that call. The new nodes get their own time to start.
func (r *Replacement) spareAdded(c operation.Context) {
	r.Spare, r.ZonesMatched, r.NewReady = c.Answer.After().Desired-c.Answer.Before.Desired, true, false
	c.Op.Enter(state.Surging, c.Now)
}

func (s paired) dropSpare(c operation.Context, mayGo func(group.Instance) bool) (decision.Result, error) {
	to := withoutSpare(c.ASG.Sizes, s.Spare)
	goal := removal.Goal{For: state.ForSurplus, Target: to, Drain: true, Only: mayGo, Spares: true}
	if result, err := c.Removal.Prepare(c.Input, goal); result.HasStep() || err != nil {
		return result, err
	}
	result := c.Resize(state.ForOperation, machine.Shrink, to, "the zones that the pods need have their nodes")
	result.Order.MembersHash = c.ASG.MembersHash()
	return result, nil
}

func withoutSpare(sizes group.Sizes, spare int) group.Sizes {
	sizes.Desired, sizes.Max = sizes.Desired-spare, max(sizes.Max-spare, 1)
	return valid(sizes)
}

func byZone(asg group.ASG) map[string]int {
	nodes := map[string]int{}
	for _, i := range asg.Members() {
		nodes[i.Zone]++
	}
	return nodes
}
