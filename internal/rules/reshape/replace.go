package reshape

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/group"
	"github.com/nodetend/nodetend/internal/machine"
	"github.com/nodetend/nodetend/internal/notice"
	"github.com/nodetend/nodetend/internal/prose"
	"github.com/nodetend/nodetend/internal/rules/baseline"
	"github.com/nodetend/nodetend/internal/rules/removal"
	"github.com/nodetend/nodetend/internal/rules/rollout"
	"github.com/nodetend/nodetend/internal/rules/turn"
)

// Twin is a replacement under way. It is stored before the twin is created, and
// until one of the two groups is gone, so that no twin is ever forgotten.
type Twin struct {
	Name string `json:"name"`
	// Sizes are the old group's, from before its max was lowered.
	Sizes   group.Sizes     `json:"sizes"`
	Token   string          `json:"token"`           // of the last order whose refusal matters
	Answer  machine.Outcome `json:"answer,omitzero"` // to the order to create it
	Created bool            `json:"created,omitempty"`
	Arrival Arrival         `json:"arrival"`

	// Failure is why the replacement is being undone.
	Failure string    `json:"failure,omitempty"`
	Undone  bool      `json:"undone,omitempty"` // the old group is as it was
	RetryAt time.Time `json:"retryAt,omitzero"`
	// Aside is set between tries at removing the twin. The old group then takes size edits, which may be what makes room.
	Aside bool `json:"aside,omitempty"`
}

// TwinName starts from the settings' name each time, so that it stays within EKS's 63 characters.
func TwinName(ref group.Ref, now time.Time) string {
	name := fmt.Sprintf("%.54s-%.8s", strings.ReplaceAll(ref.Name, ".", "-"), group.ShortHash(ref, now.UnixNano()))
	return strings.TrimLeft(name, "_-")
}

// BeginReplacement orders the twin, at the group's live size.
func (s *State) BeginReplacement(t *turn.Turn, change rollout.Change) turn.Move {
	live, name := t.ASG.Sizes, TwinName(t.Ref, t.Now)
	move := t.Act(machine.CreateReplacement, machine.Order{Sizes: &live, Replacement: name, Release: change.Release, Types: change.Types, Template: change.Template},
		"%s is to take over from %s, with %s", name, t.Group.Name, change.To)
	s.Twin = &Twin{Name: name, Sizes: live, Token: move.Order.Token, Arrival: Arrival{Since: t.Now}}
	return move
}

// replacement is one look at a group and its twin.
type replacement struct {
	*turn.Turn
	*Twin
	runs      *rollout.State
	removal   *removal.State
	old, twin group.Live
}

func (r replacement) turnTo(live group.Live) { r.Group, r.ASG = live.Nodegroup, live.ASG }

// Replace takes a replacement one step on, or back.
func (s *State) Replace(t *turn.Turn, runs *rollout.State, removing *removal.State, record *baseline.Record, old, twin group.Live) turn.Move {
	r := replacement{t, s.Twin, runs, removing, old, twin}
	if !r.Created {
		if twin.Nodegroup.ARN == "" {
			move := r.awaitCreation()
			if !move.Chosen() {
				s.Twin, runs.Run = nil, nil
			}
			return move
		}
		r.Created = true
		runs.Started(t)
	}

	switch {
	case old.Nodegroup.Status == group.Deleting:
		r.dropRemoval()
		return turn.Wait(machine.WaitForUpdate, turn.Steady, "EKS is deleting %s", old.Nodegroup.Name)
	case old.Nodegroup.ARN == "":
		s.Twin = nil
		r.dropRemoval()
		r.handOver(record)
		return turn.Move{}
	}
	if r.Failure == "" {
		move, err := r.advance()
		if err == nil {
			return move
		}
		// The twin's history has the reason why its nodes did not come.
		if r.turnTo(twin); twin.ASG.Name == "" {
			r.turnTo(old)
		}
		r.Failure, r.Token = runs.Run.Failure(t, err.Error()), ""
	}
	move := r.undo()
	if !move.Chosen() && twin.Nodegroup.ARN == "" {
		s.Twin = nil
	}
	return move
}

// awaitCreation gives EKS time to show a twin that may have been made, since one that
// turned up after we had given up would be an orphan. Then the gates are passed afresh.
func (r replacement) awaitCreation() turn.Move {
	if outcome := r.OutcomeOf(r.Token); outcome.Result != "" {
		r.Answer = outcome
	}
	if !r.Answer.Denied() && r.Now.Sub(r.Arrival.Since) < turn.OrderLife+turn.Brisk {
		return turn.Wait(machine.WaitForEKS, turn.Glance, "EKS has yet to show %s", r.Name)
	}
	if r.Answer.Result != "" && r.Answer.Result != machine.Stale {
		why := cmp.Or(prose.Clause(r.Answer.Message), "it took the call, but shows no such group")
		r.runs.Fail(r.Turn, r.runs.Run.Change, fmt.Sprintf("EKS did not create %s: %s.", r.Name, why))
	}
	return turn.Move{}
}

