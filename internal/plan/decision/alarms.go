package decision

import (
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// Alarmed is the code of AlarmTrouble's reasons.
const Alarmed state.Code = "alarms"

// AlarmTrouble says why the group's own alarms can't be taken as quiet, or returns nil.
func (in Input) AlarmTrouble() *state.Reason {
	if name := in.FiringAlarm(); name != "" {
		return state.Because(Alarmed, "the alarm %s is firing", phrase.Quote(name))
	}
	return in.UnknownAlarm()
}

// FiringAlarm names one of the group's own alarms that is firing, or is empty.
func (in Input) FiringAlarm() string {
	if i := slices.IndexFunc(in.Settings.Alarms, func(name string) bool { return in.Facts.Alarm(name).Firing }); i >= 0 {
		return in.Settings.Alarms[i]
	}
	return ""
}

// UnknownAlarm says why the state of one of the group's own alarms is not known, or returns nil.
func (in Input) UnknownAlarm() *state.Reason {
	if in.Settings.Unreadable(settings.Alarms) != "" {
		return state.Because(Alarmed, "the setting alarms can't be read")
	}
	if i := slices.IndexFunc(in.Settings.Alarms, func(name string) bool { return !in.Facts.Alarm(name).Exists }); i >= 0 {
		why := state.Because(Alarmed, "the alarm %s does not exist", phrase.Quote(in.Settings.Alarms[i]))
		// The level that has the parameter rejects it.
		if !in.Settings.Owns(settings.Alarms) {
			in.Found(NewProblem(Rejected, "Updates wait, because %v", why).Run("get %v alarms", in.Ref).
				Advise("Create the alarm, or correct the setting."))
		}
		return why
	}
	return nil
}

// FirstFired returns the first moment of a period at which an alarm was firing.
func FirstFired(facts Facts, name string, from, until time.Time) (time.Time, bool) {
	if from.After(until) {
		return time.Time{}, false
	}
	changes := changesSince(facts, name, from)
	if len(changes) == 0 {
		return from, facts.Alarm(name).Firing
	}
	if changes[0].WasFiring {
		return from, true
	}
	return BeganToFire(facts, name, from, until)
}

// BeganToFire is FirstFired for a period that is not to blame for an alarm that was firing already.
func BeganToFire(facts Facts, name string, from, until time.Time) (time.Time, bool) {
	for _, change := range changesSince(facts, name, from) {
		if change.IsFiring && !change.WasFiring && !change.At.After(until) {
			return change.At, true
		}
	}
	return time.Time{}, false
}

// changesSince spares the read of the history if the alarm has kept its state all along.
func changesSince(facts Facts, name string, from time.Time) []group.AlarmChange {
	alarm := facts.Alarm(name)
	if !alarm.Since.IsZero() && alarm.Since.Before(from) {
		return nil
	}
	changes := slices.DeleteFunc(slices.Clone(facts.AlarmHistory(name, from)), func(c group.AlarmChange) bool { return c.At.Before(from) })
	// The history may not show the latest change yet.
	if alarm.Firing && !alarm.Since.IsZero() && (len(changes) == 0 || !changes[len(changes)-1].IsFiring) {
		changes = append(changes, group.AlarmChange{At: alarm.Since, IsFiring: true})
	}
	return changes
}
