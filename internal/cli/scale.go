package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/nodetend/nodetend/internal/cli/account"
	"github.com/nodetend/nodetend/internal/cli/terminal"
	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/notice"
	"github.com/nodetend/nodetend/internal/observe"
	"github.com/nodetend/nodetend/internal/plan"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

type scaleFlags struct {
	yes, wait bool
	timeout   time.Duration
	// lasts and until are nil unless they were given.
	lasts, until *string
}

// resize is a change of sizes as it is expected to turn out.
type resize struct {
	Before group.Sizes `json:"before"`
	After  group.Sizes `json:"after"`
}

func (r resize) removed() int { return max(r.Before.Desired-r.After.Desired, 0) }

// scaled is the output of scale.
type scaled struct {
	Group group.Ref `json:"group"`
	resize
	Written []written `json:"written"`
	// Until is set for sizes that end.
	Until time.Time `json:"until,omitzero"`
	// The rest is known only with --wait.
	Applied *bool           `json:"applied,omitempty"`
	Reason  string          `json:"reason,omitempty"`
	Code    condition.Code  `json:"code,omitempty"`
	Notices []notice.Notice `json:"notices,omitempty"`
}

func (a *app) scaleCommand() *cobra.Command {
	var flags scaleFlags
	cmd := &cobra.Command{
		Use:   "scale CLUSTER/GROUP [--min N] [--desired N] [--max N]",
		Short: "Change a group's sizes",
		Long: `Show the change, ask if it removes nodes, and write the parameters. The desired given
is meant exactly, whatever an autoscaler has done since the last edit.
With --for or --until, the sizes are one entry in the setting override, and end by themselves.`,
		Example: `  nodetend scale prod/web --min 40 --desired 50 --max 100 --wait
  nodetend scale prod/web --min 40 --for 4h
  nodetend scale prod/web --min 40 --until '2026-11-30T18:00 Europe/Berlin'`,
		Args:              between(1, 1),
		ValidArgsFunction: a.completeArguments(),
		RunE: func(cmd *cobra.Command, args []string) error {
			ref, err := oneGroup(args[0])
			if err != nil {
				return err
			}
			var sizes []string
			for _, name := range settings.Sizes {
				if flag := cmd.Flags().Lookup(string(name)); flag.Changed {
					sizes = append(sizes, flag.Name+"="+flag.Value.String())
				}
			}
			if len(sizes) == 0 {
				return errors.New("expected at least one of --min, --desired and --max")
			}
			for name, into := range map[string]**string{"for": &flags.lasts, "until": &flags.until} {
				if flag := cmd.Flags().Lookup(name); flag.Changed {
					*into = new(flag.Value.String())
				}
			}
			return a.scale(cmd.Context(), flags, ref, sizes)
		},
	}
	cmd.Flags().String("min", "", "the fewest `nodes`")
	cmd.Flags().String("desired", "", "exactly this many `nodes`")
	cmd.Flags().String("max", "", "the most `nodes`")
	cmd.Flags().String("for", "", "go back after this `duration`, such as 4h or 3d")
	cmd.Flags().String("until", "", "go back at this `time`, in UTC unless a time zone follows")
	cmd.MarkFlagsMutuallyExclusive("for", "until")
	cmd.Flags().BoolVarP(&flags.yes, "yes", "y", false, "do not ask before removing nodes")
	cmd.Flags().BoolVar(&flags.wait, "wait", false, "follow the change until the nodes are there; exit 1 if it is not applied")
	flags.timeout = time.Hour
	cmd.Flags().Var((*duration)(&flags.timeout), "timeout", "with --wait, give up after this long; 0 never does")
	return cmd
}

func (a *app) scale(ctx context.Context, flags scaleFlags, ref group.Ref, sizes []string) error {
	need := needRoot
	if flags.wait {
		need = needStack
	}
	acct, err := a.open(ctx, need)
	if err != nil {
		return err
	}
	given, err := assignments(acct.Root, ref, sizes)
	if err != nil {
		return err
	}
	want, result := sizesIn(acct.Root, ref, given), scaled{Group: ref}
	parameters := make([]settings.Parameter, 1)
	if flags.lasts != nil || flags.until != nil {
		parameters[0], err = a.override(ctx, acct, flags, want, &result)
	} else {
		parameters, err = a.editSizes(ctx, acct, given, &result)
	}
	if err != nil {
		return err
	}
	if removed := result.removed(); removed > 0 {
		if err := a.confirm(flags.yes, fmt.Sprintf("Remove %s from %v?", phrase.Count(removed, "node"), ref)); err != nil {
			return err
		}
	}

	var feed *noticeFeed
	if flags.wait {
		if feed, err = newFeed(ctx, acct, ref); err != nil {
			return err
		}
	}
	if result.Written, err = a.write(ctx, acct, parameters); err != nil {
		return err
	}
	if flags.wait {
		return a.awaitResize(ctx, acct, feed, result, flags.timeout)
	}
	a.show(result, func() {})
	return nil
}

