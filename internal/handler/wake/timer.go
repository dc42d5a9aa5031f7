package wake

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/model/moment"
	"github.com/nodetend/nodetend/internal/store"
)

// A timer serves all the groups of a cluster that are due at one time. It holds no lease, so edits need not wait for it.
type timer struct {
	cluster string
	at      time.Time
}

func (b *Batch) setTimers(ctx context.Context) (err error) {
	var timers []timer
	due := map[timer]store.Due{}
	earliest := b.client.now().Add(shortest)
	for _, d := range b.deadlines {
		at := moment.Latest(d.at, earliest)
		t := timer{d.ref.Cluster, at.Add(grain - 1).Truncate(grain).UTC()}
		if due[t] == nil {
			timers, due[t] = append(timers, t), store.Due{}
		}
		due[t][d.ref.Name] = d.match
	}
	for _, t := range timers {
		err = errors.Join(err, b.client.setTimer(ctx, t, due[t]))
	}
	return err
}

func (c *Client) setTimer(ctx context.Context, t timer, due store.Due) error {
	if err := c.store.AddDue(ctx, t.cluster, t.at, due); err != nil {
		return err
	}
	// Step Functions starts no second execution with the same name.
	name := fmt.Sprintf("%.40s-timer-%s-%s", t.cluster, t.at.Format("20060102T150405"), group.ShortHash(t.cluster, t.at.Unix()))
	input, err := machine.Payload{Group: group.ClusterScope(t.cluster), Owner: name, WakeAt: t.at, Listed: true}.Input()
	if err != nil {
		return err
	}
	return c.executions.Start(ctx, name, input)
}
