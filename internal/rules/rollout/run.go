// Package rollout decides which release a group takes and when, and follows the update.
package rollout

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/group"
	"github.com/nodetend/nodetend/internal/machine"
	"github.com/nodetend/nodetend/internal/notice"
	"github.com/nodetend/nodetend/internal/prose"
	"github.com/nodetend/nodetend/internal/rules/turn"
)

// State is where a group's updates stand.
type State struct {
	// Run holds one of the cluster's update slots for as long as it is set.
	Run   *Run    `json:"run,omitempty"`
	Tries []Tries `json:"tries,omitempty"`
	Check Check   `json:"check,omitzero"`
}

// Run is an update under way, ours or someone else's.
type Run struct {
	turn.Call
	Change
	Ours bool `json:"ours,omitempty"`
	// Pacing marks the configuration update that comes before ours.
	Pacing bool `json:"pacing,omitempty"`
}

// Identify sets Run to the version update that the group is in, with its id, or to nil.
func (s *State) Identify(t *turn.Turn, search turn.Search) turn.Move {
	if run := s.Run; run != nil && run.ID == "" {
		refusal, wait := run.Confirm(t, search, run.made)
		switch {
		case wait.Chosen():
			return wait
		case refusal.Result != "":
			s.Fail(t, run.Change, fmt.Sprintf("EKS refused to update to %s: %s.", run.To, prose.Clause(refusal.Message)))
		case run.ID == "":
			s.Run = nil
		case !run.Pacing:
			s.Started(t)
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
		s.Run = &Run{Call: turn.Call{At: update.Created, ID: update.ID}, Change: Change{From: t.Group.Release, To: update.Release, Release: update.Release}}
		t.Tell(notice.UpdateStarted, "Someone else started an update%s.", s.Run.towards())
	}
	return wait
}

// made recognises our call among EKS's updates.
func (r *Run) made(update group.Update) bool {
	if r.Pacing {
		return update.Paces
	}
	if r.Template.Version != "" {
		return update.Version && update.TemplateVersion == r.Template.Version
	}
	return update.Version && update.Release == r.Release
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
		return turn.Wait(machine.WaitForEKS, turn.Glance, "EKS is applying the update settings")
	}
	if wait := s.Run.AwaitStatus(t); wait.Chosen() {
		return wait
	}
	if update.Failure != "" {
		s.Fail(t, s.Run.Change, fmt.Sprintf("EKS did not apply the update settings: %s.", prose.Clause(update.Failure)))
	}
	s.Run = nil
	return turn.Move{}
}

// End closes a run whose update is over. left is a sentence on the surplus that it left.
func (s *State) End(t *turn.Turn, update group.Update, left string) {
	run := s.Run
	switch {
	case update.Failure == "":
		s.Succeed(t, cmp.Or(left, fmt.Sprintf(" The group is %v.", t.ASG.Sizes)))
	case run.Ours:
		s.Fail(t, run.Change, run.Failure(t, update.Failure)+left+advice(update.Failure))
	default:
		t.Tell(notice.UpdateFailed, "%s", run.Failure(t, update.Failure)+left+advice(update.Failure))
		s.Run = nil
	}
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

// Started tells that our change is under way.
func (s *State) Started(t *turn.Turn) {
	t.Tell(notice.UpdateStarted, "Updating from %s to %s%s.", s.Run.From, s.Run.To, s.Run.Method.how())
}

// Succeed ends the run. rest is a sentence on what it left.
func (s *State) Succeed(t *turn.Turn, rest string) {
	t.Tell(notice.UpdateFinished, "The update%s finished after %s.%s", s.Run.towards(), s.Run.took(t), rest)
	s.forgetTries(s.Run.Goal)
	s.Run = nil
}

// Failure is the first sentence of the notice for a run that has failed.
func (r *Run) Failure(t *turn.Turn, why string) string {
	what := fmt.Sprintf("The update%s failed after %s: %s.", r.towards(), r.took(t), prose.Clause(why))
	// The reason often hides the cause, such as a quota, that the ASG's history shows.
	if failures := group.Failures(t.Activities(), r.At); len(failures) > 0 {
		what += " The Auto Scaling group says: " + strings.Join(failures, " ")
	}
	return what
}

func (r *Run) took(t *turn.Turn) string { return prose.Span(t.Now.Sub(r.At).Round(time.Second)) }
