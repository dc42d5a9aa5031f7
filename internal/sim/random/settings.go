package random

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/sim/autoscaling"
	"github.com/nodetend/nodetend/internal/sim/scenario"
)

// This file reads settings as the oracles understand them. It knows only the forms that the generator writes.

const root, defaults = "/nodetend", "_defaults"

var sizes = []string{"min", "desired", "max"}

func parameter(scope, setting string) string { return path.Join(root, scope, setting) }

// scopes lists where a group's settings may be, nearest first.
func scopes(group string) []string {
	return []string{group, clusterOf(group) + "/" + defaults, defaults}
}

func clusterOf(group string) string {
	cluster, _ := scenario.Split(group)
	return cluster
}

func bare(value string) string { return strings.Trim(value, " \n\"") }

func items(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == ' ' })
}

// setting is the nearest value at a moment, with the time of its writing.
func (w *witness) setting(g *group, name string, t time.Time) change[string] {
	for _, scope := range scopes(g.name) {
		c := w.parameters[parameter(scope, name)].at(t)
		if c.value != "" {
			return c
		}
	}
	return change[string]{}
}

func (w *witness) settingOr(g *group, name, fallback string, t time.Time) string {
	return cmp.Or(w.setting(g, name, t).value, fallback)
}

// preset reports whether a value that was written at a moment is older than the stack.
func (w *witness) preset(written time.Time) bool { return !written.After(w.began) }

// values is a setting's nearest value over time.
func (w *witness) values(g *group, name string) (h history[string]) {
	var writes history[string]
	for _, scope := range scopes(g.name) {
		writes = append(writes, w.parameters[parameter(scope, name)]...)
	}
	slices.SortStableFunc(writes, func(a, b change[string]) int { return a.at.Compare(b.at) })
	for _, c := range writes {
		value := w.setting(g, name, c.at).value
		if value != h.at(c.at).value {
			h.add(c.at, value)
		}
	}
	return h
}

// anyLevel reports whether a setting that adds up over the levels passed a test at some time in a period.
func (w *witness) anyLevel(g *group, name string, from, to time.Time, test func(string) bool) bool {
	return slices.ContainsFunc(scopes(g.name), func(scope string) bool { return w.parameters[parameter(scope, name)].ever(from, to, test) })
}

// stopped reports whether the group was paused, on a dry run or not enrolled at some time in a period.
// A pause that is written without its level _defaults holds what the real one would.
func (w *witness) stopped(g *group, from, to time.Time) bool {
	on := func(value string) bool { return value == "on" }
	return w.anyLevel(g, "paused", from, to, on) || w.anyLevel(g, "dry-run", from, to, on) ||
		w.unenrolled(g, from, to) || w.parameters[parameter(g.cluster, "paused")].ever(from, to, on)
}

// updatesStopped is stopped for changes of nodes, which one more kind of pause holds.
func (w *witness) updatesStopped(g *group, from, to time.Time) bool {
	return w.stopped(g, from, to) || w.anyLevel(g, "paused", from, to, func(value string) bool { return value == "updates" })
}

// misspelt reports whether the group ends with a value that can't be read.
func (w *witness) misspelt(g *group) bool {
	for name, bad := range badValues {
		if w.anyLevel(g, name, w.now(), w.now(), func(value string) bool { return slices.Contains(bad, value) }) {
			return true
		}
	}
	return false
}

func (w *witness) unenrolled(g *group, from, to time.Time) bool {
	return w.parameters[parameter(g.name, "enroll")].ever(from, to, func(value string) bool { return value == "off" })
}

// everSet reports whether a setting ever had one of these values, or with none given any value.
func (w *witness) everSet(g *group, name string, values ...string) bool {
	return w.anyLevel(g, name, time.Time{}, w.now(), func(value string) bool {
		if values == nil {
			return value != ""
		}
		return slices.Contains(values, value)
	})
}

// drained reports whether nodetend is to drain the group's nodes. Work keeps that safeguard even if the parameter is deleted.
func (w *witness) drained(g *group) bool { return w.everSet(g, "drain", "on") }

// reshaped reports whether the group is one whose nodes are to change type or image, or be replaced or recycled.
func (w *witness) reshaped(g *group) bool {
	return slices.ContainsFunc([]string{"instance-type", "image", "strategy", "asg"}, func(name string) bool { return w.everSet(g, name) })
}

func (w *witness) drainTimeout(g *group, t time.Time) time.Duration {
	return parseDuration(w.settingOr(g, "drain-timeout", "15m", t))
}

func parseDuration(text string) time.Duration {
	var d scenario.Duration
	err := d.UnmarshalText([]byte(text))
	if err != nil {
		panic(err)
	}
	return time.Duration(d)
}

// sometime reports whether something was so at any second of a period.
func sometime(from, to time.Time, so func(time.Time) bool) bool {
	for t := to; !t.Before(from); t = t.Add(-time.Second) {
		if so(t) {
			return true
		}
	}
	return false
}

// number reads a size.
func number(value string) (n int, valid bool) {
	n, err := strconv.Atoi(strings.TrimSuffix(strings.TrimPrefix(value, "="), ".0"))
	return n, err == nil && n >= 0
}

func sizeOf(s autoscaling.Sizes, name string) int {
	return []int{s.Min, s.Desired, s.Max}[slices.Index(sizes, name)]
}

func partOf(e autoscaling.Edit, name string) *int { return *fieldOf(&e, name) }

func fieldOf(e *autoscaling.Edit, name string) **int {
	return []**int{&e.Min, &e.Desired, &e.Max}[slices.Index(sizes, name)]
}

// buildOf orders releases, and is the same for siblings: the date, or Bottlerocket's minor version.
func buildOf(release string) int {
	version, suffix, _ := strings.Cut(release, "-")
	parts := strings.Split(version, ".")
	if len(parts) > 1 && !strings.HasPrefix(suffix, "2026") {
		suffix = parts[1]
	}
	build, _ := strconv.Atoi(suffix)
	return build
}

// buildIn spells a release's build: the date, or Bottlerocket's version.
func buildIn(release string) string {
	version, suffix, _ := strings.Cut(release, "-")
	if strings.HasPrefix(suffix, "2026") {
		return suffix
	}
	return version
}

// lists reports whether a list has a release, or its build.
func lists(list, release string) bool {
	return slices.Contains(items(list), release) || slices.Contains(items(list), buildIn(release))
}

func isPin(release string) bool { return strings.Contains(release, "-") }
