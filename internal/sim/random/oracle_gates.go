package random

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/nodetend/nodetend/internal/sim/ec2"
	"github.com/nodetend/nodetend/internal/sim/eks"
	"github.com/nodetend/nodetend/internal/sim/scenario"
)

// candidate is an update that nodetend made, or might make, at a moment.
type candidate struct {
	*witness
	group   *group
	release string
	at      time.Time
}

// A gate says whether the facts of a moment allow a candidate.
type gate struct {
	name string
	open func(candidate, time.Time) bool
	// skippable gates do not hold an emergency rollback.
	skippable bool
	// anyChange gates also hold a new type or image, and a recycle.
	anyChange bool
}

var allGates = []gate{
	{name: "release", open: candidate.wanted},
	{name: "a misspelt release", open: candidate.wellSpelt},
	{name: "paused or dry-run", open: func(c candidate, t time.Time) bool { return !c.stopped(c.group, t, t) }, anyChange: true},
	{name: "deny", open: candidate.notDenied},
	{name: "concurrency", open: candidate.hasSlot, anyChange: true},
	{name: "the hold after someone else's move", open: candidate.uncontested},
	{name: "the limit on retries", open: candidate.mayRetry, anyChange: true},
	{name: "the hold on a group that is short of nodes", open: candidate.hasItsNodes, skippable: true, anyChange: true},
	{name: "the hold on a second surge", open: candidate.noSurgeLeft, skippable: true, anyChange: true},
	{name: "the hold after a NodeCreationFailure in the cluster", open: candidate.clusterJoins, skippable: true},
	{name: "min-age", open: candidate.oldEnough, skippable: true},
	{name: "window", open: candidate.inWindow, skippable: true, anyChange: true},
	{name: "freeze", open: candidate.notFrozen, skippable: true, anyChange: true},
	{name: "alarms", open: func(c candidate, t time.Time) bool { return !c.fired(c.group, t, t) }, skippable: true, anyChange: true},
	{name: "a block", open: candidate.unblocked, skippable: true},
	{name: "after and soak", open: candidate.soaked, skippable: true},
}

// closedGates names the gates that were shut for all of an order's life before the candidate.
func (c candidate) closedGates() (names []string) {
	for _, gate := range allGates {
		open := func(t time.Time) bool { return gate.open(c, t) || gate.skippable && c.emergency(t) }
		if (gate.anyChange || !c.shapeOnly()) && !lately(c.at, open) {
			names = append(names, gate.name)
		}
	}
	return names
}

// updatesInsideGates holds if every gate was open when nodetend started an update. It may have gone
// by settings and facts as old as an order, but windows and freezes are judged at the call itself.
func updatesInsideGates(w *witness, g *group) (findings []string) {
	for _, u := range g.updates {
		if u.By.Outsider() {
			continue
		}
		c := candidate{w, g, u.Release, u.StartedAt}
		for _, gate := range c.closedGates() {
			findings = append(findings, fmt.Sprintf("the update to %s at %v went against %s", u.Release, w.clock(c.at), gate))
		}
		if u.Kubernetes != string(g.channel.at(c.at).value.Kubernetes) {
			findings = append(findings, fmt.Sprintf("the update at %v changed Kubernetes to %s", w.clock(c.at), u.Kubernetes))
		}
	}
	return findings
}

// dueUpdatesStart holds if a world at rest has no group that its gates would let through.
func dueUpdatesStart(w *witness, g *group) []string {
	release := w.setting(g, "release", w.now()).value
	if release == "latest" {
		release = w.pointer(g, w.now()).at(w.now()).value
	}
	// Only nodetend knows whether an alarm or a refusal that came and went still counts. A release that EKS lacked never does.
	refused := slices.ContainsFunc(g.refused, func(c change[refusal]) bool { return !c.value.absent })
	inDoubt := refused || w.stagesInDoubt(g) || w.tableLost.within(time.Time{}, w.now()) ||
		w.heldAfterUnclearMove(g) || w.heldAfterAFailure(g)
	if release == "" || release == "off" || inDoubt || g.absent(w.now(), w.now()) || w.heldByPin(g) || w.crowded(g) {
		return nil
	}
	// wayBackIsOpen judges a pin of the labelled release.
	if release == g.release.at(w.now()).value || len(g.renewals) >= tries {
		return nil
	}
	if w.shutAtRest(g, release, func(gate) bool { return true }) {
		return nil
	}
	return []string{fmt.Sprintf("the group still runs %s, and nothing holds %s", g.current().Release, release)}
}

// shutAtRest reports whether any gate that applies was shut to a release at some minute of the world's rest.
func (w *witness) shutAtRest(g *group, release string, applies func(gate) bool) bool {
	for t := w.now().Add(-atRest); !t.After(w.now()); t = t.Add(time.Minute) {
		c := candidate{w, g, release, t}
		if slices.ContainsFunc(allGates, func(gate gate) bool { return applies(gate) && !gate.open(c, t) }) {
			return true
		}
	}
	return false
}

// heldAfterUnclearMove reports whether nodetend has said that it holds a group after someone's update, where it
// could not tell if that went against the setting: it was written in mid-update, or the group was made anew.
func (w *witness) heldAfterUnclearMove(g *group) bool {
	written := w.setting(g, "release", w.now()).at
	return slices.ContainsFunc(g.updates, func(u *eks.Update) bool {
		unseen := !written.Before(u.StartedAt) && written.Before(u.EndedAt) && !g.told(written, "Update Finished")
		return u.By.Outsider() && g.told(u.EndedAt, "Drift Detected") && (unseen || g.absent(u.StartedAt.Add(-10*time.Minute), u.StartedAt))
	})
}

