package pace_test

import (
	"flag"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/plan/decision/decisiontest"
	"github.com/nodetend/nodetend/internal/plan/rollout/pace"
	"github.com/nodetend/nodetend/internal/state"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // -rapid.seed=0 draws a new one
	m.Run()
}

func request(nodes int, settings string) pace.Input {
	r := pace.Input{
		Live:     decisiontest.Group(group.Sizes{Desired: nodes, Max: nodes + 5}),
		Settings: decisiontest.Settings(decisiontest.Web, strings.Fields(settings)...),
		Change:   change.Change{Kind: change.InPlace},
		Headroom: func(group.Live, []string) group.Headroom { return group.Headroom{} },
	}
	if r.Settings.Drain {
		r.Nodes.Nodes = make([]group.NodeFacts, nodes)
	}
	return r
}

func withRoom(vcpus *int, subnets ...group.Subnet) func(*pace.Input) {
	types := []group.InstanceType{
		{VCPUs: 2, Interfaces: 3, Addresses: 10, FreeVCPUs: vcpus}, {VCPUs: 4, Interfaces: 3, Addresses: 10, FreeVCPUs: vcpus},
	}
	return func(r *pace.Input) {
		r.Headroom = func(group.Live, []string) group.Headroom { return group.Headroom{Subnets: subnets, Types: types} }
	}
}

func TestChoose(t *testing.T) {
	const fast = "pace=fast drain=on"
	unbudgeted := func(r *pace.Input) { r.Nodes.Unbudgeted = "shop/cache" }
	for _, test := range []struct {
		nodes    int
		settings string
		change   func(*pace.Input)
		want     string
	}{
		{18, "", nil, "1 node at a time, because pace is group"},
		{18, "max-unavailable=4", nil, "4 nodes at a time, because max-unavailable is 4"},
		{0, fast, nil, "0 nodes at a time, because the group is empty"},
		{18, "pace=fast", nil, "6 nodes at a time (33%), because drain is off"},
		{18, "pace=fast max-unavailable=9", nil, "9 nodes at a time (50%), because max-unavailable is 9"},
		{3, "pace=fast max-unavailable=50", nil, "3 nodes at a time (100%), because that is the whole group"},
		{18, fast, nil, "18 nodes at a time (100%), because that is the whole group"},
		{120, fast, nil, "100 nodes at a time (100%), because EKS allows no more"},
		{300, fast + " max-unavailable=2", nil, "2 nodes at a time, because max-unavailable is 2"},
		{10, fast, unbudgeted, "3 nodes at a time (30%), because shop/cache has no PodDisruptionBudget"},
		{10, fast + " max-unavailable=100%", unbudgeted, "3 nodes at a time (30%), because shop/cache"},
		{2, fast, unbudgeted, "1 node at a time (50%), because shop/cache"},
		{18, fast + " strategy=minimal", withRoom(new(0)), "6 nodes at a time (33%), because a MINIMAL update"},
		{18, fast, func(r *pace.Input) { r.Nodes = group.Inspection{} }, "6 nodes at a time (33%), because the cluster has not said"},
		{18, fast, func(r *pace.Input) { r.Tries.FailedBatch = 9 }, "4 nodes at a time (22%), because a try with 9 failed"},
		{18, fast, func(r *pace.Input) { r.Tries.FailedBatch = 1 }, "1 node at a time (5%), because a try with 1 failed"},
		{
			18, fast, func(r *pace.Input) {
				r.Nodes.Slowest = group.BudgetTime{Name: "shop/api", AtOnce: 1, Seconds: 65, Nodes: 3}
			},
			"3 nodes at a time (16%), because budget shop/api lets 1 pod move every 1m5s",
		},
		{18, fast, withRoom(new(21)), "5 nodes at a time (27%), because the account's vCPU quota has 21 left"},
		{18, fast, withRoom(new(0)), "1 node at a time (5%), because the account's vCPU quota has 0 left"},
		{
			18, fast,
			withRoom(nil, group.Subnet{Zone: "a", Free: 900, Used: 500}, group.Subnet{Zone: "b", Free: 30}, group.Subnet{Zone: "b", Free: 35}),
			"6 nodes at a time (33%), because the free addresses in b are down to 65",
		},
		// Nodes that take one address each, as with IPv6 or another CNI, fit in a small subnet.
		{18, fast, withRoom(nil, group.Subnet{Zone: "a", Free: 30, Used: 20}), "18 nodes at a time (100%), because that is the whole group"},
	} {
		r := request(test.nodes, test.settings)
		if test.change != nil {
			test.change(&r)
		}
		if got := pace.Size(pace.Choose(r)); !strings.HasPrefix(got, test.want) {
			t.Errorf("%d nodes with %q: got %q, expected %q", test.nodes, test.settings, got, test.want)
		}
	}
}

