package settingsfile

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/nodetend/nodetend/internal/model/group"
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
		if !found || holds(was) == settings.Holds("on") {
			continue
		}
		// The level's own change of paused keeps its place if it matters outside the hold. Otherwise lifting the hold makes it.
		name := settings.ParameterName(start.root, level, settings.Paused)
		own := slices.IndexFunc(batches, func(batch []Change) bool { return batch[0].Parameter == name })
		duringHold := first <= own && own <= last
		switch {
		case own < 0 || holds(was) == holds(now) || duringHold:
			restored[name] = true
		case own < first:
			was = now
		default:
			now = was
		}
		hold := Change{Action: Create, Parameter: name, Value: settings.PausedApplying, Level: level}
		lift := Change{Action: Update, Parameter: name, Value: now.Value, Level: level}
		if holds(was) > 0 {
			hold.Value = settings.PausedApplyingOverUpdates
		}
		if now.Name == "" {
			lift.Action = Delete
		}
		before[first], after[last] = append(before[first], []Change{hold}), append(after[last], []Change{lift})
	}
	for i, batch := range batches {
		all = append(all, before[i]...)
		if !restored[batch[0].Parameter] {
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
		last = reaching[i]
		if !found {
			first, found = reaching[i-1], true
		}
	}
	return first, last, found
}

func holds(paused settings.Parameter) int { return settings.Holds(cmp.Or(paused.Value, "off")) }

// isHold reports whether a parameter was left by an apply that was cut off.
func isHold(p settings.Parameter) bool {
	return p.Setting() == settings.Paused && settings.Applying(p.Value)
}

// underHold is a parameter as it was before any hold. Its Value is empty if the hold stands for nothing.
func underHold(p settings.Parameter) settings.Parameter {
	switch {
	case !isHold(p):
	case strings.EqualFold(settings.Clean(p.Value), settings.PausedApplyingOverUpdates):
		p.Value = settings.PausedUpdates
	default:
		p.Value = ""
	}
	return p
}
