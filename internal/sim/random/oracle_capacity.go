package random

import (
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/sim/autoscaling"
	"github.com/nodetend/nodetend/internal/sim/eks"
)

// scenarioLimit is more nodes than any group can have.
const scenarioLimit = 1 << 20

// leastAsked is the lowest desired or max that an edit or an entry asked for at some time in a period.
func (w *witness) leastAsked(g *group, from, to time.Time) int {
	least := scenarioLimit
	for _, e := range slices.Concat(w.edits(g, "desired"), w.edits(g, "max")) {
		if !e.from.After(to) && !e.to.Before(from) {
			least = min(least, e.number)
		}
	}
	for _, e := range w.entriesIn(g, from, to) {
		asked := e.Over(autoscaling.Sizes{Desired: least, Max: least})
		least = min(least, asked.Desired, asked.Max)
	}
	return least
}

// mostAsked is the highest min or desired that an edit or an entry asked for at some time in a period.
func (w *witness) mostAsked(g *group, from, to time.Time) (most int) {
	for _, e := range slices.Concat(w.edits(g, "min"), w.edits(g, "desired")) {
		if !e.from.After(to) && !e.to.Before(from) {
			most = max(most, e.number)
		}
	}
	for _, e := range w.entriesIn(g, from, to) {
		asked := e.Over(autoscaling.Sizes{})
		most = max(most, asked.Min, asked.Desired)
	}
	return most
}

// givenUp counts the nodes that others removed in a period.
func (g *group) givenUp(from, to time.Time) (nodes int) {
	for _, c := range g.resizes {
		if !c.at.Before(from) && !c.at.After(to) && c.value.byOthers() && !c.value.aside {
			nodes += max(0, -c.value.step())
		}
	}
	return nodes
}

// floor is the fewest nodes that anyone has asked for by a moment.
func (w *witness) floor(g *group, t time.Time) int {
	return min(g.sizes[0].value.Desired, w.leastAsked(g, time.Time{}, t)) - g.givenUp(time.Time{}, t)
}

// ceiling is the largest number that anyone asked for, with all that others added.
func (w *witness) ceiling(g *group) int {
	most := max(g.sizes[0].value.Desired, w.mostAsked(g, time.Time{}, w.now()))
	for _, c := range g.resizes {
		if c.value.byOthers() || c.value.By.Unasked {
			most += max(0, c.value.step())
		}
	}
	return most
}

// capacityKept requires that a node leaves service only while the group has as many as anyone has asked for.
// What EKS does in an update, and to a group that someone deletes, is its own affair.
func capacityKept(w *witness, g *group, v *verdict) {
	for _, c := range g.departures {
		by, left := c.value.by, c.value.remaining
		// EKS writes some seconds after it takes a call. Launches in that time can make a cut of one that removed no node.
		call := g.sent.at(c.at)
		launchedSince := c.at.Sub(call.at) < orderLife && call.value.members <= call.value.to().Desired && call.value.cuts()
		notOurs := c.value.updating || by.Unasked || by.Overtaken || by.Caller.Outsider() || launchedSince
		ownAffair := by.Party == autoscaling.EKS && notOurs
		if by.Party == autoscaling.Autoscaler || ownAffair || g.absent(time.Time{}, c.at) {
			continue
		}
		floor := w.floor(g, c.at)
		v.require(left >= floor, "%d nodes were left in service at %v; expected at least %d", left, w.clock(c.at), floor)
	}
}

// keepersProtected requires that nodetend cuts an ASG only when no node but the chosen ones can go.
func keepersProtected(w *witness, g *group, v *verdict) {
	if g.selfManaged != nil && !w.drained(g) {
		return
	}
	for _, c := range g.resizes {
		r := c.value
		if r.direct() && r.step() < 0 && r.members > r.To.Desired && !g.crossedARaise(c) {
			v.require(r.protected >= r.To.Desired, "the cut to %v at %v came with %d nodes protected", r.To, w.clock(c.at), r.protected)
		}
	}
}

// crossedARaise reports whether a write is a cut only because someone raised desired seconds before it. AWS has no conditional write.
func (g *group) crossedARaise(c change[resize]) bool {
	const seconds = 5 * time.Second
	return slices.ContainsFunc(g.resizes, func(other change[resize]) bool {
		just := !other.at.After(c.at) && c.at.Sub(other.at) < seconds
		return just && other.value.byOthers() && other.value.To == c.value.From && other.value.From.Desired <= c.value.To.Desired
	})
}

