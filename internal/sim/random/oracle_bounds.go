package random

import (
	"slices"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/sim/autoscaling"
	"github.com/nodetend/nodetend/internal/sim/eks"
)

// boundsEndAsSet requires that min and max end as they were last set, by nodetend or by anyone else,
// and that no entry's stay. A surge may stay in max only for a reason.
func boundsEndAsSet(w *witness, g *group, v *verdict) {
	now := w.now()
	if len(g.resizes) == 0 || g.absent(now, now) || g.twin() != nil || w.switchMayWait(g) || g.paired() && g.absent(time.Time{}, now) {
		return
	}
	got := g.asg().Sizes()
	if w.scheduled(g, time.Time{}, now) {
		w.boundsAfterEntries(g, got, v)
		return
	}
	writes, born := w.boundsWritten(g)
	set, maxSetAt := g.sizes.at(born).value, born
	for _, c := range writes {
		set = c.value.Over(set)
		if c.value.Max != nil {
			maxSetAt = c.at
		}
	}
	surged := got.Max > set.Max && w.surgeMayStayInMax(g, set.Max, maxSetAt)
	maxRight := got.Max == set.Max || surged
	v.require(got.Min == set.Min && maxRight, "the group ends at %v, but min was last set to %d and max to %d", got, set.Min, set.Max)
	if w.setting(g, "drift", now).value != "revert" || surged {
		return
	}
	for _, e := range slices.Concat(w.edits(g, "min"), w.edits(g, "max")) {
		inForce := e.to.Equal(now) && g.carried(e, now) && !w.tableLost.within(e.from, now) && !g.absent(e.from, now)
		if inForce && !w.contradicted(g, e, now) && !w.drainHindered(g, e.number, e.from, now) {
			v.require(sizeOf(got, e.size) == e.number, "the group ends at %v, though %v is set and drift is to be reverted", got, e)
		}
	}
}

// boundsAfterEntries requires that each bound ends as one of the group's own: its first, an edit's, or one that someone set.
func (w *witness) boundsAfterEntries(g *group, got autoscaling.Sizes, v *verdict) {
	if w.forgot() || w.extraMayStay(g, time.Time{}, w.now()) {
		return
	}
	own := func(size string) []int {
		numbers := []int{sizeOf(g.sizes.at(later(g.sizes[0].at, g.takenOver)).value, size)}
		for _, e := range w.edits(g, size) {
			numbers = append(numbers, e.number)
		}
		for _, c := range g.resizes {
			moved := partOf(changed(c.value.Resize), size)
			if c.value.byAPerson() && moved != nil {
				numbers = append(numbers, *moved)
			}
		}
		return numbers
	}
	lowest := slices.Min(own("max"))
	// If the group's own min is above its own max, an entry's end makes one of them fit the other.
	if got.Min == got.Max && slices.Max(own("min")) > lowest {
		return
	}
	surged := got.Max > lowest && w.surgeMayStayInMax(g, slices.Max(own("max")), time.Time{})
	follows := got.Max > lowest && got.Max == got.Desired
	maxRight := slices.Contains(own("max"), got.Max) || surged || follows || w.leftByOthersUpdate(g, got.Max)
	v.require(slices.Contains(own("min"), got.Min) && maxRight, "the group ends at %v; expected a min among %v and a max among %v",
		got, own("min"), own("max"))
}

// leftByOthersUpdate reports whether someone else's update left a max in an entry's time. The entry's end takes that for their write.
func (w *witness) leftByOthersUpdate(g *group, got int) bool {
	return slices.ContainsFunc(g.updates, func(u *eks.Update) bool {
		left := g.sizes.at(u.EndedAt).value.Max
		raised := left == got && left > g.sizes.at(u.StartedAt).value.Max
		return raised && u.By.Outsider() && w.scheduled(g, u.EndedAt, u.EndedAt) && w.mayLeaveMax(g, u)
	})
}

// boundsWritten lists the lasting writes to both halves since the group was made, in order.
func (w *witness) boundsWritten(g *group) (writes history[autoscaling.Edit], born time.Time) {
	var updates []*eks.Update
	born = later(g.sizes[0].at, g.takenOver)
	for _, life := range g.lives {
		if life.value.CreatedBy.Outsider() && !g.paired() {
			born, updates = life.at, nil
		}
		updates = append(updates, life.value.Updates()...)
	}
	// What is written to a standby at rest is not the group's.
	updates = slices.DeleteFunc(updates, func(u *eks.Update) bool {
		aside := g.paired() && g.lives.at(u.StartedAt).value != u.Nodegroup && !g.renewing(u.StartedAt, u.StartedAt)
		return aside || u.StartedAt.Before(g.takenOver)
	})
	for _, u := range updates {
		if u.Status == eks.Successful {
			writes.add(u.StartedAt, w.lastingThroughEKS(g, u))
		}
	}
	for _, c := range g.resizes {
		if c.value.By.Party == autoscaling.Client && c.at.After(born) && !c.value.aside {
			writes.add(c.at, w.lastingOnASG(g, c))
		}
	}
	writes = append(writes, w.minsUnderASwitch(g)...)
	slices.SortStableFunc(writes, func(a, b change[autoscaling.Edit]) int { return a.at.Compare(b.at) })
	return writes, born
}

// minsUnderASwitch lists the raises of min that a switch served. No write need show them, since it holds min at desired.
func (w *witness) minsUnderASwitch(g *group) (writes history[autoscaling.Edit]) {
	for _, r := range g.renewals {
		if r.from == nil || r.ended.IsZero() {
			continue
		}
		left := g.sizes.at(r.ended).value.Min
		if left > g.sizes.at(r.began.Add(-1)).value.Min && w.asked(g, "min", left, r.began, r.ended) {
			writes.add(r.ended, autoscaling.Edit{Min: &left})
		}
	}
	return writes
}

// lastingThroughEKS gives the bounds of a call to EKS, but for those that a replacement set for itself.
func (w *witness) lastingThroughEKS(g *group, u *eks.Update) (bounds autoscaling.Edit) {
	for _, p := range u.Params {
		if p.Type != "MinSize" && p.Type != "MaxSize" {
			continue
		}
		size := strings.ToLower(strings.TrimSuffix(p.Type, "Size"))
		n, _ := number(p.Value)
		// EKS may want all three sizes, of which some are as they were.
		moves := n != sizeOf(g.sizes.at(u.StartedAt).value, size)
		plain := moves && !g.renewing(u.StartedAt, u.StartedAt)
		// While an undo is put off, the group takes edits in the usual way.
		if u.By.Outsider() || plain || w.asked(g, size, n, u.StartedAt, u.StartedAt) {
			*fieldOf(&bounds, size) = &n
		}
	}
	return bounds
}

// lastingOnASG is the part of a write to the ASG that is no extra nodes' doing. In mid-work, a raised max stands for the edit that asked.
func (w *witness) lastingOnASG(g *group, c change[resize]) autoscaling.Edit {
	r, moved := c.value, changed(c.value.Resize)
	if r.direct() && g.inSwitch(c.at) {
		moved.Min = nil
	}
	if r.byOthers() || moved.Max == nil {
		return autoscaling.Edit{Min: moved.Min, Max: moved.Max}
	}
	plain := g.selfManaged != nil || !w.changingNodes(g, c.at, c.at)
	for _, e := range slices.Backward(w.edits(g, "max")) {
		if !e.from.Before(c.at) || !e.to.After(c.at.Add(-orderLife)) || r.surge {
			continue
		}
		exact := plain && e.number == r.To.Max
		raise := r.To.Max > r.From.Max && e.number <= r.To.Max && !w.preset(e.from) && w.servedInWork(g, e)
		if exact || raise {
			return autoscaling.Edit{Min: moved.Min, Max: &e.number}
		}
	}
	return autoscaling.Edit{Min: moved.Min}
}

// surgeMayStayInMax reports whether a group has a reason to end with a higher max than was set at a moment.
func (w *witness) surgeMayStayInMax(g *group, set int, since time.Time) bool {
	got := g.asg().Sizes()
	// A recycle or a replacement raises max for good if the nodes that were wanted did not fit.
	needed := len(g.renewals) > 0 && g.sizes.ever(since, w.now(), func(s autoscaling.Sizes) bool { return s.Desired == got.Max })
	return got.Desired > set || needed || slices.ContainsFunc(g.updates, func(u *eks.Update) bool {
		// A raise can end an update in the same instant.
		return !w.endOf(g, u).Before(since) && w.mayLeaveMax(g, u)
	})
}

// mayLeaveMax reports whether nodetend has a reason to leave an update's surge in max.
func (w *witness) mayLeaveMax(g *group, u *eks.Update) bool {
	shrink := w.settingOr(g, "shrink", "own", u.StartedAt)
	switch {
	case shrink == "off", w.tableLost.within(u.StartedAt, w.now()):
		return true
	case u.Status == eks.Failed && g.asg().Sizes().Desired > g.sizes.at(u.StartedAt).value.Desired:
		return true
	case !u.By.Outsider():
		return false
	}
	// Someone else's update has no baseline if it comes before nodetend has looked since the last change.
	recently := u.StartedAt.Add(-patience)
	changing := g.status.ever(recently, u.StartedAt.Add(-1), func(s eks.Status) bool { return s == eks.Updating || s == eks.Creating })
	return shrink == "own" || changing || w.tableLost.within(recently, u.StartedAt)
}
