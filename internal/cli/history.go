package cli

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/nodetend/nodetend/internal/cli/account"
	"github.com/nodetend/nodetend/internal/cli/page"
	"github.com/nodetend/nodetend/internal/group"
	"github.com/nodetend/nodetend/internal/notice"
)

func (a *app) historyCommand() *cobra.Command {
	var limit int
	cmd := &cobra.Command{
		Use:               "history [CLUSTER[/GROUP]]",
		Short:             "Show past notices",
		Long:              `Show the latest notices of the fleet, a cluster or a group, oldest first. They are kept for 90 days.`,
		Args:              between(0, 1),
		ValidArgsFunction: a.completeArguments(),
		RunE: func(cmd *cobra.Command, args []string) error {
			target, err := optionalTarget(args)
			if err != nil {
				return err
			}
			if limit < 1 {
				return fmt.Errorf("--limit is %d: expected at least 1", limit)
			}
			return a.history(cmd.Context(), target, limit)
		},
	}
	cmd.Flags().IntVarP(&limit, "limit", "n", 20, "the most notices to show")
	return cmd
}

func (a *app) history(ctx context.Context, target group.Ref, limit int) error {
	acct, err := a.open(ctx, needStack)
	if err != nil {
		return err
	}
	look, refs := acct.Look(), []group.Ref{target}
	if target.IsScope() {
		if err := account.Prefetch(ctx, look, target); err != nil {
			return err
		}
		members, err := account.Members(ctx, look)
		if err != nil {
			return err
		}
		refs = append(refs, slices.DeleteFunc(members, func(ref group.Ref) bool { return ref == target })...)
	}
	notices := []notice.Notice{}
	for _, ref := range refs {
		more, err := acct.Store.History(ctx, ref, limit)
		if err != nil {
			return err
		}
		notices = append(notices, more...)
	}
	// A group that is gone still has its history. With none, the name may be mistyped.
	if len(notices) == 0 {
		if _, err := acct.Groups(ctx, look, target); err != nil {
			return err
		}
		if _, err := acct.Find(ctx, look, target); err != nil {
			return err
		}
	}
	slices.SortStableFunc(notices, func(a, b notice.Notice) int { return a.Time.Compare(b.Time) })
	notices = notices[max(len(notices)-limit, 0):]
	a.show(notices, func() { a.printHistory(notices, target.IsScope()) })
	return nil
}

func (a *app) printHistory(notices []notice.Notice, several bool) {
	if len(notices) == 0 {
		a.out.Say(page.Normal, "There are no notices.")
		return
	}
	rows := []page.Row{page.Header("TIME (UTC)", "NOTICE", "MESSAGE")}
	for _, n := range notices {
		message := n.Message
		if several && n.Group != group.Fleet {
			message = n.Group.String() + ": " + message
		}
		rows = append(rows, page.Row{
			page.Quiet.Text(n.Time.UTC().Format(time.DateTime)), noticeTone(n).Text(string(n.Type)), page.Normal.Text(message),
		})
	}
	a.out.Table(rows...)
}
