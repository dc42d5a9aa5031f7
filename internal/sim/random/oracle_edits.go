package random

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/sim/autoscaling"
	"github.com/nodetend/nodetend/internal/sim/eks"
)

// patience is how long an idle group may wait for nodetend in a storm, where one sweep after another may fail.
const patience = 45 * time.Minute

// edit is one write of a size parameter.
type edit struct {
	size      string
	number    int
	exact     bool
	from, to  time.Time // while it was the parameter's value
	preceding []edit
}

func (e edit) String() string { return fmt.Sprintf("%s %d", e.size, e.number) }

// edits lists the valid writes of a size.
func (w *witness) edits(g *group, size string) []edit {
	var found []edit
	writes := w.parameters[parameter(g.name, size)]
	for i, c := range writes {
		if n, valid := number(c.value); valid {
			e := edit{size, n, strings.HasPrefix(c.value, "="), c.at, w.now(), slices.Clip(found)}
			if i+1 < len(writes) {
				e.to = writes[i+1].at
			}
			found = append(found, e)
		}
	}
	return found
}

// met reports whether the group had the size at some time from the edit until a moment.
func (g *group) met(e edit, until time.Time) bool {
	return g.sizes.ever(e.from, until, func(s autoscaling.Sizes) bool { return sizeOf(s, e.size) == e.number })
}

// carried reports whether one of nodetend's calls carried the edit before a moment.
func (g *group) carried(e edit, before time.Time) bool {
	return slices.ContainsFunc(g.sent, func(c change[sizeCall]) bool {
		sent := partOf(c.value.Edit, e.size)
		return sent != nil && *sent == e.number && c.at.After(e.from) && c.at.Before(before)
	})
}

// lastNumbers lists what nodetend may hold as the number before an edit. It may have missed
// any write that it did not send; -1 is for having seen none.
func (g *group) lastNumbers(e edit) []int {
	var numbers []int
	for _, earlier := range slices.Backward(e.preceding) {
		if numbers = append(numbers, earlier.number); g.carried(earlier, earlier.to) {
			return numbers
		}
	}
	return append(numbers, -1)
}

// noEditLost holds if each edit that had its chance took effect, or had a reason not to and a notice.
func noEditLost(w *witness, g *group) (findings []string) {
	for _, size := range sizes {
		for _, e := range w.edits(g, size) {
			hadChance := e.to.Equal(w.now()) ||
				e.to.Sub(e.from) > patience && !g.status.ever(e.from, e.to, func(s eks.Status) bool { return s == eks.Updating }) &&
					!w.changingNodes(g, e.from, e.to)
			switch {
			case !hadChance, e.from.Before(w.scenario.Start.Time), g.met(e, e.to), w.servedInWork(g, e):
			case g.absent(e.from, e.to), w.tableLost.within(e.from, e.to):
			case w.drainBlocked(g, e):
			case !w.excused(g, e):
				findings = append(findings, fmt.Sprintf("%v, written at %v, was never applied", e, w.clock(e.from)))
			case !g.told(e.from, "Edit Skipped", "Edit Waiting", "Dry Run"):
				findings = append(findings, fmt.Sprintf("%v, written at %v, was passed over without a notice", e, w.clock(e.from)))
			}
		}
	}
	return findings
}

// drainBlocked reports whether an edit needed nodes drained, and nodetend said that it could not.
func (w *witness) drainBlocked(g *group, e edit) bool {
	cuts := e.size != "min" && g.sizes.ever(e.from, e.to, func(s autoscaling.Sizes) bool { return s.Desired > e.number })
	return w.drained(g) && cuts && g.told(e.from, "Drain Blocked")
}

// excused reports whether a rule keeps an edit from being applied.
func (w *witness) excused(g *group, e edit) bool {
	noCut := e.size != "min" && !e.exact &&
		slices.ContainsFunc(g.lastNumbers(e), func(last int) bool { return 0 <= last && last <= e.number })
	if noCut && g.sizes.ever(e.from, e.to, func(s autoscaling.Sizes) bool { return s.Desired > e.number }) {
		return true
	}
	if w.superseded(g, e) || g.firstAgainstAutoscaler(e) {
		return true
	}
	if e.size != "desired" { // a bound does not lapse, so only what holds it at the last counts
		last := e.to.Add(-time.Millisecond)
		return w.contradicted(g, e, last) || w.stopped(g, last.Add(-patience), last) && e.to.Before(w.now())
	}
	for t := e.from; t.Before(e.to); t = t.Add(5 * time.Second) {
		if w.contradicted(g, e, t) {
			return true
		}
	}
	return w.stopped(g, e.from, e.to)
}

// firstAgainstAutoscaler reports whether an edit may be the first of its size, and is below what an autoscaler had asked for.
// The ASG's history gives the call, and not who made it.
func (g *group) firstAgainstAutoscaler(e edit) bool {
	return e.size != "min" && !e.exact && slices.Contains(g.lastNumbers(e), -1) &&
		slices.ContainsFunc(g.resizes, func(c change[resize]) bool {
			r := c.value
			return c.at.Before(e.to) && r.Operation == autoscaling.SetDesired && r.To.Desired > max(r.From.Desired, e.number)
		})
}

