package random

import (
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/sim/scenario"
)

const (
	oneGroup = `
run: 30m
groups: {prod/web: {size: 1/1/3, zones: 1, release: 1.33.8-20260111}}
`
	rolledBack = oneGroup + `
parameters: {/nodetend/prod/web/release: latest, /nodetend/prod/web/alarms: web, /nodetend/prod/web/on-alarm: rollback}
steps: [{at: 0s, publish: {release: 1.33.8-20260112}}, {at: 29m, alarm: {name: web, state: ALARM}}]`
	hurried = oneGroup + `
parameters: {/nodetend/prod/web/release: latest, /nodetend/prod/web/min-age: 3d}
steps: [{at: 0s, publish: {release: 1.33.8-20260112}}, {at: 20m, put: {/nodetend/prod/web/expedite: "20260112"}}]`
	unapproved = oneGroup + `
parameters: {/nodetend/prod/web/release: latest, /nodetend/prod/web/approval: required}
steps: [{at: 0s, publish: {release: 1.33.8-20260112}}]`
	upgraded = oneGroup + `
parameters: {/nodetend/prod/web/kubernetes: cluster}
steps: [{at: 0s, publish: {release: 1.34.8-20260112}}, {at: 1m, upgrade-cluster: {cluster: prod, kubernetes: "1.34"}}]`
	twoSites = `
run: 70m
parameters: {/nodetend/prod/web/release: latest, /nodetend/_defaults/soak: 10m}
sites:
  dev: {groups: {prod/web: {size: 1/1/3, zones: 1, release: 1.33.8-20260111}}}
  live:
    groups: {prod/web: {size: 1/1/3, zones: 1, release: 1.33.8-20260111}}
    parameters: {/nodetend/prod/web/after: "dev:prod/*"}
steps: [{at: 0s, publish: {release: 1.33.8-20260112}}, {at: 1m, site: dev, hub: unreachable}, {at: 65m, hub: granted}]`
)

func (f forger) forget(kind string) {
	f.notices = slices.DeleteFunc(f.notices, func(n change[notice]) bool { return n.value.kind == kind })
}

func (f forger) repeat(kind string) {
	n := f.noticesOf(time.Time{}, kind)[0]
	n.value.id = "another"
	f.notices.add(n.at, n.value)
}

// always gives a parameter a value from before the start.
func (f forger) always(scope, setting, value string) {
	f.parameters[parameter(scope, setting)] = history[string]{{f.after(-time.Hour), value}}
}

var companyForgeries = []forgery{
	{rolledBack, "had not been told", func(f forger) { f.forget("Alarm After Update") }},
	{rolledBack, "2 notices for 1 alarms", func(f forger) { f.repeat("Alarm After Update") }},
	{rolledBack, "did not take the group back", func(f forger) { f.updates = f.updates[:1] }},
	{rolledBack, "was not told", func(f forger) { f.forget("Rolled Back") }},
	{rolledBack, "went against release", func(f forger) { f.always(f.name, "on-alarm", "halt") }},
	{staged, "halts hold", func(f forger) {
		f.always(defaults, "on-alarm", "halt")
		f.alarms["dev"] = history[bool]{{f.named("dev/web").updates[0].EndedAt, true}}
	}},
	{recycled, "shapes are warranted", func(f forger) { f.always(f.name, "instance-type", "m7i.large") }},

	{hurried, "went against freeze", func(f forger) { f.always(defaults, "freeze", "2026-03-02..2026-03-02") }},
	{hurried, "went against min-age", func(f forger) { f.always(f.name, "expedite", "20260112 for 20m") }},
	{hurried, "went against deny", func(f forger) { f.always(defaults, "deny", "20260112") }},
	{hurried, "went against approval", func(f forger) {
		f.always(defaults, "approval", "required")
		f.always(f.name, "approved", "20260112")
	}},
	{hurried, "was not rejected", func(f forger) { f.always(f.name, "bake", "soon") }},
	{unapproved, "nobody was asked", func(f forger) { f.forget("Approval Needed") }},
	{unapproved, "was asked at", func(f forger) { f.repeat("Approval Needed") }},

	{upgraded, "updates inside their gates", func(f forger) { f.always(f.name, "kubernetes", "off") }},
	{upgraded, "held versions are told", func(f forger) {
		f.controlPlanes["prod"] = append(f.controlPlanes["prod"], change[scenario.Version]{f.now(), "1.35"})
		f.write("release", "1.34.8-20260112", f.now())
	}},

	{twoSites, "a fresh report", func(f forger) { f.company[0].reported = f.company[0].reported[:1] }},
	{twoSites, "silence is told", func(f forger) { f.forget("Update Blocked") }},
	{twoSites, "was told 2 times", func(f forger) { f.repeat("Update Blocked") }},
}
