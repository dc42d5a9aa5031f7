package settingsfile

import (
	"cmp"
	"slices"
	"strings"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/settings"
)

// A within reports whether a setting lets no more happen under a than under b. Of two unrelated values, neither is within the other.
type within func(a, b settings.Settings) bool

// stops hold all work, and causes start some.
var (
	stops = map[settings.Name]within{
		settings.Paused: by(func(s settings.Settings) int { return rank(pause(s), "on", settings.PausedUpdates, "off") }),
		settings.DryRun: by(func(s settings.Settings) int { return rank(!s.DryRun, false, true) }),
		settings.Enroll: by(func(s settings.Settings) int { return rank(enrollment(s), "off", "own", "on") }),
	}
	causes = map[settings.Name]within{
		settings.Release:      cause(settings.Release, func(s settings.Settings) bool { return s.Release == settings.ReleaseOff }),
		settings.Kubernetes:   cause(settings.Kubernetes, func(s settings.Settings) bool { return !s.FollowCluster }),
		settings.Recycle:      cause(settings.Recycle, func(s settings.Settings) bool { return !s.Recycle }),
		settings.MaxAge:       cause(settings.MaxAge, func(s settings.Settings) bool { return s.MaxAge == 0 }),
		settings.Drift:        cause(settings.Drift, func(s settings.Settings) bool { return !s.RevertDrift }),
		settings.Image:        cause(settings.Image, func(s settings.Settings) bool { return s.Image == "" }),
		settings.ImageSource:  cause(settings.ImageSource, func(s settings.Settings) bool { return s.ImageSource == "" }),
		settings.InstanceType: cause(settings.InstanceType, func(s settings.Settings) bool { return s.InstanceTypes == nil }),
		settings.ASG:          cause(settings.ASG, func(s settings.Settings) bool { return s.ASG == "" }),
	}
)

// gates say when work may go on, and how carefully.
var gates = map[settings.Name]within{
	settings.Deny: listsMore(settings.Deny), settings.Rollback: listsMore(settings.Rollback), settings.Freeze: listsMore(settings.Freeze),
	settings.After: listsMore(settings.After), settings.Alarms: listsMore(settings.Alarms),
	settings.Approved: listsFewer(settings.Approved), settings.EvictAnyway: listsFewer(settings.EvictAnyway),
	settings.Expedite: cause(settings.Expedite, func(s settings.Settings) bool {
		return settings.Same(settings.Expedite, cmp.Or(s.Source(settings.Expedite).Value, "off"), "off")
	}),
	settings.Window: func(a, b settings.Settings) bool {
		if len(b.Windows) == 0 {
			return true
		}
		return len(a.Windows) > 0 && listsFewer(settings.Window)(a, b)
	},
	settings.MaxUnavailable: func(a, b settings.Settings) bool {
		x, y := a.MaxUnavailable, b.MaxUnavailable
		if y == nil {
			return true
		}
		return x != nil && x.Nodes <= y.Nodes && x.Percent <= y.Percent
	},
	// With none written, any number of fast groups may go together.
	settings.Concurrency: func(a, b settings.Settings) bool {
		writtenInA, writtenInB := a.Source(settings.Concurrency).Name != "", b.Source(settings.Concurrency).Name != ""
		dropped := writtenInB && !writtenInA
		return !dropped && a.Concurrency <= b.Concurrency
	},
	settings.DrainVia: func(a, b settings.Settings) bool { return a.DrainVia == b.DrainVia },
	settings.Strategy: func(a, b settings.Settings) bool { return a.Strategy == b.Strategy },

	settings.Approval:            by(func(s settings.Settings) int { _, required := s.Approver(); return rank(required, true, false) }),
	settings.Drain:               by(func(s settings.Settings) int { return rank(s.Drain, true, false) }),
	settings.MinAge:              by(func(s settings.Settings) int { return -int(s.MinAge) }),
	settings.Soak:                by(func(s settings.Settings) int { return -int(s.Soak) }),
	settings.Bake:                by(func(s settings.Settings) int { return -int(s.Bake) }),
	settings.DeregistrationDelay: by(func(s settings.Settings) int { return -int(s.DeregistrationDelay) }),
	settings.DrainTimeout:        by(func(s settings.Settings) int { return int(s.DrainTimeout) }),
	settings.Pace:                by(func(s settings.Settings) int { return rank(s.Pace, settings.PaceGroup, settings.PaceFast) }),
	settings.OnAlarm: by(func(s settings.Settings) int {
		return rank(s.OnAlarm, settings.OnAlarmRollback, settings.OnAlarmHalt, settings.OnAlarmNotify)
	}),
	settings.Shrink: by(func(s settings.Settings) int {
		return rank(s.Shrink, settings.ShrinkOff, settings.ShrinkAfterUpdate, settings.ShrinkOwn, settings.ShrinkOn)
	}),
}

