package analysis

import (
	"fmt"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/model/notice"
	"github.com/nodetend/nodetend/internal/plan/operation/removal"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// This file follows the surplus nodes after a shrink.

// A departure is a node that began to terminate.
type departure struct {
	// seen is the poll that found it so.
	seen Sample
	// protected is set if it still had scale-in protection, which only a call that names the instance overrides.
	protected bool
}

// A shrinkOutcome is what became of the nodes that a shrink found.
type shrinkOutcome struct {
	update
	written    time.Time
	departures []departure
}

// shrinkOutcome follows the update's shrink. If it can't, the Answer says why.
func (u update) shrinkOutcome() (shrinkOutcome, *Answer) {
	removed, shrunk := u.notice(notice.SurplusRemoved)
	switch {
	case shrunk && u.Update.Failure != "":
		return shrinkOutcome{}, new(troubled("After the shrink the update failed with %s.", phrase.Clause(u.Update.Failure)))
	case shrunk && u.Update.Ended.IsZero():
		return shrinkOutcome{}, new(troubled("After the shrink EKS did not end the update: %s.", phrase.Clause(u.Problem)))
	case !u.ok():
		return shrinkOutcome{}, new(unanswered(u.why()))
	case !shrunk:
		return shrinkOutcome{}, new(unanswered(u.whyNoShrink()))
	}
	a := shrinkOutcome{update: u, written: removed.Time}
	write := slices.IndexFunc(u.Samples, func(s Sample) bool { return u.oldStaying(s) == 0 && s.Sizes.Desired <= u.nodes })
	if write < 1 {
		return a, new(unanswered("no look found the sizes that the shrink wrote"))
	}
	for _, node := range u.Samples[write-1].Instances {
		if node.leaving() {
			continue
		}
		if d, left := departureOf(node.ID, u.Samples[write:]); left {
			a.departures = append(a.departures, d)
		}
	}
	slices.SortFunc(a.departures, func(x, y departure) int { return x.seen.At.Compare(y.seen.At) })
	if len(a.departures) == 0 {
		return a, new(troubled("No surplus node left."))
	}
	return a, nil
}

func departureOf(id string, samples []Sample) (departure, bool) {
	for _, s := range samples {
		i := slices.IndexFunc(s.Instances, func(i Instance) bool { return i.ID == id })
		if i < 0 || s.Instances[i].leaving() {
			return departure{seen: s, protected: i >= 0 && s.Instances[i].Protected}, true
		}
	}
	return departure{}, false
}

func (a shrinkOutcome) count(keep func(departure) bool) (n int) {
	for _, d := range a.departures {
		if keep(d) {
			n++
		}
	}
	return n
}

func (a shrinkOutcome) overridden() int {
	return a.count(func(d departure) bool { return d.protected })
}

// spread is the time from the first departure to the last.
func (a shrinkOutcome) spread() time.Duration {
	return a.departures[len(a.departures)-1].seen.middle().Sub(a.departures[0].seen.middle())
}

func (a shrinkOutcome) ending() string {
	return fmt.Sprintf("EKS ended the update %s after the shrink.", span(a.Update.Ended.Sub(a.written)))
}

// closest is the least time between two departures, and the most that it can have been, given the times of the polls.
func (a shrinkOutcome) closest() (about, atMost time.Duration) {
	var abouts, bounds []time.Duration
	for i, d := range a.departures[1:] {
		earlier := a.departures[i].seen
		abouts, bounds = append(abouts, d.seen.middle().Sub(earlier.middle())), append(bounds, d.seen.At.Sub(earlier.Since))
	}
	return slices.Min(abouts), slices.Min(bounds)
}

func (f *fit) shrinkAtOnce() Answer {
	a, instead := f.shrink.shrinkOutcome()
	if instead != nil {
		return *instead
	}
	nodes := phrase.Count(len(a.departures), "node")
	switch {
	case a.overridden() > 0:
		return troubled("EKS terminated %s in spite of scale-in protection. %s", phrase.Count(a.overridden(), "node"), a.ending())
	case a.spread() >= removal.BatchGap:
		return answered(false, "%s left over %s, and not together. %s", nodes, span(a.spread()), a.ending())
	}
	return answered(true, "%s left together, and no protected one. %s", nodes, a.ending())
}

func (f *fit) shrinkPaced() Answer {
	a, instead := f.paced.shrinkOutcome()
	switch {
	case instead != nil:
		return *instead
	case a.overridden() > 0:
		return troubled("EKS terminated %s in spite of scale-in protection. %s", phrase.Count(a.overridden(), "node"), a.ending())
	case len(a.departures) < 2:
		return unanswered("it takes a surplus of two nodes or more, and EKS left only one")
	}
	nodes := phrase.Count(len(a.departures), "node")
	gap, atMost := a.closest()
	// The Auto Scaling group may take longer to pick one node than the next.
	if atMost+precision < removal.BatchGap {
		return troubled("%s left as little as %s apart, where nodetend keeps %s between batches. %s",
			nodes, span(gap), span(removal.BatchGap), a.ending())
	}
	waiting := "The last had left by then, so this does not show whether EKS waits for held nodes."
	if held := a.count(func(d departure) bool { return d.seen.middle().After(a.Update.Ended) }); held > 0 {
		waiting = fmt.Sprintf("It did not wait for the %s still held.", phrase.Count(held, "node"))
	}
	return answered(true, "EKS kept the protected nodes. %s left one at a time, at least %s apart. %s %s",
		nodes, span(gap), a.ending(), waiting)
}
