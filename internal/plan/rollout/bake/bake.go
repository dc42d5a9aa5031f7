// Package bake watches a group's own alarms during and after its update, and does what on-alarm says if one fires.
package bake

import (
	"cmp"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/moment"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/rollout/verdict"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// Check looks at the alarms of the input's group, if its last change is still watched. updating is set while that is under way.
func Check(in decision.Input, baking *state.Baking, updating bool) {
	if back := baking.Rollback; back != nil && calledOff(in, back) {
		baking.Rollback = nil
	}
	w := baking.Watch
	if w == nil || w.Closed {
		return
	}
	if !updating && w.Ended.IsZero() {
		w.Ended = in.Now
	}
	// A watch is armed only while its bake runs. One that never was stays open, which saves the write that would close it.
	w.Armed = in.Settings.Enroll && len(in.Settings.Alarms) > 0 && (w.Armed || !in.Now.After(end(in.Now, in.Settings, w.Bake())))
	if !w.Armed {
		return
	}
	observe(in, w)
	block, fired, over := judge(in, in.Settings, decision.GroupBake{Group: in.Ref, ASG: in.ASG.Name, Bake: w.Bake()})
	w.Closed = over
	if !fired {
		return
	}
	if block.Build != "" {
		baking.Suspect = &block
	}
	alarm := condition.AlarmAfterUpdate.With("alarm", phrase.Quote(block.Alarm), "alarmName", block.Alarm, "at", block.Fired,
		"to", cmp.Or(w.Change.To, "another launch template"), "build", w.Change.Named())
	if !w.Ended.IsZero() && block.Fired.After(w.Ended) {
		alarm = alarm.And("after", block.Fired.Sub(w.Ended).Round(time.Second))
	} else {
		alarm = alarm.And("during", true)
	}
	alarm = halt(in, w, block, alarm)
	in.Tell(rollBack(in, baking, block, alarm).About(w.Fields()))
}

// observe stores what the group has shown so far.
func observe(in decision.Input, w *state.Watch) {
	w.Evidence.Since = cmp.Or(w.Evidence.Since, w.Ended)
	// In mid-update, a group with no node in service may be the build's doing.
	if in.ASG.Name != "" && (!w.Ended.IsZero() || in.ASG.InService() > 0 || in.ASG.Sizes.Desired == 0) {
		witness := verdict.Witness{Facts: in.Facts, ASG: in.ASG.Name, Alarms: in.Settings.Alarms}
		w.Evidence = witness.Observe(w.Evidence, verdict.Trial{From: w.Began, Until: in.Now, OnlyNew: true}, in.ASG)
	}
}

// end is when a bake is over, or now if that is not yet known. One whose length can't be read goes on until it can.
func end(now time.Time, s settings.Settings, b release.Bake) time.Time {
	// By then an alarm has more likely causes than the update.
	const mostDelay = 7 * 24 * time.Hour
	if b.Ended.IsZero() || s.Unreadable(settings.Bake) != "" {
		return now
	}
	last, due := b.Ended.Add(s.Bake+mostDelay), cmp.Or(b.Evidence.Since, b.Ended).Add(s.Bake)
	if b.Evidence.Empty() && b.Evidence.EmptySince.Before(due) {
		due = now
	}
	return moment.Earliest(due, last)
}

// judge returns the block that an alarm gives, if one has begun to fire in a group's bake, and says whether the bake is over.
func judge(in decision.Input, s settings.Settings, b decision.GroupBake) (_ release.Block, fired, over bool) {
	witness := verdict.Witness{Facts: in.Facts, ASG: b.ASG, Alarms: s.Alarms}
	b.Evidence = witness.Judge(b.Evidence, verdict.Trial{From: b.Began, Until: in.Now, OnlyNew: true})
	until := end(in.Now, s, b.Bake)
	// An alarm that has had data all along has had its bake, however long another lacks it.
	plain := b.Bake
	plain.Evidence.Since = plain.Evidence.Since.Add(-plain.Evidence.NoData)
	alarm, at := b.Evidence.Against(s.Alarms, b.Began, end(in.Now, s, plain))
	if alarm == "" {
		alarm, at = b.Evidence.Against(slices.DeleteFunc(slices.Clone(s.Alarms), func(name string) bool {
			return !slices.Contains(b.Evidence.Silent, name)
		}), b.Began, until)
	}
	if alarm == "" {
		return release.Block{}, false, in.Now.After(until)
	}
	return release.Block{
		Leader: b.Group, Build: b.Build, Release: b.Release, Kubernetes: b.Kubernetes, Alarm: alarm, Fired: at,
		Halts: reach(in.Facts, b.Group, s, b.Bake),
	}, true, true
}
