package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/nodetend/nodetend/internal/cli/account"
	"github.com/nodetend/nodetend/internal/cli/terminal"
	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/plan"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
	"github.com/nodetend/nodetend/internal/status"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

type retryFlags struct {
	yes, keepNodes bool
	timeout        duration
}

// retried is the output of retry.
type retried struct {
	Group group.Ref `json:"group"`
	// Retries has a sentence on each thing that is tried again. Taken is set once the stack has the request.
	Retries []string `json:"retries"`
	Taken   bool     `json:"taken"`
	Reason  string   `json:"reason,omitempty"`
	// Status is the group's afterwards.
	Status *status.Group `json:"status,omitempty"`

	// asksFirst is set if more nodes would go, or with less care, than anyone has agreed to.
	asksFirst bool
}

func (a *app) retryCommand() *cobra.Command {
	flags := retryFlags{timeout: duration(10 * time.Minute)}
	cmd := &cobra.Command{
		Use:   "retry CLUSTER/GROUP",
		Short: "Give a failed update, or a drain that was given up, fresh tries",
		Long: `Give a failed update fresh tries, try again a drain or an undo that was given up, and ask
the cluster again about a budget that holds an update. A pause, a window and every other
gate still hold. With drain on, the extra nodes of a failed update are drained away first.
No setting changes. The exit status is 1 if there is nothing to retry.`,
		Example:           `  nodetend retry prod/web`,
		Args:              between(1, 1),
		ValidArgsFunction: a.completeArguments(),
		RunE: func(cmd *cobra.Command, args []string) error {
			ref, err := oneGroup(args[0])
			if err != nil {
				return err
			}
			return a.retry(cmd.Context(), flags, ref)
		},
	}
	cmd.Flags().BoolVar(&flags.keepNodes, "keep-nodes", false, "accept the extra nodes that an update has left as the group's own")
	cmd.Flags().BoolVarP(&flags.yes, "yes", "y", false, "do not ask before removing nodes")
	cmd.Flags().Var(&flags.timeout, "timeout", "stop waiting for the stack to take the request after this long; 0 never does")
	return cmd
}

func (a *app) retry(ctx context.Context, flags retryFlags, ref group.Ref) error {
	acct, err := a.open(ctx, needStack)
	if err != nil {
		return err
	}
	view := acct.NewView()
	s, err := acct.Find(ctx, view, ref)
	if err != nil {
		return err
	}
	decision, err := account.Decide(ctx, view, s, nil)
	if err != nil {
		return err
	}
	r := planRetry(s, decision.Action, flags.keepNodes)
	if len(r.Retries) == 0 {
		r.Reason = "Nothing is retried: " + whyNoRetry(s, decision.Action) + "."
		// An earlier retry was interrupted before it could tidy up.
		if request := s.Settings.Source(settings.Retry); request.Name != "" && s.State.History.Took(request) {
			a.deleteRequest(ctx, acct, request.Name)
		}
		return a.endRetry(ctx, acct, r)
	}
	for _, sentence := range r.Retries {
		a.talk().Say(terminal.Normal, "%s", sentence)
	}
	if r.asksFirst {
		if err := a.confirm(flags.yes, fmt.Sprintf("Remove nodes from %v?", ref)); err != nil {
			return err
		}
	}
	if r.Taken, err = a.request(ctx, acct, s, flags); err != nil {
		return err
	}
	if !r.Taken {
		r.Reason = fmt.Sprintf("nodetend has not taken the retry after %v. It stays asked for; nodetend doctor checks the stack.", &flags.timeout)
	}
	return a.endRetry(ctx, acct, r)
}

