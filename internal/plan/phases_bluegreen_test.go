package plan

import (
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/plan/decision/decisiontest"
	"github.com/nodetend/nodetend/internal/plan/operation/bluegreen"
	"github.com/nodetend/nodetend/internal/state"
)

// replacing has the new group web-2 once it is past Preparing, and has capped the old group's max from AwaitingReady to Aborting.
func replacing(phase state.Phase) setup {
	return func(f *fixture) {
		write("release=latest strategy=replace drain=on")(f)
		c := change.Change{Kind: change.Replace, From: oldRelease, To: newRelease, Release: newRelease}
		op, own := f.operating(c, phase, &bluegreen.Replacement{}), f.live.ASG.Sizes
		if phase == state.Preparing {
			return
		}
		f.replacement, op.Replacement = decisiontest.Group(own), "web-2"
		f.replacement.Nodegroup.Name, f.replacement.Nodegroup.ARN, f.replacement.ASG.Name = "web-2", "arn-2", "eks-web-2"
		if phase == state.AwaitingReady || phase == state.Draining || phase == state.Aborting {
			f.resize(sizes(2, 3, 3))
		}
		op.Store(state.Replacement{Old: f.live.ASG.Sizes, Given: own})
	}
}

func replacementIs(s group.Status) setup {
	return func(f *fixture) { f.replacement.Nodegroup.Status = s }
}

func replacementLostANode(f *fixture) { f.replacement.ASG.Instances[0].Lifecycle = "Pending" }

func replacementGrew(f *fixture) { resizeGroup(&f.replacement, sizes(2, 5, 6)) }

func replacementGone(f *fixture) { f.replacement = group.Live{} }

func oldGroupGone(f *fixture) { f.live = group.Live{} }

