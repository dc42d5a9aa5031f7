package random

import (
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/sim/autoscaling"
)

// owesPods reports whether a group's drain caused an outage, and has to see it end. At desired 0 pods may go unscheduled.
func (w *witness) owesPods(g *group, o *outage) bool {
	return o.ours(g) && w.leastAsked(g, o.began, o.evictions.at(w.now()).at) > 0
}

// podsStayUp requires that a drain waits for a workload to be whole again before it goes beyond one batch of nodes.
// With no limit on the batch, a replacement may take down a third of a workload that has no budget.
func podsStayUp(w *witness, g *group, v *verdict) {
	for _, o := range w.outages {
		if !w.owesPods(g, o) {
			continue
		}
		nodes := map[*autoscaling.Instance]bool{}
		for _, e := range o.evictions {
			nodes[e.value.node] = true
			limit, load := w.batchLimit(g, e.at), o.workload
			replacing := g.selfManaged == nil && g.renewing(e.at, e.at)
			switch {
			case limit > 0:
				v.require(len(nodes) <= limit, "by %v, %s had lost pods on %d nodes without recovering; max-unavailable is %d",
					w.clock(e.at), load.Name, len(nodes), limit)
			case replacing && len(load.Budgets) == 0:
				v.require(e.value.down <= max(1, load.Replicas/3), "%d of the %d pods of %s were down at %v",
					e.value.down, load.Replicas, load.Name, w.clock(e.at))
			}
		}
	}
}

// successWaitsForPods requires that Update Finished comes only once the evicted pods' successors run, or have had drain-timeout to.
func successWaitsForPods(w *witness, g *group, v *verdict) {
	for _, n := range g.noticesOf(time.Time{}, "Update Finished") {
		for _, o := range w.outages {
			last := o.evictions.at(n.at)
			// The notice may arrive just after the next drain has begun, which has then removed no node yet.
			removed := !last.at.IsZero() && slices.ContainsFunc(g.departures, func(d change[departure]) bool {
				return !d.at.Before(o.began) && !d.at.After(n.at) && d.value.by.Party != autoscaling.Autoscaler
			})
			if !w.owesPods(g, o) || !removed || !w.untroubled(n.at, n.at) || n.at.Sub(last.at) >= w.drainTimeout(g, last.at) {
				continue
			}
			if w.countedShort(g, o) {
				continue
			}
			whole := !o.ended.IsZero() && !o.ended.After(n.at)
			v.require(whole, "Update Finished came at %v, while %s lacked pods", w.clock(n.at), o.workload.Name)
		}
	}
}

// countedShort reports whether a workload lacked pods through no doing of a drain, when that counted them.
// A drain waits for as many Ready pods as it found.
func (w *witness) countedShort(g *group, o *outage) bool {
	counted := g.inspections.at(o.began).at
	return slices.ContainsFunc(w.outages, func(earlier *outage) bool {
		then := earlier.began.Before(counted) && earlier.ended.After(counted.Add(-time.Second))
		return earlier != o && earlier.workload == o.workload && then && !earlier.ours(g)
	})
}

// markedPodsStay requires that nodetend evicts no marked pod, and takes none with its node in a switch or a recycle.
func markedPodsStay(w *witness, g *group, v *verdict) {
	for _, c := range g.besideMarked {
		v.require(len(c.value) == 0, "a marked pod of %v was taken at %v", c.value, w.clock(c.at))
	}
}