// planRetry says what the rules will make of a retry. action is the decision without it.
func planRetry(s plan.Snapshot, action plan.Action, keepNodes bool) retried {
	r := retried{Group: s.Ref, Retries: []string{}}
	if s.State.Operation != nil {
		return r
	}
	say := func(format string, args ...any) { r.Retries = append(r.Retries, fmt.Sprintf(format, args...)) }
	live, _ := s.Subject()
	pending, after, desired := action.Pending, action.State, live.ASG.Sizes.Desired
	if op := s.State.Parked; op != nil && op.Phase == state.Deferred {
		say("The undo of the update to %s is tried again.", op.Change.To)
	}
	tries := after.History.TriesAt(pending.Change.Goal)
	switch {
	case pending.Why.Is(condition.Denied):
	case tries.Counted() > 0:
		say("The update to %s gets %d fresh tries.", pending.Next, state.MostTries)
	case pending.Why.Is(condition.NotOffered, condition.PinNotOffered):
		say("EKS is asked again for %s.", pending.Next)
	case s.State.Check.Held != nil && pending.Next != "":
		say("The cluster is asked again whether the nodes can be drained for %s.", pending.Next)
	}
	if after.History.TheirFailure != nil && len(after.History.Partial.Nodes(live.ASG)) == 0 {
		say("The failure of someone else's update is dismissed. That update is not started again.")
	}
	if cut := after.Ledger.GivenUp; cut != nil {
		say("The scale-in from %d to %s is tried again. %s", desired, phrase.Count(cut.Nodes(), "node"), drainWarning(s.Settings))
		r.asksFirst = !s.Settings.Drain || desired > cut.From
	}
	left := after.Leftover.Nodes
	switch {
	case left == nil:
	case keepNodes:
		say("The group keeps its %s, although %d came with an update.", phrase.Count(desired, "node"), desired-left.Wanted)
	case s.Settings.Drain && after.Ledger.GivenUp == nil && !after.Ledger.Waiting():
		say("The extra nodes of an update are drained and removed, which takes the group from %d to %d.",
			desired, max(left.Wanted, live.ASG.Sizes.Min))
		r.asksFirst = desired > left.Desired
	}
	return r
}

func whyNoRetry(s plan.Snapshot, action plan.Action) string {
	switch {
	case s.State.Operation != nil:
		return "work is under way, and has not been given up"
	case !s.Settings.Enroll:
		return "the group is not enrolled"
	case action.State.History.TriesAt(action.Pending.Change.Goal).RetryNow:
		return "the update has fresh tries already"
	}
	return "no update that is still wanted has failed, and no drain has been given up"
}

// request writes the parameter, which wakes the group as any edit does, and deletes it once the stack has taken it.
// If this is interrupted the parameter stays, is taken all the same, and means nothing afterwards.
func (a *app) request(ctx context.Context, acct *account.Account, before plan.Snapshot, flags retryFlags) (taken bool, err error) {
	name, value := settings.ParameterName(acct.Root, before.Ref, settings.Retry), settings.RetryNow
	if flags.keepNodes {
		value = settings.RetryKeepNodes
	}
	version, err := acct.Writer.Put(ctx, name, value)
	if err != nil {
		return false, err
	}
	a.talk().Say(terminal.Quiet, "Asked. Waiting for nodetend to take it, which it does even if you interrupt this.")
	taken, err = follow(ctx, acct, before.Ref, time.Duration(flags.timeout), func(g reading) (bool, error) {
		request, history := g.Settings.Source(settings.Retry), &g.State.History
		if request.Name == "" {
			return history.Retried != before.State.History.Retried, nil // Someone else's retry may have deleted it.
		}
		// Parameter Store's reads may lag.
		return request.Version >= version && history.Took(request), nil
	})
	if taken {
		a.deleteRequest(ctx, acct, name)
	}
	return taken, err
}

func (a *app) deleteRequest(ctx context.Context, acct *account.Account, name string) {
	if _, err := acct.Writer.Delete(ctx, name); err != nil {
		a.err.Say(terminal.Warning, "%s stays, and has no more effect: %v.", name, account.Explain(err))
	}
}

// endRetry shows the group's status, which says what happens next or what still holds it.
func (a *app) endRetry(ctx context.Context, acct *account.Account, r retried) error {
	statuses, _, err := readStatuses(ctx, acct, r.Group, newExplainer(acct))
	if err == nil {
		r.Status = &statuses[0]
	} else {
		a.err.Say(terminal.Warning, "The group could not be read again: %v.", account.Explain(err))
	}
	a.show(r, func() {
		switch {
		case !r.Taken:
			a.out.Say(terminal.Warning, "%s", r.Reason)
		case r.Status != nil && !r.Status.Busy:
			a.out.Say(terminal.Good, "Taken. Nothing is under way now.")
		default:
			a.out.Say(terminal.Good, "Taken. nodetend watch %v follows it.", r.Group)
		}
		if g := r.Status; g != nil {
			g.Problem = nil
			a.out.Blank()
			a.out.Table(terminal.Row{terminal.Strong.Text(g.Group.String()), stateTone(*g).Text(g.State)})
			a.out.Table(detailFields(*g, acct.Now())...)
		}
	})
	if !r.Taken {
		return errFailed
	}
	return nil
}
