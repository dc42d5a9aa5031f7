package release

import (
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/model/moment"
)

// Evidence is what a group has shown for and against what it runs. The package verdict brings it up to date.
type Evidence struct {
	// Since is when every node ran it. It moves on by each time that proved nothing, for want of nodes or of an alarm's data.
	Since time.Time `json:"since,omitzero"`
	// EmptySince is set while the group has no node. NodesSince is when nodes last came back.
	EmptySince time.Time `json:"emptySince,omitzero"`
	NodesSince time.Time `json:"nodesSince,omitzero"`
	// NoData is how far Since has moved for want of data, and Silent are the alarms that lacked it.
	NoData time.Duration `json:"noData,omitempty"`
	Silent []string      `json:"silent,omitempty"`
	// Checked is the time up to which the alarms have been taken in, so that nobody reads their history again.
	Checked time.Time `json:"checked,omitzero"`
	Firings []Firing  `json:"firings,omitempty"`
}

// Firing sums up the times at which one alarm counted against a build.
type Firing struct {
	Alarm string    `json:"alarm"`
	First time.Time `json:"first"`
	// Last is when it last began to fire, and Until is how long that is known to have lasted.
	Last  time.Time `json:"last"`
	Until time.Time `json:"until"`
}

// Empty reports whether the group had no node when it was last seen.
func (e Evidence) Empty() bool { return !e.EmptySince.IsZero() }

// RanFor is how much evidence there is by a time.
func (e Evidence) RanFor(until time.Time) time.Duration {
	if e.Empty() && e.EmptySince.Before(until) {
		until = e.EmptySince
	}
	return max(until.Sub(e.Since), 0)
}

// Against finds the first of some alarms to have fired in a time. One that was firing as the time began counts from then.
func (e Evidence) Against(alarms []string, from, until time.Time) (alarm string, at time.Time) {
	for _, f := range e.Firings {
		fired := f.First
		if fired.Before(from) {
			fired = moment.Latest(f.Last, from)
		}
		counts := slices.Contains(alarms, f.Alarm) && !f.Until.Before(from) && !fired.After(until)
		if counts && (alarm == "" || fired.Before(at)) {
			alarm, at = f.Alarm, fired
		}
	}
	return alarm, at
}
