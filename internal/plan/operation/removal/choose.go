// Package removal is the one way in which nodetend removes nodes: choose them,
// protect the rest, drain the chosen if asked to, lower the size, and take the protection off again.
package removal

import (
	"cmp"
	"errors"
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
	Cost     group.Cost      // of its drain
	Stuck    bool            // its pods have no room, or would not leave
	Exposed  bool            // if it stays in too full a zone, the ASG may replace it undrained
	Chosen   bool            // by an earlier plan, so work on it may have begun
	Load     group.Resources // of the pods that would have to move
	Turn     int             // its place in the order that the removal asks for, if it asks for one
	Launched time.Time
}

func (c Candidate) free() bool { return c.Held == "" && !c.Exempt && !c.Stuck }

// before orders candidates by how gladly they are removed: the most harmless, then the emptiest, then the newest.
func before(a, b Candidate) int {
	return cmp.Or(first(a.Chosen, b.Chosen), cmp.Compare(a.Turn, b.Turn), cmp.Compare(a.Cost, b.Cost), cmp.Compare(a.Load.Pods, b.Load.Pods),
		cmp.Compare(a.Load.MilliCPU, b.Load.MilliCPU), b.Launched.Compare(a.Launched), cmp.Compare(a.ID, b.ID))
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

// Rank lists the nodes that may go, the best first. It takes from the fullest zone each time, or the ASG would rebalance
// and terminate others. Home zones may hold volumes, so it empties one only if too few nodes remain to go round.
// Neither counts for a node that is down. uneven says that more could go, but for the zones of the exposed nodes that stay.
func Rank(candidates []Candidate, remaining int, home []string) (ranked []string, uneven bool) {
	zones := map[string]int{}
	for _, c := range candidates {
		zones[c.Zone]++
	}
	exposed := exposedOf(candidates, zones)
	home = slices.DeleteFunc(slices.Clone(home), func(zone string) bool { return zones[zone] == 0 })
	lastAtHome := func(c Candidate) bool { return !c.Down && zones[c.Zone] == 1 && slices.Contains(home, c.Zone) }

	free := slices.DeleteFunc(slices.Clone(candidates), func(c Candidate) bool { return !c.free() })
	for {
		if remaining >= len(home) {
			free = slices.DeleteFunc(free, lastAtHome)
		}
		fullest := 0
		for _, c := range exposed {
			fullest = max(fullest, zones[c.Zone])
		}
		level := slices.DeleteFunc(slices.Clone(free), func(c Candidate) bool { return !c.Down && zones[c.Zone] < fullest })
		if len(level) == 0 {
			return ranked, len(free) > 0
		}
		next := slices.MinFunc(level, func(a, b Candidate) int {
			return cmp.Or(first(b.Spare, a.Spare), first(b.Cost == group.Refusal, a.Cost == group.Refusal), first(a.Down, b.Down),
				cmp.Compare(zones[b.Zone], zones[a.Zone]), first(lastAtHome(b), lastAtHome(a)), before(a, b))
		})
		zones[next.Zone]--
		isNext := func(c Candidate) bool { return c.ID == next.ID }
		free, exposed = slices.DeleteFunc(free, isNext), slices.DeleteFunc(exposed, isNext)
		ranked = append(ranked, next.ID)
	}
}

// exposedOf gives no node if the zones are uneven already, since the ASG then can't rebalance, or will whichever nodes go.
// https://docs.aws.amazon.com/autoscaling/ec2/userguide/auto-scaling-benefits.html#AutoScalingBehavior.InstanceUsage
func exposedOf(candidates []Candidate, zones map[string]int) []Candidate {
	sizes := slices.Collect(maps.Values(zones))
	if len(sizes) == 0 || slices.Max(sizes)-slices.Min(sizes) > 1 {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(candidates), func(c Candidate) bool { return !c.Exposed })
}

// Choose picks the nodes to remove so that target.Desired remain. If too few can go, it picks those, and says what holds the others.
func Choose(candidates []Candidate, target group.Sizes, home []string) (state.NodeChoice, error) {
	ranked, uneven := Rank(candidates, target.Desired, home)
	wanted := max(0, len(candidates)-target.Desired)
	plan := choiceOf(candidates, ranked[:min(wanted, len(ranked))], target)
	if len(ranked) < wanted {
		return plan, tooFew(candidates, len(ranked), wanted, uneven)
	}
	return plan, nil
}

// choiceOf raises the target as far as the nodes that stay need.
func choiceOf(candidates []Candidate, remove []string, target group.Sizes) state.NodeChoice {
	plan := state.NodeChoice{Target: target, Remove: slices.Sorted(slices.Values(remove))}
	for _, c := range candidates {
		if !slices.Contains(remove, c.ID) {
			plan.Keep = append(plan.Keep, c.ID)
		}
	}
	slices.Sort(plan.Keep)
	plan.Target.Desired = max(target.Desired, len(plan.Keep))
	plan.Target.Max = max(target.Max, plan.Target.Desired)
	return plan
}

func tooFew(candidates []Candidate, found, wanted int, uneven bool) error {
	var held []string
	for _, c := range candidates {
		if c.Held != "" && !c.Exempt {
			held = append(held, fmt.Sprintf("%s (%s)", c.ID, c.Held))
		}
	}
	can := fmt.Sprintf("%s must go, but only %d can", phrase.Count(wanted, "node"), found)
	if found == 0 {
		can = phrase.Count(wanted, "node") + " must go, but none can"
	}
	const unlevel = "leaving the zones so uneven that the Auto Scaling group would replace a node that must stay"
	switch {
	case len(held) > 0 && uneven:
		return fmt.Errorf("%s without taking %s, or %s", can, phrase.List(held), unlevel)
	case len(held) > 0:
		return fmt.Errorf("%s without taking %s", can, phrase.List(held))
	case uneven:
		return fmt.Errorf("%s without %s", can, unlevel)
	case slices.ContainsFunc(candidates, func(c Candidate) bool { return c.Stuck }):
		return errors.New(can)
	}
	return errors.New(can + " without emptying a zone")
}
