package eksmanaged

import (
	"cmp"
	"time"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/model/notice"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/operation"
	"github.com/nodetend/nodetend/internal/plan/operation/removal"
	"github.com/nodetend/nodetend/internal/plan/rollout/gate"
	"github.com/nodetend/nodetend/internal/state"
)

// Adopt returns the operation that follows someone else's version update, or nil if the group is in none.
func Adopt(r gate.Request, updates decision.UpdateSearch) (*state.Operation, decision.Result) {
	in, record := r.Input, r.Baseline
	update, wait := updates.Find(in, func(u group.Update) bool { return u.Version && u.Running })
	if update.ID == "" {
		return nil, wait
	}
	c := theirs(update, in.Group.Release, in.Group.Kubernetes)
	u := &state.EKSUpdate{Running: state.RunningUpdate{ID: update.ID}, Count: state.Count{Last: in.ASG.Sizes, RoseAt: in.Now}}
	if in.Settings.Drain {
		u.CountsLeft = mostCounts
	}
	op := operation.New(in, c, state.Updating, &Update{*u})
	op.Ours, op.UpdateID, op.Began, op.Before = false, update.ID, update.Created, nil
	op.Timings.Begin(unseen, op.Began)
	if record.Shape.ASG == in.ASG.Name && !updates.Outdates(record.At) {
		op.Before, op.Sizes = new(record.Shape), record.Shape.Sizes
		if !record.ShortSince.IsZero() {
			op.OldNodes = min(len(in.ASG.Where(func(i group.Instance) bool { return i.Template == record.Shape.Template })), op.Sizes.Desired)
		}
	}
	watch(r.History, c, update)

	in.Tell(condition.OthersUpdateStarted.With("to", update.Release).About(op.Fields()))
	return op, decision.Result{}
}

// mostCounts allows two asks and the decision that reads the answer, so that a drain function that fails holds up no update.
const mostCounts = 3

// countWorkloads gives someone else's update the counts that ours gets from the check before it.
// If the cluster can't be reached, the update is followed without them.
func (u *Update) countWorkloads(c operation.Context) decision.Result {
	if u.CountsLeft == 0 {
		return decision.Result{}
	}
	members := group.IDs(c.ASG.Members())
	inspection, result, _ := removal.Inspect(c.Input, machine.Order{Instances: members[:min(len(members), group.MostInspected)]},
		"the pods that the update moves must be Ready at its end")
	u.CountsLeft--
	if result.HasStep() && u.CountsLeft > 0 {
		return result
	}
	u.Workloads, u.CountsLeft = inspection.Workloads, 0
	return decision.Result{}
}

// theirs is the change that someone else's update makes to a group that had a release and a version.
func theirs(update group.Update, from, kubernetes string) change.Change {
	c := change.Change{Kind: change.InPlace, From: release.Label(from), To: update.Release, Release: update.Release}
	if update.Kubernetes != "" && kubernetes != "" && update.Kubernetes != kubernetes {
		c.FromKubernetes, c.Kubernetes = kubernetes, update.Kubernetes
	}
	return c
}

// watch has the group's alarms count against someone else's change. An older release or version is their rollback, and is not watched.
func watch(history *state.History, c change.Change, update group.Update) {
	c.Cause = notice.ByOutsider
	c.Backward = release.WellFormed(c.Release) && release.FamilyOf(c.Release).Compare(c.Release, c.From) < 0
	if c.Kubernetes != "" {
		c.Backward = release.CompareKubernetes(c.Kubernetes, c.FromKubernetes) < 0
	}
	history.Began(c, update.ID, update.Created)
}

// NoteMissed records someone else's update that began and ended between two decisions, as that of an empty group can.
// It must come before the baseline takes in the idle group.
func NoteMissed(r gate.Request, updates decision.UpdateSearch) decision.Result {
	last := r.Baseline.Current()
	same := release.Same(last.Release, r.Group.Release) && cmp.Or(last.Kubernetes, r.Group.Kubernetes) == r.Group.Kubernetes
	if same || last.Release == "" || r.Baseline.Shape.ASG != r.ASG.Name || !r.Settings.Enroll || r.Group.SelfManaged {
		return decision.Result{}
	}
	update, wait := updates.Find(r.Input, func(u group.Update) bool {
		toThis := release.Same(cmp.Or(u.Release, r.Group.Release), r.Group.Release)
		return u.Version && !u.Running && u.Failure == "" && u.Created.After(last.Began) && toThis
	})
	if update.ID == "" {
		return wait
	}
	// EKS records no end. If the update was long ago, its bake must not begin only now.
	const atMost = 10 * time.Minute
	op := state.Operation{Change: theirs(update, last.Release, last.Kubernetes), UpdateID: update.ID, Began: update.Created}
	ended := update.Created.Add(min(r.Now.Sub(update.Created), atMost))
	watch(r.History, op.Change, update)
	if r.History.Watch != nil {
		r.History.Watch.Ended = ended
	}
	r.Tell(condition.OthersUpdateFinished.With("to", release.Label(r.Group.Release)).About(op.Ended(ended, notice.Finished)))
	return decision.Result{}
}
