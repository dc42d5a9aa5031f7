package bake

import (
	"slices"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
)

// reach is the place that an alarm halts, or the zero Ref. An on-alarm that can't be read halts, and removes no node.
// A group that asks for more than its defaults does not lose their halt, so the widest level counts, up to a notify.
func reach(facts decision.Facts, ref group.Ref, s settings.Settings, b release.Bake) group.Ref {
	source := s.Source(settings.OnAlarm)
	switch {
	case s.OnAlarm == settings.OnAlarmNotify || b.Build == "":
		return group.Ref{}
	case source.Name == "", !release.WellFormed(b.Release) && !settings.IsImage(b.Build):
		return ref // An instance type that fails one workload says nothing of another.
	}
	place := s.Level(source)
	for _, scope := range []group.Ref{group.ClusterScope(ref.Cluster), group.Fleet} {
		if wider := facts.SettingsOf(scope); scope.Covers(place) && wider.Owns(settings.OnAlarm) {
			if wider.OnAlarm == settings.OnAlarmNotify {
				break
			}
			place = scope
		}
	}
	return place
}

// HaltsOthers reports whether an alarm during a change, or in its bake, would keep that change from other groups.
func HaltsOthers(in decision.Input, c change.Change) bool {
	if len(in.Settings.Alarms) == 0 || c.Backward {
		return false
	}
	place := reach(in.Facts, in.Ref, in.Settings, (&state.Watch{Change: c}).Bake())
	return place != group.Ref{} && place != in.Ref
}

// halt stores the block, if on-alarm asks for one, and adds to the alarm's condition what follows from it.
func halt(in decision.Input, w *state.Watch, block release.Block, alarm *condition.Condition) *condition.Condition {
	switch c := w.Change; {
	case block.Halting():
		in.Shared.Blocks = append(in.Shared.Blocks, block)
		return alarm.And("halts", block.Halts.Describe())
	case w.Ended.IsZero() && c.Kind != change.InPlace:
		return alarm.And("stops", true)
	case c.Release == "" || c.Kubernetes != "" || release.Same(c.Release, c.From):
		return alarm.And("stays", true)
	}
	return alarm.And("followersWait", true)
}

// Halted returns the latest stored block by which on-alarm keeps a change from the group.
func Halted(in decision.Input, c change.Change) (latest release.Block, halted bool) {
	for _, block := range slices.Concat(in.Facts.Blocks(), in.Shared.Blocks) {
		if block.InForce() && holds(block, in, c) && block.Fired.After(latest.Fired) {
			latest, halted = block, true
		}
	}
	return latest, halted
}

// holds reports whether a halt reaches a change. One on a Kubernetes version holds every build of it, since there is no way back
// from a version. For a group that it sent back, an older build would be a way round it.
func holds(halt release.Block, in decision.Input, c change.Change) bool {
	if !halt.Halts.Covers(in.Ref) {
		return false
	}
	if halt.Build == c.Build() || release.Means(halt.Build, c.Release) || sameVersion(c, halt.Kubernetes) {
		return true
	}
	sentBack := halt.Leader == in.Ref && c.Kubernetes == "" && in.Settings.Release == settings.ReleaseLatest
	return sentBack && release.NoNewer(c.Release, halt.Release)
}

func sameVersion(c change.Change, kubernetes string) bool {
	return c.Kubernetes != "" && c.Kubernetes == kubernetes
}

// Halting returns a block that another group will store when it is next looked at, which may be minutes away.
func Halting(in decision.Input, c change.Change) (release.Block, bool) {
	scopes := []group.Ref{group.Fleet, group.ClusterScope(in.Ref.Cluster)}
	widest := slices.IndexFunc(scopes, func(scope group.Ref) bool {
		s := in.Facts.SettingsOf(scope)
		return s.Owns(settings.OnAlarm) && s.OnAlarm != settings.OnAlarmNotify
	})
	if widest < 0 || c.Build() == "" {
		return release.Block{}, false
	}
	for _, other := range in.Facts.Bakes(scopes[widest]) {
		related := other.Build == c.Build() || sameVersion(c, other.Kubernetes)
		if other.Group == in.Ref || !related {
			continue
		}
		s := in.Facts.SettingsOf(other.Group)
		if block, fired, _ := judge(in, s, other); fired && s.Enroll && holds(block, in, c) {
			return block, true
		}
	}
	return release.Block{}, false
}
