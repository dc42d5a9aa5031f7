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
	"github.com/nodetend/nodetend/internal/plan/sizing"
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
	end, err := settings.ParseUntil(*f.until, now)
	switch {
	case err != nil:
		return end, fmt.Errorf("--until is %s: %w", phrase.Quote(*f.until), err)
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
		preview, err := view.PreviewSizes(ctx, s, false)
		if err != nil {
			return err
		}
		result.resize = resize{preview.Before, preview.After}
		a.printResize(s, result.resize)
		if len(before.Settings.Periods(settings.Override, before.Now)) > 0 {
			a.talk().Say(terminal.Warning, "This replaces the override %s.", phrase.Quote(before.Settings.Source(settings.Override).Value))
		}
		a.talk().Say(terminal.Normal, "On %s min and max go back. That removes no node.", phrase.Clock(result.Until))
		return nil
	}, nil)
	return p, err
}

// overrideField sums up what has become of an override's sizes, as if they were one edit of its parameter.
func overrideField(s plan.Snapshot, source settings.Parameter) *state.SizeRecord {
	ledger := &s.State.Ledger
	started := slices.ContainsFunc(ledger.Entries, func(p settings.Period) bool { return p.Entry == source.Value })
	blocked := ledger.GivenUp != nil && !ledger.GivenUp.At.Before(ledger.Changed)
	underWay := ledger.Cause != "" && !blocked
	if !started || underWay {
		return &state.SizeRecord{}
	}
	return &state.SizeRecord{Settled: state.SizeValue{Edit: source.Edit()}, InForce: !blocked}
}

func changeText(c sizing.Boundary) string {
	return fmt.Sprintf("%s: %v → %v, %s", phrase.Clock(c.At), c.Before, c.After, c.Cause)
}
