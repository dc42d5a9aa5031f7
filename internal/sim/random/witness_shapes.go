package random

import (
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/sim/autoscaling"
	"github.com/nodetend/nodetend/internal/sim/eks"
)

// A renewal replaces nodes without an update of EKS's. It is a twin, a switch, or one batch of a recycle.
type renewal struct {
	twin *eks.Nodegroup     // nil for a batch or a switch
	from *eks.Nodegroup     // the half that a switch leaves
	old  *autoscaling.Group // that a twin or a switch replaces
	// release is what a twin was made with, or what the standby had. kubernetes is the standby's.
	release, kubernetes string
	// It has ended once one of the two node groups is going, or the batch's extra nodes are.
	began, ended time.Time
	// acted is the latest sign of it.
	acted time.Time
	// extra is how much of desired is the batch's.
	extra int
	// due counts the nodes that there was cause to replace as a batch or a switch began, and uneven is about their zones.
	due    int
	uneven bool
	// sameMake says that a switch changed nothing about the nodes but their age.
	sameMake bool
}

func (r *renewal) isBatch() bool { return r.twin == nil && r.from == nil }

// covers reports whether the renewal was under way, or parked, at some time in a period.
func (r *renewal) covers(from, to time.Time) bool {
	over := !r.ended.IsZero() && r.acted.Before(from)
	return !r.began.After(to) && !over
}

// departure is a node leaving service.
type departure struct {
	by        autoscaling.Actor
	updating  bool
	remaining int
	node      *autoscaling.Instance
	due       bool
	cutAt     time.Time // when a size of the group last changed
}

// ours reports whether nodetend took the node with a write to its ASG.
func (d departure) ours() bool { return d.by.Party == autoscaling.Client && !d.by.Caller.Outsider() }

// ofASG returns the group that an Auto Scaling group is, or is one half of.
func (w *witness) ofASG(asg *autoscaling.Group) *group {
	ng := w.EKS.Owner(asg)
	if ng != nil {
		return w.of(ng)
	}
	for _, g := range w.groups {
		if g.selfManaged == asg {
			return g
		}
	}
	return nil
}

func leaving(ng *eks.Nodegroup) bool {
	return ng.Status() == eks.Deleting || ng.Status() == eks.Deleted
}

const nodegroupLabel = "eks.amazonaws.com/nodegroup"

// stuck reports whether a replacement or a recycle can go no further now: a node must stay, or a twin's pods have nowhere to go.
func (w *witness) stuck(g *group) bool {
	cluster := w.Kubernetes.Cluster(g.cluster)
	if g.paired() && g.standby.ASG.Sizes().Desired > 0 && (w.heldInStandby(g) > 0 || !cluster.CouldEmpty(nodegroupLabel, g.standby.Name)) {
		return true
	}
	drainsAll := g.selfManaged != nil || w.everSet(g, "strategy", "replace") || w.restarted(g) || g.paired()
	if drainsAll && cluster.Pinned(g.name) {
		return true
	}
	return g.twin() != nil && !cluster.CouldEmpty(nodegroupLabel, g.twin().Name)
}

// asg is the Auto Scaling group that bears the name. A twin bears it once the old group is going.
func (g *group) asg() *autoscaling.Group {
	if g.selfManaged != nil {
		return g.selfManaged
	}
	return g.current().ASG
}

// twin returns the node group that stands beside the current one, or nil.
func (g *group) twin() *eks.Nodegroup {
	r := g.lastRenewal()
	if r != nil && r.twin != nil && r.twin != g.current() && !leaving(r.twin) {
		return r.twin
	}
	return nil
}

func (g *group) lastRenewal() *renewal {
	if len(g.renewals) == 0 {
		return nil
	}
	return g.renewals[len(g.renewals)-1]
}

// bearer follows twins, and returns the node group that bears the name after one of them has changed status.
func (w *witness) bearer(g *group, changed *eks.Nodegroup) *eks.Nodegroup {
	if g.paired() {
		return w.halfInUse(g, changed)
	}
	r := g.lastRenewal()
	if changed.Status() == eks.Creating && !changed.CreatedBy.Outsider() {
		r = &renewal{twin: changed, old: g.asg(), release: changed.Release, began: w.now()}
		g.renewals = append(g.renewals, r)
	}
	if r == nil || r.isBatch() {
		return changed
	}
	if changed != g.current() || g.twin() != nil {
		r.acted = w.now()
	}
	if r.ended.IsZero() && leaving(changed) {
		r.ended = w.now()
	}
	if leaving(g.current()) && g.twin() != nil {
		return r.twin
	}
	return g.current()
}

