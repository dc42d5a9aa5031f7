package starter

import (
	"context"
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

// Check makes sure that a group's work, if it has any, is in the hands of one execution. It returns its decision, if it made one.
func (p *Pass) Check(ctx context.Context, ref group.Ref) (action plan.Action, err error) {
	err = p.Contain(ctx, ref, func() (err error) {
		action, err = p.startWork(ctx, ref)
		return err
	})
	return action, err
}

func (p *Pass) startWork(ctx context.Context, ref group.Ref) (plan.Action, error) {
	record, err := p.View.Record(ctx, ref)
	if err != nil {
		return plan.Action{}, err
	}
	if !ref.IsScope() {
		p.Summary.Groups++
	}
	if record.Lease != nil {
		return plan.Action{}, p.join(ctx, ref, *record.Lease)
	}

	snapshot, err := p.View.Snapshot(ctx, ref)
	if err != nil {
		return plan.Action{}, err
	}
	snapshot.Event = p.Event
	if p.Event.Name == "" {
		// An execution that only waited for more edits would be started for every group under the defaults.
		snapshot.Settings.Edited = time.Time{}
	}
	action, needed, err := p.View.NeedsWork(ctx, snapshot)
	switch {
	case err != nil:
	case needed:
		p.View.ExpectUpdate(snapshot, action)
		err = p.start(ctx, p.payload(ref), "")
	default:
		p.Wakes.Idle(snapshot, action, p.View.LikelyMatch(ref))
		if action.State.Differs(snapshot.State) {
			p.Wakes.Changed(ref, &snapshot.State, &action.State)
			err = p.Store.SaveBaseline(ctx, ref, record, action.State.Baseline)
		}
	}
	return action, err
}

// join leaves a group to the owner of its lease, or takes over from one that has ended.
func (p *Pass) join(ctx context.Context, ref group.Ref, lease store.Lease) error {
	if p.Edited {
		held, err := p.Store.Poke(ctx, ref, p.Event)
		if err != nil {
			return err
		}
		if !held {
			// The owner has just ended, perhaps without seeing the edit.
			return p.start(ctx, p.payload(ref), "")
		}
	}
	status, err := p.executions.Status(ctx, lease.Owner)
	switch {
	case err != nil:
		return err
	case !status.Exists:
		return p.executions.Start(ctx, lease.Owner, lease.Input)
	case status.Ended.IsZero() || p.Now().Sub(status.Ended) < LeaseTakeoverDelay:
		return nil
	}
	return p.start(ctx, p.payload(ref), lease.Owner)
}

// HandOver passes a lease on at its owner's request.
func (p *Pass) HandOver(ctx context.Context, from machine.Payload) error {
	record, err := p.View.Record(ctx, from.Group)
	switch {
	case err != nil || record.Lease == nil:
		return err
	case !record.HeldBy(from.Owner):
		// An earlier try passed it on, and may have died before it started the execution.
		return p.executions.Start(ctx, record.Lease.Owner, record.Lease.Input)
	}
	return p.start(ctx, machine.Payload{Group: from.Group, Outcome: from.Outcome, Slots: from.Slots}, from.Owner)
}

func (p *Pass) payload(ref group.Ref) machine.Payload {
	return machine.Payload{Group: ref, Match: p.View.Match(ref), Updating: p.View.Updating(ref.Cluster), Slots: p.Slots}
}

// start takes the lease, from a named owner or from nobody, and starts the execution.
// If someone else takes it first, theirs reads everything later than we did.
func (p *Pass) start(ctx context.Context, payload machine.Payload, from string) error {
	lease, taken, err := p.take(ctx, payload, from)
	if err != nil || !taken {
		return err
	}
	return p.executions.Start(ctx, lease.Owner, lease.Input)
}

func (p *Pass) take(ctx context.Context, payload machine.Payload, from string) (lease store.Lease, taken bool, err error) {
	payload.Owner = executionName(payload.Group, p.Now())
	input, err := payload.Input()
	if err != nil {
		return lease, false, err
	}
	lease = store.Lease{Owner: payload.Owner, Input: input, Event: p.Event}
	taken, err = p.Store.Take(ctx, payload.Group, lease, from)
	if taken {
		p.Summary.Started++
	}
	return lease, taken, err
}

// executionName is readable in the console, unique, and within the limit of 80 characters.
func executionName(ref group.Ref, now time.Time) string {
	return fmt.Sprintf("%.22s-%.26s-%s-%s", ref.Cluster, ref.Name, now.UTC().Format("20060102T150405"), group.ShortHash(ref, now.UnixNano()))
}
