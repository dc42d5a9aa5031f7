package settings

import (
	"slices"
	"strings"
	"time"
)

type freeze struct{ from, until time.Time }

func (f freeze) String() string {
	first, last := f.from.Format(time.DateOnly), f.until.AddDate(0, 0, -1).Format(time.DateOnly)
	if first == last {
		return first
	}
	return first + ".." + last
}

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
	freezes, ok := parseFreezes(text)
	v.Freezes = slices.Concat(v.Freezes, freezes)
	return ok
}

var parseFreezes = remembered(func(text string) (freezes Freezes, ok bool) {
	for _, item := range Items(text, ';') {
		firstDay, lastDay, ranged := strings.Cut(item, "..")
		if !ranged {
			lastDay = firstDay
		}
		first, firstErr := time.Parse(time.DateOnly, trim(firstDay))
		last, lastErr := time.Parse(time.DateOnly, trim(lastDay))
		if firstErr != nil || lastErr != nil || last.Before(first) {
			return nil, false
		}
		freezes = append(freezes, freeze{from: first, until: last.AddDate(0, 0, 1)})
	}
	return freezes, true
})