// pointer is the history of the public parameter that a group follows at a moment.
func (w *witness) pointer(g *group, t time.Time) history[string] {
	return w.pointers[g.channel.at(t).value]
}

func (c candidate) suits() bool {
	channel := c.group.channel.at(c.at).value
	return channel.AMIType.Details().CheckRelease(string(channel.Kubernetes), c.release) == nil
}

func (c candidate) pinned(t time.Time) bool {
	return c.setting(c.group, "release", t).value == c.release
}

// wanted holds for a pin, and for a published release that is ahead of the group and not withdrawn.
func (c candidate) wanted(t time.Time) bool {
	runs, pointer := c.group.release.at(c.at).value, c.pointer(c.group, c.at)
	if c.pinned(t) {
		return (runs != c.release || c.mixed()) && c.suits()
	}
	return c.setting(c.group, "release", t).value == "latest" &&
		pointer.ever(time.Time{}, t, func(r string) bool { return r == c.release }) &&
		buildOf(runs) < buildOf(c.release) && buildOf(c.release) <= buildOf(pointer.at(t).value)
}

// mixed reports whether a failed update may have left nodes that do not run the group's labelled release.
func (c candidate) mixed() bool {
	return slices.ContainsFunc(c.group.updates, func(u *eks.Update) bool {
		return u.Status == eks.Failed && u.EndedAt.Before(c.at) && u.Release != c.release && !c.group.release.within(u.EndedAt, c.at)
	})
}

// shapeOnly reports whether the candidate changes the nodes' type or image, and not their release.
func (c candidate) shapeOnly() bool {
	return c.reshaped(c.group) && (c.release == c.group.release.at(c.at).value || ec2.IsImageID(c.release))
}

// emergency holds for the first try at a pin that goes backwards, and for a type or image that is written back.
func (c candidate) emergency(t time.Time) bool {
	runs := c.group.release.at(c.at).value
	if c.pinned(t) && len(c.failures(t)) == 0 && (buildOf(c.release) < buildOf(runs) || c.release == runs && c.mixed()) {
		return true
	}
	return slices.ContainsFunc([]string{"instance-type", "image"}, func(name string) bool {
		setting := c.setting(c.group, name, t)
		first, ran := c.group.served[setting.value]
		return ran && first.Before(setting.at)
	})
}

func (c candidate) wellSpelt(t time.Time) bool {
	return c.parameters[parameter(c.group.name, misspeltRelease)].at(t).value == ""
}

func (c candidate) notDenied(t time.Time) bool {
	return !c.anyLevel(c.group, "deny", t, t, func(list string) bool { return slices.Contains(items(list), c.release) })
}

func (c candidate) inWindow(t time.Time) bool {
	return inWindow(c.setting(c.group, "window", t).value, c.at)
}

func (c candidate) notFrozen(t time.Time) bool {
	return !c.anyLevel(c.group, "freeze", t, t, func(freeze string) bool { return inFreeze(freeze, c.at) })
}

// oldEnough counts from the release's publication, or from its pin if that came first.
func (c candidate) oldEnough(t time.Time) bool {
	ripe := c.at.Add(-c.duration(c.group, "min-age", "0", t))
	return c.pointer(c.group, c.at).ever(time.Time{}, ripe, func(r string) bool { return r == c.release }) ||
		c.pinned(t) && !c.setting(c.group, "release", t).at.After(ripe)
}

// hasSlot counts our own updates as they are at the call, and others' as they were at t.
func (c candidate) hasSlot(t time.Time) bool {
	limit, _ := strconv.Atoi(cmp.Or(c.setting(c.group, "concurrency", t).value, "1"))
	cluster, _ := scenario.Split(c.group.name)
	for _, g := range c.groups {
		working := func(r *renewal) bool { return r.working.at(c.at).value }
		if its, _ := scenario.Split(g.name); g != c.group && its == cluster && slices.ContainsFunc(g.renewals, working) {
			limit--
		}
		for _, u := range g.updates {
			begun := !u.StartedAt.After(t) || !u.By.Outsider() && !u.StartedAt.After(c.at)
			if g != c.group && u.Nodegroup.Cluster.Name == cluster && begun && (u.EndedAt.IsZero() || u.EndedAt.After(c.at)) &&
				!g.absent(c.at, c.at) {
				limit--
			}
		}
	}
	return limit > 0
}

// uncontested fails if the group's release is someone else's move against the setting, made since it was written.
func (c candidate) uncontested(t time.Time) bool {
	setting := c.setting(c.group, "release", t)
	for _, u := range slices.Backward(c.group.updates) {
		from := c.group.release.at(u.StartedAt).value
		if u.Status != eks.Successful || u.EndedAt.After(c.at) || u.Release == from {
			continue
		}
		against := setting.value != "latest" || buildOf(u.Release) < buildOf(from)
		return !u.By.Outsider() || !against || !u.StartedAt.After(setting.at) ||
			c.tableLost.within(u.StartedAt, c.at) || c.group.absent(u.StartedAt, c.at)
	}
	return true
}
