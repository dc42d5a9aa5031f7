package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/nodetend/nodetend/internal/cli/account"
	"github.com/nodetend/nodetend/internal/cli/page"
	"github.com/nodetend/nodetend/internal/group"
	"github.com/nodetend/nodetend/internal/prose"
	"github.com/nodetend/nodetend/internal/release"
	"github.com/nodetend/nodetend/internal/rules"
	"github.com/nodetend/nodetend/internal/settings"
)

// rollback is the output of rollback.
type rollback struct {
	Release string `json:"release"`
	Pins    []pin  `json:"pins"`
	// Stranded run the release, and have no known earlier one.
	Stranded []group.Ref `json:"stranded"`
	// Siblings are the same build for other Kubernetes versions, which some group runs.
	Siblings []string  `json:"siblings,omitempty"`
	Written  []written `json:"written"`
}

type pin struct {
	Group   group.Ref `json:"group"`
	Release string    `json:"release"`
	Was     string    `json:"was"`            // the release setting before
	Held    string    `json:"held,omitempty"` // why the group will not move yet
}

func (a *app) rollbackCommand() *cobra.Command {
	var yes bool
	cmd := &cobra.Command{
		Use:   "rollback RELEASE",
		Short: "Deny a release, and pin each group that runs it to the one it ran before",
		Long: `Add a release to the fleet's deny list, and pin every group that runs it, or is updating
to it, to the release that it ran before. Going back skips min-age, after, alarms, window
and freeze. The exit status is 1 if a group has no known earlier release.`,
		Example:           `  nodetend rollback 1.33.8-20260304`,
		Args:              between(1, 1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			name, err := oneRelease(args[0])
			if err != nil {
				return err
			}
			return a.rollback(cmd.Context(), name, yes)
		},
	}
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask")
	return cmd
}

func (a *app) rollback(ctx context.Context, name string, yes bool) error {
	acct, err := a.open(ctx, needStack)
	if err != nil {
		return err
	}
	channels, unread, err := a.readChannels(ctx, acct)
	if err != nil {
		return err
	}
	r := planRollback(name, channels)
	a.printRollback(r)
	if err := a.confirm(yes, fmt.Sprintf("Deny %s and pin %s?", name, prose.Count(len(r.Pins), "group"))); err != nil {
		return err
	}
	// The list is read only now, so that what was added while the question stood is kept.
	parameters, err := appendDenial(ctx, acct, name)
	if err != nil {
		return err
	}
	for _, p := range r.Pins {
		parameters = append(parameters, settings.Parameter{Name: settings.ParameterName(acct.Root, p.Group, settings.Release), Value: p.Release})
	}
	if r.Written, err = a.write(ctx, acct, parameters); err != nil {
		return err
	}
	a.show(r, func() {
		if len(r.Pins) > 0 {
			a.out.Blank()
			a.out.Say(page.Quiet, "nodetend status follows the groups. Each stays pinned until you set or unset its release.")
		}
	})
	if unread == nil && len(r.Stranded) > 0 {
		return errFailed
	}
	return unread
}

func planRollback(name string, channels map[release.Channel][]rules.Snapshot) rollback {
	r := rollback{Release: name, Pins: []pin{}, Stranded: []group.Ref{}}
	for channel, groups := range channels {
		for _, s := range groups {
			live, _ := account.Subject(s)
			running := live.Nodegroup.Release
			if running != name && !slices.Contains(unlabelled(s), name) {
				if channel.Family().Build(running) == channel.Family().Build(name) {
					r.Siblings = append(r.Siblings, running)
				}
			} else if earlier := earlierRelease(s, channel, running, name); earlier != "" {
				r.Pins = append(r.Pins, pin{s.Ref, earlier, s.Settings.Release, heldBack(s.Settings)})
			} else {
				r.Stranded = append(r.Stranded, s.Ref)
			}
		}
	}
	slices.SortFunc(r.Pins, func(a, b pin) int { return a.Group.Compare(b.Group) })
	slices.SortFunc(r.Stranded, group.Ref.Compare)
	slices.Sort(r.Siblings)
	r.Siblings = slices.Compact(r.Siblings)
	return r
}

// unlabelled are the releases that a group's nodes may run although EKS does not say so: that of an update under way, and of one that failed.
func unlabelled(s rules.Snapshot) (releases []string) {
	if op := s.State.Update(); op != nil {
		releases = append(releases, op.Change.Release)
	}
	if partial := s.State.History.Partial; partial != nil {
		releases = append(releases, partial.Change.Release)
	}
	return releases
}

// earlierRelease is the last release before bad that the group ran and could run again, or "".
func earlierRelease(s rules.Snapshot, channel release.Channel, running, bad string) string {
	var ran []string
	for _, period := range s.State.Baseline.Periods {
		ran = append(ran, period.Release)
	}
	family := channel.Family()
	for _, name := range slices.Backward(append(ran, running)) {
		if family.Compare(name, bad) < 0 && family.Serves(name, channel.Kubernetes) && !slices.Contains(s.Settings.Deny, name) {
			return name
		}
	}
	return ""
}

// denied are the releases that a deny parameter lists.
func denied(p settings.Parameter) []string {
	return settings.Items(strings.ToLower(settings.Clean(p.Value)), ',')
}

// appendDenial is the write that adds a release to the fleet's list, if it is not there.
func appendDenial(ctx context.Context, acct *account.Account, name string) ([]settings.Parameter, error) {
	fleet, err := acct.Look().Settings(ctx, group.Fleet)
	if err != nil {
		return nil, err
	}
	present := fleet.Source(settings.Deny)
	if fleet.Unreadable(settings.Deny) != "" {
		return nil, fmt.Errorf("nothing was changed, because the deny list must be put right first: %w", settings.Check(acct.Root, present))
	}
	if slices.Contains(denied(present), name) {
		return nil, nil
	}
	p, err := parameter(acct.Root, group.Fleet, settings.Deny, strings.Join(append(denied(present), name), ","))
	return []settings.Parameter{p}, err
}

func (a *app) printRollback(r rollback) {
	out := a.talk()
	if len(r.Pins)+len(r.Stranded) == 0 {
		out.Say(page.Normal, "No enrolled group runs %s, so it is only denied.", r.Release)
	} else {
		rows := []page.Row{page.Header("GROUP", "SETTING NOW", "GOES BACK TO")}
		for _, p := range r.Pins {
			to := page.Normal.Text(p.Release)
			if p.Held != "" {
				to = page.Warning.Textf("%s, but not while %s", p.Release, p.Held)
			}
			rows = append(rows, page.Row{page.Strong.Text(p.Group.String()), page.Normal.Text(cmp.Or(p.Was, none)), to})
		}
		for _, ref := range r.Stranded {
			rows = append(rows, page.Row{page.Strong.Text(ref.String()), page.Quiet.Text(none),
				page.Bad.Textf("no earlier release is known; choose one with nodetend set %v release=RELEASE", ref)})
		}
		out.Table(rows...)
	}
	if len(r.Siblings) > 0 {
		out.Say(page.Warning, "Other groups run the same build as %s. This leaves them alone.", prose.List(r.Siblings))
	}
	out.Blank()
}
