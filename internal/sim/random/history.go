package random

import (
	"slices"
	"time"
)

// A history is a value over time, in order.
type history[T any] []change[T]

type change[T any] struct {
	at    time.Time
	value T
}

func (h *history[T]) add(at time.Time, value T) { *h = append(*h, change[T]{at, value}) }

// at returns the last change up to t, or the zero change.
func (h history[T]) at(t time.Time) change[T] {
	for _, c := range slices.Backward(h) {
		if !c.at.After(t) {
			return c
		}
	}
	return change[T]{}
}

// ever reports whether a value that held at some time from one moment to another passes a test.
func (h history[T]) ever(from, to time.Time, test func(T) bool) bool {
	for i, c := range h {
		lasted := i+1 == len(h) || h[i+1].at.After(from)
		if lasted && !c.at.After(to) && test(c.value) {
			return true
		}
	}
	return false
}

// within reports whether there was a change from one moment to another.
func (h history[T]) within(from, to time.Time) bool {
	last := h.at(to)
	return !last.at.IsZero() && !last.at.Before(from)
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
