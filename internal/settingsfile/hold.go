package settingsfile

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/nodetend/nodetend/internal/group"
	"github.com/nodetend/nodetend/internal/settings"
)

// withHolds pauses each level for the part of an apply in which no order keeps it safe, as when two gates change to unrelated values.
func withHolds(batches [][]Change, start, end tree) (all [][]Change) {
	touching := map[group.Ref][]int{}
	for i, batch := range batches {
		touching[batch[0].Level] = append(touching[batch[0].Level], i)
	}
	levels := maps.Clone(start.levels)
	maps.Copy(levels, end.levels)
	before, after, restored := map[int][][]Change{}, map[int][][]Change{}, map[string]bool{}
	for _, level := range slices.SortedFunc(maps.Keys(levels), compareLevels) {
		var reaching []int
		for _, at := range level.Levels() {
			reaching = append(reaching, touching[at]...)
		}
		slices.Sort(reaching)
		first, last, found := unsafeSpan(level, reaching, batches, start, end)
		was, now := start.own(level, settings.Paused), end.own(level, settings.Paused)
		if !found || !isOff(was) {
			continue
		}
		name := settings.ParameterName(start.root, level, settings.Paused)
		lift := Change{Action: Update, Parameter: name, Value: now.Value, Level: level}
		if now.Name == "" {
			lift.Action = Delete
		}
		before[first] = append(before[first], []Change{{Action: Create, Parameter: name, Value: settings.PausedApplying, Level: level}})
		after[last], restored[name] = append(after[last], []Change{lift}), true
	}
	for i, batch := range batches {
		if all = append(all, before[i]...); !restored[batch[0].Parameter] {
			all = append(all, batch)
		}
		all = append(all, after[i]...)
	}
	return all
}

// unsafeSpan finds the first of some batches that leaves a level less safe than both the start and the end, and the last that it waits for.
func unsafeSpan(level group.Ref, reaching []int, batches [][]Change, start, end tree) (first, last int, found bool) {
	was, now, t := start.settings(level), end.settings(level), start.only(level)
	for i := 1; i < len(reaching); i++ {
		t = t.after(batches[reaching[i-1]]...)
		moment := t.settings(level)
		if sizesBetween(moment, was, now) && (changesNodesWithin(moment, was) || changesNodesWithin(moment, now)) {
			continue
		}
		if last = reaching[i]; !found {
			first, found = reaching[i-1], true
		}
	}
	return first, last, found
}

func isOff(paused settings.Parameter) bool {
	return settings.Same(settings.Paused, cmp.Or(paused.Value, "off"), "off")
}

// isHold reports whether a parameter was left by an apply that was cut off.
func isHold(p settings.Parameter) bool {
	return p.Setting() == settings.Paused && strings.EqualFold(settings.Clean(p.Value), settings.PausedApplying)
}
