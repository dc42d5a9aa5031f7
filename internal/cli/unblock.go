package cli

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/nodetend/nodetend/internal/cli/account"
	"github.com/nodetend/nodetend/internal/cli/terminal"
	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

func (a *app) unblockCommand() *cobra.Command {
	var shrink bool
	cmd := &cobra.Command{
		Use:   "unblock BUILD | --shrink",
		Short: "Clear a release's blocks, or switch the single-step shrink on again",
		Long: `Clear the blocks that alarms put on a build. A release or an AMI's id stands for its build, and
after on-alarm instance types can be blocked too. Groups take it from the next sweep, those that
were rolled back too, and only a later alarm blocks it again. With --shrink, end the fall-back
that began when EKS did not put up with a single-step shrink.`,
		ValidArgsFunction: a.completeBuilds,
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case shrink && len(args) == 0:
				return a.unblockShrink(cmd.Context())
			case shrink || len(args) != 1:
				return errors.New("expected one release, or --shrink; see nodetend unblock --help")
			}
			name, err := blockable(args[0])
			if err != nil {
				return err
			}
			return a.unblockRelease(cmd.Context(), name)
		},
	}
	cmd.Flags().BoolVar(&shrink, "shrink", false, "switch the single-step shrink on again")
	return cmd
}

// blockable reads what a block can name.
func blockable(text string) (string, error) {
	items := settings.Items(strings.ToLower(settings.Clean(text)), ',')
	if len(items) > 1 && !slices.ContainsFunc(items, func(item string) bool { return !settings.IsInstanceType(item) }) {
		return change.Change{Asked: change.Shape{Types: items}}.Build(), nil
	}
	if _, isBuild := release.Parse(settings.Clean(text)); !isBuild && len(items) == 1 && settings.IsInstanceType(items[0]) {
		return items[0], nil
	}
	return oneBuild(text)
}

func (a *app) unblockRelease(ctx context.Context, name string) error {
	acct, err := a.open(ctx, needStack)
	if err != nil {
		return err
	}
	fleet, err := acct.Store.Fleet(ctx)
	if err != nil {
		return err
	}
	blocks := blocksOn(fleet.Blocks, name)
	if len(blocks) == 0 {
		if acct.Hub != nil {
			return account.NotFound("%s is not blocked at %s; nodetend releases --all-sites shows where to clear a block", name, acct.Site)
		}
		return account.NotFound("%s is not blocked; nodetend releases shows what is", name)
	}
	for i := range blocks {
		b := &blocks[i]
		b.Cleared = acct.Now()
		if err := acct.Store.SaveBlock(ctx, *b); err != nil {
			return err
		}
	}
	blocks = labelled(blocks)
	for _, b := range withoutRepeats(blocks) {
		a.talk().Say(terminal.Normal, "Cleared the block on %s from %v, whose %s.", b.Release, b.Leader, blockCause(b))
	}
	a.show(blocks, func() { a.out.Say(terminal.Quiet, "The next sweep, within five minutes, acts on it.") })
	return nil
}

func (a *app) unblockShrink(ctx context.Context) error {
	acct, err := a.open(ctx, needStack)
	if err != nil {
		return err
	}
	fleet, err := acct.Store.Fleet(ctx)
	if err == nil && fleet.ShrinkDisabled != nil {
		err = acct.Store.EnableShrink(ctx)
	}
	if err != nil {
		return err
	}
	a.show(map[string]any{"cleared": fleet.ShrinkDisabled}, func() {
		if was := fleet.ShrinkDisabled; was != nil {
			a.out.Say(terminal.Normal, "The single-step shrink is on again. It had been off since an update of %v on %s.",
				was.Group, phrase.Clock(was.At))
		} else {
			a.out.Say(terminal.Normal, "The single-step shrink was not blocked.")
		}
	})
	return nil
}
