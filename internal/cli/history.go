package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/nodetend/nodetend/internal/cli/account"
	"github.com/nodetend/nodetend/internal/cli/terminal"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/notice"
	"github.com/nodetend/nodetend/internal/observe"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/store"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

func (a *app) historyCommand() *cobra.Command {
	var filter store.Filter
	var since moment
	var types []string
	cmd := &cobra.Command{
		Use:   "history [CLUSTER[/GROUP]]",
		Short: "Show past notices, and changes of settings",
		Long: `Show the latest notices of the fleet, a cluster or a group, oldest first, with the changes of
the settings that reach it. Notices are kept for 90 days, and changes of settings for 400.`,
		Example:           `  nodetend history prod --since 7d --type update-failed,setting-changed`,
		Args:              between(0, 1),
		ValidArgsFunction: a.completeArguments(),
		RunE: func(cmd *cobra.Command, args []string) error {
			target, err := optionalTarget(args)
			if err != nil {
				return err
			}
			if filter.Limit < 1 {
				return fmt.Errorf("--limit is %d: expected at least 1", filter.Limit)
			} else if cmd.Flags().Changed("since") && !cmd.Flags().Changed("limit") {
				filter.Limit = many
			}
			if filter.Types, err = noticeTypes(types); err != nil {
				return err
			}
			return a.history(cmd.Context(), target, filter, since)
		},
	}
	cmd.Flags().IntVarP(&filter.Limit, "limit", "n", 20, "the most notices to show; with --since, all unless this is given")
	cmd.Flags().Var(&since, "since", "leave out what came before this day, time or duration ago")
	cmd.Flags().StringSliceVar(&types, "type", nil, "show only these `types`, such as update-failed or \"Update Failed\"")
	return cmd
}

// noticeTypes reads types in any letter case, with spaces, dashes or nothing between their words.
func noticeTypes(names []string) (types []notice.Type, err error) {
	bare := func(name string) string {
		return strings.NewReplacer(" ", "", "-", "", "_", "").Replace(strings.ToLower(settings.Clean(name)))
	}
	for _, name := range names {
		i := slices.IndexFunc(notice.Types, func(kind notice.Type) bool { return bare(string(kind)) == bare(name) })
		if i < 0 {
			all := make([]string, len(notice.Types))
			for i, kind := range notice.Types {
				all[i] = string(kind)
			}
			return nil, fmt.Errorf("--type is %s: expected one of %s", phrase.Quote(name), strings.Join(all, ", "))
		}
		types = append(types, notice.Types[i])
	}
	return types, nil
}

func (a *app) history(ctx context.Context, target group.Ref, filter store.Filter, since moment) error {
	acct, err := a.open(ctx, needStack)
	if err != nil {
		return err
	}
	filter.Since = since.from(acct.Now())
	view, refs := acct.NewView(), []group.Ref{target, group.ClusterScope(target.Cluster), group.Fleet}
	if target.IsScope() {
		if err := account.Prefetch(ctx, view, target); err != nil {
			return err
		}
		members, err := account.Members(ctx, view)
		if err != nil {
			return err
		}
		refs = append(refs, members...)
	}
	slices.SortFunc(refs, group.Ref.Compare)
	notices := []notice.Notice{}
	for _, ref := range slices.Compact(refs) {
		edits, err := readEdits(ctx, acct, view, ref, filter)
		var own []notice.Notice
		if err == nil && target.Covers(ref) {
			own, err = acct.Store.Search(ctx, ref, filter)
		}
		if err != nil {
			return err
		}
		notices = slices.Concat(notices, edits, own)
	}
	// A group that is gone still has its history. With none, the name may be mistyped.
	if !slices.ContainsFunc(notices, func(n notice.Notice) bool { return target.Covers(n.Group) }) {
		if _, err := acct.Groups(ctx, view, target); err != nil {
			return err
		}
		if _, err := acct.Find(ctx, view, target); err != nil {
			return err
		}
	}
	slices.SortStableFunc(notices, func(a, b notice.Notice) int { return a.Time.Compare(b.Time) })
	notices = append([]notice.Notice{}, notices[max(len(notices)-filter.Limit, 0):]...)
	a.show(notices, func() { a.printHistory(notices, target.IsScope()) })
	return nil
}

// readEdits reads the changes of one level's settings. Each parameter's last write is known even if its event was lost.
func readEdits(
	ctx context.Context, acct *account.Account, view *observe.View, level group.Ref, filter store.Filter,
) ([]notice.Notice, error) {
	if !filter.Admits(notice.SettingChanged) {
		return nil, nil
	}
	edits, err := acct.Store.Edits(ctx, level, filter)
	if err != nil {
		return nil, err
	}
	s, err := view.Settings(ctx, level)
	for _, p := range s.Own {
		last := p.Written(level)
		if !p.Modified.Before(filter.Since) && !slices.ContainsFunc(edits, func(n notice.Notice) bool { return n.ID == last.ID }) {
			edits = append(edits, last)
		}
	}
	return edits, err
}

func (a *app) printHistory(notices []notice.Notice, several bool) {
	if len(notices) == 0 {
		a.out.Say(terminal.Normal, "There are no notices.")
		return
	}
	rows := []terminal.Row{terminal.Header("TIME (UTC)", "NOTICE", "MESSAGE")}
	for _, n := range notices {
		message := n.Message
		if several && n.Group != group.Fleet && n.Edit == nil {
			message = n.Group.String() + ": " + message
		}
		rows = append(rows, terminal.Row{
			terminal.Quiet.Text(n.Time.UTC().Format(time.DateTime)), noticeTone(n).Text(string(n.Type)), terminal.Normal.Text(message),
		})
	}
	a.out.Table(rows...)
}
