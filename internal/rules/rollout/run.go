// Package rollout decides which release a group takes and when, and follows the update.
package rollout

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/group"
	"github.com/nodetend/nodetend/internal/rules/turn"
)

const (
	mostTries  = 3
	retryAfter = time.Hour
)

// State is where a group's updates stand.
type State struct {
	// Run holds one of the cluster's update slots for as long as it is set.
	Run   *Run  `json:"run,omitempty"`
	Tries Tries `json:"tries,omitzero"`
}

// Run is an update under way, ours or someone else's.
type Run struct {
	turn.Call
	Ours bool `json:"ours,omitempty"`
	// Pacing marks the configuration update that comes before ours.
	Pacing bool   `json:"pacing,omitempty"`
	From   string `json:"from,omitempty"`
	To     string `json:"to,omitempty"`
	Goal   string `json:"goal,omitempty"` // which Tries it counts against
}

// Tries counts the failures to reach one goal: a release, under one edit of the setting.
type Tries struct {
	Goal   string    `json:"goal"`
	Failed int       `json:"failed"`
	Last   time.Time `json:"last"`
}

func (t Tries) at(goal string) Tries {
	if t.Goal != goal {
		return Tries{Goal: goal}
	}
	return t
}

// Identify sets Run to the version update that the group is in, with its id, or to nil.
func (s *State) Identify(t *turn.Turn, search turn.Search) turn.Move {
	if run := s.Run; run != nil && run.ID == "" {
		refusal, wait := run.Confirm(t, search, run.made)
		switch {
		case wait.Chosen():
			return wait
		case refusal.Result != "":
			s.fail(t, fmt.Sprintf("EKS refused to update to %s: %s.", run.To, group.Clause(refusal.Message)))
		case run.ID == "":
			s.Run = nil
		case !run.Pacing:
			t.Tell(group.UpdateStarted, "Updating from %s to %s.", run.From, run.To)
		}
	}
	if s.Run != nil && s.Run.Pacing {
		if wait := s.followPacing(t); wait.Chosen() {
			return wait
		}
	}
	if s.Run != nil || t.Group.Status != group.Updating || !t.Settings.Enroll {
		return turn.Move{}
	}
	update, wait := search(func(u group.Update) bool { return u.Version && u.Running })
	if update.ID != "" {
		s.Run = &Run{Call: turn.Call{At: update.Created, ID: update.ID}, From: t.Group.Release, To: update.Release}
		t.Tell(group.UpdateStarted, "Someone else started an update%s.", s.Run.towards())
	}
	return wait
}

// made recognises our call among EKS's updates.
func (r *Run) made(update group.Update) bool {
	if r.Pacing {
		return update.Paces
	}
	return update.Version && update.Release == r.To
}

func (r *Run) towards() string {
	if r.To == "" {
		return ""
	}
	return " to " + r.To
}

func (s *State) followPacing(t *turn.Turn) turn.Move {
	update := t.Update(s.Run.ID)
	if update.Running {
		return turn.Wait(group.WaitForEKS, turn.Glance, "EKS is applying the update settings")
	}
	if wait := s.Run.AwaitStatus(t); wait.Chosen() {
		return wait
	}
	if update.Failure != "" {
		s.fail(t, fmt.Sprintf("EKS did not apply the update settings: %s.", group.Clause(update.Failure)))
	}
	s.Run = nil
	return turn.Move{}
}

// End closes a run whose update is over. left is a sentence on the surplus that it left.
func (s *State) End(t *turn.Turn, update group.Update, left string) {
	run := s.Run
	took := group.Span(t.Now.Sub(run.At).Round(time.Second))
	if update.Failure == "" {
		t.Tell(group.UpdateFinished, "The update%s finished after %s.%s", run.towards(), took, cmp.Or(left, fmt.Sprintf(" The group is %v.", t.ASG.Sizes)))
		*s = State{}
		return
	}
	// EKS's message often hides the cause, such as a quota, that the ASG's history shows.
	what := fmt.Sprintf("The update%s failed after %s: %s.", run.towards(), took, group.Clause(update.Failure))
	if failures := group.Failures(t.Activities(), run.At); len(failures) > 0 {
		what += " The Auto Scaling group says: " + strings.Join(failures, " ")
	}
	s.fail(t, what+left+advice(update.Failure))
}

func advice(failure string) string {
	switch {
	case strings.Contains(failure, "PodEvictionFailure"):
		return " Look for a PodDisruptionBudget that allows no eviction, a pod under two budgets, or one that tolerates every taint."
	case strings.Contains(failure, "NodeCreationFailure"):
		return " Check the EC2 quotas, each zone's capacity and the nodes' user data."
	}
	return ""
}

// fail ends the run, and counts it against the release if it was ours.
func (s *State) fail(t *turn.Turn, what string) {
	run := s.Run
	s.Run = nil
	if !run.Ours {
		t.Tell(group.UpdateFailed, "%s", what)
		return
	}
	s.Tries = Tries{Goal: run.Goal, Failed: s.Tries.at(run.Goal).Failed + 1, Last: t.Now}
	next := "The next is after " + group.Clock(t.Now.Add(retryAfter)) + "."
	if s.Tries.Failed >= mostTries {
		next = "There is no other until a newer release, or until the setting is written again."
	}
	t.Tell(group.UpdateFailed, "%s That was try %d of %d. %s", what, s.Tries.Failed, mostTries, next)
}
