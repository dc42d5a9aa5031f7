package random

import (
	"strconv"
	"time"

	"github.com/nodetend/nodetend/internal/sim/scenario"
)

func sizeEdits(b *builder) {
	for _, g := range b.Groups {
		if b.chance(0.3) {
			b.preset(g.Key, "drift", "revert")
		}
		for _, size := range sizes {
			if b.chance(0.3) {
				b.preset(g.Key, size, b.sizeValue(g.Value, size))
			}
		}
		for range b.number(0, 4) {
			var edit scenario.Step
			for _, i := range b.Perm(len(sizes))[:pick(b, 1, 1, 2, 3)] {
				edit.Put = append(edit.Put, put(g.Key, sizes[i], b.sizeValue(g.Value, sizes[i])).Put...)
			}
			b.sometime(g.Key, edit)
		}
		if b.chance(0.15) {
			b.at(b.moment(), scenario.Step{Delete: []string{parameter(g.Key, pick(b, sizes...))}})
		}
	}
}

// sizeValue is mostly valid, sometimes at odds with the other sizes, and now and then no number.
func (b *builder) sizeValue(g scenario.Group, size string) string {
	n := strconv.Itoa(b.sizeNear(g, size))
	switch {
	case b.chance(0.04):
		return pick(b, "five", "-1", "5.5")
	case size == "desired" && b.chance(0.4):
		return "=" + n
	}
	return pick(b, n, n, n, n+"\n", `"`+n+`"`, n+".0")
}

func (b *builder) sizeNear(g scenario.Group, size string) int {
	switch size {
	case "min":
		return b.number(0, g.Size.Desired+1)
	case "desired":
		return b.number(g.Size.Desired/3, g.Size.Max+1)
	}
	return b.number(max(g.Size.Desired-2, 1), g.Size.Max+6)
}

func autoscaler(b *builder) {
	for _, g := range b.Groups {
		for range pick(b, 0, 1, 3, 8) {
			move := &scenario.Autoscaler{Group: g.Key, Add: new(pick(b, -2, -1, 1, 1, 2, 4)), Stale: b.chance(0.4)}
			b.sometime(g.Key, scenario.Step{Autoscaler: move})
		}
	}
}

func outsideResizes(b *builder) {
	for _, g := range b.Groups {
		for range pick(b, 0, 0, 1, 2) {
			at, resize := b.moment(), &scenario.Resize{Group: g.Key}
			size := pick(b, "min", "desired", "max", "max")
			*map[string]**int{"min": &resize.Min, "desired": &resize.Desired, "max": &resize.Max}[size] = new(b.sizeNear(g.Value, size))
			b.at(at, scenario.Step{Resize: resize})
			// One run of Terraform may change the sizes and then the release, with no sweep in between.
			if b.chance(0.3) {
				b.at(at+time.Duration(b.EKS.ConfigUpdate)+time.Second, scenario.Step{Update: &scenario.Update{Group: g.Key}})
			}
		}
	}
}

func shrinks(b *builder) {
	b.preset(defaults, "shrink", pick(b, "on", "on", "on", "own", "after-update", "off"))
	if b.chance(0.2) {
		b.preset(defaults, "max-unavailable", pick(b, "3", "50%"))
	}
}

func stops(b *builder) {
	for _, stop := range [][2]string{{"paused", "on"}, {"paused", "updates"}, {"dry-run", "on"}} {
		if b.chance(0.35) {
			scope := b.scope(pick(b, b.Groups...).Key)
			b.spell(put(scope, stop[0], stop[1]), put(scope, stop[0], "off"))
		}
	}
	name := pick(b, b.Groups...).Key
	if b.chance(0.1) {
		b.spell(put(name, "enroll", "off"), put(name, "enroll", "on"))
	}
}

const misspeltRelease = "relase"

// slips are safeguards under a wrong name, which are deleted again by the calm.
func slips(b *builder) {
	name := pick(b, b.Groups...).Key
	for _, slip := range []scenario.Step{put(clusterOf(name), "paused", "on"), put(name, misspeltRelease, "off")} {
		if b.chance(0.12) {
			b.spell(slip, scenario.Step{Delete: []string{slip.Put[0].Key}})
		}
	}
}
