package sizing

import (
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/moment"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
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
func Forecast(stored state.State, values settings.Settings, sizes group.Sizes, now, until time.Time, most int) (changes []Boundary) {
	stored = stored.Clone()
	s := New(&stored, nil)
	// An entry that could be in force and is not has been passed over, and stays so.
	tableCreated := func() time.Time { return now }
	// An entry that another always hides asks for nothing, so the boundaries are counted too.
	const mostBoundaries = 1000
	for at, n := now, 0; !at.IsZero() && !at.After(until) && len(changes) < most && n < mostBoundaries; at, n = values.NextBoundary(at), n+1 {
		s.enter(s.inForce(values, sizes, at, tableCreated), at)
		due := s.scheduled(sizes)
		call := due.resize()
		if high, asked := due.named(settings.Max); asked && high.period == nil {
			call.Max = new(max(high.Number, call.Over(sizes).Desired))
		}
		call, _ = Compose(sizes, call) // The entries' sizes fit together.
		change := Boundary{At: at, Cause: s.Cause, Before: sizes, After: call.Over(sizes)}
		if len(due) > 0 && at.After(now) {
			changes = append(changes, change)
		}
		s.settle(newRequest(due, call, sizes))
		sizes = change.After
		s.conclude(sizes)
	}
	return changes
}

// Preview is Request as it will be once the parameters are quiet and nothing holds them, and why some will not be applied even then.
func (s Sizer) Preview(in decision.Input, confirmed bool) (*state.SizeCall, error) {
	in.Settings.Paused, in.Settings.DryRun, in.Settings.Edited = false, false, time.Time{}
	s.Sending, s.RetryAt, s.Changed, s.confirmed = nil, time.Time{}, moment.Earliest(s.Changed, in.Now.Add(-spacing)), confirmed
	request, _ := s.Request(in)
	sizes := in.ASG.Sizes
	if request != nil {
		s.settle(request)
		sizes = request.After()
	}
	waiting := s.pendingParameters(in).resize()
	if waiting.Desired == nil {
		sizes = s.Own(sizes) // A bound that an entry holds must fit the group as it is after that.
	}
	_, conflict := Compose(sizes, waiting)
	return request, conflict
}
