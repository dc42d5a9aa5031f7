//go:build conformance

package kubernetes_test

import (
	"cmp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/plan/operation/removal"
	"github.com/nodetend/nodetend/internal/state"
)

// choice is a cut to some size, and what must come of it.
type choice struct {
	name, cluster string
	desired       int
	goal          func(*cluster, *removal.Goal)
	settings      []string
	identity      string
	play          func(*cluster)
	// alone is for a case in which the control plane must have no other nodes.
	alone bool

	// These are as in outcome. went may give several right answers, with "|" between them.
	went, evicted, pending string
	// refusal is set if the rules must give up. It has the words that they must use, such as "/db-" for a pod of db.
	refusal []string
	// fewest are some workloads' Ready pods at their lowest.
	fewest map[string]int
	// The nodes go no sooner and no later, on the rules' clock.
	soonest, latest time.Duration
}

func TestClusters(t *testing.T) {
	plane := startForClusters(t)
	for _, test := range slices.Concat(volumeChoices, placementChoices, roomChoices, markChoices, budgetChoices, goalChoices) {
		t.Run("cut/"+test.name, func(t *testing.T) {
			// The parallel tests begin only after all the others have ended.
			if !test.alone {
				t.Parallel()
			}
			test.run(t, plane)
		})
	}
	for _, test := range updateChecks {
		t.Run("update/"+test.name, func(t *testing.T) {
			t.Parallel()
			test.run(t, plane)
		})
	}
}

func (want choice) run(t *testing.T, plane *controlPlane) {
	c := plane.build(t, want.cluster)
	defer c.dismantle()
	if want.play != nil {
		want.play(c)
	}
	r := c.rules(cmp.Or(want.identity, entitled), want.settings...)
	goal := r.goalOfCut(want.desired)
	if want.goal != nil {
		want.goal(c, &goal)
	}
	want.judge(t, c, c.cut(r, goal))
}

func (want choice) judge(t *testing.T, c *cluster, got outcome) {
	if want.refusal != nil {
		gaveUp(t, got.refusal, want.refusal...)
	} else if got.refusal != nil {
		t.Errorf("the rules gave up: %v", got.refusal)
	}
	if !slices.Contains(strings.Split(want.went, "|"), got.went) {
		t.Errorf("the nodes that went are %q; want %q", got.went, want.went)
	}
	same(t, "the workloads that were evicted", got.evicted, want.evicted)
	same(t, "the workloads with a Pending pod", got.pending, want.pending)
	for workload, fewest := range want.fewest {
		same(t, "the fewest Ready pods of "+workload, c.fewest[workload], fewest)
	}
	if want.latest > 0 && (c.waited < want.soonest || c.waited > want.latest) {
		t.Errorf("it took %v; want from %v to %v", c.waited, want.soonest, want.latest)
	}
}

// outdated makes the goal that of a recycle's batch, whose new nodes have joined.
func outdated(nodes ...string) func(*cluster, *removal.Goal) {
	return func(c *cluster, goal *removal.Goal) {
		goal.For = state.ForOutdated
		goal.Only = func(i group.Instance) bool { return slices.Contains(nodes, c.node(i.ID).name) }
	}
}

func partial(_ *cluster, goal *removal.Goal) { goal.Partial = true }

func lastNodes(_ *cluster, goal *removal.Goal) { goal.LastNodes = true }
