package bluegreen

import (
	"slices"
	"testing"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/plan/decision/decisiontest"
	"github.com/nodetend/nodetend/internal/plan/operation"
	"github.com/nodetend/nodetend/internal/plan/rollout/gate"
	"github.com/nodetend/nodetend/internal/state"
)

func TestTheOldGroupIsCappedAndTheNewOneGetsItsWrites(t *testing.T) {
	sizes := decisiontest.Sizes
	for name, test := range map[string]struct {
		old, fresh group.Sizes
		want       []string
	}{
		"untouched":                  {sizes(2, 6, 6), sizes(2, 6, 12), nil},
		"the new one has grown":      {sizes(2, 6, 6), sizes(2, 9, 12), nil},
		"the old one has shrunk":     {sizes(2, 4, 6), sizes(2, 6, 12), []string{"web: max 4"}},
		"someone raised max":         {sizes(2, 6, 20), sizes(2, 6, 12), []string{"web: max 6", "web-2: max 20"}},
		"someone raised min":         {sizes(4, 6, 6), sizes(2, 6, 12), []string{"web-2: min 4"}},
		"someone raised desired":     {sizes(2, 8, 12), sizes(2, 6, 12), []string{"web: max 8", "web-2: desired 8"}},
		"a cut of max takes no node": {sizes(2, 4, 4), sizes(2, 6, 12), []string{"web-2: max 6"}},
	} {
		c := operation.Context{
			Request:     gate.Request{Input: decisiontest.Input(&decisiontest.Facts{}, test.old)},
			Replacement: decisiontest.Group(test.fresh),
			Op:          &state.Operation{Phase: state.Draining, Sizes: sizes(2, 6, 12), Replacement: "web-2"},
		}
		c.Replacement.Nodegroup.Name = "web-2"
		r := Replacement{state.Replacement{Old: sizes(2, 6, 6), Given: c.Op.Sizes}}
		var calls []string
		for result := r.followSizes(c); result.HasStep() && len(calls) < 5; result = r.followSizes(c) {
			calls = append(calls, result.Order.Nodegroup+": "+result.Order.Resize.String())
			*map[string]*group.Sizes{"web": &c.ASG.Sizes, "web-2": &c.Replacement.ASG.Sizes}[result.Order.Nodegroup] = result.Call.After()
			c.Answer = decisiontest.Accepted(result, machine.Outcome{})
			if err := r.TakeAnswer(c); err != nil {
				t.Fatal(err)
			}
		}
		if !slices.Equal(calls, test.want) {
			t.Errorf("%s: the calls are %q; want %q", name, calls, test.want)
		}
	}
}
