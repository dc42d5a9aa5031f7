package removal

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/state"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// drainer empties the chosen nodes.
type drainer struct{ *state.Drain }

// MostBlockers is how many of a cluster's findings are kept or shown. The gravest come first.
const MostBlockers = 5

func (d drainer) inspected(inspection group.Inspection, goal Goal) {
	d.Stage, d.Occupied = state.NodesInspected, nil
	d.Short = inspection.Short[:min(len(inspection.Short), MostBlockers)]
	for _, node := range inspection.Nodes {
		if node.Moving.Pods > 0 {
			d.Occupied = append(d.Occupied, node.Instance)
		}
	}
	if !goal.MayStrand {
		d.Workloads = group.MergeWorkloads(group.KeepCounts(inspection.Workloads, goal.Counted), d.Workloads)
	}
}

// Counted adds what the drain has counted to the counts of the operation's earlier removals, for the Goal of its next.
func (s Remover) Counted(earlier []group.Workload) []group.Workload {
	if s.Drain == nil {
		return earlier
	}
	return group.MergeWorkloads(s.Drain.Workloads, earlier)
}

// drain trusts only the round just before it, so the nodes are empty when the size is lowered.
func (s Remover) drain(in decision.Input, goal Goal) (decision.Result, error) {
	d, chosen := drainer{s.Drain}, s.Plan.Remove
	if len(chosen) == 0 && !s.Cordoned {
		return decision.Result{}, nil
	}
	if len(d.Short) > 0 {
		return d.awaitPods(in)
	}
	if len(chosen) > 0 && len(d.later(chosen)) == len(chosen) {
		if err := d.openBatch(in, goal, chosen); err != nil {
			return decision.Result{}, err
		}
	}
	order, reason := d.round(in, goal, chosen)
	outcome, result, err := in.Ask(machine.Drain, order, "%s", reason)
	if result.HasStep() || err != nil {
		s.Cordoned = true
		return result, err
	}
	if wait, err := d.judge(in, order, outcome.Drainage); wait.HasStep() || err != nil || len(order.Later) == 0 {
		return wait, err
	}
	if err := d.openBatch(in, goal, chosen); err != nil {
		return decision.Result{}, err
	}
	d.Stage = state.NodesChosen
	return s.checkRoom(in, goal)
}

// awaitPods gives the workloads that lack pods the drain's timeout to create them, and has the nodes inspected again.
func (d drainer) awaitPods(in decision.Input) (decision.Result, error) {
	d.Stage, d.Blockers = state.NodesChosen, d.Short
	timeout, short := in.Settings.DrainTimeout, phrase.Clauses(d.Short)
	if in.Now.Sub(d.ProgressAt) > timeout {
		return decision.Result{}, fmt.Errorf("the drain waited for drain-timeout, %s, and evicts no pod of a workload that lacks some: %s",
			phrase.Span(timeout), short)
	}
	return decision.Wait(machine.WaitForEvictions, decision.PollSlow, "%s", short), nil
}

func (d drainer) later(chosen []string) []string {
	return slices.DeleteFunc(slices.Clone(chosen), func(id string) bool { return slices.Contains(d.Opened, id) })
}

// openBatch adds the next nodes to those that are being emptied. An empty node does not count against max-unavailable.
func (d drainer) openBatch(in decision.Input, goal Goal, chosen []string) error {
	if goal.Gate != nil {
		if err := goal.Gate(); err != nil {
			return err
		}
	}
	room := len(chosen)
	if limit := in.Settings.MaxUnavailable; limit != nil {
		room = limit.Of(len(in.ASG.Members()))
	}
	for _, id := range d.later(chosen) {
		if slices.Contains(d.Occupied, id) {
			room--
			if room < 0 {
				continue
			}
		}
		d.Opened = append(d.Opened, id)
	}
	d.BatchBegan, d.ProgressAt, d.Deregistered, d.Fewest = in.Now, in.Now, time.Time{}, nil
	return nil
}

func (d drainer) round(in decision.Input, goal Goal, chosen []string) (order machine.Order, reason string) {
	delay := in.Settings.DeregistrationDelay
	order = machine.Order{
		Instances: chosen, Later: d.later(chosen), BatchBegan: d.BatchBegan, Workloads: d.Workloads, MayStrand: goal.MayStrand,
		CheckRoom: d.Stage == state.NodesInspected && len(d.Occupied) > 0 && !goal.MayStrand, EvictAnyway: in.Settings.EvictAnyway,
		HoldEvictions: delay > 0 && len(chosen) > 0 && (d.Deregistered.IsZero() || in.Now.Before(d.Deregistered.Add(delay))),
	}
	if len(chosen) == 0 {
		return order, staying
	}
	return order, phrase.Count(len(chosen)-len(order.Later), "node") + " must be empty before removal"
}

// judge takes in a round. It returns neither a step nor an error once the batch is over.
func (d drainer) judge(in decision.Input, order machine.Order, round group.Drainage) (decision.Result, error) {
	if round.NoRoom != "" {
		return decision.Result{}, errors.New(round.NoRoom)
	}
	d.Stage, d.Occupied = state.Evicting, round.Occupied
	if order.HoldEvictions {
		if d.Deregistered.IsZero() {
			d.Deregistered = in.Now
		}
		d.ProgressAt = in.Now
		left := d.Deregistered.Add(in.Settings.DeregistrationDelay).Sub(in.Now)
		return decision.Wait(machine.WaitForEvictions, min(left, decision.PollSlow), "load balancers have %s to let the nodes go",
			phrase.Span(left)), nil
	}

	backlog := state.Backlog{Remaining: round.Remaining, Unready: round.Unready}
	d.Blockers = round.Blockers[:min(len(round.Blockers), MostBlockers)]
	if least := d.Fewest; least == nil || cmp.Or(backlog.Remaining-least.Remaining, backlog.Unready-least.Unready) < 0 {
		d.Fewest, d.ProgressAt = &backlog, in.Now
	}
	switch timeout := in.Settings.DrainTimeout; {
	case backlog == state.Backlog{}:
		d.Emptied = len(order.Instances) - len(order.Later)
		return decision.Result{}, nil
	case in.Now.Sub(d.ProgressAt) > timeout:
		return decision.Result{}, fmt.Errorf("the drain made no progress for drain-timeout, %s: %s",
			phrase.Span(timeout), phrase.Clauses(append([]string{backlog.String()}, round.Blockers...)))
	}
	// The decisions are frequent, so that the budgets set the pace.
	return decision.Wait(machine.WaitForEvictions, decision.PollFast, "%v", backlog), nil
}
