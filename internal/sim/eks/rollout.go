package eks

import (
	"fmt"
	"slices"

	"github.com/nodetend/nodetend/internal/sim/autoscaling"
)

// rollout carries a version update through its phases.
type rollout struct {
	*Update
	asg     *autoscaling.Group
	options *Options
	force   bool

	batch   int   // nodes replaced at a time
	minimal bool  // the MINIMAL strategy: no surge
	waiting *wait // what the rollout needs of the instances to go on

	shrunk     bool              // someone else has lowered the sizes under EKS
	unjoined   bool              // a node of the surge has not joined the cluster
	exiting    bool              // an autoscaler is growing the group
	stepsLeft  int               // of the planned scale-down
	maxLeft    int               // of the surge, that scale-down has yet to take from max
	remembered autoscaling.Sizes // as they would be had nobody interfered with scale-down

	census   []headcount // since the last old node went
	endsWith int         // instances; set when the update ends
}

type wait struct {
	until func() bool
	then  func()
}

func (r *rollout) start() {
	g := r.Nodegroup
	r.from, r.Phase = r.asg.Template(), Setup
	if r.Software == g.Software && r.options.NoChange == NoChangeIgnored {
		r.after(r.options.Setup, r.succeed)
	} else {
		r.after(r.options.Setup, r.setUp)
	}
	g.setStatus(Updating)
	if r.running() {
		r.enter(Setup)
	}
}

func (r *rollout) setUp() {
	g := r.Nodegroup
	switch {
	case !g.asgDeletedAt.IsZero():
		r.end(Failed, g.asgNotFound())
		return
	// https://docs.aws.amazon.com/eks/latest/userguide/capacity-blocks-mng.html
	case g.CapacityType == CapacityBlock && r.asg.Sizes().Desired > 0:
		r.end(Failed, g.invalidASG("A node group with capacity type CAPACITY_BLOCK can be updated only when its desired size is 0"))
		return
	}
	r.to = g.nextCopy(r.from, r.Software)
	r.asg.SetTemplate(r.to)
	r.asg.RenewWarmPool()
	r.Before = r.asg.Sizes()
	r.batch = g.Config.batch(r.Before.Desired, r.options.RoundsDown)
	r.minimal = g.Config.Strategy == StrategyMinimal
	r.takeCensus()
	switch {
	case r.asg.Capacity() == 0 && r.Before.Desired == 0:
		r.after(r.options.Tail, r.succeed)
	case r.minimal:
		r.upgrade()
	default:
		r.scaleUp()
	}
}

func (r *rollout) scaleUp() {
	surge := r.surge()
	launches := min(surge, 2*len(r.asg.Zones))
	if r.options.SurgeGap == 0 {
		launches = 1
	}
	var raise func(n int)
	raise = func(n int) {
		r.Surge += n
		r.shift(n, n)
		if r.Surge < surge {
			r.after(r.options.SurgeGap, func() { raise(1) })
		} else {
			r.awaitNodes(r.upgrade)
		}
	}
	if r.enter(ScaleUp) {
		raise(surge - launches + 1)
	}
}

func (r *rollout) surge() int {
	zones := len(r.asg.Zones)
	least, ceiling := max(min(zones, r.Before.Desired), r.batch), max(2*zones, r.batch)
	switch r.options.Surge {
	case SurgeLeast:
		return least
	case SurgeZones:
		return max(zones, r.batch)
	case SurgeRandom:
		return least + r.Nodegroup.service.engine.Rand().IntN(ceiling-least+1)
	default:
		return ceiling
	}
}

func (r *rollout) upgrade() {
	if r.enter(Upgrade) {
		r.drainBatch()
	}
}

// drainBatch picks old nodes at random and drains them, or moves on if none is left.
func (r *rollout) drainBatch() {
	nodes := slices.DeleteFunc(r.asg.Instances(), func(i *autoscaling.Instance) bool { return !r.toReplace(i) })
	if len(nodes) == 0 {
		r.await(func() bool { return r.options.EarlyScaleDown || r.asg.Count(r.Old) == 0 }, r.oldNodesGone)
		return
	}
	r.Nodegroup.service.engine.Rand().Shuffle(len(nodes), func(a, b int) { nodes[a], nodes[b] = nodes[b], nodes[a] })
	nodes = nodes[:min(r.batch, len(nodes))]
	if missing := len(nodes) - r.added; missing > 0 && r.replacesIfNeeded() {
		// The new nodes come first, because the DEFAULT strategy never goes below the starting size.
		r.shift(missing, 0)
		r.awaitNodes(func() { r.drain(nodes) })
		return
	}
	r.drain(nodes)
}

