package rules

import (
	"cmp"
	"fmt"
	"time"

	"github.com/nodetend/nodetend/internal/group"
	"github.com/nodetend/nodetend/internal/machine"
	"github.com/nodetend/nodetend/internal/rules/baseline"
	"github.com/nodetend/nodetend/internal/rules/reshape"
	"github.com/nodetend/nodetend/internal/rules/rollout"
	"github.com/nodetend/nodetend/internal/rules/surplus"
	"github.com/nodetend/nodetend/internal/rules/turn"
)

// startUpdate takes the release that is due or, failing that, a new instance type or image.
func (d *decision) startUpdate() turn.Move {
	defer d.ForgetOthers(rollout.Topic)
	runs, shapes := &d.state.Rollout, &d.state.Reshape
	outlook := reshape.CheckReplace(d.Turn, runs.Due(d.Turn, &d.state.Baseline))
	var wanted reshape.Wanted
	if !outlook.Ready() {
		forShape, shape := shapes.Due(d.Turn)
		if shape = runs.Gate(d.Turn, reshape.CheckReplace(d.Turn, shape)); shape.Ready() || outlook.Next == "" && shape.String() != "" {
			wanted, outlook = forShape, shape
		}
	}
	move, outlook := runs.Admit(d.Turn, outlook)
	if d.outlook = outlook; move.Chosen() {
		return move
	}
	if !outlook.Ready() {
		return turn.Rest("%v", outlook)
	}

	change := outlook.Change
	move, err := shapes.Version(d.Turn, wanted, &change)
	switch {
	case err != nil:
		runs.Fail(d.Turn, change, fmt.Sprintf("EC2 refused the launch template version for %s: %v.", change.To, err))
		return turn.Move{}
	case move.Chosen():
		return move
	case change.Method == rollout.Replace:
		return runs.Begin(d.Turn, change, shapes.BeginReplacement(d.Turn, change))
	case change.Method == rollout.Recycle:
		return runs.Begin(d.Turn, change, shapes.BeginRecycle(d.Turn, change))
	}
	// The baseline is taken in the same breath as the order.
	d.state.Surplus.Watch = surplus.NewWatch(d.Turn, new(baseline.ShapeOf(d.ASG)), true)
	return runs.Begin(d.Turn, change, rollout.UpdateInPlace(d.Turn, change))
}

// Halves finds the two groups of the replacement under way. One that is not there is zero.
func (s State) Halves(groups []group.Live) (old, twin group.Live) {
	for _, live := range groups {
		if live.Nodegroup.ARN == s.Subject.ARN {
			old = live
		} else if live.Nodegroup.Name == s.Reshape.Twin.Name {
			twin = live
		}
	}
	return old, twin
}

// followReplacement is all that is done for a name while it means a group and its twin.
func (d *decision) followReplacement(groups []group.Live) turn.Move {
	old, twin := d.state.Halves(groups)
	d.Group, d.ASG = old.Nodegroup, old.ASG
	if d.state.Reshape.Twin.Aside && !old.Leaving() && old.ASG.Name != "" {
		d.sole = true
		if move := d.tend(); move.Chosen() {
			return move
		}
	} else if d.Settings.Enroll {
		d.state.Edits.Defer(d.Turn, "the group is being replaced")
	}
	move := d.state.Reshape.Replace(d.Turn, &d.state.Rollout, &d.state.Removal, &d.state.Baseline, old, twin)
	if d.state.Reshape.Twin == nil && !move.Chosen() {
		return turn.Wait(machine.WaitForEKS, time.Second, "the name means one group again")
	}
	return move
}

// followUpdate sees a version update, ours or someone else's, to its end.
func (d *decision) followUpdate(search turn.Search) turn.Move {
	if run := d.state.Rollout.Run; run != nil && run.Method == rollout.Recycle {
		d.state.Edits.Defer(d.Turn, "the group's nodes are being replaced")
		return d.state.Reshape.Recycle(d.Turn, &d.state.Rollout, &d.state.Removal)
	}
	if move := d.state.Rollout.Identify(d.Turn, search); move.Chosen() {
		return move
	}
	run := d.state.Rollout.Run
	if run == nil {
		d.state.Surplus.Watch = nil
		return turn.Move{}
	}
	if watch := d.state.Surplus.Watch; watch == nil || watch.Ours != run.Ours {
		d.state.Surplus.Watch = surplus.NewWatch(d.Turn, d.recordedBaseline(), run.Ours)
	}
	update := d.Update(run.ID)
	if update.Running {
		return d.duringUpdate(d.state.Surplus.Watch)
	}

	if wait := run.AwaitStatus(d.Turn); wait.Chosen() {
		return wait
	}
	if move := d.state.Surplus.Watch.Mend(d.Turn, &d.state.Removal); move.Chosen() {
		return move
	}
	failed := update.Failure != ""
	if !failed {
		d.recordStints(run)
	}
	d.state.Rollout.End(d.Turn, update, d.state.Surplus.End(d.Turn, failed))
	// Even an update that changed nothing visible outdates the baseline from before it.
	d.state.Updates.LastChange = run.At
	return turn.Move{}
}

// recordStints notes the change of release that a successful update has made.
func (d *decision) recordStints(run *rollout.Run) {
	if !run.Ours && run.From != run.Release {
		// No look may have seen the group idle on the release that the update began from.
		d.state.Baseline.Ran(baseline.ReleasePeriod{Release: run.From, Began: run.At, Since: run.At, Outside: true})
	}
	d.state.Baseline.Ran(baseline.ReleasePeriod{Release: cmp.Or(run.Release, d.Group.Release), Began: d.state.Rollout.Began(), Since: d.Now, Outside: !run.Ours})
}

// recordedBaseline is the shape from before someone else's update, if it can be trusted.
func (d *decision) recordedBaseline() *baseline.Shape {
	record := d.state.Baseline
	if record.Shape.ASG != d.ASG.Name || !record.At.After(d.state.Updates.LastChange) {
		return nil
	}
	return &record.Shape
}

func (d *decision) duringUpdate(watch *surplus.Watch) turn.Move {
	edited := d.Settings.Enroll && d.state.Edits.Defer(d.Turn, "the group is updating")
	watch.Observe(d.Turn, d.state.Rollout.Run.At, edited)
	asked := 0
	if edited {
		asked = d.state.Edits.Asked(d.Turn, watch.Calm(d.Turn))
	}
	if move := watch.AddNodes(d.Turn, asked); move.Chosen() {
		return move
	}
	// An edit may be about to ask for the very nodes that a shrink would remove.
	if wait := d.AwaitQuiet(); wait.Chosen() {
		return wait
	}
	if move := watch.Shrink(d.Turn, &d.state.Removal, asked); move.Chosen() {
		return move
	}
	return watch.Wait(d.Turn)
}
