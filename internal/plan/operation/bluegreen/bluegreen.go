// Package bluegreen moves a managed node group's pods to another node group: one that it creates, or the standby of a pair.
package bluegreen

import (
	"errors"
	"fmt"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/operation"
	"github.com/nodetend/nodetend/internal/plan/operation/removal"
	"github.com/nodetend/nodetend/internal/state"
)

// Replacement is the strategy. Its contexts are about the old group.
type Replacement struct{ state.Replacement }

// source is where the new group comes from, and so what becomes of the one that is left empty.
type source interface {
	// start gets the new group going, and started takes in the answer.
	start(operation.Context) (decision.Result, error)
	started(operation.Context) error
	// closeOld keeps an autoscaler from growing the old group.
	closeOld(operation.Context) decision.Result
	// awaitNew and drainOld return neither a step nor an error when they are done.
	awaitNew(operation.Context) (decision.Result, error)
	drainOld(operation.Context, removal.Goal) (decision.Result, error)
	// retireOld leads to the phase Removing, which finish ends.
	retireOld(operation.Context) (decision.Result, error)
	finish(operation.Context) (decision.Result, error)

	// These are the undo. The old group is uncordoned and gets its sizes, and the autoscaler is turned back to it.
	uncordonOld(operation.Context) decision.Result
	oldSizes(c operation.Context, to group.Sizes) group.Sizes
	closeNew(operation.Context) decision.Result
	discardNew(operation.Context) (decision.Result, error)
}

func (r *Replacement) source(c operation.Context) source {
	if c.Change.Kind == change.Switch {
		return paired{&r.Replacement}
	}
	return created{&r.Replacement}
}

// TakeAnswer implements operation.Strategy.
func (r *Replacement) TakeAnswer(c operation.Context) error {
	answer := c.Answer
	onNew := answer.Nodegroup == c.Op.Replacement
	switch {
	case c.Op.Phase == state.Preparing:
		return r.source(c).started(c)
	case answer.Status != decision.Applied:
		return c.Refusal("AWS", "change or delete "+answer.Nodegroup)
	case answer.Step == machine.Tag:
	case answer.Step == machine.DeleteGroup && c.Op.Phase.Undoing():
		c.Op.Enter(state.Discarding, c.Now)
	case answer.Step == machine.DeleteGroup:
		c.FreeSlot() // The pods are Ready in the new group, and EKS takes minutes to delete the old one.
		c.Op.Enter(state.Removing, c.Now)
	case answer.Step == machine.Shrink:
		r.Spare, c.Removal.Lowered = 0, c.Now
	case onNew && r.AddingSpare:
		r.spareAdded(c)
	case onNew:
		r.Given = c.Op.Sizes
	case c.Op.Phase == state.Aborting:
		c.Op.Enter(state.AwaitingRoom, c.Now)
	default:
		r.Old = answer.After()
	}
	return nil
}

// Advance implements operation.Strategy.
func (r *Replacement) Advance(c operation.Context) (decision.Result, error) {
	source := r.source(c)
	r.AddingSpare = false
	switch {
	case c.Op.Phase == state.Preparing:
		return source.start(c)
	case c.Op.Phase == state.Removing:
		// Someone may have deleted the old group before the new one could take what that was given.
		if result := r.passOnSizes(c); result.HasStep() {
			return result, nil
		}
		return source.finish(c)
	case c.Live().Leaving():
		return c.Enter(state.Removing)
	}
	if result, err := checkGroups(c); result.HasStep() || err != nil {
		return result, err
	}
	c.Op.OldNodes = max(c.Op.OldNodes, len(c.ASG.Members()))
	if result := r.followSizes(c); result.HasStep() {
		return result, nil
	}
	switch c.Op.Phase {
	case state.Surging:
		return c.Enter(state.AwaitingReady)
	case state.AwaitingReady:
		if result, err := source.awaitNew(c); result.HasStep() || err != nil {
			return result, err
		}
		return c.Enter(state.Draining)
	default:
		return r.drain(c)
	}
}

// checkGroups returns an error if either group can't play its part.
func checkGroups(c operation.Context) (decision.Result, error) {
	switch name := c.Op.Replacement; {
	case c.Replacement.Leaving():
		return decision.Result{}, fmt.Errorf("someone else deleted %s", name)
	case c.Replacement.MissingASG():
		return decision.Result{}, fmt.Errorf("someone else deleted the Auto Scaling group of %s", name)
	case c.Replacement.Nodegroup.Status == group.CreateFailed:
		return decision.Result{}, state.Because(state.NodeCreationFailure, "EKS could not create %s", name)
	case c.Group.Status.Idle():
		return decision.Result{}, nil
	}
	update, wait := c.Updates.Find(c.Input, func(u group.Update) bool { return u.Running })
	if update.Version || c.Group.Status != group.Updating {
		return decision.Result{}, errors.New("someone else is changing the old group")
	}
	tellCut(c, update)
	if wait.HasStep() {
		return wait, nil
	}
	return decision.Wait(machine.WaitForEKS, decision.PollFast, "EKS is applying someone else's change to the old group"), nil
}

// tellCut gives notice of a size that someone has lowered on the old group, and that the new one does not get.
func tellCut(c operation.Context, update group.Update) {
	asked, kept := update.Resize, c.Replacement.ASG.Sizes
	cutsDesired := asked.Desired != nil && *asked.Desired < c.Op.Sizes.Desired
	cutsMax := !update.Running && asked.Max != nil && *asked.Max < kept.Max
	if (cutsDesired || cutsMax) && update.Failure == "" && update.Created.After(c.Op.Began) {
		c.Tell(condition.OldGroupResized.With("sizes", asked, "old", c.Group.Name,
			"replacement", c.Op.Replacement, "kept", kept, "update", update.ID))
	}
}

func (r *Replacement) drain(c operation.Context) (decision.Result, error) {
	result, err := r.source(c).drainOld(c, removal.Goal{For: state.ForOutdated, Drain: true, Gate: c.Gate, Counted: r.Workloads})
	if err != nil && !operation.IsHold(err) {
		c.Tell(condition.OldGroupNotDrained.With("old", c.Group.Name, "why", err))
	}
	if result.HasStep() || err != nil {
		return result, err
	}
	if asg := c.Replacement.ASG; asg.InService() < min(asg.Sizes.Desired, c.Op.Before.Sizes.Desired) {
		return decision.Wait(machine.WaitForNewNodes, decision.PollMedium, "%s has lost a node, and its successor is not yet in service",
			c.Op.Replacement), nil
	}
	// An empty group has no batch, so its gates are asked here. One that a switch has emptied has had its last.
	emptied := c.Change.Kind == change.Switch && c.Op.OldNodes > 0
	if len(c.ASG.Members()) == 0 && !emptied {
		if err := c.Gate(); err != nil {
			return decision.Result{}, err
		}
	}
	// A write that fell between two decisions would go with the old group unseen.
	if _, wait := c.Updates.Find(c.Input, func(u group.Update) bool { tellCut(c, u); return false }); wait.HasStep() {
		return wait, nil
	}
	return r.source(c).retireOld(c)
}

// conclude hands the group's state on to the node group that now has its pods.
func conclude(c operation.Context, left string) (decision.Result, error) {
	c.Leftover.MoveTo(c.Replacement.ASG.Name)
	c.Edits.MoveTo(c.Replacement.Nodegroup.ARN)
	c.On(c.Replacement).Conclude(left)
	return c.Enter(state.Done)
}
