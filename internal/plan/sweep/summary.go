package sweep

import (
	"time"

	"github.com/nodetend/nodetend/internal/state"
)

// Checked returns a cluster's summary with all its groups unserved, if a read that was booked for it has not ended in time.
func Checked(a state.Agenda, cluster string, s state.SweepSummary, now time.Time) state.SweepSummary {
	const allowed, clockSkew = 30 * time.Second, 2 * time.Second
	missed := func(due time.Time) bool { return now.Sub(due) > allowed && s.At.Add(clockSkew).Before(due) }
	if missed(a.Due[cluster]) || missed(a.Before[cluster]) {
		s.Unserved = max(s.Groups, 1)
	}
	return s
}
