package random

import (
	"fmt"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/sim/autoscaling"
	"github.com/nodetend/nodetend/internal/sim/eks"
	"github.com/nodetend/nodetend/internal/sim/scenario"
)

// atOnce is how soon a raise must take effect, whatever is running.
const atOnce = 2 * time.Minute

// changingNodes reports whether an update, a replacement or a recycle was under way at some time in a period.
// The drain of an update's surplus may outlast EKS's part, so an update lasts until nodetend has told of its end.
func (w *witness) changingNodes(g *group, from, to time.Time) bool {
	return g.renewing(from, to) || slices.ContainsFunc(g.updates, func(u *eks.Update) bool {
		return !u.StartedAt.After(to) && !w.endOf(g, u).Before(from)
	})
}

func (w *witness) endOf(g *group, u *eks.Update) time.Time {
	if u.EndedAt.IsZero() {
		return w.now()
	}
	if told := g.noticesOf(u.EndedAt, "Update Finished", "Update Failed"); len(told) > 0 && w.drained(g) {
		return told[0].at
	}
	return u.EndedAt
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
		plain -= w.givenUp(g, before, e.to)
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

// byOthers reports whether the autoscaler or a person made the change. What EKS does in an update is neither's.
func (r resize) byOthers() bool {
	return r.By.Party == autoscaling.Autoscaler || r.By.Caller.Outsider() && r.during == nil
}

// givenUp counts the nodes that others removed in a period.
func (w *witness) givenUp(g *group, from, to time.Time) (nodes int) {
	for _, c := range g.resizes {
		if !c.at.Before(from) && !c.at.After(to) && c.value.byOthers() {
			nodes += max(0, c.value.From.Desired-c.value.To.Desired)
		}
	}
	return nodes
}

// plainRaise reports whether an edit asks for more than the group has, and nothing excuses nodetend from serving it at once.
func (w *witness) plainRaise(g *group, e edit) bool {
	due, before := e.from.Add(atOnce), w.beforeWork(g, e.from)
	unwell := func(s eks.Status) bool { return s != eks.Active && s != eks.Updating }
	if e.from.Before(w.scenario.Start.Time) || e.to.Before(due) || !w.untroubled(e.from, due) || w.stopped(g, e.from.Add(-orderLife), due) ||
		g.status.ever(e.from.Add(-sweepAndLease), due, unwell) {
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
		case !valid || c.at.Before(w.scenario.Start.Time):
		case g.told(c.at, "Edit Waiting") || !g.met(edit{size: size, number: n, from: c.at}, e.from):
			*fieldOf(&standing, size) = &n
		}
	}
	fits := func(edit autoscaling.Edit, over autoscaling.Sizes) bool {
		to := edit.Over(over)
		return to.Min <= to.Max && (edit.Desired == nil || to.Min <= to.Desired && to.Desired <= to.Max)
	}
	return fits(change, plain) && fits(standing, plain)
}

// raisesComeAtOnce holds if every plain raise took effect within two minutes.
func raisesComeAtOnce(w *witness, g *group) (findings []string) {
	for _, size := range sizes {
		for _, e := range w.edits(g, size) {
			if w.plainRaise(g, e) && !g.reached(e, e.from.Add(atOnce)) {
				findings = append(findings, fmt.Sprintf("%v, written at %v, had not taken effect %v later", e, w.clock(e.from), atOnce))
			}
		}
	}
	return findings
}

// nodesAccountedFor holds if a world at rest has every node that a raise or the autoscaler added and nobody gave up,
// and has none of the extra nodes of a recycle or a replacement.
func nodesAccountedFor(w *witness, g *group) []string {
	if g.absent(time.Time{}, w.now()) || g.twin() != nil {
		return nil
	}
	got, least, most := g.asg().Sizes().Desired, w.leastOwed(g), w.mostOwed(g)
	switch {
	case got < least:
		return []string{fmt.Sprintf("the group ends with desired %d; expected at least %d", got, least)}
	case got > most && len(g.updates) == 0 && !w.extraMayStay(g):
		return []string{fmt.Sprintf("the group ends with desired %d; expected at most %d", got, most)}
	}
	return nil
}