// drain empties the nodes and then terminates them, unless their pods outlast the deadline.
func (r *rollout) drain(nodes []*autoscaling.Instance) {
	s := r.Nodegroup.service
	// A batch's drain gets the time that launching its replacements leaves.
	timings := s.scaling.Options()
	drain := r.options.Replace - timings.Launch
	if r.decrements() && !r.replacesIfNeeded() {
		drain -= timings.Terminate
	}
	earliest := s.engine.Now().Add(drain)
	full := map[*autoscaling.Instance]bool{}
	proceed := func() { r.after(earliest.Sub(s.engine.Now()), func() { r.terminate(nodes) }) }
	if s.Drain == nil && r.Nodegroup.failWith != PodEvictionFailure {
		proceed()
		return
	}

	for _, node := range nodes {
		full[node] = true
	}
	r.after(evictionDeadline, func() {
		switch {
		case len(full) == 0:
		case r.force:
			clear(full)
			proceed()
		default:
			r.failEviction(slices.DeleteFunc(slices.Clone(nodes), func(i *autoscaling.Instance) bool { return !full[i] }))
		}
	})
	if r.Nodegroup.failWith == PodEvictionFailure {
		return
	}
	for _, node := range nodes {
		s.Drain(r.Update, node, func() {
			if !full[node] {
				return
			}
			delete(full, node)
			if len(full) == 0 {
				proceed()
			}
		})
	}
}

func (r *rollout) toReplace(i *autoscaling.Instance) bool { return i.Live() && r.Old(i) }

func (r *rollout) decrements() bool { return r.options.OldNodes != Replaced && !r.minimal }

func (r *rollout) replacesIfNeeded() bool {
	return r.options.OldNodes == ReplacedIfNeeded && !r.minimal
}

func (r *rollout) terminate(nodes []*autoscaling.Instance) {
	if r.asg.Suspends(autoscaling.ProcessTerminate) {
		r.end(Failed, r.Nodegroup.invalidASG("Couldn't terminate instances in ASG as Terminate process is suspended"))
		return
	}
	lowered := r.remove(nodes, r.decrements())
	switch {
	case r.asg.Count(r.toReplace) == 0:
		r.drainBatch()
	case lowered == 0 || r.replacesIfNeeded():
		r.awaitNodes(r.drainBatch)
	default:
		r.after(r.Nodegroup.service.scaling.Options().Terminate, func() {
			r.shift(lowered, 0)
			r.awaitNodes(r.drainBatch)
		})
	}
}

// remove terminates those of the nodes that someone else has not. With
// decrement it lowers desired too, as far as EKS had raised it and min
// allows, and returns by how much.
func (r *rollout) remove(nodes []*autoscaling.Instance, decrement bool) (lowered int) {
	var ids []string
	for _, node := range nodes {
		if node.Live() {
			ids = append(ids, node.ID)
		}
	}
	if sizes := r.asg.Sizes(); decrement {
		lowered = min(len(ids), r.added, sizes.Desired-sizes.Min)
	}
	if lowered > 0 {
		r.added -= lowered
		r.must(r.asg.Terminate(r.actor(), true, ids[:lowered]...))
	}
	if lowered < len(ids) {
		r.must(r.asg.Terminate(r.actor(), false, ids[lowered:]...))
	}
	return lowered
}

func (r *rollout) oldNodesGone() {
	if r.minimal {
		r.awaitNodes(func() { r.after(r.options.Tail, r.succeed) })
		return
	}
	r.scaleDown()
}

// awaitNodes goes on once the nodes asked for so far have joined the cluster.
func (r *rollout) awaitNodes(then func()) {
	asked, doomed := r.asg.Sizes().Desired, r.Nodegroup.failWith == NodeCreationFailure
	w := r.await(func() bool { return !doomed && !r.unjoined && r.asg.InService() >= min(asked, r.asg.Sizes().Desired) }, then)
	r.after(joinDeadline, func() {
		if r.waiting == w {
			r.rollBack()
		}
	})
}

func (r *rollout) await(until func() bool, then func()) *wait {
	w := &wait{until, then}
	r.waiting = w
	r.wake()
	return w
}

// wake resumes a rollout whose wait is over. It does so as work of its own,
// since the Auto Scaling group may be in the middle of a change.
func (r *rollout) wake() {
	if w := r.waiting; w != nil && r.running() && w.until() {
		r.waiting = nil
		r.after(0, w.then)
	}
}

func (r *rollout) instancesChanged() {
	r.takeCensus()
	r.wake()
}

func (r *rollout) succeed() {
	r.Nodegroup.Software = r.Software
	r.end(Successful)
}

// shift moves desired and max from where they are now.
func (r *rollout) shift(desired, maximum int) {
	from := r.asg.Sizes()
	top := max(from.Max+maximum, from.Min, 1)
	to := min(max(from.Desired+desired, from.Min), top)
	r.added = max(r.added+to-from.Desired, 0)
	r.write(to, top)
}

func (r *rollout) write(desired, maximum int) {
	if now := r.asg.Sizes(); desired != now.Desired || maximum != now.Max {
		r.must(r.asg.Update(r.actor(), autoscaling.Edit{Desired: &desired, Max: &maximum}))
	}
}

// must stops the simulation if the model made a call that it should not have.
func (r *rollout) must(err error) {
	if err != nil && r.running() {
		r.Nodegroup.service.engine.Fail(fmt.Errorf("simulated EKS, updating %s: %w", r.Nodegroup.Name, err))
	}
}
