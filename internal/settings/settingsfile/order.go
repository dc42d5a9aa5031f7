package settingsfile

import (
	"cmp"
	"slices"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/settings"
)

// A step is a change with its place.
type step struct {
	Change
	stage stage
}

// Order puts changes in an order in which no moment is less safe than both the start and the end.
// The changes of one batch are a group's sizes, which must arrive together. live has the sizes of the groups that exist.
func Order(root string, stored []settings.Parameter, changes []Change, live map[group.Ref]group.Sizes) (batches [][]Change) {
	start := newTree(root, stored)
	end := start.after(changes...)
	steps := make([]step, len(changes))
	for i, c := range changes {
		steps[i] = step{c, stageOf(c, start, end)}
	}
	slices.SortStableFunc(steps, compareSteps)
	for i, s := range steps {
		if i > 0 && s.stage == sizing && steps[i-1].stage == sizing && steps[i-1].Level == s.Level {
			batches[len(batches)-1] = append(batches[len(batches)-1], s.Change)
		} else {
			batches = append(batches, []Change{s.Change})
		}
	}
	for i, batch := range batches {
		if len(batch) > 1 {
			batches[i] = orderSizes(batch, live[batch[0].Level])
		}
	}
	return withHolds(batches, start, end)
}

// compareSteps writes before it deletes, and deletes from the widest level down, so that a group never falls back on a default
// that is about to change. A default that starts work comes after the exceptions to it.
func compareSteps(a, b step) int {
	place := func(s step) int {
		switch {
		case s.stage == sizing:
			return 0
		case s.Action == Delete:
			return 3 + depth(s.Level)
		case s.stage >= scheduling:
			return 2 - depth(s.Level)
		}
		return depth(s.Level)
	}
	return cmp.Or(cmp.Compare(a.stage, b.stage), cmp.Compare(place(a), place(b)))
}
