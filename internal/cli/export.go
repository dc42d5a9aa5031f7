package cli

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/nodetend/nodetend/internal/cli/account"
	"github.com/nodetend/nodetend/internal/cli/terminal"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/observe"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/settings/settingsfile"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

func (a *app) exportCommand() *cobra.Command {
	var live bool
	cmd := &cobra.Command{
		Use:   "export [CLUSTER]",
		Short: "Print the settings as a file",
		Long: `Print the parameters in the form that validate, diff and apply read, in a stable order.
With a cluster, the fleet's defaults are left out.`,
		Example: `  nodetend export --live >fleet.yaml`,
		Args:    between(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			target, err := optionalTarget(args)
			if err != nil {
				return err
			} else if !target.IsScope() {
				return fmt.Errorf("%s is a group: expected a cluster, or nothing for the whole fleet", phrase.Quote(args[0]))
			}
			return a.export(cmd.Context(), target, live)
		},
	}
	cmd.Flags().BoolVar(&live, "live", false, "add every node group, with its present min and max where it has no parameter")
	return cmd
}

func (a *app) export(ctx context.Context, target group.Ref, live bool) error {
	acct, err := a.open(ctx, needRoot)
	if err != nil {
		return err
	}
	view := acct.NewView()
	if err := account.Prefetch(ctx, view, target); err != nil {
		return err
	}
	if len(view.Parameters()) == 0 {
		if err := acct.NeedCluster(ctx, target); err != nil {
			return err
		}
	}
	file, unusable := settingsfile.Of(acct.Root, view.Parameters())
	if live {
		if err := addLive(ctx, acct, view, target, file); err != nil {
			return err
		}
	}
	for _, err := range slices.Concat(unusable, file.DropOutdated(acct.Root)) {
		a.err.Say(terminal.Warning, "Left out: %v.", err)
	}
	for _, why := range circles(file) {
		a.err.Say(terminal.Warning, "apply will refuse this file, because %s.", why)
	}
	if a.json {
		value, err := file.JSON()
		a.out.JSON(value)
		return err
	}
	text, err := file.YAML()
	a.out.Styled(text)
	return err
}

// addLive adds the bounds that each group has of its own: without an update's surge, and before any entry in force.
func addLive(ctx context.Context, acct *account.Account, view *observe.View, target group.Ref, file settingsfile.File) error {
	refs, err := acct.AllGroups(ctx, view, target)
	if err != nil {
		return err
	}
	for _, ref := range refs {
		s, err := acct.Snapshot(ctx, view, ref)
		if err != nil {
			return err
		}
		if live, _ := s.Subject(); live.ASG.Name == "" {
			continue
		}
		sizes := s.OwnSizes()
		file.Add(ref, settings.Min, strconv.Itoa(sizes.Min))
		file.Add(ref, settings.Max, strconv.Itoa(sizes.Max))
	}
	return nil
}