// dropRemoval forgets the removal once the old group is going. Its cordons go with
// its nodes, unless they are on the twin, whose own removal had begun.
func (r replacement) dropRemoval() {
	r.removal.Drop()
	r.removal.Cordoned = r.removal.Cordoned && r.Failure != ""
}

// handOver ends a replacement whose old group is gone, whoever deleted it.
func (r replacement) handOver(record *baseline.Record) {
	run := r.runs.Run
	switch {
	case run == nil:
	case r.twin.Leaving() || r.Failure != "":
		r.runs.Fail(r.Turn, run.Change, cmp.Or(r.Failure, "The replacement was cut short.")+" Someone else has deleted the old group, so its twin is left as it is.")
	default:
		record.Ran(baseline.ReleasePeriod{Release: r.twin.Nodegroup.Release, Began: r.runs.Began(), Since: r.Now})
		r.runs.Succeed(r.Turn, fmt.Sprintf(" The node group is now %s, at %v, and keeps its settings.", r.Name, r.twin.ASG.Sizes))
	}
}

// advance stops the old group growing, waits for the twin, drains the old group and deletes it.
func (r replacement) advance() (turn.Move, error) {
	old, twin := r.old.ASG.Sizes, r.twin.ASG.Sizes
	switch status := r.twin.Nodegroup.Status; {
	case r.twin.Leaving():
		return turn.Move{}, fmt.Errorf("someone else deleted %s", r.Name)
	case status == group.CreateFailed:
		return turn.Move{}, fmt.Errorf("EKS could not create %s", r.Name)
	case r.old.Nodegroup.Status == group.DeleteFailed:
		r.TellOnce("twin", r.Name, r.Notice(notice.UpdateFailed, "EKS could not delete %s, which is empty. %s has taken over. Delete the old group by hand, and nodetend carries on.", r.Group.Name, r.Name))
		return turn.Rest("The old group, %s, must be deleted by hand.", r.Group.Name), nil
	case !r.old.Nodegroup.Status.Idle():
		return turn.Move{}, errors.New("someone else is changing the old group")
	}
	if err := denial(r.Turn, r.Token, "change or delete a group"); err != nil {
		return turn.Move{}, err
	}
	if !r.runs.Run.Rollback {
		if err := alarmed(r.Turn); err != nil {
			return turn.Move{}, err
		}
	}
	if ceiling := max(old.Desired, 1); old.Max > ceiling {
		return r.order(machine.Repair, machine.Order{Sizes: &old, Resize: group.Resize{Max: &ceiling}}, "new nodes belong in %s from now on", r.Name), nil
	}

	r.turnTo(r.twin)
	// The old group may have grown between the order and the ceiling.
	if grown := min(old.Desired, twin.Max); grown > r.Sizes.Desired && r.twin.ASG.Name != "" {
		if grown > twin.Desired {
			return r.order(machine.AddNodes, machine.Order{Sizes: &twin, Resize: group.Resize{Desired: &grown}}, "the old group has grown to %d", old.Desired), nil
		}
		r.Sizes.Desired = grown
	}
	if move, err := r.Arrival.await(r.Turn, every); move.Chosen() || err != nil {
		return move, err
	}

	r.turnTo(r.old)
	move, err := r.removal.Prepare(r.Turn, removal.Goal{For: removal.Outdated, Drain: true})
	switch {
	case err != nil:
		r.Tell(notice.DrainBlocked, "%s was not drained: %v. The replacement is being undone.", r.Group.Name, err)
		return turn.Move{}, err
	case move.Chosen():
		return move, nil
	case r.twin.ASG.InService() < min(twin.Desired, r.Sizes.Desired):
		return turn.Wait(machine.WaitForNewNodes, turn.Brisk, "%s has lost a node, and its replacement is not yet in service", r.Name), nil
	}
	return r.delete("its pods have moved to " + r.Name), nil
}

func (r replacement) order(step machine.Step, order machine.Order, format string, args ...any) turn.Move {
	move := r.Act(step, order, format, args...)
	r.Token = move.Order.Token
	return move
}

// delete orders the deletion of the turn's group, provided that its members are still those that were drained.
func (r replacement) delete(why string) turn.Move {
	return r.order(machine.DeleteGroup, machine.Order{MembersHash: r.ASG.MembersHash()}, "%s is empty: %s", r.Group.Name, why)
}
