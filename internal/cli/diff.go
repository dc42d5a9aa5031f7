package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/nodetend/nodetend/internal/cli/account"
	"github.com/nodetend/nodetend/internal/cli/terminal"
	"github.com/nodetend/nodetend/internal/cloud/paramwrite"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/settings/settingsfile"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// fileFlags are those that diff and apply share.
type fileFlags struct {
	prune     settingsfile.Prune
	unchecked bool
}

func (f *fileFlags) add(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.prune.Settings, "prune", false, "delete what the file does not name, within the clusters that it names")
	cmd.Flags().BoolVar(&f.prune.Safeguards, "prune-safeguards", false,
		"let the file lift a pause or a pin and shorten a deny or a rollback; with --prune, delete those too")
	cmd.Flags().BoolVar(&f.unchecked, "unchecked", false, "take values for groups that do not exist yet, or that would reject them")
}

// difference is the output of diff and apply.
type difference struct {
	Changes []settingsfile.Change `json:"changes"`
	// Kept are the changes that are not made, because they would take a safeguard away.
	Kept   []settingsfile.Change `json:"kept,omitempty"`
	Groups []effect              `json:"groups"`
	// Removes is how many nodes go in all.
	Removes int `json:"removes"`
	// Warning is set if the parameters would be near Parameter Store's limit.
	Warning string `json:"warning,omitempty"`
	// Past warns of the file's entries and freezes that are over, whether or not they are stored already.
	Past []string `json:"past,omitempty"`
	// Written is how many writes and deletions apply has made.
	Written *int `json:"written,omitempty"`

	batches [][]settingsfile.Change
	// stored are the parameters that reach the file's scope, as they were compared.
	scope  group.Ref
	stored []settings.Parameter
}

func (a *app) diffCommand() *cobra.Command {
	var flags fileFlags
	cmd := &cobra.Command{
		Use:   "diff FILE",
		Short: "Show what apply would write, and what nodetend would then do",
		Long:  `Compare a settings file with the parameters. Nothing is written. The exit status is 1 if they differ.`,
		Args:  between(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			_, d, err := a.diff(cmd.Context(), flags, args[0])
			if err != nil {
				return err
			}
			a.show(d, func() { printDifference(a.out, d) })
			if len(d.Changes) > 0 {
				return errFailed
			}
			return nil
		},
	}
	flags.add(cmd)
	return cmd
}

func (a *app) diff(ctx context.Context, flags fileFlags, path string) (*account.Account, difference, error) {
	d := difference{Groups: []effect{}}
	file, err := a.readFile(path)
	if err != nil {
		return nil, d, err
	}
	acct, err := a.open(ctx, needRoot)
	if err != nil {
		return nil, d, err
	}
	view := acct.NewView()
	if err := account.Prefetch(ctx, view, file.Scope()); err != nil {
		return nil, d, err
	}
	stored, err := view.Reaching(ctx, file.Scope())
	if err != nil {
		return nil, d, err
	}
	changes, kept := file.Diff(acct.Root, stored, flags.prune)
	d.Changes, d.Kept, d.scope, d.stored = append([]settingsfile.Change{}, changes...), kept, file.Scope(), stored
	if err := d.guardPins(ctx, acct, view, flags.prune.Safeguards); err != nil {
		return nil, d, err
	}
	changes = d.Changes

	d.Warning = limitWarning(len(view.Parameters()), changes)
	d.Past = pastWarnings(file.Parameters(acct.Root), acct.Now())

	t := trial{acct: acct, view: view}
	for _, c := range changes {
		t.parameters = append(t.parameters, settings.Parameter{Name: c.Parameter, Value: c.Value})
	}
	if err := t.run(ctx); err != nil {
		return nil, d, err
	}
	var faults settingsfile.Faults
	for _, c := range changes {
		if why := t.faults[c.Parameter]; why != nil && !flags.unchecked {
			faults.Add(file.Fault(c.Level, c.Setting(), "%v", why))
		}
	}
	live := map[group.Ref]group.Sizes{}
	for _, e := range t.effects {
		live[e.Group] = e.Before
		d.Removes += e.Removes
		if e.matters() {
			d.Groups = append(d.Groups, e)
		}
	}
	d.batches = settingsfile.Order(acct.Root, stored, changes, live)
	return acct, d, a.reportFaults(path, faults.Sorted())
}

// limitWarning counts every new parameter and no deleted one, since apply deletes last.
func limitWarning(stored int, changes []settingsfile.Change) string {
	created := 0
	for _, c := range changes {
		if c.Action == settingsfile.Create {
			created++
		}
	}
	warning := paramwrite.NearLimit(stored + created)
	if created == 0 || warning == "" {
		return ""
	}
	return warning + " To change it, run: " + paramwrite.LimitRemedy
}

func printDifference(out *terminal.Page, d difference) {
	safeguard := func(c settingsfile.Change) bool { return c.Safeguard }
	section := func(tone terminal.Tone, title string, changes []settingsfile.Change) {
		if len(changes) == 0 {
			return
		}
		out.Say(tone, "%s", title)
		var rows []terminal.Row
		for _, c := range changes {
			rows = append(rows, changeRow(c))
		}
		out.Table(rows...)
		out.Blank()
	}
	section(terminal.Strong, "Parameters:", slices.DeleteFunc(slices.Clone(d.Changes), safeguard))
	section(terminal.Warning, "Safeguards that are taken away:",
		slices.DeleteFunc(slices.Clone(d.Changes), func(c settingsfile.Change) bool { return !safeguard(c) }))
	printKept(out, d.Kept)
	for _, warning := range d.Past {
		out.Say(terminal.Warning, "%s", warning)
	}
	if len(d.Past) > 0 {
		out.Blank()
	}
	switch {
	case len(d.Changes) > 0:
	case len(d.Kept) > 0:
		out.Say(terminal.Warning, "Nothing to write. The parameters match the file, except for %s.", phrase.Count(len(d.Kept), "safeguard"))
		return
	default:
		out.Say(terminal.Good, "The parameters match the file.")
		return
	}
	// The groups that lose nodes come last, where they are seen.
	for _, e := range slices.SortedStableFunc(slices.Values(d.Groups), func(a, b effect) int { return cmp.Compare(a.Removes, b.Removes) }) {
		out.Say(terminal.Strong, "%v", e.Group)
		out.Table(e.fields()...)
		out.Blank()
	}
	if d.Warning != "" {
		out.Say(terminal.Warning, "%s", d.Warning)
	}
	summary := phrase.Count(len(d.Changes), "parameter") + " to change."
	if d.Removes > 0 {
		out.Say(terminal.Warning, "%s %s would be removed.", summary, phrase.Count(d.Removes, "node"))
	} else {
		out.Say(terminal.Normal, "%s No size edit would remove a node now.", summary)
	}
}

func changeRow(c settingsfile.Change) terminal.Row {
	mark, value := terminal.Bad.Text("  -"), c.Was
	switch c.Action {
	case settingsfile.Create:
		mark, value = terminal.Good.Text("  +"), c.Value
	case settingsfile.Update:
		mark, value = terminal.Busy.Text("  ~"), fmt.Sprintf("%s → %s", c.Was, c.Value)
	case settingsfile.Delete:
	}
	return terminal.Row{mark, terminal.Normal.Text(c.Parameter), terminal.Strong.Text(value)}
}
