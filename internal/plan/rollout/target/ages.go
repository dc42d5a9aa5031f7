package target

import (
	"fmt"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/moment"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// ages works out when a group's nodes must be replaced, for none to reach max-age.
type ages struct {
	settings settings.Values
	now      time.Time
	nodes    int
	// takes is the time to allow for a number of nodes.
	takes func(nodes int) time.Duration
	// spare is how much sooner than it must the work starts, since it may have to wait for a slot or need another try.
	spare time.Duration
	// openings are the unbroken times in which nodes may be replaced, from max-age ago to max-age from now.
	openings []opening
}

type opening struct{ from, until time.Time }

func newAges(s settings.Values, now time.Time, nodes int, takes func(int) time.Duration) ages {
	return ages{
		settings: s, now: now, nodes: nodes, takes: takes, spare: min(s.MaxAge/10, 24*time.Hour),
		openings: openings(s, now.Add(-s.MaxAge), now.Add(s.MaxAge)),
	}
}

func openings(s settings.Values, from, limit time.Time) (all []opening) {
	for from = s.Opens(from, limit); from.Before(limit); {
		until := s.Closes(from, limit)
		all, from = append(all, opening{from, until}), s.Opens(until, limit)
	}
	return all
}

// churn says why the group would never be done with replacing its nodes. Freezes pass, so they do not count.
func (a ages) churn() misfit {
	s, takes := a.settings, a.takes(a.nodes)
	work := fmt.Sprintf("replacing %s can take %s", phrase.Count(a.nodes, "node"), phrase.Span(takes))
	if takes > s.MaxAge/2 {
		return misfit{work + ", so the group would hardly ever rest", "at least " + phrase.Span(2*takes) + ", or a larger max-unavailable"}
	}
	s.Freezes = nil
	horizon := a.now.Add(s.MaxAge)
	// The count begins with a window, so that it does not depend on the hour.
	from := s.Opens(s.Closes(a.now, horizon), a.now.Add(settings.Horizon))
	var open time.Duration
	for _, o := range openings(s, from, from.Add(s.MaxAge)) {
		open += o.until.Sub(o.from)
	}
	if open > 0 && open < takes {
		return misfit{
			fmt.Sprintf("%s, and the window is open for only %s in that time, so the work would never end", work, phrase.Span(open)),
			"a longer max-age or window, or a larger max-unavailable",
		}
	}
	return misfit{}
}

// start is when work must begin on a number of nodes, for the last to go before one launched at a time is too old.
func (a ages) start(launched time.Time, nodes int) time.Time {
	limit := launched.Add(a.settings.MaxAge)
	// If the node was itself launched in the last opening, a successor would not last until the next one either.
	if !launched.Before(a.lastChance(limit, a.takes(a.nodes))) {
		return a.settings.Opens(a.settings.Closes(launched, limit), limit)
	}
	return a.lastChance(limit, a.takes(nodes))
}

// lastChance is the start from which the openings have enough time before a limit. It is zero if they have too little.
func (a ages) lastChance(limit time.Time, takes time.Duration) time.Time {
	for _, o := range slices.Backward(a.openings) {
		until := moment.Earliest(o.until, limit)
		length := max(until.Sub(o.from), 0)
		if length >= takes {
			return until.Add(-min(takes+a.spare, length))
		}
		takes -= length
	}
	return time.Time{}
}

// due returns the nodes to replace now, or else when the first will be due. Each must allow for those that are older.
func (a ages) due(oldestFirst []group.Machine) (due []group.Machine, next time.Time) {
	// Nodes that would be due a little later go along, or each would get an update of its own.
	along := a.settings.Closes(a.now, a.now.Add(a.spare))
	for n, m := range oldestFirst {
		start := a.start(m.Launched, n+1)
		if !start.After(along) {
			due = oldestFirst[:n+1]
		}
		if n == 0 || start.Before(next) {
			next = start
		}
	}
	if next.After(a.now) {
		return nil, next
	}
	return due, time.Time{}
}
