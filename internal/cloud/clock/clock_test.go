package clock

import (
	"testing"
	"time"
)

func TestWaitsFollowTheEndpointsPace(t *testing.T) {
	start := time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)
	for name, c := range map[string]struct{ theirs, ours, want time.Duration }{
		"too soon to tell":          {0, 0, time.Second},
		"a Date that has just come": {time.Second, time.Millisecond, time.Second},
		"real time":                 {time.Minute, time.Minute, 30 * time.Second},
		"sixty times as fast":       {time.Minute, time.Second, 500 * time.Millisecond},
		"too fast to keep up with":  {time.Hour, time.Second, 100 * time.Millisecond},
	} {
		clock, skewed := New(nil), start.Add(9*time.Hour)
		clock.note(reading{start, skewed})
		clock.note(reading{start.Add(c.theirs), skewed.Add(c.ours)})
		if got := clock.inOurTime(30 * time.Second); got != c.want || !clock.Now().Equal(start.Add(c.theirs)) {
			t.Errorf("%s: waits %v at %v, want %v", name, got, clock.Now(), c.want)
		}
	}
}
