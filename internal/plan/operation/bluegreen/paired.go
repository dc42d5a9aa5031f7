package bluegreen

import (
	"fmt"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/operation"
	"github.com/nodetend/nodetend/internal/plan/operation/removal"
	"github.com/nodetend/nodetend/internal/plan/pair"
	"github.com/nodetend/nodetend/internal/state"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// paired is the source of strategy=pair. It starts the standby, and makes the standby of the half that is left empty.
// Its sizes go straight to the ASGs, since a call to EKS would add 20 seconds to each.
type paired struct{ *state.Replacement }

func keeper(c operation.Context) pair.Keeper { return pair.Keeper{Standby: c.StandbyState} }

func (s paired) start(c operation.Context) (decision.Result, error) {
	half := c.On(c.Standby)
	if c.Standby.Leaving() || c.Live().Leaving() || !c.Group.Status.Idle() {
		return decision.Result{}, operation.ErrCancelled
	}
	// A rollback may return to nodes that the last switch has left.
	if result := keeper(c).Remover().Finish(half.Input); result.HasStep() {
		return result, nil
	}
	*c.StandbyState = state.Standby{Name: half.Group.Name, Removal: c.StandbyState.Removal}
	c.Op.Replacement, c.Op.Sizes, s.Old = half.Group.Name, c.ASG.Sizes, c.ASG.Sizes
	s.Release = half.Group.Release
	to := s.withFloor(c.ASG.Sizes, half.ASG)
	if to == half.ASG.Sizes {
		s.begin(c)
		return decision.Result{}, nil
	}
	return half.Resize(state.ForOperation, machine.AddNodes, to, "%s is to take over from %s, with %s",
		half.Group.Name, c.Group.Name, c.Change.To), nil
}

// withFloor holds min at desired. An autoscaler removes nodes that have been empty for 10 minutes, and a drain can take hours.
func (s paired) withFloor(sizes group.Sizes, asg group.ASG) group.Sizes {
	sizes.Desired = max(sizes.Desired, len(asg.Members()))
	sizes.Min, s.Floor = sizes.Desired, sizes.Desired
	return valid(sizes)
}

// dropFloor gives the context's half its own min back, unless someone has set another.
func (s paired) dropFloor(c operation.Context) decision.Result {
	to := c.ASG.Sizes
	if to.Min != s.Floor || to.Min <= c.Op.Sizes.Min {
		return decision.Result{}
	}
	// Nothing in the ASG shows a write of the very same number.
	sameMin := func(u group.Update) bool {
		return u.Created.After(c.Op.Began) && u.Failure == "" && u.Resize.Min != nil && *u.Resize.Min == s.Floor
	}
	if theirs, wait := c.Updates.Find(c.Input, sameMin); theirs.ID != "" || wait.HasStep() {
		return wait
	}
	to.Min = c.Op.Sizes.Min
	return c.Resize(state.ForOperation, machine.Repair, to, "the pods have moved, so min is %d again", to.Min)
}

func (s paired) started(c operation.Context) error {
	if c.Answer.Status != decision.Applied {
		c.Op.Replacement = ""
		return c.Refusal("AWS", "start the standby "+c.Answer.Nodegroup)
	}
	s.begin(c)
	return nil
}

func (s paired) begin(c operation.Context) {
	s.Given = c.Op.Sizes
	c.Tell(c.Start(state.Surging).And("standby", c.Op.Replacement))
}

func (paired) closeOld(c operation.Context) decision.Result {
	return handOver(c, c.Live(), c.Replacement)
}

// handOver makes one half the standby and the other the one in use, for Cluster Autoscaler and for nodetend itself.
func handOver(c operation.Context, from, to group.Live) decision.Result {
	if tags := to.ASG.AsInUse(from.ASG); !tags.IsZero() && to.ASG.Name != "" {
		return c.On(to).Act(state.ForOperation, machine.Tag, machine.Order{Tags: tags}, "new nodes belong in %s from now on", to.Nodegroup.Name)
	}
	if from.Leaving() || from.ASG.Name == "" {
		return decision.Result{}
	}
	c.StandbyState.Name, c = from.Nodegroup.Name, c.On(from)
	if tags := from.ASG.AsStandby(); !tags.IsZero() {
		return c.Act(state.ForOperation, machine.Tag, machine.Order{Tags: tags}, "Cluster Autoscaler must not grow %s", from.Nodegroup.Name)
	}
	if sizes := from.ASG.Sizes; sizes.Min > 0 {
		sizes.Min = 0
		return c.Resize(state.ForOperation, machine.Repair, sizes, "the nodes of %s are to go as they empty", from.Nodegroup.Name)
	}
	return decision.Result{}
}

func (s paired) awaitNew(c operation.Context) (decision.Result, error) {
	// The time in which the new nodes start costs nothing.
	if result := keeper(c).Remover().Protect(c.Input, group.IDs(c.ASG.Members())); result.HasStep() {
		return result, nil
	}
	if !s.NewReady {
		if result, err := c.On(c.Replacement).AwaitReady(operation.Every); result.HasStep() || err != nil {
			return result, err
		}
		s.NewReady = true
	}
	return s.matchZones(c)
}

func (s paired) drainOld(c operation.Context, goal removal.Goal) (decision.Result, error) {
	if status := c.Replacement.Nodegroup.Status; !status.Idle() {
		return decision.Wait(machine.WaitForEKS, decision.PollMedium, "no pod moves to %s while it is %s", c.Op.Replacement, status), nil
	}
	if has := c.Replacement.Nodegroup.Release; !release.Same(has, s.Release) {
		return decision.Result{}, fmt.Errorf("someone else has updated %s to %s", c.Op.Replacement, release.Label(has))
	}
	remover := keeper(c).Remover()
	c.Settings.MaxUnavailable = batch(c)
	goal.GateEachRound = c.Settings.MaxUnavailable == nil
	result, err := remover.Empty(c.Input, goal)
	s.Workloads = remover.Counted(s.Workloads)
	return result, err
}

// batch is nil for all nodes at once, which may be more than EKS's 100. A max-unavailable that is lowered in mid-work counts at once.
func batch(c operation.Context) *group.Unavailable {
	nodes := c.Op.Batch.Nodes
	if set := c.Settings.MaxUnavailable; set != nil && set.Percent != 100 {
		nodes = min(nodes, set.Of(c.Op.Before.Sizes.Desired))
	}
	if nodes >= c.Op.Before.Sizes.Desired {
		return nil
	}
	return &group.Unavailable{Nodes: nodes}
}

func (paired) retireOld(c operation.Context) (decision.Result, error) {
	keeper(c).Leave(c.Input, nil)
	return c.Enter(state.Removing)
}

func (s paired) finish(c operation.Context) (decision.Result, error) {
	if c.Replacement.Leaving() {
		return decision.Result{}, fmt.Errorf("someone else deleted %s", c.Op.Replacement)
	}
	if result := handOver(c, c.Live(), c.Replacement); result.HasStep() {
		return result, nil
	}
	if result := s.dropFloor(c.On(c.Replacement)); result.HasStep() {
		return result, nil
	}
	remark, wait := s.awaitLastPods(c)
	if wait.HasStep() {
		return wait, nil
	}
	return conclude(c, phrase.Sentences(describe(c, c.Replacement, c.Live()), remark))
}

// awaitLastPods is for a drain that was cut short, because someone is deleting the old half. There is then nothing to go back to.
func (s paired) awaitLastPods(c operation.Context) (remark string, _ decision.Result) {
	if !c.Live().Leaving() {
		return "", decision.Result{}
	}
	remark, wait, err := c.On(c.Replacement).AwaitPods(s.Workloads)
	if err != nil {
		remark = fmt.Sprintf("Some pods were still down %v.", err)
	}
	return remark, wait
}

func describe(c operation.Context, inUse, standby group.Live) string {
	text := fmt.Sprintf("%s is in use, at %v.", inUse.Nodegroup.Name, inUse.ASG.Sizes)
	switch staying := c.StandbyState.Staying; {
	case standby.Leaving():
		return text + " The other half has been deleted."
	case staying != nil && len(standby.ASG.Members()) > 0:
		return fmt.Sprintf("%s The standby %s keeps %s for now: %s.", text, standby.Nodegroup.Name,
			phrase.Count(len(standby.ASG.Members()), "node"), phrase.Clause(staying.Message))
	}
	return fmt.Sprintf("%s %s is the standby.", text, standby.Nodegroup.Name)
}
