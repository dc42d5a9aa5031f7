package removal

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/state"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// Inspect returns the cluster's view of some instances, or the result that gets it.
func Inspect(in decision.Input, order machine.Order, reason string) (group.Inspection, decision.Result, error) {
	if n := len(order.Instances); n > group.MostInspected {
		return group.Inspection{}, decision.Result{},
			fmt.Errorf("drain handles at most %d nodes in a group, and this has %d; split the group, or turn drain off", group.MostInspected, n)
	}
	order.EvictAnyway = in.Settings.EvictAnyway
	outcome, result, err := in.Ask(machine.Inspect, order, "%s", reason)
	return outcome.Inspection, result, err
}

// plan keeps the chosen nodes while they are still the right number, and otherwise chooses again.
func (s Remover) plan(in decision.Input, goal Goal) (decision.Result, error) {
	candidates := s.Candidates(in, goal)
	var kept []string
	for _, c := range candidates {
		if c.Chosen && c.free() {
			kept = append(kept, c.ID)
		}
	}
	wanted := max(0, len(candidates)-goal.Target.Desired)
	allThatCan := s.Partly() != "" && len(kept) == len(in.ASG.MembersAmong(s.Plan.Remove)) && len(kept) < wanted
	if len(kept) == wanted || allThatCan {
		s.Plan = choiceOf(candidates, kept, goal.Target)
		if s.Drain != nil && !allThatCan {
			s.Drain.Partly = ""
		}
		return s.checkRoom(in, goal)
	}

	var inspection group.Inspection
	if s.Drain != nil {
		order := machine.Order{Instances: group.IDs(in.ASG.Members()), Standby: s.OfStandby}
		if s.takesAll(goal) {
			order = s.roomOrder(goal, order.Instances) // The look for room then has its answer already.
		}
		found, result, err := Inspect(in, order, "the nodes that are easiest to drain are to go")
		if result.HasStep() || err != nil {
			return result, err
		}
		candidates, inspection = s.asFound(in, goal, found)
	}
	// The ASG's listing has no launch times.
	describe(candidates, in.Activities(), inspection)
	if err := s.choose(candidates, goal); err != nil {
		return decision.Result{}, err
	}
	return s.checkRoom(in, goal)
}

// asFound gives the candidates as the cluster shows them, and what of its answer counts for this removal.
func (s Remover) asFound(in decision.Input, goal Goal, found group.Inspection) ([]Candidate, group.Inspection) {
	// On a standby our cordon shows whose protection it is, even if the table has been lost.
	if s.OfStandby {
		s.Protected = slices.Compact(slices.Sorted(slices.Values(slices.Concat(s.Protected, found.Cordoned))))
	}
	candidates := s.Candidates(in, goal)
	for i, c := range candidates {
		node := found.Node(c.ID)
		candidates[i].Down = c.Down || !node.Ready || node.Cordoned
	}
	if goal.For == state.ForSurplus {
		found = withoutEKSMarks(found)
	}
	return candidates, found
}

func (s Remover) choose(candidates []Candidate, goal Goal) error {
	plan, err := Choose(candidates, goal.Target, goal.Home)
	if s.Drain == nil {
		if err == nil {
			s.Plan = plan
		}
		return err
	}
	var partly string
	if err != nil {
		partly = err.Error()
		if len(s.Drain.WhyStuck) > 0 {
			partly += ": " + phrase.Clauses(s.Drain.WhyStuck)
		}
		if !goal.Partial || len(plan.Remove) == 0 {
			return errors.New(partly)
		}
	}
	s.Plan = plan
	s.Drain.Stage, s.Drain.Partly = state.NodesChosen, partly
	s.Drain.Ranked, _ = Rank(candidates, goal.Target.Desired, goal.Home)
	return nil
}

// Partly says what keeps the other nodes, if the plan removes fewer than its goal asks for.
func (s Remover) Partly() string {
	if s.Drain == nil {
		return ""
	}
	return s.Drain.Partly
}

