package drain

import (
	"cmp"
	"slices"

	"github.com/nodetend/nodetend/internal/cloud/kube"
)

// This file puts a round's evictions in the order in which the pods were placed.

// checkRoom comes after the last pod. A round that asks no scheduler has plenty of room, and starts with the largest pods,
// as a trial would.
func (r *round) checkRoom() {
	slices.SortStableFunc(r.queue, func(a, b candidate) int { return largestFirst(a.requests, b.requests) })
	if !r.checksRoom() {
		return
	}
	p := r.room.arrange(r.order.Instances, true)
	r.noRoom, r.yields = r.room.shortage(r.order.Instances, p), r.scope.yields(p)
	if r.order.MayStrand {
		r.workloads.strand(p)
	}
	r.tight = slices.ContainsFunc(p.placed, func(m *mover) bool { return p.scarce[m.kind] && m.origin >= evicted })

	queued := map[kube.PodID]*candidate{}
	for i := range r.queue {
		queued[r.queue[i].pod] = &r.queue[i]
	}
	line := slices.DeleteFunc(slices.Clone(p.placed), func(m *mover) bool { return queued[m.id] == nil && !r.underWay(m) })
	if slices.ContainsFunc(line, func(m *mover) bool { return p.scarce[m.kind] }) {
		oneKindAtATime(line, queued)
	}
	strandedLast(p.stranded, line, queued)
	rank := map[kube.PodID]int{}
	for i, m := range line {
		rank[m.id] = i - len(line)
	}
	slices.SortStableFunc(r.queue, func(a, b candidate) int { return cmp.Compare(rank[a.pod], rank[b.pod]) })
}

// strandedLast has the pods with no room go after the line, or their successors would take another's. Nothing is gained by pacing them.
func strandedLast(stranded, line []*mover, queued map[kube.PodID]*candidate) {
	waiting := false
	for _, m := range stranded {
		c := queued[m.id]
		if c == nil {
			continue
		}
		c.workloads, c.stranded = nil, true
		if len(line) > 0 {
			c.after, waiting = line[0], true
		}
	}
	// A pod that tolerates the cordon can't be last if others wait for it.
	for _, m := range line {
		if c := queued[m.id]; c != nil && waiting {
			c.last = false
		}
	}
}

// underWay reports whether a pod has been evicted, or is a successor, and has yet to get the room that the trial gave it.
func (r *round) underWay(m *mover) bool {
	w := r.workloads.all[m.workload]
	successor := m.origin == unscheduled && w != nil && w.followed
	return r.ending[m.id] || successor
}

// oneKindAtATime lets only the like pods at the head of the line go. The real scheduler may take pods in another order,
// or choose other nodes, so the next round looks again before any other pod is evicted.
func oneKindAtATime(line []*mover, queued map[kube.PodID]*candidate) {
	head := true
	for _, m := range line {
		head = head && m.kind == line[0].kind
		c := queued[m.id]
		if c == nil {
			continue
		}
		c.last = false
		if !head {
			c.after = line[0]
		}
	}
}
