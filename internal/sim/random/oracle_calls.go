package random

import (
	"cmp"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/sim/autoscaling"
)

// noSizeUnasked requires that each size that nodetend sent was asked for, and that each cut was asked for as a cut.
func noSizeUnasked(w *witness, g *group, v *verdict) {
	for _, c := range g.sent {
		if w.forARenewal(g, c) || w.forARetry(g, c) || w.forPartOfACut(g, c) {
			continue
		}
		for _, size := range sizes {
			sent := partOf(c.value.Edit, size)
			// EKS may want all three sizes, of which some are as they were.
			if sent == nil || *sent == sizeOf(c.value.live, size) {
				continue
			}
			asked := g.onlyFits(c, size) || w.forAnEntry(g, c, size) ||
				slices.ContainsFunc(w.edits(g, size), func(e edit) bool { return e.number == *sent && w.forAnEdit(g, c, e) })
			v.require(asked, "%s %d was sent at %v, to a group of %v", size, *sent, w.clock(c.at), c.value.live)
		}
	}
}

// forARenewal reports whether a call is one that a recycle or a replacement may make for itself. It leaves min as someone
// asked, and desired between the fewest nodes that anyone wanted and the most, plus a batch with a node for each zone.
func (w *witness) forARenewal(g *group, c change[sizeCall]) bool {
	if !g.renewing(c.at, c.at) {
		return false
	}
	to, live, room := c.value.to(), c.value.live, 0
	if g.selfManaged != nil {
		room = max(1, w.batchLimit(g, c.at)) + 2*len(g.asg().Zones)
	} else if w.restarted(g) { // Its own update settings, or pace=fast, may make the whole group one batch.
		room = cmp.Or(w.batchLimit(g, c.at), w.ceiling(g)) + 2*len(g.asg().Zones)
	}
	if w.extraMayStay(g, time.Time{}, c.at) { // The nodes of earlier batches may have had to stay.
		room *= len(g.renewals)
	}
	minAsked := to.Min == live.Min || w.asked(g, "min", to.Min, time.Time{}, c.at) || w.forAnEntry(g, c, "min")
	inRange := to.Desired >= w.floor(g, c.at) && to.Desired <= w.ceiling(g)+room
	desiredAsked := to.Desired == live.Desired || inRange
	return minAsked && desiredAsked
}

// forARetry reports whether a call may be the one with which a retry removes the surplus of an earlier try.
func (w *witness) forARetry(g *group, c change[sizeCall]) bool {
	retried := w.parameters[parameter(g.name, "retry")].within(time.Time{}, c.at)
	return retried && w.drained(g) && c.value.cuts() && c.value.to().Desired >= w.floor(g, c.at)
}

// forPartOfACut reports whether a call removes some of the nodes that a cut asks for, while the cluster would not let all go.
func (w *witness) forPartOfACut(g *group, c change[sizeCall]) bool {
	if !w.drained(g) || !c.value.cuts() {
		return false
	}
	for nodes := range c.value.to().Desired {
		whole := c
		whole.value.Desired = &nodes
		byEdit := slices.ContainsFunc(slices.Concat(w.edits(g, "desired"), w.edits(g, "max")), func(e edit) bool {
			return e.number == nodes && w.forAnEdit(g, whole, e)
		})
		byEntry := slices.ContainsFunc(w.entriesIn(g, c.at.Add(-orderLife), c.at), func(e entry) bool {
			return e.Desired != nil && *e.Desired <= nodes || e.Max != nil && *e.Max <= nodes
		})
		if (byEdit || byEntry) && w.drainHindered(g, nodes, c.at.Add(-time.Hour), c.at) {
			return true
		}
	}
	return false
}

// onlyFits reports whether a call's desired is what the group had, brought within the call's bounds.
func (g *group) onlyFits(c change[sizeCall], size string) bool {
	to := c.value.to()
	fits := func(s autoscaling.Sizes) bool { return to.Desired == min(max(s.Desired, to.Min), to.Max) }
	return size == "desired" && g.sizes.ever(c.at.Add(-orderLife), c.at, fits)
}

// forAnEntry reports whether a size may be an entry's start or end. Other oracles judge the bounds and the raises
// that come of entries, so only a cut has to be the desired or the max of one that is in force.
func (w *witness) forAnEntry(g *group, c change[sizeCall], size string) bool {
	if size != "desired" || !c.value.cuts() {
		return w.scheduled(g, time.Time{}, c.at)
	}
	to := c.value.to()
	return slices.ContainsFunc(w.entriesIn(g, c.at.Add(-orderLife), c.at), func(e entry) bool {
		return e.Desired != nil && to.Desired == min(max(*e.Desired, to.Min), to.Max)
	})
}

// forAnEdit reports whether an edit gives a call the right to send its number.
func (w *witness) forAnEdit(g *group, c change[sizeCall], e edit) bool {
	to, since := c.value.to(), c.at.Add(-orderLife)
	if e.from.After(c.at) || e.to.Before(since) {
		return false
	}
	wasAtMost := func(size string) bool {
		return g.sizes.ever(since, c.at, func(s autoscaling.Sizes) bool { return sizeOf(s, size) <= e.number })
	}
	reverts := e.size != "desired" && w.setting(g, "drift", c.at).value == "revert"
	switch {
	case reverts && wasAtMost(e.size), reverts && g.met(e, c.at):
		return true
	case w.preset(e.from):
		return false
	case w.tableLost.within(e.from, since):
		return wasAtMost(e.size)
	case e.size == "min", wasAtMost("desired"), e.exact:
		return true
	case e.size == "max" && to.Desired < e.number, e.size == "max" && w.asked(g, "desired", to.Desired, since, c.at):
		return true // It is desired that removes the nodes.
	}
	lowered := slices.ContainsFunc(g.lastNumbers(e), func(last int) bool { return last < 0 || e.number < last })
	// Deleting the group or the table may wipe the last number.
	forgotten := g.absent(time.Time{}, c.at) || w.tableLost.within(time.Time{}, c.at)
	return lowered || forgotten
}
