package random

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// reportLife is how long another site's report may be relied on.
const reportLife = 15 * time.Minute

// silentSites names the other sites in a group's chain of which it can have no fresh report at a moment.
func (w *witness) silentSites(g *group, t time.Time) (names []string) {
	for _, stage := range w.earlierStages(g, t) {
		if stage.site != w && (w.cutOff.at(t).value || !stage.site.reported.within(t.Add(-reportLife), t)) {
			names = append(names, stage.site.SiteName())
		}
	}
	return names
}

func (c candidate) informed(t time.Time) bool { return len(c.silentSites(c.group, t)) == 0 }

// views lists the moments as of which a site may know of a leader: now, or at another site its fresh reports.
// A report tells of a look that came a little before it.
func (w *witness) views(leader *group, t time.Time) (moments []time.Time) {
	if leader.site == w {
		return []time.Time{t}
	}
	for _, report := range slices.Backward(leader.site.reported) {
		if !report.at.After(t) && t.Sub(report.at) <= reportLife {
			moments = append(moments, report.at, report.at.Add(-orderLife))
		}
	}
	return moments
}

// heardUntil is the moment up to which a site must have heard of what befell a group, if it has a fresh report.
func (w *witness) heardUntil(g *group, t time.Time) time.Time {
	switch from := t.Add(-reportLife); {
	case g.site == w:
		return t
	case g.site.untroubled(from, t) && !g.site.cutOff.ever(from, t, isTrue):
		return t.Add(-sweep - orderLife)
	default:
		return from
	}
}

func isTrue(b bool) bool { return b }

// silenceIsTold holds if a follower that another site's silence has held for long gets one Update Blocked for it.
func silenceIsTold(w *witness, g *group) (findings []string) {
	for _, spell := range w.silences(g) {
		from, to := spell[0], spell[1]
		site := w.silentSites(g, from)[0]
		told := slices.DeleteFunc(g.distinct("Update Blocked"), func(n change[notice]) bool {
			about := strings.Contains(n.value.message, site+":") && strings.Contains(n.value.message, "report") ||
				strings.Contains(n.value.message, "hub")
			// A site's last write may be about one group, up to a sweep after it last reported the others.
			return !about || n.at.Before(from.Add(-sweep)) || n.at.After(to)
		})
		steady := w.untroubled(from, to) && len(w.writes(g, "after", from, to)) == 1 && !w.unenrolled(g, from, to)
		switch {
		case !steady, g.mentioned("goes in a circle", "Setting Rejected"):
		case len(told) > 1:
			findings = append(findings, fmt.Sprintf("the silence of %s from %v was told %d times", site, w.clock(from), len(told)))
		case len(told) == 0 && w.waitedThroughout(g, to.Add(-reportLife-2*sweep), to) && to.Sub(from) >= reportLife+2*sweep:
			findings = append(findings, fmt.Sprintf("the silence of %s from %v to %v was not told", site, w.clock(from), w.clock(to)))
		}
	}
	return findings
}

// silences lists, to the minute, the periods in which a group lacked a report.
func (w *witness) silences(g *group) (spells [][2]time.Time) {
	for t := w.scenario.Start.Time; len(w.company) > 1 && !t.After(w.now()); t = t.Add(time.Minute) {
		switch n := len(spells); {
		case len(w.silentSites(g, t)) == 0:
		case n > 0 && spells[n-1][1].Equal(t.Add(-time.Minute)):
			spells[n-1][1] = t
		default:
			spells = append(spells, [2]time.Time{t, t})
		}
	}
	return spells
}

// waitedThroughout reports whether a group had a release to take for all of a period, with nothing but its stages in the way.
func (w *witness) waitedThroughout(g *group, from, to time.Time) bool {
	waits := func(release string) bool {
		for t := from; !t.After(to); t = t.Add(time.Minute) {
			other := func(name string) bool { return name != "after and soak" && name != "a fresh report" }
			if slices.ContainsFunc(w.candidateAt(g, release, t).shutAt(t), other) || w.changingNodes(g, t, t) {
				return false
			}
		}
		return !w.mayBeHalted(g, makeup{software: release})
	}
	return !w.inDoubt(g) && slices.ContainsFunc(w.surelyKnown(w.candidateAt(g, "", from)), waits)
}

// cyclesAreNamed holds if a group that ends up following itself through another site is told so.
func cyclesAreNamed(w *witness, g *group) []string {
	from, now := w.now().Add(-atRest), w.now()
	stages := w.earlierStages(g, from)
	cut := slices.ContainsFunc(w.company, func(site *witness) bool { return site.cutOff.ever(from.Add(-reportLife), now, isTrue) })
	if !slices.Contains(stages, g) || cut || w.updatesStopped(g, from, now) || !w.waitedThroughout(g, from, now) {
		return nil
	}
	if !g.mentioned("circle", "Setting Rejected", "Update Blocked") {
		return []string{"the group follows itself, and no notice says so"}
	}
	return nil
}
