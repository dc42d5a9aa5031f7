package removal

import (
	"cmp"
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

// detachWithin bounds the wait for volumes, since a DaemonSet's never detach. One that goes with its node takes minutes longer to move.
// https://kubernetes.io/docs/concepts/cluster-administration/node-shutdown/#storage-force-detach-on-timeout
const detachWithin = 2 * time.Minute

func (d drainer) inspected(inspection group.Inspection, goal Goal) {
	d.Stage, d.Occupied, d.Ranked, d.Refusing = state.NodesInspected, nil, nil, nil
	d.Short = inspection.Short[:min(len(inspection.Short), MostBlockers)]
	for _, node := range inspection.Nodes {
		if node.Moving.Pods > 0 {
			d.Occupied = append(d.Occupied, node.Instance)
		}
		if node.Cost == group.Refusal {
			d.Refusing = append(d.Refusing, node.Instance)
		}
	}
	d.Workloads = group.MergeWorkloads(group.KeepCounts(inspection.Workloads, goal.Counted), d.Workloads)
}

// Singles names the workloads whose only pod the drain moves, or is "".
func (s Remover) Singles() string {
	if s.Drain == nil {
		return ""
	}
	return group.Singles(s.Drain.Workloads)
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
	if goal.GateEachRound && d.Fewest != nil && d.Fewest.Remaining > 0 {
		if err := goal.Gate(); err != nil {
			return decision.Result{}, err
		}
	}
	order, reason := d.round(in, goal, chosen)
	order.Standby = s.OfStandby
	outcome, result, err := in.Ask(machine.Drain, order, "%s", reason)
	if result.HasStep() || err != nil {
		s.Cordoned = true
		return result, err
	}
	if outcome.Drainage.NoRoom != "" {
		d.Stage = state.NodesChosen // The cluster has changed, and other nodes may do.
		return s.checkRoom(in, goal)
	}
	// A node that has gained a pod goes in a later batch, once that pod has been counted and has room.
	d.Opened = slices.DeleteFunc(d.Opened, func(id string) bool { return slices.Contains(outcome.Drainage.Filled, id) })
	order.Later = d.later(chosen)
	wait, err := d.judge(in, order, outcome.Drainage)
	if s.OfStandby {
		d.noteEmpty(in, order, outcome.Drainage)
	}
	if err != nil {
		return s.settleForEmpty(in, goal, outcome.Drainage, err)
	} else if wait.HasStep() || len(order.Later) == 0 {
		return wait, nil
	}
	if err := d.openBatch(in, goal, chosen); err != nil {
		return decision.Result{}, err
	}
	d.Stage = state.NodesChosen
	return s.checkRoom(in, goal)
}

// settleForEmpty follows a drain that has timed out. The nodes that it has emptied can go, unless their pods are still down.
func (s Remover) settleForEmpty(in decision.Input, goal Goal, round group.Drainage, why error) (decision.Result, error) {
	empty := slices.DeleteFunc(slices.Clone(s.Plan.Remove), func(id string) bool { return slices.Contains(round.Occupied, id) })
	if !goal.Partial || round.Unready > 0 || len(empty) == 0 {
		return decision.Result{}, why
	}
	others := slices.DeleteFunc(group.IDs(in.ASG.Members()), func(id string) bool { return slices.Contains(empty, id) })
	return s.passOver(in, goal, others, why.Error())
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
	later := d.later(chosen)
	slices.SortStableFunc(later, func(a, b string) int { return first(slices.Contains(d.Refusing, b), slices.Contains(d.Refusing, a)) })
	for _, id := range later {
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
	firstOfBatch := d.Stage == state.NodesInspected && len(d.Occupied) > 0
	order = machine.Order{
		Instances: chosen, Later: d.later(chosen), BatchBegan: d.BatchBegan, Workloads: d.Workloads, EvictAnyway: in.Settings.EvictAnyway,
		CheckRoom: firstOfBatch || d.Tight, MayStrand: goal.MayStrand, LastNodes: goal.LastNodes,
		HoldEvictions: delay > 0 && len(chosen) > 0 && (d.Deregistered.IsZero() || in.Now.Before(d.Deregistered.Add(delay))),
	}
	if d.Stage == state.NodesInspected {
		order.IfEmpty = slices.DeleteFunc(slices.Clone(chosen), func(id string) bool {
			return slices.Contains(d.Occupied, id) || slices.Contains(order.Later, id)
		})
	}
	if len(chosen) == 0 {
		return order, staying
	}
	return order, phrase.Count(len(chosen)-len(order.Later), "node") + " must be empty before removal"
}

// judge takes in a round. It returns neither a step nor an error once the batch is over.
func (d drainer) judge(in decision.Input, order machine.Order, round group.Drainage) (decision.Result, error) {
	d.Stage, d.Occupied, d.Tight = state.Evicting, round.Occupied, round.Tight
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
	if round.Ending {
		d.ProgressAt = in.Now
	}
	done, timeout := backlog == state.Backlog{}, in.Settings.DrainTimeout
	detaching := round.Attached > 0 && len(order.Later) == 0 && in.Now.Sub(d.ProgressAt) < detachWithin
	switch {
	case done && detaching:
		return decision.Wait(machine.WaitForEvictions, decision.PollFast, "%s still to detach", phrase.Count(round.Attached, "volume")), nil
	case done:
		d.Emptied = len(order.Instances) - len(order.Later)
		return decision.Result{}, nil
	case in.Now.Sub(d.ProgressAt) > timeout:
		return decision.Result{}, fmt.Errorf("the drain made no progress for drain-timeout, %s: %s",
			phrase.Span(timeout), phrase.Clauses(append([]string{backlog.String()}, round.Blockers...)))
	}
	// The decisions are frequent, so that the budgets set the pace.
	pause := decision.PollFast
	// A switch has only the budgets to wait for, and most pods start within a minute.
	if order.Standby && in.Now.Sub(d.ProgressAt) < time.Minute {
		pause = time.Second
	}
	return decision.Wait(machine.WaitForEvictions, pause, "%v", backlog), nil
}
