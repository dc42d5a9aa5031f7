package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/nodetend/nodetend/internal/cli/account"
	"github.com/nodetend/nodetend/internal/cli/terminal"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// restarted is the output of restart.
type restarted struct {
	Group group.Ref `json:"group"`
	// Nodes are the instances that are to be replaced.
	Nodes   []string         `json:"nodes"`
	Written []written        `json:"written"`
	Outlook decision.Pending `json:"outlook"`

	value string
	// question is set if the command may do more than was meant.
	question string
}

func (a *app) restartCommand() *cobra.Command {
	var yes bool
	cmd := &cobra.Command{
		Use:   "restart CLUSTER/GROUP [NODE...]",
		Short: "Replace some or all of a group's nodes with new ones of the same kind",
		Long: `Replace the nodes that are named, or else all of the group's. A node is an instance id, a node's
name, a provider ID or a private address. New nodes come first, and the old are drained, so
drain must be on. Named nodes wait for no window. A freeze, a pause and an alarm hold them too.
nodetend unset CLUSTER/GROUP restart calls it off.`,
		Example: `  nodetend restart prod/web
  nodetend restart prod/web ip-10-0-1-7.ec2.internal i-0a1b2c3d4e5f60718`,
		Args:              between(1, many),
		ValidArgsFunction: a.completeArguments(),
		RunE: func(cmd *cobra.Command, args []string) error {
			ref, err := oneGroup(args[0])
			if err != nil {
				return err
			}
			names := settings.NodeNames(strings.Join(args[1:], " "))
			if len(args) > 1 && len(names) == 0 {
				return errors.New("a node's name is empty; expected a name, or no argument for all of the group's nodes")
			}
			return a.restart(cmd.Context(), yes, ref, names)
		},
	}
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask")
	return cmd
}

func (a *app) restart(ctx context.Context, yes bool, ref group.Ref, names []string) error {
	acct, err := a.open(ctx, needRoot)
	if err != nil {
		return err
	}
	view := acct.NewView()
	s, err := acct.Find(ctx, view, ref)
	if err != nil {
		return err
	}
	live, _ := s.Subject()
	machines, err := acct.EC2.Machines(ctx, group.IDs(live.ASG.Members()))
	if err != nil {
		return err
	}
	r, err := planRestart(ref, s.Settings, machines, names)
	if err != nil {
		return err
	}
	p, err := settings.New(acct.Root, ref, settings.Restart, r.value)
	if err != nil {
		return err
	}
	if r.Outlook, err = tryRestart(ctx, acct, p); err != nil {
		return err
	}
	// A script means what it says. A person may have pressed Enter too soon.
	if r.question != "" && terminal.IsTerminal(a.stdin) {
		if err := a.confirm(yes, r.question); err != nil {
			return err
		}
	}
	if r.Written, err = a.write(ctx, acct, []settings.Parameter{p}); err != nil {
		return err
	}
	a.show(r, func() {
		if r.Outlook.Hold != "" {
			a.out.Say(terminal.Warning, "%s", r.Outlook)
		}
		a.out.Say(terminal.Normal, "%s to replace. nodetend watch %v follows that.", phrase.Count(len(r.Nodes), "node"), ref)
	})
	if s.Settings.RestartsAll && r.value != settings.RestartAll && len(awaitingRestart(s.Settings, machines)) > 0 {
		a.err.Say(terminal.Warning, "That calls off the restart of all nodes. nodetend restart %v asks for a new one.", ref)
	}
	return nil
}

// tryRestart runs the rules as if the parameter had been written.
func tryRestart(ctx context.Context, acct *account.Account, p settings.Parameter) (decision.Pending, error) {
	t := trial{acct: acct, view: acct.NewView(), parameters: []settings.Parameter{p}}
	if err := t.run(ctx); err != nil {
		return decision.Pending{}, err
	}
	if err := t.faults[p.Name]; err != nil || len(t.effects) == 0 {
		return decision.Pending{}, err
	}
	return t.effects[0].Outlook, nil
}

// planRestart works out the value to write. Nodes that an earlier write has named, and that are still there, stay in it.
func planRestart(ref group.Ref, s settings.Settings, machines []group.Machine, names []string) (restarted, error) {
	r := restarted{Group: ref}
	switch {
	case !s.Enroll:
		return r, fmt.Errorf("%v is not enrolled; expected nodetend set %[1]v enroll=on first", ref)
	case len(machines) == 0:
		return r, fmt.Errorf("%v has no node to restart", ref)
	case len(names) == 0, len(names) == 1 && strings.EqualFold(names[0], settings.RestartAll):
		for _, m := range machines {
			r.Nodes = append(r.Nodes, m.ID)
		}
		r.value, r.question = settings.RestartAll, fmt.Sprintf("Replace every node of %v, which has %d?", ref, len(machines))
		return r, nil
	}
	earlier := awaitingRestart(s, machines)
	if !s.RestartsAll {
		r.Nodes = earlier
	} else if len(earlier) > 0 {
		r.question = fmt.Sprintf("Call off the restart of all nodes, which has %d to go?", len(earlier))
	}
	for _, name := range names {
		i := slices.IndexFunc(machines, func(m group.Machine) bool { return isNamed(m, name) })
		if i < 0 {
			return r, account.NotFound("%v has no node %s; expected the instance id, private DNS name or provider ID of one that is not leaving, "+
				"such as %s", ref, phrase.Quote(name), machines[0].ID)
		}
		r.Nodes = append(r.Nodes, machines[i].ID)
	}
	r.Nodes = slices.Compact(slices.Sorted(slices.Values(r.Nodes)))
	r.value = strings.Join(r.Nodes, ",")
	return r, nil
}

// awaitingRestart lists the nodes that the present value of restart has yet to have replaced.
func awaitingRestart(s settings.Settings, machines []group.Machine) (ids []string) {
	for _, m := range machines {
		if s.AwaitsRestart(m) {
			ids = append(ids, m.ID)
		}
	}
	return ids
}

// isNamed compares only the first label of a DNS name, since a VPC's DHCP options can give a node another domain than EC2 shows.
func isNamed(m group.Machine, name string) bool {
	host := func(name string) string { first, _, _ := strings.Cut(strings.ToLower(name), "."); return first }
	sameHost := m.Name != "" && host(name) == host(m.Name)
	return sameHost || settings.InstanceIn(name) == m.ID || name == m.Address
}
