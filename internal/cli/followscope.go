package cli

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/cli/account"
	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/observe"
	"github.com/nodetend/nodetend/internal/plan"
	"github.com/nodetend/nodetend/internal/status/phase"
)

// These keep a follower to a few calls a second, however many groups there are.
const (
	// betweenGroups follows each read of a group that has work.
	betweenGroups = 2 * time.Second
	// A read of every group is followed by at least betweenFullReads, and by fullReadCost for each of them.
	betweenFullReads = 30 * time.Second
	fullReadCost     = 200 * time.Millisecond
	// A read of the table is followed by tableCost for each group.
	tableCost = 20 * time.Millisecond
)

// A scopeFollower follows the work in a cluster or the fleet. It reads in turn the groups that have some, and learns of
// others from the table. Only when there are none does it read every group, to see whether any is about to start.
type scopeFollower struct {
	acct   *account.Account
	scope  group.Ref
	handle func(reading) error

	followed map[group.Ref]bool
	matches  map[group.Ref]group.Match
	// round are the followed groups that have yet to have their turn.
	round  []group.Ref
	groups int
	// ended has the changes that have been seen to end since began.
	ended               map[string]bool
	began, nextFullRead time.Time
	// unread is as for eachGroup, from the last full read.
	unread error
}

// followScope reads the groups of a scope that have work until none has, and reports whether that was within the timeout.
func followScope(ctx context.Context, acct *account.Account, scope group.Ref, timeout time.Duration, handle func(reading) error,
) (inTime bool, unread, err error) {
	f := &scopeFollower{
		acct: acct, scope: scope, handle: handle,
		followed: map[group.Ref]bool{}, matches: map[group.Ref]group.Match{}, ended: map[string]bool{},
	}
	inTime, err = poll(ctx, acct, timeout, func() (time.Duration, error) { return f.step(ctx) })
	return inTime, f.unread, err
}

// step returns the pause before the next, or 0 at the end.
func (f *scopeFollower) step(ctx context.Context) (time.Duration, error) {
	if len(f.round) == 0 {
		if done, err := f.beginRound(ctx); done || err != nil {
			return 0, err
		}
	}
	if len(f.round) > 0 {
		if err := f.readGroup(ctx, f.round[0]); err != nil {
			return 0, err
		}
		f.round = f.round[1:]
	}
	if len(f.round) > 0 {
		return betweenGroups, nil
	}
	return max(pollEvery, time.Duration(f.groups)*tableCost), nil
}

func (f *scopeFollower) beginRound(ctx context.Context) (done bool, err error) {
	if !f.began.IsZero() {
		if err := f.readTable(ctx); err != nil {
			return false, err
		}
	}
	if len(f.followed) == 0 && !f.acct.Now().Before(f.nextFullRead) {
		if busy, err := f.readAll(ctx); !busy || err != nil {
			return true, err
		}
	}
	f.round = slices.SortedFunc(maps.Keys(f.followed), group.Ref.Compare)
	return false, nil
}

// readAll reads every group, and reports whether any has work or is about to.
func (f *scopeFollower) readAll(ctx context.Context) (busy bool, err error) {
	f.groups = 0
	f.unread, err = eachGroup(ctx, f.acct, f.scope, nil, func(view *observe.View, s plan.Snapshot) error {
		f.groups++
		f.matches[s.Ref] = view.Match(s.Ref)
		if working(ctx, reading{s, view}) {
			f.followed[s.Ref], busy = true, true
		}
		if busy || f.acct.Stack == nil {
			return nil
		}
		decision, err := account.Decide(ctx, view, s, nil)
		busy = err == nil && aboutToStart(decision)
		return err
	}, func(group.Ref, string) {})
	if err == nil && f.began.IsZero() {
		f.began = f.acct.Now()
	}
	f.nextFullRead = f.acct.Now().Add(max(betweenFullReads, time.Duration(f.groups)*fullReadCost))
	return busy, err
}

// readTable finds the groups that an execution has taken up, and those whose change began and ended between two rounds.
func (f *scopeFollower) readTable(ctx context.Context) error {
	if f.acct.Store == nil {
		return nil
	}
	cluster := f.scope.Cluster
	if f.scope == group.Fleet {
		cluster = ""
	}
	records, err := f.acct.Store.Groups(ctx, cluster)
	if err != nil {
		return err
	}
	for ref, record := range records.Groups {
		if record.Lease != nil && record.Err == nil && !ref.IsScope() {
			f.followed[ref] = true
		}
	}
	changes, err := f.acct.Store.Changes(ctx, f.began)
	for _, n := range changes {
		if f.scope.Covers(n.Group) && !f.ended[n.ID] {
			f.followed[n.Group], f.ended[n.ID] = true, true
		}
	}
	return err
}

func (f *scopeFollower) readGroup(ctx context.Context, ref group.Ref) error {
	view := f.acct.NewView()
	view.Assume(ref, f.matches[ref])
	s, err := f.acct.Snapshot(ctx, view, ref)
	if err != nil {
		return err
	}
	g := reading{s, view}
	if err := f.handle(g); err != nil {
		return err
	}
	f.matches[ref] = view.Match(ref)
	if !working(ctx, g) {
		delete(f.followed, ref)
	}
	return nil
}

// working reports whether a group has work under way, with no decision about it.
func working(ctx context.Context, g reading) bool {
	live, _ := g.Subject()
	// A replacement whose old group EKS could not delete keeps its phase until someone does that by hand.
	underWay := phase.Of(g.Snapshot, live, "").Phase != "" && live.Nodegroup.Status != group.DeleteFailed
	return underWay || len(g.State.Notified.Pending) > 0 || leased(ctx, g.view, g.Ref)
}

// aboutToStart reports whether a decision is for more than to ask again a cluster that has refused a drain.
func aboutToStart(decided account.Decision) bool {
	asksAgain := decided.Step == machine.Inspect && decided.Pending.Why.Is(condition.Undrainable)
	return decided.Step != machine.Done && !asksAgain
}
