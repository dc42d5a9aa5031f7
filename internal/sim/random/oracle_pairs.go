package random

import (
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/sim/autoscaling"
	"github.com/nodetend/nodetend/internal/sim/eks"
)

// keptAsPair reports whether a group ends with both halves, and with nodetend free to look after them.
func (w *witness) keptAsPair(g *group) bool {
	now := w.now()
	whole := g.paired() && !leaving(g.standby) && !leaving(g.current())
	return whole && w.setting(g, "strategy", now).value == "pair" && !w.stopped(g, now, now)
}

// switchMayWait reports whether something may keep a switch parked for good.
func (w *witness) switchMayWait(g *group) bool {
	now := w.now()
	gated := w.everSet(g, "window") || w.everSet(g, "freeze") || w.everSet(g, "approval")
	return g.switching() != nil && (gated || w.updatesStopped(g, now, now) || w.misspelt(g))
}

// standbyClaimed reports whether someone has given the standby a min, which says that its nodes are meant.
func (g *group) standbyClaimed() bool {
	// A half that no write has given its min was made with it.
	theirs := true
	for _, c := range g.resizes {
		if c.value.Group == g.standby.ASG && c.value.To.Min != c.value.From.Min {
			theirs = c.value.byAPerson()
		}
	}
	return theirs && g.standby.ASG.Sizes().Min > 0
}

// standbyEndsEmpty requires that the standby ends with no node but those that can't be emptied.
func standbyEndsEmpty(w *witness, g *group, v *verdict) {
	now := w.now()
	if !w.keptAsPair(g) || !w.drained(g) || w.switchMayWait(g) || g.standbyClaimed() || w.updatesStopped(g, now, now) {
		return
	}
	// The pods of several nodes may each fit elsewhere, and not all together.
	if g.standby.ASG.Sizes().Desired > 0 && w.cramped(g, g.asg().Sizes().Desired) {
		return
	}
	sizes, held := g.standby.ASG.Sizes(), w.heldInStandby(g)
	nodes := max(sizes.Desired, g.standby.ASG.Count((*autoscaling.Instance).Live))
	v.require(nodes <= held, "%s ends at %v with %d nodes, of which %d must stay", g.standby.Name, sizes, nodes, held)
}

// standbyEndsHidden requires that the autoscaler ends up finding the half in use, and only that.
// A pair that is given up ends as two groups that it finds.
func standbyEndsHidden(w *witness, g *group, v *verdict) {
	now := w.now()
	if !g.paired() || w.anyLevel(g, "dry-run", now, now, func(value string) bool { return value == "on" }) {
		return
	}
	standing := slices.DeleteFunc([]*eks.Nodegroup{g.current(), g.standby}, leaving)
	if w.keptAsPair(g) {
		standing = standing[:1]
		v.require(!g.discovered(g.standby) || g.standbyClaimed(), "the autoscaler finds the standby %s", g.standby.Name)
	} else if len(standing) == 2 && w.setting(g, "strategy", now).value == "pair" {
		standing = standing[:1]
	}
	for _, half := range standing {
		v.require(g.discovered(half), "the autoscaler does not find %s, which is no standby", half.Name)
	}
}

// minComesDown requires that the min which a switch holds at desired is gone when the switch is over, from both halves.
func minComesDown(w *witness, g *group, v *verdict) {
	for _, r := range g.renewals {
		if r.from == nil || r.ended.IsZero() && w.switchMayWait(g) {
			continue
		}
		at := w.now()
		if !r.ended.IsZero() {
			at = r.ended
		}
		got, own := g.sizes.at(at).value, w.ownMins(g, r.began, at)
		v.require(slices.Contains(own, got.Min), "the switch of %v left %v at %v; expected a min among %v",
			w.clock(r.began), got, w.clock(at), own)
	}
	if w.keptAsPair(g) && len(g.renewals) > 0 && !g.standbyClaimed() {
		v.require(g.standby.ASG.Sizes().Min == 0, "the standby ends at %v", g.standby.ASG.Sizes())
	}
}

// ownMins lists the min that a group had before a period, and those that anyone asked for in it.
func (w *witness) ownMins(g *group, from, to time.Time) []int {
	mins := []int{g.sizes.at(from.Add(-1)).value.Min}
	for _, e := range w.edits(g, "min") {
		if !e.from.After(to) && !e.to.Before(from) {
			mins = append(mins, e.number)
		}
	}
	// Someone's min may be the very number that the switch holds, and then shows only in their call.
	for _, u := range slices.Concat(g.current().Updates(), g.standby.Updates()) {
		theirs := w.lastingThroughEKS(g, u).Min
		if u.By.Outsider() && theirs != nil && overlaps(u, from, to) {
			mins = append(mins, *theirs)
		}
	}
	// An entry's end gives back a min from before its start.
	for _, c := range g.resizes {
		if c.at.Before(from) && !c.value.direct() && w.scheduled(g, time.Time{}, to) {
			mins = append(mins, c.value.From.Min, c.value.To.Min)
		}
	}
	for _, e := range w.entriesIn(g, from, to) {
		if e.Min != nil {
			mins = append(mins, *e.Min)
		}
	}
	return mins
}

// noSwitchPossible reports whether a pair ends with a standby that can't take a change.
func (w *witness) noSwitchPossible(g *group) bool {
	if !g.paired() {
		return false
	}
	used, other := g.current(), g.standby
	failed := slices.ContainsFunc(g.standbyUpdates, func(u *eks.Update) bool { return u.Status == eks.Failed })
	unwell := leaving(other) || len(other.Issues) > 0 || failed
	occupied := w.heldInStandby(g) > 0 || g.standbyClaimed()
	ownType := w.everSet(g, "instance-type")
	differs := used.AMIType != other.AMIType || used.Kubernetes < other.Kubernetes ||
		!ownType && used.ASG.Template().InstanceType != other.ASG.Template().InstanceType
	// EKS takes a node group only to its cluster's version.
	stranded := other.Kubernetes < used.Kubernetes && used.Kubernetes != w.EKS.Cluster(g.cluster).Kubernetes
	return !w.drained(g) || stranded || unwell || occupied || differs
}

// standbyKeptForBake reports whether a pair's last switch is so recent that its standby keeps the build before.
func (w *witness) standbyKeptForBake(g *group) bool {
	now := w.now()
	return !w.misspelt(g) && slices.ContainsFunc(g.renewals, func(r *renewal) bool {
		return r.from != nil && !r.sameMake && now.Sub(r.ended) < parseDuration(w.settingOr(g, "bake", "1h", now))+sweepAndLease
	})
}
