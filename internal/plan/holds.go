package plan

import (
	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/state"
)

// This file sees to it that no change waits in silence.

// tellHold tells of a hold that would have no notice of its own, and ends the holds that are over.
func (d *decider) tellHold() {
	p := d.pending
	silent := p.Why != nil && !p.Why.Tells(d.in.Now) && !p.Why.Is(toldOtherwise...)
	if p.Change.Backward && silent {
		d.in.Tell(condition.RollbackHeld.With("to", p.Next, "until", p.Until, "why", p.Hold, "goal", p.Change.Goal, "hold", p.Code))
	}
	d.watchHold(silent && !p.Change.Backward)
	if p.Next != "" {
		d.in.UnsureOfHolds()
		d.in.UnsureOf(condition.ApprovalNeeded, condition.RollbackHeld)
	}
	if p.Ready() {
		d.in.UnsureOf(condition.HeldLong, condition.ExpediteLapsed) // A later gate may yet hold it again.
	}
	d.in.Checked(condition.RolloutArea)
}

// watchHold finds a hold that has outlasted an expedite, or that has lasted a day with no end in sight.
func (d *decider) watchHold(silent bool) {
	p, held := d.pending, &d.state.Baseline.Held
	if p.Why == nil {
		if p.Next == "" || d.state.Operation != nil {
			*held = state.Hold{}
		}
		return
	}
	for _, e := range d.in.Settings.Lapsed(d.in.Now) {
		if release.Means(e.Build, p.Change.Release) && p.Change.Kubernetes == "" && p.Change.Published.Before(e.Until) && !p.Why.Is(chosen...) {
			d.in.Found(condition.ExpediteLapsed.With("build", release.Typed(e.Build), "at", e.Until, "why", p.Hold))
			return
		}
	}
	endless := silent && p.Until.IsZero() && !p.Why.Quiet && p.Why.Entry().Notice == "" && p.Why.Severity(d.in.Now) != condition.Rejected
	switch {
	case p.Why.Is(condition.WindowClosed, condition.Frozen, condition.TooLate, condition.WindowTooShort) && held.Code != "":
		d.in.UnsureOf(condition.HeldLong) // These are asked first, and hide the hold for a while.
		return
	case !endless || p.Why.Is(chosen...) || p.Why.Is(condition.Unapproved):
		*held = state.Hold{}
		return
	case held.Code != string(p.Code):
		*held = state.Hold{Code: string(p.Code), Since: d.in.Now}
	}
	long := condition.HeldLong.With("to", p.Next, "why", p.Hold, "hold", p.Code, "since", held.Since).From(held.Since)
	d.in.Tell(long)
	if long.Counts(d.in.Now) && p.Why.Severity(d.in.Now) == "" {
		d.in.Show(long)
	}
}

// toldOtherwise are the holds that follow from a failure or a rejection, which has had its notice.
var toldOtherwise = []*condition.Entry{
	condition.TryLater, condition.TriesSpent, condition.TryCostNodes,
	condition.NotOffered, condition.PinNotOffered, condition.SettingUnsuitable,
}

// chosen are the holds that say that the group is not meant to take the change.
var chosen = []*condition.Entry{condition.Denied, condition.DryRunUpdate, condition.LeaderRolledBack}
