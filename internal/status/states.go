package status

import (
	"slices"

	"github.com/nodetend/nodetend/internal/plan/decision"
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

// The states of a group that needs a person.
const (
	Short    = decision.Short    // Fewer nodes are in service than desired, and that has lasted.
	Failed   = decision.Failed   // An update or a step has failed.
	Degraded = decision.Degraded // EKS or an alarm finds the group unhealthy.
	Rejected = decision.Rejected // A parameter can't be used.
	Blocked  = decision.Blocked  // Work is held by something that does not end by itself.
	Drifted  = decision.Drifted  // The group is not what its settings say, or runs a denied release.

	Missing    = "missing"    // There are parameters, and no group.
	Unreadable = "unreadable" // Reading the group failed.
	Stale      = "stale"      // The group's site has stopped reporting it to the hub.
)

// needPerson has the gravest first. A group with several problems is in the state of the first.
var needPerson = []string{Stale, Unreadable, Missing, Short, Failed, Degraded, Rejected, Blocked, Drifted}

// States lists every value of Group.State. The last are the phases of running work.
var States = func() []string {
	states := append([]string{Idle, Starting, Waiting, Paused, NotEnrolled}, needPerson...)
	for _, p := range phase.All {
		states = append(states, string(p))
	}
	return states
}()

// NeedsPerson reports whether a group in this state stays wrong until someone acts.
func NeedsPerson(state string) bool { return slices.Contains(needPerson, state) }
