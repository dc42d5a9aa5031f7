package random

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/sim/autoscaling"
)

const (
	tries     = 3
	retryWait = time.Hour
)

// capacityKept holds if a node leaves service only while the group has all that it began with, less what
// edits and other parties have given up. What EKS does in an update, and to a group that it deletes, is its own affair.
func capacityKept(w *witness, g *group) []string {
	for _, c := range g.departures {
		d := c.value
		othersDoing := d.by.Party == autoscaling.Autoscaler ||
			d.by.Party == autoscaling.EKS && (d.updating || d.by.Unasked || d.by.Overtaken || d.by.Caller.Outsider())
		if floor := w.floor(g, c.at); !othersDoing && d.remaining < floor {
			return []string{fmt.Sprintf("%d nodes were left in service at %v; expected at least %d", d.remaining, w.clock(c.at), floor)}
		}
	}
	return nil
}

// floor is the fewest nodes that anyone has asked for by a moment.
func (w *witness) floor(g *group, t time.Time) int {
	nodes := g.sizes[0].value.Desired
	for _, e := range slices.Concat(w.edits(g, "desired"), w.edits(g, "max")) {
		if !e.from.After(t) {
			nodes = min(nodes, e.number)
		}
	}
	return min(nodes, w.leastScheduled(g, t)) - w.givenUp(g, time.Time{}, t)
}

// renewalsInsideGates holds if every gate was open when nodetend created a twin or began a recycle.
func renewalsInsideGates(w *witness, g *group) (findings []string) {
	for _, r := range g.renewals {
		if r.started.IsZero() {
			continue
		}
		c := w.start(g, r)
		for _, gate := range c.closedGates() {
			findings = append(findings, fmt.Sprintf("the replacement or recycle at %v went against %s", w.clock(c.at), gate))
		}
	}
	return findings
}

// start is a renewal's first call, as the gates see it.
func (w *witness) start(g *group, r *renewal) candidate {
	c := w.candidateAt(g, g.release.at(r.began).value, cmp.Or(r.started, r.began))
	if r.twin != nil {
		c.release = r.twin.Release
	}
	return c
}

// oneVersionAChange holds if a launch template gets two like versions only with an edit in between.
func oneVersionAChange(w *witness, g *group) (findings []string) {
	template := w.EC2.Template("", g.name)
	if template == nil {
		return nil
	}
	for i, v := range template.Versions {
		for j, earlier := range template.Versions[:i] {
			like := j > 0 && v.InstanceType == earlier.InstanceType && v.Image == earlier.Image
			back := len(w.waysBack(g, v.CreatedAt, v.CreatedAt)) > 0
			if like && !back && w.reshapedAt(g, v.CreatedAt).Before(earlier.CreatedAt.Add(-orderLife)) {
				findings = append(findings, fmt.Sprintf("launch template versions %d and %d are for one change", j+1, i+1))
			}
		}
	}
	return findings
}

// reshapedAt is the last write of the group's type or image up to a moment.
func (w *witness) reshapedAt(g *group, t time.Time) time.Time {
	return slices.MaxFunc([]time.Time{w.setting(g, "instance-type", t).at, w.setting(g, "image", t).at}, time.Time.Compare)
}

// shapeReached holds if a world at rest has no node of the wrong make, unless a gate is shut,
// a node must stay or the tries are spent.
func shapeReached(w *witness, g *group) []string {
	wrong, began := w.wrongNodes(g), g.triesSince(w.reshapedAt(g, w.now()))
	// A lost table forgets the nodes that a self-managed group is still owed, unless recycle is on.
	forgotten := g.selfManaged != nil && w.setting(g, "recycle", w.now()).value != "on" &&
		len(g.renewals) > 0 && w.tableLost.within(g.renewals[0].began, w.now())
	if wrong == 0 || began >= tries || forgotten || w.heldByPin(g) || w.crowded(g) || w.heldAfterAFailure(g) {
		return nil
	}
	if w.mayBeHalted(g, w.askedMakeup(g, w.now())) ||
		w.shutAtRest(g, g.release.at(w.now()).value, func(gate gate) bool { return gate.anyChange }) {
		return nil
	}
	return []string{fmt.Sprintf("%d nodes are of the wrong make after %d tries, and nothing holds the next", wrong, began)}
}

// heldByPin excuses a group with a node that must stay, provided that nodetend has said so.
func (w *witness) heldByPin(g *group) bool {
	return w.pinned(g) && g.told(time.Time{}, "Drain Blocked")
}

func (w *witness) wrongNodes(g *group) int {
	setting := func(name string) string { return w.setting(g, name, w.now()).value }
	differs := func(name, has string) bool { return setting(name) != "" && setting(name) != has }
	return g.asg().Count(func(i *autoscaling.Instance) bool {
		return i.Live() && (differs("instance-type", i.Template.InstanceType) || differs("image", i.Template.Image) ||
			setting("recycle") == "on" && i.Template != g.asg().Template())
	})
}

// triesSince counts nodetend's updates, twins and recycles that had not ended by a moment.
func (g *group) triesSince(t time.Time) (count int) {
	for _, r := range g.renewals {
		if r.acted.After(t) {
			count++
		}
	}
	for _, u := range g.updates {
		if !u.By.Outsider() && u.StartedAt.After(t) {
			count++
		}
	}
	return count
}
