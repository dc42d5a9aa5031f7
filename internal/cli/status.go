package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/nodetend/nodetend/internal/cli/account"
	"github.com/nodetend/nodetend/internal/cli/page"
	"github.com/nodetend/nodetend/internal/group"
	"github.com/nodetend/nodetend/internal/notice"
	"github.com/nodetend/nodetend/internal/observe"
	"github.com/nodetend/nodetend/internal/prose"
	"github.com/nodetend/nodetend/internal/rules"
	"github.com/nodetend/nodetend/internal/rules/change"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/status"
	"github.com/nodetend/nodetend/internal/status/phase"
)

func (a *app) statusCommand() *cobra.Command {
	var sites sitesFlags
	cmd := &cobra.Command{
		Use:   "status [CLUSTER[/GROUP]]",
		Short: "Show sizes, releases, what is happening and the last problem",
		Long: `Show the groups that nodetend looks after, all the groups of one cluster, or one group
in full. For each: the sizes asked for and live, the release running and available,
what is happening or what it waits for, and the last problem.`,
		Args:              between(0, 1),
		ValidArgsFunction: a.completeArguments(),
		RunE: func(cmd *cobra.Command, args []string) error {
			if sites.wanted() {
				return a.statusOfSites(cmd.Context(), sites, args)
			}
			target, err := optionalTarget(args)
			if err != nil {
				return err
			}
			return a.status(cmd.Context(), target)
		},
	}
	sites.add(cmd)
	return cmd
}

func (a *app) status(ctx context.Context, target group.Ref) error {
	acct, err := a.open(ctx, needRoot)
	if err != nil {
		return err
	}
	statuses, unread, err := readStatuses(ctx, acct, target)
	if err != nil {
		return err
	}
	a.show(statuses, func() {
		if target.IsScope() {
			a.printStatuses(statuses, acct.Now())
		} else {
			a.printStatus(statuses[0], acct.Now())
		}
	})
	return unread
}

func (a *app) statusOfSites(ctx context.Context, sites sitesFlags, args []string) error {
	f, err := a.readSites(ctx, sites, args)
	if err != nil {
		return err
	}
	a.show(f.groups, func() { a.printStatuses(f.groups, f.now) })
	return f.unread
}

// readStatuses reads the groups that a target means. unread is as for eachGroup.
func readStatuses(ctx context.Context, acct *account.Account, target group.Ref) (statuses []status.Group, unread, err error) {
	statuses = []status.Group{}
	unread, err = eachGroup(ctx, acct, target, nil, func(look *observe.Look, s rules.Snapshot) error {
		g, err := readStatus(ctx, acct, look, s)
		if err == nil {
			statuses = append(statuses, g)
		}
		return err
	}, func(ref group.Ref, why string) {
		statuses = append(statuses, status.Group{Group: ref, State: status.Unreadable, Reason: why})
	})
	return statuses, unread, err
}

func readStatus(ctx context.Context, acct *account.Account, look *observe.Look, s rules.Snapshot) (status.Group, error) {
	decision, err := account.Decide(ctx, look, s, nil)
	if err != nil {
		return status.Group{}, err
	}
	g := status.Of(s, decision.Action)
	pointer, err := acct.Recommended(ctx, g.Channel)
	if g.Available = pointer.Name; err != nil || acct.Store == nil {
		return g, err
	}
	if g.State == status.Idle && g.Follows == settings.ReleaseLatest && g.Channel.Family().Compare(pointer.Name, g.Running) > 0 {
		g.State, g.Outlook = status.Waiting, change.Pending{Next: pointer.Name, Hold: "nodetend's poll, every 15 minutes, has yet to see it"}
		g.Reason = g.Outlook.String()
	}
	const recent = 25
	notices, err := acct.Store.History(ctx, s.Ref, recent)
	if i := slices.IndexFunc(notices, func(n notice.Notice) bool { return n.NeedsPerson }); i >= 0 {
		g.Problem = &notices[i]
	}
	return g, err
}

// title names an update. It is empty for other work.
func title(c *status.Work) string {
	if c == nil || c.To == "" {
		return ""
	}
	text := fmt.Sprintf("%s to %s (%s", cmp.Or(c.From, "its present nodes"), c.To, c.Method)
	if !c.Ours {
		text += ", started by someone else"
	}
	return text + ")"
}

func replaced(p phase.Progress) string {
	if p.Total == 0 {
		return ""
	}
	return fmt.Sprintf("%d of %s replaced", p.Replaced, prose.Count(p.Total, "node"))
}

