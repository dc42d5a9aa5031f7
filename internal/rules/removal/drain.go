package removal

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/nodetend/nodetend/internal/group"
	"github.com/nodetend/nodetend/internal/machine"
	"github.com/nodetend/nodetend/internal/prose"
	"github.com/nodetend/nodetend/internal/rules/turn"
)

// Asked is an order to the drain function whose answer is awaited.
type Asked struct {
	Step  machine.Step `json:"step"`
	Token string       `json:"token"`
}

func (a *Asked) ask(t *turn.Turn, step machine.Step, order machine.Order, reason string) turn.Move {
	order.EvictAnyway = t.Settings.EvictAnyway
	move := t.Act(step, order, "%s", reason)
	*a = Asked{Step: step, Token: move.Order.Token}
	return move
}

// answer is the outcome of the order if it was for this step. A refusal is an error.
func (a *Asked) answer(t *turn.Turn, step machine.Step) (machine.Outcome, error) {
	if a.Step != step {
		return machine.Outcome{}, nil
	}
	outcome := t.OutcomeOf(a.Token)
	if outcome.Denied() {
		return outcome, errors.New(prose.Clause(outcome.Message))
	}
	return outcome, nil
}

// Inspect returns the cluster's view of some instances, or the move that gets it.
func (a *Asked) Inspect(t *turn.Turn, order machine.Order, reason string) (group.Inspection, turn.Move, error) {
	outcome, err := a.answer(t, machine.Inspect)
	if len(order.Instances) > group.MostInspected {
		err = fmt.Errorf("drain handles at most %d nodes in a group, and this has %d; split the group, or turn drain off", group.MostInspected, len(order.Instances))
	}
	if err != nil || outcome.Result == machine.Accepted {
		*a = Asked{}
		return outcome.Inspection, turn.Move{}, err
	}
	return group.Inspection{}, a.ask(t, machine.Inspect, order, reason), nil
}

func (s *State) drained(t *turn.Turn) bool {
	outcome, _ := s.Asked.answer(t, machine.Drain)
	return outcome.Result == machine.Accepted && outcome.Drainage.Remaining == 0
}

// drain trusts only the round just before it, so the nodes are empty when the size is lowered.
func (s *State) drain(t *turn.Turn) (turn.Move, error) {
	outcome, err := s.Asked.answer(t, machine.Drain)
	switch {
	case err != nil:
		return turn.Move{}, err
	case s.drained(t), len(s.Plan.Remove) == 0 && !s.Cordoned:
		s.Blockers = nil
		return turn.Move{}, nil
	case outcome.Result == machine.Accepted:
		left := prose.Count(outcome.Drainage.Remaining, "pod") + " still to leave"
		s.Blockers = append([]string{left}, outcome.Drainage.Blockers...)
		// Sooner than Brisk, so that the budgets set the pace and not our looks.
		return turn.Wait(machine.WaitForEvictions, turn.Glance, "%s", left), nil
	}
	reason := prose.Count(len(s.Plan.Remove), "node") + " must be empty before removal"
	if len(s.Plan.Remove) == 0 {
		reason = staying
	}
	s.Cordoned = true
	return s.Asked.ask(t, machine.Drain, machine.Order{Instances: s.Plan.Remove}, reason), nil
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

// unmark drops scale-down-disabled if every node has it. EKS is reported to set it on all of an update's new nodes.
// https://github.com/aws/containers-roadmap/issues/916
func unmark(inspection group.Inspection) group.Inspection {
	if slices.ContainsFunc(inspection.Nodes, func(n group.NodeFacts) bool { return !n.ScaleDownDisabled }) {
		return inspection
	}
	inspection.Nodes = slices.Clone(inspection.Nodes)
	for i := range inspection.Nodes {
		inspection.Nodes[i].ScaleDownDisabled = false
	}
	return inspection
}

// fits checks that what stays has room for the pods that must move. It compares totals
// and the largest pod, so it catches a plain lack of room but not every bad packing.
func fits(plan Plan, inspection group.Inspection) error {
	room, rooms := inspection.Elsewhere, []group.Resources{inspection.Roomiest}
	for _, id := range plan.Keep {
		free := inspection.Node(id).Free
		room, rooms = room.Plus(free), append(rooms, free)
	}
	var moving group.Resources
	for _, id := range plan.Remove {
		moving = moving.Plus(inspection.Node(id).Moving)
	}
	if !room.Holds(moving) {
		return fmt.Errorf("the remaining nodes have room for %v, and the chosen nodes hold %v", room, moving)
	}
	for _, id := range plan.Remove {
		// Largest takes each resource's most from any pod, so they need not fit on one node together.
		largest := inspection.Node(id).Largest
		for _, need := range []group.Resources{{MilliCPU: largest.MilliCPU}, {MemoryMiB: largest.MemoryMiB}} {
			if !slices.ContainsFunc(rooms, func(free group.Resources) bool { return free.Holds(need) }) {
				return fmt.Errorf("no remaining node has room for the largest pod on %s (%v)", id, largest)
			}
		}
	}
	return nil
}
