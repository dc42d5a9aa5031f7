package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/nodetend/nodetend/internal/cli/terminal"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/observe"
	"github.com/nodetend/nodetend/internal/plan"
	"github.com/nodetend/nodetend/internal/settings"
)

// approval is the output of approve.
type approval struct {
	Build string `json:"build"`
	// Groups are those under the target that need approval, and for which there is a release of the build.
	Groups  []group.Ref `json:"groups"`
	Written []written   `json:"written"`
}

func (a *app) approveCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "approve BUILD [TARGET]",
		Short: "Let groups that need approval take a build",
		Long: `Add a build, or one release, to the setting approved of a group, a cluster or, with no TARGET,
the fleet. TARGET must be the level at which approval is required, or one above it.`,
		Example:           `  nodetend approve 20260304 prod`,
		Args:              between(1, 2),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			name, err := oneBuild(args[0])
			if err != nil {
				return err
			}
			target, err := optionalTarget(args[1:])
			if err != nil {
				return err
			}
			return a.approve(cmd.Context(), name, target)
		},
	}
}

func (a *app) approve(ctx context.Context, name string, target group.Ref) error {
	acct, err := a.open(ctx, needRoot)
	if err != nil {
		return err
	}
	s, err := acct.NewView().Settings(ctx, target)
	if err != nil {
		return err
	}
	if level, required := s.Approver(); required && level != target {
		return fmt.Errorf("nothing was changed, because approval is required for %s, and only a list there or above counts; "+
			"run nodetend approve %s %v", level.Describe(), name, level)
	}
	result := approval{Build: name, Groups: []group.Ref{}}
	var needing []group.Ref
	unread, err := eachGroup(ctx, acct, target, nil, func(view *observe.View, s plan.Snapshot) error {
		if _, required := s.Settings.Approver(); !required || !s.Settings.Enroll {
			return nil
		}
		needing = append(needing, s.Ref)
		stored, err := view.Fleet(ctx)
		if err != nil {
			return err
		}
		live, _ := s.Subject()
		recommended, err := acct.Recommended(ctx, release.ChannelOf(live.Nodegroup))
		known := slices.Concat(stored.History(release.ChannelOf(live.Nodegroup)).Releases, stored.History(s.State.Baseline.NextChannel).Releases,
			[]release.Release{recommended, {Name: s.Settings.Release}})
		if slices.ContainsFunc(known, func(r release.Release) bool { return release.Means(name, r.Name) }) {
			result.Groups = append(result.Groups, s.Ref)
		}
		return err
	}, a.leftOut)
	if err != nil {
		return err
	}
	parameters, err := appendTo(ctx, acct, target, settings.Approved, name)
	if err == nil {
		result.Written, err = a.write(ctx, acct, parameters)
	}
	if err != nil {
		return err
	}
	switch {
	case len(needing) == 0:
		a.talk().Say(terminal.Warning, "No enrolled group there needs approval, so this has no effect yet.")
	case len(result.Groups) == 0:
		a.talk().Say(terminal.Warning, "nodetend has seen no release of %s for %s. Check the spelling.", name, names(needing))
	default:
		a.talk().Say(terminal.Normal, "%s is approved for %s.", name, names(result.Groups))
	}
	a.show(result, func() {})
	return unread
}
