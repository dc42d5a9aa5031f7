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
	kept := state.NodeChoice{Target: goal.Target}
	for _, c := range candidates {
		if c.Chosen && c.free() {
			kept.Remove = append(kept.Remove, c.ID)
		} else {
			kept.Keep = append(kept.Keep, c.ID)
		}
	}
	if len(kept.Remove) == max(0, len(candidates)-goal.Target.Desired) {
		s.Plan = kept
		return s.checkRoom(in, goal)
	}

	var inspection group.Inspection
	if s.Drain != nil {
		found, result, err := Inspect(in, machine.Order{Instances: group.IDs(in.ASG.Members())}, "the emptiest nodes are to go")
		if result.HasStep() || err != nil {
			return result, err
		}
		inspection = found
		if goal.For == state.ForSurplus {
			inspection = withoutEKSMarks(found)
		}
		for i, c := range candidates {
			candidates[i].Down = c.Down || !found.Node(c.ID).Ready
		}
	}
	// The ASG's listing has no launch times.
	describe(candidates, in.Activities(), inspection)
	plan, err := Choose(candidates, goal.Target, goal.Home)
	if err != nil {
		return decision.Result{}, err
	}
	s.Plan = plan
	if s.Drain != nil {
		s.Drain.Stage = state.NodesChosen
	}
	return s.checkRoom(in, goal)
}

// checkRoom makes sure, before any node is touched, that the chosen nodes' pods would fit elsewhere.
func (s Remover) checkRoom(in decision.Input, goal Goal) (decision.Result, error) {
	if s.Drain == nil || s.Drain.Stage != state.NodesChosen {
		return decision.Result{}, nil
	}
	var inspection group.Inspection
	if len(s.Plan.Remove) > 0 {
		found, result, err := Inspect(in, machine.Order{Instances: s.Plan.Remove, CheckRoom: !goal.MayStrand}, "the chosen nodes' pods need room")
		if result.HasStep() || err != nil {
			return result, err
		}
		inspection = found
	}
	// A new node is Ready some time before it offers its GPUs.
	const newNodesSettle = 2 * time.Minute
	switch {
	case inspection.NoRoom == "":
		drainer{s.Drain}.inspected(inspection, goal)
		return decision.Result{}, nil
	case (goal.For == state.ForOutdated || goal.For == state.ForUndo) && in.Now.Sub(s.Began) < newNodesSettle:
		return decision.Wait(machine.WaitForNewNodes, decision.PollMedium, "%s", inspection.NoRoom), nil
	}
	return decision.Result{}, errors.New(inspection.NoRoom)
}

// Candidates are the group's members, as Choose needs them.
func (s Remover) Candidates(in decision.Input, goal Goal) []Candidate {
	var candidates []Candidate
	for _, i := range in.ASG.Members() {
		other := goal.Only != nil && !goal.Only(i)
		c := Candidate{ID: i.ID, Zone: i.Zone, Chosen: slices.Contains(s.Plan.Remove, i.ID), Exempt: other && !goal.Spares, Spare: other}
		c.Down = goal.down(i)
		if i.Protected && !slices.Contains(s.Protected, i.ID) {
			c.Held = "protected by someone else"
		}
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
		c.Load, c.Held = node.Moving, cmp.Or(c.Held, node.MustStay())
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
