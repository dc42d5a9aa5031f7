// Package bluegreen replaces a managed node group: it creates a copy with the change, drains the old group, and deletes it.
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

// Replacement is the strategy. Its contexts are about the old group.
type Replacement struct{ state.Replacement }

// Name starts from the settings' name each time, so that it stays within EKS's 63 characters.
func Name(ref group.Ref, now time.Time) string {
	name := fmt.Sprintf("%.54s-%.8s", strings.ReplaceAll(ref.Name, ".", "-"), group.ShortHash(ref, now.UnixNano()))
	return strings.TrimLeft(name, "_-")
}

// TakeAnswer implements operation.Strategy.
func (r *Replacement) TakeAnswer(c operation.Context) error {
	switch answer := c.Answer; {
	case answer.Step == machine.AddVersion:
		return c.TakeVersion()
	case answer.Step == machine.CreateReplacement && answer.Status == decision.Applied:
		r.Old, r.Given, c.Op.Sizes = answer.Before, answer.Before, answer.Before
		c.Tell(c.Start(state.Surging).And("replacement", c.Op.Replacement))
	case answer.Step == machine.CreateReplacement:
		c.Op.Replacement = ""
		return c.Refusal("EKS", "create "+answer.Replacement)
	case answer.Status != decision.Applied:
		return c.Refusal("AWS", "change or delete "+answer.Nodegroup)
	case answer.Step == machine.DeleteGroup && c.Op.Phase.Undoing():
		c.Op.Enter(state.Discarding, c.Now)
	case answer.Step == machine.DeleteGroup:
		c.Op.Enter(state.Removing, c.Now)
	case answer.Nodegroup == c.Op.Replacement:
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
	switch {
	case c.Op.Phase == state.Preparing:
		return create(c)
	case c.Op.Phase == state.Removing:
		return awaitDeletion(c)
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
		if result, err := c.On(c.Replacement).AwaitReady(operation.Every); result.HasStep() || err != nil {
			return result, err
		}
		return c.Enter(state.Draining)
	default:
		return r.drain(c)
	}
}

func create(c operation.Context) (decision.Result, error) {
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

// checkGroups returns an error if either group can't play its part.
func checkGroups(c operation.Context) (decision.Result, error) {
	switch name := c.Op.Replacement; {
	case c.Replacement.Leaving():
		return decision.Result{}, fmt.Errorf("someone else deleted %s", name)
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
	result, err := c.Removal.Prepare(c.Input, removal.Goal{For: state.ForOutdated, Drain: true, Gate: c.Gate, Counted: r.Workloads})
	r.Workloads = c.Removal.Counted(r.Workloads)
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
	// An empty group has no batch, so its gates are asked here.
	if len(c.ASG.Members()) == 0 {
		if err := c.Gate(); err != nil {
			return decision.Result{}, err
		}
	}
	// A write that fell between two decisions would go with the old group unseen.
	if _, wait := c.Updates.Find(c.Input, func(u group.Update) bool { tellCut(c, u); return false }); wait.HasStep() {
		return wait, nil
	}
	return remove(c, "its pods have moved to "+c.Op.Replacement), nil
}

// remove deletes the context's group, provided that its members are still those that were drained.
func remove(c operation.Context, why string) decision.Result {
	return c.Act(state.ForOperation, machine.DeleteGroup, machine.Order{MembersHash: c.ASG.MembersHash()}, "%s is empty: %s",
		c.Group.Name, why)
}

// awaitDeletion ends a replacement whose old group is going, whoever deleted it.
func awaitDeletion(c operation.Context) (decision.Result, error) {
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
		c.Leftover.MoveTo(c.Replacement.ASG.Name)
		c.Edits.MoveTo(c.Replacement.Nodegroup.ARN)
		c.On(c.Replacement).Conclude(fmt.Sprintf("The node group is now %s, at %v, and keeps its settings.", name, c.Replacement.ASG.Sizes))
		return c.Enter(state.Done)
	}
}
