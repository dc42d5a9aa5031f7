package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/nodetend/nodetend/internal/cli/account"
	"github.com/nodetend/nodetend/internal/cli/terminal"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/observe"
	"github.com/nodetend/nodetend/internal/plan"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// expediteResult is the output of expedite.
type expediteResult struct {
	Build  string    `json:"build"`
	Lapses time.Time `json:"lapses"`
	Moves  []move    `json:"moves"`
	// Replaces is the build that was expedited at the same level, and no longer is.
	Replaces string    `json:"replaces,omitempty"`
	Written  []written `json:"written"`
}

// move is what an expedite means for one group. To is empty if the group stays.
type move struct {
	Group group.Ref `json:"group"`
	From  string    `json:"from"`
	To    string    `json:"to,omitempty"`
	When  string    `json:"when"`
	Until time.Time `json:"until,omitzero"`

	free bool
}

func (a *app) expediteCommand() *cobra.Command {
	var yes bool
	var lasts string
	cmd := &cobra.Command{
		Use:   "expedite BUILD [TARGET]",
		Short: "Roll a build out without waiting for min-age, windows or a long soak",
		Long: `Show which groups would take a build and when, ask, and write the setting expedite for a group,
a cluster or, with no TARGET, the fleet. Groups on latest, or whose image it is, then skip
min-age and window, soak it for at most 15 minutes, and pass a freeze that was written at
TARGET's level or below. Stages, alarms, approval, deny, blocks, paused and concurrency still hold.
It lapses by itself.`,
		Example: `  nodetend expedite 20260304
  nodetend expedite 1.52.0 prod --for 12h`,
		Args:              between(1, 2),
		ValidArgsFunction: a.completeBuilds,
		RunE: func(cmd *cobra.Command, args []string) error {
			target, err := optionalTarget(args[1:])
			if err != nil {
				return err
			}
			value := settings.Clean(args[0])
			if cmd.Flags().Changed("for") {
				value += " for " + settings.Clean(lasts)
			}
			return a.expedite(cmd.Context(), target, value, yes)
		},
	}
	cmd.Flags().StringVar(&lasts, "for", phrase.Span(settings.ExpediteFor), "the `duration` after which it lapses")
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask")
	return cmd
}

func (a *app) expedite(ctx context.Context, target group.Ref, value string, yes bool) error {
	acct, err := a.open(ctx, needRoot)
	if err != nil {
		return err
	}
	p, err := settings.New(acct.Root, target, settings.Expedite, value)
	if err != nil {
		return err
	}
	before, err := acct.NewView().Settings(ctx, target)
	if err != nil {
		return err
	}
	p.Modified = acct.Now()
	asked := settings.Resolve(acct.Root, target, []settings.Parameter{p}).Expedites(p.Modified)
	if len(asked) == 0 {
		return fmt.Errorf("expected a build; to end an expedite, run nodetend unset %v expedite", target)
	}
	e := expediteResult{Build: asked[0].Build, Lapses: asked[0].Until.UTC(), Moves: []move{}}
	for _, other := range before.Expedites(p.Modified) {
		if other.By.Name == p.Name && other.Build != e.Build {
			e.Replaces = other.Build
		}
	}
	unread, err := eachGroup(ctx, acct, target, []settings.Parameter{p}, func(view *observe.View, s plan.Snapshot) error {
		m, err := readMove(ctx, acct, view, s, e)
		if err == nil && s.Settings.Enroll {
			e.Moves = append(e.Moves, m)
		}
		return err
	}, a.leftOut)
	if err != nil {
		return err
	}
	a.printExpedite(e)
	if err := a.confirm(yes, fmt.Sprintf("Expedite %s for %s?", e.Build, target.Describe())); err != nil {
		return err
	}
	if e.Written, err = a.write(ctx, acct, []settings.Parameter{p}); err != nil {
		return err
	}
	a.show(e, func() {
		if acct.Hub != nil {
			a.out.Say(terminal.Quiet, "This reaches only the site %s. Run it at each site that is to hurry.", acct.Site)
		}
	})
	return unread
}

