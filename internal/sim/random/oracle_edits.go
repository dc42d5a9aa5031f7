package random

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/sim/autoscaling"
	"github.com/nodetend/nodetend/internal/sim/eks"
)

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
		n, valid := number(c.value)
		if !valid {
			continue
		}
		e := edit{size, n, strings.HasPrefix(c.value, "="), c.at, w.now(), slices.Clip(found)}
		if i+1 < len(writes) {
			e.to = writes[i+1].at
		}
		found = append(found, e)
	}
	return found
}

func (w *witness) allEdits(g *group) []edit {
	return slices.Concat(w.edits(g, "min"), w.edits(g, "desired"), w.edits(g, "max"))
}

// asked reports whether a size's parameter had a number at some time in a period.
func (w *witness) asked(g *group, size string, n int, from, to time.Time) bool {
	return slices.ContainsFunc(w.edits(g, size), func(e edit) bool { return e.number == n && !e.from.After(to) && !e.to.Before(from) })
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
	for _, before := range slices.Backward(e.preceding) {
		numbers = append(numbers, before.number)
		if g.carried(before, before.to) {
			return numbers
		}
	}
	return append(numbers, -1)
}

// noEditLost requires that each edit that had its chance took effect, or had a reason not to and a notice.
func noEditLost(w *witness, g *group, v *verdict) {
	for _, e := range w.allEdits(g) {
		if !w.hadItsChance(g, e) {
			continue
		}
		applied := g.met(e, e.to) || w.servedInWork(g, e)
		if applied || !w.excused(g, e) {
			v.require(applied, "%v, written at %v, was never applied", e, w.clock(e.from))
			continue
		}
		told := g.noticesOf(e.from, "Edit Skipped", "Edit Waiting", "Dry Run", "Drain Blocked")
		v.require(len(told) > 0, "%v, written at %v, was passed over without a notice", e, w.clock(e.from))
	}
}

// hadItsChance reports whether an edit stood to the end, or for long enough on an idle group.
func (w *witness) hadItsChance(g *group, e edit) bool {
	if w.preset(e.from) || g.absent(e.from, e.to) || w.tableLost.within(e.from, e.to) {
		return false
	}
	busy := g.status.ever(e.from, e.to, func(s eks.Status) bool { return s == eks.Updating }) || w.changingNodes(g, e.from, e.to)
	idleLong := e.to.Sub(e.from) > patience && !busy && !w.scheduled(g, e.from, e.to)
	return e.to.Equal(w.now()) || idleLong
}

// excused reports whether something keeps an edit from being applied.
func (w *witness) excused(g *group, e edit) bool {
	cuts := e.size != "min" && g.sizes.ever(e.from, e.to, func(s autoscaling.Sizes) bool { return s.Desired > e.number })
	noCutMeant := !e.exact && slices.ContainsFunc(g.lastNumbers(e), func(last int) bool { return 0 <= last && last <= e.number })
	switch {
	case cuts && noCutMeant, cuts && w.drainHindered(g, e.number, e.from, e.to), w.superseded(g, e), g.firstAgainstAutoscaler(e):
		return true
	case cuts && e.size == "max" && w.scheduled(g, e.from.Add(-patience), e.to):
		return true // It became the max that an end returns to, and an end removes no node.
	case cuts && g.twin() != nil, cuts && w.switchMayWait(g):
		return true // A cut waits while two groups run. Whether they still should is for noTwinLeft to say.
	case w.heldByANamesake(g, e), w.overwrittenWhileItWaited(g, e):
		return true
	case e.size == "desired":
		return sometime(e.from, e.to, func(t time.Time) bool { return w.contradicted(g, e, t) }) || w.stopped(g, e.from, e.to)
	}
	// A bound does not lapse, so only what holds it at the last counts.
	last := e.to.Add(-time.Millisecond)
	replacedInAPause := e.to.Before(w.now()) && w.stopped(g, last.Add(-patience), last)
	// The edit that ends a contradiction may come with this one's successor.
	contradicted := w.contradicted(g, e, last) || w.contradicted(g, e, later(e.from, last.Add(-orderLife)))
	return contradicted || replacedInAPause
}

