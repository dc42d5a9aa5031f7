package operation

import (
	"cmp"
	"time"

	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/state"
)

// serveEdits applies at once whatever the waiting edits raise, and tells that the rest waits.
// EKS refuses size calls during an update, so a raise goes straight to the ASG.
func (c Context) serveEdits(strategy Strategy) decision.Result {
	if !c.Op.KeepsEdits() || c.Op.Phase == state.Preparing || !c.Settings.Enroll || c.Edits.Sending != nil {
		return decision.Result{}
	}
	// EKS has just ended its update, so what it left is counted first.
	if (c.Op.Phase == state.Updating || c.Op.Phase == state.Shrunk) && c.Group.Status == group.Active {
		return decision.Result{}
	}
	// Entries are shown the group without the operation's extra nodes. Counting those takes reads, which other groups are spared.
	plain := c.Input
	if c.Edits.HasEntries(c.Settings) {
		plain.ASG.Sizes = strategy.Capacity(c).Sizes
	}
	if c.Edits.FollowEntries(plain).HasStep() || c.Edits.Pending(plain) == "" {
		return decision.Result{}
	}
	capacity := strategy.Capacity(c)
	if capacity.Behind {
		return decision.Result{}
	}
	if asg := capacity.Group.ASG; asg.Name != "" && asg.Operator == "" && !capacity.Group.Leaving() {
		in := c.About(capacity.Group)
		if request := c.Edits.Raise(in, capacity.Sizes); request != nil {
			to := capacity.raised(request.After())
			c.Op.Raising = request
			if to != asg.Sizes {
				return in.Resize(state.ForRaise, machine.AddNodes, to, "%v need not wait, so the group goes from %v to %v",
					request.Resize, asg.Sizes, to)
			}
			c.raised(strategy, to)
		}
	}
	if why := busyWith(c.Op); why != "" {
		c.Edits.Defer(plain, cmp.Or(c.Settings.Stopped(), why))
	}
	return decision.Result{}
}

// raised are the group's sizes once it has what is asked, with the operation's extra nodes on top.
func (c Capacity) raised(asked group.Sizes) group.Sizes {
	live := c.Group.ASG.Sizes
	to := group.Sizes{Min: max(live.Min, asked.Min), Desired: live.Desired, Max: live.Max + asked.Max - c.Sizes.Max}
	if asked.Desired > c.Sizes.Desired && !c.Spare {
		to.Desired += asked.Desired - c.Sizes.Desired
	}
	to.Desired = max(to.Desired, asked.Desired)
	to.Max = max(to.Max, to.Desired)
	return to
}

func busyWith(op *state.Operation) string {
	return map[change.Kind]string{
		change.InPlace: "the group is updating", change.Recycle: "the group's nodes are being replaced",
		change.Replace: "the group is being replaced", change.Switch: "the group is switching to its standby",
	}[op.Change.Kind]
}

func (c Context) takeRaise(strategy Strategy) {
	switch {
	case c.Op.Raising == nil:
	case c.Answer.Status == decision.Applied:
		c.raised(strategy, c.Answer.After())
	case c.Answer.Status == decision.Refused:
		// The values may be fine once the operation is over, so the edit is kept.
		c.Edits.Refused(c.Input, c.Op.Raising, machine.Outcome{Result: machine.Refused, Message: c.Answer.Outcome.Message})
		c.Edits.Desired.HeldSince = time.Time{}
	}
	c.Op.Raising = nil
}

func (c Context) raised(strategy Strategy, written group.Sizes) {
	request := c.Op.Raising
	sizes := request.After()
	if request.Resize.Max == nil {
		sizes.Max = c.Op.Sizes.Max // An autoscaler may be using the max of the extra nodes, which is not the group's to keep.
	}
	c.Edits.Applied(c.Input, request, "withExtra", written.Desired != sizes.Desired || written.Max != request.After().Max)
	c.Op.Raising, c.Op.Sizes = nil, sizes
	strategy.Raised(c, request, written)
}

// NoExtraNodes is for a Strategy that adds no nodes, and so has nothing to keep count of.
type NoExtraNodes struct{}

// Capacity implements Strategy.
func (NoExtraNodes) Capacity(c Context) Capacity {
	return Capacity{Group: c.Live(), Sizes: c.ASG.Sizes}
}

// Raised implements Strategy.
func (NoExtraNodes) Raised(Context, *state.SizeCall, group.Sizes) {}