// nodesAccountedFor requires that a world at rest has every node that a raise or the autoscaler added and nobody gave up,
// has back those that an entry took, and has none of the extra nodes of a recycle or a replacement.
func nodesAccountedFor(w *witness, g *group, v *verdict) {
	if len(g.resizes) == 0 || g.absent(time.Time{}, w.now()) || g.twin() != nil {
		return
	}
	got, least, most := g.asg().Sizes().Desired, w.leastOwed(g), w.ceiling(g)
	v.require(got >= least, "the group ends with desired %d; expected at least %d", got, least)
	mayStay := len(g.renewals) > 0 && w.extraMayStay(g, time.Time{}, w.now())
	surged := slices.ContainsFunc(g.standbyUpdates, func(u *eks.Update) bool { return u.Surge > 0 && u.Nodegroup == g.current() })
	if len(g.updates) == 0 && !surged && !mayStay {
		v.require(got <= most, "the group ends with desired %d; expected at most %d", got, most)
	}
}

// leastOwed is the fewest nodes that a group may end with. Anything that may be a cut may have been the last word.
func (w *witness) leastOwed(g *group) int {
	now := w.now()
	raised, cut := w.afterOthers(g, time.Time{}, g.sizes[0].value.Desired), scenarioLimit
	for _, e := range w.allEdits(g) {
		due := e.from.Add(atOnce)
		switch {
		case w.preset(e.from) && e.size != "max":
		case e.size != "max" && w.plainRaise(g, e):
			raised = max(raised, w.afterOthers(g, due, e.number)-g.givenUp(e.from, due))
		case e.size != "min":
			cut = min(cut, e.number-g.givenUp(e.from, now))
		}
	}
	for _, c := range g.resizes {
		if c.value.byAPerson() && c.value.step() != 0 && !c.value.aside {
			cut = min(cut, c.value.To.Desired-g.givenUp(c.at.Add(1), now))
		}
	}
	if w.scheduled(g, time.Time{}, now) {
		return min(cut, w.leastAfterEntries(g))
	}
	return min(raised, cut)
}

// leastAfterEntries is what a group began with, less what others took. An entry's desired or max may take any node
// that was added since. Only the table knows what an entry took.
func (w *witness) leastAfterEntries(g *group) int {
	if w.forgot() {
		return w.floor(g, w.now())
	}
	return g.sizes[0].value.Desired - g.givenUp(time.Time{}, w.now())
}

// afterOthers is what becomes of some nodes through others' changes since a moment.
func (w *witness) afterOthers(g *group, from time.Time, nodes int) int {
	for _, c := range g.resizes {
		if !c.at.After(from) || !c.value.byOthers() {
			continue
		}
		if c.value.step() < 0 || w.sureToBeSeen(g, c) {
			nodes += c.value.step()
		}
	}
	return nodes
}

// sureToBeSeen reports whether nodetend must have known of nodes that the autoscaler added. AWS has no conditional write,
// so one of its own that follows at once may overwrite them, and so may EKS once it scales down.
func (w *witness) sureToBeSeen(g *group, c change[resize]) bool {
	r := c.value
	follows := func(t time.Time) bool { return !t.Before(c.at) && t.Sub(c.at) < orderLife }
	overwritten := slices.ContainsFunc(g.resizes, func(next change[resize]) bool {
		return follows(next.at) && !next.value.byOthers() && next.value.step() < 0
	})
	handedOver := slices.ContainsFunc(g.renewals, func(renewal *renewal) bool { return renewal.twin != nil && follows(renewal.ended) })
	// A twin that is only waiting to be emptied takes its nodes with it.
	doomed := slices.ContainsFunc(g.renewals, func(renewal *renewal) bool {
		return renewal.twin != nil && renewal.twin.ASG == r.Group && w.extraMayStay(g, renewal.began, c.at)
	})
	// Nodes that are asked of a standby are drained away.
	misplaced := g.paired() && r.Group != g.lives.at(c.at).value.ASG
	late := r.phase == eks.ScaleDown
	failed := r.during != nil && r.during.Status == eks.Failed
	lost := overwritten || handedOver || doomed || misplaced || late || failed || w.scenario.EKS.WritesStaleDesired
	return r.By.Party == autoscaling.Autoscaler && !lost && w.untroubled(c.at, w.now())
}