// heldByANamesake reports whether the name came to mean two groups before an edit could be applied, and still does.
func (w *witness) heldByANamesake(g *group, e edit) bool {
	made, namesake := g.namesake.at, g.namesake.value
	if namesake == nil || leaving(namesake) || e.to.Before(made) {
		return false
	}
	return e.from.After(made.Add(-orderLife)) || w.stopped(g, made, made)
}

// overwrittenWhileItWaited reports whether someone moved a bound while its edit waited for an entry's end. The newer bound stays.
func (w *witness) overwrittenWhileItWaited(g *group, e edit) bool {
	return e.size != "desired" && slices.ContainsFunc(g.resizes, func(c change[resize]) bool {
		moved := c.value.byAPerson() && partOf(changed(c.value.Resize), e.size) != nil
		meanwhile := c.at.After(e.from) && c.at.Before(e.to)
		if !moved || !meanwhile || !w.scheduled(g, e.from, e.from) {
			return false
		}
		// A pause puts off the entry's end.
		free := func(t time.Time) bool { return !w.stopped(g, t, t) && !w.scheduled(g, t, t) }
		return w.scheduled(g, c.at, c.at) || !sometime(e.from, c.at, free)
	})
}

// firstAgainstAutoscaler reports whether an edit may be the first of its size, and may take nodes that an autoscaler asked for.
// The ASG's history gives the call, and not who made it. A replaced group's history has gone with it.
func (g *group) firstAgainstAutoscaler(e edit) bool {
	if e.size == "min" || e.exact || !slices.Contains(g.lastNumbers(e), -1) {
		return false
	}
	replaced := g.selfManaged == nil && !g.lives.at(e.to).value.CreatedBy.Outsider()
	cuts := g.sizes.ever(e.from, e.to, func(s autoscaling.Sizes) bool { return s.Desired > e.number })
	if replaced && cuts {
		return true
	}
	return slices.ContainsFunc(g.resizes, func(c change[resize]) bool {
		r := c.value
		return c.at.Before(e.to) && r.Operation == autoscaling.SetDesired && r.To.Desired > max(r.From.Desired, e.number)
	})
}

// superseded reports whether a cut was overtaken by a later edit that asks for more nodes, or a desired by a later entry's.
func (w *witness) superseded(g *group, e edit) bool {
	raised := slices.ContainsFunc(slices.Concat(w.edits(g, "min"), w.edits(g, "desired")), func(next edit) bool {
		return next.from.After(e.from) && next.from.Before(e.to) && next.number > e.number
	})
	entered := slices.ContainsFunc(w.entriesIn(g, e.from, e.to), func(next entry) bool {
		// The entry beneath starts again when one that overlapped it ends.
		uncovered := slices.ContainsFunc(w.entriesIn(g, e.from, e.from), func(over entry) bool { return over.until.Before(next.until) })
		return next.Desired != nil && (next.from.After(e.from) || uncovered)
	})
	if e.size == "desired" {
		return raised || entered
	}
	return e.size == "max" && raised
}

// contradicted reports whether an edit is at odds with the bounds that the group has, or is asked to have, at a moment.
func (w *witness) contradicted(g *group, e edit, t time.Time) bool {
	bounds := func(size string) []int {
		if size == e.size {
			return []int{e.number}
		}
		live := sizeOf(g.sizes.at(t).value, size)
		n, valid := number(w.parameters[parameter(g.name, size)].at(t).value)
		if !valid {
			return []int{live}
		}
		return []int{live, n}
	}
	floor, ceiling := slices.Max(bounds("min")), slices.Min(bounds("max"))
	if e.size == "desired" {
		return e.number < floor || e.number > ceiling
	}
	return floor > ceiling
}
