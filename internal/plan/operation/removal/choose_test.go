package removal

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/nodetend/nodetend/internal/model/group"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // -rapid.seed=0 draws a new one
	os.Exit(m.Run())
}

var zones = []string{"a", "b", "c", "d"}

func drawNodes(t *rapid.T) []Candidate {
	nodes := make([]Candidate, rapid.IntRange(1, 20).Draw(t, "nodes"))
	for i := range nodes {
		nodes[i] = Candidate{
			ID: fmt.Sprintf("i-%02d", i), Zone: rapid.SampledFrom(zones).Draw(t, "zone"),
			Launched: time.Unix(rapid.Int64Range(0, 9).Draw(t, "launched"), 0),
		}
	}
	return nodes
}

func byZone(nodes []Candidate, ids []string) map[string]int {
	count := map[string]int{}
	for _, node := range nodes {
		if slices.Contains(ids, node.ID) {
			count[node.Zone]++
		}
	}
	return count
}

func TestChooseLevelsTheZonesAndTakesTheNewest(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		nodes := drawNodes(t)
		target := group.Sizes{Desired: rapid.IntRange(0, len(nodes)).Draw(t, "desired")}
		plan, err := Choose(nodes, target, zones)
		if err != nil || len(plan.Keep) != target.Desired || len(plan.Remove) != len(nodes)-target.Desired {
			t.Fatalf("got %+v, %v", plan, err)
		}
		kept := byZone(nodes, plan.Keep)
		for _, gone := range nodes {
			for _, stays := range nodes {
				switch {
				case !slices.Contains(plan.Remove, gone.ID) || !slices.Contains(plan.Keep, stays.ID):
				case kept[stays.Zone] > kept[gone.Zone]+1:
					t.Fatalf("%s goes, which leaves the zones at %v", gone.ID, kept)
				case stays.Zone == gone.Zone && stays.Launched.After(gone.Launched):
					t.Fatalf("%s goes, and the newer %s stays", gone.ID, stays.ID)
				}
			}
		}
		// Plan runs again after a crash, and must come to the same nodes.
		if again, _ := Choose(rapid.Permutation(nodes).Draw(t, "order"), target, zones); !slices.Equal(again.Remove, plan.Remove) {
			t.Fatalf("another order removes %v, not %v", again.Remove, plan.Remove)
		}
	})
}

func TestChooseKeepsHeldNodesAndHomeZonesOrSaysThatItCannot(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		nodes := drawNodes(t)
		var all, held []string
		for i := range nodes {
			if all = append(all, nodes[i].ID); rapid.IntRange(0, 3).Draw(t, "held") == 3 {
				nodes[i].Held, held = "protected", append(held, nodes[i].ID)
			}
		}
		target := group.Sizes{Desired: rapid.IntRange(len(zones), 20).Draw(t, "desired")}
		occupied := byZone(nodes, all)
		fewest := len(held) + len(occupied) - len(byZone(nodes, held))

		plan, err := Choose(nodes, target, zones)
		if (err != nil) != (target.Desired < fewest) {
			t.Fatalf("%d nodes must stay, and the error is %v", fewest, err)
		}
		if err != nil {
			return
		}
		goes := func(id string) bool { return !slices.Contains(plan.Keep, id) }
		if len(byZone(nodes, plan.Keep)) != len(occupied) || slices.ContainsFunc(held, goes) {
			t.Fatalf("keeping %v empties a zone, or leaves out one of %v", plan.Keep, held)
		}
	})
}

func TestWhoGoesFirstInAZone(t *testing.T) {
	older, newer := time.Unix(1, 0), time.Unix(2, 0)
	busy := group.Resources{Pods: 9}
	for name, test := range map[string]struct{ goes, stays Candidate }{
		"the emptier, though older":      {Candidate{Launched: older}, Candidate{Launched: newer, Load: busy}},
		"one chosen before, though busy": {Candidate{Chosen: true, Load: busy}, Candidate{}},
		"not one that is exempt":         {Candidate{Launched: older}, Candidate{Launched: newer, Exempt: true}},
	} {
		test.stays.ID, test.goes.ID = "i-1", "i-2"
		plan, err := Choose([]Candidate{test.stays, test.goes}, group.Sizes{Desired: 1}, nil)
		if err != nil || !slices.Equal(plan.Remove, []string{"i-2"}) {
			t.Errorf("%s: got %+v, %v", name, plan, err)
		}
	}
}

func TestTheLastNodeStaysInTheZoneThatHadIt(t *testing.T) {
	nodes := []Candidate{{ID: "i-1", Zone: "a"}, {ID: "i-2", Zone: "b", Launched: time.Unix(9, 0)}, {ID: "i-3", Zone: "c"}}
	if plan, err := Choose(nodes, group.Sizes{Desired: 1}, []string{"b"}); err != nil || !slices.Equal(plan.Keep, []string{"i-2"}) {
		t.Errorf("got %+v, %v", plan, err)
	}
}

func TestARefusalNamesTheHeldNodes(t *testing.T) {
	nodes := []Candidate{{ID: "i-1", Held: "protected by someone else"}, {ID: "i-2"}}
	if _, err := Choose(nodes, group.Sizes{}, nil); err == nil || !strings.Contains(err.Error(), "i-1 (protected by someone else)") {
		t.Errorf("got %v", err)
	}
}
