package settingsfile

import (
	"slices"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/settings"
)

// A stage is a change's place in an apply. What holds work back goes in before what starts it, and comes out after.
type stage int

const (
	stopping stage = iota
	tightening
	scheduling
	sizing
	replacing
	starting
	enrolling
	loosening
	resuming
)

// stageOf places a change by what it does to its level, between the start and the end of the apply.
func stageOf(c Change, start, end tree) stage {
	name, old := c.Setting(), start.own(c.Level, c.Setting())
	was, now := start.settings(c.Level), end.settings(c.Level)
	if definition, _ := settings.Lookup(name); definition.Levels == settings.AddsUp {
		was, now = alone(start, c.Level), alone(end, c.Level)
	}
	between := func(holds within, first, later stage) stage {
		switch tighter, looser := holds(now, was), holds(was, now); {
		case !tighter && !looser:
			return replacing
		// A value that is deleted with no effect stays until the defaults under it are in place.
		case !tighter, looser && c.Action == Delete:
			return later
		}
		return first
	}
	switch {
	case c.Parameter != settings.ParameterName(start.root, c.Level, name):
		return resuming
	case slices.Contains(settings.Sizes, name):
		return sizing
	case slices.Contains(settings.Schedules, name):
		return scheduleStage(c, was, now)
	case old.Name != "" && settings.Check(start.root, old) != nil:
		return resuming // What can't be read holds work, so putting it right lets that go.
	case name == settings.Enroll:
		return between(stops[name], stopping, enrolling)
	case stops[name] != nil:
		return between(stops[name], stopping, resuming)
	case causes[name] != nil:
		return between(causes[name], stopping, starting)
	case gates[name] != nil:
		return between(gates[name], tightening, loosening)
	}
	return resuming
}

// scheduleStage puts new entries in before the sizes that rely on them, and takes old ones out afterwards.
func scheduleStage(c Change, was, now settings.Settings) stage {
	switch {
	case c.Action == Delete:
		return starting
	case len(was.Schedule)+len(now.Schedule)+len(was.Override)+len(now.Override) == 0:
		return tightening
	case !c.Level.IsScope():
		return sizing
	case len(was.Schedule) == 0:
		return scheduling
	}
	return starting
}

// alone is a level's settings without the defaults above it.
func alone(t tree, level group.Ref) settings.Settings {
	return settings.Resolve(t.root, level, t.levels[level])
}
