package random

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/sim/eks"
	"github.com/nodetend/nodetend/internal/sim/scenario"
)

// buildName spells a build as a setting takes it, for a group's AMI family.
func buildName(g scenario.Group, build int) string { return buildIn(releaseOf(g, build)) }

// bakes give groups alarms that fire in an update, in its bake or after it, and say at any level what follows.
func bakes(b *builder) {
	if b.chance(0.8) {
		b.preset(defaults, "release", "latest")
	}
	for _, g := range b.Groups {
		if b.chance(0.5) {
			b.preset(b.scope(g.Key), "bake", pick(b, "5m", "20m", "2h"))
		}
		if b.chance(0.8) {
			b.preset(b.scope(g.Key), "on-alarm", pick(b, "notify", "halt", "halt", "rollback", "rollback", "rollback"))
		}
		if b.chance(0.08) {
			b.at(b.moment(), put(b.scope(g.Key), "on-alarm", pick(b, "notify", "halt", "rollback")))
		}
		_, has := b.Parameters.Get(parameter(g.Key, "alarms"))
		if !has && b.chance(0.7) {
			b.lateAlarms(g.Key)
		}
	}
	// Only a group that comes late can show how far a halt reaches.
	if len(b.Groups) > 1 && b.chance(0.6) {
		last := b.Groups[len(b.Groups)-1].Key
		b.preset(last, "paused", "on")
		b.at(b.storm, put(last, "paused", "off"))
	}
}

// badBuild gives one group a build that sets off its alarm, and has it go back.
func badBuild(b *builder) {
	name := pick(b, b.Groups...).Key
	b.preset(name, "release", "latest")
	b.preset(name, "on-alarm", "rollback")
	if !b.inSite {
		b.publish(b.between(2*time.Minute, b.storm/6), running+1)
	}
	_, has := b.Parameters.Get(parameter(name, "alarms"))
	if !has {
		b.lateAlarms(name)
	}
}

// lateAlarms fire when there has been time for an update. Some are too brief for any look to see them firing.
func (b *builder) lateAlarms(group string) {
	name := alarmOf(group)
	set := func(state string) scenario.Step {
		return scenario.Step{Alarm: &scenario.Alarm{Name: name, State: state}}
	}
	b.preset(group, "alarms", name)
	if b.updatedByEKS(group) && b.chance(0.3) {
		step := set("ALARM")
		step.When = &scenario.When{Group: group, Phase: pick(b, eks.ScaleUp, eks.Upgrade, eks.End)}
		b.Steps = append(b.Steps, step)
		b.at(b.storm, set("OK"))
		return
	}
	for range pick(b, 1, 1, 2) {
		from := b.between(b.storm/4, b.storm-time.Minute)
		b.at(from, set("ALARM"))
		b.at(from+pick(b, 20*time.Second, 4*time.Minute, 30*time.Minute), set("OK"))
	}
}

// expedites open a fast lane at any level, and give it slow gates to pass.
func expedites(b *builder) {
	g := pick(b, b.Groups...)
	lane := buildName(g.Value, pick(b, running+1, running+1, running+1, newest)) + pick(b, "", "", " for 12h", " for 20m")
	b.at(b.between(0, b.storm/2), put(b.scope(g.Key), "expedite", lane))
	if b.chance(0.15) {
		b.preset(defaults, "expedite", lane) // It has lapsed by the start.
	}
	if b.chance(0.2) {
		b.eventually(b.scope(pick(b, b.Groups...).Key), "expedite", pick(b, "off", "none", buildName(g.Value, newest)))
	}
	if b.chance(0.6) {
		b.preset(b.scope(g.Key), "freeze", b.Start.Format(time.DateOnly)+".."+b.Start.AddDate(0, 0, 2).Format(time.DateOnly))
	}
	for _, slow := range [][2]string{{"min-age", "3d"}, {"soak", "2d"}, {"window", "Wed 02:00-03:00 UTC"}} {
		if b.chance(0.45) {
			b.preset(b.scope(pick(b, b.Groups...).Key), slow[0], slow[1])
		}
	}
}

// approvals ask for approval at any level, and give it at any level, which may be too low to count.
func approvals(b *builder) {
	for range pick(b, 1, 1, 2) {
		g := pick(b, b.Groups...)
		b.eventually(b.scope(g.Key), "approval", "required")
		if b.chance(0.15) {
			b.preset(g.Key, "approval", "off")
		}
		next, last := buildName(g.Value, running+1), buildName(g.Value, newest)
		if b.chance(0.8) {
			b.at(b.moment(), put(b.scope(g.Key), "approved", pick(b, next, next, last, next+", "+last)))
		}
	}
}

// deniedBuilds deny a build for every version and AMI type. It may be the one that a rollback would go back to.
func deniedBuilds(b *builder) {
	g := pick(b, b.Groups...)
	b.eventually(b.scope(g.Key), "deny", buildName(g.Value, b.number(running, newest)))
}

// badValues are all that the generator writes wrongly, by setting. The oracles know them from here.
var badValues = map[string][]string{
	"bake":       {"soon", "-5m"},
	"on-alarm":   {"roll-back-twice", "page"},
	"expedite":   {"asap", "20260112 for ever"},
	"approval":   {"maybe"},
	"approved":   {"everything"},
	"kubernetes": {"1.34", "newest"},
	"after":      {"*/*", "a:b:test/web"},
	"rollback":   {"that-one"},
	"deny":       {"the-bad-one"},
}

// mistakes write a bad value, and mostly take it back.
func mistakes(b *builder) {
	if b.chance(0.6) {
		return
	}
	setting := pick(b, slices.Sorted(maps.Keys(badValues))...)
	scope := b.scope(pick(b, b.Groups...).Key)
	from, mistake := b.between(0, b.storm/3), put(scope, setting, pick(b, badValues[setting]...))
	b.at(from, mistake)
	if b.chance(0.3) {
		return
	}
	mend := scenario.Step{Delete: []string{mistake.Put[0].Key}}
	former, had := b.Parameters.Get(mistake.Put[0].Key)
	if had {
		mend = put(scope, setting, former)
	}
	b.at(from+b.between(5*time.Minute, time.Hour), mend)
}

func alarmOf(group string) string { return strings.ReplaceAll(group, "/", "-") + "-errors" }
