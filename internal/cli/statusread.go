package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/nodetend/nodetend/internal/cli/account"
	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/observe"
	"github.com/nodetend/nodetend/internal/plan"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
	"github.com/nodetend/nodetend/internal/status"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// readStatuses reads the groups that a target means. unread is as for eachGroup. With no explainer it looks for no causes.
func readStatuses(ctx context.Context, acct *account.Account, target group.Ref, e *explainer) (statuses []status.Group, unread, err error) {
	statuses = []status.Group{}
	unread, err = eachGroup(ctx, acct, target, nil, func(view *observe.View, s plan.Snapshot) error {
		g, err := readStatus(ctx, acct, view, s, e)
		if err == nil {
			statuses = append(statuses, g)
		}
		return err
	}, func(ref group.Ref, why string) { statuses = append(statuses, status.Unread(ref, why)) })
	return statuses, unread, err
}

func readStatus(ctx context.Context, acct *account.Account, view *observe.View, s plan.Snapshot, e *explainer) (status.Group, error) {
	decided, err := account.Decide(ctx, view, s, nil)
	if err != nil {
		return status.Group{}, err
	}
	g := status.Of(s, decided.Action)
	if e != nil {
		asksCluster := decided.Step == machine.Inspect || decided.Pending.Why.Is(condition.Undrainable)
		if asksCluster && decided.Pending.Next != "" && !s.State.Working() {
			e.checkAgain(ctx, view, s, &g)
		}
		if err := e.explain(ctx, s, &g); err != nil {
			return g, err
		}
	}
	pointer, err := acct.Recommended(ctx, g.Channel)
	g.Offer(pointer.Name)
	if err != nil || acct.Store == nil {
		return g, err
	}
	stored, err := view.Fleet(ctx)
	if err != nil {
		return g, err
	}
	newer := pointer.Name != "" && g.Channel.Family().Compare(pointer.Name, g.Release()) > 0
	polled := release.Same(stored.History(g.Channel).Recommended().Name, pointer.Name)
	follows := g.Follows == settings.ReleaseLatest && s.Settings.Image == "" && !s.Settings.Denies(pointer.Name)
	if g.State == status.Idle && follows && newer && !polled {
		g.State, g.Outlook = status.Waiting, decision.Pending{Next: g.Available}.Held(condition.NotPolledYet.With())
		g.Reason = g.Outlook.String()
	}
	if condition.Told(s.State.Notified.Told).Has(condition.StepFailed) && decided.Step != machine.Done && !leased(ctx, view, s.Ref) {
		g.Stop(condition.StepFailed.With("earlier", true))
	}
	const recent = 25
	notices, err := acct.Store.History(ctx, s.Ref, recent)
	g.Recall(notices)
	return g, err
}

// leased reports whether an execution has the group. The view has read that already.
func leased(ctx context.Context, view *observe.View, ref group.Ref) bool {
	record, _ := view.Record(ctx, ref)
	return record.Lease != nil
}

// An explainer makes the reads that find a cause, which the stack's sweep does without.
type explainer struct {
	acct *account.Account
	// unreachable has why a cluster could not be asked, so that its other groups do not wait for the same answer.
	unreachable map[string]string
}

func newExplainer(acct *account.Account) *explainer {
	acct.Hurry()
	return &explainer{acct, map[string]string{}}
}

func (e *explainer) explain(ctx context.Context, s plan.Snapshot, g *status.Group) error {
	from := &sources{explainer: e, ctx: ctx, ref: s.Ref}
	g.Explain(s, from)
	return from.err
}

// checkAgain asks the cluster whether an update could drain the group, since the stack keeps a no for a quarter of an hour.
// If the drain function can't be invoked, the status stays as it is.
func (e *explainer) checkAgain(ctx context.Context, view *observe.View, s plan.Snapshot, g *status.Group) {
	held := s.State.Check.Held != nil
	s.State.Check = state.ClusterCheck{}
	decided, err := account.Decide(ctx, view, s, func(ctx context.Context, order machine.Order) (machine.Outcome, error) {
		return e.inspect(ctx, s.Ref, order)
	})
	if err != nil {
		return
	}
	*g = status.Of(s, decided.Action)
	if held && g.State == status.Starting {
		g.State, g.Busy = status.Waiting, false
		g.Reason = fmt.Sprintf("What held the update to %s is gone. "+
			"nodetend will see that within 20 minutes, or at once after nodetend retry %v.", decided.Pending.Next, s.Ref)
	}
}

// inspect does not wait for a drain function that is waking or can't get through, since the rest of the status is wanted now.
func (e *explainer) inspect(ctx context.Context, ref group.Ref, order machine.Order) (machine.Outcome, error) {
	const patience = 30 * time.Second
	if e.acct.Drainer == nil {
		return machine.Outcome{}, errors.New("only a stack's drain function can look into the cluster")
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	outcome, err := e.acct.Drainer.Do(ctx, ref, machine.Inspect, order)
	if errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("the drain function gave no answer in %s", phrase.Span(patience))
	}
	return outcome, account.Explain(err)
}

// sources implements status.Sources for one group.
type sources struct {
	*explainer
	ctx context.Context
	ref group.Ref
	err error
}

func (s *sources) Activities(asg string) []group.Activity {
	activities, err := s.acct.ASG.History(asg).Since(s.ctx, time.Time{})
	s.err = cmp.Or(s.err, err)
	return activities
}

func (s *sources) Inspect(order machine.Order) (group.Inspection, string) {
	if why := s.unreachable[s.ref.Cluster]; why != "" {
		return group.Inspection{}, why
	}
	outcome, err := s.inspect(s.ctx, s.ref, order)
	if err != nil {
		s.unreachable[s.ref.Cluster] = phrase.Clause(err.Error())
	} else if outcome.Denied() {
		s.unreachable[s.ref.Cluster] = phrase.Clause(outcome.Message)
	}
	return outcome.Inspection, s.unreachable[s.ref.Cluster]
}
