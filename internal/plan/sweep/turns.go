package sweep

import (
	"cmp"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/state"
)

// InTurn orders a cluster's groups for a sweep, in which the first that wants a free slot gets it. A rollback comes first, and then
// whatever has waited longest. By name alone, groups whose work recurs would keep the last ones waiting for ever.
func InTurn(refs []group.Ref, stateOf func(group.Ref) state.State) []group.Ref {
	return slices.SortedStableFunc(slices.Values(refs), func(a, b group.Ref) int {
		first, second := placeOf(a, stateOf(a)), placeOf(b, stateOf(b))
		return cmp.Or(cmp.Compare(first.rank, second.rank), first.since.Compare(second.since))
	})
}

// place is where a group stands in its cluster's queue.
type place struct {
	rank  int
	since time.Time
}

func placeOf(ref group.Ref, s state.State) place {
	const scope, rollback, waiting, other = 0, 1, 2, 3
	switch {
	case ref.IsScope():
		return place{rank: scope}
	case condition.Told(s.Notified.Told).Has(condition.RollbackHeld):
		return place{rank: rollback}
	case s.Parked != nil:
		return place{waiting, s.Parked.Began}
	case s.Baseline.Held.Code != "":
		return place{waiting, s.Baseline.Held.Since}
	}
	return place{rank: other}
}
