package removal

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/group"
	"github.com/nodetend/nodetend/internal/machine"
	"github.com/nodetend/nodetend/internal/prose"
	"github.com/nodetend/nodetend/internal/rules/turn"
)

// patience bounds the wait for a group to hold still long enough to be protected.
const patience = 15 * time.Minute

// Purpose says who a removal works for.
type Purpose string

// The purposes.
const (
	Surplus  Purpose = "surplus"
	Edit     Purpose = "edit"
	Outdated Purpose = "outdated" // a recycle's batch, or the whole of a replaced group
	Undo     Purpose = "undo"     // the nodes that a failed recycle or replacement added
)

// State is a removal under way. Its zero value is none.
type State struct {
	For   Purpose   `json:"for,omitempty"`
	Plan  Plan      `json:"plan,omitzero"`
	Began time.Time `json:"began,omitzero"`
	// Protected are the nodes whose protection is ours, stored before it is set.
	Protected []string `json:"protected,omitempty"`
	// Lowered is when the size was written. The plan is fixed from then on.
	Lowered time.Time `json:"lowered,omitzero"`

	Drains bool `json:"drains,omitempty"`
	// Asked is the last order to the drain function, if it was for this plan.
	Asked    Asked    `json:"asked,omitzero"`
	Blockers []string `json:"blockers,omitempty"`
	// Cordoned is set before the first cordon. It outlasts the removal if the cluster can't be reached.
	Cordoned bool      `json:"cordoned,omitempty"`
	RetryAt  time.Time `json:"retryAt,omitzero"`
}

// Active reports whether there is a removal to finish or undo.
func (s *State) Active() bool { return !s.Began.IsZero() }

// Preparing reports whether a removal for this purpose has begun and not yet lowered the size.
func (s *State) Preparing(purpose Purpose) bool { return s.For == purpose && s.Lowered.IsZero() }

// Goal is what a removal is to reach.
type Goal struct {
	For    Purpose
	Target group.Sizes
	Drain  bool
	Home   []string                  // zones to keep a node in
	Only   func(group.Instance) bool // if set, the nodes that may go
}

// Prepare works towards the moment at which lowering desired removes the chosen nodes
// and no others, and, with Drain, they are empty. It is there when it returns neither
// a move nor an error. Call it at each look, with the goal as it then is; after an
// error, call Finish.
func (s *State) Prepare(t *turn.Turn, goal Goal) (turn.Move, error) {
	if s.Active() && !s.Preparing(goal.For) {
		if move := s.Finish(t); move.Chosen() {
			return move, nil
		}
	}
	if !s.Active() {
		*s = State{For: goal.For, Began: t.Now, Cordoned: s.Cordoned}
	}
	s.Drains = s.Drains || goal.Drain
	if err := s.Overdue(t); err != nil {
		return turn.Move{}, err
	}
	if t.ASG.Suspends("Terminate") != "" {
		return turn.Move{}, errors.New("the Auto Scaling group's Terminate process is suspended")
	}
	if pending := t.ASG.Pending(); pending > 0 {
		return turn.Wait(machine.WaitForNewNodes, turn.Brisk, "%s can't be protected until in service", prose.Count(pending, "node")), nil
	}
	if move, err := s.plan(t, goal); move.Chosen() || err != nil {
		return move, err
	}
	if move := s.protect(t); move.Chosen() || !s.Drains {
		return move, nil
	}
	return s.drain(t)
}

// Overdue is the error of a removal that has taken too long, or nil.
func (s *State) Overdue(t *turn.Turn) error {
	took := t.Now.Sub(s.Began)
	switch {
	case !s.Active():
	// The last round may have emptied the nodes just in time.
	case s.Drains && took > t.Settings.DrainTimeout && len(s.Blockers) > 0 && !s.drained(t):
		return fmt.Errorf("the nodes were not empty after drain-timeout, %s: %s", prose.Span(t.Settings.DrainTimeout), prose.Clauses(s.Blockers))
	case took > patience && (!s.Drains || took > patience+t.Settings.DrainTimeout):
		return fmt.Errorf("the group did not hold still for long enough in %s", prose.Span(took.Truncate(time.Minute)))
	}
	return nil
}

// plan keeps the chosen nodes while they are still the right number, and otherwise chooses again.
func (s *State) plan(t *turn.Turn, goal Goal) (turn.Move, error) {
	candidates := s.candidates(t, goal)
	kept := Plan{Target: goal.Target}
	for _, c := range candidates {
		if c.Chosen && c.free() {
			kept.Remove = append(kept.Remove, c.ID)
		} else {
			kept.Keep = append(kept.Keep, c.ID)
		}
	}
	if len(kept.Remove) == max(0, len(candidates)-goal.Target.Desired) {
		if slices.ContainsFunc(kept.Keep, func(id string) bool { return slices.Contains(s.Plan.Remove, id) }) {
			s.Asked = Asked{} // another round must uncordon it
		}
		s.Plan = kept
		return turn.Move{}, nil
	}

	var inspection group.Inspection
	if s.Drains {
		found, move, err := s.Asked.Inspect(t, machine.Order{Instances: group.IDs(t.ASG.Members())}, "the emptiest nodes are to go")
		if move.Chosen() || err != nil {
			return move, err
		}
		if inspection = found; goal.For == Surplus {
			inspection = unmark(found)
		}
	}
	// The ASG's listing has no launch times.
	describe(candidates, t.Activities(), inspection)
	plan, err := Choose(candidates, goal.Target, goal.Home)
	if err == nil && s.Drains {
		err = fits(plan, inspection)
	}
	if err == nil {
		s.Plan, s.Asked = plan, Asked{}
	}
	return turn.Move{}, err
}

func (s *State) candidates(t *turn.Turn, goal Goal) []Candidate {
	var candidates []Candidate
	for _, i := range t.ASG.Members() {
		c := Candidate{ID: i.ID, Zone: i.Zone, Chosen: slices.Contains(s.Plan.Remove, i.ID), Exempt: goal.Only != nil && !goal.Only(i)}
		if i.Protected && !slices.Contains(s.Protected, i.ID) {
			c.Held = "protected by someone else"
		}
		candidates = append(candidates, c)
	}
	return candidates
}

func (s *State) protect(t *turn.Turn) turn.Move {
	exposed := group.IDs(t.ASG.Where(func(i group.Instance) bool { return !i.Protected && slices.Contains(s.Plan.Keep, i.ID) }))
	if len(exposed) > 0 {
		s.Protected = slices.Compact(slices.Sorted(slices.Values(slices.Concat(s.Protected, exposed))))
		return t.Act(machine.Protect, machine.Order{Instances: exposed}, "%s must stay, whoever lowers desired", prose.Count(len(exposed), "node"))
	}
	if shielded := s.ours(t, s.Plan.Remove); len(shielded) > 0 {
		return t.Act(machine.Unprotect, machine.Order{Instances: shielded}, "the plan now removes %s that it had kept", prose.Count(len(shielded), "node"))
	}
	return turn.Move{}
}

// ours returns those of ids that still have our protection, and can lose it.
func (s *State) ours(t *turn.Turn, ids []string) []string {
	return group.IDs(t.ASG.Where(func(i group.Instance) bool {
		return i.Protected && i.Protectable() && slices.Contains(ids, i.ID) && slices.Contains(s.Protected, i.ID)
	}))
}

// Manner is a sentence on how the removed nodes' pods fared.
func (s *State) Manner() string {
	if s.Drains {
		return "The nodes were drained first."
	}
	return "Disruption budgets were not consulted, because drain is off."
}
