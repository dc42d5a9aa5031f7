package random

import (
	"slices"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/sim/autoscaling"
	"github.com/nodetend/nodetend/internal/sim/scenario"
)

// notice is what nodetend told, and what was true of the group as it did.
type notice struct {
	id, kind, message string
	zones             []string // that had a node in service
	launches          autoscaling.Template
}

func (w *witness) noticed(g *group, n notice) {
	n.launches = g.asg().Template()
	for _, i := range g.asg().Instances() {
		if i.State == autoscaling.InService && !slices.Contains(n.zones, i.Zone) {
			n.zones = append(n.zones, i.Zone)
		}
	}
	g.notices.add(w.now(), n)
	if g.selfManaged != nil {
		w.boundRecycle(g, n.kind)
	}
}

// told reports whether the group has had a notice of one of these types since a moment.
func (g *group) told(since time.Time, types ...string) bool {
	return len(g.noticesOf(since, types...)) > 0
}

func (g *group) noticesOf(since time.Time, types ...string) (found history[notice]) {
	for _, n := range g.notices {
		if !n.at.Before(since) && slices.Contains(types, n.value.kind) {
			found = append(found, n)
		}
	}
	return found
}

// distinct lists the group's notices of a type, without those that a crash made go out again.
func (g *group) distinct(kind string) (found history[notice]) {
	for _, n := range g.noticesOf(time.Time{}, kind) {
		if !slices.ContainsFunc(found, func(earlier change[notice]) bool { return earlier.value.id == n.value.id }) {
			found = append(found, n)
		}
	}
	return found
}

// mentioned reports whether any of the group's notices of these types has had a text in it.
func (g *group) mentioned(text string, types ...string) bool {
	return slices.ContainsFunc(g.noticesOf(time.Time{}, types...), func(n change[notice]) bool {
		return strings.Contains(n.value.message, text)
	})
}

// untroubled reports whether nothing could have kept nodetend from hearing of things and acting at once in a period.
// A fault may leave work for a later sweep, so one that came a little earlier counts too.
func (w *witness) untroubled(from, to time.Time) bool {
	from = from.Add(-sweepAndLease)
	lossy := func(e scenario.Events) bool { return e.Lose > 0 || e.Late > 0 }
	return !w.struck.within(from, to) && !w.tableLost.within(from, to) && !w.deliveries.ever(from, to, lossy)
}

// sweepAndLease is how long work may lie after a fault: until the lease has passed on, and two sweeps have come.
const sweepAndLease = 12 * time.Minute
