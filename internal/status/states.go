package status

import (
	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/status/phase"
)

// The states of a group that needs nobody, and in which no phase is under way.
const (
	Idle        = "idle"
	Starting    = "starting"
	Waiting     = "waiting" // for something that ends by itself
	Paused      = "paused"
	NotEnrolled = "not enrolled"
)

// The other states are the severities of conditions, and the phases of running work.
const (
	Missing    = string(condition.Missing)
	Unreadable = string(condition.Unreadable)
	Stale      = string(condition.Stale)
	Degraded   = string(condition.Degraded)
	Blocked    = string(condition.Blocked)
)

// States lists every value of Group.State. The last are the phases of running work.
var States = func() []string {
	states := []string{Idle, Starting, Waiting, Paused, NotEnrolled}
	for _, severity := range condition.Severities {
		states = append(states, string(severity))
	}
	for _, p := range phase.All {
		states = append(states, string(p))
	}
	return states
}()
