package cli

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/nodetend/nodetend/internal/cli/account"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

const many = math.MaxInt

// between checks the number of arguments, and says what they should have been.
func between(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return fmt.Errorf("expected nodetend %s; see %s --help", cmd.Use, cmd.CommandPath())
		}
		return nil
	}
}

// optionalTarget reads the first argument. With none, it is the fleet.
func optionalTarget(args []string) (group.Ref, error) {
	if len(args) == 0 {
		return group.Fleet, nil
	}
	return account.ParseTarget(args[0])
}

func oneGroup(text string) (group.Ref, error) {
	ref, err := group.ParseRef(text)
	if err != nil || ref.IsScope() {
		return ref, fmt.Errorf("%s is not a group: expected cluster/group", phrase.Quote(text))
	}
	return ref, nil
}

func oneRelease(text string) (string, error) {
	name := strings.ToLower(settings.Clean(text))
	if !release.WellFormed(name) {
		return "", fmt.Errorf("%s is not a release: expected one such as %s", phrase.Quote(text), release.AmazonLinux.Example())
	}
	return name, nil
}

// oneBuild reads a build, a release or an image's id.
func oneBuild(text string) (string, error) {
	name, ok := release.Parse(settings.Clean(text))
	if !ok {
		return "", fmt.Errorf("%s is not a release or a build: expected one such as %s, 20260304 or 1.52.0, "+
			"an AMI id, or a build of your own such as golden-7 or image:NAME",
			phrase.Quote(text), release.AmazonLinux.Example())
	}
	return name, nil
}

// duration is a flag that is spelt as a setting's duration is.
type duration time.Duration

func (d *duration) Type() string { return "duration" }

func (d *duration) String() string {
	if *d == 0 {
		return "0"
	}
	return phrase.Span(time.Duration(*d))
}

func (d *duration) Set(text string) error {
	parsed, ok := settings.ParseDuration(text)
	if !ok {
		return errors.New("expected a duration from 0 to 365d, such as 90m, 12h or 3d")
	}
	*d = duration(parsed)
	return nil
}

// moment is the flag --since: a day in UTC, a time, or how long ago.
type moment struct {
	text string
	at   time.Time
	ago  time.Duration
}

func (m *moment) String() string { return m.text }
func (m *moment) Type() string   { return "date" }

func (m *moment) Set(text string) error {
	*m = moment{text: settings.Clean(text)}
	layouts := []string{time.DateOnly, time.RFC3339, "2006-01-02T15:04", "2006-01-02T15:04:05", "2006-01-02 15:04", time.DateTime}
	for _, layout := range layouts {
		if at, err := time.Parse(layout, m.text); err == nil {
			m.at = at
			return nil
		}
	}
	var ok bool
	m.ago, ok = settings.ParseDuration(m.text)
	if !ok || m.ago == 0 {
		return errors.New("expected a day such as 2026-03-01, a time such as 2026-03-01T09:00, or a duration such as 7d")
	}
	return nil
}

// from is the zero time if the flag was not given.
func (m *moment) from(now time.Time) time.Time {
	if m.ago > 0 {
		return now.Add(-m.ago)
	}
	return m.at
}

// assignments reads SETTING=VALUE arguments as checked parameters of one level.
func assignments(root string, level group.Ref, args []string) ([]settings.Parameter, error) {
	var parameters []settings.Parameter
	for _, arg := range args {
		name, value, ok := strings.Cut(arg, "=")
		if !ok || name == "" || strings.Contains(name, "/") {
			return nil, fmt.Errorf("%s is not of the form SETTING=VALUE", phrase.Quote(arg))
		}
		p, err := settings.New(root, level, settings.Name(name), value)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(parameters, func(earlier settings.Parameter) bool { return earlier.Name == p.Name }) {
			return nil, fmt.Errorf("%s is given twice", name)
		}
		parameters = append(parameters, p)
	}
	return parameters, nil
}

// completeArguments offers group names first and then, if it has a suffix for them, settings.
func (a *app) completeArguments(suffix ...string) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
		directive := cobra.ShellCompDirectiveNoFileComp
		if len(args) == 0 {
			return a.groupNames(cmd.Context()), directive
		}
		var names []cobra.Completion
		for _, end := range suffix {
			for _, definition := range settings.Table {
				names = append(names, cobra.CompletionWithDesc(string(definition.Name)+end, definition.Help))
			}
			if end != "" {
				directive |= cobra.ShellCompDirectiveNoSpace
			}
		}
		return names, directive
	}
}

// completeBuilds offers the builds that the stack has seen or blocked, and then a target if the command takes one.
func (a *app) completeBuilds(cmd *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	takesTarget := len(args) == 1 && cmd.Args != nil && cmd.Args(cmd, []string{args[0], group.Defaults}) == nil
	if takesTarget {
		return a.groupNames(cmd.Context()), cobra.ShellCompDirectiveNoFileComp
	}
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	ctx, cancel := context.WithTimeout(cmd.Context(), shellWaits)
	defer cancel()
	acct, err := a.open(ctx, needStack)
	if err != nil {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	stored, _ := acct.Store.Fleet(ctx) // A shell has no place for an error.
	var builds []cobra.Completion
	for _, history := range stored.Releases {
		for _, r := range history.Releases {
			builds = append(builds, release.Typed(release.BuildOf(r.Name)))
		}
	}
	for _, b := range stored.Blocks {
		if b.InForce() && release.FamilyOf(b.Release) != "" {
			builds = append(builds, release.Typed(b.Build))
		}
	}
	slices.Sort(builds)
	return slices.Compact(builds), cobra.ShellCompDirectiveNoFileComp
}

// completeClusters is as silent and quick as groupNames.
func (a *app) completeClusters(cmd *cobra.Command, _ []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	ctx, cancel := context.WithTimeout(cmd.Context(), shellWaits)
	defer cancel()
	acct, err := a.open(ctx, nil)
	if err != nil {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	clusters, _ := acct.EKS.Clusters(ctx)
	return clusters, cobra.ShellCompDirectiveNoFileComp
}

const shellWaits = 3 * time.Second

// groupNames is silent about errors, and quick, since a shell is waiting.
func (a *app) groupNames(ctx context.Context) []cobra.Completion {
	ctx, cancel := context.WithTimeout(ctx, shellWaits)
	defer cancel()
	acct, err := a.open(ctx, nil)
	if err != nil {
		return nil
	}
	view := acct.NewView()
	if account.Prefetch(ctx, view, group.Fleet) != nil {
		return nil
	}
	refs, _ := acct.Groups(ctx, view, group.Fleet)
	var names []cobra.Completion
	for _, ref := range refs {
		names = append(names, ref.String())
	}
	return names
}
