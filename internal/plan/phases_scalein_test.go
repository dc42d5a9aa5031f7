package plan

import (
	"testing"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/plan/operation/scalein"
	"github.com/nodetend/nodetend/internal/state"
)

func scalingIn(phase state.Phase) setup {
	return func(f *fixture) {
		write("desired=2 drain=on")(f)
		f.operating(change.Change{Kind: change.ScaleIn}, phase, &scalein.ScaleIn{})
	}
}

func TestThePhasesOfAScaleIn(t *testing.T) {
	inspected := took(machine.Inspect, machine.Inspect)
	chosen := script{inspected, took(machine.Protect)}.play
	drained := script{chosen, took(machine.Drain)}.play
	abandoned := func(why string) told { return told{condition.CutAbandoned.With("edit", "desired 2", "why", why)} }
	checkPhases(t, scalingIn, []phaseCase{
		{"the emptiest node is sought", state.Draining, nil, machine.Inspect, state.Draining, nil},
		{"the others are protected", state.Draining, script{inspected}, machine.Protect, state.Draining, nil},
		{"it is drained", state.Draining, script{chosen}, machine.Drain, state.Draining, nil},
		{"a pod has yet to leave", state.Draining, script{podStays, drained}, machine.WaitForEvictions, state.Draining, nil},
		{"it is empty", state.Draining, script{drained}, machine.Scale, state.Removing, nil},
		{"the cut is applied", state.Draining, script{drained, took(machine.Scale)},
			machine.Unprotect, state.CleaningUp, told{condition.Scaled.With("after", "2/2/6", "drained", true)}},
		{"EKS is applying it", state.Draining, script{drained, took(machine.Scale), running}, machine.WaitForEKS, state.Removing, nil},
		{"the call was never made", state.Draining, script{drained, neverMade(machine.Scale)}, machine.Drain, state.Draining, nil},
		{"EKS refuses it", state.Draining, script{drained, refused(machine.Scale, "denied")},
			machine.Uncordon, state.CleaningUp, told{condition.EditRefused.With("error", "Denied")}},

		{"no room for the pods", state.Draining, script{noRoom, inspected}, rests, state.Done, abandoned("no room")},
		{"the cluster is out of reach", state.Draining, script{refused(machine.Inspect, "timeout")}, rests, state.Done, abandoned("timeout")},
		{"a pod never leaves", state.Draining, script{chosen, timesOut}, machine.Uncordon, state.CleaningUp, abandoned("drain-timeout")},
		{"the cut is taken back", state.Draining, script{drained, write("desired=3")},
			machine.Uncordon, state.CleaningUp, told{condition.NoChangeNeeded.With()}},
		{"a raise does not wait", state.Draining, script{drained, write("desired=4")}, machine.AddNodes, state.Draining, nil},
		{"someone starts an update", state.Draining, script{drained, status(group.Updating)}, machine.Uncordon, state.CleaningUp, nil},
		{"a pause before the batch", state.Draining, script{chosen, pause}, machine.Unprotect, state.CleaningUp, nil},
		{"a pause lets the batch end", state.Draining, script{drained, pause}, machine.Scale, state.Removing, nil},
		{"drain is turned off meanwhile", state.Draining, script{podStays, drained, write("drain=off")},
			machine.WaitForEvictions, state.Draining, nil},
		{"undrained, a node that is down goes", state.Draining, script{write("drain=off"), lastNodePending, took(machine.Protect)},
			machine.Scale, state.Removing, nil},

		{"cordons come off first", state.CleaningUp, script{nodeProtected, cordonsLeft}, machine.Uncordon, state.CleaningUp, nil},
		{"then the protection", state.CleaningUp, script{nodeProtected, cordonsLeft, took(machine.Uncordon)},
			machine.Unprotect, state.CleaningUp, nil},
		{"which stays if they can't", state.CleaningUp, script{nodeProtected, cordonsLeft, refused(machine.Uncordon, "timeout")},
			rests, state.Done, told{condition.CordonsLeft.With()}},
		{"nothing is left", state.CleaningUp, nil, rests, state.Done, nil},
	})
}
