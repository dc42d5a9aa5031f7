package decision

import (
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/group"
	"github.com/nodetend/nodetend/internal/prose"
	"github.com/nodetend/nodetend/internal/settings"
)

// Alarmed is the code of AlarmTrouble's reasons.
const Alarmed Code = "alarms"

// AlarmTrouble says why the group's own alarms can't be taken as quiet, or returns nil.
func (in Input) AlarmTrouble() *Reason {
	if in.Settings.Unreadable(settings.Alarms) != "" {
		return Because(Alarmed, "the setting alarms can't be read")
	}
	for _, name := range in.Settings.Alarms {
		switch alarm := in.Facts.Alarm(name); {
		case !alarm.Exists:
			return Because(Alarmed, "the alarm %s does not exist", prose.Quote(name))
		case alarm.Firing:
			return Because(Alarmed, "the alarm %s is firing", prose.Quote(name))
		}
	}
	return nil
}

// FirstFired returns the first moment of a period at which an alarm was firing.
func FirstFired(facts Facts, name string, from, until time.Time) (time.Time, bool) {
	if from.After(until) {
		return time.Time{}, false
	}
	changes := slices.DeleteFunc(slices.Clone(facts.AlarmHistory(name, from)), func(c group.AlarmChange) bool { return c.At.Before(from) })
	if len(changes) == 0 {
		return from, facts.Alarm(name).Firing
	}
	if changes[0].WasFiring {
		return from, true
	}
	for _, change := range changes {
		if change.IsFiring && !change.At.After(until) {
			return change.At, true
		}
	}
	return time.Time{}, false
}
