package bluegreen

import (
	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/operation"
	"github.com/nodetend/nodetend/internal/state"
)

// adoptWrites takes the bounds that someone has given the old group as meant for the new one too.
func (r *Replacement) adoptWrites(c operation.Context) {
	old, sizes := c.ASG.Sizes, &c.Op.Sizes
	// An ASG that is being deleted is listed at 0/0/0, which no managed group can be given.
	if old.Max == 0 {
		return
	}
	if r.Old == (group.Sizes{}) {
		r.Old.Min, r.Old.Max = old.Min, old.Max // Format 1 did not keep them.
	}
	if old.Min != r.Old.Min {
		sizes.Min = old.Min
	}
	if old.Max != r.Old.Max {
		sizes.Max = old.Max
	}
	if old.Desired > r.Old.Desired {
		sizes.Desired = max(sizes.Desired, old.Desired)
	}
	r.Old = old
}

// followSizes stops the old group from growing, and gives the new one whatever the old one has been given.
func (r *Replacement) followSizes(c operation.Context) decision.Result {
	r.adoptWrites(c)
	if result := r.source(c).closeOld(c); result.HasStep() {
		return result
	}
	return r.passOnSizes(c)
}

// passOnSizes gives the new group the sizes that it is owed.
func (r *Replacement) passOnSizes(c operation.Context) decision.Result {
	if !takesRaises(c) {
		return decision.Result{}
	}
	to := r.owed(c)
	if to == c.Replacement.ASG.Sizes {
		r.Given = c.Op.Sizes
		return decision.Result{}
	}
	return c.On(c.Replacement).Resize(state.ForOperation, machine.AddNodes, to, "the group's sizes are now %v", c.Op.Sizes)
}

// owed returns the new group's sizes, with whatever has changed in the operation's since it was last given them.
func (r *Replacement) owed(c operation.Context) group.Sizes {
	to, sizes := c.Replacement.ASG.Sizes, c.Op.Sizes
	if sizes.Min != r.Given.Min {
		to.Min = max(sizes.Min, r.Floor)
	}
	if sizes.Max != r.Given.Max {
		to.Max = sizes.Max
	}
	if sizes.Desired > r.Given.Desired {
		to.Desired = max(to.Desired, sizes.Desired)
	}
	return valid(to)
}

// valid moves desired and max up as far as is needed, so that no node goes undrained.
func valid(s group.Sizes) group.Sizes {
	s.Desired = max(s.Desired, s.Min)
	s.Max = max(s.Max, s.Desired)
	return s
}

func takesRaises(c operation.Context) bool {
	return !c.Op.Phase.Undoing() && !c.Replacement.Leaving() && c.Replacement.ASG.Name != ""
}

// Capacity implements operation.Strategy. Raises go to the group that will carry on, if it is there.
func (r *Replacement) Capacity(c operation.Context) operation.Capacity {
	if takesRaises(c) {
		owed := r.owed(c)
		sizes := withoutSpare(r.withoutFloor(c, owed), r.Spare)
		return operation.Capacity{Group: c.Replacement, Sizes: sizes, Behind: owed != c.Replacement.ASG.Sizes}
	}
	sizes := r.withoutFloor(c, c.ASG.Sizes)
	// Until an undo has given the old group its bounds back, its max is our cap, and its min lacks what the new group was given.
	if !c.Op.Phase.Undoing() || c.Op.Phase == state.Aborting {
		r.adoptWrites(c)
		sizes.Min, sizes.Max = c.Op.Sizes.Min, max(c.Op.Sizes.Max, sizes.Max)
		if c.Change.Kind == change.Switch {
			sizes.Desired = max(sizes.Desired, c.Op.Sizes.Desired) // Its nodes have been going.
		}
		sizes = valid(sizes)
	}
	return operation.Capacity{Group: c.Live(), Sizes: sizes}
}

func (r *Replacement) withoutFloor(c operation.Context, sizes group.Sizes) group.Sizes {
	if c.Change.Kind == change.Switch && sizes.Min == r.Floor {
		sizes.Min = min(sizes.Min, c.Op.Sizes.Min)
	}
	return sizes
}

// Raised implements operation.Strategy.
func (r *Replacement) Raised(c operation.Context, _ *state.SizeCall, written group.Sizes) {
	onOld := !takesRaises(c)
	if c.Answer.Caller == state.ForRaise {
		onOld = c.Answer.Nodegroup != c.Op.Replacement
	}
	if onOld {
		r.Old = written
	} else {
		r.Given = c.Op.Sizes
	}
}
