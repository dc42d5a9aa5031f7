package removal

import (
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

// patience bounds the wait for a group to hold still long enough to be protected.
const patience = 15 * time.Minute

// Remover carries out a node group's one removal.
type Remover struct {
	*state.Removal
	// OfStandby is set for the removal that empties a pair's standby. See Empty.
	OfStandby bool
}

// Goal is what a removal is to reach.
type Goal struct {
	For    state.Purpose
	Target group.Sizes
	Drain  bool
	// AtOnce, if set, is the most nodes that may go together undrained. Empty are those that are believed to run no pods.
	AtOnce int
	Empty  []string
	// Moved is when pods last had to move to these nodes.
	Moved time.Time
	// Unjoined are instances that are not believed to have joined the cluster.
	Unjoined []string
	// Home are the zones to keep a node in.
	Home []string
	// Only, if set, tells the nodes that may go. With Spares the others go too, if those are too few.
	Only   func(group.Instance) bool
	Spares bool
	// Stay never go, not even as spares. Of the nodes in Order, the earlier go first, as far as the zones allow.
	Stay, Order []string
	// Partial settles for the nodes that can be drained, if there are any. The plan's target is then higher than this one.
	Partial bool
	// MayStrand lets the pods that have no room go unscheduled. LastNodes lets their budgets yield, if the cluster keeps no node.
	MayStrand, LastNodes bool
	// Counted are the workloads as the operation found them before this removal. The drain expects no less of those that it moves.
	Counted []group.Workload
	// Gate, if set, is asked before each batch of a drain. Prepare returns its error.
	// GateEachRound asks it before each round of evictions too, for a batch that is too large to be seen through.
	Gate          func() error
	GateEachRound bool
}

func (g Goal) down(i group.Instance) bool {
	return !i.InService() || i.Unhealthy || slices.Contains(g.Unjoined, i.ID)
}

// NeedsChoice reports whether the ASG, which takes its oldest instances, could keep one that is down in place of one that works.
func (g Goal) NeedsChoice(asg group.ASG) bool {
	members := asg.Members()
	works := func(i group.Instance) bool { return !g.down(i) }
	return g.Target.Desired > 0 && slices.ContainsFunc(members, g.down) && slices.ContainsFunc(members, works)
}

// awaited counts the pending nodes that must first be in service. A cut takes such nodes, and so waits for none that it
// takes, nor for any if it drains nothing.
func (g Goal) awaited(asg group.ASG) int {
	switch {
	case g.For != state.ForCut:
		return asg.Pending()
	case g.Drain:
		return min(asg.Pending(), max(0, g.Target.Desired-asg.InService()))
	}
	return 0
}

// Prepare works towards the moment at which lowering desired removes the chosen nodes and no others, and, with Drain,
// they are empty and their pods run elsewhere. With Pacing it removes none, until LetGo does. It is there when it returns neither a step
// nor an error. Call it at each decision, with the goal as it then is; after an error, call Finish.
func (s Remover) Prepare(in decision.Input, goal Goal) (decision.Result, error) {
	if s.Active() && !s.Preparing(goal.For) {
		if result := s.Finish(in); result.HasStep() {
			return result, nil
		}
	}
	if !s.Active() {
		*s.Removal = state.Removal{For: goal.For, Began: in.Now, Protected: s.Protected, Cordoned: s.Cordoned}
	}
	if goal.Drain && s.Drain == nil {
		s.Drain = &state.Drain{ProgressAt: in.Now}
	}
	if err := s.Overdue(in); err != nil {
		return decision.Result{}, err
	}
	if in.ASG.Suspends("Terminate") != "" {
		return decision.Result{}, errors.New("the Auto Scaling group's Terminate process is suspended")
	}
	if pending := goal.awaited(in.ASG); pending > 0 {
		return decision.Wait(machine.WaitForNewNodes, decision.PollMedium, "%s can't be protected until in service",
			phrase.Count(pending, "node")), nil
	}
	if result, err := s.plan(in, goal); result.HasStep() || err != nil {
		return result, err
	}
	return s.makeReady(in, goal)
}

// makeReady protects the nodes that stay, and makes the chosen ones ready to go.
func (s Remover) makeReady(in decision.Input, goal Goal) (decision.Result, error) {
	staying := s.Plan.Keep
	s.Pacing = pacingFor(in, goal, s.Plan.Remove)
	if s.Pacing != nil || s.OfStandby {
		// As nodes go one by one the zones get uneven, and the ASG would replace a node that has no protection.
		going := s.going(in)
		staying = slices.DeleteFunc(group.IDs(in.ASG.Members()), func(id string) bool { return slices.Contains(going, id) })
	}
	if result := s.Protect(in, staying); result.HasStep() || s.Refused != nil {
		return result, s.refusal()
	}
	if s.Drain != nil {
		if result, err := s.drain(in, goal); result.HasStep() || err != nil {
			return result, err
		}
	}
	// A chosen node keeps our protection until it is empty, so that nobody who lowers desired can take it sooner.
	if shielded := s.ours(in, s.Plan.Remove); len(shielded) > 0 && s.Pacing == nil && !s.OfStandby {
		result := s.setProtection(in, machine.Unprotect, shielded, "%s may go now")
		return result, s.refusal()
	}
	return decision.Result{}, nil
}

// Overdue is the error of a removal that can't get on because the group keeps changing, or nil.
func (s Remover) Overdue(in decision.Input) error {
	since, limit := s.Began, patience
	if s.Drain != nil {
		since, limit = s.Drain.ProgressAt, patience+in.Settings.DrainTimeout+in.Settings.DeregistrationDelay
	}
	if took := in.Now.Sub(since); s.Active() && took > limit {
		return fmt.Errorf("the group did not hold still for long enough in %s", phrase.Span(took.Truncate(time.Minute)))
	}
	return nil
}
