// Package invariant checks what must hold in every run, whatever the scenario.
// It judges from the simulated world's own record, never from nodetend's word.
package invariant

import (
	"fmt"
	"slices"
	"time"
)

// Settle is how long a group must have been left in peace before leftovers
// count against nodetend: two sweeps, and time to act on the second.
const Settle = 12 * time.Minute

const (
	// longestWait is the most that nodetend may wait, besides drain-timeout, on a group in which nothing changes.
	// It is the 20 minutes that new nodes are given, and time to notice their end.
	longestWait = 20*time.Minute + Settle
	// windUp is how long an execution may outlive its successor's first write.
	windUp = 5 * time.Second
	// backOff is the longest pause before a step that met a fault is tried again.
	backOff = 30 * time.Second
)

// Record is what the world saw. Times count from the scenario's start.
type Record struct {
	Now        time.Duration
	Groups     []Group
	Executions []Execution // in the order in which they started
	// Denied lists the calls that a role did not allow.
	Denied []string
	// Undelivered lists the messages in the failure queue that no injected fault explains.
	Undelivered []string
	// Unanswered is what the simulator was asked for and does not implement.
	Unanswered error
}

// Group is a node group's part of the record.
type Group struct {
	Name   string
	Writes []Write // in order
	// Protected is how many instances are protected from scale-in now.
	Protected int
	Leased    bool
	// DisturbedAt is the last time that a step, a fault, or a change of its nodes or pods gave nodetend work here.
	DisturbedAt  time.Duration
	DrainTimeout time.Duration
}

// Execution is one run of the state machine.
type Execution struct {
	Name, Group string
	Running     bool
	// EndedAt is the present for one that is running.
	StartedAt, EndedAt time.Duration
	// StruckAt is when an injected fault last met one of its calls.
	StruckAt *time.Duration
	// Provoked says that an injected fault met the last of its invocations that failed.
	Provoked bool
	// Failure is the error that it ended with, if any.
	Failure string
}

// Write is a call by nodetend that AWS or Kubernetes accepted.
type Write struct {
	At        time.Duration
	Execution string
	// Edits are the parameter values that the call carried.
	Edits []Edit
	// Shrink is set if the call lowered the ASG's desired size during an update.
	Shrink *Shrink
}

// Edit is one version of a size parameter.
type Edit struct {
	ID string
	// Changed says that the group had another size until this call.
	Changed bool
}

// Shrink is a cut in the course of an update.
type Shrink struct {
	Update    string
	OldListed int // instances of the old version, in any state
	Desired   int // after the cut
	Needed    int // what the group would have had, were it not for the surge
}

// Check returns the violations in a record, each in words.
func Check(r Record) []string {
	var found []string
	if r.Unanswered != nil {
		found = append(found, fmt.Sprintf("the simulator could not go on at %v: %v", r.Now, r.Unanswered))
	}
	for _, call := range slices.Compact(slices.Sorted(slices.Values(r.Denied))) {
		found = append(found, "a role does not allow a call: "+call)
	}
	found = append(found, unprovokedFailures(r)...)

	for _, g := range r.Groups {
		executions := r.executionsOf(g)
		for _, violation := range slices.Concat(
			oneWriter(g.Writes, executions), editsOnce(g.Writes), safeShrinks(g.Writes),
			workEnds(g, executions, r.Now), nothingLeft(g, executions, r.Now),
		) {
			found = append(found, g.Name+": "+violation)
		}
	}
	return found
}

func (r Record) executionsOf(g Group) []Execution {
	var found []Execution
	for _, e := range r.Executions {
		if e.Group == g.Name {
			found = append(found, e)
		}
	}
	return found
}

// unprovokedFailures names the first of each kind, since one fault tends to repeat at every sweep.
func unprovokedFailures(r Record) []string {
	var found []string
	if i := slices.IndexFunc(r.Executions, func(e Execution) bool { return e.Failure != "" && !e.Provoked }); i >= 0 {
		e := r.Executions[i]
		found = append(found, fmt.Sprintf("%s: an execution failed at %v, and no fault explains it: %s", e.Group, e.EndedAt, e.Failure))
	}
	if len(r.Undelivered) > 0 {
		found = append(found, fmt.Sprintf("the failure queue got %d messages that no fault explains, first: %s",
			len(r.Undelivered), r.Undelivered[0]))
	}
	return found
}

