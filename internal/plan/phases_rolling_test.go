package plan

import (
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/plan/operation/rolling"
	"github.com/nodetend/nodetend/internal/state"
)

// recycling has three outdated nodes. In the phases of a batch, it also has one new node.
func recycling(phase state.Phase) setup {
	return func(f *fixture) {
		write("asg=eks-web recycle=on drain=on")(f)
		f.live.Nodegroup.SelfManaged, f.live.Nodegroup.AMIType, f.live.ASG.Template.Version = true, release.Custom, "2"
		detail := state.Recycle{Launching: state.Launches{Template: f.live.ASG.Template}, Outdated: 3}
		if phase == state.AwaitingReady || phase == state.Draining || phase == state.Aborting {
			detail.Batch = &state.RecycleBatch{Nodes: 1, Before: sizes(2, 3, 6), Written: sizes(2, 4, 7), WrittenAt: f.now}
		}
		f.operating(change.Change{Kind: change.Recycle, To: "version 2"}, phase, &rolling.Recycle{Recycle: detail})
		if detail.Batch != nil {
			f.resize(detail.Batch.Written)
		}
	}
}

// newImage makes the recycle one that must first add version 2.
func newImage(f *fixture) {
	const image = "ami-0aaaaaaaaaaaaaaaa"
	write("image=" + image)(f)
	f.live.ASG.Template.Version = "1"
	c := &f.state.Operation.Change
	c.Asked.Image, c.NewVersion = image, change.NewVersion{Source: f.live.ASG.Template, Image: image}
}

func launches(version string) setup {
	return func(f *fixture) { f.live.ASG.Template.Version = version }
}

func notReady(id string) setup {
	return func(f *fixture) { f.cluster.Inspection.Nodes = []group.NodeFacts{{Instance: id}} }
}

func newNodeIn(zone string) setup { return func(f *fixture) { f.live.ASG.Instances[3].Zone = zone } }

func TestThePhasesOfARecycle(t *testing.T) {
	chosen := took(machine.Inspect, machine.Inspect, machine.Protect)
	drained := script{chosen, took(machine.Drain)}.play
	switched := script{newImage, took(machine.AddVersion, machine.UseVersion)}.play
	off, late, unready := write("recycle=off"), after(21*time.Minute), notReady("i-003")
	checkPhases(t, recycling, []phaseCase{
		{"the template is right", state.Preparing, nil, machine.Scale, state.Surging, started},
		{"a new image", state.Preparing, script{newImage}, machine.AddVersion, state.Preparing, nil},
		{"its version is added", state.Preparing, script{newImage, took(machine.AddVersion)}, machine.UseVersion, state.Preparing, nil},
		{"EC2 refuses that", state.Preparing, script{newImage, refused(machine.AddVersion, "denied")}, rests, state.Done, tryFailed("denied")},
		{"the ASG launches it", state.Preparing, script{switched}, machine.Scale, state.Surging, started},
		{"a failure puts the template back", state.Preparing, script{switched, refused(machine.Scale, "quota")},
			machine.UseVersion, state.Aborting, nil},
		{"someone else's template stands", state.Preparing, script{switched, neverMade(machine.Scale), launches("3")},
			rests, state.Done, tryFailed("someone else")},

		{"outdated nodes are left", state.Surging, nil, machine.Scale, state.Surging, nil},
		{"the group has grown", state.Surging, script{took(machine.Scale)}, machine.Inspect, state.AwaitingReady, nil},
		{"the answer is lost", state.Surging, script{took(machine.Scale), answerLost}, machine.Inspect, state.AwaitingReady, nil},
		{"refused", state.Surging, script{refused(machine.Scale, "quota")}, rests, state.Done, tryFailed("quota")},
		{"paused", state.Surging, script{pause}, rests, state.Held, batchHeld},
		{"turned off while held", state.Surging, script{pause, took(rests), off}, rests, state.Done, told{condition.UpdateFailed.With()}},
		{"none is left", state.Surging, script{oldNodesLeft(0, 0)}, rests, state.Done, finished},

		{"the node is launching", state.AwaitingReady, script{lastNodePending}, machine.WaitForNewNodes, state.AwaitingReady, nil},
		{"it is not Ready", state.AwaitingReady, script{unready, took(machine.Inspect)}, machine.WaitForNewNodes, state.AwaitingReady, nil},
		{"it never is", state.AwaitingReady, script{unready, late, took(machine.Inspect)}, machine.Inspect, state.Aborting, nil},
		{"it is Ready", state.AwaitingReady, script{took(machine.Inspect)}, machine.Inspect, state.Draining, nil},
		{"it is in another zone", state.AwaitingReady, script{newNodeIn("9"), took(machine.Inspect)}, machine.Scale, state.Surging, nil},
		{"an alarm", state.AwaitingReady, script{alarmFires}, machine.Inspect, state.Aborting, nil},

		{"a node is chosen", state.Draining, script{chosen}, machine.Drain, state.Draining, nil},
		{"a pod has yet to leave", state.Draining, script{podStays, drained}, machine.WaitForEvictions, state.Draining, nil},
		{"it never does", state.Draining, script{chosen, timesOut}, machine.Uncordon, state.Aborting, told{condition.BatchNotDrained.With()}},
		{"the node is empty", state.Draining, script{drained}, machine.Shrink, state.Draining, nil},
		{"a pause lets the batch end", state.Draining, script{pause, drained}, machine.Shrink, state.Draining, nil},
		{"the node is gone", state.Draining, script{drained, took(machine.Shrink)}, machine.Unprotect, state.Removing, nil},
		{"turned off", state.Draining, script{drained, off}, machine.Uncordon, state.Aborting, nil},

		{"on to the next batch", state.Removing, nil, machine.Scale, state.Surging, nil},
		{"batches replace nothing", state.Removing, script{futile(2)}, rests, state.Done, tryFailed("3 batches")},
		{"the end", state.CleaningUp, nil, rests, state.Done, finished},

		{"the new node is drained too", state.Aborting, script{chosen}, machine.Drain, state.Aborting, nil},
		{"and then removed", state.Aborting, script{drained}, machine.Shrink, state.Aborting, nil},
		{"the group is as it was", state.Aborting, script{drained, took(machine.Shrink, machine.Unprotect)},
			rests, state.Done, told{condition.TryFailed.With("left", "2/3/6, with 3 outdated")}},
		{"its pods have no room", state.Aborting, script{noRoom, took(machine.Inspect, machine.Inspect)},
			machine.WaitForNewNodes, state.Aborting, nil},
		{"it can't be drained", state.Aborting, script{chosen, timesOut, took(machine.Uncordon, machine.Unprotect, machine.Shrink)},
			rests, state.Done, told{condition.TryFailed.With("left", "1 extra node")}},
	})
}

func futile(batches int) setup {
	return func(f *fixture) {
		f.state.Operation.Store(state.Recycle{Launching: state.Launches{Template: f.live.ASG.Template}, Outdated: 3, Futile: batches})
	}
}
