package operation

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/notice"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/plan/rollout/gate"
	"github.com/nodetend/nodetend/internal/plan/rollout/pace"
	"github.com/nodetend/nodetend/internal/plan/rollout/target"
	"github.com/nodetend/nodetend/internal/state"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// The codes of failures that cost no try, besides target.Withdrawn and gate.NotOffered.
const (
	cancelled state.Code = "cancelled"
	// PodsNotReady is for a change that is in place, but whose pods have not come back.
	PodsNotReady state.Code = "pods-not-ready"
)

// ErrCancelled ends an operation that has touched no node, without a notice.
var ErrCancelled error = &state.Reason{Code: cancelled}

// Start ends Preparing, and tells that the change is under way. remark is a further sentence, or "".
func (c Context) Start(next state.Phase, remark string) notice.Notice {
	c.Op.Enter(next, c.Now)
	if c.Op.Began = c.Now; c.Answer.Caller == state.ForOperation {
		c.Op.Began = c.Answer.At
	}
	c.Op.Timings.Since = c.Op.Began
	if c.Op.Batch.Fast {
		remark = phrase.Sentences(pace.Describe(c.Op.Batch), remark)
	}
	if !c.Change.Replaces.IsZero() && !c.Change.Backward {
		c.History.Previous, c.History.PreviousUntil = c.Change.Replaces.Over(c.History.Previous), c.Op.Began
	}
	if c.Change.Cause == notice.ByExpedite {
		remark = phrase.Sentences("The build is expedited.", remark)
	}
	c.History.Began(c.Change, c.Op.UpdateID, c.Op.Began)
	return c.Notice(notice.UpdateStarted, "%s", phrase.Sentences(fmt.Sprintf("Updating %s.", c.Change.Describe()), remark)).About(c.Op.Fields())
}

// fail begins the undo. The first sentences of its notice are made now, while the cause can still be seen.
func (c Context) fail(err error) {
	failure := state.Reason{Message: phrase.Capital(phrase.Clause(err.Error())) + "."}
	if coded, ok := errors.AsType[*state.Reason](err); ok {
		failure.Code = coded.Code
	}
	switch {
	case c.Op.Phase == state.Preparing:
	case failure.Code == target.Withdrawn:
		failure.Message = fmt.Sprintf("The update%s was abandoned after %s: %v.", c.towards(), c.took(), err)
	default:
		failure.Message = fmt.Sprintf("The update%s failed after %s: %s.", c.towards(), c.took(), phrase.Clause(err.Error()))
		// The reason often hides the cause, such as a quota, that the ASG's history shows.
		if asg := cmp.Or(c.Replacement.ASG.Name, c.ASG.Name); asg != "" {
			if causes := group.Failures(c.Facts.Activities(asg, time.Time{}), c.Op.Began); len(causes) > 0 {
				failure.Message += " The Auto Scaling group says: " + strings.Join(causes, " ")
			}
		}
	}
	c.Op.Failure = &failure
	c.Op.Enter(state.Aborting, c.Now)
}

func (c Context) towards() string {
	if c.Change.To == "" {
		return ""
	}
	return " to " + c.Change.To
}

func (c Context) took() string { return phrase.Span(c.Now.Sub(c.Op.Began).Round(time.Second)) }

// Conclude tells how the operation came out, once, and frees its slot. The context is about the node group that carries on.
// state is a sentence on what the operation has left.
func (c Context) Conclude(state string) {
	if c.Op.Concluded {
		return
	}
	switch c.Op.Concluded = true; {
	case c.Op.Failure == nil:
		c.reached()
		c.Op.Timings.Begin("", c.Now)
		finished := fmt.Sprintf("The update%s finished after %s.", c.towards(), c.took())
		n := c.Notice(notice.UpdateFinished, "%s", phrase.Sentences(finished, state, c.lostZones()))
		n.Phases = c.Op.Timings.Ended
		c.Send(n.About(c.Op.Ended(c.Now, notice.Finished)))
	case c.Op.Failure.Code == cancelled:
	case c.Op.Failure.Code == gate.NotOffered:
		tries := c.History.TriesAt(c.Change.Goal)
		if tries.Code != gate.NotOffered {
			c.Notify(notice.UpdateBlocked, "%s That costs no try. If EKS does not have the release in this Region yet, it is taken once it does: "+
				"it is offered again every hour.", c.Op.Failure.Message)
		}
		tries.Code, tries.Last, tries.RetryNow = gate.NotOffered, c.Now, false
		c.History.Record(tries)
	default:
		outcome := notice.Failed
		if c.Op.Failure.Code == target.Withdrawn {
			outcome = notice.Abandoned
		}
		c.Send(c.Notice(notice.UpdateFailed, "%s", phrase.Sentences(c.Op.Failure.Message, state, c.countTry())).About(c.Op.Ended(c.Now, outcome)))
	}
}

