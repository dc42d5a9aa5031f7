package verdict

import (
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/moment"
	"github.com/nodetend/nodetend/internal/plan/decision"
)

// span is a time in which an alarm was firing, or else had no data. already is set if it began before the time asked about.
type span struct {
	alarm           string
	from, until     time.Time
	firing, already bool
}

// spans lists those of an alarm between two times, oldest first.
func spans(facts decision.Facts, alarm string, from, until time.Time) (all []span) {
	now, changes := facts.Alarm(alarm), changesSince(facts, alarm, from)
	first := group.AlarmChange{At: from, IsFiring: now.Firing, HasNoData: now.NoData}
	if len(changes) > 0 {
		first.IsFiring, first.HasNoData = changes[0].WasFiring, changes[0].HadNoData
	}
	changes = slices.DeleteFunc(changes, func(c group.AlarmChange) bool { return c.At.After(until) || c.WasFiring && c.IsFiring })
	changes = slices.Insert(changes, 0, first)
	for i, change := range changes {
		s := span{alarm: alarm, from: change.At, until: until, firing: change.IsFiring, already: i == 0}
		if i+1 < len(changes) {
			s.until = changes[i+1].At
		}
		if change.IsFiring || change.HasNoData {
			all = append(all, s)
		}
	}
	return all
}

// changesSince spares the read of the history if the alarm has kept its state all along.
func changesSince(facts decision.Facts, name string, from time.Time) []group.AlarmChange {
	alarm := facts.Alarm(name)
	if !alarm.Since.IsZero() && alarm.Since.Before(from) {
		return nil
	}
	changes := slices.DeleteFunc(slices.Clone(facts.AlarmHistory(name, from)), func(c group.AlarmChange) bool { return c.At.Before(from) })
	// The history may not show the latest change yet.
	var last group.AlarmChange
	if len(changes) > 0 {
		last = changes[len(changes)-1]
	}
	if at := moment.Latest(alarm.Since, last.At); !at.IsZero() && (alarm.Firing != last.IsFiring || alarm.NoData != last.HasNoData) {
		changes = append(changes, group.AlarmChange{
			At: at, WasFiring: last.IsFiring, IsFiring: alarm.Firing, HadNoData: last.HasNoData, HasNoData: alarm.NoData,
		})
	}
	return changes
}

// covered is how much of the time after a moment lies in any of the spans.
func covered(all []span, after time.Time) (total time.Duration) {
	slices.SortFunc(all, func(a, b span) int { return a.from.Compare(b.from) })
	for _, s := range all {
		total += max(s.until.Sub(moment.Latest(s.from, after)), 0)
		after = moment.Latest(after, s.until)
	}
	return total
}