func stateTone(s status.Group) page.Tone {
	switch s.State {
	case status.Idle:
		return page.Good
	case status.Waiting, status.Paused:
		return page.Warning
	case status.Rejected, status.Degraded, status.Missing, status.Unreadable, status.Stale, string(phase.Rollback), string(phase.Undoing):
		return page.Bad
	case status.NotEnrolled:
		return page.Quiet
	}
	return page.Busy
}

func asked(s status.Group) string {
	sizes := []string{none, none, none}
	for i, size := range []*int{s.Asked.Min, s.Asked.Desired, s.Asked.Max} {
		if size != nil {
			sizes[i] = strconv.Itoa(*size)
		}
	}
	return strings.Join(sizes, "/")
}

// news are the fields that tell of work, holds and problems.
func news(s status.Group, now time.Time) (f fields) {
	f.add("Health", page.Bad, s.Trouble)
	if s.State != status.Idle && s.State != status.NotEnrolled && (s.State != status.Degraded || s.Live != nil) {
		f.add("Now", page.Normal, s.Reason)
	}
	if update := title(s.Change); update != "" {
		f.add("Update", page.Normal, strings.TrimSuffix(fmt.Sprintf("%s, %s so far; %s",
			update, age(now, s.Change.Since), replaced(s.Change.Progress)), "; "))
	}
	f.add("Next", page.Normal, outlookBeside(s.Reason, s.Outlook))
	for _, p := range s.Schedule.InForce {
		f.add("In force", page.Normal, fmt.Sprintf("%s=%s, until %s", p.Setting, p.Entry, prose.Clock(p.Until)))
	}
	if next := s.Schedule.Next; next != nil {
		f.add("Next sizes", page.Normal, changeText(*next))
	}
	for _, rejection := range s.Rejected {
		f.add("Rejected", page.Bad, rejection)
	}
	if p := s.Problem; p != nil && (p.Type != notice.GroupUnhealthy || s.Trouble == "") &&
		!slices.Contains(s.Rejected, strings.TrimSuffix(p.Message, ".")) {
		f.add("Last problem", page.Warning, age(now, p.Time)+" ago, "+noticeText(*p))
	}
	return f
}

func (a *app) printStatus(s status.Group, now time.Time) {
	a.out.Table(page.Row{page.Strong.Text(s.Group.String()), stateTone(s).Text(s.State)})
	var f fields
	if s.Nodegroup != s.Group.Name {
		f.add("Node group", page.Normal, s.Nodegroup)
	}
	f.add("Asked", page.Normal, asked(s))
	if s.Live != nil {
		f.add("Live", page.Normal, fmt.Sprintf("%v, with %s in service", s.Live, prose.Count(s.InService, "node")))
	}
	f.add("Types", page.Normal, prose.List(s.Types))
	if s.Running != "" {
		f.add("Running", page.Normal, fmt.Sprintf("%s (%s, Kubernetes %s)", s.Running, s.Channel.AMIType, s.Channel.Kubernetes))
	}
	f.add("Available", page.Normal, s.Available)
	a.out.Table(append(f, news(s, now)...)...)
}

func (a *app) printStatuses(statuses []status.Group, now time.Time) {
	if len(statuses) == 0 {
		a.out.Say(page.Normal, "No group is enrolled. nodetend status CLUSTER lists a cluster's groups, "+
			"and nodetend set CLUSTER/GROUP %s=on enrolls one.", settings.Enroll)
		return
	}
	rows := []page.Row{page.Header("GROUP", "ASKED", "LIVE", "NODES", "RUNNING", "AVAILABLE", "STATE")}
	for _, s := range statuses {
		live, nodes, available := none, none, page.Normal.Text(cmp.Or(s.Available, none))
		if s.Live != nil {
			live, nodes = s.Live.String(), strconv.Itoa(s.InService)
		}
		if s.Available != "" && s.Available == s.Running {
			available = page.Quiet.Text("same")
		}
		rows = append(rows, page.Row{
			page.Strong.Text(s.Group.String()), page.Normal.Text(asked(s)), page.Normal.Text(live), page.Normal.Text(nodes),
			page.Normal.Text(cmp.Or(s.Running, none)), available, stateTone(s).Text(s.State),
		})
	}
	a.out.Table(rows...)
	for _, s := range statuses {
		if lines := news(s, now); len(lines) > 0 {
			a.out.Blank()
			a.out.Say(page.Strong, "%v", s.Group)
			a.out.Table(lines...)
		}
	}
}
