package random

import (
	"slices"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/sim/autoscaling"
	"github.com/nodetend/nodetend/internal/sim/eks"
)

// entry is one of those that the generator writes, for as long as it was in force under one value of its setting.
type entry struct {
	text        string
	from, until time.Time
	autoscaling.Edit
}

// entries lists all that were ever in force for a group. Of two that overlap, the later in the list wins.
// A value that can't be read ends nothing, so the entries before it last until the next one that can.
func (w *witness) entries(g *group) (found []entry) {
	for _, name := range []string{"schedule", "override"} {
		values := w.values(g, name)
		for i, c := range values {
			if c.value == unreadableEntry {
				continue
			}
			replaced, frozen := nextReadable(values[i+1:], w.now())
			for text := range strings.FieldsFuncSeq(c.value, func(r rune) bool { return r == ';' }) {
				e := parseEntry(text)
				e.from = later(e.from, c.at)
				if e.until.After(frozen) {
					e.until = replaced
				}
				if e.from.Before(e.until) {
					found = append(found, e)
				}
			}
		}
	}
	return found
}

// nextReadable says when the first readable one of some values was written, and when the first of any kind was.
func nextReadable(values history[string], never time.Time) (readable, first time.Time) {
	readable, first = never, never
	for _, c := range slices.Backward(values) {
		first = c.at
		if c.value != unreadableEntry {
			readable = c.at
		}
	}
	return readable, first
}

func parseEntry(text string) entry {
	e, fields := entry{text: strings.TrimSpace(text)}, strings.Fields(text)
	from, until, _ := strings.Cut(fields[0], "..")
	e.from, _ = time.Parse(momentLayout, from)
	e.until, _ = time.Parse(momentLayout, until)
	for _, field := range fields[1:] {
		size, value, _ := strings.Cut(field, "=")
		n, _ := number(value)
		*fieldOf(&e.Edit, size) = &n
	}
	return e
}

// entriesIn lists the entries that were in force at some time in a period.
func (w *witness) entriesIn(g *group, from, to time.Time) []entry {
	return slices.DeleteFunc(w.entries(g), func(e entry) bool { return e.from.After(to) || e.until.Before(from) })
}

// scheduled reports whether an entry was in force at some time in a period.
func (w *witness) scheduled(g *group, from, to time.Time) bool {
	return len(w.entriesIn(g, from, to)) > 0
}

// entriesAreKept requires that an entry had its bounds on time, and for as long as nothing overruled it.
func entriesAreKept(w *witness, g *group, v *verdict) {
	entries := w.entries(g)
	for i, e := range entries {
		// EKS takes its time over the call, and a change just before may be in its way.
		due, end := e.from.Add(time.Minute+2*time.Duration(w.scenario.EKS.ConfigUpdate)), e.until
		before := e.from.Add(-sweepAndLease)
		busy := w.changingNodes(g, before, end)
		if busy {
			due = due.Add(atOnce)
		}
		for _, winner := range entries[i+1:] {
			if winner.until.After(before) && winner.from.Before(end) {
				end = winner.from
			}
		}
		if w.drained(g) && g.drains.within(before, end) {
			due = due.Add(25 * time.Minute)
		}
		if !due.Before(end) || !w.entryHadItsWay(g, e, before, end) {
			continue
		}
		broken := func(s autoscaling.Sizes) bool {
			want := e.Over(s)
			if busy { // A cut waits for the work, whose extra nodes may need a higher max.
				return s.Min < want.Min
			}
			return s.Min != want.Min || s.Max != want.Max
		}
		v.require(!g.sizes.ever(due, end.Add(-time.Second), broken), "%q was in force from %v, and the group was %v at %v",
			e.text, w.clock(e.from), g.sizes.at(due).value, w.clock(due))
	}
}

// entryHadItsWay reports whether an entry gives a bound, and nothing could have held it or overwritten it in a period.
func (w *witness) entryHadItsWay(g *group, e entry, from, to time.Time) bool {
	if e.Min == nil && e.Max == nil {
		return false
	}
	garbled := w.anyLevel(g, "schedule", from, to, func(value string) bool { return value == unreadableEntry })
	overwritten := slices.ContainsFunc(g.resizes, func(c change[resize]) bool {
		return c.value.byAPerson() && !c.at.Before(e.from.Add(-orderLife)) && c.at.Before(to)
	})
	unwell := g.status.ever(from, to, func(s eks.Status) bool { return s != eks.Active && s != eks.Updating })
	hindered := w.drainHindered(g, w.leastAsked(g, from, to), from, to)
	return !garbled && !overwritten && !unwell && !hindered && w.untroubled(from, to) && !w.stopped(g, from, to)
}
