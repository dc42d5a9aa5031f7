package settingsfile

import (
	"slices"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/settings"
)

// orderSizes orders one group's sizes for the case that a write is held up, or never made.
//
// Sizes that contradict the live ones wait for the rest of their change, however long that takes, so those go first.
// Otherwise bounds that widen come first and those that narrow last, so that no part removes more nodes than the whole.
func orderSizes(batch []Change, live group.Sizes) []Change {
	place := func(c Change) int {
		alone := resizeOf(c.Setting(), c.Value)
		to := alone.Over(live)
		switch {
		case alone == group.Resize{}:
			return 3
		case live != group.Sizes{} && (group.Resize{Min: &to.Min, Desired: alone.Desired, Max: &to.Max}).Contradiction() != nil:
			return 0
		case alone.Desired != nil:
			return 2
		case to.Min <= live.Min && to.Max >= live.Max:
			return 1
		}
		return 4
	}
	slices.SortStableFunc(batch, func(a, b Change) int { return place(a) - place(b) })
	return batch
}

// resizeOf is the size that a value gives, if it is one.
func resizeOf(name settings.Name, value string) group.Resize {
	anyGroup := group.Ref{Cluster: "cluster", Name: "group"}
	s := settings.Resolve("", anyGroup, []settings.Parameter{{Name: settings.ParameterName("", anyGroup, name), Value: value}})
	return group.Resize{Min: s.Min, Desired: s.Desired, Max: s.Max}
}
