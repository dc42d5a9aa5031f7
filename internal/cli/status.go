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
	"github.com/nodetend/nodetend/internal/cli/phase"
	"github.com/nodetend/nodetend/internal/group"
	"github.com/nodetend/nodetend/internal/machine"
	"github.com/nodetend/nodetend/internal/notice"
	"github.com/nodetend/nodetend/internal/observe"
	"github.com/nodetend/nodetend/internal/prose"
	"github.com/nodetend/nodetend/internal/release"
	"github.com/nodetend/nodetend/internal/rules"
	"github.com/nodetend/nodetend/internal/rules/change"
	"github.com/nodetend/nodetend/internal/settings"
)

// The states of a group in which no phase is under way.
const (
	stateIdle        = "idle"
	stateStarting    = "starting"
	stateWaiting     = "waiting"
	stateRejected    = "rejected"
	statePaused      = "paused"
	stateNotEnrolled = "not enrolled"
	stateMissing     = "missing"
	stateDegraded    = "degraded"
	stateUnreadable  = "unreadable"
)

// groupStatus is one group in the output of status.
type groupStatus struct {
	Group     group.Ref      `json:"group"`
	State     string         `json:"state"`
	Reason    string         `json:"reason"`
	Nodegroup string         `json:"nodegroup,omitempty"`
	ASG       string         `json:"asg,omitempty"`
	Asked     group.Resize   `json:"asked"`
	Live      *group.Sizes   `json:"live,omitempty"`
	InService int            `json:"inService"`
	Types     []string       `json:"instanceTypes,omitempty"`
	Running   string         `json:"running,omitempty"`
	Available string         `json:"available,omitempty"`
	Change    *work          `json:"change,omitempty"`
	Outlook   change.Pending `json:"outlook"`
	Rejected  []string       `json:"rejected,omitempty"`
	Trouble   string         `json:"trouble,omitempty"`
	Issues    []group.Issue  `json:"healthIssues,omitempty"`
	Problem   *notice.Notice `json:"lastProblem,omitempty"`

	channel release.Channel
}

// work is a change that is under way.
type work struct {
	phase.Progress
	Method string    `json:"method,omitempty"`
	From   string    `json:"from,omitempty"`
	To     string    `json:"to,omitempty"`
	Since  time.Time `json:"since,omitzero"`
	Ours   bool      `json:"ours"`
}

func (a *app) statusCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "status [CLUSTER[/GROUP]]",
		Short: "Show sizes, releases, what is happening and the last problem",
		Long: `Show the groups that nodetend looks after, all the groups of one cluster, or one group
in full. For each: the sizes asked for and live, the release running and available,
what is happening or what it waits for, and the last problem.`,
		Args:              between(0, 1),
		ValidArgsFunction: a.completeArguments(),
		RunE: func(cmd *cobra.Command, args []string) error {
			target, err := optionalTarget(args)
			if err != nil {
				return err
			}
			return a.status(cmd.Context(), target)
		},
	}
}

