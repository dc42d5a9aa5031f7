package random

import (
	"cmp"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/sim/autoscaling"
	"github.com/nodetend/nodetend/internal/sim/eks"
	"github.com/nodetend/nodetend/internal/sim/scenario"
)

// A renewal is one try at replacing a group's nodes without an update of EKS's: by a twin, or by a recycle.
type renewal struct {
	twin *eks.Nodegroup     // nil for a recycle
	old  *autoscaling.Group // that a twin replaces
	// began and acted are the first sign of it and the latest. decided is when it was sure to succeed or fail.
	began, acted, decided time.Time
	// started is nodetend's first call for it.
	started time.Time
	// surges are a recycle's batches, each with what its nodes are launched from.
	surges history[autoscaling.Template]
	// stranded says that it failed with a batch whose nodes could not be taken back.
	stranded bool
	// working is whether the renewal is sure to hold one of the cluster's slots.
	working history[bool]
}

// covers reports whether the renewal was under way, or parked, at some time in a period.
func (r *renewal) covers(from, to time.Time) bool {
	return !r.began.After(to) && (r.decided.IsZero() || !r.acted.Before(from))
}

// departure is a node leaving service.
type departure struct {
	by        autoscaling.Actor
	updating  bool
	remaining int
}

// ofASG returns the group that an Auto Scaling group is, or is one half of.
func (w *witness) ofASG(asg *autoscaling.Group) *group {
	if ng := w.EKS.Owner(asg); ng != nil {
		return w.of(ng)
	}
	if i := slices.IndexFunc(w.groups, func(g *group) bool { return g.selfManaged == asg }); i >= 0 {
		return w.groups[i]
	}
	return nil
}

func leaving(ng *eks.Nodegroup) bool {
	return ng.Status() == eks.Deleting || ng.Status() == eks.Deleted
}

// pinned reports whether a node that must stay keeps a group from being replaced or recycled.
func (w *witness) pinned(g *group) bool {
	cluster, _ := scenario.Split(g.name)
	drainsAll := g.selfManaged != nil || w.setting(g, "strategy", w.now()).value == "replace"
	return drainsAll && w.Kubernetes.Cluster(cluster).Pinned(g.name)
}

// crowded reports whether a twin has to stay, because its pods have nowhere to go, and nodetend has said so.
func (w *witness) crowded(g *group) bool {
	cluster, _ := scenario.Split(g.name)
	return g.twin() != nil && g.told(g.lastRenewal().began, "Drain Blocked") &&
		!w.Kubernetes.Cluster(cluster).CouldEmpty("eks.amazonaws.com/nodegroup", g.twin().Name)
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
	if r := g.lastRenewal(); r != nil && r.twin != nil && r.twin != g.current() && !leaving(r.twin) {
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
	r := g.lastRenewal()
	if changed.Status() == eks.Creating && !changed.CreatedBy.Outsider() {
		r = &renewal{twin: changed, old: g.asg(), began: w.now(), started: w.now()}
		g.renewals = append(g.renewals, r)
	}
	if r == nil {
		return changed
	}
	if changed != g.current() || g.twin() != nil {
		r.acted = w.now()
	}
	if r.decided.IsZero() && leaving(changed) {
		r.decided = w.now()
	}
	if leaving(g.current()) && g.twin() != nil {
		// Only unbroken success shows that the slot was held throughout: a failure or a shut gate frees it before the twin is gone.
		if !g.told(r.began, "Update Blocked") {
			r.working = history[bool]{{r.began, true}, {w.now(), false}}
		}
		return r.twin
	}
	return g.current()
}

// recycle returns the recycle that is under way, and begins one if none is.
func (w *witness) recycle(g *group) *renewal {
	r := g.lastRenewal()
	if r == nil || !r.decided.IsZero() {
		r = &renewal{began: w.now()}
		g.renewals = append(g.renewals, r)
	}
	r.acted = w.now()
	return r
}

// boundRecycle lets the notices say where one try ends and the next begins, which the calls alone do not show.
func (w *witness) boundRecycle(g *group, kind string) {
	switch r := g.lastRenewal(); {
	case kind == "Update Started":
		w.recycle(g)
	case r == nil || !r.decided.IsZero():
	case kind == "Update Finished" || kind == "Update Failed":
		r.acted, r.decided = w.now(), w.now()
		if r.working.at(w.now()).value { // The batch was left standing, and it is not known when its slot was freed.
			r.working, r.stranded, g.extra = r.working[:len(r.working)-1], true, 0
		}
	}
}

// pointed notes that nodetend has given a group a launch template version. Any but the newest is an undo.
func (w *witness) pointed(g *group) {
	if source := g.selfManaged.Source; g.selfManaged.Template().Version == len(source.Template.Versions) && w.wrongNodes(g) > 0 {
		r := w.recycle(g)
		r.started = cmp.Or(r.started, w.now())
	}
}

// followBatch tells a recycle's batches from size edits, and reports whether a write begins one: it raises desired, unasked.
func (w *witness) followBatch(g *group, r resize) bool {
	step := r.To.Desired - r.From.Desired
	// A batch leaves min alone, and moves max by as much as desired.
	asked := r.To.Min != r.From.Min || r.To.Max-r.From.Max > step || slices.ContainsFunc(w.edits(g, "desired"), func(e edit) bool {
		return !e.to.Before(w.now().Add(-orderLife)) && !e.from.Before(w.scenario.Start.Time) && !g.met(e, w.now()) &&
			e.number <= r.To.Desired && r.To.Desired <= e.number+g.extra
	})
	switch last := g.lastRenewal(); {
	case step > 0 && !asked:
		next := w.recycle(g)
		// A batch that grows again, to reach a zone, is still the one under way.
		if g.extra == 0 {
			next.surges.add(w.now(), r.Group.Template())
		}
		next.started, g.extra = cmp.Or(next.started, w.now()), g.extra+step
		next.working.add(w.now(), true)
		return true
	case g.extra > 0 && step < 0:
		last.acted, g.extra = w.now(), 0
		last.working.add(w.now(), false)
	}
	return false
}

func (w *witness) instanceChanged(i *autoscaling.Instance) {
	if i.State == autoscaling.InService {
		g := w.ofASG(i.Group)
		g.serving[i] = true
		g.nodes.add(w.now(), len(g.serving))
		for _, trait := range []string{i.Template.InstanceType, i.Template.Image} {
			g.served[trait] = cmp.Or(g.served[trait], w.now())
		}
		return
	}
	for _, g := range w.groups {
		if g.serving[i] {
			delete(g.serving, i)
			g.nodes.add(w.now(), len(g.serving))
			g.departures.add(w.now(), departure{i.RemovedBy, g.updating() != nil, len(g.serving)})
		}
	}
}

// updating returns the version update in progress, or nil.
func (g *group) updating() *eks.Update {
	if n := len(g.updates); n > 0 && g.updates[n-1].Status == eks.InProgress {
		return g.updates[n-1]
	}
	return nil
}

// stranded reports whether a failed batch's extra nodes had to stay.
func (g *group) stranded() bool {
	return slices.ContainsFunc(g.renewals, func(r *renewal) bool { return r.stranded })
}

// renewing reports whether a twin or a recycle was under way at some time in a period.
func (g *group) renewing(from, to time.Time) bool {
	return slices.ContainsFunc(g.renewals, func(r *renewal) bool { return r.covers(from, to) })
}
