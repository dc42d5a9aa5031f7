package operation

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/operation/removal"
	"github.com/nodetend/nodetend/internal/plan/rollout/target"
	"github.com/nodetend/nodetend/internal/state"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// This file has the steps that several strategies share.

// readyWithin is EKS's 15 minutes for a node to join, and 5 for a group to be made.
const readyWithin = 20 * time.Minute

// usualBoot is the time within which a Linux node has joined, unless something is amiss.
const usualBoot = 3 * time.Minute

var unknownRelease = regexp.MustCompile(`(?i)release version \S+ is (not valid|invalid)`)

// Refusal is the error of the operation's last call, if AWS refused it. what completes "refused to".
func (c Context) Refusal(who, what string) error {
	err := c.Answer.Refusal()
	if err == nil {
		return nil
	}
	var code state.Code
	// The public parameter can name a release before EKS has it in the Region, and only the wording tells that from other refusals.
	// A rollback must not wait for an old release for ever, with the group on a bad one.
	if c.Change.Release != "" && c.History.Rollback == nil && c.Change.Undoes == "" && unknownRelease.MatchString(err.Error()) {
		code = state.NotOffered
	}
	return state.Because(code, "%s refused to %s: %v", who, what, err)
}

// AddVersion gets the launch template version that the change needs, if it has yet to. The step finds
// a version that it made before, so asking twice is harmless.
func (c Context) AddVersion() decision.Result {
	wanted := c.Op.Change.NewVersion
	if wanted == (change.NewVersion{}) || c.Op.Change.Template.ID != "" {
		return decision.Result{}
	}
	return c.Act(state.ForOperation, machine.AddVersion, VersionOrder(wanted), "the launch template needs a version with %s", c.Change.To)
}

// VersionOrder is the order that adds a launch template version.
func VersionOrder(wanted change.NewVersion) machine.Order {
	order := machine.Order{Template: wanted.Source, Image: wanted.Image}
	if wanted.Type != "" {
		order.Types = []string{wanted.Type}
	}
	return order
}

// TakeVersion takes in the answer to AddVersion.
func (c Context) TakeVersion() error {
	if c.Answer.Status == decision.Applied {
		c.Op.Change.Template = group.Template{ID: c.Change.NewVersion.Source.ID, Version: c.Answer.Outcome.ID}
	}
	return c.Refusal("EC2", "add the launch template version for "+c.Change.To)
}

// AwaitReady returns neither a step nor an error once the context's ASG is full and those of its nodes that are new are Ready.
// The time allowed counts from the start of the phase.
func (c Context) AwaitReady(isNew func(group.Instance) bool) (decision.Result, error) {
	missing := c.ASG.Sizes.Desired - c.ASG.InService()
	what := phrase.Count(missing, "new node") + " not yet in service"
	switch ids := group.IDs(c.ASG.Where(func(i group.Instance) bool { return i.InService() && isNew(i) })); {
	case !c.Group.Status.Idle():
		what = fmt.Sprintf("%s still %s", c.Group.Name, c.Group.Status)
	case missing <= 0 && len(ids) == 0:
		return decision.Result{}, nil
	case missing <= 0:
		inspection, result, err := removal.Inspect(c.Input, machine.Order{Instances: ids}, "the new nodes must be Ready before any pod moves")
		if result.HasStep() || err != nil {
			return result, err
		}
		unready := slices.DeleteFunc(ids, func(id string) bool { return inspection.Node(id).Ready })
		if len(unready) == 0 {
			return decision.Result{}, nil
		}
		what = phrase.List(unready) + " not yet Ready"
	}
	if c.Now.Sub(c.Op.Since) > readyWithin {
		return decision.Result{}, state.Because(state.NodeCreationFailure, "%s after %s", what, phrase.Span(readyWithin))
	}
	pause := decision.PollMedium
	// Nothing of EKS's comes between a standby's boot and the first eviction, so a slow look would be all the delay.
	if c.Change.Kind == change.Switch && c.Now.Sub(c.Op.Since) < usualBoot {
		pause = decision.PollFast
	}
	return decision.Wait(machine.WaitForNewNodes, pause, "%s", what), nil
}

// AwaitPods returns neither a step nor an error once the workloads that have been moved have their pods again.
// The time allowed counts from the start of the phase. remark is a sentence if the cluster could not be asked.
func (c Context) AwaitPods(workloads []group.Workload) (remark string, _ decision.Result, _ error) {
	if len(workloads) == 0 {
		return "", decision.Result{}, nil
	}
	inspection, result, err := removal.Inspect(c.Input, machine.Order{Workloads: workloads}, "the pods that moved must be Ready")
	if err != nil {
		c.Op.Slot.Brings = state.Novelty{} // Other groups can learn nothing from this one.
		return fmt.Sprintf("Its pods could not be checked: %v.", err), result, nil
	}
	if result.HasStep() || inspection.Unready == 0 {
		return "", result, nil
	}
	what, waited := phrase.Count(inspection.Unready, "moved pod")+" not yet Ready", c.Now.Sub(c.Op.Since)
	if waited > c.Settings.DrainTimeout || target.AsksBack(c.Request, c.Change, c.Op.Began) {
		return "", result, fmt.Errorf("%s later: %s",
			phrase.Span(waited.Truncate(time.Minute)), phrase.Clauses(append([]string{what}, inspection.Waiting...)))
	}
	return "", decision.Wait(machine.WaitForEvictions, decision.PollMedium, "%s", what), nil
}

// Every is true of each instance.
func Every(group.Instance) bool { return true }

// IsHold reports whether an error came from Gate.
func IsHold(err error) bool {
	_, is := errors.AsType[held](err)
	return is
}