// reached records that the group's nodes are now what the change asked for.
func (c Context) reached() {
	op, began := c.Op, c.Op.Began
	// Nodes of a failed try ran the release too.
	if first := c.History.TriesAt(op.Change.Goal).First; !first.IsZero() {
		began = first
	}
	if !op.Ours && op.Change.From != op.Change.Release {
		// No look may have seen the group idle on the release that the update began from.
		c.Baseline.Ran(state.ReleasePeriod{
			Release: op.Change.From, Kubernetes: cmp.Or(op.Change.FromKubernetes, c.Baseline.Current().Kubernetes, c.Group.Kubernetes),
			Began: op.Began, Since: op.Began, Outside: true,
		})
	}
	c.Baseline.Ran(state.ReleasePeriod{
		Release: cmp.Or(op.Change.Release, c.Group.Release), Kubernetes: cmp.Or(op.Change.Kubernetes, c.Group.Kubernetes),
		Began: began, Since: c.Now, Outside: !op.Ours,
	})
	c.History.Succeeded(op.Change.Goal)
	if s := c.History.Suspect; s != nil && s.Build != op.Change.Build() {
		c.History.Suspect = nil
	}
	if op.Change.Backward && op.Change.Release == "" {
		c.History.WentBack(op.Change.Asked)
	}
	if partial := c.History.Partial; partial != nil && op.Change.Backward {
		partial.Survived = op.Change.Goal
	}
}

// lostZones names the zones that had a node and have none. A volume there can no longer be used.
func (c Context) lostZones() string {
	if c.Op.Before == nil || len(c.ASG.Members()) < len(c.Op.Before.Zones) {
		return ""
	}
	occupied := c.ASG.Occupied()
	lost := slices.DeleteFunc(slices.Clone(c.Op.Before.Zones), func(zone string) bool { return slices.Contains(occupied, zone) })
	if len(lost) == 0 {
		return ""
	}
	return fmt.Sprintf("The group no longer has a node in %s, so a pod with a volume there can't run on it.", phrase.List(lost))
}

// countTry counts a failure against its goal, and returns the sentences on what comes next.
func (c Context) countTry() string {
	if back := c.History.Rollback; back != nil {
		back.Begun = false
	}
	if s := c.History.Suspect; s != nil && s.Build == c.Change.Build() && c.Op.Failure.Code != PodsNotReady {
		c.History.Suspect = nil // The group did not get it.
	}
	why := fmt.Sprintf("%.2000s", c.Op.Failure.Message)
	switch code := c.Op.Failure.Code; {
	case code == PodsNotReady:
		c.reached()
		c.block("")
		if w := c.History.Watch; w != nil && c.History.Suspect == nil && c.Change.Build() != "" {
			c.History.Suspect = &release.Block{Leader: c.Ref, Build: c.Change.Build(), Release: w.Bake().Release, Fired: c.Now}
		}
		return ""
	case code == target.Withdrawn:
		return ""
	case !c.Op.Ours:
		c.History.TheirFailure = &state.FailedUpdate{Release: c.Change.Release, Why: why, At: c.Now}
		return ""
	}
	tries := c.History.TriesAt(c.Change.Goal)
	tries.Failed, tries.Last, tries.Code = tries.Failed+1, c.Now, c.Op.Failure.Code
	tries.Why, tries.RetryNow = why, false
	if tries.First.IsZero() {
		tries.First = c.Op.Began
	}
	if tries.Code == state.NodeCreationFailure || tries.Code == state.PodEvictionFailure {
		tries.FailedBatch = c.Op.Batch.Nodes
	}
	if c.Change.Release != "" {
		tries.Build = c.Change.Build()
	}
	// Only EKS gives up a node before it has another. An emergency's first try may start on a group that is short already.
	tries.CostNodes = c.Change.Kind == change.InPlace && (!c.Change.Emergency || tries.Failed > 1) && c.ASG.Name != "" && c.Op.Before != nil &&
		len(c.ASG.Members()) < min(c.Op.Before.Sizes.Desired, c.ASG.Sizes.Desired)
	c.History.Record(tries)

	last := "There is no other until the setting is written again."
	if c.Change.Kubernetes != "" {
		last = "There is no other until a newer release, or until kubernetes is written again."
	} else if c.Change.Release != "" {
		last = "There is no other until a newer release, or until release is written again."
	}
	last += fmt.Sprintf(" To try again now, run `nodetend retry %v`.", c.Ref)
	switch {
	case tries.CostNodes:
		return fmt.Sprintf("That try left the group with %s. %s", phrase.Count(len(c.ASG.Members()), "node"), last)
	case tries.Spent():
		return fmt.Sprintf("That was try %d of %d. %s", tries.Counted(), state.MostTries, last)
	}
	next := phrase.Clock(c.Now.Add(state.RetryAfter))
	if c.Leftover.Nodes != nil {
		next += ", once the extra nodes are gone or desired is written"
	}
	return fmt.Sprintf("That was try %d of %d. The next is after %s.", tries.Counted(), state.MostTries, next)
}

// block keeps the change's build from this group and its followers. With no alarm, the cause is that pods did not start.
func (c Context) block(alarm string) {
	if name := c.Change.Release; name != "" && !c.Change.Backward {
		c.Shared.Blocks = append(c.Shared.Blocks, release.Block{
			Leader: c.Ref, Build: c.Change.Build(), Release: name, Kubernetes: c.Change.Channel(c.Group).Kubernetes, Alarm: alarm, Fired: c.Now,
		})
	}
}
