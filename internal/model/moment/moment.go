// Package moment has max and min for times, which the built-in functions do not take.
package moment

import (
	"slices"
	"time"
)

// Latest returns the latest of one or more times.
func Latest(times ...time.Time) time.Time { return slices.MaxFunc(times, time.Time.Compare) }

// Earliest returns the earliest of one or more times.
func Earliest(times ...time.Time) time.Time { return slices.MinFunc(times, time.Time.Compare) }
