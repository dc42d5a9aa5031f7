package sizing

import (
	"slices"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/state"
)

// giveBack restores the nodes that a call has taken, although it was no cut.
func giveBack(c *state.Sending, in decision.Input) decision.Result {
	live := in.ASG.Sizes
	nodes := lostToLag(c, live)
	lagged := nodes > 0
	if !lagged {
		nodes = overwritten(c, in)
	}
	if nodes <= live.Desired {
		return decision.Result{}
	}
	in.Tell(condition.DesiredPutBack.With("edit", c.Resize, "was", nodes, "is", live.Desired, "update", c.Update.ID,
		"lagged", lagged, "overwritten", !lagged))
	live.Desired = nodes
	return in.Resize(state.ForEdits, machine.AddNodes, live, "the edit was not meant to remove a node")
}

// lostToLag is the live desired, if EKS has written its lagging one over that, or else 0. AWS does not say whether it ever does.
func lostToLag(c *state.Sending, live group.Sizes) int {
	if c.Lagging == nil || live.Desired != *c.Lagging || live.Max < c.Before.Desired {
		return 0
	}
	return c.Before.Desired
}

// overwritten is the desired that an autoscaler set in the seconds between EKS's taking the call and writing it, or else 0.
func overwritten(c *state.Sending, in decision.Input) int {
	live, after := in.ASG.Sizes, c.After()
	losing := len(in.ASG.Members()) > live.Desired || slices.ContainsFunc(in.ASG.Instances, group.Instance.Leaving)
	if c.At.IsZero() || after.Desired < c.Before.Desired || !losing {
		return 0
	}
	changes := in.SizeChanges(c.At)
	if len(changes) == 0 {
		return 0
	}
	// Whoever has written since knew of our write, and has the last word.
	last := changes[len(changes)-1]
	if last.Call != group.UpdateGroup || last.To != live || live.Min != after.Min || live.Max != after.Max {
		return 0
	}
	return min(last.From, live.Max)
}
