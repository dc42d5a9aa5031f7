package rollout

import (
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/group"
	"github.com/nodetend/nodetend/internal/rules/turn"
	"github.com/nodetend/nodetend/internal/settings"
)

// checkAlarms rejects an alarm that does not exist when it is written, not when it first matters.
func checkAlarms(t *turn.Turn) {
	for _, name := range t.Settings.Alarms {
		if !t.Alarm(name).Exists {
			t.Reject(topic, settings.Rejection{
				Parameter: t.Settings.Source(settings.Alarms),
				Why:       "there is no alarm " + group.Quote(name) + "; expected the names of CloudWatch alarms in this account and Region",
			})
			return
		}
	}
}

// moment applies the gates that are about when a change may start, whatever it is.
func moment(t *turn.Turn, outlook Outlook, tries Tries) Outlook {
	next, never := outlook.Next, time.Time{}
	retry := tries.Last.Add(retryAfter)
	switch name := t.Settings.Unreadable(settings.Concurrency, settings.MaxUnavailable, settings.Strategy); {
	case t.Settings.Stopped() != "":
		return hold(next, never, "%s", t.Settings.Stopped())
	case name != "":
		return hold(next, never, "the setting %s can't be read", name)
	case tries.Failed >= mostTries:
		return hold(next, never, "it failed %d times; write the setting again to try anew", tries.Failed)
	case t.Now.Before(retry):
		return hold(next, opening(t.Settings, retry), "try %d of %d failed", tries.Failed, mostTries)
	case outlook.rollback:
		return outlook
	}
	switch name := t.Settings.Unreadable(settings.Window, settings.Freeze); {
	case name != "":
		return hold(next, never, "the setting %s can't be read", name)
	case t.Settings.Freezes.Thaws(t.Now).After(t.Now):
		return hold(next, opening(t.Settings, t.Now), "a freeze is on")
	case !t.Settings.Windows.Open(t.Now):
		return hold(next, opening(t.Settings, t.Now), "the window is closed")
	case t.AlarmTrouble() != "":
		return hold(next, never, "%s", t.AlarmTrouble())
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

// claimSlot takes one of the cluster's update slots, or says who has them.
func claimSlot(t *turn.Turn, outlook Outlook) Outlook {
	slots := t.Slots()
	others := slices.DeleteFunc(slices.Clone(slots.Holders), func(name string) bool { return name == t.Ref.Name })
	if len(others) >= t.Settings.Concurrency {
		return hold(outlook.Next, time.Time{}, "concurrency is %d, and the cluster is updating %s", t.Settings.Concurrency, group.List(others))
	}
	t.Shared.Slot = &slots.Claims
	return outlook
}

// beforeClosing keeps an order from outliving the window. Windows and freezes change on the minute.
func beforeClosing(t *turn.Turn, expires time.Time) time.Time {
	if opening(t.Settings, expires).Equal(expires) {
		return expires
	}
	return expires.Truncate(time.Minute).Add(-time.Second)
}
