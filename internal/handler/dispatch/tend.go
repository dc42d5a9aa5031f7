package dispatch

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/plan"
	"github.com/nodetend/nodetend/internal/store"
)

// LeaseTakeoverDelay is how long a step can go on after its execution was aborted. It is
// longer than the steps' time-out in the template.
const LeaseTakeoverDelay = 2 * time.Minute

// tend makes sure that a group's work, if it has any, is in the hands of one execution. It returns its decision, if it made one.
func (v *visit) tend(ctx context.Context, ref group.Ref) (action plan.Action, err error) {
	err = v.contain(ctx, ref, func() (err error) {
		action, err = v.startWork(ctx, ref)
		return err
	})
	return action, err
}

func (v *visit) startWork(ctx context.Context, ref group.Ref) (plan.Action, error) {
	record, err := v.look.Record(ctx, ref)
	if err != nil {
		return plan.Action{}, err
	}
	if !ref.IsScope() {
		v.summary.Groups++
	}
	if record.Lease != nil {
		return plan.Action{}, v.join(ctx, ref, *record.Lease)
	}

	snapshot, err := v.look.Snapshot(ctx, ref)
	if err != nil {
		return plan.Action{}, err
	}
	found := v.payload(ref)
	snapshot.FleetSize, snapshot.HubTrouble, snapshot.Event = found.FleetSize, found.HubTrouble, v.event
	if v.event.Name == "" {
		// An execution that only waited for more edits would be started for every group under the defaults.
		snapshot.Settings.Edited = time.Time{}
	}
	action, needed, err := v.look.NeedsWork(ctx, snapshot)
	switch {
	case err != nil:
	case needed:
		v.look.ExpectUpdate(snapshot, action)
		err = v.start(ctx, v.payload(ref), "")
	case action.State.Differs(snapshot.State):
		err = v.Store.SaveBaseline(ctx, ref, record, action.State.Baseline)
	}
	return action, err
}

// join leaves a group to the owner of its lease, or takes over from one that has ended.
func (v *visit) join(ctx context.Context, ref group.Ref, lease store.Lease) error {
	if v.edited {
		held, err := v.Store.Poke(ctx, ref, v.event)
		if err != nil {
			return err
		}
		if !held {
			// The owner has just ended, perhaps without seeing the edit.
			return v.start(ctx, v.payload(ref), "")
		}
	}
	status, err := v.executions.Status(ctx, lease.Owner)
	switch {
	case err != nil:
		return err
	case !status.Exists:
		return v.executions.Start(ctx, lease.Owner, lease.Input)
	case status.Ended.IsZero() || v.Now().Sub(status.Ended) < LeaseTakeoverDelay:
		return nil
	}
	return v.start(ctx, v.payload(ref), lease.Owner)
}

// handOver passes a lease on at its owner's request.
func (v *visit) handOver(ctx context.Context, from machine.Payload) error {
	record, err := v.look.Record(ctx, from.Group)
	switch {
	case err != nil || record.Lease == nil:
		return err
	case !record.HeldBy(from.Owner):
		// An earlier try passed it on, and may have died before it started the execution.
		return v.executions.Start(ctx, record.Lease.Owner, record.Lease.Input)
	}
	return v.start(ctx, machine.Payload{Group: from.Group, Outcome: from.Outcome, Slots: from.Slots}, from.Owner)
}

func (v *visit) payload(ref group.Ref) machine.Payload {
	p := machine.Payload{Group: ref, Match: v.look.Match(ref), Updating: v.look.Updating(ref.Cluster), Slots: v.part.Slots}
	if ref == group.Fleet {
		p.FleetSize, p.HubTrouble = v.fleetSize, v.hubTrouble
	}
	return p
}

// start takes the lease, from a named owner or from nobody, and starts the execution.
// If someone else takes it first, theirs reads everything later than we did.
func (v *visit) start(ctx context.Context, p machine.Payload, from string) error {
	p.Owner = executionName(p.Group, v.Now())
	input, err := encode(p)
	if err != nil {
		return err
	}
	lease := store.Lease{Owner: p.Owner, Input: input, Event: v.event}
	taken, err := v.Store.Take(ctx, p.Group, lease, from)
	if err != nil || !taken {
		return err
	}
	v.summary.Started++
	return v.executions.Start(ctx, lease.Owner, lease.Input)
}

func encode(p machine.Payload) (string, error) {
	input, err := json.Marshal(p)
	if err != nil {
		return "", fmt.Errorf("encoding the execution's input: %w", err)
	}
	return string(input), nil
}

// executionName is readable in the console, unique, and within the limit of 80 characters.
func executionName(ref group.Ref, now time.Time) string {
	return fmt.Sprintf("%.22s-%.26s-%s-%s", ref.Cluster, ref.Name, now.UTC().Format("20060102T150405"), group.ShortHash(ref, now.UnixNano()))
}
