package rolling

import (
	"fmt"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/operation"
	"github.com/nodetend/nodetend/internal/plan/operation/removal"
	"github.com/nodetend/nodetend/internal/state"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// Abort implements operation.Strategy. It takes back the batch, and makes the ASG launch what it did before.
func (r *Recycle) Abort(c operation.Context) (decision.Result, error) {
	if wait, err := c.AwaitEKS(); err != nil {
		return r.standBack(c)
	} else if wait.HasStep() {
		return wait, nil
	}
	if r.Launching.Template == (group.Template{}) && c.Change.Renews.IsZero() {
		r.Launching = launches(c)
	}
	r.joinLeftovers(c)
	// Nodes that never came are given up first, or the ASG would launch them from the restored template.
	if r.Batch == nil || r.sizes(c).Desired < len(c.ASG.Members()) {
		if result := r.restore(c); result.HasStep() {
			return result, nil
		}
	}
	if r.Batch != nil {
		result, err := r.takeBack(c, removal.Goal{For: state.ForUndo, Only: r.Launching.Current, Spares: true, Home: c.Op.Before.Zones})
		if err != nil {
			r.Kept, r.Batch.Nodes = r.Batch.Nodes, 0
			c.Leftover.KeepNodes(c.Input, c.ASG.Sizes.Desired-r.Kept)
		} else if result.HasStep() {
			return result, nil
		}
		return r.Abort(c)
	}
	if result := c.Removal.Finish(c.Input); result.HasStep() {
		return result, nil
	}
	// With none of its nodes left, the change has outdated nothing.
	if r.restored(c) && !r.WasIncomplete && r.changed(c) == 0 {
		c.History.RecycleIncomplete = false
	}
	c.Conclude(r.describeUndo(c))
	return c.Enter(state.Done)
}

// standBack leaves the group to someone else's update. Our cordons and protection would hinder it, and so would a write of the sizes.
func (r *Recycle) standBack(c operation.Context) (decision.Result, error) {
	if result := c.Removal.Finish(c.Input); result.HasStep() {
		return result, nil
	}
	if r.Batch != nil {
		c.Baseline.Shape.Sizes = r.Batch.Written // EKS counts from these, and so must whoever follows its update.
		return decision.Result{}, operation.ErrBehindEKS
	}
	c.Conclude("")
	return c.Enter(state.Done)
}

// joinLeftovers adds the batch to what someone else's update has left on top of it, so that both go together.
func (r *Recycle) joinLeftovers(c operation.Context) {
	if r.Batch == nil {
		return
	}
	if left := c.Leftover.Max; left != nil && left.Before == r.Batch.Written.Max {
		left.Before = r.Batch.Before.Max
	}
	if left := c.Leftover.Nodes; left != nil && left.Since.After(r.Batch.WrittenAt) {
		left.Wanted, r.Batch.Nodes = left.Wanted-r.Batch.Nodes, 0
	}
}

// restore points the ASG back at its former template, unless someone else has pointed it elsewhere.
func (r *Recycle) restore(c operation.Context) decision.Result {
	now := launches(c)
	changedNothing := c.Op.Change.Template.ID == "" && len(c.Change.Types) == 0
	if r.Original == nil || changedNothing || now.Equal(*r.Original) || !wanted(c, now).Equal(now) {
		return decision.Result{}
	}
	order := machine.Order{Template: r.Original.Template}
	if now.Template == r.Original.Template {
		order.Template = c.ASG.Template
	}
	if len(c.Change.Types) > 0 {
		order.Types = r.Original.Types
	}
	return c.Act(state.ForOperation, machine.UseVersion, order, "new nodes are to have %s again", c.Change.From)
}

func (r *Recycle) restored(c operation.Context) bool {
	return r.Original != nil && launches(c).Equal(*r.Original)
}

// changed counts the nodes that have the change, once the ASG has been restored.
func (r *Recycle) changed(c operation.Context) int {
	return len(c.ASG.Where(func(i group.Instance) bool { return r.Launching.Current(i) && r.Original.Outdated(i) }))
}

func (r *Recycle) describeUndo(c operation.Context) string {
	var kept string
	if r.Kept > 0 {
		kept = fmt.Sprintf("The batch could not be taken back either, so the group keeps %s.", phrase.Count(r.Kept, "extra node"))
	}
	if renews := c.Change.Renews; !renews.IsZero() {
		old := phrase.Count(len(c.ASG.Where(renews.Replaces)), "node")
		return phrase.Sentences(kept, fmt.Sprintf("The group is %v, with %s not replaced.", c.ASG.Sizes, old))
	}
	if !r.restored(c) {
		old := phrase.Count(len(c.ASG.Where(r.Launching.Outdated)), "outdated node")
		return phrase.Sentences(kept, fmt.Sprintf("The group is %v, with %s.", c.ASG.Sizes, old))
	}
	from := r.Original.Template.String()
	if r.Followed != "" && c.ASG.Template.Version != r.Followed {
		from += ", and no longer follows " + r.Followed
	}
	return phrase.Sentences(kept, fmt.Sprintf("The group is %v, with %s on %s. It launches %s again, from %s.",
		c.ASG.Sizes, phrase.Count(r.changed(c), "node"), c.Change.To, c.Change.From, from))
}
