package settings

import (
	"slices"
	"strings"
	"time"
)

type freeze struct{ from, until time.Time }

// Freezes are the days on which no update starts.
type Freezes []freeze

// Thaws is the first moment, from the one given, that no freeze covers.
func (fs Freezes) Thaws(from time.Time) time.Time {
	for {
		i := slices.IndexFunc(fs, func(f freeze) bool { return !from.Before(f.from) && from.Before(f.until) })
		if i < 0 {
			return from
		}
		from = fs[i].until
	}
}

func readFreezes(v *Values, text string) bool {
	for _, item := range Items(text, ';') {
		firstDay, lastDay, ranged := strings.Cut(item, "..")
		if !ranged {
			lastDay = firstDay
		}
		first, firstErr := time.Parse(time.DateOnly, trim(firstDay))
		last, lastErr := time.Parse(time.DateOnly, trim(lastDay))
		if firstErr != nil || lastErr != nil || last.Before(first) {
			return false
		}
		v.Freezes = slices.Concat(v.Freezes, Freezes{{from: first, until: last.AddDate(0, 0, 1)}})
	}
	return true
}
