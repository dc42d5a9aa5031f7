//go:build conformance

package kubernetes_test

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"
	"sync"
	"testing"
)

// verdict is what has come of a random cut.
type verdict string

const (
	finished verdict = "finished"
	// The rules evicted nothing, and no choice of nodes was placed.
	refused verdict = "refused"
	// The rules evicted nothing, and a choice was placed in some tries only. That is a doubt, so the refusal is right.
	refusedInDoubt verdict = "refused in doubt"
	// The rules gave up after some evictions, with every pod on a node, and no choice of nodes was always placed.
	stoppedHalfWay verdict = "stopped half way"

	refusedWrongly verdict = "refused wrongly"
	leftPending    verdict = "left a pod Pending"
)

// TestRandomCuts judges SEEDS clusters, from FIRST_SEED on. A drain that starts must leave no pod Pending,
// and one that is refused must have no choice of nodes whose pods the real scheduler would place.
func TestRandomCuts(t *testing.T) {
	first, seeds := int(number(cmp.Or(os.Getenv("FIRST_SEED"), "1"))), int(number(cmp.Or(os.Getenv("SEEDS"), "8")))
	plane := startForClusters(t)
	var lock sync.Mutex
	counts := map[verdict]int{}
	t.Cleanup(func() { t.Log(counts) })
	t.Run("the oracle", func(t *testing.T) { testOracle(t, plane) })
	for i := range seeds {
		t.Run(fmt.Sprint(first+i), func(t *testing.T) {
			t.Parallel()
			description, desired := randomCut(first + i)
			got, why := plane.judgeCut(t, description, desired)
			t.Logf("%s: %s", got, why)
			if got == refusedWrongly || got == leftPending {
				t.Errorf("the cut was to %d nodes, of\n%s", desired, description)
			}
			lock.Lock()
			defer lock.Unlock()
			counts[got]++
		})
	}
}

func (p *controlPlane) judgeCut(t *testing.T, description string, desired int) (verdict, string) {
	c := p.build(t, description)
	defer c.dismantle()
	r := c.rules(entitled)
	o := c.cut(r, r.goalOfCut(desired))
	switch {
	case o.pending != "":
		return leftPending, fmt.Sprintf("of %s; %v", o.pending, o.refusal)
	case o.refusal == nil:
		same(t, "the nodes that remain", len(c.nodes), desired)
		return finished, o.went
	case o.evicted != "":
		asItWas := p.build(t, description)
		defer asItWas.dismantle()
		got, why := asItWas.judgeRefusal(desired)
		if got != refusedWrongly {
			got = stoppedHalfWay
		}
		return got, fmt.Sprintf("%s; after evicting %s, %v", why, o.evicted, o.refusal)
	}
	got, why := c.judgeRefusal(desired)
	return got, fmt.Sprintf("%s; %v", why, o.refusal)
}

func (c *cluster) judgeRefusal(desired int) (verdict, string) {
	c.dismissControllers()
	got, why := refused, "no choice was placed"
	for _, chosen := range allowedChoices(c.nodes, desired) {
		always, ever := c.tryOrders(chosen)
		switch {
		case always:
			return refusedWrongly, fmt.Sprint(chosen, " can go")
		case ever:
			got, why = refusedInDoubt, fmt.Sprint(chosen, " can go with luck")
		}
	}
	return got, why
}

// allowedChoices leave no zone with two more nodes than another, as docs/draining.md promises.
// So each zone keeps a node if enough remain.
func allowedChoices(nodes []line, desired int) [][]string {
	var choices [][]string
	for set := range 1 << len(nodes) {
		var chosen []string
		kept := map[string]int{}
		for i, node := range nodes {
			goes := set >> i & 1
			kept[zoneOf(node.name)] += 1 - goes
			if goes == 1 {
				chosen = append(chosen, node.name)
			}
		}
		sizes := slices.Collect(maps.Values(kept))
		if len(nodes)-len(chosen) == desired && slices.Max(sizes)-slices.Min(sizes) <= 1 {
			choices = append(choices, chosen)
		}
	}
	return choices
}
