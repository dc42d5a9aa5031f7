package plan

import (
	"cmp"
	"slices"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/notice"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/operation"
	"github.com/nodetend/nodetend/internal/plan/rollout/gate"
	"github.com/nodetend/nodetend/internal/plan/rollout/target"
	"github.com/nodetend/nodetend/internal/plan/sizing"
	"github.com/nodetend/nodetend/internal/state"
)

// finishWork sees to whatever is under way, in the order in which it must end.
// It needs no parameter, so work is finished or undone even if they have all been deleted.
func (d *decider) finishWork() decision.Result {
	// Format 1 forgot the group whose cordons it had yet to lift.
	if named := d.named(); d.state.Subject.ARN == "" && len(named) == 1 {
		d.state.Subject = state.SubjectOf(named[0].Nodegroup)
	}
	subject := d.find(func(l group.Live) bool { return l.Nodegroup.ARN == d.state.Subject.ARN })
	halves, _ := d.halves()
	d.in = d.in.About(subject)
	d.in.Standby = halves.Standby
	if subject.Leaving() || subject.ASG.Name == "" {
		d.dropWork(subject)
	}
	if result := d.sizer().Follow(d.in); result.HasStep() {
		return result
	}
	var result decision.Result
	if op := cmp.Or(d.state.Operation, d.state.Parked); op != nil {
		// While two groups run, cuts wait, so there are none to let go first.
		result = d.advance(op)
		if !result.HasStep() && op.Phase.Parked() && op.KeepsEdits() && !subject.Leaving() {
			d.pending = operation.Resume(d.context(op))
			if d.pending.Ready() {
				result = d.advance(op)
			}
		}
	}
	if result.HasStep() || d.state.Operation != nil {
		return result
	}
	target.CheckRestartBehind(d.in, d.state.Parked, d.groups)
	// The old half of a switch that is held takes pods again. It keeps its protection, since its zones may be uneven.
	if op := d.state.Parked; op != nil && op.Change.Kind == change.Switch && op.Phase == state.Held {
		if result := d.keeper().Remover().Stop(d.in); result.HasStep() {
			return result
		}
	}
	if result := d.remover().Finish(d.in); result.HasStep() {
		return result
	}
	if result := d.restorer().RestoreUnavailable(d.in); result.HasStep() {
		return result
	}
	return decision.Idle("%v", d.pending)
}

// dropWork forgets the work on a group that is gone. So are its nodes, and all that we set on them.
// An operation that has made a group of its own goes on, since it must still see to that.
func (d *decider) dropWork(subject group.Live) {
	d.sizer().Abandon(d.in.Answer)
	for _, slot := range []**state.Operation{&d.state.Operation, &d.state.Parked} {
		op := *slot
		if op == nil || op.Replacement != "" {
			continue
		}
		*slot = nil
		if !op.ReplacesNodes() || op.Concluded {
			continue
		}
		over := condition.GroupDeleted.With("name", cmp.Or(d.state.Subject.Name, d.state.Subject.ASG))
		if subject.MissingASG() {
			over = condition.ASGDeleted.With("why", subject.Trouble())
		}
		d.in.Tell(over.About(op.Ended(d.in.Now, notice.Failed)))
		d.state.History.Watch = nil
	}
	if d.state.Operation == nil && d.state.Parked == nil {
		d.state.Removal, d.state.Leftover.Unavailable, d.in.Answer = state.Removal{}, nil, decision.Answer{}
	}
}

// advance has the driver take an operation on, and stores it where its phase belongs.
func (d *decider) advance(op *state.Operation) decision.Result {
	result := driver.Advance(d.context(op))
	if caller := d.in.Answer.Caller; caller != state.Anyone && caller != state.ForLeftover {
		d.in.Answer = decision.Answer{} // No other operation may take it for its own.
	}
	d.state.Operation = nil
	if d.state.Parked == op {
		d.state.Parked = nil
	}
	if op.Phase.Parked() {
		d.state.Parked = op
	} else if op.Phase != state.Done {
		d.state.Operation = op
	}
	return result
}

func (d *decider) request() gate.Request {
	return gate.Request{
		Input: d.in, History: &d.state.History, Baseline: &d.state.Baseline, Leftover: d.restorer(),
		OurProtection: slices.Concat(d.state.Removal.Protected, d.state.Standby.Removal.Protected),
	}
}

func (d *decider) context(op *state.Operation) operation.Context {
	named := d.named()
	c := operation.Context{
		Request: d.request(), Op: op, Edits: sizing.New(&d.state, op), Removal: d.remover(), Updates: d.updates,
		StandbyState: &d.state.Standby,
		Named:        len(named) == 1 && named[0].Nodegroup.ARN == d.in.Group.ARN,
	}
	if op.Replacement != "" {
		c.Replacement = d.find(func(l group.Live) bool { return l.Nodegroup.Name == op.Replacement })
	} else if op.Change.Kind == change.Switch {
		c.Replacement = d.in.Standby
	}
	return c
}