// editSizes previews an edit of the sizes' own parameters, and returns the writes for it.
func (a *app) editSizes(ctx context.Context, acct *account.Account, given []settings.Parameter, result *scaled,
) ([]settings.Parameter, error) {
	want := sizesIn(acct.Root, result.Group, given)
	_, err := eachGroup(ctx, acct, result.Group, given, func(view *observe.View, s plan.Snapshot) (err error) {
		if result.resize, err = a.previewCut(ctx, view, s, want); err == nil {
			a.printResize(s, result.resize)
		}
		return err
	}, nil)
	return sizeParameters(acct.Root, result.Group, want, result.resize), err
}

func scalable(s plan.Snapshot) error {
	if live, _ := s.Subject(); live.MissingASG() {
		return account.NotFound("%v can't be scaled, because %s. To put it right, %s", s.Ref, live.Trouble(), live.Remedy())
	}
	return nil
}

// previewCut is what the sizes that are being written come to, if they are taken as a cut. It warns of those that an entry overrides.
func (a *app) previewCut(ctx context.Context, view *observe.View, s plan.Snapshot, want group.Resize) (resize, error) {
	preview, err := view.PreviewSizes(ctx, s, true)
	if err := cmp.Or(err, scalable(s), conflictIn(s, preview)); err != nil {
		return resize{}, err
	}
	for _, c := range preview.Conditions {
		if c.Is(condition.EditOverridden) && *settings.SizeIn(&want, settings.Name(c.Args["size"])) != nil {
			a.talk().Say(terminal.Warning, "%s To override that entry, use scale with --for or --until.", c.Message())
		}
	}
	return resize{preview.Before, preview.After}, nil
}

// conflictIn is why the sizes that are being written would not be applied, or nil.
func conflictIn(s plan.Snapshot, preview plan.Preview) error {
	entries := s.State.Ledger.Entries
	switch {
	case preview.Conflict == nil:
		return nil
	case len(entries) > 0:
		return fmt.Errorf("%w (%v is %v under %v; scale with --for or --until overrides it)",
			preview.Conflict, s.Ref, preview.Before, entries[len(entries)-1])
	}
	return fmt.Errorf("%w (%v is %v)", preview.Conflict, s.Ref, preview.Before)
}

// sizeParameters are the writes for a resize. Bounds that widen come first and those
// that narrow last, so that it does no harm if only some are written.
func sizeParameters(root string, ref group.Ref, want group.Resize, r resize) []settings.Parameter {
	// A max that is no cut from its last value removes no node by itself.
	if r.removed() > 0 {
		want.Desired = &r.After.Desired
	}
	var widening, exact, narrowing []settings.Parameter
	add := func(name settings.Name, size *int, widens bool) {
		if size == nil {
			return
		}
		p := settings.Parameter{Name: settings.ParameterName(root, ref, name), Value: strconv.Itoa(*size)}
		switch {
		case name == settings.Desired:
			p.Value = "=" + p.Value
			exact = append(exact, p)
		case widens:
			widening = append(widening, p)
		default:
			narrowing = append(narrowing, p)
		}
	}
	add(settings.Min, want.Min, r.After.Min <= r.Before.Min)
	add(settings.Desired, want.Desired, false)
	add(settings.Max, want.Max, r.After.Max >= r.Before.Max)
	return slices.Concat(widening, exact, narrowing)
}

func (a *app) printResize(s plan.Snapshot, r resize) {
	out := a.talk()
	rows := []terminal.Row{{terminal.Strong.Text(s.Ref.String()), terminal.Quiet.Text("BEFORE"), terminal.Quiet.Text("AFTER")}}
	before, after := strings.Split(r.Before.String(), "/"), strings.Split(r.After.String(), "/")
	for i, name := range settings.Sizes {
		tone := terminal.Strong
		if before[i] == after[i] {
			tone = terminal.Quiet
		}
		rows = append(rows, terminal.Row{terminal.Quiet.Text("  " + string(name)), terminal.Normal.Text(before[i]), tone.Text(after[i])})
	}
	out.Table(rows...)
	out.Blank()
	live, _ := s.Subject()
	if has := len(live.ASG.Members()); r.removed() > 0 && has <= r.After.Desired && !s.State.Working() {
		out.Say(terminal.Warning, "The group has only %s, so none goes unless more come first. %s",
			phrase.Count(has, "node"), drainWarning(s.Settings))
	} else if r.removed() > 0 {
		out.Say(terminal.Warning, "This removes %s. %s", phrase.Count(r.removed(), "node"), drainWarning(s.Settings))
	}
	if why := heldBack(s.Settings); why != "" {
		out.Say(terminal.Warning, "The edit will wait, because %s.", why)
	} else if s.State.Update().KeepsEdits() {
		out.Say(terminal.Warning,
			"The group is updating, so a size that goes down is applied when that ends. One that goes up is applied at once.")
	}
}

func drainWarning(s settings.Settings) string {
	if s.Drain {
		return "Nodes are drained first."
	}
	return "Disruption budgets are not consulted, because drain is off."
}

// heldBack says why no edit is applied until a person acts, or "".
func heldBack(s settings.Settings) string {
	if s.Stopped() == "" && s.DryRun {
		return "dry-run is on"
	}
	return s.Stopped()
}
