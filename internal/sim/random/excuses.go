package random

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/nodetend/nodetend/internal/sim/eks"
	"github.com/nodetend/nodetend/internal/sim/kubernetes"
	"github.com/nodetend/nodetend/internal/sim/scenario"
)

// This file has the facts that several oracles accept as an excuse.

// untroubled reports whether nothing could have kept nodetend from hearing of things and acting at once in a period.
// A fault may leave work for a later sweep, so one that came a little earlier counts too.
func (w *witness) untroubled(from, to time.Time) bool {
	from = from.Add(-sweepAndLease)
	lossy := func(e scenario.Events) bool { return e.Lose > 0 || e.Late > 0 }
	return !w.struck.within(from, to) && !w.tableLost.within(from, to) && !w.deliveries.ever(from, to, lossy)
}

// forgot reports whether nodetend's table was ever lost.
func (w *witness) forgot() bool { return len(w.tableLost) > 0 }

// absent reports whether the group was being deleted or made again at some time in a period.
func (g *group) absent(from, to time.Time) bool {
	gone := func(s eks.Status) bool { return s == eks.Deleting || s == eks.Deleted || s == eks.Creating }
	// A pair's standby takes over in the instant that the other half is deleted, with sizes of its own.
	return g.status.ever(from, to, gone) || g.lostHalf.within(from, to)
}

// changingNodes reports whether an update, a replacement or a recycle was under way at some time in a period.
func (w *witness) changingNodes(g *group, from, to time.Time) bool {
	return g.renewing(from, to) || w.inUpdate(g, from, to)
}

func (w *witness) inUpdate(g *group, from, to time.Time) bool {
	return slices.ContainsFunc(g.updates, func(u *eks.Update) bool { return !u.StartedAt.After(to) && !w.endOf(g, u).Before(from) })
}

// endOf is when an update was over. The drain of its surplus may outlast EKS's part, and lasts as long as its execution.
func (w *witness) endOf(g *group, u *eks.Update) time.Time {
	if u.EndedAt.IsZero() {
		return w.now()
	}
	if !w.drained(g) {
		return u.EndedAt
	}
	for _, c := range g.executionEnds {
		if c.at.After(u.EndedAt) {
			return c.at
		}
	}
	return u.EndedAt
}

// alarmed reports whether the group's alarm was firing at some time in a period.
func (w *witness) alarmed(g *group, from, to time.Time) bool {
	return w.alarms[w.setting(g, "alarms", to).value].ever(from, to, isTrue)
}

// launchesFailed reports whether EC2 was ever told to refuse launches in the group's cluster.
func (w *witness) launchesFailed(g *group) bool {
	return slices.ContainsFunc(w.scenario.Steps, func(s scenario.Step) bool {
		return s.FailLaunches != nil && clusterOf(s.FailLaunches.Group) == g.cluster
	})
}

// drainHindered reports whether something in the cluster could have stopped a drain down to some nodes in a period.
func (w *witness) drainHindered(g *group, nodes int, from, to time.Time) bool {
	if !w.drained(g) {
		return false
	}
	return w.clusterBlocked(g, from, to) || g.pinned.ever(from, to, isTrue) || w.launchesFailed(g) || w.cramped(g, nodes)
}

// clusterBlocked reports whether a budget allowed nothing, or the cluster refused nodetend, at some time in a period.
func (w *witness) clusterBlocked(g *group, from, to time.Time) bool {
	return w.obstacles[g.cluster].ever(from, to, func(count int) bool { return count > 0 })
}

// A node of the smallest type has room for this much of any mix of the generator's pods, beside its agents.
const sureMilliCPU, surePods = 1300, kubernetes.PodsPerNode - 4

// cramped reports whether a cluster might not hold its pods, with some nodes in one group and the fewest asked for in the others.
func (w *witness) cramped(g *group, nodes int) bool {
	usable := max(0, nodes-w.cordoned(g))
	for _, other := range w.groups {
		if other != g && other.cluster == g.cluster && !other.absent(time.Time{}, w.now()) {
			usable += max(0, w.floor(other, w.now())-w.cordoned(other))
		}
	}
	pods, milliCPU := 0, 0
	for _, load := range w.scenario.Workloads.All() {
		if clusterOf(load.Group) == g.cluster && load.Controller != kubernetes.DaemonSet {
			pods += load.Replicas
			milliCPU += load.Replicas * milliCPUOf(load)
		}
	}
	return pods > usable*surePods || milliCPU > usable*sureMilliCPU
}

// cordoned counts the group's nodes that someone cordons.
func (w *witness) cordoned(g *group) (nodes int) {
	for _, step := range w.scenario.Steps {
		if step.Cordon != nil && step.Cordon.Group == g.name {
			nodes += step.Cordon.Nodes
		}
	}
	return nodes
}

// extraMayStay reports whether a drain could have been kept from taking a surge's or a batch's nodes back.
func (w *witness) extraMayStay(g *group, from, to time.Time) bool {
	if w.drained(g) && w.alarmed(g, from, to) {
		return true
	}
	return w.drainHindered(g, w.floor(g, to), from, to)
}

func milliCPUOf(load scenario.Workload) int {
	cpu := resource.MustParse(string(load.CPU))
	return int(cpu.MilliValue())
}

func isTrue(b bool) bool { return b }
