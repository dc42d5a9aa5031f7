package bake

import (
	"fmt"
	"maps"
	"slices"
	"strings"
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
	switch _, known := implied(in.Settings, back); {
	case c.Kubernetes != "":
		return fmt.Sprintf("EKS can't take a group from Kubernetes %s back to %s", c.Kubernetes, c.FromKubernetes)
	case !known || c.Release == c.From:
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

// implied returns the settings as if someone had written back what the group had. The usual rules then make an emergency of it.
func implied(s settings.Settings, back *state.Rollback) (_ settings.Settings, known bool) {
	by := s.Source(settings.OnAlarm)
	by.Version, by.Modified = 0, back.At
	for name, value := range values(back.From) {
		s, known = s.Implied(name, value, by)
		if !known {
			break
		}
	}
	return s, known
}

// values are those that would undo a change.
func values(c change.Change) map[settings.Name]string {
	undo := map[settings.Name]string{}
	if c.Release != "" {
		undo[settings.Release] = c.From
	}
	if c.Asked.Image != "" {
		undo[settings.Image] = c.Replaces.Image
	}
	if len(c.Asked.Types) > 0 {
		undo[settings.InstanceType] = strings.Join(c.Replaces.Types, ",")
	}
	return undo
}

// Settings returns the settings in force, which ask for the rollback while there is one.
func Settings(in decision.Input, baking *state.Baking) settings.Settings {
	if back := baking.Rollback; back != nil && !calledOff(in, back) {
		s, _ := implied(in.Settings, back)
		return s
	}
	baking.Rollback = nil
	return in.Settings
}

// calledOff reports whether a person has answered the alarm in another way.
func calledOff(in decision.Input, back *state.Rollback) bool {
	if rewritten(in.Settings, back.From, back.At) != "" {
		return true
	}
	if running := in.Group.Release; back.From.Release != "" && !slices.Contains([]string{"", back.From.Release, back.From.From}, running) {
		return true
	}
	_, halted := Halted(in, back.From)
	return !back.Begun && (!halted || in.Settings.OnAlarm != settings.OnAlarmRollback)
}

// rewritten names a parameter by which someone has, since a time, said what the group is to have in place of a change, or is "".
func rewritten(s settings.Settings, c change.Change, since time.Time) string {
	for _, name := range slices.Sorted(maps.Keys(values(c))) {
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
	from, isRelease := back.From.Fields(), back.From.Release != ""
	arrived := condition.RolledBack.With("back", back.From.From, "to", back.From.To, "build", back.From.Build(),
		"alarm", phrase.Quote(back.Alarm), "alarmName", back.Alarm, "release", isRelease, "shape", !isRelease)
	in.Tell(arrived.About(notice.NodeChange{Kind: from.Kind, From: from.To, To: from.From, UpdateID: back.UpdateID, Cause: notice.ByRollback}))
}

// GiveUp ends a rollback that can't succeed, so that the group can take a newer build.
func GiveUp(in decision.Input, baking *state.Baking, why string) {
	back := baking.Rollback
	baking.Rollback = nil
	in.Tell(condition.RollbackGivenUp.With("back", back.From.From, "why", why, "build", back.From.Build()))
}
