package phase

import (
	"testing"

	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/plan"
	"github.com/nodetend/nodetend/internal/state"
)

// asgOf has one instance for each letter: o is old and n new, in capitals if it is in service.
func asgOf(version string, desired, maximum int, letters string) group.ASG {
	asg := group.ASG{Template: group.Template{ID: "lt", Version: version}, Sizes: group.Sizes{Desired: desired, Max: maximum}}
	for _, letter := range letters {
		asg.Instances = append(asg.Instances, group.Instance{
			Lifecycle: map[rune]string{'O': "InService", 'N': "InService", 'o': "Terminating:Wait", 'n': "Pending"}[letter],
			Template:  group.Template{ID: "lt", Version: map[rune]string{'O': "1", 'o': "1", 'N': "2", 'n': "2"}[letter]},
		})
	}
	return asg
}

func updateOf(desired, nodes int) *state.Operation {
	sizes := group.Sizes{Min: 1, Desired: desired, Max: 6}
	before := &state.ASGShape{Sizes: sizes, Template: group.Template{ID: "lt", Version: "1"}}
	return &state.Operation{Before: before, Sizes: sizes, OldNodes: nodes}
}

func TestUpdate(t *testing.T) {
	op := updateOf(3, 3)
	for name, c := range map[string]struct {
		op      *state.Operation
		asg     group.ASG
		earlier Phase
		want    Progress
	}{
		"all match, but the template is the old one": {op, asgOf("1", 3, 6, "OOO"), Setup, Progress{Accepted, 0, 3}},
		"the template has moved":                     {op, asgOf("2", 3, 6, "OOO"), Accepted, Progress{Setup, 0, 3}},
		"max rises before any launch":                {op, asgOf("2", 4, 7, "OOO"), Setup, Progress{ScaleUp, 0, 3}},
		"the surge arrives":                          {op, asgOf("2", 6, 9, "OOONNn"), "", Progress{ScaleUp, 0, 3}},
		"the surge is there, and no pod has moved":   {op, asgOf("2", 6, 9, "OOONNN"), ScaleUp, Progress{Upgrade, 0, 3}},
		"an old node leaves":                         {op, asgOf("2", 6, 9, "OOoNNN"), ScaleUp, Progress{Upgrade, 1, 3}},
		"the last old node is still listed":          {op, asgOf("2", 6, 9, "oNNNNN"), Upgrade, Progress{Upgrade, 3, 3}},
		"no old node is listed":                      {op, asgOf("2", 6, 9, "NNNNNN"), Upgrade, Progress{ScaleDown, 3, 3}},
		"after a single-step shrink":                 {op, asgOf("2", 3, 6, "NNN"), "", Progress{ScaleDown, 3, 3}},
		"a node has gone before its successor came":  {op, asgOf("2", 3, 6, "OOn"), Setup, Progress{Upgrade, 0, 3}},
		"every node has gone, and none came":         {op, asgOf("2", 3, 6, ""), Upgrade, Progress{ScaleDown, 0, 3}},
		"the group was short to begin with":          {updateOf(5, 2), asgOf("2", 8, 9, "OONNn"), Setup, Progress{ScaleUp, 0, 2}},
		"an autoscaler had added old nodes":          {op, asgOf("2", 8, 9, "OOOOoNN"), ScaleUp, Progress{Upgrade, 0, 4}},
		"an earlier release stored no count":         {updateOf(3, 0), asgOf("2", 6, 9, "OOoNNN"), "", Progress{Upgrade, 1, 3}},
		"the template has gone back":                 {op, asgOf("1", 5, 9, "OOOnn"), "", Progress{Rollback, 0, 3}},
		"a rollback's end looks like a start":        {op, asgOf("1", 3, 6, "OOO"), ScaleUp, Progress{Rollback, 0, 3}},
		"nodes were outdated before the update":      {op, asgOf("1", 3, 6, "OON"), "", Progress{Accepted, 0, 3}},
		"no baseline, and all match":                 {nil, asgOf("2", 3, 6, "NNN"), "", Progress{Phase: Updating}},
		"no baseline, and old nodes":                 {nil, asgOf("2", 5, 9, "OONNN"), "", Progress{Phase: Upgrade}},
	} {
		if got := Update(c.op, group.Live{ASG: c.asg}, c.earlier); got != c.want {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestOwnWorkCountsOnlyNodesWhosePodsHaveMoved(t *testing.T) {
	for name, c := range map[string]struct {
		kind              change.Kind
		phase             state.Phase
		oldNodes, emptied int
		nodes             string
		want              Progress
	}{
		"the new group is full":       {change.Replace, state.AwaitingReady, 6, 0, "OOOOOO", Progress{AddingNodes, 0, 6}},
		"the first batch is draining": {change.Replace, state.Draining, 6, 0, "OOOOOO", Progress{Draining, 0, 6}},
		"a batch is empty":            {change.Replace, state.Draining, 6, 2, "OOOOOO", Progress{Draining, 2, 6}},
		"the old group is going":      {change.Replace, state.Removing, 6, 0, "oooooo", Progress{DeletingOld, 6, 6}},
		"only two nodes are outdated": {change.Recycle, state.Draining, 2, 0, "OONNNNN", Progress{Draining, 0, 2}},
		"one of them has gone":        {change.Recycle, state.Surging, 2, 0, "OoNNNNN", Progress{AddingNodes, 1, 2}},
	} {
		live := group.Live{ASG: asgOf("2", 6, 9, c.nodes)}
		fresh := group.Live{Nodegroup: group.Nodegroup{Name: "new", Status: group.Active}, ASG: asgOf("2", 6, 9, "NNNNNN")}
		s := plan.Snapshot{Groups: []group.Live{live, fresh}}
		s.State.Operation = &state.Operation{
			Change: change.Change{Kind: c.kind}, Phase: c.phase, Sizes: live.ASG.Sizes, OldNodes: c.oldNodes, Replacement: "new",
		}
		s.State.Removal.Drain, s.State.History.Launch.Template = &state.Drain{Emptied: c.emptied}, live.ASG.Template
		if got := Of(s, live, ""); got != c.want {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
