package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/nodetend/nodetend/internal/cli/account"
	"github.com/nodetend/nodetend/internal/cli/connect"
	"github.com/nodetend/nodetend/internal/cli/terminal"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/text/escape"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

type connectFlags struct{ all, undo, yes bool }

func (a *app) connectCommand() *cobra.Command {
	var flags connectFlags
	cmd := &cobra.Command{
		Use:   "connect CLUSTER...",
		Short: "Let the drain function in to clusters, and turn drain on",
		Long: `Show what is missing, ask, and then with your own credentials create the drain function's access entry,
apply the RBAC manifest, try the function, and write drain=on in the cluster's defaults.
Run it again after an upgrade, to update the manifest.

Where it can't finish, it says what is left and writes no drain=on. The exit status is then 1.`,
		Example: `  nodetend connect prod
  nodetend connect --all
  nodetend connect prod --undo`,
		ValidArgsFunction: a.completeClusters,
		RunE: func(cmd *cobra.Command, args []string) error {
			if flags.all == (len(args) > 0) {
				return errors.New("expected nodetend connect CLUSTER, or nodetend connect --all; see nodetend connect --help")
			}
			clusters, err := clusterNames(args)
			if err != nil {
				return err
			}
			return a.connect(cmd.Context(), flags, clusters)
		},
	}
	cmd.Flags().BoolVar(&flags.all, "all", false, "every cluster in the Region")
	cmd.Flags().BoolVar(&flags.undo, "undo", false, "turn drain off, and delete what connect created")
	cmd.Flags().BoolVarP(&flags.yes, "yes", "y", false, "do not ask")
	return cmd
}

func clusterNames(args []string) ([]string, error) {
	var clusters []string
	for _, arg := range args {
		target, err := account.ParseTarget(settings.Clean(arg))
		switch {
		case strings.Contains(arg, ":cluster/"):
			return nil, fmt.Errorf("%s is an ARN: expected the name after cluster/", phrase.Quote(arg))
		case err != nil, target == group.Fleet:
			return nil, fmt.Errorf("%s is not a cluster: expected a name such as prod, or --all", phrase.Quote(arg))
		case !target.IsScope():
			return nil, fmt.Errorf("%v is a group, and access is for a whole cluster: expected %s", target, target.Cluster)
		}
		clusters = append(clusters, target.Cluster)
	}
	slices.Sort(clusters)
	return slices.Compact(clusters), nil
}

func (a *app) connect(ctx context.Context, flags connectFlags, named []string) error {
	acct, err := a.open(ctx, needStack)
	if err != nil {
		return err
	}
	clusters, err := existingClusters(ctx, acct, named)
	if err != nil {
		return err
	}
	connector, err := connect.New(acct, a.options)
	if err != nil {
		return err
	}
	var plans []connect.Plan
	if flags.undo {
		plans, err = connector.PlanUndo(ctx, clusters)
	} else {
		plans, err = connector.PlanConnect(ctx, clusters, !flags.all)
	}
	if err != nil {
		return err
	}
	if err := a.confirmPlans(flags, plans); err != nil {
		return err
	}
	tell := func(p connect.Plan) {
		if !a.json {
			printConnectResult(a.out, flags.undo, p)
		}
	}
	if !flags.undo {
		connector.Connect(ctx, plans, tell)
	} else if err := connector.Undo(ctx, plans, tell); err != nil {
		return err
	}
	return a.sumUp(plans)
}

// existingClusters checks those that are named or, with none, lists them all.
func existingClusters(ctx context.Context, acct *account.Account, named []string) ([]string, error) {
	for _, cluster := range named {
		if err := acct.NeedCluster(ctx, group.ClusterScope(cluster)); err != nil {
			return nil, err
		}
	}
	if len(named) > 0 {
		return named, nil
	}
	all, err := acct.EKS.Clusters(ctx)
	if err == nil && len(all) == 0 {
		return nil, account.NotFound("there is no cluster in %s", acct.AWS.Region)
	}
	slices.Sort(all)
	return all, err
}

// confirmPlans shows the plans that have any step, and asks.
func (a *app) confirmPlans(flags connectFlags, plans []connect.Plan) error {
	changed := 0
	for _, p := range plans {
		if len(p.Steps) > 0 {
			printConnectPlan(a.talk(), p)
			changed++
		}
	}
	if changed == 0 {
		return nil
	}
	return a.confirm(flags.yes, fmt.Sprintf("Make these changes in %s?", phrase.Count(changed, "cluster")))
}

func printConnectPlan(out *terminal.Page, p connect.Plan) {
	var f fields
	for _, step := range p.Steps {
		f.add(phrase.Capital(string(step.Verb)), terminal.Normal, step.What)
	}
	for _, note := range p.Notes {
		f.add("Note", terminal.Warning, note)
	}
	for _, task := range p.Left {
		f.add("Left", terminal.Bad, task.Why)
	}
	out.Say(terminal.Strong, "%s", p.Cluster)
	out.Table(f...)
	out.Blank()
}

func printConnectResult(out *terminal.Page, undo bool, p connect.Plan) {
	var f fields
	for _, step := range p.Steps {
		if step.Done && len(p.Left) > 0 {
			f.add("Done", terminal.Normal, string(step.Verb)+" "+step.Title())
		}
	}
	for _, note := range p.NewNotes() {
		f.add("Note", terminal.Warning, note)
	}
	out.Table(terminal.Row{terminal.Strong.Text(p.Cluster), connectVerdict(undo, p)})
	out.Table(f...)
	for _, task := range p.Left {
		out.Table(terminal.Row{terminal.Quiet.Text("  Left"), terminal.Normal.Text(task.Why)})
		for _, command := range task.Commands {
			// A command that was wrapped could not be pasted.
			out.Styled("          " + escape.Text(command) + "\n")
		}
	}
}

func connectVerdict(undo bool, p connect.Plan) terminal.Cell {
	switch {
	case p.Skipped:
		return terminal.Quiet.Text("Skipped.")
	case undo && len(p.Left) > 0:
		return terminal.Bad.Text("The undo is not finished.")
	case undo && len(p.Steps) == 0:
		return terminal.Good.Text("There is nothing to undo.")
	case undo:
		return terminal.Good.Text("Undone.")
	case len(p.Left) > 0:
		return terminal.Bad.Text("Not connected. drain=on was not written.")
	case len(p.Steps) == 0:
		return terminal.Good.Text("Already connected, and drain is on.")
	}
	return terminal.Good.Text("Connected, and drain is on.")
}

func (a *app) sumUp(plans []connect.Plan) error {
	var unfinished []string
	for _, p := range plans {
		if len(p.Left) > 0 {
			unfinished = append(unfinished, p.Cluster)
		}
	}
	a.show(plans, func() {
		if len(unfinished) > 0 && len(plans) > 1 {
			a.out.Blank()
			a.out.Say(terminal.Bad, "Something is left in %d of %d clusters: %s.", len(unfinished), len(plans), phrase.List(unfinished))
		}
	})
	if len(unfinished) > 0 {
		return errFailed
	}
	return nil
}
