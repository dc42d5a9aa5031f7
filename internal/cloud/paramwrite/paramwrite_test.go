package paramwrite

import (
	"context"
	"slices"
	"testing"
	"time"
)

func TestThreeWritesASecond(t *testing.T) {
	var now time.Duration
	c := &Client{sleep: func(_ context.Context, d time.Duration) error {
		now += d
		return nil
	}}
	var seconds []int
	for range 7 {
		if err := c.write(t.Context(), func() error { return nil }); err != nil {
			t.Fatal(err)
		}
		seconds = append(seconds, int(now.Seconds()))
	}
	if want := []int{0, 0, 0, 1, 1, 1, 2}; !slices.Equal(seconds, want) {
		t.Errorf("wrote in the seconds %v, want %v", seconds, want)
	}
}
