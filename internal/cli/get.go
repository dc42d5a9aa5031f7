package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/nodetend/nodetend/internal/cli/account"
	"github.com/nodetend/nodetend/internal/cli/terminal"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// setting is one line of get. A setting that adds up has one for each level that gives it.
type setting struct {
	Setting   settings.Name `json:"setting"`
	Value     string        `json:"value"`
	Level     string        `json:"level"`
	Parameter string        `json:"parameter,omitempty"`
	Rejected  string        `json:"rejected,omitempty"`
}

const levelDefault = "default"

func (a *app) getCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "get TARGET [SETTING...]",
		Short: "Show the settings in force, and the level that each comes from",
		Long: `Show the settings in force, and whether each comes from the group, its cluster's defaults,
the fleet's or nodetend's own. TARGET is cluster/group, a cluster, or _defaults.`,
		Example: `  nodetend get prod/web
  nodetend get prod release window`,
		Args:              between(1, many),
		ValidArgsFunction: a.completeArguments(""),
		RunE: func(cmd *cobra.Command, args []string) error {
			target, err := account.ParseTarget(args[0])
			if err != nil {
				return err
			}
			for _, name := range args[1:] {
				if err := settings.Known(settings.Name(name)); err != nil {
					return err
				}
			}
			return a.get(cmd.Context(), target, args[1:])
		},
	}
}

func (a *app) get(ctx context.Context, target group.Ref, only []string) error {
	acct, err := a.open(ctx, needRoot)
	if err != nil {
		return err
	}
	s, err := acct.Find(ctx, acct.NewView(), target)
	if err == nil && target.IsScope() && len(s.Settings.Own) == 0 {
		err = acct.NeedCluster(ctx, target)
	}
	// Settings that have outlived their group can still be read.
	onlyParameters := len(s.Settings.Own) > 0 && errors.As(err, new(account.NotFoundError))
	if err != nil && !onlyParameters {
		return err
	}
	list := slices.DeleteFunc(inForce(acct.Root, target, s.Settings), func(line setting) bool {
		return len(only) > 0 && !slices.Contains(only, string(line.Setting))
	})
	a.show(list, func() {
		rows := []terminal.Row{terminal.Header("SETTING", "FROM", "VALUE")}
		for _, line := range list {
			tone, value := terminal.Normal, cmp.Or(line.Value, none)
			if line.Level == levelDefault {
				tone = terminal.Quiet
			} else if line.Rejected != "" {
				tone, value = terminal.Bad, fmt.Sprintf("%s is rejected: %s", phrase.Quote(line.Value), line.Rejected)
			}
			rows = append(rows, terminal.Row{tone.Text(string(line.Setting)), tone.Text(line.Level), tone.Text(value)})
		}
		a.out.Table(rows...)
	})
	return nil
}

// inForce lists every setting that the target can have, and then its parameters that are none.
func inForce(root string, target group.Ref, s settings.Settings) []setting {
	list := []setting{}
	for _, definition := range settings.Table {
		sources := s.Sources(definition.Name)
		for _, p := range sources {
			list = append(list, settingOf(root, p))
		}
		wrongLevel := definition.Levels == settings.GroupOnly && target.IsScope()
		if len(sources) > 0 || definition.Name.IsRequest() || wrongLevel {
			continue
		}
		line := setting{Setting: definition.Name, Value: definition.Default, Level: levelDefault}
		if definition.Name == settings.Enroll {
			line.Value = "off"
			if s.Enroll {
				line.Value = "on"
			}
		}
		list = append(list, line)
	}
	for _, p := range s.Own {
		if !slices.ContainsFunc(list, func(line setting) bool { return line.Parameter == p.Name }) {
			list = append(list, settingOf(root, p))
		}
	}
	return list
}

func settingOf(root string, p settings.Parameter) setting {
	line := setting{Setting: p.Setting(), Value: settings.Clean(p.Value), Level: "group", Parameter: p.Name}
	if owner := settings.Owner(root, p.Name); owner == group.Fleet {
		line.Level = "fleet"
	} else if owner.IsScope() {
		line.Level = "cluster"
	}
	if p.Secure {
		line.Value = "a SecureString"
	}
	if rejection, ok := errors.AsType[settings.Rejection](settings.Check(root, p)); ok {
		line.Rejected = rejection.Why
	}
	return line
}
