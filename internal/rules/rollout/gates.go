package rollout

import (
	"fmt"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/prose"
	"github.com/nodetend/nodetend/internal/rules/turn"
	"github.com/nodetend/nodetend/internal/settings"
)

// CheckNames rejects the alarms and after groups that do not exist. Only the group or scope
// that has the parameter does so, so that a bad default gives one notice and not one for each group.
func CheckNames(t *turn.Turn) {
	checkAlarms(t)
	if !t.Settings.Owns(settings.After) {
		return
	}
	for _, leader := range t.Settings.After {
		if !t.Peer(leader).Exists {
			rejectAfter(t, noSuch(leader))
			return
		}
	}
}

func checkAlarms(t *turn.Turn) {
	if !t.Settings.Owns(settings.Alarms) {
		return
	}
	for _, name := range t.Settings.Alarms {
		if !t.Alarm(name).Exists {
			t.Reject(Topic, settings.Rejection{
				Parameter: t.Settings.Source(settings.Alarms),
				Why:       "there is no alarm " + prose.Quote(name) + "; expected the names of CloudWatch alarms in this account and Region",
			})
			return
		}
	}
}

// Gate applies the gates that are about when a change may start, whatever it is.
func (s *State) Gate(t *turn.Turn, outlook Outlook) Outlook {
	var never time.Time
	tries := s.tries(outlook.Change.Goal)
	retry := tries.Last.Add(retryAfter)
	switch name := t.Settings.Unreadable(settings.Concurrency, settings.MaxUnavailable, settings.Strategy, settings.Drain); {
	case !outlook.Ready():
		return outlook
	case t.Settings.Stopped() != "":
		return outlook.held(never, "%s", t.Settings.Stopped())
	case name != "":
		return outlook.held(never, "the setting %s can't be read", name)
	case tries.Failed >= mostTries:
		return outlook.held(never, "it failed %d times; write the setting again to try anew", tries.Failed)
	case t.Now.Before(retry):
		return outlook.held(opening(t.Settings, retry), "try %d of %d failed", tries.Failed, mostTries)
	case outlook.Change.Rollback:
		return outlook
	}
	switch name := t.Settings.Unreadable(settings.Window, settings.Freeze); {
	case name != "":
		return outlook.held(never, "the setting %s can't be read", name)
	case t.Settings.Freezes.Thaws(t.Now).After(t.Now):
		return outlook.held(opening(t.Settings, t.Now), "a freeze is on")
	case !t.Settings.Windows.Open(t.Now):
		return outlook.held(opening(t.Settings, t.Now), "the window is closed")
	case t.AlarmTrouble() != "":
		return outlook.held(never, "%s", t.AlarmTrouble())
	}
	return outlook
}

// opening is the first moment, from the one given, inside a window and outside every freeze.
func opening(s settings.Settings, from time.Time) time.Time {
	for {
		next := s.Windows.Opens(s.Freezes.Thaws(from))
		if next.Equal(from) {
			return from
		}
		from = next
	}
}

// slotsTaken says who has all of the cluster's update slots, or "" if one is free.
func slotsTaken(t *turn.Turn) string {
	others := slices.DeleteFunc(slices.Clone(t.Slots().Holders), func(name string) bool { return name == t.Ref.Name })
	if len(others) < t.Settings.Concurrency {
		return ""
	}
	return fmt.Sprintf("concurrency is %d, and the cluster is updating %s", t.Settings.Concurrency, prose.List(others))
}

// beforeClosing keeps an order from outliving the window. Windows and freezes change on the minute.
func beforeClosing(t *turn.Turn, expires time.Time) time.Time {
	if opening(t.Settings, expires).Equal(expires) {
		return expires
	}
	return expires.Truncate(time.Minute).Add(-time.Second)
}
