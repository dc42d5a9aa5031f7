// Package eksmanaged hands a change to EKS, or finds that someone else has, and follows the update.
// It takes the update's surplus out of the sizes in one write, and puts right what the update leaves behind.
package eksmanaged

import (
	"cmp"
	"fmt"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/operation"
	"github.com/nodetend/nodetend/internal/plan/rollout/pace"
	"github.com/nodetend/nodetend/internal/state"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// Update is the strategy.
type Update struct{ state.EKSUpdate }

// New returns the strategy for an update of ours. inspection is the cluster's view of the nodes, if drain is on.
func New(inspection group.Inspection) *Update {
	u := &Update{state.EKSUpdate{Workloads: inspection.Workloads}}
	for _, node := range inspection.Nodes {
		if node.Held != "" {
			u.Unsafe = append(u.Unsafe, node.Held)
		}
	}
	return u
}

// TakeAnswer implements operation.Strategy.
func (u *Update) TakeAnswer(c operation.Context) error {
	answer := c.Answer
	applied := answer.Status == decision.Applied
	switch answer.Step {
	case machine.AddVersion:
		return c.TakeVersion()
	case machine.Configure:
		if applied {
			u.Configuring, u.Configured = &state.RunningUpdate{ID: answer.Outcome.ID}, true
		}
		return c.Refusal("EKS", "change the group's update settings")
	case machine.Upgrade:
		if applied {
			u.started(c)
		}
		return c.Refusal("EKS", "update to "+c.Change.To)
	case machine.Shrink:
		u.takeShrink(c)
	default:
		u.takeRepair(c)
	}
	return nil
}

func (u *Update) started(c operation.Context) {
	u.Running, u.Count = state.RunningUpdate{ID: c.Answer.Outcome.ID}, state.Count{Last: c.Answer.Before, RoseAt: c.Answer.At}
	c.Op.UpdateID = u.Running.ID
	started := c.Start(state.Updating).And("unsafe", u.Unsafe)
	c.Op.Timings.Begin(Setup, c.Op.Began)
	started.Urgent, u.Unsafe = len(u.Unsafe) > 0, nil
	c.Tell(started)
}

// Advance implements operation.Strategy.
func (u *Update) Advance(c operation.Context) (decision.Result, error) {
	// If drain is turned on while the surplus is leaving in batches, the rest of it is drained.
	if c.Settings.Drain && c.Removal.EndPacing(c.Input) && c.Op.Phase == state.CleaningUp {
		return c.Enter(state.Repairing)
	}
	switch c.Op.Phase {
	case state.Preparing:
		return u.prepare(c)
	case state.Updating, state.Shrunk:
		return u.follow(c)
	case state.Repairing:
		return u.repairAfterUpdate(c)
	case state.CleaningUp:
		if result := cleanUp(c); result.HasStep() {
			return result, nil
		}
		return c.Enter(state.Verifying)
	default:
		return u.verify(c)
	}
}

// Abort implements operation.Strategy. EKS undoes what it can itself.
func (u *Update) Abort(c operation.Context) (decision.Result, error) {
	if result := cleanUp(c); result.HasStep() {
		return result, nil
	}
	if result := u.explain(c); result.HasStep() {
		return result, nil
	}
	c.Conclude(u.Left)
	return c.Enter(state.Done)
}

// cleanUp comes before the outcome is told, so that whoever waits for that finds the group as it was.
func cleanUp(c operation.Context) decision.Result {
	if result := c.Removal.Finish(c.Input); result.HasStep() {
		return result
	}
	return c.Leftover.RestoreUnavailable(c.Input)
}

func (u *Update) prepare(c operation.Context) (decision.Result, error) {
	if u.Configuring != nil {
		switch update, wait := c.ReadUpdate(u.Configuring); {
		case update.Running:
			return decision.Wait(machine.WaitForEKS, decision.PollFast, "EKS is applying the update settings"), nil
		case wait.HasStep():
			return wait, nil
		case update.Failure != "":
			return decision.Result{}, fmt.Errorf("EKS did not apply the update settings: %s", update.Failure)
		}
		u.Configuring = nil
	}
	if !c.Group.Status.Idle() {
		return decision.Result{}, operation.ErrCancelled
	}
	if result := c.AddVersion(); result.HasStep() {
		return result, nil
	}

	if result := u.configure(c); result.HasStep() {
		return result, nil
	}

	// The step acts only on these very sizes, so they are the update's baseline.
	c.Op.Before, c.Op.Sizes, c.Op.OldNodes = new(state.ShapeOf(c.ASG)), c.ASG.Sizes, len(c.ASG.Members())
	order := machine.Order{Sizes: new(c.ASG.Sizes), Template: c.Op.Change.Template}
	// With no release EKS would take the newest, and with no version perhaps the cluster's.
	if c.Group.AMIType != release.Custom {
		order.Release, order.Kubernetes = cmp.Or(c.Change.Release, c.Group.Release), c.Change.Channel(c.Group).Kubernetes
	}
	return c.Act(state.ForOperation, machine.Upgrade, order, "the group runs %s, and nothing holds %s back",
		c.Change.From, c.Change.To), nil
}

// configure gives the group the update's configuration, if it has another.
func (u *Update) configure(c operation.Context) decision.Result {
	config, own := pace.Config(c.Settings, c.Group.UpdateConfig), c.Group.UpdateConfig
	if c.Op.Batch.Fast {
		config.Unavailable = c.Op.Batch.Unavailable
	}
	// A count above max and max itself replace the same nodes, so the group's own is left as it is.
	maxSize := min(c.ASG.Sizes.Max, c.Group.LaggingMax)
	config.Unavailable, own.Unavailable = config.Unavailable.Within(maxSize), own.Unavailable.Within(maxSize)
	if desired := c.ASG.Sizes.Desired; c.Op.Batch.Fast && min(own.Unavailable.Of(desired), desired) == c.Op.Batch.Nodes {
		config.Unavailable = own.Unavailable
	}
	if config == own || u.Configured {
		return decision.Result{}
	}
	if c.Op.Batch.Fast && config.Unavailable != own.Unavailable {
		c.Leftover.KeepUnavailable(c.Input, config.Unavailable)
	}
	return c.Act(state.ForOperation, machine.Configure, machine.Order{UpdateConfig: config},
		"the update to %s is to replace %v at a time", c.Change.To, config.Unavailable)
}

// follow is one read of an update that EKS has begun.
func (u *Update) follow(c operation.Context) (decision.Result, error) {
	c.Op.UpdateID = u.Running.ID // Format 1 had it only in the strategy.
	update, wait := c.ReadUpdate(&u.Running)
	if wait.HasStep() {
		return wait, nil
	} else if !update.Running {
		// Even an update that changed nothing visible outdates the baseline from before it.
		c.Updates.Outdate(c.Op.Began)
		return c.Enter(state.Repairing)
	}
	u.observe(c)
	c.Op.Timings.Begin(timedPhase(c), c.Now)
	if result := u.repairDuringUpdate(c); result.HasStep() {
		return result, nil
	}
	if result := u.countWorkloads(c); result.HasStep() {
		return result, nil
	}
	// An edit may be about to ask for the very nodes that a shrink would remove.
	if wait := c.AwaitQuiet(); wait.HasStep() {
		return wait, nil
	}
	if c.Op.Phase == state.Updating {
		if result := u.shrink(c); result.HasStep() {
			return result, nil
		}
	}
	if c.Op.Phase == state.Shrunk {
		if result := c.Removal.LetGo(c.Input); result.HasStep() {
			return result, nil
		}
	}
	if result := u.freeSlot(c); result.HasStep() {
		return result, nil
	}
	return u.wait(c), nil
}

// wait is the pause until the next read of the update.
func (u *Update) wait(c operation.Context) decision.Result {
	old, before := len(c.ASG.Outdated()), c.Op.Before
	switch {
	case c.Op.Phase == state.Shrunk:
		pause := decision.PollMedium
		// EKS ends the update soon after a shrink, or else after many minutes.
		if c.Now.Sub(c.Op.Since) > 3*time.Minute {
			pause *= 2
		}
		return decision.Wait(machine.WaitForLastBatch, pause, "the surplus is gone, and EKS has yet to end the update")
	case before != nil && c.ASG.Template == before.Template:
		return decision.Wait(machine.WaitForUpdate, decision.PollSlow, "EKS has yet to replace any node")
	case old == 0 && (!u.mayShrink(c) || u.Shrink.Unmet == nil):
		return decision.Wait(machine.WaitForUpdate, decision.PollMedium, "EKS has yet to end the update")
	case old == 0:
		pause := decision.PollMedium
		if left := u.Shrink.Unmet.Until.Sub(c.Now); left > 0 {
			pause = min(left, pause)
		}
		return decision.Wait(machine.WaitForLastBatch, pause, "no old node is left, but %v", u.Shrink.Unmet)
	case staying(c.ASG) <= c.Group.UpdateConfig.Unavailable.Of(c.ASG.Sizes.Desired):
		return decision.Wait(machine.WaitForLastBatch, decision.PollMedium, "EKS is down to its last batch, with %s listed",
			phrase.Count(old, "old node"))
	}
	return decision.Wait(machine.WaitForUpdate, decision.PollSlow, "EKS has %s to replace", phrase.Count(old, "old node"))
}

// staying counts the old nodes that are not yet terminating.
func staying(asg group.ASG) int {
	return len(asg.Where(func(i group.Instance) bool { return i.Counts() && i.Template != asg.Template }))
}

// verify keeps Update Finished back until the pods that EKS moved are running again.
func (u *Update) verify(c operation.Context) (decision.Result, error) {
	remark, result, err := c.AwaitPods(u.Workloads)
	if err != nil {
		return result, state.Because(operation.PodsNotReady, "EKS has replaced the nodes, but %v", err)
	}
	if result.HasStep() {
		return result, nil
	}
	c.Conclude(phrase.Sentences(cmp.Or(u.Left, fmt.Sprintf("The group is %v.", c.ASG.Sizes)), remark))
	return c.Enter(state.Done)
}
