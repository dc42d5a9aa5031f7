package removal

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/plan/decision/decisiontest"
	"github.com/nodetend/nodetend/internal/state"
)

// scaleIn plays the ASG: it terminates the unprotected nodes beyond desired, each of which stays listed for a time.
func (b *bench) scaleIn(leaving map[string]time.Time, takes time.Duration) {
	asg := &b.in.ASG
	for i, node := range asg.Instances {
		if node.Counts() && !node.Protected && len(asg.Members()) > asg.Sizes.Desired {
			asg.Instances[i].Lifecycle, leaving[node.ID] = "Terminating", b.in.Now
		}
	}
	asg.Instances = asg.Where(func(i group.Instance) bool { return i.Counts() || b.in.Now.Sub(leaving[i.ID]) < takes })
}

func TestUndrainedNodesLeaveInBatches(t *testing.T) {
	history := func(b *bench, change group.SizeChange) {
		b.in.Facts = &decisiontest.Facts{History: []group.Activity{{Changes: []group.SizeChange{change}}}}
	}
	for name, test := range map[string]struct {
		goal          Goal
		takes         time.Duration
		before, after func(*bench)
		want          string
	}{
		"within a batch": {goal: Goal{AtOnce: 4}, want: "0s 0123"},
		"one at a time":  {goal: Goal{AtOnce: 1}, want: "0s 0, 1m30s 1, 3m0s 2, 4m30s 3"},
		"the empty ones go together, and first": {
			goal: Goal{AtOnce: 2, Empty: []string{"i-001", "i-002", "i-003"}}, want: "0s 12, 1m30s 3, 3m0s 0",
		},
		"EKS has yet to end its update": {
			goal: Goal{AtOnce: 1, Empty: []string{"i-000"}}, before: func(b *bench) { b.in.Group.Status = group.Updating },
			want: "0s 0, 1m30s 1, 5m0s 2, 8m30s 3",
		},
		"a hook holds each node": {goal: Goal{AtOnce: 1}, takes: 10 * time.Minute, want: "0s 0, 10m0s 1, 20m0s 2, 30m0s 3"},
		"pods have just moved to the only one": {
			goal: Goal{AtOnce: 1, Moved: decisiontest.Now.Add(-time.Minute)}, want: "30s 0",
			before: func(b *bench) { b.in.ASG.Instances = b.in.ASG.Instances[:3] },
		},
		"EKS has just taken one": {
			goal: Goal{AtOnce: 4}, want: "1m0s 0, 2m30s 1, 4m0s 2, 5m30s 3",
			before: func(b *bench) {
				history(b, group.SizeChange{At: b.in.Now.Add(-30 * time.Second), Call: group.UpdateGroup, From: 7, To: group.Sizes{Desired: 6}})
			},
		},
		"a raise keeps some": {goal: Goal{AtOnce: 1}, after: func(b *bench) { b.in.ASG.Sizes.Desired = 4 }, want: "0s 0, 1m30s 1"},
		"an autoscaler takes a chosen node": {
			goal: Goal{AtOnce: 1}, want: "0s 1, 1m30s 2, 3m0s 0",
			after: func(b *bench) {
				b.in.ASG.Instances, b.in.ASG.Sizes.Desired = slices.Delete(b.in.ASG.Instances, 3, 4), 1
				history(b, group.SizeChange{At: b.in.Now, Call: group.TerminateInstance, Instance: "i-003", From: 2, To: group.Sizes{Desired: 1}})
			},
		},
	} {
		t.Run(name, func(t *testing.T) {
			b, leaving := newBench(), map[string]time.Time{}
			test.goal.For, test.goal.Target = state.ForSurplus, decisiontest.Sizes(1, 2, 9)
			if test.before != nil {
				test.before(b)
			}
			if err := b.prepare(test.goal); err != nil {
				t.Fatal(err)
			}
			b.in.ASG.Sizes, b.state.Lowered = test.goal.Target, b.in.Now
			if test.after != nil {
				test.after(b)
			}
			for i := 0; b.state.Unfinished() && i < 500; i++ {
				b.scaleIn(leaving, test.takes)
				result := b.remover().Finish(b.in)
				b.carryOut(result)
				b.in.ASG.Sizes = result.Order.Resize.Over(b.in.ASG.Sizes)
			}
			if got := batches(leaving); got != test.want || b.state.Unfinished() {
				t.Errorf("the batches are %q, and %+v is left; want %q", got, b.state, test.want)
			}
		})
	}
}

func batches(leaving map[string]time.Time) string {
	byTime := map[time.Duration][]string{}
	for id, at := range leaving {
		byTime[at.Sub(decisiontest.Now)] = append(byTime[at.Sub(decisiontest.Now)], id)
	}
	var all []string
	for _, at := range slices.Sorted(maps.Keys(byTime)) {
		all = append(all, fmt.Sprint(at, " ", digits(slices.Sorted(slices.Values(byTime[at])))))
	}
	return strings.Join(all, ", ")
}

func TestAWarmPoolGetsItsNodesBackUncordoned(t *testing.T) {
	b, leaving := newBench(), map[string]time.Time{}
	b.in.ASG.WarmPool = true
	if err := b.prepare(Goal{For: state.ForCut, Target: decisiontest.Sizes(1, 3, 9), Drain: true}); err != nil {
		t.Fatal(err)
	}
	b.in.ASG.Sizes.Desired, b.state.Lowered = 3, b.in.Now
	var listed []int
	for i := 0; b.state.Unfinished() && i < 100; i++ {
		b.scaleIn(leaving, 5*time.Minute)
		result := b.remover().Finish(b.in)
		if result.Step == machine.Uncordon {
			listed = append(listed, len(b.in.ASG.Instances))
		}
		b.carryOut(result)
	}
	if !slices.Equal(listed, []int{3}) {
		t.Errorf("it uncordoned with %v instances listed; want once, with 3", listed)
	}
}
