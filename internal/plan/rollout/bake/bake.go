// Package bake watches a group's own alarms during and after its update, and does what on-alarm says if one fires.
package bake

import (
	"cmp"
	"time"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// Check looks at the alarms of the input's group, if its last change is still watched. updating is set while that is under way.
func Check(in decision.Input, baking *state.Baking, updating bool) {
	w := baking.Watch
	if w == nil || w.Closed {
		return
	}
	if !updating && w.Ended.IsZero() {
		w.Ended = in.Now
	}
	// A watch is armed only while its bake runs. One that never was stays open, which saves the write that would close it.
	over := in.Now.After(end(in.Now, in.Settings, w.Bake()))
	w.Armed = in.Settings.Enroll && len(in.Settings.Alarms) > 0 && (w.Armed || !over)
	if !w.Armed {
		return
	}
	block, fired := alarmIn(in.Facts, in.Now, in.Ref, in.Settings, w.Bake())
	w.Closed = fired || over
	if !fired {
		return
	}
	if block.Build != "" {
		baking.Suspect = &block
	}
	alarm := condition.AlarmAfterUpdate.With("alarm", phrase.Quote(block.Alarm), "alarmName", block.Alarm, "at", block.Fired,
		"to", cmp.Or(w.Change.To, "another launch template"), "build", block.Build)
	if !w.Ended.IsZero() && block.Fired.After(w.Ended) {
		alarm = alarm.And("after", block.Fired.Sub(w.Ended).Round(time.Second))
	} else {
		alarm = alarm.And("during", true)
	}
	alarm = halt(in, w, block, alarm)
	in.Tell(rollBack(in, baking, block, alarm).About(w.Fields()))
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
