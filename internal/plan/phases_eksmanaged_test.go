package plan

import (
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/plan/operation/eksmanaged"
	"github.com/nodetend/nodetend/internal/state"
)

func updating(phase state.Phase) setup {
	return func(f *fixture) {
		write("release=latest")(f)
		detail := state.EKSUpdate{Running: state.RunningUpdate{ID: "ours"}, Count: state.Count{High: 3, Last: f.live.ASG.Sizes}}
		switch phase {
		case state.Shrunk, state.Repairing:
			detail.Shrink = state.Shrink{State: state.ShrinkWritten, Before: sizes(2, 4, 7), Target: f.live.ASG.Sizes}
		case state.Verifying:
			detail.Workloads = []group.Workload{{}}
		}
		c := change.Change{Kind: change.InPlace, From: oldRelease, To: newRelease, Release: newRelease}
		f.operating(c, phase, &eksmanaged.Update{EKSUpdate: detail})
		if phase != state.Preparing {
			f.facts.Updates = []group.Update{{ID: "ours", Created: f.now, Version: true, Release: newRelease}}
		}
		if phase == state.Updating || phase == state.Shrunk {
			running(f)
		}
		if detail.Shrink.State == state.ShrinkWritten {
			oldNodesLeft(0, 0)(f)
		}
	}
}

// running shows EKS's last update as under way.
func running(f *fixture) {
	f.facts.Updates[len(f.facts.Updates)-1].Running, f.live.Nodegroup.Status = true, group.Updating
}

// ended shows the update as over, and as failed if there is a code.
func ended(code state.Code) setup {
	return func(f *fixture) {
		update := &f.facts.Updates[0]
		update.Running, update.FailureCode, update.Failure, f.live.Nodegroup.Status = false, string(code), string(code), group.Active
	}
}

// oldNodesLeft shows an ASG that launches the new version, and has so many old nodes and so large a surge.
func oldNodesLeft(old, surge int) setup {
	return func(f *fixture) {
		f.live.ASG.Template.Version, f.live.ASG.Instances = "2", f.live.ASG.Instances[:old]
		f.resize(sizes(2, 3+surge, 6+surge))
	}
}

func someoneResizes(f *fixture) {
	f.facts.Updates = append(f.facts.Updates, group.Update{ID: "theirs", Created: f.now.Add(time.Second), Resize: group.Resize{Max: new(4)}})
	f.resize(sizes(2, 3, 4))
}

func nodeProtected(f *fixture) {
	f.live.ASG.Instances[0].Protected, f.state.Removal.Protected = true, []string{"i-000"}
}

func podNotReady(f *fixture) { f.cluster.Inspection.Unready = 1 }

