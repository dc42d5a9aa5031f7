package random

import (
	"iter"
	"strconv"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/sim/kubernetes"
	"github.com/nodetend/nodetend/internal/sim/scenario"
)

// podsOf names one of a group's workloads.
func podsOf(group, role string) string { return strings.ReplaceAll(group, "/", "-") + "-" + role }

// workloads turns drain on, and gives each group that has nodes some pods.
func workloads(b *builder) {
	if len(b.Workloads) > 0 {
		return
	}
	b.preset(defaults, "drain", "on")
	b.preset(defaults, "drain-timeout", pick(b, "3m", "6m", "15m"))
	for name, g := range b.Groups.All() {
		if g.Size.Desired > 0 {
			b.pods(name, min(g.Size.Desired, 5))
		}
	}
}

// pods are an app under a budget that paces a drain, and perhaps others.
func (b *builder) pods(group string, nodes int) {
	add := func(role string, load scenario.Workload) {
		b.Workloads = append(b.Workloads, scenario.Entry[scenario.Workload]{Key: podsOf(group, role), Value: load})
	}
	app := scenario.NewWorkload(group, b.number(nodes, 2*nodes))
	app.Budget, app.CPU = new(b.number(1, 3)), pick[scenario.Quantity](b, "50m", "50m", "600m")
	app.Startup = scenario.Duration(pick(b, 5*time.Second, 10*time.Second, 30*time.Second))
	add("app", app)
	if b.chance(0.4) {
		add("budgetless", scenario.NewWorkload(group, b.number(2, min(9, 3*nodes))))
	}
	if b.chance(0.3) {
		b.preset(group, "max-unavailable", b.number(1, 2))
	}
	if b.chance(0.5) {
		agent := scenario.NewWorkload(group, 1)
		agent.Controller = kubernetes.DaemonSet
		add("agent", agent)
	}
	if b.chance(0.15) {
		pinned := scenario.NewWorkload(group, b.number(1, 2))
		pinned.SafeToEvict = b.chance(0.5)
		if pinned.SafeToEvict {
			pinned.Controller = "none"
		}
		add("pinned", pinned)
	}
}

var refusals = []kubernetes.Access{kubernetes.Unreachable, kubernetes.Unauthorized, kubernetes.Forbidden}

// obstacles are what befalls a drain. Budgets and access come right by the calm.
func obstacles(b *builder) {
	for _, g := range b.Groups {
		app := podsOf(g.Key, "app")
		_, has := b.Workloads.Get(app)
		if has && b.chance(0.3) {
			b.spell(scenario.Step{Budget: &scenario.Budget{Workload: app}},
				scenario.Step{Budget: &scenario.Budget{Workload: app, MaxUnavailable: 2}})
		}
		if b.chance(0.25) {
			b.at(b.moment(), scenario.Step{Cordon: &scenario.Nodes{Group: g.Key, Nodes: b.number(1, 2)}})
		}
		if b.chance(0.1) {
			b.at(b.moment(), scenario.Step{DisableScaleDown: &scenario.Nodes{Group: g.Key, Nodes: 1}})
		}
	}
	cluster := clusterOf(pick(b, b.Groups...).Key)
	if b.chance(0.35) {
		b.spell(
			scenario.Step{Access: &scenario.Access{Cluster: cluster, State: pick(b, refusals...)}},
			scenario.Step{Access: &scenario.Access{Cluster: cluster, State: kubernetes.Granted}})
	}
}

// scaleIns are edits that are sure to be cuts, unless something else has cut first.
func scaleIns(b *builder) {
	for _, g := range b.Groups {
		size := g.Value.Size
		if size.Desired < 2 {
			continue
		}
		for range b.number(1, 2) {
			nodes := b.number(min(max(size.Min, 1), size.Desired-1), size.Desired-1)
			b.sometime(g.Key, pick(b, put(g.Key, "max", nodes), put(g.Key, "desired", exactly(nodes)), put(g.Key, "desired", exactly(nodes))))
		}
	}
}

// pointers lets a part change the groups that an earlier part made.
func pointers(groups scenario.Map[scenario.Group]) iter.Seq2[string, *scenario.Group] {
	return func(yield func(string, *scenario.Group) bool) {
		for i := range groups {
			if !yield(groups[i].Key, &groups[i].Value) {
				return
			}
		}
	}
}

func exactly(nodes int) string { return "=" + strconv.Itoa(nodes) }
