package random

import (
	"fmt"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/sim/eks"
	"github.com/nodetend/nodetend/internal/sim/scenario"
)

// dueUpdatesStart holds if a world at rest has no group that its gates would let through.
func dueUpdatesStart(w *witness, g *group) []string {
	for _, c := range w.due(g) {
		if !c.shutAtRest(anyGate) {
			return []string{fmt.Sprintf("the group still runs %s, and nothing holds %s for %s",
				g.current().Release, c.release, c.channel.Kubernetes)}
		}
	}
	return nil
}

func anyGate(gate) bool { return true }

// candidates lists every release that a group might think of at a moment, for its own version and its cluster's.
func (w *witness) candidates(g *group, t time.Time) (found []candidate) {
	own := g.channel.at(t).value
	for _, channel := range slices.Compact([]scenario.Channel{own, {AMIType: own.AMIType, Kubernetes: w.controlPlane(g, t)}}) {
		if pin := w.setting(g, "release", t).value; isPin(pin) {
			found = append(found, candidate{w, g, pin, channel, t})
		}
		for _, p := range w.pointers[channel] {
			found = append(found, candidate{w, g, p.value, channel, t})
		}
	}
	return found
}

// due lists what a group must take now unless a gate is shut: its pin, the latest release, or an older one that is singled out.
func (w *witness) due(g *group) []candidate {
	now := w.now()
	if g.selfManaged != nil || w.inDoubt(g) || g.absent(now, now) || w.heldByPin(g) || w.crowded(g) || len(g.renewals) >= tries {
		return nil
	}
	return slices.DeleteFunc(w.candidates(g, now), func(c candidate) bool {
		listed := w.anyLevel(g, "approval", now, now, func(value string) bool { return value == "required" }) && c.approved(now)
		singledOut := (c.expedited(now) || listed && len(w.leaders(g, now)) == 0) && slices.Contains(w.surelyKnown(c), c.release)
		passed := !c.pinned(now) && c.release != c.pointer().at(now).value && !singledOut
		// wayBackIsOpen judges a pin of the labelled release.
		labelled := !c.crossing() && c.release == g.release.at(now).value
		// The issue leaves open what a pin does that suits both versions.
		unclear := c.crossing() && (c.pinned(now) || w.leadersPassed(c))
		// rollbacksCome judges the way back from an alarm.
		backward := !c.pinned(now) && buildOf(c.release) < buildOf(g.release.at(now).value)
		return labelled || unclear || backward || passed || w.mayBeHalted(g, makeup{software: c.release})
	})
}

// leadersPassed reports whether a leader has gone beyond the candidate's version, and so may never have run it.
func (w *witness) leadersPassed(c candidate) bool {
	return slices.ContainsFunc(w.leaders(c.group, c.at), func(leader *group) bool {
		return eks.Newer(string(leader.channel.at(c.at).value.Kubernetes), string(c.channel.Kubernetes))
	})
}

// inDoubt reports whether something may hold a group that the record can't settle.
func (w *witness) inDoubt(g *group) bool {
	// Only nodetend knows whether an alarm or a refusal that came and went still counts. A release that EKS lacked never does.
	refused := slices.ContainsFunc(g.refused, func(c change[refusal]) bool { return !c.value.absent })
	// Nothing says whether these hold only what they govern, or every update.
	garbled := slices.ContainsFunc([]string{"approval", "approved", "kubernetes"}, func(name string) bool {
		return w.anyLevel(g, name, w.now(), w.now(), func(value string) bool { return unreadable(name, value) })
	})
	return refused || garbled || w.stagesInDoubt(g) || w.tableLost.within(time.Time{}, w.now()) ||
		w.heldAfterUnclearMove(g) || w.heldAfterAFailure(g)
}

// shutAtRest reports whether any gate that applies was shut to a release at some minute of the world's rest.
func (w *witness) shutAtRest(g *group, release string, applies func(gate) bool) bool {
	return w.candidateAt(g, release, w.now()).shutAtRest(applies)
}

func (c candidate) shutAtRest(applies func(gate) bool) bool {
	for c.at = c.now().Add(-atRest); !c.at.After(c.now()); c.at = c.at.Add(time.Minute) {
		if slices.ContainsFunc(allGates, func(gate gate) bool { return applies(gate) && !gate.open(c, c.at) }) {
			return true
		}
	}
	return false
}

// justOpened reports whether a group's last gate opened too lately for its silence to mean anything yet.
func (w *witness) justOpened(g *group) bool {
	return slices.ContainsFunc(w.due(g), func(c candidate) bool { return len(c.shutAt(c.at)) == 0 && c.shutAtRest(anyGate) })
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
