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
	"github.com/nodetend/nodetend/internal/settings"
)

// written is a parameter that a command wrote.
type written struct {
	Parameter string `json:"parameter"`
	Value     string `json:"value"`
	Version   int64  `json:"version"`
}

type setFlags struct{ yes, unchecked bool }

func (a *app) setCommand() *cobra.Command {
	var flags setFlags
	cmd := &cobra.Command{
		Use:   "set TARGET SETTING=VALUE...",
		Short: "Check settings and write them",
		Long: `Write settings for cluster/group, for a cluster's defaults, or for the fleet's (_defaults).
Nothing is written unless nodetend would accept every value. The values are also
checked against the groups that they reach. nodetend get lists the settings.`,
		Example: `  nodetend set prod/web release=latest min-age=3d
  nodetend set prod 'window=Sat 02:00-06:00 Europe/Berlin'
  nodetend set _defaults paused=on`,
		Args:              between(2, many),
		ValidArgsFunction: a.completeArguments("="),
		RunE: func(cmd *cobra.Command, args []string) error {
			target, err := account.ParseTarget(args[0])
			if err != nil {
				return err
			}
			return a.set(cmd.Context(), flags, target, args[1:])
		},
	}
	cmd.Flags().BoolVarP(&flags.yes, "yes", "y", false, "do not ask before sizes that may remove nodes")
	cmd.Flags().BoolVar(&flags.unchecked, "unchecked", false, "check only the values, not the groups, which need not exist yet")
	return cmd
}

func (a *app) set(ctx context.Context, flags setFlags, target group.Ref, args []string) error {
	acct, err := a.open(ctx, needRoot)
	if err != nil {
		return err
	}
	parameters, err := assignments(acct.Root, target, args)
	if err != nil {
		return err
	}
	if !flags.unchecked {
		if err := a.checkSettings(ctx, acct, flags.yes, target, parameters); err != nil {
			return err
		}
	}
	done, err := a.write(ctx, acct, parameters)
	if err != nil {
		return err
	}
	// AWS's answers set the clock, and with --unchecked the first may be that of a write.
	for _, warning := range pastWarnings(parameters, acct.Now()) {
		a.talk().Say(terminal.Warning, "%s", warning)
	}
	a.show(done, func() {})
	return nil
}

// buildList is a level's own list of releases and builds.
type buildList struct {
	level   group.Ref
	setting settings.Name
	names   []string
}

func ownList(ctx context.Context, acct *account.Account, level group.Ref, setting settings.Name) (buildList, error) {
	list := buildList{level: level, setting: setting}
	s, err := acct.NewView().Settings(ctx, level)
	if err != nil || !s.Owns(setting) {
		return list, err
	}
	if err := settings.Check(acct.Root, s.Source(setting)); err != nil {
		return list, fmt.Errorf("nothing was changed, because the %s list must be put right first: %w", setting, err)
	}
	list.names, _ = settings.Builds(s.Source(setting).Value)
	return list, nil
}

// addTo writes a list with one more release or build, unless it covers that.
func (a *app) addTo(ctx context.Context, acct *account.Account, list buildList, name string) ([]written, error) {
	if release.Lists(list.names, name) {
		return []written{}, nil
	}
	p, err := settings.New(acct.Root, list.level, list.setting, settings.JoinBuilds(slices.Concat(list.names, []string{name})))
	if err != nil {
		return nil, err
	}
	return a.write(ctx, acct, []settings.Parameter{p})
}

// write tells of each parameter as it is written, so that a failure leaves no doubt about the others.
func (a *app) write(ctx context.Context, acct *account.Account, parameters []settings.Parameter) ([]written, error) {
	done := []written{}
	for _, p := range parameters {
		version, err := acct.Writer.Put(ctx, p.Name, p.Value)
		if err != nil {
			return done, err
		}
		done = append(done, written{p.Name, p.Value, version})
		a.talk().Table(terminal.Row{terminal.Good.Text("Wrote"), terminal.Normal.Text(p.Name), terminal.Strong.Text(p.Value)})
	}
	return done, nil
}

func (a *app) unsetCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "unset TARGET SETTING...",
		Short: "Delete settings",
		Long: `Delete settings of cluster/group, of a cluster's defaults, or of the fleet's (_defaults).
The next level's value then applies. Deleting a size changes no size.`,
		Example:           `  nodetend unset prod/web release`,
		Args:              between(2, many),
		ValidArgsFunction: a.completeArguments(""),
		RunE: func(cmd *cobra.Command, args []string) error {
			target, err := account.ParseTarget(args[0])
			if err != nil {
				return err
			}
			return a.unset(cmd.Context(), target, args[1:])
		},
	}
}

func (a *app) unset(ctx context.Context, target group.Ref, args []string) error {
	acct, err := a.open(ctx, needRoot)
	if err != nil {
		return err
	}
	view := acct.NewView()
	before, err := view.Settings(ctx, target)
	if err != nil {
		return err
	}
	// A misspelt parameter, and one whose group is gone, can be deleted like any other.
	if len(before.Own) == 0 {
		if _, err := acct.Find(ctx, view, target); err != nil {
			return err
		}
	}
	parameters := make([]string, len(args))
	for i, arg := range args {
		parameters[i] = settings.ParameterName(acct.Root, target, settings.Name(arg))
		exists := slices.ContainsFunc(before.Own, func(p settings.Parameter) bool { return p.Name == parameters[i] })
		if err := settings.Known(settings.Name(arg)); err != nil && !exists {
			return err
		}
	}
	type deletion struct {
		Parameter string `json:"parameter"`
		Deleted   bool   `json:"deleted"`
	}
	var done []deletion
	for _, name := range parameters {
		deleted, err := acct.Writer.Delete(ctx, name)
		if err != nil {
			return err
		}
		verb := terminal.Quiet.Text("Not set")
		done = append(done, deletion{name, deleted})
		if deleted {
			verb = terminal.Good.Text("Deleted")
		}
		a.talk().Table(terminal.Row{verb, terminal.Normal.Text(name)})
	}
	a.show(done, func() {})
	return nil
}