func TestWhatToExpect(t *testing.T) {
	slow := group.BudgetTime{Pods: 36, AtOnce: 1, Seconds: 60, Nodes: 3}
	for _, test := range []struct {
		kind           change.Kind
		settings       string
		slowest        group.BudgetTime
		extra, minutes int
	}{
		{change.InPlace, "", group.BudgetTime{}, 6, 64},
		{change.InPlace, "pace=fast drain=on", group.BudgetTime{}, 18, 13},
		{change.InPlace, "pace=fast drain=on", slow, 6, 46},
		{change.InPlace, "pace=fast strategy=minimal", group.BudgetTime{}, 0, 19},
		{change.Recycle, "pace=fast drain=on", slow, 3, 54},
	} {
		r := request(18, test.settings)
		r.Change.Kind, r.Nodes.Slowest = test.kind, test.slowest
		if got := pace.Choose(r); got.Extra != test.extra || got.Expected != time.Duration(test.minutes)*time.Minute {
			t.Errorf("%+v: got %v", test, got)
		}
	}
}

func TestNoRoundingOfThePercentagePassesALimit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := request(rapid.IntRange(1, 450).Draw(t, "nodes"), "pace=fast drain=on")
		r.Nodes.Slowest.Nodes = rapid.IntRange(1, 450).Draw(t, "limit")
		desired, b := r.ASG.Sizes.Desired, pace.Choose(r)
		limit := min(r.Nodes.Slowest.Nodes, desired, group.MostUnavailable)
		if got := b.Unavailable.Of(desired); got > limit || got < limit-desired/100 || b.Unavailable.Percent > 100 {
			t.Fatalf("%v makes %d nodes; the limit is %d", b.Unavailable, got, limit)
		}
	})
}

func TestAnEstimateScalesTheLastUpdate(t *testing.T) {
	slow := state.TimedUpdate{Took: 70 * time.Minute, Nodes: 12, AtATime: 2}
	fast := state.TimedUpdate{Took: 70 * time.Minute, Nodes: 12, AtATime: 2, Fast: true}
	whole := state.TimedUpdate{Took: 20 * time.Minute, Nodes: 12, AtATime: 12, Fast: true}
	for _, test := range []struct {
		nodes    int
		settings string
		last     state.TimedUpdate
		minutes  int
	}{
		{36, "max-unavailable=1", state.TimedUpdate{}, 118},
		{36, "pace=fast drain=on", state.TimedUpdate{}, 19},
		{12, "max-unavailable=2", slow, 70},
		{24, "max-unavailable=2", slow, 130},
		{12, "max-unavailable=50%", slow, 30},
		{0, "", slow, 10},
		{12, "pace=fast drain=on", slow, 40},
		{12, "pace=fast drain=on", fast, 70},
		{24, "pace=fast drain=on", whole, 20},
		{24, "pace=fast drain=on max-unavailable=6", whole, 50},
	} {
		r := request(test.nodes, test.settings)
		r.Last, r.Nodes, r.Headroom = test.last, group.Inspection{}, nil
		if got := pace.Estimate(r); got != time.Duration(test.minutes)*time.Minute {
			t.Errorf("%+v: got %v", test, got)
		}
	}
}
