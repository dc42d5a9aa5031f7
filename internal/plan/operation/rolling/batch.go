package rolling

import (
	"slices"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/operation"
	"github.com/nodetend/nodetend/internal/plan/operation/removal"
	"github.com/nodetend/nodetend/internal/state"
)

func (r *Recycle) grow(c operation.Context, nodes int, why string) decision.Result {
	to := c.ASG.Sizes
	to.Desired, to.Max = to.Desired+nodes, to.Max+nodes
	// The batch bypasses EKS, whose own copy of the sizes would keep it after the shrink.
	step := machine.AddNodes
	if c.Group.SelfManaged {
		step = machine.Scale
	}
	return c.Resize(state.ForOperation, step, to, "%s, so the group first grows by %d", why, nodes)
}

func (r *Recycle) grown(c operation.Context) {
	before, after := c.Answer.Before, c.Answer.After()
	if r.Batch == nil {
		r.Batch = &state.RecycleBatch{Before: before}
		// The listing may have the batch's own nodes already, but not in service.
		serving := c.ASG.Where(group.Instance.InService)
		if !slices.ContainsFunc(serving, r.Launching.Outdated) {
			r.Skew = max(skew(c.ASG.Zones, serving), 1)
		}
	} else {
		r.Batch.Widened = true
		if before.Max != r.Batch.Written.Max {
			r.Batch.Before.Max = before.Max
		}
	}
	r.Batch.Nodes += after.Desired - before.Desired
	r.Batch.Written, r.Batch.WrittenAt = after, c.Answer.At
	c.Op.Enter(state.AwaitingReady, c.Now)
}

func (r *Recycle) shrunk(c operation.Context) {
	r.Batch = nil
	if c.Removal.Active() {
		c.Removal.Lowered = c.Now
	}
	if !c.Op.Phase.Undoing() {
		c.Op.Enter(state.Removing, c.Now)
	}
}

// sizes are the group's without the batch. What an autoscaler has added stays, and so does a size that someone has set.
func (r *Recycle) sizes(c operation.Context) group.Sizes {
	live, batch := c.ASG.Sizes, r.Batch
	if batch == nil {
		return live
	}
	floor := batch.Before.Desired
	if live.Desired != batch.Written.Desired {
		// An autoscaler adds to what it finds. Terraform and the console name the number that they want.
		for _, change := range c.SizeChanges(batch.WrittenAt) {
			if change.Call == group.UpdateGroup && change.To != batch.Written {
				floor = change.To.Desired
			}
		}
	}
	sizes := group.Sizes{Min: live.Min, Desired: max(live.Desired-batch.Nodes, min(live.Desired, floor), live.Min), Max: live.Max}
	if live.Max == batch.Written.Max {
		sizes.Max = max(batch.Before.Max, sizes.Desired)
	}
	return sizes
}

// Capacity implements operation.Strategy.
func (r *Recycle) Capacity(c operation.Context) operation.Capacity {
	return operation.Capacity{Group: c.Live(), Sizes: r.sizes(c)}
}

// Raised implements operation.Strategy.
func (r *Recycle) Raised(c operation.Context, request *state.SizeCall, written group.Sizes) {
	if r.Batch != nil {
		r.Batch.Before, r.Batch.Written, r.Batch.WrittenAt = request.After(), written, c.Now
	}
}

// takeBack removes the batch's worth of nodes again. It returns neither a step nor an error when there is no batch left.
func (r *Recycle) takeBack(c operation.Context, goal removal.Goal) (decision.Result, error) {
	live := c.ASG.Sizes
	goal.Target, goal.Drain, goal.Stay = r.sizes(c), true, r.Stay
	removes := goal.Target.Desired < min(live.Desired, len(c.ASG.Members()))
	if !removes && c.Removal.Drain != nil {
		r.DrainCutShort = true
	}
	if goal.Target == live {
		r.shrunk(c)
		return decision.Result{}, nil
	}
	if removes {
		if result, err := c.Removal.Prepare(c.Input, goal); result.HasStep() || err != nil {
			return result, err
		}
	} else if c.Removal.Active() {
		// The nodes that were being drained are staying.
		if result := c.Removal.Finish(c.Input); result.HasStep() {
			return result, nil
		}
	}
	result := c.Resize(state.ForOperation, machine.Shrink, goal.Target, "the batch is over: %v to %v", live, goal.Target)
	result.Order.MembersHash = c.ASG.MembersHash()
	return result, nil
}

// removable counts the outdated nodes that can go without emptying a zone that had a node before.
func (r *Recycle) removable(c operation.Context) int {
	old, home := len(c.ASG.Where(r.Launching.Outdated)), c.Op.Before.Zones
	if r.sizes(c).Desired < len(home) {
		return old
	}
	for _, zone := range c.ASG.Occupied() {
		if slices.Contains(home, zone) && len(c.ASG.Where(func(i group.Instance) bool { return i.Zone == zone && r.Launching.Current(i) })) == 0 {
			old--
		}
	}
	return old
}

// toLevel is the size of a last batch that evens out the zones, or 0. New nodes need not land where the old ones were,
// and the ASG would rebalance without draining. It stops once a batch has not helped, as when a zone has no capacity.
func (r *Recycle) toLevel(asg group.ASG) int {
	nodes := skew(asg.Zones, asg.Members())
	unevenBefore := r.Skew > 0 && nodes >= r.Skew
	if unevenBefore || asg.Suspends("AZRebalance") != "" {
		return 0
	}
	return nodes
}

// skew is how many nodes must change zone for no two zones to differ by more than one.
func skew(zones int, nodes []group.Instance) int {
	zones = max(zones, 1)
	counts := map[string]int{}
	for _, i := range nodes {
		counts[i.Zone]++
	}
	least, most := len(nodes)/zones, (len(nodes)+zones-1)/zones
	over, under := 0, least*(zones-len(counts))
	for _, count := range counts {
		over, under = over+max(0, count-most), under+max(0, least-count)
	}
	return max(over, under)
}
