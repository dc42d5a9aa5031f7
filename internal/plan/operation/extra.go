package operation

import (
	"math"
	"time"
)

// Extra adds up the nodes that a group has had beyond its own size. It changes only when their number does.
type Extra struct {
	Nodes int       `json:"nodes,omitempty"`
	Since time.Time `json:"since,omitzero"`
	// Seconds are those of all nodes together, until Since.
	Seconds int `json:"seconds,omitempty"`
}

// Observe takes in the present number.
func (e *Extra) Observe(nodes int, now time.Time) {
	if nodes = max(nodes, 0); nodes != e.Nodes {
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
