package random

import (
	"slices"
	"time"
)

// fired reports whether one of a group's alarms was firing at some time in a period.
func (w *witness) fired(g *group, from, to time.Time) bool {
	return !from.After(to) && slices.ContainsFunc(items(w.setting(g, "alarms", to).value), func(name string) bool {
		return w.alarms[name].ever(from, to, func(firing bool) bool { return firing })
	})
}

// earlierStages lists the groups that a group follows at a moment, directly or not. The generator makes no circle.
func (w *witness) earlierStages(g *group, t time.Time) (stages []*group) {
	for _, name := range items(w.setting(g, "after", t).value) {
		stages = append(append(stages, w.named(name)), w.earlierStages(w.named(name), t)...)
	}
	return stages
}

// stagesInDoubt reports whether an alarm or an empty leader may hold the group, in a way that only nodetend's own looks can settle.
func (w *witness) stagesInDoubt(g *group) bool {
	ownBlock := w.fired(g, time.Time{}, w.now()) && g.told(time.Time{}, "Release Blocked")
	return ownBlock || slices.ContainsFunc(w.earlierStages(g, w.now()), func(leader *group) bool {
		return w.fired(leader, time.Time{}, w.now()) || leader.nodes.ever(time.Time{}, w.now(), func(nodes int) bool { return nodes == 0 })
	})
}

// A period is a time in which a group ran one build.
type period struct {
	// began is the start of the update to it, and ready that update's end. left is the start of the next.
	began, ready, left time.Time
	// ended is left, unless that update failed.
	ended time.Time
}

// periodsOn lists the times up to t in which a group ran the candidate's build.
func (c candidate) periodsOn(g *group, t time.Time) (periods []period) {
	for i, release := range g.release {
		if buildOf(release.value) != buildOf(c.release) || release.at.After(c.at) {
			continue
		}
		p := period{began: release.at, ready: release.at, left: t, ended: c.at}
		for _, u := range g.updates {
			if u.EndedAt.Equal(release.at) {
				p.began = u.StartedAt
			}
			if i+1 < len(g.release) && u.EndedAt.Equal(g.release[i+1].at) && u.StartedAt.Before(p.ended) {
				p.ended = u.StartedAt
			}
			if u.StartedAt.After(release.at) && u.StartedAt.Before(p.left) {
				p.left = u.StartedAt
			}
		}
		periods = append(periods, p)
	}
	return periods
}

// unblocked fails if an alarm of any earlier stage, or of the group itself, fired while its group ran the build.
// A pin overrides a block, and a lost table forgets it.
func (c candidate) unblocked(t time.Time) bool {
	return c.pinned(t) || !slices.ContainsFunc(append(c.earlierStages(c.group, t), c.group), func(g *group) bool {
		return slices.ContainsFunc(c.periodsOn(g, t), func(p period) bool {
			return c.fired(g, p.began, p.left) && !c.tableLost.within(p.began, t) && !g.absent(p.began, t) && c.seen(p)
		})
	})
}

// seen reports whether nodetend must know of a period. In a storm, someone else may move a group on before it has looked.
func (c candidate) seen(p period) bool {
	return p.ended.Equal(c.at) || p.ended.Sub(p.ready) > patience || c.untroubled(p.began, p.ended)
}

func (c candidate) soaked(t time.Time) bool {
	return !slices.ContainsFunc(items(c.setting(c.group, "after", t).value), func(name string) bool { return !c.provedBy(c.named(name), t) })
}

// provedBy reports whether a leader's nodes have run the build for the soak time, and it has not gone back.
func (c candidate) provedBy(leader *group, t time.Time) bool {
	if leader.absent(t, t) || buildOf(leader.release.at(t).value) < buildOf(c.release) {
		return false
	}
	soak := c.duration(c.group, "soak", "1h", t)
	return slices.ContainsFunc(c.periodsOn(leader, t), func(p period) bool {
		// nodetend learns that a group has emptied only at its next look.
		unseen, populated := patience, time.Duration(0)
		if c.untroubled(p.ready, p.ended) {
			unseen = sweepAndLease
		}
		for at := p.ready; at.Before(p.ended); at = at.Add(time.Second) {
			if leader.nodes.at(at).value > 0 {
				populated += time.Second
			}
		}
		hadNodes := leader.nodes.ever(p.began.Add(-unseen), p.ended, func(nodes int) bool { return nodes > 0 })
		return p.ended.Sub(p.ready) >= soak && hadNodes && populated+unseen >= soak
	})
}
