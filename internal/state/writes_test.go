package state_test

import (
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/plan/decision/decisiontest"
	"github.com/nodetend/nodetend/internal/state"
)

func TestAReadIsDoubtedWhileItShowsWhatAWriteReplaced(t *testing.T) {
	five := machine.Order{Resize: group.Resize{Desired: new(5)}}
	for name, test := range map[string]struct {
		step   machine.Step
		order  machine.Order
		result machine.Result
		shows  func(*group.ASG)
		after  time.Duration
		want   bool
	}{
		"old sizes":             {step: machine.AddNodes, order: five, result: machine.Accepted, want: true},
		"old sizes, no answer":  {step: machine.AddNodes, order: five, want: true},
		"old sizes, refused":    {step: machine.AddNodes, order: five, result: machine.Refused},
		"old sizes, much later": {step: machine.AddNodes, order: five, after: 30 * time.Second},
		"anyone's new sizes":    {step: machine.AddNodes, order: five, shows: func(a *group.ASG) { a.Sizes.Desired = 4 }},
		"another ASG":           {step: machine.AddNodes, order: five, shows: func(a *group.ASG) { a.Name = "other" }},
		"a call through EKS":    {step: machine.Scale, order: five},
		"a drain":               {step: machine.Drain},
		"old template":          {step: machine.UseVersion, shows: func(a *group.ASG) { a.Sizes.Desired = 4 }, want: true},
		"new types":             {step: machine.UseVersion, shows: func(a *group.ASG) { a.Types = []string{"m6i.large"} }},
		"old protection":        {step: machine.Protect, want: true},
		"new protection":        {step: machine.Protect, shows: func(a *group.ASG) { a.Instances[0].Protected = true }},
	} {
		in := decisiontest.Input(&decisiontest.Facts{}, decisiontest.Sizes(2, 3, 6))
		call := in.Act(state.Anyone, test.step, test.order, "").Call
		var writes state.RecentWrites
		if writes.Add(*call, in.ASG); test.shows != nil {
			test.shows(&in.ASG)
		}
		var outcome machine.Outcome
		if test.result != "" {
			outcome = machine.Outcome{Token: call.Token, Result: test.result}
		}
		if got := writes.Unseen(in.Now.Add(test.after), outcome, []group.Live{in.Live()}); got != test.want {
			t.Errorf("%s: Unseen is %v", name, got)
		}
	}
}
