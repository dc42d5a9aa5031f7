// Package verdict judges a build by what a group has shown of it. A soak, a bake and a block all rest on this one judgement:
// time counts while the group has nodes and its alarms have data, and an alarm counts if it is about those nodes.
//
// A group's own decision stores the evidence whenever an alarm or its emptiness changes. Others judge only the time since.
package verdict

import (
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/moment"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/plan/decision"
)

// recovery is how long an alarm that began while a group was empty may outlast the nodes' return.
const recovery = 10 * time.Minute

// Witness is a group whose nodes and alarms give evidence.
type Witness struct {
	Facts  decision.Facts
	ASG    string
	Alarms []string
}

// Trial is the time in which a witness's alarms are about one build.
type Trial struct {
	From, Until time.Time
	// OnlyNew excuses an alarm that was firing already at From, such as the one that a rollback answers.
	OnlyNew bool
}

// Judge returns the evidence as of the trial's end. It reads no history of an alarm that has kept its state since Checked.
func (w Witness) Judge(e release.Evidence, t Trial) release.Evidence {
	start := moment.Latest(t.From, e.Checked)
	if len(w.Alarms) == 0 || !start.Before(t.Until) {
		return e
	}
	e.Checked, e.Firings = t.Until, slices.Clone(e.Firings)
	if e.Empty() {
		return e
	}
	var silent []span
	for _, alarm := range w.Alarms {
		for _, s := range spans(w.Facts, alarm, start, t.Until) {
			if !s.firing {
				silent = append(silent, s)
			} else if at, counts := w.blame(e, s, t); counts {
				e.Firings = record(e.Firings, release.Firing{Alarm: alarm, First: at, Last: at, Until: s.until}, s.already)
			}
		}
	}
	return withoutSilence(e, silent)
}

// withoutSilence takes the time in which any alarm had no data out of the evidence.
func withoutSilence(e release.Evidence, silent []span) release.Evidence {
	if e.Since.IsZero() {
		return e
	}
	for _, s := range silent {
		if s.until.After(e.Since) && !slices.Contains(e.Silent, s.alarm) {
			e.Silent = append(slices.Clip(e.Silent), s.alarm)
		}
	}
	lost := covered(silent, e.Since)
	e.Since, e.NoData = e.Since.Add(lost), e.NoData+lost
	return e
}

// blame says from when an alarm's firing counts, if it does.
func (w Witness) blame(e release.Evidence, s span, t Trial) (at time.Time, counts bool) {
	if recovered := e.NodesSince.Add(recovery); s.already && s.from.Before(recovered) {
		return recovered, s.until.After(recovered)
	}
	if s.already && slices.ContainsFunc(e.Firings, func(f release.Firing) bool { return f.Alarm == s.alarm && f.Until.Equal(s.from) }) {
		return s.from, true
	}
	if s.already && t.OnlyNew {
		return s.from, false
	}
	return w.blameUnlessEmpty(s, e.NodesSince)
}

// blameUnlessEmpty asks the Auto Scaling group's history, since the group may have been emptied after it was last seen.
func (w Witness) blameUnlessEmpty(s span, nodesSince time.Time) (at time.Time, counts bool) {
	wasEmpty, back := false, time.Time{}
	for _, change := range group.SizeChanges(w.Facts.Activities(w.ASG, time.Time{}), nodesSince) {
		if !change.At.After(s.from) {
			wasEmpty = change.To.Desired == 0
		} else if change.To.Desired > 0 && back.IsZero() {
			back = change.At
		}
	}
	if wasEmpty {
		return back.Add(recovery), !back.IsZero() && s.until.After(back.Add(recovery))
	}
	return s.from, true
}

// record adds a firing to that alarm's earlier ones. continues is set if it may be the last of them, still going on.
func record(firings []release.Firing, f release.Firing, continues bool) []release.Firing {
	i := slices.IndexFunc(firings, func(known release.Firing) bool { return known.Alarm == f.Alarm })
	if i < 0 {
		return append(firings, f)
	}
	if !continues || firings[i].Until.Before(f.Last) {
		firings[i].Last = f.Last
	}
	firings[i].Until = f.Until
	return firings
}

// Observe returns the evidence to store of a group that is seen now. It changes only if an alarm or the group's emptiness has.
func (w Witness) Observe(e release.Evidence, t Trial, asg group.ASG) release.Evidence {
	empty := asg.InService() == 0 || asg.Sizes.Desired == 0
	if empty == e.Empty() {
		return w.checkpoint(e, t)
	}
	e = w.Judge(e, t)
	if empty {
		e.EmptySince = t.Until
		return e
	}
	if !e.Since.IsZero() {
		e.Since = t.Until.Add(-e.RanFor(t.Until))
	}
	e.EmptySince, e.NodesSince = time.Time{}, t.Until
	return e
}

// checkpoint takes the alarms in up to their last change, once that is old enough for their history to have it.
func (w Witness) checkpoint(e release.Evidence, t Trial) release.Evidence {
	const historyLag = time.Minute
	var changed time.Time
	for _, alarm := range w.Alarms {
		changed = moment.Latest(changed, w.Facts.Alarm(alarm).Since)
	}
	if changed.Before(t.From) || t.Until.Sub(changed) < historyLag {
		return e
	}
	t.Until = changed.Add(time.Second)
	return w.Judge(e, t)
}

// Silent names an alarm that has no data now, and says since when.
func (w Witness) Silent() (alarm string, since time.Time) {
	for _, name := range w.Alarms {
		if state := w.Facts.Alarm(name); state.NoData {
			return name, state.Since
		}
	}
	return "", time.Time{}
}
