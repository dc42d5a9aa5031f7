package autoscaling

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// reconcile launches or terminates until capacity matches desired. It counts
// afresh each time round, because observers may change the group meanwhile.
func (g *Group) reconcile() {
	if g.deleting {
		if len(g.instances) == 0 {
			g.service.remove(g)
		}
		return
	}
	before := len(g.activities)
	for g.shortfall() > 0 && !g.backingOff && !g.Suspends(ProcessLaunch) {
		cause := g.because("an instance was started in response to a difference between desired and actual capacity, " +
			"increasing the capacity from %d to %d.")
		if i := g.launch(cause); i != nil {
			i.start(cause)
		}
	}
	if g.failing != "" && g.InService() >= g.sizes.Desired {
		g.failing = ""
	}
	for g.shortfall() < 0 && !g.Suspends(ProcessTerminate) {
		cause := g.because("an instance was taken out of service in response to a difference between desired and actual capacity, " +
			"shrinking the capacity from %d to %d.")
		victim := g.victim()
		if victim == nil {
			g.noteAllProtected(cause)
			break
		}
		victim.terminate(g.shrunkBy, cause+"  "+g.stamp("instance %s was selected for termination.", victim.ID))
	}
	if len(g.activities) > before {
		g.cause = ""
	}
	g.watchBalance()
}

// shortfall is how many instances are missing; a surplus is negative.
func (g *Group) shortfall() int {
	want := g.sizes.Desired
	if g.rebalancing != nil && g.rebalancing.Pending() {
		want++
	}
	return want - g.Capacity()
}

func (g *Group) because(format string) string {
	return strings.TrimSpace(g.cause + "  " + g.stamp(format, g.Capacity(), g.sizes.Desired))
}

// spread counts the live instances in each zone.
func (g *Group) spread() (counts [MaxZones]int) {
	for _, i := range g.instances {
		if i.Live() {
			counts[i.zone]++
		}
	}
	return counts
}

func (g *Group) thinnestZone() int {
	counts := g.spread()
	return slices.Index(counts[:], slices.Min(counts[:len(g.Zones)]))
}

// victim is the unprotected instance that a scale-in takes next, or nil: from
// the fullest zone, then the oldest launch template, then the oldest instance.
func (g *Group) victim() *Instance {
	counts, current := g.spread(), g.Template()
	age := func(i *Instance) int {
		if i.Template == current {
			return math.MaxInt // the current version goes last, even after a rollback
		}
		return i.Template.Version
	}
	var first *Instance
	for _, i := range g.instances {
		if !i.Live() || i.Protected {
			continue
		}
		if first == nil || cmp.Or(counts[first.zone]-counts[i.zone], cmp.Compare(age(i), age(first))) < 0 {
			first = i
		}
	}
	return first
}

// uneven reports whether a settled group could move an instance to a zone
// that has at least two fewer.
func (g *Group) uneven() bool {
	if g.deleting || g.backingOff || g.Suspends(ProcessRebalance, ProcessLaunch) || g.shortfall() != 0 || g.InService() != g.sizes.Desired {
		return false
	}
	counts, victim := g.spread(), g.victim()
	return victim != nil && counts[victim.zone]-counts[g.thinnestZone()] > 1
}

// watchBalance is AZRebalance. It launches before it terminates, so the group
// may exceed max by one meanwhile.
func (g *Group) watchBalance() {
	if g.rebalanceDue || !g.uneven() {
		return
	}
	g.rebalanceDue = true
	g.service.engine.After(g.service.options.Rebalance, func() {
		g.rebalanceDue = false
		if g.uneven() {
			g.cause, g.shrunkBy = "", Actor{}
			g.launchToRebalance()
		}
	})
}

func (g *Group) launchToRebalance() {
	cause, zone := g.stamp("an instance was launched to aid in balancing the group's zones."), g.Zones[g.thinnestZone()]
	g.rebalancing = g.launch(cause)
	if g.rebalancing != nil {
		g.cause = g.stamp("instances were launched to balance instances in zones  %s with other zones "+
			"resulting in more than desired number of instances in the group.", zone)
		g.rebalancing.start(cause)
	}
}

func (g *Group) noteAllProtected(cause string) {
	const message = "Could not scale to desired capacity because all remaining instances are protected from scale-in."
	if n := len(g.activities); n > 0 && g.activities[n-1].message == message {
		return
	}
	g.finish(g.begin(message, cause, 0), "Cancelled", message)
}
