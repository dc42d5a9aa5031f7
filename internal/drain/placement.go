package drain

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/nodetend/nodetend/internal/cloud/kube"
	"github.com/nodetend/nodetend/internal/model/group"
)

// placement is where a scheduler would put the pods if some nodes went.
type placement struct {
	// placed are the pods that got a node, in that order, and stranded are the others.
	placed, stranded []*mover
	// whyNot is the scheduler's reason, for each kind of pod that is stranded.
	whyNot map[string]string
	// scarce are the kinds of pod that only just have room, or have it only after others have moved.
	scarce map[string]bool
	// blocker is the stranded pod for which the nodes must stay, if there is one.
	blocker *mover
	// last says that the cluster is left with no node.
	last bool
}

func (p placement) strandedOf(from origin) []*mover {
	return slices.DeleteFunc(slices.Clone(p.stranded), func(m *mover) bool { return m.origin != from })
}

// hardestFirst puts the largest pods first, or small ones would leave them no node with enough room.
func hardestFirst(a, b *mover) int {
	return cmp.Or(cmp.Compare(a.origin, b.origin), cmp.Compare(b.devices(), a.devices()), largestFirst(a.requests, b.requests),
		cmp.Compare(a.kind, b.kind), cmp.Compare(a.id.Name, b.id.Name))
}

func largestFirst(a, b group.Resources) int {
	return cmp.Or(cmp.Compare(b.MilliCPU, a.MilliCPU), cmp.Compare(b.MemoryMiB, a.MemoryMiB))
}

// devices counts the pod's extended resources, such as nvidia.com/gpu.
func (m *mover) devices() int {
	count := 0
	for name := range m.object.Spec.Containers[0].Resources.Requests {
		if strings.Contains(string(name), "/") {
			count++
		}
	}
	return count
}

// arrange looks for an order in which the pods of some instances all get a node. Size does not show which pods have
// little choice, so those that one try strands go first in the next. For a drain, so do those that only just have room.
// That comes last, so that a drain finds room wherever the inspection before it did.
func (r *room) arrange(instances []string, forDrain bool) placement {
	const mostTries = 3
	going, first := setOf(instances), map[string]int{}
	var best placement
	for try := 1; try <= mostTries; try++ {
		p := r.place(going, first, forDrain)
		if try == 1 || p.noWorseThan(best) {
			best = p
		}
		hard := p.strandedOf(thisDrain)
		if len(hard) == 0 || p.last {
			break
		}
		for _, m := range hard {
			first[m.kind] = try
		}
	}
	if !forDrain || len(best.scarce) == 0 {
		return best
	}
	first = map[string]int{}
	for i, m := range best.placed {
		if best.scarce[m.kind] && first[m.kind] == 0 {
			first[m.kind] = len(best.placed) - i
		}
	}
	if p := r.place(going, first, true); p.noWorseThan(best) {
		return p
	}
	return best
}

func (p placement) noWorseThan(other placement) bool {
	if (p.blocker == nil) != (other.blocker == nil) {
		return p.blocker == nil
	}
	return len(p.stranded) <= len(other.stranded)
}

// place cordons some instances and moves their pods one by one, those with the highest number in first before the others.
// A cordoned node keeps its zone in a topology spread, as it does until the drain is over. It leaves the trial as it found it.
func (r *room) place(going map[string]bool, first map[string]int, findScarce bool) placement {
	p := placement{scarce: map[string]bool{}, last: true}
	for _, node := range r.nodes {
		if going[node.Instance] {
			r.trial.SetNode(node.Closed())
			defer r.trial.SetNode(r.asItIs(node))
		} else if !node.Fargate() && r.open(node) {
			p.last = false
		}
	}
	p.stranded = slices.DeleteFunc(slices.Clone(r.movers), func(m *mover) bool { return m.origin >= evicted && !going[m.instance] })
	slices.SortStableFunc(p.stranded, func(a, b *mover) int {
		return cmp.Or(cmp.Compare(a.origin, b.origin), cmp.Compare(first[b.kind], first[a.kind]))
	})

	// The scheduler tries a pod again when others have moved, which its affinity or spread may wait for.
	var moved []*corev1.Pod
	for pass := 0; pass == 0 || len(p.stranded) > 0; pass++ {
		before := len(moved)
		moved = append(moved, r.pass(&p, pass > 0)...)
		if len(moved) == before {
			break
		}
	}
	if findScarce {
		r.findScarce(p)
	}
	for i, m := range p.placed {
		r.trial.Remove(moved[i])
		r.putBack(m)
	}
	p.blocker = r.blocker(p)
	return p
}

// pass tries each stranded pod once, and returns the successors that it has added to the trial.
func (r *room) pass(p *placement, again bool) (added []*corev1.Pod) {
	p.whyNot = map[string]string{}
	p.stranded = slices.DeleteFunc(p.stranded, func(m *mover) bool {
		refused := p.whyNot[m.kind] != "" && !m.spreads()
		if m.unknown != "" || refused {
			return false
		}
		if m.origin != unscheduled {
			r.trial.Remove(m.object)
		}
		node, whyNot := r.trial.Place(m.successor)
		if node == "" {
			r.putBack(m)
			p.whyNot[m.kind] = whyNot
			return false
		}
		successor := *m.successor
		successor.Spec.NodeName = node
		r.trial.Add(&successor)
		added, p.placed = append(added, &successor), append(p.placed, m)
		if again {
			p.scarce[m.kind] = true
		}
		return true
	})
	return added
}

// spreads reports whether it may matter which of a kind's pods is the one that moves.
func (m *mover) spreads() bool {
	spec := &m.object.Spec
	avoidsPods := spec.Affinity != nil && spec.Affinity.PodAntiAffinity != nil
	return m.origin != unscheduled && (avoidsPods || len(spec.TopologySpreadConstraints) > 0)
}

func (r *room) putBack(m *mover) {
	if m.origin != unscheduled {
		r.trial.Add(m.object)
	}
}

// findScarce asks whether one more pod of each kind would fit. If so, the real scheduler may choose other nodes and do no harm.
func (r *room) findScarce(p placement) {
	asked := map[string]bool{}
	for _, m := range p.placed {
		if asked[m.kind] || m.origin == otherDrain {
			continue
		}
		asked[m.kind] = true
		if node, _ := r.trial.Place(m.successor); node == "" {
			p.scarce[m.kind] = true
		}
	}
}

// blocker finds a pod that has no room and must have some.
func (r *room) blocker(p placement) *mover {
	ours := slices.Concat(p.strandedOf(thisDrain), p.strandedOf(evicted))
	others := p.strandedOf(otherDrain)
	switch {
	case r.order.MayStrand:
		return r.unstrandable(p)
	case len(ours) > 0:
		return ours[0]
	case len(others) > r.hopeless:
		return others[len(others)-1]
	}
	return nil
}

// unstrandable finds a pod that may not go unscheduled although others may: its budget needs it, or it may have room after all.
func (r *room) unstrandable(p placement) *mover {
	if r.yields(p) {
		return nil
	}
	lost := map[*kube.Budget]int{}
	for _, m := range p.strandedOf(thisDrain) {
		lost[m.budget]++
		overdrawn := m.budget != nil && lost[m.budget] > m.budget.AtOnce
		unsure := m.unknown != "" && !p.last
		if overdrawn || unsure {
			return m
		}
	}
	return nil
}

// yields reports whether budgets give way.
func (s scope) yields(p placement) bool { return s.order.LastNodes && p.last }
