package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/nodetend/nodetend/internal/cli/account"
	"github.com/nodetend/nodetend/internal/cli/audit"
	"github.com/nodetend/nodetend/internal/cli/terminal"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/notice"
	"github.com/nodetend/nodetend/internal/observe"
	"github.com/nodetend/nodetend/internal/plan"
	"github.com/nodetend/nodetend/internal/status"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

type reportFlags struct {
	since moment
	csv   bool
	sites sitesFlags
}

func (a *app) reportCommand() *cobra.Command {
	var flags reportFlags
	cmd := &cobra.Command{
		Use:   "report [CLUSTER[/GROUP]]",
		Short: "Show what each group runs, how far behind it is, and each change of its nodes",
		Long: `Show, for an auditor, what each group runs, how old that and its oldest node are, how far behind
it is and why; and each change of nodes with its times, EKS's update id, its cause and its
outcome. Changes are kept for 400 days.`,
		Example:           `  nodetend report --since 2026-01-01 --all-sites --csv >patching.csv`,
		Args:              between(0, 1),
		ValidArgsFunction: a.completeArguments(),
		RunE: func(cmd *cobra.Command, args []string) error {
			if flags.csv && a.json {
				return errors.New("expected --csv or --json, not both")
			}
			return a.report(cmd.Context(), flags, args)
		},
	}
	cmd.Flags().Var(&flags.since, "since", "leave out the changes that ended before this day, time or duration ago")
	cmd.Flags().BoolVar(&flags.csv, "csv", false, "print CSV, for a spreadsheet")
	flags.sites.add(cmd)
	return cmd
}

func (a *app) report(ctx context.Context, flags reportFlags, args []string) error {
	f, unread, err := a.readEvidence(ctx, flags, args)
	if err != nil {
		return err
	}
	r := audit.New(f.now, flags.since.from(f.now), f.groups, f.historyOf, f.changes)
	if flags.csv {
		a.out.Styled(r.CSV())
	} else {
		a.show(r, func() { a.printReport(r) })
	}
	return unread
}

func (a *app) readEvidence(ctx context.Context, flags reportFlags, args []string) (f fleet, unread, err error) {
	if flags.sites.wanted() {
		f, err = a.readSites(ctx, flags.sites, args)
		return f, f.unread, err
	}
	target, err := optionalTarget(args)
	if err != nil {
		return f, nil, err
	}
	acct, err := a.open(ctx, needStack)
	if err != nil {
		return f, nil, err
	}
	groups, unread, err := a.readWithAges(ctx, acct, target)
	if err == nil {
		f, err = localFleet(ctx, acct, groups)
	}
	if err == nil {
		f.changes, err = acct.Store.Changes(ctx, flags.since.from(f.now))
	}
	f.changes = slices.DeleteFunc(f.changes, func(n notice.Notice) bool { return !target.Covers(n.Group) })
	return f, unread, err
}

// readWithAges is readStatuses, with each group's oldest node. An identity that may not read that gets the rest.
func (a *app) readWithAges(ctx context.Context, acct *account.Account, target group.Ref) (groups []status.Group, unread, err error) {
	denied := false
	unread, err = eachGroup(ctx, acct, target, nil, func(view *observe.View, s plan.Snapshot) error {
		g, err := readStatus(ctx, acct, view, s, nil)
		if err == nil && !denied {
			g.OldestNode, err = oldestNode(ctx, acct, s)
			if account.Denied(err) {
				a.err.Say(terminal.Warning, "The oldest nodes are left out: %v.", account.Explain(err))
				denied, err = true, nil
			}
		}
		if err == nil {
			groups = append(groups, g)
		}
		return err
	}, func(ref group.Ref, why string) { groups = append(groups, status.Unread(ref, why)) })
	return groups, unread, err
}

// oldestNode looks at every node group that bears the name, since a pair's standby may have kept a node.
func oldestNode(ctx context.Context, acct *account.Account, s plan.Snapshot) (time.Time, error) {
	var ids []string
	for _, live := range s.Groups {
		ids = append(ids, group.IDs(live.ASG.Members())...)
	}
	machines, err := acct.EC2.Machines(ctx, ids)
	if len(machines) == 0 {
		return time.Time{}, err
	}
	return machines[0].Launched, nil
}

func (a *app) printReport(r audit.Report) {
	rows := []terminal.Row{terminal.Header("GROUP", "KUBERNETES", "RUNS", "AGE", "OLDEST NODE", "BEHIND", "WHY")}
	for _, g := range r.Groups {
		old, oldest, behind := none, none, terminal.Quiet.Text(none)
		if !g.OldestNode.IsZero() {
			oldest = age(r.Generated, g.OldestNode)
		}
		if !g.Published.IsZero() {
			old = age(r.Generated, g.Published)
		}
		switch {
		case g.ReleasesBehind == nil:
		case *g.ReleasesBehind > 0:
			behind = terminal.Warning.Textf("%s, %s", phrase.Count(*g.ReleasesBehind, "release"), age(r.Generated, g.BehindSince))
		default:
			behind = terminal.Good.Text("no")
		}
		rows = append(rows, terminal.Row{
			terminal.Strong.Text(g.Group.String()), terminal.Normal.Text(cmp.Or(g.Kubernetes, none)), terminal.Normal.Text(cmp.Or(g.Running, none)),
			terminal.Normal.Text(old), terminal.Normal.Text(oldest), behind, terminal.Normal.Text(cmp.Or(g.Why, none)),
		})
	}
	a.out.Table(rows...)
	a.out.Blank()
	if len(r.Changes) == 0 {
		a.out.Say(terminal.Normal, "No change of nodes is on record for that time.")
		return
	}
	rows = []terminal.Row{terminal.Header("BEGAN (UTC)", "GROUP", "CAUSE", "OUTCOME", "CHANGE")}
	for _, c := range r.Changes {
		outcome := terminal.Bad
		if c.Outcome == notice.Finished || c.Outcome == audit.Running {
			outcome = terminal.Good
		}
		rows = append(rows, terminal.Row{
			terminal.Quiet.Text(c.Began.UTC().Format("2006-01-02 15:04")), terminal.Strong.Text(c.Group.String()),
			terminal.Normal.Text(string(c.Cause)),
			outcome.Text(string(c.Outcome)), terminal.Normal.Text(describeChange(c.NodeChange)),
		})
	}
	a.out.Table(rows...)
}

func describeChange(c notice.NodeChange) string {
	parts := []string{fmt.Sprintf("%s to %s", cmp.Or(c.From, "its nodes"), cmp.Or(c.To, "new ones"))}
	if c.Kubernetes != "" {
		parts = append(parts, fmt.Sprintf("Kubernetes %s to %s", c.FromKubernetes, c.Kubernetes))
	}
	if !c.Ended.IsZero() {
		parts = append(parts, "in "+phrase.Span(c.Ended.Sub(c.Began).Round(time.Second)))
	}
	if c.UpdateID != "" {
		parts = append(parts, "EKS update "+c.UpdateID)
	}
	return strings.Join(parts, ", ")
}
