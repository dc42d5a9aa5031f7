package random

import (
	"slices"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/sim/autoscaling"
	"github.com/nodetend/nodetend/internal/sim/eks"
	"github.com/nodetend/nodetend/internal/sim/scenario"
)

// These oracles judge a world at rest. They don't work out whether a gate is open: a group that has one is not theirs to judge.

// These settings may hold a change for good.
var (
	shapeGates   = []string{"window", "freeze"}
	releaseGates = []string{"window", "freeze", "min-age", "after", "approval", "deny", "rollback"}
)

// setBack reports whether something befell the group or its cluster after which nodetend may rightly wait for a person.
func (w *witness) setBack(g *group) bool {
	movedByOthers := slices.ContainsFunc(g.updates, func(u *eks.Update) bool { return u.By.Outsider() })
	return movedByOthers || w.forgot() || w.obstructed(g)
}

// obstructed reports whether something may have used up a group's tries, or holds any change of its nodes.
func (w *witness) obstructed(g *group) bool {
	now := w.now()
	failed := slices.ContainsFunc(w.groups, func(other *group) bool {
		return other.cluster == g.cluster && slices.ContainsFunc(other.updates, func(u *eks.Update) bool { return u.Status == eks.Failed })
	})
	fewest := slices.MinFunc(g.sizes, func(a, b change[autoscaling.Sizes]) int { return a.value.Desired - b.value.Desired })
	hindered := w.drainHindered(g, fewest.value.Desired, time.Time{}, now)
	// A switch waits for a pod that must stay, so one that has ended is no excuse.
	if g.paired() {
		hindered = w.drainHindered(g, fewest.value.Desired, now, now) || w.clusterBlocked(g, time.Time{}, now)
	}
	return failed || hindered || w.launchesFailed(g) || g.absent(time.Time{}, now) || w.misspelt(g) || w.updatesStopped(g, now, now)
}

// unhindered reports whether the group has none of some gates, no alarm fired at its site, and nothing set it back.
func (w *witness) unhindered(g *group, gates []string) bool {
	gated := slices.ContainsFunc(gates, func(name string) bool { return w.everSet(g, name) })
	alarmed := slices.ContainsFunc(w.groups, func(other *group) bool { return w.alarmed(other, time.Time{}, w.now()) })
	return !gated && !alarmed && !w.setBack(g)
}

// noTwinPossible reports whether a group is to be replaced or switched and can't be. A replacement needs a drain,
// and EKS makes a node group only on its control plane's version.
func (w *witness) noTwinPossible(g *group) bool {
	if !w.everSet(g, "strategy", "replace") {
		return w.noSwitchPossible(g)
	}
	return !w.drained(g) || g.current().Kubernetes != w.EKS.Cluster(g.cluster).Kubernetes
}

// soakingForFollower reports whether a group that names this one in after lacks its build, and has a soak that is not over.
func (w *witness) soakingForFollower(g *group) bool {
	now := w.now()
	running := g.release.at(now)
	for _, site := range w.sites {
		names := []string{scenario.Qualify(w.SiteName(), g.name), scenario.Qualify(w.SiteName(), g.cluster+"/*")}
		if site == w {
			names = append(names, g.name, g.cluster+"/*")
		}
		for _, follower := range site.groups {
			after := strings.Split(site.setting(follower, "after", now).value, ",")
			follows := slices.ContainsFunc(after, func(name string) bool { return slices.Contains(names, name) })
			lacks := follows && buildOf(follower.release.at(now).value) < buildOf(running.value)
			if lacks && now.Sub(running.at) < parseDuration(site.settingOr(follower, "soak", "1h", now)) {
				return true
			}
		}
	}
	return false
}

// releaseReached requires that an unhindered group ends on its pin, or on nothing older than the latest release.
func releaseReached(w *witness, g *group, v *verdict) {
	if g.ownImage || !w.unhindered(g, releaseGates) || w.noTwinPossible(g) {
		return
	}
	ng, asked := g.current(), w.setting(g, "release", w.now()).value
	latest := w.pointers[channelOf(ng)].at(w.now()).value
	switch {
	case asked == "latest" && latest != "" && !w.soakingForFollower(g):
		v.require(buildOf(ng.Release) >= buildOf(latest), "the group runs %s, and nothing holds %s", ng.Release, latest)
	case isPin(asked) && ng.AMIType.CheckRelease(ng.Kubernetes, asked) == nil:
		v.require(ng.Release == asked, "the group runs %s, and nothing holds its pin %s", ng.Release, asked)
	}
}

// shapeReached requires that an unhindered group ends with no node of another type or image than is asked for.
func shapeReached(w *witness, g *group, v *verdict) {
	gates := shapeGates
	if w.everSet(g, "image") || w.everSet(g, "recycle") {
		gates = releaseGates
	}
	if !w.reshaped(g) || !w.drained(g) || !w.unhindered(g, gates) || w.noTwinPossible(g) {
		return
	}
	wrong := w.wrongNodes(g)
	v.require(wrong == 0, "%d nodes are of the wrong make, and nothing holds them", wrong)
}

