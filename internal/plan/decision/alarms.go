package decision

import (
	"slices"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// AlarmTrouble says why the group's own alarms can't be taken as quiet, or returns nil.
func (in Input) AlarmTrouble() *condition.Condition {
	// An alarm says nothing of a group that has no node to harm.
	if name := in.FiringAlarm(); name != "" && in.ASG.Sizes.Desired > 0 {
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
