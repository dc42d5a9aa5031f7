package eksmanaged

import (
	"slices"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/plan/operation"
	"github.com/nodetend/nodetend/internal/state"
)

// surge is what EKS has added to max, and so the most that it can have added to desired.
func surge(c operation.Context) int {
	if c.Op.Before == nil {
		return 0
	}
	return max(0, c.ASG.Sizes.Max-c.Op.Sizes.Max)
}

// lastOldNodeLeaving reports whether EKS has begun to terminate every old node. Each instance also
// matches the ASG's template before EKS has changed that, and after a rollback.
func lastOldNodeLeaving(c operation.Context) bool {
	return c.Op.Before != nil && c.ASG.Template != c.Op.Before.Template && staying(c.ASG) == 0
}

func replaced(c operation.Context) bool { return lastOldNodeLeaving(c) && len(c.ASG.Outdated()) == 0 }

// observe takes in one read of the ASG while the update runs.
func (u *Update) observe(c operation.Context) {
	n, live, before := &u.Count, c.ASG.Sizes, c.Op.Before
	grew := live.Desired > n.Last.Desired
	if live.Max > n.Last.Max || grew {
		n.RoseAt = c.Now
	}
	n.Last = live
	if before == nil {
		c.Op.Sizes, n.High, n.SawOld = live, live.Desired, n.SawOld || staying(c.ASG) > 0
		return
	}
	if c.ASG.Template != before.Template {
		u.Launched, c.Op.OldNodes = c.ASG.Template, max(OldNodes(c.Op), staying(c.ASG))
	}
	if c.Op.Phase == state.Updating {
		n.High = max(n.High, before.Sizes.Desired)
		if others := live.Desired - surge(c); others > n.High && (grew || !u.onlyMaxFell(c)) {
			n.High = others
		}
	}
	if n.ReplacedAt.IsZero() && replaced(c) {
		// EKS may step down through all that we added to max, and so would take an autoscaler's nodes too.
		n.ReplacedAt = c.Now
		if n.AskedMax > 0 {
			n.Asked = max(n.Asked, min(n.High, live.Desired))
		}
	}
	c.Op.Sizes.Min, c.Op.Sizes.Desired = max(c.Op.Sizes.Min, live.Min), min(n.High, live.Desired, c.Op.Sizes.Max)
}

// onlyMaxFell reports whether the surge looks smaller just because EKS's scale-down has written over a max that we raised.
// That is so if nobody but EKS has asked for more nodes.
func (u *Update) onlyMaxFell(c operation.Context) bool {
	return u.Count.AskedMax > 0 && lastOldNodeLeaving(c) && !slices.ContainsFunc(c.SizeChanges(c.Op.Began), group.SizeChange.ByAutoscaler)
}

// recount brings High up to date from the ASG's history, which takes more calls. Max less its baseline overstates what
// EKS has added whenever EKS ends an old node with a decrement. An autoscaler's nodes would fill that gap unseen.
func (u *Update) recount(c operation.Context) {
	if before := c.Op.Before; before != nil && c.Op.Phase == state.Updating {
		most, givenBack := mostWanted(before.Sizes, u.history(c).sizeChanges(), u.Count.Raises, c.ASG)
		u.Count.High, u.Count.GivenBack = max(u.Count.High, most), givenBack
	}
}

func running(c operation.Context) bool {
	return c.Op.Phase == state.Updating || c.Op.Phase == state.Shrunk
}

// Capacity implements operation.Strategy.
func (u *Update) Capacity(c operation.Context) operation.Capacity {
	capacity := operation.Capacity{Group: c.Live(), Sizes: c.ASG.Sizes}
	if running(c) && c.Op.Before != nil {
		u.observe(c)
		u.recount(c)
		live := c.ASG.Sizes
		wanted := max(min(u.Count.High, live.Desired), live.Min)
		if c.Op.Phase == state.Shrunk {
			wanted = live.Desired
		}
		capacity.Sizes, capacity.Spare = group.Sizes{Min: live.Min, Desired: wanted, Max: max(c.Op.Sizes.Max, wanted)}, lastOldNodeLeaving(c)
	}
	return capacity
}

// Raised implements operation.Strategy.
func (u *Update) Raised(c operation.Context, request *state.SizeCall, written group.Sizes) {
	n, after := &u.Count, request.After()
	raise := state.Raise{At: c.Now, AddedMax: after.Max - request.Before.Max}
	// A raise that needed no call has no Written, or EKS's own change to those sizes would pass for ours.
	if c.Answer.Caller == state.ForRaise {
		raise.At, raise.Written = c.Answer.At, written
	}
	n.Raises, n.High = append(n.Raises, raise), max(n.High, after.Desired)
	if request.Resize.Desired != nil {
		n.Asked = after.Desired
	}
	if request.Resize.Max != nil {
		n.AskedMax = after.Max
	}
	if target := &u.Shrink.Target; u.Shrink.State == state.ShrinkWritten {
		target.Desired, target.Max = max(target.Desired, n.Asked), max(target.Max, written.Max)
	}
	u.Shrink.MaxLowered = false
}
