package reshape

import (
	"errors"
	"time"

	"github.com/nodetend/nodetend/internal/group"
	"github.com/nodetend/nodetend/internal/machine"
	"github.com/nodetend/nodetend/internal/notice"
	"github.com/nodetend/nodetend/internal/prose"
	"github.com/nodetend/nodetend/internal/rules/removal"
	"github.com/nodetend/nodetend/internal/rules/turn"
)

// undoAgain spaces the tries at removing a twin whose pods won't leave.
const undoAgain = time.Hour

// undo opens the old group again, and then drains and deletes the twin.
func (r replacement) undo() turn.Move {
	if !r.Undone {
		if move := r.reopen(); move.Chosen() {
			return move
		}
		r.Undone = true
	}
	if r.twin.Leaving() {
		r.removal.Drop()
		r.fail(" The old group carries on, and its twin is deleted.")
		if r.twin.Nodegroup.ARN == "" {
			return turn.Move{}
		}
		return turn.Wait(machine.WaitForUpdate, turn.Steady, "EKS is deleting %s", r.Name)
	}

	r.turnTo(r.twin)
	if r.Now.After(r.RetryAt) {
		r.Aside = false
		move, err := r.retire()
		if err == nil {
			return move
		}
		r.RetryAt = r.Now.Add(undoAgain)
		r.fail(" The old group carries on.")
		r.TellOnce("twin", r.Name, r.Notice(notice.DrainBlocked,
			"The twin %s can't be removed: %v. It is tried every hour. Until it is gone the old group takes size edits, and no update. Clear the cause, or delete the twin by hand.", r.Name, err))
	}
	if move := r.removal.Finish(r.Turn); move.Chosen() {
		return move
	}
	if !r.Aside {
		r.Aside = true
		return turn.Wait(machine.WaitForEKS, time.Second, "%s is set aside", r.Name)
	}
	return turn.Rest("The twin %s could not be removed, and is tried again after %s.", r.Name, prose.Clock(r.RetryAt))
}

// reopen uncordons the old group and gives it back its max.
func (r replacement) reopen() turn.Move {
	r.turnTo(r.old)
	if move := r.removal.Finish(r.Turn); move.Chosen() {
		return move
	}
	if r.Group.Status == group.Updating {
		return turn.Wait(machine.WaitForUpdate, turn.Steady, "the old group gets its max back once EKS has finished with it")
	}
	live := r.ASG.Sizes
	if live.Max >= r.Sizes.Max || r.OutcomeOf(r.Token).Denied() {
		return turn.Move{}
	}
	return r.order(machine.Repair, machine.Order{Sizes: &live, Resize: group.Resize{Max: &r.Sizes.Max}}, "the old group stays, and may grow again")
}

// retire drains and deletes the twin.
func (r replacement) retire() (turn.Move, error) {
	switch status := r.Group.Status; status {
	case group.Creating, group.Updating:
		return turn.Wait(machine.WaitForUpdate, turn.Steady, "%s can't be removed while it is %s", r.Name, status), nil
	case group.DeleteFailed:
		return turn.Move{}, errors.New("EKS could not delete it")
	}
	if err := denial(r.Turn, r.Token, "delete it"); err != nil {
		return turn.Move{}, err
	}
	if move, err := r.removal.Prepare(r.Turn, removal.Goal{For: removal.Undo, Drain: true}); move.Chosen() || err != nil {
		return move, err
	}
	return r.delete("the replacement is being undone"), nil
}

// fail counts the try and frees the cluster's slot, once.
func (r replacement) fail(rest string) {
	if run := r.runs.Run; run != nil {
		r.runs.Fail(r.Turn, run.Change, r.Failure+rest)
	}
}
