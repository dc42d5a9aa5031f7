package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/nodetend/nodetend/internal/cli/account"
	"github.com/nodetend/nodetend/internal/cli/terminal"
	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/model/notice"
	"github.com/nodetend/nodetend/internal/observe"
	"github.com/nodetend/nodetend/internal/plan"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/rollout/pace"
	"github.com/nodetend/nodetend/internal/plan/sizing"
	"github.com/nodetend/nodetend/internal/state"
	"github.com/nodetend/nodetend/internal/status"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// groupPlan is one group in the output of plan.
type groupPlan struct {
	Group  group.Ref    `json:"group"`
	Step   machine.Step `json:"step,omitempty"`
	Reason string       `json:"reason"`
	Live   *group.Sizes `json:"live,omitempty"`
	After  *group.Sizes `json:"after,omitempty"`
	Remove []string     `json:"remove,omitempty"`
	// Partly says what keeps the other nodes that should go, and Singles names the workloads whose only pod must move.
	Partly    string           `json:"partly,omitempty"`
	Singles   string           `json:"singleReplicas,omitempty"`
	Outlook   decision.Pending `json:"outlook"`
	Surge     *surge           `json:"surge,omitempty"`
	Obstacles []string         `json:"obstacles,omitempty"`
	Notices   []notice.Notice  `json:"notices,omitempty"`
	Skipped   []status.Skipped `json:"skipped,omitempty"`
	// Renewal says when max-age next replaces a node, if none is due.
	Renewal string `json:"renewal,omitempty"`
	// Week has the starts and ends of the next seven days.
	Week []sizing.Boundary `json:"week,omitempty"`
}

// surge is what the next update adds while it runs.
type surge struct {
	Method  string `json:"method"`
	Nodes   int    `json:"nodes"`
	Peak    int    `json:"peak"`
	AtATime int    `json:"atATime"`
	// Limit says why no more go at a time.
	Limit           string `json:"limit"`
	ExpectedSeconds int    `json:"expectedSeconds"`

	batch state.Batch
}

func (a *app) planCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "plan [CLUSTER[/GROUP]] [SETTING=VALUE...]",
		Short: "Show what nodetend would do now, and why",
		Long: `Read the groups and run the functions' own decision code on them. Nothing is written.
Trial values count as just written to the group, or to the defaults of the cluster or
the fleet. It also works before the stack is deployed.`,
		Example: `  nodetend plan
  nodetend plan prod/web min=40
  nodetend plan prod enroll=on release=latest`,
		ValidArgsFunction: a.completeArguments("="),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			target := group.Fleet
			if len(args) > 0 && !strings.Contains(args[0], "=") {
				if target, err = account.ParseTarget(args[0]); err != nil {
					return err
				}
				args = args[1:]
			}
			// A stack that was asked for by name is not taken to be one that is yet to come.
			if cmd.Flags().Changed("stack") {
				return a.plan(cmd.Context(), needStack, target, args)
			}
			return a.plan(cmd.Context(), nil, target, args)
		},
	}
}

func (a *app) plan(ctx context.Context, need func(*account.Account) error, target group.Ref, args []string) error {
	acct, err := a.open(ctx, need)
	if err != nil {
		return err
	}
	trial, err := assignments(acct.Root, target, args)
	if err != nil {
		return err
	}
	plans := []groupPlan{}
	unread, err := eachGroup(ctx, acct, target, trial, func(view *observe.View, s plan.Snapshot) error {
		plan, err := readPlan(ctx, acct, view, s)
		if err == nil {
			plans = append(plans, plan)
		}
		return err
	}, func(ref group.Ref, why string) { plans = append(plans, groupPlan{Group: ref, Reason: why}) })
	if err != nil {
		return err
	}
	if acct.Stack == nil {
		a.talk().Say(terminal.Quiet, "With no stack, this is what a new one would do with the settings under %s.", acct.Root)
		a.talk().Blank()
	}
	a.show(plans, func() { a.printPlans(plans, len(trial) > 0) })
	return unread
}

