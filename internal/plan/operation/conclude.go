package operation

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/notice"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/plan/rollout/gate"
	"github.com/nodetend/nodetend/internal/plan/rollout/pace"
	"github.com/nodetend/nodetend/internal/plan/rollout/stage"
	"github.com/nodetend/nodetend/internal/plan/rollout/target"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// The codes of failures that cost no try, besides target.Withdrawn and state.NotOffered.
const (
	cancelled state.Code = "cancelled"
	// PodsNotReady is for a change that is in place, but whose pods have not come back.
	PodsNotReady state.Code = "pods-not-ready"
)

// ErrCancelled ends an operation that has touched no node, without a notice.
var ErrCancelled error = &state.Reason{Code: cancelled}

// Start ends Preparing, and returns the condition that tells that the change is under way.
func (c Context) Start(next state.Phase) *condition.Condition {
	c.Op.Enter(next, c.Now)
	c.Op.Began = c.Now
	if c.Answer.Caller == state.ForOperation {
		c.Op.Began = c.Answer.At
	}
	c.Op.Timings.Since = c.Op.Began
	if !c.Change.Replaces.IsZero() && !c.Change.Backward {
		c.History.Previous, c.History.PreviousUntil = c.Change.Replaces.Over(c.History.Previous), c.Op.Began
	}
	c.History.Began(c.Change, c.Op.UpdateID, c.Op.Began)
	started := condition.UpdateStarted.With("change", c.Change.Describe(), "expedited", c.Change.Cause == notice.ByExpedite)
	started, c.Op.Singles = started.And("singles", c.Op.Singles), ""
	if c.Change.Release != "" && !c.Change.Backward && len(c.Settings.After) > 0 {
		expedited := c.Input
		expedited.Settings, _ = c.Expediting()
		started = started.And("passedOver", stage.FollowerOf(expedited).PassedOver(c.Change.Build()))
	}
	if takes := gate.Overrun(c.Request); takes > 0 {
		started = started.And("overrun", takes)
	}
	c.History.LateSince = time.Time{}
	if c.Op.Batch.Fast {
		started = started.And("batch", pace.Describe(c.Op.Batch))
	}
	return started.About(c.Op.Fields())
}

// fail begins the undo. The first sentences of its notice are made now, while the cause can still be seen.
func (c Context) fail(err error) {
	failure := state.Reason{Message: phrase.Capital(phrase.Clause(err.Error())) + "."}
	if coded, ok := errors.AsType[*state.Reason](err); ok {
		failure.Code = coded.Code
	}
	switch {
	case failure.Code == gaveWay:
		failure.Message = err.Error()
	case c.Op.Phase == state.Preparing:
	case failure.Code == target.Withdrawn:
		failure.Message = fmt.Sprintf("The update%s was abandoned after %s: %v.", c.towards(), c.took(), err)
	default:
		failure.Message = fmt.Sprintf("The update%s failed after %s: %s.", c.towards(), c.took(), phrase.Clause(err.Error()))
		// The reason often hides the cause, such as a quota, that the ASG's history shows.
		if causes := c.launchFailures(); len(causes) > 0 {
			c.Op.LaunchesRefused = true
			failure.Message += " The Auto Scaling group says: " + strings.Join(causes, " ")
		}
	}
	c.Op.Failure, c.Op.Slot.Freed = &failure, false // An undo may move pods again.
	c.Op.Enter(state.Aborting, c.Now)
}

func (c Context) launchFailures() []string {
	asg := cmp.Or(c.Replacement.ASG.Name, c.ASG.Name)
	if asg == "" {
		return nil
	}
	return group.Failures(c.Facts.Activities(asg, time.Time{}), c.Op.Began)
}

func (c Context) towards() string {
	if c.Change.To == "" {
		return ""
	}
	return " to " + c.Change.To
}

func (c Context) took() string { return phrase.Span(c.Now.Sub(c.Op.Began).Round(time.Second)) }

