package settingsfile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// This file is about what people write in an incident, and not in the file: a pause, a deny, a rollback or a pin.

// lifts says what a change takes away of a safeguard, or is "". old is the parameter that it changes, if there is one.
func (f File) lifts(stored tree, old settings.Parameter, c Change) string {
	switch {
	case c.Action == Create:
		return f.overridesPin(stored, c)
	case settings.HoldsWork(stored.root, old):
		return "end the hold that this misspelt name causes"
	case c.Setting() == settings.Paused:
		if holds(settings.Parameter{Value: c.Value}) < holds(underHold(old)) {
			return "lift the pause"
		}
	case c.Setting() == settings.Release:
		if isPin(old.Value) && !isPin(c.Value) {
			return "lift the pin"
		}
	case listsBuilds(c.Setting()):
		return shortens(old, c.Value)
	}
	return ""
}

// overridesPin finds a new release that wins over a wider level's pin. A pin that the file gives too is the file's to make exceptions to.
func (f File) overridesPin(stored tree, c Change) string {
	if c.Setting() != settings.Release || isPin(c.Value) {
		return ""
	}
	s := stored.settings(c.Level)
	pin := s.Source(settings.Release)
	if !isPin(pin.Value) || isPin(f.Levels[s.Level(pin)][settings.Release].Text) {
		return ""
	}
	return "lift the pin in " + pin.Name
}

func shortens(old settings.Parameter, value string) string {
	was, readable := buildsIn(old)
	if !readable {
		return "drop a list that can't be read, and so holds updates"
	}
	now, _ := settings.Builds(value)
	if gone := unlisted(was, now); len(gone) > 0 {
		return fmt.Sprintf("take %s off the list", phrase.List(strings.Split(settings.JoinBuilds(gone), ",")))
	}
	return ""
}

// sparing is what to write in place of a value that would lift a safeguard, or "" if the parameter stays as it is.
// A list still gains what the file adds, and a hold that an apply left gives way to the pause beneath it.
func sparing(old settings.Parameter, value string) string {
	if isHold(old) {
		return underHold(old).Value
	}
	was, readable := buildsIn(old)
	if !listsBuilds(old.Setting()) || !readable {
		return ""
	}
	now, _ := settings.Builds(value)
	if added := unlisted(now, was); len(added) > 0 {
		return settings.JoinBuilds(slices.Concat(was, added))
	}
	return ""
}

func listsBuilds(name settings.Name) bool { return name == settings.Deny || name == settings.Rollback }

func buildsIn(p settings.Parameter) (names []string, readable bool) {
	names, readable = settings.Builds(p.Value)
	return names, readable && !p.Secure
}

// unlisted are those of some releases and builds that a list does not cover.
func unlisted(names, list []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return release.Lists(list, name) })
}

// isPin counts a value that can't be read, since that holds the group where it is.
func isPin(value string) bool {
	follows := settings.Same(settings.Release, value, settings.ReleaseOff) || settings.Same(settings.Release, value, settings.ReleaseLatest)
	return value != "" && !follows
}

// MovesPin reports whether the change puts one pin in place of another.
func (c Change) MovesPin() bool {
	return c.Setting() == settings.Release && isPin(c.Was) && isPin(c.Value)
}

// ByHand is the command that makes just this change to a safeguard.
func (c Change) ByHand(root string) string {
	switch {
	case c.Parameter != settings.ParameterName(root, c.Level, c.Setting()):
		return "aws ssm delete-parameter --name " + c.Parameter
	case c.Action == Delete:
		return fmt.Sprintf("nodetend unset %v %s", c.Level, c.Setting())
	}
	value := c.Value
	if names, ok := settings.Builds(value); ok {
		value = settings.JoinBuilds(names)
	}
	return fmt.Sprintf("nodetend set %v %s=%s", c.Level, c.Setting(), value)
}
