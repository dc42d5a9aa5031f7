package drain

import (
	"maps"
	"slices"

	"github.com/nodetend/nodetend/internal/model/group"
)

// footprint takes in pods that are not Ready too, which a drain does not follow. They move all the same.
func (in *inspector) footprint() group.Footprint {
	keys := map[string]bool{}
	for id, w := range in.workloads.all {
		if w.onNodes {
			keys[group.FootprintKey(id)] = true
		}
	}
	for budget, pods := range in.budgetTimes {
		if len(pods.moving) > 0 {
			keys[group.FootprintKey(budget.Name)] = true
		}
	}
	if len(keys) > group.MostWorkloads {
		return group.Footprint{}
	}
	return group.Footprint{Known: true, Keys: slices.Sorted(maps.Keys(keys))}
}
