package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/nodetend/nodetend/internal/cli/account"
	"github.com/nodetend/nodetend/internal/cli/terminal"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/observe"
	"github.com/nodetend/nodetend/internal/plan"
	"github.com/nodetend/nodetend/internal/plan/review"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/settings/settingsfile"
)

// This file has what diff and apply do for safeguards, beyond comparing the file with the parameters.

// guardPins lets a file move a pin on, but not to a release from which the stored pin has taken a group back.
// Otherwise an unchanged file would undo a pin that someone wrote in an incident.
func (d *difference) guardPins(ctx context.Context, acct *account.Account, view *observe.View, mayLift bool) error {
	changes := []settingsfile.Change{}
	for _, c := range d.Changes {
		if c.MovesPin() {
			back, err := takenBack(ctx, acct, view, c)
			if err != nil {
				return err
			}
			if len(back) > 0 {
				c.Safeguard, c.Lifts = true, fmt.Sprintf("return %s to %s, which this pin has taken it back from", names(back), c.Value)
			}
		}
		if c.Safeguard && !mayLift {
			c.Command = c.ByHand(acct.Root)
			d.Kept = append(d.Kept, c)
		} else {
			changes = append(changes, c)
		}
	}
	d.Changes = changes
	return nil
}

// takenBack lists the groups that follow a pin, and have had the newer release to which a change moves it.
func takenBack(ctx context.Context, acct *account.Account, view *observe.View, c settingsfile.Change) (back []group.Ref, err error) {
	refs, err := acct.Reached(ctx, view, []group.Ref{c.Level})
	if err != nil {
		return nil, err
	}
	next, _ := release.Parse(c.Value)
	for _, ref := range slices.DeleteFunc(refs, group.Ref.IsScope) {
		s, err := acct.Snapshot(ctx, view, ref)
		if err != nil {
			return nil, err
		}
		left, pin := releaseHad(s, next), cmp.Or(releaseHad(s, s.Settings.Release), s.Settings.Release)
		follows := s.Settings.Source(settings.Release).Name == c.Parameter
		if follows && left != "" && release.FamilyOf(left).Compare(pin, left) < 0 {
			back = append(back, ref)
		}
	}
	return back, nil
}

// releaseHad is the release that a name means among those that a group's nodes run or have run, or "".
func releaseHad(s plan.Snapshot, name string) string {
	live, _ := s.Subject()
	had := append(review.Unlabelled(&s.State), live.Nodegroup.Release)
	for _, period := range s.State.Baseline.Periods {
		had = append(had, period.Release)
	}
	return meant(name, had)
}

// meant is the first of some releases that a name stands for, or "".
func meant(name string, releases []string) string {
	if i := slices.IndexFunc(releases, func(r string) bool { return release.Means(name, r) }); i >= 0 {
		return releases[i]
	}
	return ""
}

// checkSafeguardsAgain refuses to write over a safeguard that someone has written since the comparison, as while the question stood.
func (d *difference) checkSafeguardsAgain(ctx context.Context, acct *account.Account) error {
	touched := map[string]bool{}
	for _, c := range slices.Concat(d.batches...) {
		if slices.Contains([]settings.Name{settings.Paused, settings.Deny, settings.Rollback, settings.Release}, c.Setting()) {
			touched[c.Parameter] = true
		}
	}
	if len(touched) == 0 {
		return nil
	}
	view := acct.NewView()
	if err := account.Prefetch(ctx, view, d.scope); err != nil {
		return err
	}
	stored, err := view.Reaching(ctx, d.scope)
	for _, p := range stored {
		same := func(was settings.Parameter) bool { return was.Name == p.Name && was.Value == p.Value }
		if touched[p.Name] && !slices.ContainsFunc(d.stored, same) {
			return fmt.Errorf("nothing was changed, because someone has just written %s; run apply again", p.Name)
		}
	}
	return err
}

func printKept(out *terminal.Page, kept []settingsfile.Change) {
	if len(kept) == 0 {
		return
	}
	out.Say(terminal.Warning, "Safeguards that stay, since someone may have written them in an incident:")
	for _, c := range kept {
		out.Table(terminal.Row{terminal.Normal.Text("  " + c.Parameter), terminal.Strong.Text(cmp.Or(c.Was, "not set"))})
		why := "The file does not name it. Pruning would %s."
		if c.Action != settingsfile.Delete {
			why = "The file's value would %s."
		}
		var f fields
		f.add("  Why", terminal.Normal, fmt.Sprintf(why, c.Lifts))
		f.add("  If you mean that", terminal.Strong, c.Command)
		out.Table(f...)
	}
	out.Say(terminal.Quiet, "--prune-safeguards lifts them all at once.")
	out.Blank()
}
