package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/cli/account"
	"github.com/nodetend/nodetend/internal/cli/connect"
	"github.com/nodetend/nodetend/internal/cli/terminal"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/observe"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/settings/settingsfile"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// This file has what set checks before it writes.

// goesOn is false for a parameter that only stops work.
func goesOn(p settings.Parameter) bool {
	if p.Setting() == settings.Paused {
		return settings.Holds(p.Value) == 0
	}
	stop := map[settings.Name]string{settings.DryRun: "on", settings.Enroll: "off", settings.Release: settings.ReleaseOff}[p.Setting()]
	onlyStops := slices.Contains([]settings.Name{settings.Deny, settings.Rollback, settings.Freeze}, p.Setting())
	return !onlyStops && !settings.Same(p.Setting(), p.Value, stop)
}

// checkSettings tries the parameters on the groups that they reach, as the functions are about to.
func (a *app) checkSettings(ctx context.Context, acct *account.Account, yes bool, target group.Ref, parameters []settings.Parameter) error {
	// A stop for many groups must not depend on reading them.
	if target.IsScope() && !slices.ContainsFunc(parameters, goesOn) {
		return acct.NeedCluster(ctx, target)
	}
	t := trial{acct: acct, view: acct.NewView(), parameters: parameters}
	if err := account.Prefetch(ctx, t.view, target); err != nil {
		return err
	}
	if err := t.run(ctx); err != nil {
		return err
	}
	for _, p := range parameters {
		if err := t.faults[p.Name]; err != nil {
			return err
		}
	}
	if err := checkOrder(ctx, acct, parameters); err != nil {
		return err
	}
	if err := a.warnOfOtherLevels(ctx, t.view, target, parameters); err != nil {
		return err
	}
	if err := a.warnOfNoAccess(ctx, t, target); err != nil {
		return err
	}
	if err := a.warnOfEmptySource(ctx, t); err != nil {
		return err
	}
	a.warnOfSkipped(t)
	return a.confirmRemovals(ctx, t, yes, target)
}

// warnOfNoAccess tries the drain function in each cluster where a new drain or drain-via would have it work.
func (a *app) warnOfNoAccess(ctx context.Context, t trial, target group.Ref) error {
	matters := func(p settings.Parameter) bool {
		turnsOn := p.Setting() == settings.Drain && settings.Same(settings.Drain, p.Value, "on")
		return turnsOn || p.Setting() == settings.DrainVia
	}
	if t.acct.Drainer == nil || !slices.ContainsFunc(t.parameters, matters) {
		return nil
	}
	refs := []group.Ref{target}
	for _, e := range t.effects {
		refs = append(refs, e.Group)
	}
	via := map[string]string{}
	for _, ref := range refs {
		s, err := t.view.Settings(ctx, ref)
		if err != nil {
			return err
		}
		if s.Drain && ref != group.Fleet {
			via[ref.Cluster] = s.DrainVia
		}
	}
	t.acct.Hurry()
	clusters := slices.Sorted(maps.Keys(via))
	warnings := make([]string, len(clusters))
	connect.Each(len(clusters), func(i int) {
		tried, err := t.acct.TryDrainFunction(ctx, clusters[i], via[clusters[i]])
		if err != nil {
			warnings[i] = fmt.Sprintf("Could not check that the drain function reaches %s: %v.", clusters[i], err)
		} else if tried.Result != machine.Accepted {
			warnings[i] = fmt.Sprintf("Removals and updates in %s will be blocked: %s.", clusters[i], phrase.Clause(tried.Message))
		}
	}, func(i int) {
		if warnings[i] != "" {
			a.talk().Say(terminal.Warning, "%s", warnings[i])
		}
	})
	return nil
}

// warnOfEmptySource tells of a new image-source that gives no image. That is no fault, since the first may be yet to come.
func (a *app) warnOfEmptySource(ctx context.Context, t trial) error {
	if !slices.ContainsFunc(t.parameters, func(p settings.Parameter) bool { return p.Setting() == settings.ImageSource }) {
		return nil
	}
	troubled := map[string][]group.Ref{}
	for _, e := range t.effects {
		newest, err := t.acct.Recommended(ctx, e.channel)
		if err != nil {
			return err
		}
		if newest.Trouble != "" {
			troubled[newest.Trouble] = append(troubled[newest.Trouble], e.Group)
		}
	}
	for _, why := range slices.Sorted(maps.Keys(troubled)) {
		a.talk().Say(terminal.Warning, "There is no image for %s yet: %s.", names(troubled[why]), why)
	}
	return nil
}

