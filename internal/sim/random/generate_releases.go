package random

import (
	"fmt"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // the windows' zones, on any machine

	"github.com/nodetend/nodetend/internal/sim/eks"
	"github.com/nodetend/nodetend/internal/sim/scenario"
)

// Builds are numbered from 0. Every group starts on the same one.
const running, newest = 1, 3

// releaseOf spells a build for a group.
func releaseOf(g scenario.Group, build int) string {
	if g.AMIType.Details().Family == eks.Bottlerocket {
		return fmt.Sprintf("1.%d.0-%08x", 8+build, 0xf0000000>>build) // neither part sorts as text
	}
	return fmt.Sprintf("%s.8-202601%d", g.Kubernetes, 10+build)
}

// publications give a build for each AMI type and version that the fleet has, or comes to.
// They name the type, since a release of Amazon Linux's is also well formed as one of Bottlerocket's.
func (b *builder) publications(build int) (all []scenario.Publish) {
	upgrades := b.Upgrades()
	for name, g := range b.AllHalves().All() {
		if g.OwnImage() {
			continue
		}
		for _, g.Kubernetes = range append(upgrades[clusterOf(name)], g.Kubernetes) {
			p := scenario.Publish{Release: releaseOf(g, build), AMIType: g.AMIType}
			if g.AMIType.Details().CheckVersion(string(g.Kubernetes)) == nil && !slices.Contains(all, p) {
				all = append(all, p)
			}
		}
	}
	return all
}

// spellings gives each of the fleet's names for a build.
func (b *builder) spellings(build int) (names []string) {
	for _, p := range b.publications(build) {
		names = append(names, p.Release)
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

func (b *builder) publish(at time.Duration, build int) {
	for _, p := range b.publications(build) {
		b.at(at, scenario.Step{Publish: &p})
	}
}

// followers put most groups on the latest release.
func followers(b *builder) {
	for _, g := range b.Groups {
		switch {
		case b.chance(0.7):
			b.preset(b.scope(g.Key), "release", "latest")
		case b.chance(0.6):
			b.at(b.moment(), put(g.Key, "release", "latest"))
		}
	}
}

// releases publishes builds. Sites get theirs together, from sharedReleases.
func releases(b *builder) {
	if b.inSite {
		return
	}
	followers(b)
	first := b.between(0, b.storm/3)
	b.publish(first, running+1)
	if b.chance(0.4) {
		b.publish(b.between(first+time.Second, b.storm), pick(b, newest, newest, running))
	}
}

func outsideUpdates(b *builder) {
	for _, g := range b.Groups {
		if !g.Value.SelfManaged && b.chance(0.4) {
			release := pick(b, "", "", releaseOf(g.Value, b.number(0, newest)))
			if g.Value.OwnImage() {
				release = ""
			}
			b.at(b.moment(), scenario.Step{Update: &scenario.Update{Group: g.Key, Release: release}})
		}
	}
}

func gates(b *builder) {
	for _, g := range b.Groups {
		if b.chance(0.25) {
			b.eventually(b.scope(g.Key), "min-age", pick(b, "10m", "25m", "1h", "3d"))
		}
		if !g.Value.OwnImage() && b.chance(0.15) {
			b.eventually(b.scope(g.Key), "deny", strings.Join(b.spellings(b.number(running+1, newest)), ", "))
		}
		if b.chance(0.12) {
			day := b.Start.AddDate(0, 0, b.number(-1, 1))
			b.eventually(b.scope(g.Key), "freeze", day.AddDate(0, 0, -b.IntN(2)).Format(time.DateOnly)+".."+day.Format(time.DateOnly))
		}
		if b.chance(0.3) {
			b.window(g.Key)
		}
		if b.chance(0.4) {
			b.alarm(g.Key)
		}
	}
}

// eventually gives a setting from the start, or at some moment.
func (b *builder) eventually(scope, setting, value string) {
	if b.chance(0.7) {
		b.preset(scope, setting, value)
	} else {
		b.at(b.moment(), put(scope, setting, value))
	}
}

// closingWindow gives a group a window that closes in the storm, and returns when.
func (b *builder) closingWindow(group string) time.Duration {
	zone, _ := time.LoadLocation(pick(b, "UTC", "Europe/Berlin", "America/New_York", "Asia/Kolkata")) // time/tzdata is linked
	closing := b.moment().Truncate(time.Minute)
	to := b.Start.Add(closing).In(zone)
	from := to.Add(-pick(b, 7*time.Minute, 25*time.Minute, 2*time.Hour))
	days := pick(b, from.Format("Mon"), from.Format("Mon"), "Mon-Fri")
	b.preset(group, "window", fmt.Sprintf("%s %s-%s %s", days, from.Format("15:04"), to.Format("15:04"), zone))
	return closing
}

// window is a closing window in whose last seconds the group may fall due.
func (b *builder) window(group string) {
	closing := b.closingWindow(group)
	if b.chance(0.5) {
		b.at(0, put(group, "release", "off"))
		b.at(closing-b.between(5*time.Second, 12*time.Second), put(group, "release", "latest"))
	}
}

func (b *builder) alarm(group string) {
	name, composite := alarmOf(group), b.chance(0.3)
	b.preset(group, "alarms", name)
	if b.chance(0.7) {
		b.spell(
			scenario.Step{Alarm: &scenario.Alarm{Name: name, State: "ALARM", Composite: composite}},
			scenario.Step{Alarm: &scenario.Alarm{Name: name, State: pick(b, "OK", "INSUFFICIENT_DATA")}})
	}
}

func pins(b *builder) {
	for _, g := range b.Groups {
		if b.chance(0.25) {
			b.sometime(g.Key, put(g.Key, "release", releaseOf(g.Value, b.number(0, newest))))
		}
	}
}
