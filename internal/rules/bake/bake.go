// Package bake watches a group's own alarms during and after its update, and does what on-alarm says if one fires.
package bake

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/group"
	"github.com/nodetend/nodetend/internal/notice"
	"github.com/nodetend/nodetend/internal/prose"
	"github.com/nodetend/nodetend/internal/release"
	"github.com/nodetend/nodetend/internal/rules/change"
	"github.com/nodetend/nodetend/internal/rules/decision"
	"github.com/nodetend/nodetend/internal/settings"
)

// Check looks at the alarms of the input's group, if its last change is still watched. updating is set while that is under way.
func Check(in decision.Input, history *change.History, updating bool) {
	w := history.Watch
	if w == nil || w.Closed {
		return
	}
	if !updating && w.Ended.IsZero() {
		w.Ended = in.Now
	}
	// A watch is armed only while its bake runs. One that never was stays open, which saves the write that would close it.
	over := in.Now.After(end(in.Now, in.Settings, w.Bake()))
	if w.Armed = in.Settings.Enroll && len(in.Settings.Alarms) > 0 && (w.Armed || !over); !w.Armed {
		return
	}
	block, fired := alarmIn(in.Facts, in.Now, in.Ref, in.Settings, w.Bake())
	if w.Closed = fired || over; !fired {
		return
	}
	when := "during"
	if !w.Ended.IsZero() && block.Fired.After(w.Ended) {
		when = prose.Span(block.Fired.Sub(w.Ended).Round(time.Second)) + " after"
	}
	what := fmt.Sprintf("The alarm %s fired at %s, %s the update to %s.",
		prose.Quote(block.Alarm), prose.Clock(block.Fired), when, cmp.Or(w.Change.To, "another launch template"))
	n := in.Notice(notice.AlarmAfterUpdate, "%s", prose.Sentences(what, halt(in, w, block), goBack(in, history, block))).About(w.Fields())
	n.Alarm = block.Alarm
	in.Send(n)
}

// end is when a bake is over. One whose length can't be read goes on until it can.
func end(now time.Time, s settings.Settings, b release.Bake) time.Time {
	if b.Ended.IsZero() || s.Unreadable(settings.Bake) != "" {
		return now
	}
	return b.Ended.Add(s.Bake)
}

// alarmIn returns the block that an alarm gives, if one has begun to fire in a group's bake.
func alarmIn(facts decision.Facts, now time.Time, ref group.Ref, s settings.Settings, b release.Bake) (release.Block, bool) {
	for _, alarm := range s.Alarms {
		if at, fired := decision.BeganToFire(facts, alarm, b.Began, end(now, s, b)); fired {
			return release.Block{
				Leader: ref, Build: b.Build, Release: b.Release, Kubernetes: b.Kubernetes, Alarm: alarm, Fired: at, Halts: reach(facts, ref, s, b),
			}, true
		}
	}
	return release.Block{}, false
}

// reach is the place that an alarm halts, or the zero Ref. An on-alarm that can't be read halts, and removes no node.
// A group that asks for more than its defaults does not lose their halt, so the widest level counts, up to a notify.
func reach(facts decision.Facts, ref group.Ref, s settings.Settings, b release.Bake) group.Ref {
	source := s.Source(settings.OnAlarm)
	switch {
	case s.OnAlarm == settings.OnAlarmNotify || b.Build == "":
		return group.Ref{}
	case source.Name == "" || !release.WellFormed(b.Release) && !settings.IsImage(b.Build):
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

// halt stores the block, if on-alarm asks for one, and returns the sentence that tells of it.
func halt(in decision.Input, w *change.Watch, block release.Block) string {
	c := w.Change
	switch {
	case block.Halting():
	case w.Ended.IsZero() && c.Kind != change.InPlace:
		return "A recycle or replacement stops while an alarm is firing."
	case c.Release == "" || c.Kubernetes != "" || c.Release == c.From:
		return "Nothing is undone."
	default:
		return fmt.Sprintf("Nothing is undone, and groups that follow this one do not take the build. To go back, run `nodetend rollback %s`.",
			block.Build)
	}
	in.Shared.Blocks = append(in.Shared.Blocks, block)
	return fmt.Sprintf("%s is blocked for %s, until `nodetend unblock %[1]s`.", block.Build, block.Halts.Describe())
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

// holds reports whether a halt reaches a change. It holds older builds too where they would be a way round it:
// for a group that it sent back, and for the Kubernetes version that it fired on.
func holds(halt release.Block, in decision.Input, c change.Change) bool {
	if !halt.Halts.Covers(in.Ref) {
		return false
	}
	sentBack := halt.Leader == in.Ref && c.Kubernetes == "" && in.Settings.Release == settings.ReleaseLatest
	sameVersion := c.Kubernetes != "" && c.Kubernetes == halt.Kubernetes
	return halt.Build == c.Build() || (sentBack || sameVersion) && release.NoNewer(c.Release, halt.Release)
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
		if other.Group == in.Ref || other.Build != c.Build() && (c.Kubernetes == "" || other.Kubernetes != c.Kubernetes) {
			continue
		}
		s := in.Facts.SettingsOf(other.Group)
		if block, fired := alarmIn(in.Facts, in.Now, other.Group, s, other.Bake); fired && s.Enroll && holds(block, in, c) {
			return block, true
		}
	}
	return release.Block{}, false
}