// by orders a setting's values by a number that is higher if more can happen.
func by(freedom func(settings.Settings) int) within {
	return func(a, b settings.Settings) bool { return freedom(a) <= freedom(b) }
}

func rank[T comparable](value T, order ...T) int { return slices.Index(order, value) }

func cause(name settings.Name, off func(settings.Settings) bool) within {
	return func(a, b settings.Settings) bool {
		if off(a) {
			return true
		}
		return !off(b) && same(name, a, b)
	}
}

func same(name settings.Name, a, b settings.Settings) bool {
	return settings.Same(name, a.Source(name).Value, b.Source(name).Value)
}

func listsFewer(name settings.Name) within {
	return func(a, b settings.Settings) bool {
		if slices.Equal(a.Sources(name), b.Sources(name)) {
			return true
		}
		others := map[string]bool{}
		for _, item := range items(b, name) {
			others[item] = true
		}
		return !slices.ContainsFunc(items(a, name), func(item string) bool { return !others[item] })
	}
}

func listsMore(name settings.Name) within {
	return func(a, b settings.Settings) bool { return listsFewer(name)(b, a) }
}

func items(s settings.Settings, name settings.Name) (all []string) {
	for _, p := range s.Sources(name) {
		all = append(all, settings.Items(strings.ToLower(settings.Clean(p.Value)), settings.Separator(name))...)
	}
	return all
}

func enrollment(s settings.Settings) string {
	switch {
	case s.Source(settings.Enroll).Name == "":
		return "own"
	case s.Enroll:
		return "on"
	}
	return "off"
}

func pause(s settings.Settings) string {
	switch {
	case s.Paused:
		return "on"
	case s.UpdatesPaused:
		return settings.PausedUpdates
	}
	return "off"
}

// unpaused returns the settings without the causes that a pause of updates holds.
func unpaused(s settings.Settings) settings.Settings {
	if !s.UpdatesPaused {
		return s
	}
	s.Release, s.FollowCluster, s.Recycle, s.Image, s.InstanceTypes = settings.ReleaseOff, false, false, "", nil
	s.MaxAge = 0
	if s.Shrink == settings.ShrinkOn {
		s.Shrink = settings.ShrinkOwn
	}
	return s
}

func stopped(s settings.Settings) bool { return s.Stopped() != "" || s.DryRun }

// changesNodesWithin reports whether a starts no change of nodes that b would not, nor sooner, nor with less care.
func changesNodesWithin(a, b settings.Settings) bool {
	a, b = unpaused(a), unpaused(b)
	all := func(rules map[settings.Name]within, b settings.Settings) bool {
		for name, holds := range rules {
			// A value that can't be read holds what it governs.
			if a.Unreadable(name) == "" && (b.Unreadable(name) != "" || !holds(a, b)) {
				return false
			}
		}
		return true
	}
	startsNothing := a.Shrink != settings.ShrinkOn && all(causes, settings.Resolve("", group.Fleet, nil))
	if stopped(a) || startsNothing {
		return true
	}
	return !stopped(b) && all(causes, b) && all(gates, b)
}

// sizesBetween reports whether the entries in a moment of an apply remove no node that both its start and its end would keep.
func sizesBetween(moment, start, end settings.Settings) bool {
	scheduled := func(s settings.Settings) bool { return s.Enroll && len(s.Schedule)+len(s.Override) > 0 }
	like := func(s settings.Settings, names []settings.Name) bool {
		return !slices.ContainsFunc(names, func(name settings.Name) bool { return !same(name, moment, s) })
	}
	follows := func(s, other settings.Settings) bool {
		sameEntries := scheduled(s) == scheduled(moment) && (!scheduled(s) || like(s, settings.Schedules))
		// Sizes that are meant to go with the other side's entries may be too small without them.
		return sameEntries && (like(s, settings.Sizes) || !scheduled(other))
	}
	return stopped(moment) || follows(start, end) || follows(end, start)
}
