//go:build conformance

package kubernetes_test

import (
	"fmt"
	"testing"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/rollout/gate"
	"github.com/nodetend/nodetend/internal/state"
)

// updateCheck is the question whether an update by EKS may start.
type updateCheck struct {
	name, cluster string
	settings      []string
	play          func(*cluster)
	rollback      bool
	// hold is set if the update must wait. It has the words that the hold must use.
	hold []string
}

const crashing = threeZones + "Deployment api on=a1,b1 crashing\n"

var updateChecks = []updateCheck{
	{name: "every pod under a budget is crashing", hold: []string{"/api"}, cluster: crashing + "Budget api min=1 unhealthy=IfHealthyBudget"},
	{name: "the budget lets crashing pods go", cluster: crashing + "Budget api min=1 unhealthy=AlwaysAllow"},
	{name: "CloudNativePG owns a budget that allows none", play: playCloudNativePG, cluster: cloudNativePG},
	{name: "CloudNativePG owns one, in a rollback", play: playCloudNativePG, rollback: true, cluster: cloudNativePG},
	{name: "Strimzi owns a budget that allows none", cluster: strimzi},
	{name: "nobody owns a budget that allows none", hold: []string{"/web-"}, cluster: besideTheEmptiest + "Budget web max=0"},
	{name: "evict-anyway lifts that hold", settings: []string{"evict-anyway=*/web-*"}, cluster: besideTheEmptiest + "Budget web max=0"},
	{name: "a marked run would not come back", hold: []string{"/step-0"}, cluster: threeZones + "Workflow step on=a1 do-not-disrupt"},
	{name: "a marked pod has no controller", hold: []string{"/debug-0"}, cluster: threeZones + "Pod debug on=a1 safe-to-evict=false"},
	{name: "a marked pod would come back", cluster: threeZones + "Deployment api on=a1 do-not-disrupt"},
	{name: "a budget is too slow for EKS even at one node", hold: []string{"/db"},
		cluster: threeZones + "StatefulSet db on=a1,a1,a1 grace=600\nBudget db max=1"},
}

func (want updateCheck) run(t *testing.T, plane *controlPlane) {
	c := plane.build(t, want.cluster)
	defer c.dismantle()
	if want.play != nil {
		want.play(c)
	}
	var stored state.ClusterCheck
	var hold *condition.Condition
	update := change.Change{Kind: change.InPlace, Goal: "update", Backward: want.rollback, Emergency: want.rollback}
	r := c.rules(entitled, want.settings...)
	r.follow(func(in decision.Input) (result decision.Result) {
		_, result, hold = gate.CheckCluster(&stored, gate.Request{Input: in, Change: update})
		return result
	})

	if held := hold != nil; held != (want.hold != nil) {
		t.Errorf("the hold is %v; want one that mentions %q", hold, want.hold)
	} else if held {
		mentions(t, []string{fmt.Sprint(hold.Args)}, want.hold...)
	}
	same(t, "the function's writes", r.f.writes.Load(), 0)
}
