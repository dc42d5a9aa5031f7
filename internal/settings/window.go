package settings

import (
	"slices"
	"strings"
	"time"
)

// Horizon is how far ahead a window's opening is looked for.
const Horizon = 2 * 365 * day

// Times are those of a window or of a freeze.
type Times []span

// Cover reports whether a moment lies in any of the times.
func (ts Times) Cover(at time.Time) bool {
	covered, _ := ts.cover(at, at)
	return covered
}

// cover also says until when its answer is sure to hold, up to a limit.
func (ts Times) cover(at, limit time.Time) (covered bool, next time.Time) {
	for _, s := range ts {
		inside, until := s.covers(at)
		covered, limit = covered || inside, sooner(at, limit, until)
	}
	return covered, limit
}

// Opens is the first moment, from the one given, that is inside a window and outside every freeze. It is the limit if none comes before.
func (v Values) Opens(from, limit time.Time) time.Time { return v.first(true, from, limit) }

// Closes is the first moment that is not so. Windows that meet therefore count as one.
func (v Values) Closes(from, limit time.Time) time.Time { return v.first(false, from, limit) }

func (v Values) first(wantOpen bool, at, limit time.Time) time.Time {
	for at.Before(limit) {
		inWindow, next := v.Windows.cover(at, limit)
		frozen, next := v.Freezes.cover(at, next)
		allowed := inWindow || len(v.Windows) == 0
		if open := allowed && !frozen; open == wantOpen {
			return at
		}
		at = next
	}
	return limit
}

func readWindows(v *Values, text string) bool {
	if strings.EqualFold(text, "always") {
		v.Windows = nil
		return true
	}
	v.Windows, _ = parseTimes(text) // A bad value has none.
	// "none" could mean always or never, so it is refused.
	return len(v.Windows) > 0
}

func readFreezes(v *Values, text string) bool {
	freezes, err := parseTimes(text)
	v.Freezes = slices.Concat(v.Freezes, freezes)
	return err == nil
}

var parseTimes = rememberedList(func(text string) (spans []span, err error) {
	for _, item := range Items(text, ';') {
		s, err := parseSpan(plain(item))
		if err != nil {
			return nil, err
		}
		spans = append(spans, s)
	}
	return spans, nil
})
