package settings

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/release"
)

// This file is about values as text, for those who write parameters.

// New is a checked parameter. Its error is a Rejection.
func New(root string, level group.Ref, name Name, value string) (Parameter, error) {
	const longest = 4096 // Parameter Store's standard tier
	p := Parameter{Name: ParameterName(root, level, name), Value: Clean(value)}
	switch {
	case len(p.Value) > longest:
		return p, Rejection{Parameter: p, Why: fmt.Sprintf("it is %d bytes long; expected at most %d", len(p.Value), longest)}
	case strings.Contains(p.Value, "{{") && strings.Contains(p.Value, "}}"):
		return p, Rejection{Parameter: p, Why: "Parameter Store takes no value with {{ and }} in it"}
	}
	return p, Check(root, p)
}

// timed are the settings that list times.
var timed = []Name{Window, Freeze, Schedule, Override}

// Separator is what stands between the items of a setting that is a list, or zero.
func Separator(name Name) rune {
	switch {
	case slices.Contains([]Name{Deny, Rollback, After, Alarms, Approved, EvictAnyway, InstanceType, Restart}, name):
		return ','
	case slices.Contains(timed, name):
		return ';'
	}
	return 0
}

// Split gives the items of a list as they are written, repeats too. Any other value is one item.
func Split(name Name, text string) (items []string) {
	separator := Separator(name)
	if separator == 0 {
		return []string{text}
	}
	for item := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == separator || r == '\n' || r == '\r' }) {
		item = Clean(item)
		if item != "" {
			items = append(items, item)
		}
	}
	return items
}

// JoinBuilds is the value that Builds reads as these names.
func JoinBuilds(names []string) string {
	typed := make([]string, len(names))
	for i, name := range names {
		typed[i] = release.Typed(name)
	}
	return cmp.Or(strings.Join(typed, ","), "none")
}

// Same reports whether two valid values of a setting differ only in their spelling.
func Same(name Name, a, b string) bool {
	a, b = Clean(a), Clean(b)
	definition, known := Lookup(name)
	switch {
	case a == b || slices.Equal(Split(name, a), Split(name, b)):
		return true
	case !known || name == Expedite || name == Approval || name == Approved || Applying(a) || Applying(b):
		// Values can't tell these apart.
		return strings.EqualFold(a, b)
	}
	var first, second Values
	return definition.read(&first, a) && definition.read(&second, b) && reflect.DeepEqual(first, second)
}

// Accepts reports whether a value is valid.
func (d Definition) Accepts(text string) bool { return d.read(&Values{}, text) }

// AllowedAt reports whether the setting may be written for a group or a scope.
func (d Definition) AllowedAt(level group.Ref) bool {
	if level.IsScope() {
		return d.Levels != GroupOnly
	}
	return d.Levels != DefaultsOnly
}

// HoldsWork reports whether a parameter's name is a misspelling of a safeguard's.
func HoldsWork(root string, p Parameter) bool { return intendedSafeguard(root, p) != "" }

// Outranking lists those of some parameters that keep a new one from having its plain effect.
func Outranking(root string, p Parameter, others []Parameter) []Parameter {
	name, level := p.Setting(), Owner(root, p.Name)
	definition, _ := Lookup(name)
	off := func(value string) bool { return readKeyword(new(string), Clean(value), "off", "none") }
	return slices.DeleteFunc(slices.Clone(others), func(other Parameter) bool {
		at := Owner(root, other.Name)
		wider, nearer := at.Covers(level), level.Covers(at)
		unrelated := !wider && !nearer
		switch {
		case at == level || unrelated || other.Name != ParameterName(root, at, other.Setting()):
			return true
		case name == Approved:
			return !wider || other.Setting() != Approval || off(other.Value)
		case other.Setting() != name:
			return true
		case name == Expedite:
			return !nearer || off(other.Value) == off(p.Value)
		case name == Paused:
			return Holds(other.Value) <= Holds(p.Value)
		case definition.Levels == AddsUp:
			return !off(p.Value) || off(other.Value)
		}
		return !nearer || Same(name, p.Value, other.Value)
	})
}

// Past lists the items of a window, a freeze, a schedule or an override that are over and will not come again.
func Past(name Name, text string, now time.Time) (items []string) {
	if !slices.Contains(timed, name) {
		return nil
	}
	for _, item := range Items(Clean(text), ';') {
		item = plain(item)
		s, err := parseSpan(item)
		if slices.Contains(Schedules, name) {
			var e Entry
			e, err = parseEntry(item)
			s = e.span
		}
		if err == nil && !s.recurs() && !s.until.After(now) {
			items = append(items, item)
		}
	}
	return items
}
