package removal

import (
	"fmt"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/group"
	"github.com/nodetend/nodetend/internal/rules/turn"
)

const (
	// patience bounds the wait for a group to hold still long enough to be protected.
	patience = 15 * time.Minute
	// leaveWithin bounds the wait for the ASG to start terminating the chosen nodes.
	leaveWithin = 10 * time.Minute
)

// State is a removal under way. Its zero value is none.
type State struct {
	Plan  Plan      `json:"plan,omitzero"`
	Began time.Time `json:"began,omitzero"`
	// Protected are the nodes whose protection is ours, stored before it is set.
	Protected []string `json:"protected,omitempty"`
	// Lowered is when the size was written. The plan is fixed from then on.
	Lowered time.Time `json:"lowered,omitzero"`
}

// Active reports whether there is anything to finish or undo.
func (s *State) Active() bool { return !s.Began.IsZero() }

// Goal is what a removal is for.
type Goal struct {
	Target group.Sizes
	Home   []string // zones to keep a node in
}

// Prepare works towards the moment at which lowering desired removes the chosen nodes
// and no others. It is there when it returns neither a move nor an error. It may be
// called again and again with a changing goal; after an error, call Finish.
func (s *State) Prepare(t *turn.Turn, goal Goal) (turn.Move, error) {
	if !s.Active() {
		*s = State{Began: t.Now}
	}
	if t.Now.Sub(s.Began) > patience {
		return turn.Move{}, fmt.Errorf("the group did not hold still for long enough in %s", group.Span(patience))
	}
	if pending := t.ASG.Pending(); pending > 0 {
		return turn.Wait(group.WaitForNewNodes, turn.Brisk, "%s can't be protected until in service", group.Count(pending, "node")), nil
	}
	plan, err := Choose(s.candidates(t, goal), goal.Target, goal.Home)
	if err != nil {
		return turn.Move{}, err
	}
	s.Plan = plan

	exposed := group.IDs(t.ASG.Where(func(i group.Instance) bool { return !i.Protected && slices.Contains(plan.Keep, i.ID) }))
	if len(exposed) > 0 {
		s.Protected = slices.Compact(slices.Sorted(slices.Values(slices.Concat(s.Protected, exposed))))
		return t.Act(group.Protect, group.Order{Instances: exposed},
			"%s must stay, so that only the %d chosen can go", group.Count(len(exposed), "node"), len(plan.Remove)), nil
	}
	if shielded := t.ASG.MembersAmong(s.ours(t, plan.Remove)); len(shielded) > 0 {
		return t.Act(group.Unprotect, group.Order{Instances: shielded}, "the plan now removes %s that it had kept", group.Count(len(shielded), "node")), nil
	}
	return turn.Move{}, nil
}

func (s *State) candidates(t *turn.Turn, goal Goal) []Candidate {
	members := t.ASG.Members()
	launched := map[string]time.Time{}
	// The ASG's listing has no launch times, and they matter only for a new choice.
	if len(t.ASG.MembersAmong(s.Plan.Remove)) < len(members)-goal.Target.Desired {
		for _, activity := range t.Activities() {
			launched[activity.Launched] = activity.Started
		}
	}
	var candidates []Candidate
	for _, i := range members {
		c := Candidate{ID: i.ID, Zone: i.Zone, Chosen: slices.Contains(s.Plan.Remove, i.ID), Launched: launched[i.ID]}
		if i.Protected && !slices.Contains(s.Protected, i.ID) {
			c.Held = "protected by someone else"
		}
		candidates = append(candidates, c)
	}
	return candidates
}

// ours returns those of ids that still have our protection, and can lose it.
func (s *State) ours(t *turn.Turn, ids []string) []string {
	return group.IDs(t.ASG.Where(func(i group.Instance) bool {
		return i.Protected && i.Protectable() && slices.Contains(ids, i.ID) && slices.Contains(s.Protected, i.ID)
	}))
}

// Finish ends a removal, done or not, leaving nothing of ours on the nodes.
func (s *State) Finish(t *turn.Turn) turn.Move {
	if !s.Active() {
		return turn.Move{}
	}
	// Until the ASG has picked the chosen nodes, it could still pick a keeper.
	lingering := len(t.ASG.MembersAmong(s.Plan.Remove))
	if lingering > 0 && len(t.ASG.Members()) > t.ASG.Sizes.Desired && t.Now.Before(s.Lowered.Add(leaveWithin)) {
		return turn.Wait(group.WaitForLeavers, turn.Brisk, "%s not yet terminating", group.Count(lingering, "chosen node"))
	}
	if protected := s.ours(t, s.Protected); len(protected) > 0 {
		return t.Act(group.Unprotect, group.Order{Instances: protected}, "%s no longer need our protection", group.Count(len(protected), "node"))
	}
	*s = State{}
	return turn.Move{}
}