// updateLeavesItsSize requires that each update leaves the nodes that the group would have had without it.
func updateLeavesItsSize(w *witness, g *group, v *verdict) {
	for i, u := range g.updates {
		until, settled := w.aftermath(g, i)
		otherHalf := g.takenOver.After(u.StartedAt) && !g.takenOver.After(until)
		if !settled || otherHalf {
			continue
		}
		least, most := w.owed(g, u, until)
		got := g.sizes.at(until).value
		v.require(least <= got.Desired && got.Desired <= most, "the update of %v began at %v and left %v at %v; expected desired from %d to %d",
			w.clock(u.StartedAt), g.sizes.at(u.StartedAt).value, got, w.clock(until), least, most)
	}
}

// aftermath is the last moment at which the sizes are still an update's doing. They are
// settled then, unless someone else took over before nodetend had had time to mend them.
func (w *witness) aftermath(g *group, i int) (until time.Time, settled bool) {
	u, until, ours := g.updates[i], w.now(), true
	if u.EndedAt.IsZero() {
		return until, false
	}
	if i+1 < len(g.updates) {
		until, ours = g.updates[i+1].StartedAt, !g.updates[i+1].By.Outsider()
	}
	for _, c := range g.resizes {
		r := c.value
		if r.during != u && !c.at.Before(u.EndedAt) && c.at.Before(until) && !r.direct() {
			until, ours = c.at.Add(-1), !r.By.Caller.Outsider()
		}
	}
	hadTime := ours || until.Sub(u.EndedAt) > patience
	return until, hadTime && !g.absent(u.StartedAt, until) && !g.renewing(u.StartedAt, until)
}

// owed is the range of desired that an update may leave.
func (w *witness) owed(g *group, u *eks.Update, until time.Time) (least, most int) {
	least = g.sizes.at(u.StartedAt.Add(-1)).value.Desired
	most = max(least, w.mostAsked(g, u.StartedAt.Add(-orderLife), until))
	for _, c := range g.sizes {
		had := func(s autoscaling.Sizes) bool { return s == c.value }
		// The baseline of someone else's update is as old as nodetend's last look.
		baseline := u.By.Outsider() && g.sizes.ever(u.StartedAt.Add(-patience), u.StartedAt, had)
		// An entry's end gives back the nodes that it took.
		givenBack := c.at.Before(u.StartedAt) && w.scheduled(g, u.StartedAt.Add(-patience), until)
		if baseline || givenBack {
			most = max(most, c.value.Desired)
		}
	}
	least, most, disturbed := g.followAutoscaler(u, least, most)
	// A pause holds the drain of a surplus, and injected faults can use up a short drain-timeout. The nodes then stay.
	timedOut := g.drains.within(u.StartedAt, until) && w.drainTimeout(g, until) <= 3*time.Minute && w.struck.within(u.StartedAt, until)
	held := w.drained(g) && (w.stopped(g, u.StartedAt, w.endOf(g, u)) || timedOut)
	if disturbed || held || u.Status == eks.Failed || w.extraMayStay(g, u.StartedAt, until) {
		most += u.Surge
	}
	return least, most
}

// followAutoscaler moves a range of desired as the autoscaler did in an update, and says whether it moved in the scale-down.
// EKS may take any such move for a reason to quit.
func (g *group) followAutoscaler(u *eks.Update, least, most int) (_, _ int, disturbed bool) {
	scalingDown := false
	for _, c := range g.resizes {
		r := c.value
		if r.during != u {
			continue
		}
		if r.phase == eks.ScaleDown && !scalingDown {
			scalingDown, least = true, max(least, r.From.Desired-u.Surge)
		}
		if r.By.Party != autoscaling.Autoscaler {
			continue
		}
		least, most = least+min(r.step(), 0), most+max(r.step(), 0)
		if r.step() < 0 && r.Operation == autoscaling.SetDesired {
			most = max(most, r.To.Desired) // It has not seen the surge, and names the number that it wants.
		}
		disturbed = disturbed || scalingDown
	}
	return least, most, disturbed
}
