package decision

import (
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// AlarmTrouble says why the group's own alarms can't be taken as quiet, or returns nil.
func (in Input) AlarmTrouble() *condition.Condition {
	if name := in.FiringAlarm(); name != "" {
		return condition.AlarmFiring.With("alarm", phrase.Quote(name))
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
func (in Input) UnknownAlarm() *condition.Condition {
	if why := in.Unreadable(settings.Alarms); why != nil {
		return why
	}
	if i := slices.IndexFunc(in.Settings.Alarms, func(name string) bool { return !in.Facts.Alarm(name).Exists }); i >= 0 {
		return condition.AlarmMissing.With("alarm", phrase.Quote(in.Settings.Alarms[i]))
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
