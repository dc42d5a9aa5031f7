package random

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/sim/autoscaling"
)

// starts lists when nodetend began an update, made a twin or started a switch, each with its release.
func (g *group) starts() (found history[string]) {
	for _, u := range slices.Concat(g.updates, g.standbyUpdates) {
		if !u.By.Outsider() {
			found.add(u.StartedAt, u.Release)
		}
	}
	for _, r := range g.renewals {
		if !r.isBatch() {
			found.add(r.began, r.release)
		}
	}
	return found
}

// throughout reports whether a stop held for all of a period, and for an order's life before it.
func throughout(stop func(*group, time.Time, time.Time) bool, g *group, from, to time.Time) bool {
	return !sometime(from.Add(-orderLife), to, func(t time.Time) bool { return !stop(g, t, t) })
}

// pauseHoldsChanges requires that no update, twin, switch or batch of a recycle began while the group was paused.
func pauseHoldsChanges(w *witness, g *group, v *verdict) {
	if !w.updatesStopped(g, time.Time{}, w.now()) {
		return
	}
	check := func(t time.Time) {
		v.require(!throughout(w.updatesStopped, g, t, t), "a change of nodes began at %v, in a pause or a dry run", w.clock(t))
	}
	for _, start := range g.starts() {
		check(start.at)
	}
	for _, r := range g.renewals {
		if r.isBatch() {
			check(r.began)
		}
	}
}

// pauseHoldsBatches requires that no batch of a replacement or a scale-in began while the group was paused.
func pauseHoldsBatches(w *witness, g *group, v *verdict) {
	if !w.updatesStopped(g, time.Time{}, w.now()) {
		return
	}
	check := func(stop func(*group, time.Time, time.Time) bool, belongs func(change[*autoscaling.Instance]) bool) {
		drains := slices.DeleteFunc(slices.Clone(g.drains), func(d change[*autoscaling.Instance]) bool { return !belongs(d) })
		w.eachBatch(g, drains, func(from, to time.Time) {
			v.require(!throughout(stop, g, from, to), "the batch at %v began in a pause or a dry run", w.clock(to))
		})
	}
	check(w.stopped, func(d change[*autoscaling.Instance]) bool { return !w.changingNodes(g, d.at, d.at) })
	for _, r := range g.renewals {
		check(w.updatesStopped, func(d change[*autoscaling.Instance]) bool { return d.value.Group == r.old && r.covers(d.at, d.at) })
	}
}

// firstEviction is how long a batch may take from its look at the settings to its first eviction.
const firstEviction = time.Minute

// eachBatch gives the periods in which a batch must have begun: before the first node's drain, and wherever
// more nodes were drained than one batch can hold.
func (w *witness) eachBatch(g *group, drains history[*autoscaling.Instance], visit func(from, to time.Time)) {
	for i, d := range drains {
		limit := w.batchLimit(g, d.at)
		switch {
		case i == 0 && w.untroubled(d.at, d.at):
			visit(d.at.Add(-firstEviction), d.at)
		case i == 0:
			visit(d.at.Add(-patience), d.at)
		case limit > 0 && i >= limit:
			visit(drains[i-limit].at, d.at)
		}
	}
}

// batchLimit is the most nodes that max-unavailable lets go together at a moment, or 0 if it is not set.
func (w *witness) batchLimit(g *group, t time.Time) int {
	text, percent := strings.CutSuffix(w.setting(g, "max-unavailable", t).value, "%")
	limit, _ := strconv.Atoi(text)
	if !percent {
		return limit
	}
	return max(1, (g.mostNodes()*limit+99)/100)
}

// pauseHoldsSizes requires that no size was sent while the group was paused, but to finish what had begun.
func pauseHoldsSizes(w *witness, g *group, v *verdict) {
	if !w.stopped(g, time.Time{}, w.now()) {
		return
	}
	for _, c := range g.sent {
		if !w.forARenewal(g, c) && !w.endsADrain(g, c) {
			v.require(!throughout(w.stopped, g, c.at, c.at), "a size call came at %v, in a pause or a dry run", w.clock(c.at))
		}
	}
}

// endsADrain reports whether a call is a cut whose drain may have begun before a pause.
func (w *witness) endsADrain(g *group, c change[sizeCall]) bool {
	const holdStill = 15 * time.Minute
	began := c.at.Add(-w.drainTimeout(g, c.at) - holdStill)
	return c.value.cuts() && w.drained(g) && !w.stopped(g, began, began)
}

// denyHolds requires that nodetend moved no group to a release that was denied at any level.
func denyHolds(w *witness, g *group, v *verdict) {
	if !w.everSet(g, "deny") && !w.everSet(g, "rollback") {
		return
	}
	for _, start := range g.starts() {
		// A new type or image keeps the release that the group has.
		if w.reshaped(g) && start.value == g.release.at(start.at.Add(-1)).value {
			continue
		}
		denied := func(g *group, from, to time.Time) bool {
			has := func(list string) bool { return lists(list, start.value) }
			return w.anyLevel(g, "deny", from, to, has) || w.anyLevel(g, "rollback", from, to, has)
		}
		v.require(!throughout(denied, g, start.at, start.at), "the change to %s began at %v", start.value, w.clock(start.at))
	}
}