// warnOfSkipped names the groups that a new default passes over, since it may be meant for just those.
func (a *app) warnOfSkipped(t trial) {
	groups := map[string][]group.Ref{}
	for _, e := range t.effects {
		for _, skipped := range e.Skipped {
			groups[skipped.Setting] = append(groups[skipped.Setting], e.Group)
		}
	}
	for _, setting := range slices.Sorted(maps.Keys(groups)) {
		a.talk().Say(terminal.Warning, "This %s can't apply to %s, and is skipped there. nodetend plan %v says why.",
			setting, names(groups[setting]), groups[setting][0])
	}
}

// checkOrder refuses an after that closes a circle, even among groups that take no release yet.
func checkOrder(ctx context.Context, acct *account.Account, parameters []settings.Parameter) error {
	if !slices.ContainsFunc(parameters, func(p settings.Parameter) bool { return p.Setting() == settings.After }) {
		return nil
	}
	stored, err := acct.Params.Under(ctx, acct.Root)
	if err != nil {
		return err
	}
	before, _ := settingsfile.Of(acct.Root, stored)
	after, _ := settingsfile.Of(acct.Root, slices.Concat(parameters, stored))
	known := circles(before)
	for _, why := range circles(after) {
		if !slices.Contains(known, why) {
			return errors.New(why)
		}
	}
	return nil
}

func circles(file settingsfile.File) (problems []string) {
	var faults settingsfile.Faults
	faults.Add(file.Circles()...)
	for _, fault := range faults {
		problems = append(problems, fault.Problem)
	}
	return problems
}

// warnOfOtherLevels names the parameters that still win over those that are being set.
func (a *app) warnOfOtherLevels(ctx context.Context, view *observe.View, target group.Ref, parameters []settings.Parameter) error {
	stored, err := view.Reaching(ctx, target)
	for _, p := range parameters {
		var winners []string
		for _, other := range settings.Outranking(view.Root, p, stored) {
			winners = append(winners, other.Name+"="+phrase.Quote(other.Value))
		}
		slices.Sort(winners)
		if len(winners) > 0 {
			a.talk().Say(terminal.Warning, "Another level still wins over %s=%s: %s.", p.Setting(), p.Value, phrase.List(winners))
		}
	}
	return err
}

// pastWarnings tells of each entry and freeze that is over, as one with the wrong year is. Parameters that share one share its warning.
func pastWarnings(parameters []settings.Parameter, now time.Time) (warnings []string) {
	var items []string
	places := map[string][]string{}
	for _, p := range parameters {
		for _, item := range settings.Past(p.Setting(), p.Value, now) {
			if places[item] == nil {
				items = append(items, item)
			}
			places[item] = append(places[item], p.Name)
		}
	}
	for _, item := range items {
		warnings = append(warnings, fmt.Sprintf("%s lies wholly in the past, so it does nothing in %s.",
			phrase.Quote(item), phrase.List(slices.Compact(places[item]))))
	}
	return warnings
}

// confirmRemovals asks if the sizes or the entries that are being set remove nodes.
func (a *app) confirmRemovals(ctx context.Context, t trial, yes bool, target group.Ref) error {
	removed := 0
	setsEntries := slices.ContainsFunc(t.parameters, func(p settings.Parameter) bool {
		return slices.Contains(settings.Schedules, p.Setting())
	})
	for _, e := range t.effects {
		s, err := t.acct.Snapshot(ctx, t.view, e.Group)
		if want := sizesIn(t.acct.Root, target, t.parameters); err == nil && want != (group.Resize{}) {
			e.resize, err = a.previewCut(ctx, t.view, s, want)
		} else if !setsEntries {
			return err
		}
		if err != nil {
			return err
		}
		removed += e.removed()
		if e.removed() > 0 {
			a.talk().Say(terminal.Warning, "This may take %v from %v to %v. %s", e.Group, e.Before, e.After, drainWarning(s.Settings))
		}
	}
	if removed == 0 {
		return nil
	}
	return a.confirm(yes, fmt.Sprintf("Remove up to %s?", phrase.Count(removed, "node")))
}