// followBatch tells a recycle's batches from other size calls, and reports whether a write adds a batch's nodes.
func (w *witness) followBatch(g *group, r resize) bool {
	batch, now := g.lastRenewal(), w.now()
	if batch == nil || !batch.ended.IsZero() {
		batch = &renewal{began: now}
	}
	switch {
	case r.step() > 0 && !w.raiseAsked(g, r, batch.extra):
		// A batch that grows again, to reach a zone, is still the one under way.
		if batch.extra == 0 {
			w.noteDue(g, batch)
			g.renewals = append(g.renewals, batch)
		}
		batch.extra += r.step()
		return true
	case r.step() < 0:
		batch.ended, batch.acted = now, now.Add(orderLife) // Its max may come down in a call of its own.
	}
	return false
}

// raiseAsked reports whether an edit or an entry explains a raise of desired on a group that has some extra nodes.
func (w *witness) raiseAsked(g *group, r resize, extra int) bool {
	now := w.now()
	// A batch leaves min alone, and moves max by no more than desired.
	if r.To.Min != r.From.Min || r.To.Max-r.From.Max > r.step() {
		return true
	}
	reaches := func(nodes int) bool { return nodes <= r.To.Desired && r.To.Desired <= nodes+extra }
	// Outside a batch, an edit of desired alone has to fit under max.
	lifted := extra == 0 && r.To.Max > r.From.Max && !w.asked(g, "max", r.To.Max, now.Add(-orderLife), now)
	edited := !lifted && slices.ContainsFunc(w.edits(g, "desired"), func(e edit) bool {
		waiting := !e.to.Before(now.Add(-orderLife)) && !w.preset(e.from) && !g.met(e, now)
		return waiting && reaches(e.number)
	})
	// An entry's start or end is a plain raise, unless a recycle has work to do.
	outdated := r.Group.Count(func(i *autoscaling.Instance) bool { return i.Live() && w.due(g, i, now) })
	scheduled := outdated == 0 && !g.renewing(now, now) && w.scheduled(g, time.Time{}, now)
	byAnEntry := extra == 0 && slices.ContainsFunc(w.entriesIn(g, now.Add(-orderLife), now), func(e entry) bool {
		asksForIt := e.Desired != nil && *e.Desired == r.To.Desired
		endsWithIt := !e.until.After(now) && w.asked(g, "desired", r.To.Desired, now, now)
		return asksForIt || endsWithIt
	})
	return edited || scheduled || byAnEntry
}

func (w *witness) instanceChanged(i *autoscaling.Instance) {
	if i.State == autoscaling.InService {
		g := w.ofASG(i.Group)
		g.serving[i] = true
		g.nodes.add(w.now(), len(g.serving))
		return
	}
	for _, g := range w.groups {
		if g.serving[i] {
			delete(g.serving, i)
			g.nodes.add(w.now(), len(g.serving))
			w.departed(g, i)
		}
	}
}

func (w *witness) departed(g *group, i *autoscaling.Instance) {
	now := w.now()
	d := departure{
		by: i.RemovedBy, updating: g.updating() != nil || g.updateOf(i.Group) != nil, remaining: len(g.serving),
		node: i, due: w.due(g, i, now), cutAt: g.resizes.at(now).at,
	}
	g.departures.add(now, d)
	replaced := g.paired() || g.renewing(now, now)
	if d.ours() && replaced && w.drained(g) && len(g.marked) > 0 {
		g.besideMarked.add(now, g.marked[i])
	}
}

// updating returns the version update in progress, or nil.
func (g *group) updating() *eks.Update {
	n := len(g.updates)
	if n > 0 && g.updates[n-1].Status == eks.InProgress {
		return g.updates[n-1]
	}
	return nil
}

// renewing reports whether a twin or a recycle was under way at some time in a period.
func (g *group) renewing(from, to time.Time) bool {
	return slices.ContainsFunc(g.renewals, func(r *renewal) bool { return r.covers(from, to) })
}
