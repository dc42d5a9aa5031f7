package gate

import (
	"cmp"
	"time"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/settings"
)

// inWindow holds a change outside every window, and inside a freeze.
func inWindow(r Request) *condition.Condition {
	opens := Opening(r.Settings, r.Now)
	switch {
	case opens.Equal(r.Now):
		return nil
	case opens.IsZero():
		return condition.NeverOpens.With()
	case r.Settings.Freezes.Cover(r.Now):
		return condition.Frozen.With().Till(opens)
	}
	return condition.WindowClosed.With().Till(opens)
}

// Opening is the first moment, from the one given, inside a window and outside every freeze. It is zero if none is in sight.
func Opening(s settings.Settings, from time.Time) time.Time {
	limit := from.Add(settings.Horizon)
	if opens := s.Opens(from, limit); opens.Before(limit) {
		return opens
	}
	return time.Time{}
}

// nextTry is when a try that is due at a moment can start. If it never can, that is said once it is due.
func nextTry(s settings.Settings, due time.Time) time.Time { return cmp.Or(Opening(s, due), due) }
