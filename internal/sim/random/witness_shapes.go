package random

import (
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/sim/autoscaling"
	"github.com/nodetend/nodetend/internal/sim/eks"
	"github.com/nodetend/nodetend/internal/sim/scenario"
)

// A renewal is one try at replacing a group's nodes without an update of EKS's: by a twin, or by a recycle.
type renewal struct {
	twin         *eks.Nodegroup // nil for a recycle
	began, acted time.Time      // nodetend's first call and its latest
	// working is whether the renewal is sure to hold one of the cluster's slots.
	working history[bool]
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
		r = &renewal{twin: changed, began: w.now()}
		g.renewals = append(g.renewals, r)
	}
	if r == nil {
		return changed
	}
	if changed != g.current() || g.twin() != nil {
		r.acted = w.now()
	}
	if leaving(g.current()) && g.twin() != nil {
		// Only success shows that the slot was held throughout: a failure frees it before the twin is gone.
		r.working = history[bool]{{r.began, true}, {w.now(), false}}
		return r.twin
	}
	return g.current()
}

// recycled notes a call that belongs to a recycle. One that follows a long silence begins a new try.
func (w *witness) recycled(g *group) *renewal {
	r := g.lastRenewal()
	if r == nil || !r.working.at(w.now()).value && w.now().Sub(r.acted) > patience {
		r = &renewal{began: w.now()}
		g.renewals = append(g.renewals, r)
	}
	r.acted = w.now()
	return r
}

// followBatch tells a recycle's batches from size edits: a batch raises desired and max alike, unasked.
func (w *witness) followBatch(g *group, r resize) {
	raise := r.To.Max - r.From.Max
	asked := slices.ContainsFunc(w.edits(g, "max"), func(e edit) bool { return e.number == r.To.Max && !g.met(e, w.now()) })
	switch last := g.lastRenewal(); {
	case raise > 0 && raise == r.To.Desired-r.From.Desired && !asked:
		w.recycled(g).working.add(w.now(), true)
	case raise < 0 && last != nil && last.working.at(w.now()).value:
		w.recycled(g).working.add(w.now(), false)
	}
}

func (w *witness) instanceChanged(i *autoscaling.Instance) {
	if i.State == autoscaling.InService {
		w.ofASG(i.Group).serving[i] = true
		return
	}
	for _, g := range w.groups {
		if g.serving[i] {
			delete(g.serving, i)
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

// renewing reports whether a twin or a recycle was under way at some time in a period.
func (g *group) renewing(from, to time.Time) bool {
	return slices.ContainsFunc(g.renewals, func(r *renewal) bool { return !r.began.After(to) && !r.acted.Before(from) })
}
