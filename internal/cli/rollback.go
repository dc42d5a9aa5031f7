package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/nodetend/nodetend/internal/cli/terminal"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/plan"
	"github.com/nodetend/nodetend/internal/plan/review"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/text/phrase"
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
		Use:   "rollback RELEASE|BUILD",
		Short: "Deny a release or a build, and pin each group that runs it to the one it ran before",
		Long: `Add a release to the fleet's deny list, and pin every group that runs it, or is updating
to it, to the release that it ran before. A build stands for its releases for every Kubernetes
version and AMI type. Going back skips min-age, after, alarms, window and freeze. The exit
status is 1 if a group has no known earlier release.`,
		Example: `  nodetend rollback 1.33.8-20260304
  nodetend rollback 20260304`,
		Args:              between(1, 1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			name, err := oneBuild(args[0])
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
	groups, unread, err := a.readReleaseGroups(ctx, acct)
	if err != nil {
		return err
	}
	r := planRollback(name, groups)
	a.printRollback(r)
	if err := a.confirm(yes, fmt.Sprintf("Deny %s and pin %s?", name, phrase.Count(len(r.Pins), "group"))); err != nil {
		return err
	}
	// The list is read only now, so that what was added while the question stood is kept.
	parameters, err := appendTo(ctx, acct, group.Fleet, settings.Deny, name)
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
			a.out.Say(terminal.Quiet, "nodetend status follows the groups. Each stays pinned until you set or unset its release.")
		}
	})
	if unread == nil && len(r.Stranded) > 0 {
		return errFailed
	}
	return unread
}

func planRollback(name string, groups []plan.Snapshot) rollback {
	r := rollback{Release: name, Pins: []pin{}, Stranded: []group.Ref{}}
	for _, s := range groups {
		live, _ := s.Subject()
		running := live.Nodegroup.Release
		if !slices.ContainsFunc(append(review.Unlabelled(&s.State), running), func(has string) bool { return release.Means(name, has) }) {
			if release.BuildOf(running) == release.BuildOf(name) {
				r.Siblings = append(r.Siblings, running)
			}
		} else if earlier := review.EarlierRelease(&s.State, s.Settings, live.Nodegroup, name); earlier != "" {
			r.Pins = append(r.Pins, pin{s.Ref, earlier, s.Settings.Release, cmp.Or(heldBack(s.Settings), s.Settings.UpdatesStopped())})
		} else {
			r.Stranded = append(r.Stranded, s.Ref)
		}
	}
	slices.SortFunc(r.Pins, func(a, b pin) int { return a.Group.Compare(b.Group) })
	slices.SortFunc(r.Stranded, group.Ref.Compare)
	slices.Sort(r.Siblings)
	r.Siblings = slices.Compact(r.Siblings)
	return r
}

func (a *app) printRollback(r rollback) {
	out := a.talk()
	if len(r.Pins)+len(r.Stranded) == 0 {
		out.Say(terminal.Normal, "No enrolled group runs %s, so it is only denied.", r.Release)
	} else {
		rows := []terminal.Row{terminal.Header("GROUP", "SETTING NOW", "GOES BACK TO")}
		for _, p := range r.Pins {
			to := terminal.Normal.Text(p.Release)
			if p.Held != "" {
				to = terminal.Warning.Textf("%s, but not while %s", p.Release, p.Held)
			}
			rows = append(rows, terminal.Row{terminal.Strong.Text(p.Group.String()), terminal.Normal.Text(cmp.Or(p.Was, none)), to})
		}
		for _, ref := range r.Stranded {
			rows = append(rows, terminal.Row{terminal.Strong.Text(ref.String()), terminal.Quiet.Text(none),
				terminal.Bad.Textf("no earlier release is known; choose one with nodetend set %v release=RELEASE", ref)})
		}
		out.Table(rows...)
	}
	if len(r.Siblings) > 0 {
		out.Say(terminal.Warning, "Other groups run the same build as %s. This leaves them alone; nodetend rollback %s covers them too.",
			phrase.List(r.Siblings), release.BuildOf(r.Release))
	}
	out.Blank()
}
