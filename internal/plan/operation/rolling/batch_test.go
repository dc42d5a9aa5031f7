package rolling

import (
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/plan/decision/decisiontest"
	"github.com/nodetend/nodetend/internal/plan/operation"
	"github.com/nodetend/nodetend/internal/plan/rollout/gate"
	"github.com/nodetend/nodetend/internal/state"
)

func TestTheSizesWithoutABatchKeepWhatOthersWrote(t *testing.T) {
	sizes := decisiontest.Sizes
	for name, test := range map[string]struct {
		live, want group.Sizes
		call       group.SizeCall
	}{
		"untouched":              {live: sizes(2, 8, 14), want: sizes(2, 6, 12)},
		"the autoscaler added":   {live: sizes(2, 11, 14), call: group.SetDesired, want: sizes(2, 9, 12)},
		"it took one of ours":    {live: sizes(2, 7, 14), call: group.TerminateInstance, want: sizes(2, 6, 12)},
		"it took more than ours": {live: sizes(2, 5, 14), call: group.TerminateInstance, want: sizes(2, 5, 12)},
		"someone named a size":   {live: sizes(2, 11, 14), call: group.UpdateGroup, want: sizes(2, 11, 12)},
		"above the former max":   {live: sizes(2, 13, 14), call: group.UpdateGroup, want: sizes(2, 13, 13)},
		"someone set max":        {live: sizes(2, 8, 30), want: sizes(2, 6, 30)},
		"someone set min":        {live: sizes(7, 8, 14), want: sizes(7, 7, 12)},
	} {
		now := decisiontest.Now
		changes := []group.SizeChange{{At: now, Call: test.call, From: 8, To: test.live}}
		facts := &decisiontest.Facts{History: []group.Activity{{Changes: changes}}}
		batch := &state.RecycleBatch{Nodes: 2, Before: sizes(2, 6, 12), Written: sizes(2, 8, 14), WrittenAt: now.Add(-time.Minute)}
		r := Recycle{state.Recycle{Batch: batch}}
		if got := r.sizes(operation.Context{Request: gate.Request{Input: decisiontest.Input(facts, test.live)}}); got != test.want {
			t.Errorf("%s: got %v; want %v", name, got, test.want)
		}
	}
}

func TestAZonesLastNodeIsRemovableOnlyOnceItHasASuccessor(t *testing.T) {
	for name, test := range map[string]struct {
		fresh string // the zones of the new nodes, beside an old one in each of a, b and c
		keeps int
		want  int
	}{
		"one successor":          {"a", 3, 1},
		"two in one zone":        {"aa", 3, 1},
		"one in each":            {"abc", 3, 3},
		"in another zone":        {"d", 3, 0},
		"fewer nodes than zones": {"d", 2, 3},
	} {
		in := decisiontest.Input(&decisiontest.Facts{}, decisiontest.Sizes(1, 3, 9))
		op := &state.Operation{Before: new(state.ShapeOf(in.ASG))}
		r := Recycle{state.Recycle{Launching: state.Launches{Template: group.Template{ID: "lt-1", Version: "2"}}}}
		for _, zone := range test.fresh {
			in.ASG.Instances = append(in.ASG.Instances, group.Instance{Zone: string(zone), Template: r.Launching.Template})
		}
		in.ASG.Sizes.Desired = test.keeps
		if got := r.removable(operation.Context{Request: gate.Request{Input: in}, Op: op}); got != test.want {
			t.Errorf("%s: got %d; want %d", name, got, test.want)
		}
	}
}
