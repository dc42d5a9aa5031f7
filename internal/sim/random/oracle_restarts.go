package random

import (
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/sim/autoscaling"
	"github.com/nodetend/nodetend/internal/sim/eks"
)

// freeToRenew reports whether nothing could hold a restart or max-age for good.
func (w *witness) freeToRenew(g *group) bool {
	running := g.release.at(w.now()).value
	if g.ownImage {
		running = g.asg().Template().Image
	}
	denied := w.listed(g, running) || w.anyLevel(g, "deny", time.Time{}, w.now(), func(list string) bool { return lists(list, running) })
	gates := shapeGates
	// An image that someone has put in the template passes the gates of a release.
	if g.selfManaged != nil && running != firstImage {
		gates = releaseGates
	}
	gated := slices.ContainsFunc(gates, func(name string) bool { return w.everSet(g, name) })
	held := gated || denied || w.alarmed(g, time.Time{}, w.now()) || w.obstructed(g)
	return w.drained(g) && !held && !w.noSwitchPossible(g)
}

// restartIsDone requires that an unhindered group ends with no node that its restart is about.
func restartIsDone(w *witness, g *group, v *verdict) {
	if w.setting(g, "restart", w.now()).value == "" || !w.freeToRenew(g) {
		return
	}
	left := g.asg().Count(func(i *autoscaling.Instance) bool { return i.Live() && w.restartCovers(g, i, w.now()) })
	v.require(left == 0, "%d nodes are older than the restart, and nothing holds them", left)
}

// nothingReplacedTwice requires a cause for each batch and each switch of a group that has restart or max-age:
// a node that is due, nodes of another make, or zones that the batch before has left uneven.
func nothingReplacedTwice(w *witness, g *group, v *verdict) {
	if !w.restarted(g) && !g.paired() {
		return
	}
	for n, r := range g.renewals {
		if r.twin != nil {
			continue
		}
		levels := r.isBatch() && n > 0 && r.uneven
		changes := r.from != nil && !r.sameMake
		v.require(r.due > 0 || levels || changes, "nodes were added at %v to replace others, and none was due", w.clock(r.began))
	}
}

// othersStay requires that the batches of a restart that names some nodes remove none of those that it leaves out.
func othersStay(w *witness, g *group, v *verdict) {
	for _, c := range g.departures {
		d, request := c.value, w.setting(g, "restart", c.at)
		inBatch := slices.ContainsFunc(g.renewals, func(r *renewal) bool {
			return r.isBatch() && r.began.After(request.at) && r.ended.Equal(d.cutAt) && r.due > 0
		})
		rewritten := len(w.parameters[parameter(g.name, "restart")]) > 1
		if request.value == "" || request.value == "all" || rewritten || !inBatch || !d.ours() || !d.node.LaunchedAt.Before(request.at) {
			continue
		}
		v.require(d.due, "%s went at %v, and the restart does not name it", d.node.ID, w.clock(c.at))
	}
}

// noNodeOutlivesMaxAge requires that each node was gone by its max-age, unless it was past that already or the work was delayed.
func noNodeOutlivesMaxAge(w *witness, g *group, v *verdict) {
	now := w.now()
	age, takes := w.maxAge(g, now), perNode*time.Duration(g.mostNodes())
	// A group that would hardly ever rest has its max-age rejected.
	if age == 0 || takes > age/2 || !w.freeToRenew(g) {
		return
	}
	judge := func(i *autoscaling.Instance, lasted time.Time) {
		limit := w.ageLimit(g, i, takes)
		reached := lasted.Sub(i.LaunchedAt) > age/2 && lasted.After(w.setting(g, "max-age", now).at)
		tooSoonToTell := g.serving[i] && limit.After(now)
		if reached && !tooSoonToTell {
			v.require(!lasted.After(limit), "%s, launched at %v, was still there at %v", i.ID, w.clock(i.LaunchedAt), w.clock(lasted))
		}
	}
	for _, c := range g.departures {
		judge(c.value.node, c.at)
	}
	for _, i := range g.asg().Instances() {
		if g.serving[i] {
			judge(i, now)
		}
	}
}

// ageLimit is when a node must be gone: at its max-age, or else once nodetend has had an undisturbed time for the work.
func (w *witness) ageLimit(g *group, i *autoscaling.Instance, takes time.Duration) time.Time {
	now := w.now()
	needs := takes + sweepAndLease
	if len(w.struck) > 0 {
		needs += retryWait // Faults can use up a drain-timeout, and so fail a try.
	}
	written := later(w.setting(g, "max-age", now).at, w.began)
	limit := later(i.LaunchedAt.Add(w.maxAge(g, now)), written.Add(needs))
	for limit.Before(now) && w.renewalDelayed(g, limit.Add(-needs), limit) {
		limit = limit.Add(time.Minute)
	}
	return limit
}

// renewalDelayed reports whether a pause, a fault or other work in the cluster may have taken some of a period.
func (w *witness) renewalDelayed(g *group, from, to time.Time) bool {
	others := slices.ContainsFunc(w.groups, func(other *group) bool {
		return other != g && other.cluster == g.cluster && w.changingNodes(other, from, to)
	})
	changes := slices.ContainsFunc(g.renewals, func(r *renewal) bool { return !r.isBatch() && !r.sameMake && r.covers(from, to) })
	prepared := slices.ContainsFunc(g.standbyUpdates, func(u *eks.Update) bool { return overlaps(u, from, to) })
	return others || changes || prepared || w.inUpdate(g, from, to) || w.updatesStopped(g, from, to) || !w.untroubled(from, to)
}

func overlaps(u *eks.Update, from, to time.Time) bool {
	return !u.StartedAt.After(to) && (u.EndedAt.IsZero() || !u.EndedAt.Before(from))
}
