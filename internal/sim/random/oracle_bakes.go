package random

import (
	"fmt"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/sim/ec2"
)

// sweep is how long nodetend may go between two looks at a group.
const sweep = 5 * time.Minute

// A strike is an alarm that began to fire in a move or in its bake.
type strike struct {
	move
	group *group
	at    time.Time
	// sure says that nodetend must count it. Otherwise it may: the alarm came at the edge of the bake, say, or the update failed.
	sure bool
}

// strikes gives each of a group's moves its first alarm, if it had one.
func (w *witness) strikes(g *group) (strikes []strike) {
	if !w.everSet(g, "alarms") {
		return nil
	}
	moves := w.moves(g)
	for i, m := range moves {
		shortest, longest := w.bakes(g, m.began)
		onset := w.firstOnset(g, m.began.Add(-orderLife), m.told.Add(longest+orderLife))
		if onset.IsZero() || m.older() {
			continue
		}
		inside := onset.After(m.began) && onset.Before(m.ended.Add(shortest)) && (!m.renewal || onset.After(m.told))
		overtaken := slices.ContainsFunc(moves[i+1:], func(next move) bool {
			return next.began.Before(onset.Add(time.Second)) || next.outsider && next.began.Before(onset.Add(patience))
		})
		plain := m.succeeded && m.from != m.to && !g.revisits(m) && w.setting(g, "recycle", onset).value != "on"
		from := m.began.Add(-sweepAndLease)
		unbroken := !w.tableLost.within(from, w.now()) && !g.absent(from, w.now()) && !w.unenrolled(g, from, onset.Add(patience))
		strikes = append(strikes, strike{m, g, onset, inside && !overtaken && plain && unbroken})
	}
	return strikes
}

// bakes gives the shortest and the longest bake that a group has had since a moment. One that is unreadable may be anything.
func (w *witness) bakes(g *group, since time.Time) (shortest, longest time.Duration) {
	shortest = longestCalm
	for _, t := range w.writes(g, "bake", since, w.now()) {
		if unreadable("bake", w.setting(g, "bake", t).value) {
			return 0, longestCalm
		}
		bake := w.duration(g, "bake", "1h", t)
		shortest, longest = min(shortest, bake), max(longest, bake)
	}
	return shortest, longest
}

// firstOnset is the first moment of a period at which one of a group's alarms began to fire, or zero.
func (w *witness) firstOnset(g *group, from, to time.Time) time.Time {
	changes := w.alarms[w.setting(g, "alarms", to).value] // The generator gives a group one alarm.
	for i, c := range changes {
		if c.value && (i == 0 || !changes[i-1].value) && !c.at.Before(from) && !c.at.After(to) {
			return c.at
		}
	}
	return time.Time{}
}

// A response is what the nearest on-alarm says, and the widest scope that halts with no nearer notify to hide it.
type response struct{ action, scope string }

func (r response) halts(g *group) bool { return g.under(r.scope) }

// responses lists what on-alarm has said for a group in a period.
func (w *witness) responses(g *group, from, to time.Time) (found []response) {
	for _, t := range w.writes(g, "on-alarm", from, to) {
		r := response{action: w.setting(g, "on-alarm", t).value}
		for _, scope := range scopes(g.name) {
			if action := w.parameters[parameter(scope, "on-alarm")].at(t).value; action == "notify" {
				break
			} else if action != "" {
				r.scope = scope
			}
		}
		found = append(found, r)
	}
	return found
}

// covers reports whether a strike is against something that a group would take. A type concerns only the group that had it.
func (s strike) covers(g *group, to makeup) bool {
	return (s.from.software != s.to.software || s.crossing) && sameBuild(s.to.software, to.software) ||
		g == s.group && s.from.instanceType != s.to.instanceType && s.to.instanceType == to.instanceType
}

// mayBeHalted reports whether any alarm may have halted a release, an image or a type for a group.
func (w *witness) mayBeHalted(g *group, to makeup) bool {
	return slices.ContainsFunc(w.groups, func(other *group) bool {
		return slices.ContainsFunc(w.strikes(other), func(s strike) bool {
			reaches := func(r response) bool { return r.halts(g) }
			// An older build is no way round a halt, for the group that it struck or for the version that it struck.
			older := (other == g || s.crossing) && !s.reshapes() && buildOf(to.software) <= buildOf(s.to.software)
			return (s.covers(g, to) || older || s.from == s.to && sameBuild(s.to.software, to.software)) &&
				slices.ContainsFunc(w.responses(other, s.began, w.now()), reaches)
		})
	})
}

// haltsHold holds if no group under a halt started what the alarm fired on, unless someone asked for it afterwards.
func haltsHold(w *witness, g *group) (findings []string) {
	for _, other := range w.groups {
		for _, s := range w.strikes(other) {
			known := s.at
			// If its event is lost, nodetend learns of someone else's update only from a sweep.
			if seen := s.began.Add(sweep); s.outsider && seen.After(known) {
				known = seen
			}
			for _, m := range w.moves(g) {
				if s.sure && !m.outsider && m.began.After(known.Add(orderLife)) && w.halted(g, m, s) {
					findings = append(findings, fmt.Sprintf("the move to %v at %v came after the alarm of %s at %v",
						m.to, w.clock(m.began), other.name, w.clock(s.at)))
				}
			}
		}
	}
	return findings
}

func (w *witness) halted(g *group, m move, s strike) bool {
	brings := m.to
	if m.from.instanceType == m.to.instanceType {
		brings.instanceType = ""
	}
	if m.from.software == m.to.software && !m.crossing {
		brings.software = ""
	}
	spares := func(r response) bool { return !r.halts(g) }
	return s.covers(g, brings) && !m.older() && !w.askedSince(g, s.at, m.began) &&
		!slices.ContainsFunc(w.responses(s.group, s.began, m.began), spares)
}

// askedSince reports whether someone wrote a pin, an image or a type for a group in a period.
func (w *witness) askedSince(g *group, from, to time.Time) bool {
	for _, name := range []string{"release", "image", "instance-type"} {
		for _, t := range w.writes(g, name, from, to) {
			if c := w.setting(g, name, t); c.value != "" && c.value != "latest" && !c.at.Before(from) {
				return true
			}
		}
	}
	return false
}

// alarmsAreTold holds if each alarm in a bake gave one Alarm After Update, by the next look, and nothing else gave any.
func alarmsAreTold(w *witness, g *group) (findings []string) {
	strikes, told := w.strikes(g), g.distinct("Alarm After Update")
	if len(told) > len(strikes) && !w.tableLost.within(time.Time{}, w.now()) {
		findings = append(findings, fmt.Sprintf("there were %d notices for %d alarms in a bake", len(told), len(strikes)))
	}
	for _, s := range strikes {
		due := s.at.Add(sweep + atOnce)
		if !w.untroubled(s.began, due) {
			due = w.now()
		}
		if s.sure && !told.within(s.at, due) {
			findings = append(findings, fmt.Sprintf("the alarm at %v had not been told by %v", w.clock(s.at), w.clock(due)))
		}
	}
	return findings
}

// askedMakeup is the type and the image that a group's settings ask for at a moment. Either may be "".
func (w *witness) askedMakeup(g *group, t time.Time) makeup {
	return makeup{w.setting(g, "image", t).value, w.setting(g, "instance-type", t).value}
}

// reshapes reports whether a move changes the type or the image.
func (m move) reshapes() bool {
	return m.from.instanceType != m.to.instanceType || ec2.IsImageID(m.to.software) && m.from.software != m.to.software
}
