package operation

import (
	"errors"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/rollout/target"
	"github.com/nodetend/nodetend/internal/state"
)

// This file ends a renewal for a change that matters more, or that replaces the nodes anyway.

// gaveWay is the code of that end, which is no failure. Its message names the other change.
const gaveWay state.Code = "gave-way"

// ErrBehindEKS defers an undo until EKS has ended someone else's update, which is followed meanwhile.
var ErrBehindEKS = errors.New("EKS is updating the group")

// overtaken is the reason to end a renewal for another change of ours, or nil.
func (c Context) overtaken() *state.Reason {
	other, found := target.Overtaking(c.Request)
	if !found {
		return nil
	}
	return state.Because(gaveWay, "the update from %s to %s", other.From, other.To)
}

// AwaitEKS is for a strategy that writes a managed group's sizes straight to its ASG. It waits while EKS applies someone else's
// change of configuration, and returns an error if EKS is replacing the nodes.
func (c Context) AwaitEKS() (decision.Result, error) {
	if c.Group.Status != group.Updating {
		return decision.Result{}, nil
	}
	if c.Op.Phase == state.Preparing {
		return decision.Result{}, ErrCancelled
	}
	update, wait := c.Updates.Find(c.Input, func(u group.Update) bool { return u.Version && u.Running })
	switch {
	case update.ID != "":
		return decision.Result{}, state.Because(gaveWay, "someone else's update")
	case wait.HasStep():
		return wait, nil
	}
	return decision.Wait(machine.WaitForEKS, decision.PollFast, "EKS is applying someone else's change"), nil
}
