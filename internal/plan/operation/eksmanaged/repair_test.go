package eksmanaged

import (
	"testing"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/plan/decision/decisiontest"
	"github.com/nodetend/nodetend/internal/plan/operation"
	"github.com/nodetend/nodetend/internal/plan/operation/leftover"
	"github.com/nodetend/nodetend/internal/plan/rollout/gate"
	"github.com/nodetend/nodetend/internal/state"
)

func TestARepairUndoesNobodysWrite(t *testing.T) {
	sizes := decisiontest.Sizes
	for name, test := range map[string]struct {
		theirs group.Resize
		want   group.Sizes
	}{
		"nobody wrote": {group.Resize{}, sizes(6, 8, 12)},
		"min":          {group.Resize{Min: new(1)}, sizes(1, 8, 12)},
		"desired":      {group.Resize{Desired: new(4)}, sizes(4, 4, 12)},
		"max":          {group.Resize{Max: new(5)}, sizes(5, 5, 5)},
	} {
		if got := keepTheirs(sizes(6, 8, 12), sizes(1, 4, 5), test.theirs); got != test.want {
			t.Errorf("%s: got %v; want %v", name, got, test.want)
		}
	}
}

// updated is an update of a group that was 2/6/12.
func updated(live group.Sizes, assignments ...string) operation.Context {
	in, before := decisiontest.Input(&decisiontest.Facts{}, live, assignments...), decisiontest.Sizes(2, 6, 12)
	return operation.Context{
		Request: gate.Request{Input: in, Leftover: leftover.Restorer{Leftover: &state.Leftover{}}},
		Op:      &state.Operation{Before: &state.ASGShape{Sizes: before}, Sizes: before},
	}
}

func TestTheShrinkKeepsWhatOthersWant(t *testing.T) {
	sizes := decisiontest.Sizes
	for name, test := range map[string]struct {
		live, want group.Sizes
		high       int
	}{
		"only the surge":       {sizes(2, 12, 18), sizes(2, 6, 12), 6},
		"the autoscaler added": {sizes(2, 15, 18), sizes(2, 9, 12), 9},
		"past the former max":  {sizes(2, 18, 18), sizes(2, 14, 14), 14},
		"min has risen":        {sizes(8, 12, 18), sizes(8, 8, 12), 6},
		"desired has fallen":   {sizes(2, 5, 18), sizes(2, 5, 12), 6},
	} {
		if got := (&Update{state.EKSUpdate{Count: state.Count{High: test.high}}}).target(updated(test.live)); got != test.want {
			t.Errorf("%s: got %v; want %v", name, got, test.want)
		}
	}
}

func TestWhatAnUpdateLeavesIsRemembered(t *testing.T) {
	sizes := decisiontest.Sizes
	for name, test := range map[string]struct {
		live          group.Sizes
		theirs        group.Resize
		failed, nodes bool
		fits          int // the desired at which max goes back, or 0 if max is not ours to lower
	}{
		"nothing":                   {live: sizes(2, 6, 12), failed: true},
		"max, after an early exit":  {live: sizes(2, 14, 18), fits: 12},
		"the surge of a failed try": {live: sizes(2, 12, 18), failed: true, nodes: true, fits: 6},
		"more than EKS ever adds":   {live: sizes(2, 6, 30)},
		"someone's own sizes":       {live: sizes(2, 12, 18), failed: true, theirs: group.Resize{Desired: new(12), Max: new(18)}},
	} {
		c, fits := updated(test.live, "shrink=on"), 0
		sentence := (&Update{state.EKSUpdate{Theirs: test.theirs}}).noteLeftovers(c, test.failed)
		if left := c.Leftover.Max; left != nil {
			fits = *left.Fits
		}
		if fits != test.fits || (c.Leftover.Nodes != nil) != test.nodes || (sentence == "") != (test.fits == 0) {
			t.Errorf("%s: got %+v and %+v, with %q", name, c.Leftover.Max, c.Leftover.Nodes, sentence)
		}
	}
}
