// Package rolling recycles a group: it adds a batch of nodes, drains as many outdated ones, and removes them.
package rolling

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/operation"
	"github.com/nodetend/nodetend/internal/plan/operation/removal"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// Recycle is the strategy.
type Recycle struct{ state.Recycle }

func launches(c operation.Context) state.Launches {
	return state.Launches{Template: c.Launches(c.History, c.ASG.Template).Template, Types: c.ASG.Types}
}

// TakeAnswer implements operation.Strategy.
func (r *Recycle) TakeAnswer(c operation.Context) error {
	switch answer := c.Answer; {
	case answer.Step == machine.AddVersion:
		return c.TakeVersion()
	case answer.Status != decision.Applied:
	case answer.Step == machine.Scale, answer.Step == machine.AddNodes:
		r.grown(c)
	case answer.Step == machine.Shrink:
		r.shrunk(c)
	}
	return c.Refusal("AWS", "change the Auto Scaling group")
}

// Advance implements operation.Strategy.
func (r *Recycle) Advance(c operation.Context) (decision.Result, error) {
	if result, err := c.AwaitEKS(); result.HasStep() || err != nil {
		return result, err
	}
	if c.Op.Phase == state.Preparing {
		return r.prepare(c)
	}
	if err := r.followTemplate(c); err != nil {
		return decision.Result{}, err
	}
	c.Op.Sizes, c.Settings.MaxUnavailable = r.sizes(c), unavailable(c)
	old := len(c.ASG.Where(r.Launching.Outdated))
	c.Op.OldNodes = max(c.Op.OldNodes, old)
	if r.Batch != nil && old > r.Outdated {
		return decision.Result{}, errors.New("the new nodes are outdated too")
	}
	switch c.Op.Phase {
	case state.Surging:
		return r.surge(c, old)
	case state.AwaitingReady:
		return r.awaitReady(c)
	case state.Draining:
		return r.drain(c, old)
	case state.Removing:
		if result := c.Removal.Finish(c.Input); result.HasStep() {
			return result, nil
		}
		r.Futile++
		if old < r.Outdated || old == 0 {
			r.Futile = 0
		}
		return c.Enter(state.Surging)
	default:
		return r.finish(c)
	}
}

// finish waits for the pods of a drain that was cut short. Any other has waited for its own.
func (r *Recycle) finish(c operation.Context) (decision.Result, error) {
	var moving []group.Workload
	if r.DrainCutShort {
		moving = r.Workloads
	}
	remark, result, err := c.AwaitPods(moving)
	if err != nil {
		return result, state.Because(operation.PodsNotReady, "the nodes have been replaced, but %v", err)
	}
	if result.HasStep() {
		return result, nil
	}
	if c.Change.Renews.IsZero() {
		c.History.RecycleIncomplete = false
	}
	c.Conclude(phrase.Sentences(fmt.Sprintf("The group is %v.", c.ASG.Sizes), remark))
	return c.Enter(state.Done)
}

// unavailable bounds a batch. A max-unavailable that is lowered in mid-work counts at once.
func unavailable(c operation.Context) *group.Unavailable {
	set, chosen, desired := c.Settings.MaxUnavailable, c.Op.Batch, c.Op.Sizes.Desired
	if chosen.Fast && chosen.Nodes > 0 && (set == nil || set.Of(desired) > chosen.Nodes) {
		return &group.Unavailable{Nodes: chosen.Nodes}
	}
	return cmp.Or(set, &c.Group.UpdateConfig.Unavailable)
}

// prepare makes the ASG launch what the change asks for.
func (r *Recycle) prepare(c operation.Context) (decision.Result, error) {
	if renews := c.Change.Renews; !renews.IsZero() {
		r.Launching = state.Launches{Renewed: renews.Nodes}
		r.Stay = group.IDs(c.ASG.Where(r.Launching.Current))
		c.Tell(c.Start(state.Surging))
		return decision.Result{}, nil
	}
	now := launches(c)
	// An ASG that follows $Latest launches the new version from the moment that it exists.
	if r.Original == nil && !c.Change.PlainRecycle() {
		r.Original, r.WasIncomplete, c.History.RecycleIncomplete = &now, c.History.RecycleIncomplete, true
		if c.ASG.Template != now.Template {
			r.Followed = c.ASG.Template.Version
		}
	}
	if result := c.AddVersion(); result.HasStep() {
		return result, nil
	}
	r.Launching = wanted(c, now)
	if !r.Launching.Equal(now) {
		order := machine.Order{Template: c.ASG.Template, Types: c.Change.Types}
		if r.Launching.Template != now.Template {
			order.Template = r.Launching.Template
		}
		return c.Act(state.ForOperation, machine.UseVersion, order, "new nodes are to have %s", c.Change.To), nil
	}
	c.Tell(c.Start(state.Surging))
	return decision.Result{}, nil
}