func (w *witness) wrongNodes(g *group) int {
	setting := func(name string) string { return w.setting(g, name, w.now()).value }
	differs := func(name, has string) bool { return setting(name) != "" && setting(name) != has }
	return g.asg().Count(func(i *autoscaling.Instance) bool {
		outdated := setting("recycle") == "on" && i.Template != g.asg().Template()
		unwanted := outdated || differs("instance-type", i.Template.InstanceType) || differs("image", i.Template.Image)
		return i.Live() && unwanted
	})
}

// badBuildLeft requires that a group with on-alarm=rollback does not end on a build whose update set off its alarm.
func badBuildLeft(w *witness, g *group, v *verdict) {
	moves, now := g.moves(), w.now()
	if len(moves) == 0 || !w.freeToGoBack(g) {
		return
	}
	u := moves[0]
	before := u.began.Add(-orderLife)
	action, release := w.setting(g, "on-alarm", now), w.setting(g, "release", now)
	steady := action.at.Before(before) && release.at.Before(before) && !w.unenrolled(g, before, now)
	forward := u.kubernetes == g.firstKubernetes && buildOf(u.release) > buildOf(g.release[0].value)
	// An alarm says nothing of a build that no node runs.
	empty := g.sizes.ever(before, now, func(s autoscaling.Sizes) bool { return s.Desired == 0 })
	if action.value != "rollback" || !steady || !forward || empty {
		return
	}
	baked := u.ended.Add(parseDuration(w.settingOr(g, "bake", "1h", now)))
	if len(moves) > 1 && moves[1].began.Before(baked) && buildOf(moves[1].release) >= buildOf(u.release) {
		baked = moves[1].began
	}
	if w.alarmed(g, u.began, baked.Add(-time.Second)) && !w.alarmed(g, before, u.began) {
		v.require(g.current().Release != u.release, "the group still runs %s, on which its alarm fired", u.release)
	}
}

// A move is an update, or a pair's switch to another make of node.
type move struct {
	began, ended        time.Time
	release, kubernetes string
}

func (g *group) moves() (all []move) {
	for _, u := range g.updates {
		all = append(all, move{u.StartedAt, u.EndedAt, u.Release, u.Kubernetes})
	}
	for _, r := range g.renewals {
		if r.from != nil && !r.sameMake {
			all = append(all, move{r.began, r.ended, r.release, r.kubernetes})
		}
	}
	return all
}

// freeToGoBack reports whether all of a group's updates were nodetend's and succeeded, and nothing bars the way to its first release.
func (w *witness) freeToGoBack(g *group) bool {
	now := w.now()
	unclear := slices.ContainsFunc(g.updates, func(u *eks.Update) bool { return u.By.Outsider() || u.Status != eks.Successful })
	denied := w.listed(g, g.release[0].value) ||
		w.anyLevel(g, "deny", time.Time{}, now, func(list string) bool { return lists(list, g.release[0].value) })
	barred := w.reshaped(g)
	if g.paired() {
		barred = w.everSet(g, "instance-type") || w.everSet(g, "image") || w.obstructed(g) || w.noSwitchPossible(g)
	}
	return !unclear && !denied && !barred && !w.forgot() && !g.absent(time.Time{}, now) &&
		!w.misspelt(g) && !w.updatesStopped(g, now, now)
}

// noTwinLeft requires that a replacement ends with one node group, unless something holds it or its drain.
func noTwinLeft(w *witness, g *group, v *verdict) {
	now := w.now()
	if !w.everSet(g, "strategy", "replace") || len(g.renewals) == 0 || w.updatesStopped(g, now, now) || w.misspelt(g) {
		return
	}
	if w.everSet(g, "window") || w.everSet(g, "freeze") || w.everSet(g, "approval") || w.stuck(g) {
		return
	}
	v.require(g.twin() == nil, "the twin of %v still stands", w.clock(g.lastRenewal().began))
}

func (w *witness) seeded(g *group) scenario.Group {
	seeded, _ := w.scenario.Groups.Get(g.name)
	return seeded
}

// updateSettingsComeBack requires that pace=fast leaves the max-unavailable that the group began with, or as many as its max allows.
func updateSettingsComeBack(w *witness, g *group, v *verdict) {
	if !w.everSet(g, "pace", "fast") || len(g.updates) == 0 || g.absent(w.now(), w.now()) || w.forgot() {
		return
	}
	own, got := w.seeded(g).MaxUnavailable, g.current().Config
	back := got.MaxUnavailablePercentage == own.N
	if !own.Percent {
		wasMax := g.sizes.ever(time.Time{}, w.now(), func(s autoscaling.Sizes) bool { return s.Max > 0 && s.Max == got.MaxUnavailable })
		fitted := wasMax && got.MaxUnavailable < own.N
		back = got.MaxUnavailable == own.N || fitted
	}
	v.require(back, "the group ends with %+v; it began with a max-unavailable of %v", got, own)
}
