package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/nodetend/nodetend/internal/cli/account"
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
		Long: `Add a build, or one release or image, to the setting approved of a group, a cluster or, with no TARGET,
the fleet. TARGET must be the level at which approval is required, or one above it.`,
		Example:           `  nodetend approve 20260304 prod`,
		Args:              between(1, 2),
		ValidArgsFunction: a.completeBuilds,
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
			"run nodetend approve %s %v", level.Describe(), release.Typed(name), level)
	}
	result := approval{Build: name, Groups: []group.Ref{}}
	var needing []group.Ref
	unread, err := eachGroup(ctx, acct, target, nil, func(view *observe.View, s plan.Snapshot) error {
		if _, required := s.Settings.Approver(); !required || !s.Settings.Enroll {
			return nil
		}
		needing = append(needing, s.Ref)
		known, err := releasesFor(ctx, acct, view, s)
		if meant(name, known) != "" {
			result.Groups = append(result.Groups, s.Ref)
		}
		return err
	}, a.leftOut)
	if err != nil {
		return err
	}
	approved, err := ownList(ctx, acct, target, settings.Approved)
	if err == nil {
		result.Written, err = a.addTo(ctx, acct, approved, name)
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

// releasesFor lists the releases that a group has been offered, or is asked to take.
func releasesFor(ctx context.Context, acct *account.Account, view *observe.View, s plan.Snapshot) ([]string, error) {
	stored, err := view.Fleet(ctx)
	if err != nil {
		return nil, err
	}
	live, _ := s.Subject()
	channel := release.ChannelOf(live.Nodegroup)
	recommended, err := acct.Recommended(ctx, channel)
	if err != nil {
		return nil, err
	}
	known := []string{recommended.Name, s.Settings.Release, s.Settings.Image}
	for _, r := range slices.Concat(stored.History(channel).Releases, stored.History(s.State.Baseline.NextChannel).Releases) {
		known = append(known, r.Name)
	}
	if channel.Family() != release.OwnImages {
		return known, nil
	}
	// An image that is asked for by its id has a build too, which the decision reads.
	decided, err := account.Decide(ctx, view, s, nil)
	return append(known, decided.Pending.Change.Release), err
}