func TestThePhasesOfAReplacement(t *testing.T) {
	chosen := took(machine.Inspect, machine.Inspect)
	drained := script{chosen, took(machine.Drain)}.play
	create, putOff := took(machine.CreateReplacement), script{replacementIs(group.DeleteFailed), took(rests), replacementIs(group.Active)}.play
	checkPhases(t, replacing, []phaseCase{
		{"nothing holds it", state.Preparing, nil, machine.CreateReplacement, state.Preparing, nil},
		{"accepted", state.Preparing, script{create}, machine.WaitForNewNodes, state.AwaitingReady, started},
		{"the answer is lost", state.Preparing, script{create, answerLost}, machine.WaitForNewNodes, state.AwaitingReady, started},
		{"the group may yet show", state.Preparing, script{neverMade(machine.CreateReplacement)}, machine.WaitForEKS, state.Preparing, nil},
		{"refused", state.Preparing, script{refused(machine.CreateReplacement, "quota")}, rests, state.Done, tryFailed("quota")},
		{"denied at the last moment", state.Preparing, script{deny}, rests, state.Done, nil},

		{"the old group is capped", state.Surging, nil, machine.Repair, state.Surging, nil},
		{"it has been", state.Surging, script{took(machine.Repair)}, machine.Inspect, state.AwaitingReady, nil},
		{"EKS can't create the new one", state.Surging, script{replacementIs(group.CreateFailed)}, machine.Inspect, state.Reverting, nil},

		{"a node is not Ready", state.AwaitingReady, script{notReady("i-001"), took(machine.Inspect)},
			machine.WaitForNewNodes, state.AwaitingReady, nil},
		{"it never is", state.AwaitingReady, script{notReady("i-001"), after(21 * time.Minute), took(machine.Inspect)},
			machine.Repair, state.Aborting, nil},
		{"all are Ready", state.AwaitingReady, script{took(machine.Inspect)}, machine.Inspect, state.Draining, nil},
		{"the old group is raised", state.AwaitingReady, script{resized(5, 5)}, machine.AddNodes, state.AwaitingReady, nil},
		{"someone deletes the new one", state.AwaitingReady, script{replacementGone, took(machine.Repair)},
			rests, state.Done, tryFailed("deleted web-2")},

		{"the pods have room", state.Draining, script{chosen}, machine.Drain, state.Draining, nil},
		{"paused", state.Draining, script{pause, chosen}, rests, state.Held, batchHeld},
		{"resumed", state.Draining, script{pause, chosen, took(rests), write("paused=off")}, machine.Inspect, state.Draining, nil},
		{"a pod never leaves", state.Draining, script{chosen, timesOut},
			machine.Uncordon, state.Aborting, told{condition.OldGroupNotDrained.With()}},
		{"an alarm", state.Draining, script{drained, alarmFires}, machine.Uncordon, state.Aborting, nil},
		{"the old group is empty", state.Draining, script{drained}, machine.DeleteGroup, state.Draining, nil},
		{"the new one has lost a node", state.Draining, script{drained, replacementLostANode}, machine.WaitForNewNodes, state.Draining, nil},
		{"the deletion is accepted", state.Draining, script{drained, took(machine.DeleteGroup)}, machine.WaitForUpdate, state.Removing, nil},
		{"it is refused", state.Draining, script{drained, refused(machine.DeleteGroup, "denied")}, machine.Uncordon, state.Aborting, nil},
		{"someone deletes the old group", state.Draining, script{status(group.Deleting)}, machine.WaitForUpdate, state.Removing, nil},

		{"the old group is gone", state.Removing, script{oldGroupGone}, rests, state.Done, told{condition.UpdateFinished.With("left", "web-2")}},
		{"EKS can't delete it", state.Removing, script{status(group.DeleteFailed)},
			rests, state.Removing, told{condition.OldGroupNotDeleted.With()}},
		{"it is too late for a denial", state.Removing, script{status(group.Deleting), deny}, machine.WaitForUpdate, state.Removing, nil},

		{"the old group gets its max back", state.Aborting, nil, machine.Repair, state.Aborting, nil},
		{"it has", state.Aborting, script{took(machine.Repair)}, machine.Inspect, state.Reverting, nil},
		{"it needs more nodes", state.Aborting, script{replacementGrew, took(machine.Repair), lastNodePending},
			machine.WaitForNewNodes, state.AwaitingRoom, nil},
		{"it is gone, so the new one stays", state.Aborting, script{oldGroupGone},
			rests, state.Done, told{condition.TryFailed.With("left", "web-2")}},
		{"the nodes never come", state.AwaitingRoom, script{resized(5, 6), lastNodePending, after(21 * time.Minute)},
			machine.Inspect, state.Reverting, nil},

		{"the new group is still being made", state.Reverting, script{replacementIs(group.Creating)},
			machine.WaitForUpdate, state.Reverting, nil},
		{"it is drained", state.Reverting, script{chosen}, machine.Drain, state.Reverting, nil},
		{"it is empty", state.Reverting, script{drained}, machine.DeleteGroup, state.Reverting, nil},
		{"it is being deleted", state.Reverting, script{drained, took(machine.DeleteGroup)},
			machine.WaitForUpdate, state.Discarding, tryFailed("")},
		{"it can't be drained", state.Reverting, script{chosen, timesOut},
			machine.Uncordon, state.Deferred, append(tryFailed(""), condition.UndoNotDrained.With())},
		{"the undo waits its hour", state.Reverting, script{putOff, after(59 * time.Minute)}, rests, state.Deferred, nil},
		{"and is tried again", state.Reverting, script{putOff, after(time.Hour)}, machine.Inspect, state.Reverting, nil},

		{"the new group is gone", state.Discarding, script{replacementGone}, rests, state.Done, tryFailed("")},
		{"EKS can't delete it", state.Discarding, script{replacementIs(group.DeleteFailed)},
			rests, state.Deferred, append(tryFailed(""), condition.UndoPutOff.With())},
	})
}