func readPlan(ctx context.Context, acct *account.Account, view *observe.View, s plan.Snapshot) (groupPlan, error) {
	var inspect account.Inspector
	var seen machine.Outcome
	if acct.Drainer != nil {
		inspect = func(ctx context.Context, order machine.Order) (_ machine.Outcome, err error) {
			seen, err = acct.Drainer.Do(ctx, s.Ref, machine.Inspect, order)
			return seen, err
		}
	}
	decision, err := account.Decide(ctx, view, s, inspect)
	if err != nil {
		return groupPlan{}, err
	}
	plan := planOf(s, decision)
	// A budget that would block a later drain is worth knowing of now.
	live, _ := s.Subject()
	if s.Settings.Drain && inspect != nil && seen.Result == "" && len(live.ASG.Members()) > 0 {
		_, err = inspect(ctx, machine.Order{Instances: group.IDs(live.ASG.Members()), CheckOwners: true})
	}
	plan.Obstacles = seen.Inspection.Obstacles
	if seen.Denied() {
		plan.Obstacles = []string{seen.Message}
	}
	if c := decision.Pending.Change; plan.Live != nil && decision.Pending.Next != "" {
		if c.Kind == change.InPlace && !seen.Denied() {
			plan.Obstacles = slices.Concat(plan.Obstacles, seen.Inspection.Harms)
		}
		plan.Singles = cmp.Or(plan.Singles, group.Singles(seen.Inspection.Workloads))
		// The new group of a switch or a replacement that is held has its nodes already.
		if s.State.Replacement() != "" {
			return plan, err
		}
		plan.Surge = surgeOf(pace.Input{
			Live: live, Settings: s.Settings, Change: c, Tries: decision.State.History.TriesAt(c.Goal), Nodes: seen.Inspection,
			Last:     decision.State.History.LastUpdate,
			Headroom: func(live group.Live, types []string) group.Headroom { return view.Headroom(ctx, live, types) },
		})
	}
	return plan, err
}

func planOf(s plan.Snapshot, d account.Decision) groupPlan {
	plan := groupPlan{Group: s.Ref, Step: d.Step, Reason: phrase.Sentence(d.Reason), Outlook: d.Pending, Notices: d.Notices}
	plan.Skipped = status.SkippedIn(d.Conditions)
	if i := slices.IndexFunc(d.Conditions, func(c *condition.Condition) bool { return c.Is(condition.RenewalAhead) }); i >= 0 {
		plan.Renewal = d.Conditions[i].String()
	}
	live, found := s.Subject()
	if !found || live.MissingASG() {
		return plan
	}
	sizes := live.ASG.Sizes
	plan.Live, plan.Week = &sizes, status.Coming(s, d.Action, d.State.Ledger.Sending.Asked(), week, many)
	if removing := d.State.Removal; removing.Active() && removing.Lowered.IsZero() && len(removing.Plan.Remove) > 0 {
		plan.Remove = removing.Plan.Remove
		if drain := removing.Drain; drain != nil {
			plan.Singles, plan.Partly = group.Singles(drain.Workloads), drain.Partly
		}
		if removing.Plan.Target != (group.Sizes{}) {
			plan.After = &removing.Plan.Target
		}
	} else if after := d.Order.Resize.Over(sizes); after != sizes && d.Order.ASG == live.ASG.Name {
		plan.After = &after
	}
	return plan
}

func surgeOf(r pace.Input) *surge {
	b := pace.Choose(r)
	return &surge{
		Method: string(r.Change.Kind), Nodes: b.Extra, Peak: r.ASG.Sizes.Desired + b.Extra, AtATime: b.Nodes,
		Limit: b.Limit, ExpectedSeconds: int(b.Expected.Seconds()), batch: b,
	}
}