// oneWriter holds if a group passes from each execution to a later one, and the earlier then winds up.
func oneWriter(writes []Write, executions []Execution) []string {
	position := func(w Write) int {
		return slices.IndexFunc(executions, func(e Execution) bool { return e.Name == w.Execution })
	}
	for i, w := range writes {
		if position(w) < 0 {
			return []string{fmt.Sprintf("a write at %v came from none of the group's executions", w.At)}
		}
		if i == 0 || writes[i-1].Execution == w.Execution {
			continue
		}
		previous := executions[position(writes[i-1])]
		deadline := w.At + windUp
		if previous.StruckAt != nil {
			deadline = max(deadline, *previous.StruckAt+backOff+windUp)
		}
		if position(w) < position(writes[i-1]) || previous.EndedAt > deadline {
			return []string{fmt.Sprintf("two executions were writing at %v: %s and %s", w.At, previous.Name, w.Execution)}
		}
	}
	return nil
}

func editsOnce(writes []Write) []string {
	var found []string
	appliedAt := map[string]time.Duration{}
	for _, w := range writes {
		for _, edit := range w.Edits {
			first, applied := appliedAt[edit.ID]
			if !applied {
				appliedAt[edit.ID] = w.At
			} else if edit.Changed {
				found = append(found, fmt.Sprintf("an edit was applied twice, at %v and %v: %s", first, w.At, edit.ID))
			}
		}
	}
	return found
}

func safeShrinks(writes []Write) []string {
	var found []string
	shrunk := map[string]bool{}
	for _, w := range writes {
		s := w.Shrink
		if s == nil {
			continue
		}
		if s.OldListed > 0 {
			found = append(found, fmt.Sprintf("a shrink at %v came while %d old instances were listed", w.At, s.OldListed))
		}
		if shrunk[s.Update] {
			found = append(found, fmt.Sprintf("a shrink at %v was not the first of its update", w.At))
		}
		if s.Desired < s.Needed {
			found = append(found, fmt.Sprintf("a shrink at %v went to %d, below its target of %d", w.At, s.Desired, s.Needed))
		}
		shrunk[s.Update] = true
	}
	return found
}

// overdue reports whether a group has been still for longer than any of nodetend's waits.
func overdue(g Group, now time.Duration) bool { return now-g.DisturbedAt >= longestWait+g.DrainTimeout }

// atPeace reports whether nodetend has had its time to clear up. Executions that come and go for ever do not put that off.
func atPeace(g Group, executions []Execution, now time.Duration) bool {
	busy := func(e Execution) bool { return now-e.EndedAt < Settle }
	return overdue(g, now) || now-g.DisturbedAt >= Settle && !slices.ContainsFunc(executions, busy)
}

// workEnds holds if no execution, and no unbroken chain of them, is still waiting on a group that is overdue.
func workEnds(g Group, executions []Execution, now time.Duration) []string {
	since := now
	for _, e := range slices.Backward(executions) {
		if e.EndedAt >= since {
			since = min(since, e.StartedAt)
		}
	}
	if !overdue(g, now) || now-since < Settle {
		return nil
	}
	return []string{fmt.Sprintf("work has gone on since %v, though nothing has changed since %v", since, g.DisturbedAt)}
}

// nothingLeft passes over a group that the end of the run caught in mid-work.
func nothingLeft(g Group, executions []Execution, now time.Duration) []string {
	if !atPeace(g, executions, now) {
		return nil
	}
	var found []string
	if g.Leased && !slices.ContainsFunc(executions, func(e Execution) bool { return e.Running }) {
		found = append(found, "a lease outlived its work")
	}
	if g.Protected > 0 {
		found = append(found, fmt.Sprintf("%d instances are still protected from scale-in", g.Protected))
	}
	return found
}