// wanted is what an ASG launches once the change has been made to it.
func wanted(c operation.Context, l state.Launches) state.Launches {
	if template := c.Op.Change.Template; template.ID != "" {
		l.Template = template
	}
	if len(c.Change.Types) > 0 {
		l.Types = c.Change.Types
	}
	return l
}

// followTemplate reads what the ASG launches now. If someone has pointed it away from our change, their write stands.
func (r *Recycle) followTemplate(c operation.Context) error {
	if !c.Change.Renews.IsZero() {
		return nil
	}
	now := launches(c)
	if !wanted(c, now).Equal(now) {
		c.History.Fulfilled(c.Settings, settings.InstanceType)
		c.History.Fulfilled(c.Settings, settings.Image)
		return errors.New("someone else has changed what the group launches")
	}
	if !now.Equal(r.Launching) {
		r.Launching, r.Outdated = now, len(c.ASG.Where(now.Outdated))
	}
	return nil
}

func (r *Recycle) surge(c operation.Context, old int) (decision.Result, error) {
	if r.Batch != nil {
		return r.grow(c, max(c.ASG.Zones-r.Batch.Nodes, 1), "no outdated node can go without emptying its zone"), nil
	}
	const mostFutile = 3
	if r.Futile >= mostFutile {
		return decision.Result{}, fmt.Errorf("%d batches in a row replaced no node", r.Futile)
	}
	r.Outdated = old
	why, nodes := phrase.Count(old, "node")+" "+toGo(c), old
	if old == 0 {
		why, nodes = "the zones are uneven", r.toLevel(c.ASG)
	}
	if nodes == 0 {
		return c.Enter(state.CleaningUp)
	}
	if err := c.Gate(); err != nil {
		return decision.Result{}, err
	}
	return r.grow(c, min(nodes, c.Settings.MaxUnavailable.Of(c.ASG.Sizes.Desired)), why), nil
}

// toGo says what the nodes are that have yet to be replaced.
func toGo(c operation.Context) string {
	if c.Change.Renews.IsZero() {
		return "outdated"
	}
	return "still to replace"
}

// added tells the nodes that the batches may have launched. One that a renewal leaves alone need not be Ready.
func (r *Recycle) added(i group.Instance) bool {
	return r.Launching.Current(i) && !slices.Contains(r.Stay, i.ID)
}

func (r *Recycle) awaitReady(c operation.Context) (decision.Result, error) {
	if result, err := c.AwaitReady(r.added); result.HasStep() || err != nil {
		return result, err
	}
	if !r.Batch.Widened && r.removable(c) == 0 && len(c.ASG.Where(r.Launching.Outdated)) > 0 {
		return c.Enter(state.Surging)
	}
	return c.Enter(state.Draining)
}

func (r *Recycle) drain(c operation.Context, old int) (decision.Result, error) {
	goal := removal.Goal{For: state.ForOutdated, Only: r.Launching.Outdated, Home: c.Op.Before.Zones, Counted: r.Workloads}
	goal.Order = r.Launching.Renewed
	removable := r.removable(c)
	if removable == 0 && old > 0 {
		goal.Home, removable = nil, old // The zone has taken no new node. Update Finished names it.
	}
	goal.Spares = removable < r.Batch.Nodes
	result, err := r.takeBack(c, goal)
	r.Workloads = c.Removal.Counted(r.Workloads)
	if err != nil {
		c.Tell(condition.BatchNotDrained.With("why", err))
		err = state.Because(state.PodEvictionFailure, "%v", err)
	}
	return result, err
}
