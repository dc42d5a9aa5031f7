package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/cli/account"
	"github.com/nodetend/nodetend/internal/cli/terminal"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/observe"
	"github.com/nodetend/nodetend/internal/plan"
	"github.com/nodetend/nodetend/internal/plan/sizing/schedule"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// This file is scale with --for or --until.

// end is when the sizes are to end.
func (f scaleFlags) end(now time.Time) (time.Time, error) {
	if f.lasts != nil {
		lasts, ok := settings.ParseDuration(*f.lasts)
		if !ok || lasts < time.Minute {
			return time.Time{}, fmt.Errorf("--for is %s: expected a duration from 1m to 365d, such as 4h or 3d", phrase.Quote(*f.lasts))
		}
		return now.Add(lasts).Round(time.Minute), nil
	}
	end, ok := settings.ParseEnd(*f.until, now)
	switch {
	case !ok:
		return end, fmt.Errorf("--until is %s: expected a time such as 18:00, 2026-11-30T18:00 or 2026-11-30, and an optional time zone",
			phrase.Quote(*f.until))
	case !end.After(now):
		return end, fmt.Errorf("--until is %s, which has passed: it is now %s", phrase.Quote(*f.until), phrase.Clock(now))
	}
	return end, nil
}

// override previews the entry that gives a group some sizes from now to the flags' end, and returns its parameter.
func (a *app) override(ctx context.Context, acct *account.Account, flags scaleFlags, want group.Resize, result *scaled,
) (settings.Parameter, error) {
	before, err := acct.Find(ctx, acct.NewView(), result.Group)
	if err != nil {
		return settings.Parameter{}, err
	}
	if err := errors.Join(scalable(before), want.Contradiction()); err != nil {
		return settings.Parameter{}, err
	}
	if result.Until, err = flags.end(before.Now); err != nil {
		return settings.Parameter{}, err
	}
	stamp := func(at time.Time) string { return strings.TrimSuffix(at.UTC().Format("2006-01-02T15:04:05"), ":00") }
	sizes := strings.NewReplacer(", ", " ", " ", "=").Replace(want.String())
	p, err := settings.New(acct.Root, result.Group, settings.Override,
		fmt.Sprintf("%s..%s %s", stamp(before.Now.Truncate(time.Minute)), stamp(result.Until), sizes))
	if err != nil {
		return p, err
	}
	_, err = eachGroup(ctx, acct, result.Group, []settings.Parameter{p}, func(view *observe.View, s plan.Snapshot) error {
		request, err := account.Resize(ctx, view, s)
		if err != nil {
			return err
		}
		result.resize = resizeBy(s, request)
		a.printResize(s, result.resize)
		if len(before.Settings.Periods(settings.Override, before.Now)) > 0 {
			a.talk().Say(terminal.Warning, "This replaces the override %s.", phrase.Quote(before.Settings.Source(settings.Override).Value))
		}
		a.talk().Say(terminal.Normal, "On %s min and max go back, and nodes go only if they are then above max.", phrase.Clock(result.Until))
		return nil
	}, nil)
	return p, err
}

// resizeBy is what a request, which may be nil, makes of a group's sizes.
func resizeBy(s plan.Snapshot, request *state.SizeCall) resize {
	if request == nil {
		return resize{s.OwnSizes(), s.OwnSizes()}
	}
	return resize{request.Before, request.After()}
}

// overrideField sums up what has become of an override's sizes, as if they were one edit of its parameter.
func overrideField(s plan.Snapshot, source settings.Parameter) *state.SizeRecord {
	edits := &s.State.Edits
	if !slices.ContainsFunc(edits.Schedule.Periods, func(p state.EntryInForce) bool { return p.Entry == source.Value && !p.Starting }) {
		return &state.SizeRecord{}
	}
	passedOver := func(f state.SizeRecord) bool { return f.Settled.Edit != "" && !f.InForce }
	return &state.SizeRecord{
		Settled: state.SizeValue{Edit: source.Edit()}, InForce: !passedOver(edits.ByClock.Min) && !passedOver(edits.ByClock.Max),
	}
}

// overriddenBound says why a written bound will wait for the end of an entry, or "".
func overriddenBound(s plan.Snapshot, want group.Resize) string {
	for _, p := range slices.Backward(s.State.Edits.Schedule.Periods) {
		for _, name := range []settings.Name{settings.Min, settings.Max} {
			if *settings.SizeIn(&want, name) != nil && *settings.SizeIn(&p.Sizes, name) != nil {
				return fmt.Sprintf("%v sets %s until %s", p, name, phrase.Clock(p.Until))
			}
		}
	}
	return ""
}

func changeText(c schedule.Boundary) string {
	return fmt.Sprintf("%s: %v → %v, %s", phrase.Clock(c.At), c.Before, c.After, c.Cause)
}
