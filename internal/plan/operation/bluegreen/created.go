package bluegreen

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/operation"
	"github.com/nodetend/nodetend/internal/plan/operation/removal"
	"github.com/nodetend/nodetend/internal/state"
)

// created is the source of strategy=replace. It creates a copy of the old group with the change, and deletes the group that is left empty.
type created struct{ *state.Replacement }

// Name starts from the settings' name each time, so that it stays within EKS's 63 characters.
func Name(ref group.Ref, now time.Time) string {
	name := fmt.Sprintf("%.54s-%.8s", strings.ReplaceAll(ref.Name, ".", "-"), group.ShortHash(ref, now.UnixNano()))
	return strings.TrimLeft(name, "_-")
}

func (created) start(c operation.Context) (decision.Result, error) {
	if result := c.AddVersion(); result.HasStep() {
		return result, nil
	}
	live, to := c.ASG.Sizes, c.Op.Change
	c.Op.Replacement = Name(c.Ref, c.Now)
	order := machine.Order{Sizes: &live, Replacement: c.Op.Replacement, Types: to.Types, Template: to.Template}
	// EKS refuses both beside a custom AMI.
	if c.Group.AMIType != release.Custom {
		order.Release, order.Kubernetes = to.Release, to.Kubernetes
	}
	return c.Act(state.ForOperation, machine.CreateReplacement, order, "%s is to take over from %s, with %s",
		order.Replacement, c.Group.Name, to.To), nil
}

func (s created) started(c operation.Context) error {
	switch answer := c.Answer; {
	case answer.Step == machine.AddVersion:
		return c.TakeVersion()
	case answer.Status != decision.Applied:
		c.Op.Replacement = ""
		return c.Refusal("EKS", "create "+answer.Replacement)
	}
	s.Old, s.Given, c.Op.Sizes = c.Answer.Before, c.Answer.Before, c.Answer.Before
	c.Tell(c.Start(state.Surging).And("replacement", c.Op.Replacement))
	return nil
}

func (created) closeOld(c operation.Context) decision.Result {
	capped := c.ASG.Sizes
	// Until the new group is there, an autoscaler has only the old one to grow.
	if capped.Max <= max(capped.Desired, 1) || c.Replacement.ASG.Name == "" {
		return decision.Result{}
	}
	capped.Max = max(capped.Desired, 1)
	return c.Resize(state.ForOperation, machine.Repair, capped, "new nodes belong in %s from now on", c.Op.Replacement)
}

func (created) awaitNew(c operation.Context) (decision.Result, error) {
	return c.On(c.Replacement).AwaitReady(operation.Every)
}

func (s created) drainOld(c operation.Context, goal removal.Goal) (decision.Result, error) {
	result, err := c.Removal.Prepare(c.Input, goal)
	s.Workloads = c.Removal.Counted(s.Workloads)
	return result, err
}

func (created) retireOld(c operation.Context) (decision.Result, error) {
	return remove(c, "its pods have moved to "+c.Op.Replacement), nil
}

// remove deletes the context's group, provided that its members are still those that were drained.
func remove(c operation.Context, why string) decision.Result {
	return c.Act(state.ForOperation, machine.DeleteGroup, machine.Order{MembersHash: c.ASG.MembersHash()}, "%s is empty: %s",
		c.Group.Name, why)
}

// finish ends a replacement whose old group is going, whoever deleted it.
func (created) finish(c operation.Context) (decision.Result, error) {
	*c.Removal.Removal = state.Removal{} // The cordons go with their nodes.
	switch name := c.Op.Replacement; {
	case c.Group.Status == group.DeleteFailed:
		c.Found(condition.OldGroupNotDeleted.With("old", c.Group.Name, "replacement", name))
		return decision.Idle("The old group, %s, must be deleted by hand.", c.Group.Name), nil
	case c.Group.ARN != "":
		return decision.Wait(machine.WaitForUpdate, decision.PollSlow, "EKS is deleting %s", c.Group.Name), nil
	case c.Replacement.Leaving():
		return decision.Result{}, fmt.Errorf("someone else deleted %s", name)
	case c.Replacement.Nodegroup.Status == group.Creating:
		return decision.Wait(machine.WaitForNewNodes, decision.PollSlow, "EKS is creating %s", name), nil
	case c.Replacement.Nodegroup.Status == group.CreateFailed:
		return decision.Result{}, state.Because(state.NodeCreationFailure, "EKS could not create %s", name)
	default:
		return conclude(c, fmt.Sprintf("The node group is now %s, at %v, and keeps its settings.", name, c.Replacement.ASG.Sizes))
	}
}

func (created) uncordonOld(c operation.Context) decision.Result { return c.Removal.Finish(c.Input) }

func (created) oldSizes(_ operation.Context, to group.Sizes) group.Sizes { return to }

// closeNew leaves the new group open, since it may be there for hours if it can't be drained.
func (created) closeNew(operation.Context) decision.Result { return decision.Result{} }

func (s created) discardNew(c operation.Context) (decision.Result, error) {
	result, err := discard(c)
	if err != nil {
		c.Conclude("The old group carries on.")
		return result, fmt.Errorf("the new group %s can't be removed: %w. Clear the cause, or delete that group by hand", c.Op.Replacement, err)
	}
	return result, nil
}

// discard drains and deletes the new group.
func discard(c operation.Context) (decision.Result, error) {
	name := c.Op.Replacement
	switch status := c.Replacement.Nodegroup.Status; {
	case status == group.DeleteFailed:
		return decision.Result{}, errors.New("EKS could not delete it")
	case c.Replacement.Leaving() || c.Op.Phase == state.Discarding:
		if c.Removal.For == state.ForUndo {
			// The cordons go with their nodes, unless no round got through to lift those on the old group.
			*c.Removal.Removal = state.Removal{Cordoned: c.Removal.Cordoned && c.Removal.Drain.Stage != state.Evicting}
		}
		c.Conclude(fmt.Sprintf("The old group carries on, and %s is deleted.", name))
		if c.Replacement.Nodegroup.ARN == "" {
			return c.Enter(state.Done)
		}
		return decision.Wait(machine.WaitForUpdate, decision.PollSlow, "EKS is deleting %s", name), nil
	case status == group.Creating || status == group.Updating:
		return decision.Wait(machine.WaitForUpdate, decision.PollSlow, "%s can't be removed while it is %s", name, status), nil
	}
	c = c.On(c.Replacement)
	if result, err := c.Removal.Prepare(c.Input, removal.Goal{For: state.ForUndo, Drain: true}); result.HasStep() || err != nil {
		return result, err
	}
	return remove(c, "the replacement is being undone"), nil
}