// checkRoom makes sure, before any pod is evicted, that the chosen nodes' pods would fit elsewhere. If not, it chooses again.
func (s Remover) checkRoom(in decision.Input, goal Goal) (decision.Result, error) {
	if s.Drain == nil || s.Drain.Stage != state.NodesChosen {
		return decision.Result{}, nil
	}
	var inspection group.Inspection
	if len(s.Plan.Remove) > 0 {
		found, result, err := Inspect(in, s.roomOrder(goal, s.Plan.Remove), "the chosen nodes' pods need room")
		if result.HasStep() || err != nil {
			return result, err
		}
		inspection = found
	}
	// A new node is Ready some time before it offers its GPUs.
	const newNodesSettle = 2 * time.Minute
	hasNewNodes := goal.For == state.ForOutdated || goal.For == state.ForUndo
	switch {
	case inspection.NoRoom == "":
		drainer{s.Drain}.inspected(inspection, goal)
		return decision.Result{}, nil
	case hasNewNodes && in.Now.Sub(s.Began) < newNodesSettle:
		return decision.Wait(machine.WaitForNewNodes, decision.PollMedium, "%s", inspection.NoRoom), nil
	}
	s.Drain.LackedRoom = true
	return s.passOver(in, goal, inspection.Stuck, inspection.NoRoom)
}

// takesAll reports whether there is no choice to make, since every node must go.
func (s Remover) takesAll(goal Goal) bool { return s.OfStandby && !goal.Partial }

func (s Remover) roomOrder(goal Goal, instances []string) machine.Order {
	order := machine.Order{Instances: instances, CheckRoom: true, MayStrand: goal.MayStrand, LastNodes: goal.LastNodes, Standby: s.OfStandby}
	if !s.takesAll(goal) {
		order.Alternatives = s.Drain.Ranked
	}
	return order
}

// passOver chooses again without some nodes. It gives up if none of them was chosen, since the choice would be the same.
func (s Remover) passOver(in decision.Input, goal Goal, stuck []string, why string) (decision.Result, error) {
	const mostReasons = 3
	d := s.Drain
	if !slices.ContainsFunc(stuck, func(id string) bool { return slices.Contains(s.Plan.Remove, id) }) {
		return decision.Result{}, errors.New(why)
	}
	d.Stuck = slices.Compact(slices.Sorted(slices.Values(slices.Concat(d.Stuck, stuck))))
	if len(d.WhyStuck) < mostReasons && !slices.Contains(d.WhyStuck, why) {
		d.WhyStuck = append(d.WhyStuck, why)
	}
	d.ProgressAt = in.Now
	return s.plan(in, goal)
}

// Candidates are the group's members, as Choose needs them.
func (s Remover) Candidates(in decision.Input, goal Goal) []Candidate {
	// A removal that is about only some nodes is one of several, and its operation sees to the zones.
	rebalances := s.Drain != nil && goal.Only == nil && in.ASG.Suspends("AZRebalance") == ""
	var candidates []Candidate
	for _, i := range in.ASG.Members() {
		other := goal.Only != nil && !goal.Only(i)
		c := Candidate{ID: i.ID, Zone: i.Zone, Chosen: slices.Contains(s.Plan.Remove, i.ID), Exempt: other && !goal.Spares, Spare: other}
		c.Exempt, c.Turn = c.Exempt || slices.Contains(goal.Stay, i.ID), slices.Index(goal.Order, i.ID)
		c.Down, c.Stuck = goal.down(i), s.Drain != nil && slices.Contains(s.Drain.Stuck, i.ID)
		if i.Protected && !slices.Contains(s.Protected, i.ID) {
			c.Held = "protected by someone else"
		}
		c.Exposed = rebalances && c.Held == ""
		candidates = append(candidates, c)
	}
	return candidates
}

// describe adds what the ASG's history and the cluster know of the candidates.
func describe(candidates []Candidate, activities []group.Activity, inspection group.Inspection) {
	for i := range candidates {
		c := &candidates[i]
		if at := slices.IndexFunc(activities, func(a group.Activity) bool { return a.Launched == c.ID }); at >= 0 {
			c.Launched = activities[at].Started
		}
		node := inspection.Node(c.ID)
		c.Load, c.Cost, c.Held = node.Moving, node.Cost, cmp.Or(c.Held, node.MustStay())
	}
}

// withoutEKSMarks drops scale-down-disabled if every node has it. EKS is reported to set it on all of an update's new nodes.
// https://github.com/aws/containers-roadmap/issues/916
func withoutEKSMarks(inspection group.Inspection) group.Inspection {
	if slices.ContainsFunc(inspection.Nodes, func(n group.NodeFacts) bool { return !n.ScaleDownDisabled }) {
		return inspection
	}
	inspection.Nodes = slices.Clone(inspection.Nodes)
	for i := range inspection.Nodes {
		inspection.Nodes[i].ScaleDownDisabled = false
	}
	return inspection
}
