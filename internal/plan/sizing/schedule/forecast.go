package schedule

import (
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/settings"
)

// Boundary is a start or an end that is to come. Its sizes suppose that nobody else changes any.
type Boundary struct {
	At     time.Time   `json:"at"`
	Cause  string      `json:"cause"`
	Before group.Sizes `json:"before"`
	After  group.Sizes `json:"after"`
}

// Forecast follows the schedule from now up to a time, and stops early once it has the most changes that are wanted.
// It supposes that what is due now has been applied.
func (s Entries) Forecast(values settings.Settings, sizes group.Sizes, now, until time.Time, most int) []Boundary {
	var changes []Boundary
	future := s.clone()
	in := Input{
		Settings: values, Sizes: sizes, Parameters: group.Resize{Min: values.Min, Max: values.Max}, Quiet: true,
		// An entry that could be in force and is not has been passed over, and stays so.
		TableCreated: func() time.Time { return now },
	}
	// An entry that another always hides asks for nothing, so the boundaries are counted too.
	const mostBoundaries = 1000
	for at, n := now, 0; !at.IsZero() && !at.After(until) && len(changes) < most && n < mostBoundaries; at, n = values.NextBoundary(at), n+1 {
		in.Now, in.OwnMax, future.Changed = at, in.Sizes.Max, time.Time{}
		future.Follow(in)
		if !future.Open() {
			continue
		}
		change := Boundary{At: at, Cause: future.Cause, Before: in.Sizes, After: future.bounds(in)}
		if future.Desired != nil {
			change.After.Desired = future.Desired.Number
		}
		change.After.Desired = min(max(change.After.Desired, change.After.Min), change.After.Max)
		future.Applied(change.Before, change.After)
		for _, name := range settings.Sizes {
			if future.Intent(name).IsOpen() {
				future.Settle(name, true)
			}
		}
		in.Sizes = change.After
		if at.After(now) {
			changes = append(changes, change)
		}
	}
	return changes
}

func (s Entries) clone() Entries {
	clone := *s.Schedule
	clone.Periods = slices.Clone(s.Periods)
	for _, name := range settings.Sizes {
		if intent := s.Intent(name); intent != nil {
			*clone.Slot(name) = new(*intent)
		}
	}
	return Entries{&clone}
}
