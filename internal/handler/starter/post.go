package starter

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/store"
)

// Post tells of conditions that no rule has found. It stores their notices and the new set under the lease, as Plan would,
// and leaves the sending to an execution. If one holds the lease already, it does nothing, and the caller's next pass tries again.
func (p *Pass) Post(ctx context.Context, ref group.Ref, found *condition.Set) error {
	changes := func(record store.Record) map[string]json.RawMessage {
		after := record.State.Clone()
		found.Post(&after.Notified, ref, p.Now())
		return after.Changes(record.State)
	}
	record, err := p.View.Record(ctx, ref)
	if err != nil || record.Err != nil || len(changes(record)) == 0 {
		return err
	}
	lease, taken, err := p.take(ctx, machine.Payload{Group: ref}, "")
	if err != nil || !taken {
		return err
	}
	// Another execution may have come and gone since the view's read.
	record, err = p.Store.Group(ctx, ref)
	if err == nil {
		err = p.Store.Commit(ctx, ref, lease, store.Commit{Changes: changes(record)})
	}
	return errors.Join(err, p.executions.Start(ctx, lease.Owner, lease.Input))
}