func (s *surge) String() string {
	switch {
	case s == nil:
		return ""
	case s.Method == string(change.Replace):
		return fmt.Sprintf("A new group of %s, so %d in all until the old group is deleted.", phrase.Count(s.Nodes, "node"), s.Peak)
	case s.Method == string(change.Switch):
		return fmt.Sprintf("The standby starts %s, so %d in all, and the old ones are drained %d at a time.",
			phrase.Count(s.Nodes, "node"), s.Peak, s.AtATime)
	case s.Nodes == 0:
		return fmt.Sprintf("None: nodes go before their replacements come, %d at a time.", s.AtATime)
	}
	return fmt.Sprintf("Up to %s, so %d in all, while nodes are replaced %d at a time.", phrase.Count(s.Nodes, "more node"), s.Peak, s.AtATime)
}

func (p groupPlan) headline() terminal.Cell {
	switch {
	case p.Step == "":
		return terminal.Bad.Text(status.Unreadable)
	case p.Step == machine.Done && p.Outlook.Why != nil:
		return terminal.Warning.Text("Hold")
	case p.Step == machine.Done:
		return terminal.Quiet.Text("No change")
	case p.Step.Waits():
		return terminal.Warning.Text(string(p.Step))
	}
	return terminal.Busy.Text(string(p.Step))
}

func (a *app) printPlans(plans []groupPlan, trial bool) {
	if len(plans) == 0 {
		a.out.Say(terminal.Normal, "There is no group to plan for. nodetend plan CLUSTER takes in all of a cluster's groups.")
	}
	for i, p := range plans {
		if i > 0 {
			a.out.Blank()
		}
		a.out.Table(terminal.Row{terminal.Strong.Text(p.Group.String()), p.headline()})
		a.out.Table(p.fields()...)
	}
	if trial {
		a.out.Blank()
		a.out.Say(terminal.Quiet, "The trial values were not written. nodetend set writes them.")
	}
}

func (p groupPlan) fields() (f fields) {
	f.add("Why", terminal.Normal, p.Reason)
	if p.After != nil {
		f.add("Sizes", terminal.Normal, fmt.Sprintf("%v → %v", p.Live, p.After))
	}
	f.add("Removes", terminal.Warning, phrase.List(p.Remove))
	f.add("The rest", terminal.Bad, phrase.Sentence(p.Partly))
	if p.Singles != "" {
		f.add("Outage", terminal.Warning, "These have one replica, which is down while it moves: "+p.Singles+".")
	}
	if !p.reasonNamesNext() {
		f.add("Next", terminal.Normal, p.Outlook.String())
	}
	f.add("Later", terminal.Normal, p.Renewal)
	f.add("Surge", terminal.Normal, p.Surge.String())
	if s := p.Surge; s != nil {
		f.add("Batch", terminal.Normal, fmt.Sprintf("%s. Expect about %s.", pace.Size(s.batch), phrase.Span(s.batch.Expected)))
	}
	if !p.heldByObstacles() {
		for _, obstacle := range p.Obstacles {
			f.add("Obstacle", terminal.Bad, phrase.Sentence(obstacle))
		}
	}
	for _, n := range p.Notices {
		text := noticeText(n)
		if n.Message == p.Reason {
			text = string(n.Type)
		}
		f.add("Notice", noticeTone(n), text)
	}
	f = append(f, skippedFields(p.Skipped)...)
	label := "This week"
	for _, c := range p.Week {
		f.add(label, terminal.Normal, changeText(c))
		label = ""
	}
	return f
}

// reasonNamesNext reports whether the step is about the next change itself, or is no step because that is held.
func (p groupPlan) reasonNamesNext() bool {
	if p.Outlook.Ready() {
		return p.Step == machine.Upgrade || p.Step == machine.Inspect
	}
	return p.Step == machine.Done
}

// heldByObstacles reports whether the hold, which is printed already, has just these obstacles.
func (p groupPlan) heldByObstacles() bool {
	why := p.Outlook.Why
	return why.Is(condition.Undrainable) && why.Args["findings"] == phrase.Clauses(p.Obstacles)
}
