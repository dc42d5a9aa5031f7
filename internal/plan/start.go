package plan

import (
	"cmp"

	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/operation"
	"github.com/nodetend/nodetend/internal/plan/operation/eksmanaged"
	"github.com/nodetend/nodetend/internal/plan/operation/scalein"
	"github.com/nodetend/nodetend/internal/plan/rollout/bake"
	"github.com/nodetend/nodetend/internal/plan/rollout/gate"
	"github.com/nodetend/nodetend/internal/plan/rollout/pace"
	"github.com/nodetend/nodetend/internal/plan/rollout/target"
	"github.com/nodetend/nodetend/internal/plan/rollout/verdict"
	"github.com/nodetend/nodetend/internal/plan/sizing"
	"github.com/nodetend/nodetend/internal/state"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// findWork looks for new work in the one group that the name means.
func (d *decider) findWork() decision.Result {
	status := d.in.Group.Status
	if status.Idle() {
		if d.state.Baseline.Shape.ASG != d.in.ASG.Name {
			d.state.History.Tries, d.state.History.TheirFailure = nil, nil // They failed on a group that is gone.
		}
		if wait := eksmanaged.NoteMissed(d.request(), d.updates); wait.HasStep() {
			return wait
		}
		d.state.Baseline.Observe(d.in.Group, d.in.ASG, d.state.Updates.LastChange)
		verdict.Witness{Facts: d.in.Facts, ASG: d.in.ASG.Name, Alarms: d.in.Settings.Alarms}.ObservePeriods(d.state.Baseline.Periods, d.in.ASG)
	}
	d.state.Baseline.Unenrolled = !d.in.Settings.Enroll
	switch {
	case !d.in.Settings.Enroll:
		return d.leaveAlone()
	case status.Idle():
		return d.startWork()
	case status != group.Updating:
		return d.hold("the group is " + string(status))
	}
	op, wait := eksmanaged.Adopt(d.request(), d.updates)
	if op != nil {
		return d.advance(op)
	} else if wait.HasStep() {
		return wait
	}
	d.sizer().Defer(d.in, "the group is "+string(status))
	return decision.Wait(machine.WaitForEKS, decision.PollFast, "EKS is applying someone else's change")
}

// leaveAlone is for a group that is not enrolled. If that is because its schedule was deleted, the entry in force is still ended.
func (d *decider) leaveAlone() decision.Result {
	d.in.Settings = sizing.ForEnd(&d.state, d.in.Settings)
	if !d.in.Settings.Enroll {
		target.RejectRestart(d.in)
		return d.hold(d.in.Settings.Stopped())
	} else if status := d.in.Group.Status; !status.Idle() {
		return d.hold("the group is " + string(status))
	}
	result := d.resize()
	if !result.HasStep() {
		result.Reason = cmp.Or(result.Reason, "Nothing is done, because the group is not enrolled.")
	}
	return result
}

// hold is the result for a group on which nothing may start. Its edits are told that they wait.
func (d *decider) hold(why string) decision.Result {
	if d.in.ASG.Name != "" {
		if wait := d.sizer().FollowEntries(d.in); wait.HasStep() {
			return wait
		}
	}
	if d.sizer().Defer(d.in, why) {
		if wait := d.in.AwaitQuiet(); wait.HasStep() {
			return wait
		}
	}
	return decision.Idle("Nothing is done, because %s.", why)
}

// startWork looks for something new to do in an idle group. Sizes come before releases.
func (d *decider) startWork() decision.Result {
	bake.CheckSuspect(d.in, &d.state.History.Baking)
	sizes := d.resize()
	if sizes.HasStep() {
		return sizes
	}
	// An update's gates take more reads, whose failure must not hold these notices back.
	d.sizer().CheckCapacity(d.in)
	if d.hasNotices() {
		return sizes
	}
	updating := d.keeper().Follow(d.request())
	result := d.startChange()
	if !result.HasStep() && d.state.Parked == nil {
		result = d.keepStandby(updating)
	}
	if !result.HasStep() {
		result.Reason = phrase.Sentences(sizes.Reason, d.pending.String())
	}
	return result
}

// keepStandby is for a pair that starts no switch now. updating is the wait for an update of its standby, if there is one.
func (d *decider) keepStandby(updating decision.Result) decision.Result {
	if updating.HasStep() {
		return updating
	}
	if result := d.keeper().Empty(d.in); result.HasStep() {
		return result
	}
	return d.keeper().Prepare(d.request(), d.pending)
}

// resize applies the sizes that are asked for. With no step, the result may say why not.
func (d *decider) resize() decision.Result {
	if result := d.restorer().Restore(d.in); result.HasStep() {
		return result
	}
	request, result := d.sizer().Request(d.in)
	switch {
	case request == nil:
		return result
	case scalein.Needed(d.request(), request):
		return d.begin(operation.New(d.in, change.Change{Kind: change.ScaleIn}, state.Draining, driver[change.ScaleIn](group.Inspection{})))
	}
	return d.sizer().Send(d.in, request, false)
}

func (d *decider) begin(op *state.Operation) decision.Result {
	if result := d.advance(op); result.HasStep() || d.hasNotices() {
		return result
	}
	return decision.Idle("Nothing is done.")
}

// startChange takes up a parked operation, or else starts the change that is due.
func (d *decider) startChange() decision.Result {
	if op := d.state.Parked; op != nil {
		d.pending = operation.Resume(d.context(op))
		if !d.pending.Ready() {
			return decision.Result{}
		}
		return d.advance(op)
	}

	r := d.request()
	d.pending = target.Next(r)
	r.Change = d.pending.Change
	defer d.tellHold()
	defer func() { gate.ForgetLateness(r, d.pending) }()
	if !d.pending.Ready() {
		d.state.Check = state.ClusterCheck{}
		return decision.Result{}
	}
	if wait := d.in.AwaitQuiet(); wait.HasStep() {
		return wait
	}
	var result decision.Result
	d.pending, result = d.admit(r, &d.state.Check)
	d.in.Tell(d.pending.Why)
	if d.state.Check.Held == nil || result.HasStep() {
		return result
	}
	// What the cluster holds against another change need not hold a restart, nor keep nodes past their max-age.
	if renewal, due := target.RenewalInstead(r); due {
		r.Change, d.state.Check.Renewal = renewal, cmp.Or(d.state.Check.Renewal, &state.ClusterCheck{})
		_, result = d.admit(r, d.state.Check.Renewal)
	}
	return result
}

// admit starts a change that is due, unless the cluster or another group's update is in its way.
func (d *decider) admit(r gate.Request, check *state.ClusterCheck) (decision.Pending, decision.Result) {
	r = gate.AskForSlot(*check, r)
	pending := decision.Due(r.Change).Held(gate.Check(r, gate.Admitting))
	if !pending.Ready() {
		return pending, decision.Result{}
	}
	nodes, result, why := gate.CheckCluster(check, r)
	if result.HasStep() || why != nil {
		gate.KeepAsking(check, r)
		return pending.Held(why), result
	}
	r.Change = target.Sparing(r.Change, nodes)
	demand := r.Pace()
	demand.Nodes, demand.Headroom = nodes, r.Facts.Headroom
	batch := pace.Choose(demand)
	slot, why := gate.CheckSlot(check, r, nodes, batch)
	if why != nil {
		return pending.Held(why), decision.Result{}
	}
	operation.ClaimSlot(d.in)
	op := operation.New(d.in, r.Change, state.Preparing, driver[r.Change.Kind](nodes))
	op.Singles, op.Batch, op.Slot = group.Singles(nodes.Workloads), batch, slot
	return pending, d.begin(op)
}