// extraMayStay reports whether a drain was kept from taking extra nodes back, and nodetend told of it.
func (w *witness) extraMayStay(g *group) bool {
	shutOut := slices.ContainsFunc(w.scenario.Steps, func(s scenario.Step) bool { return s.Access != nil })
	return g.told(time.Time{}, "Drain Blocked") || g.stranded() && shutOut
}

// leastOwed follows the raises and others' changes in order. Any edit that may be a cut may have been the last word.
func (w *witness) leastOwed(g *group) int {
	since := func(from time.Time, nodes int) int {
		for _, c := range g.resizes {
			step := c.value.To.Desired - c.value.From.Desired
			if c.at.After(from) && c.value.byOthers() && (step < 0 || w.sureToBeSeen(g, c)) {
				nodes += step
			}
		}
		return nodes
	}
	least, cut := since(time.Time{}, g.sizes[0].value.Desired), scenarioLimit
	for _, size := range sizes {
		for _, e := range w.edits(g, size) {
			switch raise := w.plainRaise(g, e); {
			case e.from.Before(w.scenario.Start.Time) && size != "max":
			case raise && size != "max":
				least = max(least, since(e.from.Add(atOnce), e.number)-w.givenUp(g, e.from, e.from.Add(atOnce)))
			case size != "min":
				cut = min(cut, e.number-w.givenUp(g, e.from, w.now()))
			}
		}
	}
	for _, c := range g.resizes {
		if r := c.value; r.byOthers() && r.By.Party != autoscaling.Autoscaler && r.To.Desired != r.From.Desired {
			cut = min(cut, r.To.Desired-w.givenUp(g, c.at.Add(1), w.now()))
		}
	}
	return min(least, cut)
}

// scenarioLimit is more nodes than any group can have.
const scenarioLimit = 1 << 20

// sureToBeSeen reports whether nodetend must have known of nodes that the autoscaler added. AWS has no conditional write,
// so one of its own that follows at once may overwrite them, and so may EKS once it scales down.
func (w *witness) sureToBeSeen(g *group, c change[resize]) bool {
	overwritten := slices.ContainsFunc(g.resizes, func(next change[resize]) bool {
		return !next.at.Before(c.at) && next.at.Sub(c.at) < orderLife &&
			!next.value.byOthers() && next.value.To.Desired < next.value.From.Desired
	})
	handedOver := slices.ContainsFunc(g.renewals, func(r *renewal) bool {
		return r.twin != nil && !r.decided.Before(c.at) && r.decided.Sub(c.at) < orderLife
	})
	// A twin that is only waiting to be emptied takes its nodes with it.
	handedOver = handedOver || slices.ContainsFunc(g.renewals, func(r *renewal) bool {
		blocked := g.noticesOf(r.began, "Drain Blocked")
		return r.twin != nil && r.twin.ASG == c.value.Group && len(blocked) > 0 && blocked[0].at.Before(c.at)
	})
	late := c.value.during != nil && (c.value.phase == eks.ScaleDown || c.value.during.Status == eks.Failed)
	return c.value.By.Party == autoscaling.Autoscaler && !overwritten && !handedOver && !late &&
		!w.scenario.EKS.WritesStaleDesired && w.untroubled(c.at, w.now())
}

// mostOwed is the largest number that anyone asked for, with all that others added.
func (w *witness) mostOwed(g *group) int {
	most := g.sizes[0].value.Desired
	for _, e := range slices.Concat(w.edits(g, "min"), w.edits(g, "desired")) {
		most = max(most, e.number)
	}
	for _, c := range g.resizes {
		if r := c.value; r.byOthers() || r.By.Unasked {
			most += max(0, r.To.Desired-r.From.Desired)
		}
	}
	return most
}
