package turn

import (
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/group"
	"github.com/nodetend/nodetend/internal/prose"
	"github.com/nodetend/nodetend/internal/settings"
)

// AlarmTrouble says why the group's own alarms can't be taken as quiet, or "".
func (t *Turn) AlarmTrouble() string {
	if t.Settings.Unreadable(settings.Alarms) != "" {
		return "the setting alarms can't be read"
	}
	for _, name := range t.Settings.Alarms {
		switch alarm := t.Alarm(name); {
		case !alarm.Exists:
			return "the alarm " + prose.Quote(name) + " does not exist"
		case alarm.Firing:
			return "the alarm " + prose.Quote(name) + " is firing"
		}
	}
	return ""
}

// Fired returns the first moment of a period at which an alarm was firing.
func (t *Turn) Fired(name string, from, until time.Time) (time.Time, bool) {
	changes := slices.DeleteFunc(slices.Clone(t.AlarmHistory(name, from)), func(c group.AlarmChange) bool { return c.At.Before(from) })
	if from.After(until) {
		return time.Time{}, false
	}
	if len(changes) == 0 {
		return from, t.Alarm(name).Firing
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
