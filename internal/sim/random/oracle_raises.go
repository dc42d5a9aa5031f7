package random

import (
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/sim/autoscaling"
	"github.com/nodetend/nodetend/internal/sim/eks"
)

// raisesComeAtOnce requires that every plain raise took effect within two minutes.
func raisesComeAtOnce(w *witness, g *group, v *verdict) {
	for _, e := range w.allEdits(g) {
		due := e.from.Add(atOnce)
		// An EKS that writes its outdated desired with the raise may fail a call that came in time.
		failed := w.scenario.EKS.WritesStaleDesired && g.carried(e, due)
		if w.plainRaise(g, e) && !failed {
			v.require(g.reached(e, due), "%v, written at %v, had not taken effect %v later", e, w.clock(e.from), atOnce)
		}
	}
}

// reached reports whether either half of the group had at least an edit's size at some time from its writing until a moment.
func (g *group) reached(e edit, until time.Time) bool {
	enough := func(s autoscaling.Sizes) bool { return sizeOf(s, e.size) >= e.number }
	return g.sizes.ever(e.from, until, enough) || slices.ContainsFunc(g.resizes, func(c change[resize]) bool {
		return !c.at.Before(e.from) && !c.at.After(until) && enough(c.value.To)
	})
}

// servedInWork reports whether an edit was a raise that was met during a change of nodes, where extra nodes hide its exact number.
func (w *witness) servedInWork(g *group, e edit) bool {
	if !w.changingNodes(g, e.from, e.to) || !g.reached(e, e.to) {
		return false
	}
	before := w.beforeWork(g, e.from)
	plain := sizeOf(g.sizes.at(before).value, e.size)
	if e.size == "desired" {
		plain -= g.givenUp(before, e.to)
	}
	return e.number >= plain
}

// beforeWork is the last moment up to t at which no change of nodes was under way.
func (w *witness) beforeWork(g *group, t time.Time) time.Time {
	for w.changingNodes(g, t, t) {
		t = t.Add(-5 * time.Second)
	}
	return t
}

// plainRaise reports whether an edit asks for more than the group has, and nothing excuses nodetend from serving it at once.
func (w *witness) plainRaise(g *group, e edit) bool {
	due, before := e.from.Add(atOnce), w.beforeWork(g, e.from)
	unwell := func(s eks.Status) bool { return s != eks.Active && s != eks.Updating }
	stood := !w.preset(e.from) && !e.to.Before(due)
	held := w.stopped(g, e.from.Add(-orderLife), due) || w.scheduled(g, before, due)
	if !stood || held || !w.untroubled(e.from, due) || g.status.ever(e.from.Add(-sweepAndLease), due, unwell) {
		return false
	}
	raises := !g.sizes.ever(before, e.from, func(s autoscaling.Sizes) bool { return sizeOf(s, e.size) >= e.number })
	return raises && w.validAsAWhole(g, e, g.sizes.at(before).value)
}

// validAsAWhole reports whether an edit and those written with it fit together, and fit the sizes that the group has
// without any extra nodes. Another write of a size before it is due, or an older one that is at odds with it, leaves that in doubt.
func (w *witness) validAsAWhole(g *group, e edit, plain autoscaling.Sizes) bool {
	const together = 15 * time.Second
	due := e.from.Add(atOnce)
	var change, standing autoscaling.Edit
	for _, size := range sizes {
		c := w.parameters[parameter(g.name, size)].at(due)
		n, valid := number(c.value)
		switch {
		case c.at.After(e.from.Add(together)):
			return false
		case valid && c.at.After(e.from.Add(-together)):
			*fieldOf(&change, size), *fieldOf(&standing, size) = &n, &n
		case valid && !w.preset(c.at):
			*fieldOf(&standing, size) = &n
		}
	}
	fits := func(edit autoscaling.Edit, over autoscaling.Sizes) bool {
		to := edit.Over(over)
		if edit.Desired == nil {
			return to.Min <= to.Max
		}
		return to.Min <= to.Desired && to.Desired <= to.Max
	}
	return fits(change, plain) && fits(standing, plain)
}