func readMove(ctx context.Context, acct *account.Account, view *observe.View, s plan.Snapshot, e expediteResult) (move, error) {
	live, _ := s.Subject()
	m := move{Group: s.Ref, From: release.Label(live.Nodegroup.Release)}
	if release.Means(e.Build, live.Nodegroup.Release) {
		m.When = "it runs that build"
		return m, nil
	}
	decided, err := account.Decide(ctx, view, s, nil)
	if err != nil {
		return m, err
	}
	var to string
	if s.Settings.Image == "" {
		to, m.When, err = newerOfBuild(ctx, acct, view, s, e.Build)
	} else {
		to, m.When = meant(e.Build, []string{decided.Pending.Change.Release, s.Settings.Image}), "its image is "+s.Settings.Image
	}
	if err != nil || to == "" {
		return m, err
	}
	if _, expedited := s.Settings.Expediting(s.Now, to); !expedited {
		m.When = "a nearer expedite is off, or can't be read"
		return m, nil
	}
	m.To = release.Label(to)
	m.schedule(s, decided.Pending, phrase.Clause(decided.Reason), e.Lapses)
	return m, nil
}

// newerOfBuild finds the release of a build that a group would take from its channel, or says why there is none.
func newerOfBuild(ctx context.Context, acct *account.Account, view *observe.View, s plan.Snapshot, build string,
) (to, why string, err error) {
	live, _ := s.Subject()
	channel := release.ChannelOf(live.Nodegroup)
	stored, err := view.Fleet(ctx)
	if err != nil {
		return "", "", err
	}
	pointer, err := acct.Recommended(ctx, channel)
	if err != nil || pointer.Trouble != "" {
		return "", pointer.Trouble, err
	}
	history := stored.History(channel)
	if pointer.Name != "" {
		history = history.Pointing(pointer)
	}
	ofBuild := func(r release.Release) bool { return release.Means(build, r.Name) }
	newer := history.Newer(live.Nodegroup.Release)
	i := slices.IndexFunc(newer, ofBuild)
	switch {
	case i < 0 && slices.ContainsFunc(history.Newer(""), ofBuild):
		return "", "it runs a newer build", nil
	case i < 0 && channel.Source != "":
		return "", fmt.Sprintf("%s has no such build", channel.Place()), nil
	case i < 0 && channel.Family() == release.OwnImages:
		return "", "it has a custom AMI, and no image-source", nil
	case i < 0:
		return "", "AWS recommends no such build for " + cmp.Or(channel.AMIType, "it"), nil
	case s.Settings.Release != settings.ReleaseLatest:
		return "", "its release is " + s.Settings.Release + ", not latest", nil
	}
	return newer[i].Name, "", nil
}

// schedule says when a group that is to move does so. reason is that of the decision about it.
func (m *move) schedule(s plan.Snapshot, next decision.Pending, reason string, lapses time.Time) {
	m.Until = next.Until
	switch {
	case s.State.Working():
		m.When = "after the work that is under way"
	case next.Ready() && s.Settings.SharesSlots():
		m.When, m.free = "now, with one group of its cluster going first", true
	case next.Ready():
		m.When, m.free = fmt.Sprintf("now, %d at a time in its cluster", s.Settings.Concurrency), true
	case next.Why == nil:
		m.When = "later: " + reason
	case next.Until.IsZero():
		m.When = "later: " + next.Hold
	case next.Until.After(lapses):
		m.When = fmt.Sprintf("not before this lapses: %s until %s", next.Hold, phrase.Clock(next.Until))
	default:
		m.When = fmt.Sprintf("%s: %s", phrase.Clock(next.Until), next.Hold)
	}
}

func (a *app) printExpedite(e expediteResult) {
	out, rows := a.talk(), []terminal.Row{terminal.Header("GROUP", "RUNS", "TAKES", "WHEN")}
	moving, free := 0, 0
	for _, m := range e.Moves {
		tone := terminal.Quiet
		if m.To != "" {
			moving, tone = moving+1, terminal.Warning
		}
		if m.free {
			free, tone = free+1, terminal.Good
		}
		rows = append(rows, terminal.Row{
			terminal.Strong.Text(m.Group.String()), terminal.Normal.Text(cmp.Or(m.From, none)),
			terminal.Normal.Text(cmp.Or(m.To, none)), tone.Text(m.When),
		})
	}
	if len(e.Moves) > 0 {
		out.Table(rows...)
		out.Blank()
	}
	out.Say(terminal.Normal, "This hurries %s for %s, %d of them at once. It lapses on %s.",
		e.Build, phrase.Count(moving, "group"), free, phrase.Clock(e.Lapses))
	if e.Replaces != "" {
		out.Say(terminal.Warning, "It takes the place of the expedite of %s.", e.Replaces)
	}
}
