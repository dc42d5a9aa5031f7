// Package wake has groups read again before the next sweep would. A deadline gets a timer, which is an execution that only waits.
// A slot that comes free, or a leader that changes its release, gets a sweep of the clusters that may be waiting for it.
package wake

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/cloud/executions"
	"github.com/nodetend/nodetend/internal/cloud/queue"
	"github.com/nodetend/nodetend/internal/handler"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/plan"
	"github.com/nodetend/nodetend/internal/state"
	"github.com/nodetend/nodetend/internal/store"
)

const (
	// grain is what deadlines are rounded up to, so that close ones share a timer.
	grain = 10 * time.Second
	// shortest keeps a timer from running out before its groups are listed.
	shortest = 2 * time.Second
	// mostRequests is how many clusters may go ahead of the sweep for one leader. More get a sweep of the fleet.
	mostRequests = 5
)

// Client sets timers and requests sweeps.
type Client struct {
	store      *store.Store
	executions *executions.Client
	queue      *queue.Client
	now        func() time.Time
	every      time.Duration
}

// New returns a Client.
func New(rt handler.Runtime) *Client {
	return &Client{
		store: store.New(rt.AWS, rt.Table()), executions: executions.New(rt.AWS, rt.StateMachine()),
		queue: queue.New(rt.AWS, rt.Getenv("NODETEND_SWEEP_QUEUE")), now: rt.Now, every: rt.Sweeps().Every,
	}
}

// Batch gathers what some decisions need, so that a cluster's groups share the calls.
type Batch struct {
	client *Client
	// Lag is how long the cluster waits its turn in a sweep.
	Lag time.Duration

	deadlines []deadline
	followers []follower
	// freed are the clusters in which a slot has come free or a build has been tried.
	// moved are those in which a group has changed its release.
	freed, moved []string
}

type deadline struct {
	ref   group.Ref
	at    time.Time
	match group.Match
}

type follower struct{ leader, cluster string }

// NewBatch returns an empty Batch.
func (c *Client) NewBatch() *Batch { return &Batch{client: c} }

// At has a group read at a time. One that is far off is left to later sweeps, of which two can set it, in case one fails.
func (b *Batch) At(ref group.Ref, at time.Time, match group.Match) {
	near := at.Sub(b.client.now()) <= 2*(b.client.every+b.Lag)
	if near && !at.IsZero() && !ref.IsScope() {
		b.deadlines = append(b.deadlines, deadline{ref, at, match})
	}
}

// Idle is for a decision that leaves its group with no execution. It notes what the group waits for.
func (b *Batch) Idle(s plan.Snapshot, action plan.Action, match group.Match) {
	b.At(s.Ref, action.Wake, match)
	if action.Pending.Why == nil {
		return
	}
	for _, leader := range s.Settings.After {
		f := follower{leader.Cluster, s.Ref.Cluster}
		if leader.Site == "" && !slices.Contains(b.followers, f) {
			b.followers = append(b.followers, f)
		}
	}
}

// Changed is for a decision that is stored. It notes what other groups may have been waiting for.
func (b *Batch) Changed(ref group.Ref, before, after *state.State) {
	ended := before.Operation.HoldsSlot() && !after.Operation.HoldsSlot()
	freedEarly := !before.Operation.SlotFreed() && after.Operation.SlotFreed()
	tried := !slices.EqualFunc(before.History.Trials(), after.History.Trials(), func(a, b state.Trial) bool { return a.From.Equal(b.From) })
	if ended || freedEarly || tried {
		b.freed = append(b.freed, ref.Cluster)
	}
	was, is := before.Baseline.Current(), after.Baseline.Current()
	differs := was.Release != is.Release || !was.Since.Equal(is.Since)
	if differs && len(before.Baseline.Periods) > 0 {
		b.moved = append(b.moved, ref.Cluster)
	}
}

// Send makes the calls, and empties the batch. A sweep makes up for any that fails.
func (b *Batch) Send(ctx context.Context) error {
	err := errors.Join(b.setTimers(ctx), b.requestSweeps(ctx))
	for _, f := range b.followers {
		err = errors.Join(err, b.client.store.AddFollower(ctx, f.leader, f.cluster, b.client.now()))
	}
	*b = Batch{client: b.client, Lag: b.Lag}
	return err
}

func (b *Batch) requestSweeps(ctx context.Context) (failure error) {
	clusters := b.freed
	for _, leader := range distinct(b.moved) {
		followers, err := b.client.store.Followers(ctx, leader)
		clusters, failure = append(clusters, followers...), errors.Join(failure, err)
	}
	clusters = distinct(clusters)
	if len(clusters) > mostRequests {
		return errors.Join(failure, b.client.RequestSweep(ctx, group.Fleet))
	}
	for _, cluster := range clusters {
		failure = errors.Join(failure, b.client.RequestSweep(ctx, group.ClusterScope(cluster)))
	}
	return failure
}

func distinct(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }
