package state

import (
	"math"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/model/notice"
)

// Timings add up how long each part of an operation has taken. A part is a phase, unless a strategy names a finer one.
type Timings struct {
	Ended   []notice.PhaseTime `json:"ended,omitempty"`
	Current string             `json:"current,omitempty"`
	Since   time.Time          `json:"since,omitzero"`
}

// Begin ends the current part, unless that is the one named.
func (t *Timings) Begin(part string, now time.Time) {
	if part == t.Current {
		return
	}
	if seconds := int(now.Unix() - t.Since.Unix()); t.Current != "" && seconds > 0 {
		i := slices.IndexFunc(t.Ended, func(p notice.PhaseTime) bool { return p.Name == t.Current })
		if i < 0 {
			i, t.Ended = len(t.Ended), append(t.Ended, notice.PhaseTime{Name: t.Current})
		}
		t.Ended[i].Seconds += seconds
	}
	t.Current, t.Since = part, now
}

// Extra adds up the nodes that a group has had beyond its own size. It changes only when their number does.
type Extra struct {
	Nodes int       `json:"nodes,omitempty"`
	Since time.Time `json:"since,omitzero"`
	// Seconds are those of all nodes together, until Since.
	Seconds int `json:"seconds,omitempty"`
}

// Observe takes in the present number.
func (e *Extra) Observe(nodes int, now time.Time) {
	nodes = max(nodes, 0)
	if nodes != e.Nodes {
		e.Seconds, e.Nodes, e.Since = e.secondsUntil(now), nodes, now
	}
}

// NodeMinutes is the sum until a time.
func (e *Extra) NodeMinutes(now time.Time) int {
	return int(math.Round(float64(e.secondsUntil(now)) / 60))
}

func (e *Extra) secondsUntil(now time.Time) int {
	return e.Seconds + e.Nodes*int(now.Unix()-e.Since.Unix())
}
