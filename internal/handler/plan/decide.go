package plan

import (
	"context"
	"time"

	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/observe"
	"github.com/nodetend/nodetend/internal/plan"
	"github.com/nodetend/nodetend/internal/plan/sweep"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
	"github.com/nodetend/nodetend/internal/store"
)

// While EKS updates a group, a turn may use defaults that an earlier one read. An edit of them ends that sooner, by a poke.
const (
	// waitOnDefaults is for a turn that only waits, and reportOnDefaults for any other that makes no call.
	waitOnDefaults   = 150 * time.Second
	reportOnDefaults = 10 * time.Second
)

// decided is an action with what it rests on.
type decided struct {
	snapshot plan.Snapshot
	action   plan.Action
	defaults *machine.Defaults
}

// decide tries the last turn's defaults first, since they are four of a turn's five reads of Parameter Store.
// A decision that may not rest on them is made again on fresh ones.
func (h function) decide(ctx context.Context, view *observe.View, in machine.Payload, lease store.Lease) (decided, error) {
	decideOn := func(snapshot plan.Snapshot, err error) (decided, error) {
		if err != nil {
			return decided{}, err
		}
		snapshot.Outcome, snapshot.Event = in.Outcome, lease.Event
		action, err := view.Decide(ctx, snapshot)
		return decided{snapshot, action, in.Defaults}, err
	}
	now := h.reader.Now().UTC()
	if last := in.Defaults; last != nil && last.Pokes == lease.Pokes && now.Sub(last.At) < waitOnDefaults {
		d, err := decideOn(view.SnapshotUnder(ctx, in.Group, last.Parameters))
		onlyReports := d.action.Call == nil && now.Sub(last.At) < reportOnDefaults
		if err != nil || d.followsUpdate() || onlyReports {
			return d, err
		}
	}
	d, err := decideOn(view.Snapshot(ctx, in.Group))
	d.defaults = nil
	updating := byEKS(d.snapshot.State.Operation) || byEKS(d.action.State.Operation)
	if err != nil || !updating {
		return d, err
	}
	defaults, err := view.Defaults(ctx, in.Group)
	if fitForPayload(h.reader.Root, defaults) {
		d.defaults = &machine.Defaults{At: now, Pokes: lease.Pokes, Parameters: defaults}
	}
	return d, err
}

func byEKS(op *state.Operation) bool { return op != nil && op.Change.Kind == change.InPlace }

// fitForPayload keeps a payload small. It also shows in the console, so it gets nothing that is under the root by mistake.
func fitForPayload(root string, parameters []settings.Parameter) bool {
	const mostBytes = 16 << 10
	size := 0
	for _, p := range parameters {
		size += len(p.Name) + len(p.Value)
		if size > mostBytes || settings.Check(root, p) != nil {
			return false
		}
	}
	return true
}

// followsUpdate reports whether the decision only watches EKS at work or its surplus leaving, which no setting can stop.
func (d decided) followsUpdate() bool {
	step, op := d.action.Step, d.action.State.Operation
	pacing := step == machine.WaitForLeavers && d.action.State.Removal.Pacing != nil
	return (step == machine.WaitForUpdate || step == machine.WaitForLastBatch || pacing) && byEKS(op)
}

// wait is the pause before the next turn. In a fleet with many slots, each update is looked at less often.
// With drain on it is not, since the surplus must be protected before EKS starts to remove it.
func (d decided) wait(slots int) time.Duration {
	s := d.snapshot
	if !d.followsUpdate() || d.action.State.Operation.InForce(s.Settings).Drain {
		return d.action.Wait
	}
	wait := max(d.action.Wait, sweep.ShortestPoll(slots))
	if next := s.Settings.NextBoundary(s.Now); !next.IsZero() {
		return min(wait, next.Sub(s.Now))
	}
	return wait
}