// superseded reports whether a cut was overtaken by a later edit that asks for more nodes.
func (w *witness) superseded(g *group, e edit) bool {
	return e.size != "min" && slices.ContainsFunc(slices.Concat(w.edits(g, "min"), w.edits(g, "desired")), func(later edit) bool {
		return later.from.After(e.from) && later.from.Before(e.to) && later.number > e.number && g.told(later.from, "Edit Skipped")
	})
}

// contradicted reports whether an edit is at odds with the bounds that the group has, or is asked to have, at a moment.
func (w *witness) contradicted(g *group, e edit, t time.Time) bool {
	live := g.sizes.at(t).value
	floors, ceilings := []int{live.Min}, []int{live.Max}
	for size, bounds := range map[string]*[]int{"min": &floors, "max": &ceilings} {
		if size == e.size {
			*bounds = []int{e.number}
		} else if n, valid := number(w.parameters[parameter(g.name, size)].at(t).value); valid {
			*bounds = append(*bounds, n)
		}
	}
	floor, ceiling := slices.Max(floors), slices.Min(ceilings)
	return floor > ceiling || e.size == "desired" && (e.number < floor || e.number > ceiling)
}

// sizeCallsWarranted holds if each size that nodetend sent was asked for, and each cut was asked for as a cut.
func sizeCallsWarranted(w *witness, g *group) (findings []string) {
	for _, c := range g.sent {
		if w.forARenewal(g, c) {
			continue
		}
		if !lately(c.at, func(t time.Time) bool { return !w.stopped(g, t, t) }) && !w.endsADrain(g, c) {
			findings = append(findings, fmt.Sprintf("a size call at %v came while the group was paused or on a dry run", w.clock(c.at)))
		}
		for _, size := range sizes {
			if sent := partOf(c.value.Edit, size); sent != nil && !w.warranted(g, c, size, *sent) {
				findings = append(findings, fmt.Sprintf("%s %d was sent at %v, to a group of %v", size, *sent, w.clock(c.at), c.value.live))
			}
		}
	}
	return findings
}

// forARenewal reports whether a call is one that a recycle or a replacement may make for itself. It leaves min as someone
// asked, and desired between the fewest nodes that anyone wanted and the most, plus a batch with a node for each zone.
func (w *witness) forARenewal(g *group, c change[sizeCall]) bool {
	to, room := c.value.Over(c.value.live), 0
	if g.selfManaged != nil {
		room = max(1, w.batchLimit(g, c.at)) + 2*len(g.selfManaged.Zones)
	}
	if w.extraMayStay(g) { // The nodes of earlier batches may have had to stay.
		room *= len(g.renewals)
	}
	minAsked := to.Min == c.value.live.Min || slices.ContainsFunc(w.edits(g, "min"), func(e edit) bool { return e.number == to.Min })
	kept := to.Desired == c.value.live.Desired
	return g.renewing(c.at, c.at) && minAsked && (kept || to.Desired >= w.floor(g, c.at) && to.Desired <= w.mostOwed(g)+room)
}

// endsADrain reports whether a call is a cut whose drain may have begun before a pause. Running work is seen to its end.
func (w *witness) endsADrain(g *group, c change[sizeCall]) bool {
	cut := c.value.Over(c.value.live).Desired < c.value.live.Desired
	longest := w.duration(g, "drain-timeout", "15m", c.at) + 15*time.Minute // the wait for the group to hold still
	return cut && w.drained(g) && !w.stopped(g, c.at.Add(-longest), c.at.Add(-longest))
}

func (w *witness) warranted(g *group, c change[sizeCall], size string, sent int) bool {
	to, since := c.value.Over(c.value.live), c.at.Add(-orderLife)
	fits := func(s autoscaling.Sizes) bool { return sent == min(max(s.Desired, to.Min), to.Max) }
	if size == "desired" && g.sizes.ever(since, c.at, fits) {
		return true
	}
	return slices.ContainsFunc(w.edits(g, size), func(e edit) bool {
		if e.number != sent || e.from.After(c.at) || e.to.Before(since) {
			return false
		}
		lowersNothing := g.sizes.ever(since, c.at, func(s autoscaling.Sizes) bool { return sizeOf(s, size) <= sent })
		removesNothing := size == "min" || g.sizes.ever(since, c.at, func(s autoscaling.Sizes) bool { return s.Desired <= sent }) ||
			size == "max" && to.Desired < sent
		switch {
		case size != "desired" && w.setting(g, "drift", c.at).value == "revert" && (lowersNothing || g.met(e, c.at)):
			return true
		case e.from.Before(w.scenario.Start.Time):
			return false
		case w.tableLost.within(e.from, since):
			return lowersNothing
		}
		cut := slices.ContainsFunc(g.lastNumbers(e), func(last int) bool { return last < 0 || sent < last })
		// Deleting the group or the table may wipe the last number.
		forgotten := g.absent(time.Time{}, c.at) || w.tableLost.within(time.Time{}, c.at)
		return removesNothing || e.exact || cut || forgotten || size == "max" && w.desiredAsked(g, to.Desired, since, c.at)
	})
}

// desiredAsked reports whether desired's parameter had a number at some time in a period.
func (w *witness) desiredAsked(g *group, nodes int, from, to time.Time) bool {
	return slices.ContainsFunc(w.edits(g, "desired"), func(e edit) bool {
		return e.number == nodes && !e.from.After(to) && !e.to.Before(from)
	})
}
