package operation

import (
	"fmt"
	"slices"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/plan/rollout/target"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// This file decides what a failure costs: a try, a block on the build, or nothing.

// noteFailure records the operation's failure, and returns the condition that says what comes next.
func (c Context) noteFailure() *condition.Condition {
	if back := c.History.Rollback; back != nil {
		back.Begun = false
	}
	code, why := c.Op.Failure.Code, fmt.Sprintf("%.2000s", c.Op.Failure.Message)
	if s := c.History.Suspect; s != nil && s.Build == c.Change.Build() && code != PodsNotReady {
		c.History.Suspect = nil // The group did not get it.
	}
	switch {
	case code == PodsNotReady:
		c.reached()
		c.block("")
		if w := c.History.Watch; w != nil && c.History.Suspect == nil && c.Change.Build() != "" {
			c.History.Suspect = &release.Block{Leader: c.Ref, Build: c.Change.Build(), Release: w.Bake().Release, Fired: c.Now}
		}
	case code == target.Withdrawn:
	case !c.Op.Ours:
		c.History.TheirFailure = &state.FailedUpdate{Release: c.Change.Release, Why: why, At: c.Now}
	default:
		return c.nextTry(c.countTry(why))
	}
	return condition.UpdateFailed.With()
}

// countTry counts a failure against its goal.
func (c Context) countTry(why string) state.Tries {
	tries := c.History.TriesAt(c.Change.Goal)
	tries.Failed, tries.Last, tries.Code = tries.Failed+1, c.Now, c.Op.Failure.Code
	tries.Why, tries.RetryNow = why, false
	if tries.First.IsZero() {
		tries.First = c.Op.Began
	}
	if tries.Code == state.NodeCreationFailure || tries.Code == state.PodEvictionFailure {
		tries.FailedBatch = c.Op.Batch.Nodes
	}
	// A launch that EC2 refused says nothing about the build.
	tries.Build = ""
	if c.Change.Release != "" && !c.Op.LaunchesRefused {
		tries.Build = c.Change.Build()
	}
	// An emergency's first try may start on a group that is short already.
	tries.CostNodes = c.lostNodes() && (!c.Change.Emergency || tries.Failed > 1)
	c.History.Record(tries)
	return tries
}

// lostNodes reports whether the group has fewer nodes than before. Only EKS gives up a node before it has another.
func (c Context) lostNodes() bool {
	if c.Change.Kind != change.InPlace || c.ASG.Name == "" || c.Op.Before == nil {
		return false
	}
	return len(c.ASG.Members()) < min(c.Op.Before.Sizes.Desired, c.ASG.Sizes.Desired)
}

func (c Context) nextTry(tries state.Tries) *condition.Condition {
	last := condition.LastTryFailed.With("shape", true)
	switch {
	case c.Change.Undoes != "":
		last = condition.LastTryFailed.With("setting", settings.Rollback)
	case !c.Change.Renews.IsZero():
		last = condition.LastTryFailed.With("setting", c.Change.Cause)
	case c.Change.Kubernetes != "":
		last = condition.LastTryFailed.With("setting", settings.Kubernetes)
	case c.Change.ByRelease():
		last = condition.LastTryFailed.With("setting", settings.Release)
	}
	switch {
	case tries.CostNodes:
		return last.And("nodesLeft", phrase.Count(len(c.ASG.Members()), "node"))
	case tries.Spent():
		return last.And("try", tries.Counted(), "tries", state.MostTries)
	}
	return condition.TryFailed.With("try", tries.Counted(), "tries", state.MostTries,
		"next", c.Now.Add(state.RetryAfter), "extraNodes", c.Leftover.Nodes != nil)
}

// block keeps the change's build from this group and its followers. With no alarm, the cause is that pods did not start.
func (c Context) block(alarm string) {
	if name := c.Change.Release; name != "" && !c.Change.Backward {
		c.Shared.Blocks = append(c.Shared.Blocks, release.Block{
			Leader: c.Ref, Build: c.Change.Build(), Release: name, Kubernetes: c.Change.Channel(c.Group).Kubernetes, Alarm: alarm, Fired: c.Now,
		})
	}
}

// blameBatch names a fast batch beside a failure that too many nodes at once can cause.
func (c Context) blameBatch(failed *condition.Condition) *condition.Condition {
	causes := []state.Code{state.NodeCreationFailure, state.PodEvictionFailure, PodsNotReady}
	if b := c.Op.Batch; b.Fast && b.Nodes > 1 && slices.Contains(causes, c.Op.Failure.Code) {
		return failed.And("fastBatch", phrase.Count(b.Nodes, "node"))
	}
	return failed
}