// Conclude tells how the operation came out, once, and frees its slot. The context is about the node group that carries on.
// left is a sentence on what the operation has left.
func (c Context) Conclude(left string) {
	if c.Op.Concluded {
		return
	}
	c.Op.Concluded = true
	switch failure := c.Op.Failure; {
	case failure == nil:
		c.reached()
		c.PassTrial()
		c.Op.Timings.Begin("", c.Now)
		finished := condition.UpdateFinished.With("to", c.Change.To, "took", c.took(), "left", left, "lostZones", c.lostZones())
		finished.Phases = c.Op.Timings.Ended
		c.Tell(finished.About(c.Op.Ended(c.Now, notice.Finished)))
		c.rolledBack()
	case failure.Code == cancelled:
	case failure.Code == gaveWay:
		over := condition.RenewalGaveWay.With("to", c.Change.To, "took", c.took(), "other", failure.Message, "left", left)
		c.Tell(over.About(c.Op.Ended(c.Now, notice.Abandoned)))
	case failure.Code == state.NotOffered:
		tries := c.History.TriesAt(c.Change.Goal)
		if tries.Code != state.NotOffered {
			c.Tell(condition.ReleaseRefused.With("failure", failure.Message))
		}
		tries.Code, tries.Last, tries.RetryNow = state.NotOffered, c.Now, false
		c.History.Record(tries)
	default:
		c.History.Tried(state.Trial{Of: c.Op.Slot.Brings, Failed: true, From: c.Now})
		outcome := notice.Failed
		if failure.Code == target.Withdrawn {
			outcome = notice.Abandoned
		}
		c.Tell(c.blameBatch(c.noteFailure()).And("failure", failure.Message, "left", left).About(c.Op.Ended(c.Now, outcome)))
	}
}

// reached records that the group's nodes are now what the change asked for.
func (c Context) reached() {
	op, began := c.Op, c.Op.Began
	// A renewal proves nothing of any build, and clears none.
	if op.Change.OnlyRenews() {
		c.History.Forget(op.Change.Goal)
		return
	}
	// Nodes of a failed try ran the release too.
	if first := c.History.TriesAt(op.Change.Goal).First; !first.IsZero() {
		began = first
	}
	if !op.Ours && !release.Same(op.Change.From, op.Change.Release) {
		// No decision may have seen the group idle on the release that the update began from.
		c.Baseline.Ran(state.ReleasePeriod{
			Release: op.Change.From, Kubernetes: cmp.Or(op.Change.FromKubernetes, c.Baseline.Current().Kubernetes, c.Group.Kubernetes),
			Began: op.Began, Outside: true,
		}, op.Began)
	}
	c.Baseline.Ran(state.ReleasePeriod{
		Release: cmp.Or(op.Change.Release, c.Group.Release), Kubernetes: cmp.Or(op.Change.Kubernetes, c.Group.Kubernetes),
		Began: began, Outside: !op.Ours, Rollback: op.Change.Backward,
	}, c.Now)
	c.timeUpdate()
	c.History.Succeeded(op.Change.Goal)
	if s := c.History.Suspect; s != nil && s.Build != op.Change.Build() {
		c.History.Suspect = nil
	}
	if op.Change.Backward && !op.Change.ByRelease() {
		c.History.WentBack(op.Change.Asked)
	}
	if partial := c.History.Partial; partial != nil && op.Change.Backward {
		partial.Survived = op.Change.Goal
	}
}

// rolledBack ends a change that the setting rollback has asked for.
func (c Context) rolledBack() {
	if c.Change.Undoes == "" {
		return
	}
	delete(c.History.Applied, settings.Image) // If the group now differs from that setting, it is nobody else's doing.
	if len(c.History.Partial.Nodes(c.ASG)) == 0 {
		c.TellRolledBack(cmp.Or(c.Change.Release, c.Group.Release), c.Change.Undoes)
	}
}

// TellRolledBack tells that no node is left on a release which the setting rollback lists.
func (c Context) TellRolledBack(back, listed string) {
	over := condition.RolledBackAsAsked.With("back", release.Label(back), "to", release.Label(listed),
		"latest", c.Settings.Release == settings.ReleaseLatest)
	fields := c.Op.Fields()
	if !c.Change.Backward {
		fields.From, fields.To, fields.Cause = fields.To, fields.From, notice.ByRollback
	}
	c.Tell(over.About(fields))
}

// timeUpdate records how long an update by EKS took. A rollback or a later try may have had only some of the nodes to replace.
func (c Context) timeUpdate() {
	op := c.Op
	nodes := cmp.Or(op.Sizes.Desired, c.ASG.Sizes.Desired)
	mayBePart := op.Change.Backward || c.History.TriesAt(op.Change.Goal).Failed > 0
	if op.Change.Kind != change.InPlace || nodes == 0 || mayBePart {
		return
	}
	c.History.LastUpdate = state.TimedUpdate{
		Took: c.Now.Sub(op.Began).Round(time.Second), Nodes: nodes, Fast: op.Batch.Fast,
		AtATime: cmp.Or(op.Batch.Nodes, c.Group.UpdateConfig.Unavailable.Of(nodes)), // Someone else's update has no batch of ours.
	}
}

// lostZones names the zones that had a node and have none. A volume there can no longer be used.
func (c Context) lostZones() []string {
	if c.Op.Before == nil || len(c.ASG.Members()) < len(c.Op.Before.Zones) {
		return nil
	}
	occupied := c.ASG.Occupied()
	return slices.DeleteFunc(slices.Clone(c.Op.Before.Zones), func(zone string) bool { return slices.Contains(occupied, zone) })
}
