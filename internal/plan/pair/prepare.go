package pair

import (
	"errors"
	"time"

	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/operation"
	"github.com/nodetend/nodetend/internal/plan/rollout/gate"
	"github.com/nodetend/nodetend/internal/plan/rollout/standby"
	"github.com/nodetend/nodetend/internal/plan/rollout/target"
	"github.com/nodetend/nodetend/internal/state"
)

// This file has EKS give the empty standby a change. That moves no pod, so it is no operation, and size edits go on beside it.

// Prepare starts the update that the next change needs, if its time has come.
func (k Keeper) Prepare(r gate.Request, next decision.Pending) decision.Result {
	if k.Update != nil || !target.MayPrepare(r, next) {
		return decision.Result{}
	}
	r.Change = next.Change
	if wait := r.AwaitQuiet(); wait.HasStep() {
		return wait
	}
	half, needs := r.About(r.Standby), standby.Needs(r.Input, r.Change)
	order := machine.Order{Sizes: new(half.ASG.Sizes), Release: needs.Release, Kubernetes: needs.Kubernetes}
	if wanted := needs.NewVersion; wanted != (change.NewVersion{}) {
		added, result, err := half.Ask(machine.AddVersion, operation.VersionOrder(wanted),
			"the standby's launch template needs a version with %s", r.Change.To)
		if err != nil {
			early := operation.Unstarted(r, r.Now)
			early.Fail(early.Refusal("EC2", "add the launch template version for "+r.Change.To))
		}
		if result.HasStep() || err != nil {
			return result
		}
		order.Template = group.Template{ID: wanted.Source.ID, Version: added.ID}
		// With no release EKS would take the newest.
		if order.Release == "" && wanted.Image == "" && half.Group.AMIType != release.Custom {
			order.Release, order.Kubernetes = half.Group.Release, half.Group.Kubernetes
		}
	}
	k.Update = &state.StandbyUpdate{Change: r.Change, Began: r.Now, ARN: half.Group.ARN}
	return half.Act(state.ForStandby, machine.Upgrade, order, "the standby %s is empty, and takes %s ahead of the switch",
		half.Group.Name, r.Change.To)
}

// TakeAnswer takes in what became of the call that starts an update. It must come before any other work, which would drop the answer.
func (k Keeper) TakeAnswer(r gate.Request) {
	if k.Update == nil || k.Update.ID != "" {
		return
	}
	if r.Answer.Caller == state.ForStandby && r.Answer.Status == decision.Applied {
		k.Update.ID = r.Answer.Outcome.ID
		return
	}
	if r.Answer.Caller == state.ForStandby && r.Answer.Status == decision.Refused {
		early := k.unstarted(r)
		early.Fail(early.Refusal("EKS", "update the standby to "+k.Update.Change.To))
	}
	k.Update = nil
}

func (k Keeper) unstarted(r gate.Request) operation.Context {
	r.Change = k.Update.Change
	return operation.Unstarted(r, k.Update.Began)
}

// Follow waits while EKS updates the standby, and counts a failure against the change.
func (k Keeper) Follow(r gate.Request) decision.Result {
	// A standby that has been made again has the same name, and EKS no longer knows the update.
	if k.Update == nil || r.Standby.Nodegroup.ARN != k.Update.ARN {
		k.Update = nil
		return decision.Result{}
	}
	update, wait := r.About(r.Standby).ReadUpdate(&k.Update.RunningUpdate)
	if wait.HasStep() {
		return wait
	}
	if update.Running {
		// Reports of how long this takes run from almost no time to 18 minutes.
		pause := min(max(r.Now.Sub(k.Update.Began)/20, decision.PollFast), decision.PollMedium).Truncate(time.Second)
		return decision.Wait(machine.WaitForUpdate, pause, "EKS is giving the empty standby %s %s", k.Name, k.Update.Change.To)
	}
	if update.Failure != "" {
		k.unstarted(r).Fail(errors.New("EKS could not update the standby " + k.Name + ": " + update.Failure))
	}
	k.Update = nil
	return decision.Result{}
}
