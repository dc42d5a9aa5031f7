// Package removal is the one way in which nodetend removes nodes: choose them,
// protect the rest, drain the chosen if asked to, lower the size, and take the protection off again.
package removal

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/state"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// Candidate is a member of the ASG, with what counts for or against removing it.
type Candidate struct {
	ID, Zone string
	Held     string          // why it must stay, if it must
	Exempt   bool            // it is not what the removal is about
	Spare    bool            // it goes only if the others are too few
	Down     bool            // it runs no pods, or soon won't, so it goes before any node that works
	Chosen   bool            // by an earlier plan, so work on it may have begun
	Load     group.Resources // of the pods that would have to move
	Launched time.Time
}

func (c Candidate) free() bool { return c.Held == "" && !c.Exempt }

// before orders candidates by how gladly they are removed: the emptiest, then the newest.
func before(a, b Candidate) int {
	return cmp.Or(first(a.Chosen, b.Chosen), cmp.Compare(a.Load.Pods, b.Load.Pods), cmp.Compare(a.Load.MilliCPU, b.Load.MilliCPU),
		b.Launched.Compare(a.Launched), cmp.Compare(a.ID, b.ID))
}

// first orders true before false.
func first(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// Choose picks the nodes to remove so that target.Desired remain. It takes from the
// fullest zone each time, or the ASG would rebalance and terminate others. Home
// zones may hold volumes, so it empties one only if there are too few nodes to go round.
// Neither counts for a node that is down.
func Choose(candidates []Candidate, target group.Sizes, home []string) (state.NodeChoice, error) {
	zones := map[string][]Candidate{}
	for _, c := range candidates {
		zones[c.Zone] = append(zones[c.Zone], c)
	}
	home = slices.DeleteFunc(slices.Clone(home), func(zone string) bool { return len(zones[zone]) == 0 })
	lastAtHome := func(c Candidate) bool { return !c.Down && len(zones[c.Zone]) == 1 && slices.Contains(home, c.Zone) }

	plan := state.NodeChoice{Target: target}
	for len(candidates)-len(plan.Remove) > target.Desired {
		free := slices.DeleteFunc(slices.Concat(slices.Collect(maps.Values(zones))...), func(c Candidate) bool {
			keepsZone := lastAtHome(c) && target.Desired >= len(home)
			return !c.free() || keepsZone
		})
		if len(free) == 0 {
			return state.NodeChoice{}, tooFew(candidates, len(plan.Remove), target)
		}
		next := slices.MinFunc(free, func(a, b Candidate) int {
			return cmp.Or(first(b.Spare, a.Spare), first(a.Down, b.Down), cmp.Compare(len(zones[b.Zone]), len(zones[a.Zone])),
				first(lastAtHome(b), lastAtHome(a)), before(a, b))
		})
		zones[next.Zone] = slices.DeleteFunc(zones[next.Zone], func(c Candidate) bool { return c.ID == next.ID })
		plan.Remove = append(plan.Remove, next.ID)
	}
	for _, c := range candidates {
		if !slices.Contains(plan.Remove, c.ID) {
			plan.Keep = append(plan.Keep, c.ID)
		}
	}
	slices.Sort(plan.Keep)
	slices.Sort(plan.Remove)
	return plan, nil
}

func tooFew(candidates []Candidate, found int, target group.Sizes) error {
	var held []string
	for _, c := range candidates {
		if c.Held != "" && !c.Exempt {
			held = append(held, fmt.Sprintf("%s (%s)", c.ID, c.Held))
		}
	}
	cost := "emptying a zone"
	if len(held) > 0 {
		cost += " or taking " + phrase.List(held)
	}
	return fmt.Errorf("%s must go, but only %d can without %s", phrase.Count(len(candidates)-target.Desired, "node"), found, cost)
}
