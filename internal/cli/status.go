package cli

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/nodetend/nodetend/internal/cli/account"
	"github.com/nodetend/nodetend/internal/cli/terminal"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/status"
)

type statusFlags struct {
	sites       sitesFlags
	check, wait bool
	timeout     duration
}

func (a *app) statusCommand() *cobra.Command {
	var flags statusFlags
	cmd := &cobra.Command{
		Use:   "status [CLUSTER[/GROUP]]",
		Short: "Show sizes, releases, what is happening and what needs a person",
		Long: `Show the groups that nodetend looks after, all the groups of one cluster, or one group
in full. For each: the sizes asked for and live, the release running and available,
what is happening or what it waits for, and each problem with the command to type next.`,
		Example: `  nodetend status prod/web
  nodetend status prod --wait --check --timeout 2h`,
		Args:              between(0, 1),
		ValidArgsFunction: a.completeArguments(),
		RunE: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("timeout") && !flags.wait {
				return errors.New("--timeout needs --wait")
			}
			if flags.sites.wanted() {
				return a.statusOfSites(cmd.Context(), flags, args)
			}
			target, err := optionalTarget(args)
			if err != nil {
				return err
			}
			return a.status(cmd.Context(), flags, target)
		},
	}
	flags.sites.add(cmd)
	cmd.Flags().BoolVar(&flags.check, "check", false, "exit 1 if any group needs a person")
	cmd.Flags().BoolVar(&flags.wait, "wait", false, "first wait until nothing is running or about to start")
	cmd.Flags().Var(&flags.timeout, "timeout", "with --wait, give up after this long and exit 1 (default: never)")
	return cmd
}

func (a *app) status(ctx context.Context, flags statusFlags, target group.Ref) error {
	acct, err := a.open(ctx, needRoot)
	if err != nil {
		return err
	}
	inTime := true
	if flags.wait {
		if inTime, err = awaitRest(ctx, acct, target, time.Duration(flags.timeout)); err != nil {
			return err
		}
	}
	statuses, unread, err := readStatuses(ctx, acct, target, newExplainer(acct))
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
	return a.judgeStatuses(flags, statuses, inTime, unread)
}

// awaitRest reports whether a target's work ended within the timeout.
func awaitRest(ctx context.Context, acct *account.Account, target group.Ref, timeout time.Duration) (bool, error) {
	if target.IsScope() {
		inTime, _, err := followScope(ctx, acct, target, timeout, func(reading) error { return nil })
		return inTime, err
	}
	return follow(ctx, acct, target, timeout, func(g reading) (bool, error) {
		if busy := working(ctx, g); busy || acct.Stack == nil {
			return !busy, nil
		}
		decision, err := account.Decide(ctx, g.view, g.Snapshot, nil)
		return !aboutToStart(decision), err
	})
}

func (a *app) statusOfSites(ctx context.Context, flags statusFlags, args []string) error {
	acct, only, err := a.openSites(ctx, flags.sites, args)
	if err != nil {
		return err
	}
	inTime := true
	if flags.wait {
		inTime, err = poll(ctx, acct, time.Duration(flags.timeout), func() (time.Duration, error) {
			f, _, err := sitesUnder(ctx, acct, only)
			if slices.ContainsFunc(f.groups, func(g status.Group) bool { return g.Busy }) {
				return time.Minute, err
			}
			return 0, err
		})
	}
	if err != nil {
		return err
	}
	f, err := a.readOpenSites(ctx, acct, only, args)
	if err != nil {
		return err
	}
	a.show(f.groups, func() { a.printStatuses(f.groups, f.now) })
	return a.judgeStatuses(flags, f.groups, inTime, f.unread)
}

// judgeStatuses gives the exit status, and says why it is not 0.
func (a *app) judgeStatuses(flags statusFlags, statuses []status.Group, inTime bool, unread error) error {
	var needPerson []group.Ref
	for _, g := range statuses {
		if g.NeedsPerson && flags.check {
			needPerson = append(needPerson, g.Group)
		}
	}
	if len(needPerson) > 0 {
		a.talk().Blank()
		a.talk().Say(terminal.Bad, "A person is needed for %s.", names(needPerson))
	}
	if !inTime {
		a.talk().Blank()
		a.talk().Say(terminal.Bad, "Gave up after %v. The work goes on.", &flags.timeout)
	}
	failed := len(needPerson) > 0 || !inTime
	if unread == nil && failed {
		return errFailed
	}
	return unread
}
