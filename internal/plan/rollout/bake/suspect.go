package bake

import (
	"slices"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
)

// CheckSuspect finds the problem of an idle group that still has what set off its alarm, or what its pods did not start on.
// It forgets a suspicion that is over.
func CheckSuspect(in decision.Input, baking *state.Baking) {
	s := baking.Suspect
	if s == nil || baking.Rollback != nil {
		return
	}
	if !stands(in, *s) {
		baking.Suspect = nil
		return
	}
	kind, isRelease := condition.AlarmUnanswered, release.WellFormed(s.Release)
	named := s.Build
	if isRelease {
		named = release.Typed(named)
	}
	if s.Alarm == "" {
		kind = condition.PodsUnanswered
	}
	found := kind.With("cause", s.Cause(), "build", named, "shape", !isRelease)
	switch {
	case isRelease && in.Settings.Denies(s.Release):
		found = found.And("denied", release.Label(s.Release)) // What is left to do is the same as for any denied release.
	case isRelease:
		found = found.And("rollback", named)
	}
	podsBlockedIt := s.Alarm == "" && isRelease
	if !in.Settings.Denies(s.Release) && (s.Halting() || podsBlockedIt) {
		found = found.And("blamed", release.Label(s.Release))
	}
	in.Show(found)
}

func stands(in decision.Input, s release.Block) bool {
	isRelease := release.WellFormed(s.Release)
	cleared := func(b release.Block) bool {
		return b.Leader == in.Ref && b.Build == s.Build && b.Cleared.After(s.Fired)
	}
	pinnedSince := in.Settings.Pins(s.Release) && in.Settings.Source(settings.Release).Modified.After(s.Fired)
	switch {
	case isRelease && !release.Same(in.Group.Release, s.Release), pinnedSince, slices.ContainsFunc(in.Facts.Blocks(), cleared):
		return false
	case s.Alarm == "":
		// A type gets no block that anyone could clear.
		return isRelease || in.Now.Before(s.Fired.Add(in.Settings.Bake))
	}
	if s.Halting() {
		return true
	}
	return slices.Contains(in.Settings.Alarms, s.Alarm) && in.Facts.Alarm(s.Alarm).Firing
}