func TestThePhasesOfAnUpdateByEKS(t *testing.T) {
	surplus := script{oldNodesLeft(0, 1), took(machine.WaitForLastBatch), after(2 * time.Minute)}.play
	chosen := script{write("drain=on"), oldNodesLeft(0, 1), took(machine.Protect, machine.WaitForLastBatch), after(2 * time.Minute),
		took(machine.Inspect, machine.Inspect)}.play
	update, skipped := took(machine.Upgrade), condition.ShrinkSkipped.With()
	checkPhases(t, updating, []phaseCase{
		{"nothing holds it", state.Preparing, nil, machine.Upgrade, state.Preparing, nil},
		{"another max-unavailable", state.Preparing, script{write("max-unavailable=2")}, machine.Configure, state.Preparing, nil},
		{"EKS is applying that", state.Preparing, script{write("max-unavailable=2"), took(machine.Configure), running},
			machine.WaitForEKS, state.Preparing, nil},
		{"EKS has applied that", state.Preparing, script{write("max-unavailable=2"), took(machine.Configure)},
			machine.Upgrade, state.Preparing, nil},
		{"accepted", state.Preparing, script{update, running}, machine.WaitForUpdate, state.Updating, started},
		{"the answer is lost", state.Preparing, script{update, answerLost, running}, machine.WaitForUpdate, state.Updating, started},
		{"the call was never made", state.Preparing, script{neverMade(machine.Upgrade)}, machine.Upgrade, state.Preparing, nil},
		{"refused", state.Preparing, script{refused(machine.Upgrade, "quota")}, rests, state.Done, tryFailed("quota")},
		{"EKS lacks the release", state.Preparing, script{refused(machine.Upgrade, "Release version x is not valid")},
			rests, state.Done, told{condition.ReleaseRefused.With()}},
		{"paused at the last moment", state.Preparing, script{pause}, rests, state.Done, nil},
		{"someone else was first", state.Preparing, script{status(group.Updating)}, rests, state.Done, nil},

		{"old nodes are left", state.Updating, script{oldNodesLeft(3, 1)}, machine.WaitForUpdate, state.Updating, nil},
		{"the last batch", state.Updating, script{oldNodesLeft(1, 1)}, machine.WaitForLastBatch, state.Updating, nil},
		{"a denial can't stop EKS", state.Updating, script{deny}, machine.WaitForUpdate, state.Updating, nil},
		{"a rollback waits", state.Updating, script{write("release=" + oldRelease)},
			machine.WaitForUpdate, state.Updating, told{condition.RollbackAfterWork.With()}},
		{"a raise does not", state.Updating, script{oldNodesLeft(3, 1), write("desired=5")}, machine.AddNodes, state.Updating, nil},
		{"the sizes have just risen", state.Updating, script{oldNodesLeft(0, 1)}, machine.WaitForLastBatch, state.Updating, nil},
		{"they have held still", state.Updating, script{surplus}, machine.Protect, state.Updating, nil},
		{"those that stay are protected", state.Updating, script{surplus, took(machine.Protect)}, machine.Shrink, state.Updating, nil},
		{"the shrink is accepted", state.Updating, script{surplus, took(machine.Protect, machine.Shrink)},
			machine.WaitForLastBatch, state.Shrunk, told{condition.SurplusRemoved.With("after", "2/3/6", "undrained", true)}},
		{"the shrink is refused", state.Updating, script{surplus, took(machine.Protect), refused(machine.Shrink, "denied")},
			machine.WaitForUpdate, state.Updating, told{condition.ShrinkSkipped.With("why", "denied")}},
		{"an alarm holds the shrink", state.Updating, script{surplus, alarmFires}, machine.WaitForLastBatch, state.Updating, nil},
		{"a dry run", state.Updating, script{surplus, write("dry-run=on")},
			machine.WaitForUpdate, state.Updating, told{condition.DryRunShrink.With()}},
		{"the surplus is drained first", state.Updating, script{chosen, took(machine.Drain)}, machine.Unprotect, state.Updating, nil},
		{"it can't be drained", state.Updating, script{chosen, timesOut}, machine.Uncordon, state.Updating, told{condition.SurplusStays.With()}},
		{"EKS ends it unshrunk", state.Updating, script{oldNodesLeft(0, 0), ended("")}, rests, state.Done, append(told{skipped}, finished...)},
		{"new nodes do not join", state.Updating, script{ended(state.NodeCreationFailure)}, rests, state.Done, tryFailed("NodeCreationFailure")},
		{"pods do not leave", state.Updating, script{ended(state.PodEvictionFailure)}, machine.Inspect, state.Aborting, nil},
		{"the cluster says why", state.Updating, script{ended(state.PodEvictionFailure), budgetAllowsNothing, took(machine.Inspect)},
			rests, state.Done, tryFailed("shop/cart")},

		{"EKS has yet to end it", state.Shrunk, nil, machine.WaitForLastBatch, state.Shrunk, nil},
		{"EKS steps down further", state.Shrunk, script{resized(2, 5)}, machine.Repair, state.Shrunk, told{condition.ShrinkDisturbed.With()}},
		{"EKS ends it", state.Shrunk, script{ended("")}, rests, state.Done, finished},

		{"EKS has left too few", state.Repairing, script{resized(2, 5)},
			machine.Repair, state.Repairing, told{condition.ShrinkDisturbed.With()}},
		{"they are put back", state.Repairing, script{resized(2, 5), took(machine.Repair)}, rests, state.Done, finished},
		{"AWS refuses that", state.Repairing, script{resized(2, 5), refused(machine.Repair, "denied")},
			rests, state.Done, append(told{condition.RepairRefused.With()}, finished...)},
		{"someone is resizing", state.Repairing, script{someoneResizes, running}, machine.WaitForEKS, state.Repairing, nil},
		{"their sizes stand", state.Repairing, script{someoneResizes}, rests, state.Done, finished},

		{"our protection is on", state.CleaningUp, script{nodeProtected}, machine.Unprotect, state.CleaningUp, nil},
		{"it is off", state.CleaningUp, script{nodeProtected, took(machine.Unprotect)}, rests, state.Done, finished},

		{"the pods are Ready", state.Verifying, script{took(machine.Inspect)}, rests, state.Done, finished},
		{"one is not yet", state.Verifying, script{podNotReady, took(machine.Inspect)}, machine.WaitForEvictions, state.Verifying, nil},
		{"it never is", state.Verifying, script{podNotReady, after(time.Hour), took(machine.Inspect)},
			rests, state.Done, told{condition.UpdateFailed.With()}},
		{"the cluster is out of reach", state.Verifying, script{refused(machine.Inspect, "timeout")},
			rests, state.Done, told{condition.UpdateFinished.With("left", "timeout")}},

		{"our protection is on", state.Aborting, script{nodeProtected}, machine.Unprotect, state.Aborting, nil},
		{"nothing is left", state.Aborting, nil, rests, state.Done, tryFailed("")},
	})
}