func (a *app) status(ctx context.Context, target group.Ref) error {
	acct, err := a.open(ctx, needRoot)
	if err != nil {
		return err
	}
	statuses := []groupStatus{}
	unread, err := eachGroup(ctx, acct, target, nil, func(look *observe.Look, s rules.Snapshot) error {
		status, err := readStatus(ctx, acct, look, s)
		if err == nil {
			statuses = append(statuses, status)
		}
		return err
	}, func(ref group.Ref, why string) {
		statuses = append(statuses, groupStatus{Group: ref, State: stateUnreadable, Reason: why})
	})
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

func readStatus(ctx context.Context, acct *account.Account, look *observe.Look, s rules.Snapshot) (groupStatus, error) {
	decision, err := account.Decide(ctx, look, s, nil)
	if err != nil {
		return groupStatus{}, err
	}
	status := describe(s, decision)
	pointer, err := acct.Recommended(ctx, status.channel)
	if status.Available = pointer.Name; err != nil || acct.Store == nil {
		return status, err
	}
	if status.State == stateIdle && s.Settings.Release == settings.ReleaseLatest &&
		status.channel.Family().Compare(pointer.Name, status.Running) > 0 {
		status.State, status.Outlook = stateWaiting, change.Pending{
			Next: pointer.Name, Hold: "nodetend's poll, every 15 minutes, has yet to see it",
		}
		status.Reason = status.Outlook.String()
	}
	const recent = 25
	notices, err := acct.Store.History(ctx, s.Ref, recent)
	if i := slices.IndexFunc(notices, func(n notice.Notice) bool { return n.NeedsPerson }); i >= 0 {
		status.Problem = &notices[i]
	}
	return status, err
}

// describe is a group's status, but for what takes further reads.
func describe(s rules.Snapshot, d account.Decision) groupStatus {
	status := groupStatus{
		Group: s.Ref, Reason: sentence(d.Reason), Outlook: d.Pending,
		Asked: group.Resize{Min: s.Settings.Min, Desired: s.Settings.Desired, Max: s.Settings.Max},
	}
	for _, rejection := range s.Settings.Rejections {
		status.Rejected = append(status.Rejected, rejection.Error())
	}
	live, found := account.Subject(s)
	if !found {
		status.State = stateMissing
		return status
	}
	status.Nodegroup, status.ASG, status.Running = live.Nodegroup.Name, live.ASG.Name, live.Nodegroup.Release
	status.Live, status.InService, status.channel = &live.ASG.Sizes, live.ASG.InService(), release.ChannelOf(live.Nodegroup)
	if status.Issues = live.Nodegroup.Issues; live.Trouble() != "" {
		status.Trouble = sentence(live.Trouble()) + " " + sentence(live.Remedy())
	}
	if live.MissingASG() {
		status.Live, status.State = nil, stateDegraded
		return status
	}
	for _, instance := range live.ASG.Members() {
		status.Types = append(status.Types, instance.Type)
	}
	slices.Sort(status.Types)
	status.Types = slices.Compact(status.Types)

	edits := d.State.Edits
	switch status.Change = changeOf(s, phase.Of(s, live, "")); {
	case status.Change != nil:
		status.State = string(status.Change.Phase)
	case status.Trouble != "":
		status.State = stateDegraded
	case len(status.Rejected) > 0:
		status.State = stateRejected
	case !s.Settings.Enroll:
		status.State = stateNotEnrolled
	case s.Settings.Paused:
		status.State = statePaused
	case d.Step != machine.Done && !d.Step.Waits():
		status.State = stateStarting
	case d.Step.Waits(), d.Pending.Hold != "", edits.Min.Waiting+edits.Desired.Waiting+edits.Max.Waiting != "":
		status.State = stateWaiting
	default:
		status.State = stateIdle
	}
	return status
}

func changeOf(s rules.Snapshot, progress phase.Progress) *work {
	if progress.Phase == "" {
		return nil
	}
	c := &work{Progress: progress, Ours: s.State.Working()}
	if op := s.State.Operation; op.ReplacesNodes() {
		c.Method, c.From, c.To, c.Since, c.Ours = string(op.Change.Kind), op.Change.From, op.Change.To, op.Began, op.Ours
	}
	return c
}

// title names an update. It is empty for other work.
func (c *work) title() string {
	if c == nil || c.To == "" {
		return ""
	}
	title := fmt.Sprintf("%s to %s (%s", cmp.Or(c.From, "its present nodes"), c.To, c.Method)
	if !c.Ours {
		title += ", started by someone else"
	}
	return title + ")"
}

func replaced(p phase.Progress) string {
	if p.Total == 0 {
		return ""
	}
	return fmt.Sprintf("%d of %s replaced", p.Replaced, prose.Count(p.Total, "node"))
}

func (s groupStatus) tone() page.Tone {
	switch s.State {
	case stateIdle:
		return page.Good
	case stateWaiting, statePaused:
		return page.Warning
	case stateRejected, stateDegraded, stateMissing, stateUnreadable, string(phase.Rollback), string(phase.Undoing):
		return page.Bad
	case stateNotEnrolled:
		return page.Quiet
	}
	return page.Busy
}

func (s groupStatus) asked() string {
	sizes := []string{none, none, none}
	for i, size := range []*int{s.Asked.Min, s.Asked.Desired, s.Asked.Max} {
		if size != nil {
			sizes[i] = strconv.Itoa(*size)
		}
	}
	return strings.Join(sizes, "/")
}

// news are the fields that tell of work, holds and problems.
func (s groupStatus) news(now time.Time) (f fields) {
	f.add("Health", page.Bad, s.Trouble)
	if s.State != stateIdle && s.State != stateNotEnrolled && (s.State != stateDegraded || s.Live != nil) {
		f.add("Now", page.Normal, s.Reason)
	}
	if title := s.Change.title(); title != "" {
		f.add("Update", page.Normal, strings.TrimSuffix(fmt.Sprintf("%s, %s so far; %s",
			title, age(now, s.Change.Since), replaced(s.Change.Progress)), "; "))
	}
	f.add("Next", page.Normal, outlookBeside(s.Reason, s.Outlook))
	for _, rejection := range s.Rejected {
		f.add("Rejected", page.Bad, rejection)
	}
	if p := s.Problem; p != nil && (p.Type != notice.GroupUnhealthy || s.Trouble == "") &&
		!slices.Contains(s.Rejected, strings.TrimSuffix(p.Message, ".")) {
		f.add("Last problem", page.Warning, age(now, p.Time)+" ago, "+noticeText(*p))
	}
	return f
}

func (a *app) printStatus(s groupStatus, now time.Time) {
	a.out.Table(page.Row{page.Strong.Text(s.Group.String()), s.tone().Text(s.State)})
	var f fields
	if s.Nodegroup != s.Group.Name {
		f.add("Node group", page.Normal, s.Nodegroup)
	}
	f.add("Asked", page.Normal, s.asked())
	if s.Live != nil {
		f.add("Live", page.Normal, fmt.Sprintf("%v, with %s in service", s.Live, prose.Count(s.InService, "node")))
	}
	f.add("Types", page.Normal, prose.List(s.Types))
	if s.Running != "" {
		f.add("Running", page.Normal, fmt.Sprintf("%s (%s, Kubernetes %s)", s.Running, s.channel.AMIType, s.channel.Kubernetes))
	}
	f.add("Available", page.Normal, s.Available)
	a.out.Table(append(f, s.news(now)...)...)
}

func (a *app) printStatuses(statuses []groupStatus, now time.Time) {
	if len(statuses) == 0 {
		a.out.Say(page.Normal, "No group is enrolled. nodetend status CLUSTER lists a cluster's groups, and nodetend set CLUSTER/GROUP %s=on enrolls one.", settings.Enroll)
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
			page.Strong.Text(s.Group.String()), page.Normal.Text(s.asked()), page.Normal.Text(live), page.Normal.Text(nodes),
			page.Normal.Text(cmp.Or(s.Running, none)), available, s.tone().Text(s.State),
		})
	}
	a.out.Table(rows...)
	for _, s := range statuses {
		if news := s.news(now); len(news) > 0 {
			a.out.Blank()
			a.out.Say(page.Strong, "%v", s.Group)
			a.out.Table(news...)
		}
	}
}
