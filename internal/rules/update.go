package rules

import (
	"cmp"

	"github.com/nodetend/nodetend/internal/group"
	"github.com/nodetend/nodetend/internal/rules/baseline"
	"github.com/nodetend/nodetend/internal/rules/surplus"
	"github.com/nodetend/nodetend/internal/rules/turn"
)

// startUpdate takes the baseline in the same breath as it orders our own update.
func (d *decision) startUpdate() (move turn.Move) {
	move, d.outlook = d.state.Rollout.Start(d.Turn, &d.state.Baseline)
	if move.Step == group.Upgrade {
		d.state.Surplus.Watch = surplus.NewWatch(d.Turn, new(baseline.ShapeOf(d.ASG)), true)
	}
	return move
}

// followUpdate sees a version update, ours or someone else's, to its end.
func (d *decision) followUpdate(search turn.Search) turn.Move {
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
		d.state.Baseline.Ran(baseline.Stint{Release: cmp.Or(run.To, d.Group.Release), Began: run.At, Since: d.Now, Outside: !run.Ours})
	}
	d.state.Rollout.End(d.Turn, update, d.state.Surplus.End(d.Turn, failed))
	// Even an update that changed nothing visible outdates the baseline from before it.
	d.state.Updates.LastChange = run.At
	return turn.Move{}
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
	watch.Observe(d.Turn)
	asked := 0
	if d.Settings.Enroll {
		d.state.Edits.Defer(d.Turn, "the group is updating")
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
