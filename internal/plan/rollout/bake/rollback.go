package bake

import (
	"fmt"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/notice"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// rollBack decides on a rollback, if on-alarm asks for one, and adds that to the alarm's condition.
func rollBack(in decision.Input, baking *state.Baking, block release.Block, alarm *condition.Condition) *condition.Condition {
	if in.Settings.OnAlarm != settings.OnAlarmRollback {
		return alarm
	}
	back, underway := &state.Rollback{From: baking.Watch.Change, Alarm: block.Alarm, At: in.Now}, baking.Watch.Ended.IsZero()
	if back.From.Kubernetes != "" && back.From.Kind == change.Replace && underway {
		return alarm.And("undone", true)
	}
	if why := whyNoRollback(in, back, block); why != "" {
		return alarm.And("noRollback", why)
	}
	baking.Rollback = back
	if other, halted := Halted(in, change.Change{Release: back.From.From}); halted && release.Means(other.Build, back.From.From) {
		alarm = alarm.And("although", other.Cause())
	}
	return alarm.And("back", back.From.From, "afterUpdate", underway)
}

func whyNoRollback(in decision.Input, back *state.Rollback, block release.Block) string {
	// By then the alarm is old news, as after the group was not enrolled for a while.
	const tooLate = 6 * time.Hour
	c := back.From
	again := slices.ContainsFunc(in.Facts.Blocks(), func(b release.Block) bool {
		return b.Leader == in.Ref && b.Build == c.Build() && b.InForce() && b.Halts.Covers(in.Ref)
	})
	knownRelease := c.Release != "" && release.WellFormed(c.From)
	known := knownRelease || !c.Replaces.IsZero()
	switch {
	case c.Leaves != "" && !again:
		return "" // The pair's other half is as it was.
	case c.Kubernetes != "":
		return fmt.Sprintf("EKS can't take a group from Kubernetes %s back to %s", c.Kubernetes, c.FromKubernetes)
	case !known || release.Same(c.Release, c.From):
		return "nodetend does not know a release, image or instance type that would undo this update"
	case rewritten(in.Settings, c, block.Fired) != "":
		return rewritten(in.Settings, c, block.Fired) + " has been written since"
	case in.Settings.Denies(c.From):
		return c.From + " is denied"
	case in.Settings.Unreadable(settings.Bake) != "":
		return "the setting bake can't be read"
	case in.Now.Sub(block.Fired) > tooLate && !in.Facts.Alarm(block.Alarm).Firing:
		return "that was long ago, and the alarm is quiet again"
	case in.Settings.Strategy == settings.StrategyReplace && behindControlPlane(in):
		return "EKS creates a replacement group only at the control plane's version; use another strategy, and ask for " + c.From
	case again:
		return fmt.Sprintf("someone has chosen %s although it was blocked", c.To)
	}
	return ""
}

func behindControlPlane(in decision.Input) bool {
	version, _ := in.Facts.ControlPlane()
	return in.Group.AMIType != release.Custom && release.CompareKubernetes(in.Group.Kubernetes, version) < 0
}

// askedBy are the settings that could have asked for a change, and so can ask for something else.
func askedBy(c change.Change) (names []settings.Name) {
	if c.ByRelease() {
		names = append(names, settings.Release)
	}
	if c.Asked.Image != "" || release.ImageOf(c.Release) != "" {
		names = append(names, settings.Image)
	}
	if len(c.Asked.Types) > 0 {
		names = append(names, settings.InstanceType)
	}
	return names
}

// calledOff reports whether a person has answered the alarm in another way.
func calledOff(in decision.Input, back *state.Rollback) bool {
	if rewritten(in.Settings, back.From, back.At) != "" {
		return true
	}
	expected := []string{back.From.Release, back.From.From, back.From.Replaces.Image}
	if back.From.Release != "" && in.Group.Release != "" && !release.Lists(expected, in.Group.Release) {
		return true
	}
	_, halted := Halted(in, back.From)
	return !back.Begun && (!halted || in.Settings.OnAlarm != settings.OnAlarmRollback)
}

// rewritten names a parameter by which someone has, since a time, said what the group is to have in place of a change, or is "".
func rewritten(s settings.Settings, c change.Change, since time.Time) string {
	for _, name := range askedBy(c) {
		// Tools write release=latest again without meaning anything by it.
		meant := name != settings.Release || s.Release != settings.ReleaseLatest
		if p := s.Source(name); meant && p.Modified.After(since) && s.Unreadable(name) == "" {
			return p.Name
		}
	}
	return ""
}

// Arrived ends the rollback of a group that has what it had before.
func Arrived(in decision.Input, baking *state.Baking) {
	back := baking.Rollback
	baking.Rollback = nil
	from, isRelease := back.From.Fields(), back.From.ByRelease()
	arrived := condition.RolledBack.With("back", back.From.From, "to", back.From.To, "build", back.From.Named(),
		"alarm", phrase.Quote(back.Alarm), "alarmName", back.Alarm, "release", isRelease, "shape", !isRelease)
	in.Tell(arrived.About(notice.NodeChange{Kind: from.Kind, From: from.To, To: from.From, UpdateID: back.UpdateID, Cause: notice.ByRollback}))
}

// GiveUp ends a rollback that can't succeed, so that the group can take a newer build.
func GiveUp(in decision.Input, baking *state.Baking, why string) {
	back := baking.Rollback
	baking.Rollback = nil
	in.Tell(condition.RollbackGivenUp.With("back", back.From.From, "why", why, "build", back.From.Named()))
}
