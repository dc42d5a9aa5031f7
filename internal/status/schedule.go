package status

import (
	"time"

	"github.com/nodetend/nodetend/internal/plan"
	"github.com/nodetend/nodetend/internal/plan/sizing"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
)

// Schedule is the entries in force, of which the last wins, and the next start or end that asks for a size.
type Schedule struct {
	InForce []settings.Period `json:"inForce,omitempty"`
	Next    *sizing.Boundary  `json:"next,omitempty"`
}

func scheduleOf(s plan.Snapshot, action plan.Action) Schedule {
	found := Schedule{InForce: action.State.Ledger.Entries}
	if coming := Coming(s, action, action.State.Ledger.Sending.Asked(), 366*24*time.Hour, 1); len(coming) > 0 {
		found.Next = &coming[0]
	}
	return found
}

// Coming lists up to most of the starts and ends within some time from now. next is the size call that is due, or nil.
func Coming(s plan.Snapshot, action plan.Action, next *state.SizeCall, within time.Duration, most int) []sizing.Boundary {
	if !s.Settings.Enroll {
		return nil
	}
	sizes := s.Sizes()
	// The forecast applies the schedule's own sizes, but knows of no other edit.
	if next != nil && !sizing.BySchedule(next) {
		sizes = next.After()
	}
	return sizing.Forecast(action.State, s.Settings, sizes, s.Now, s.Now.Add(within), most)
}
