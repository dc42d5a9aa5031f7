package drain

import (
	"slices"
	"testing"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/nodetend/nodetend/internal/cloud/kube"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
)

func TestWorkloadsOnTheNodes(t *testing.T) {
	nodes := []kube.Node{node("a"), node("k")}
	common := slices.Concat(
		replicas(1, "api", "a"), replicas(2, "api", "k"), replicas(1, "api", "", unready), replicas(1, "lone", "a"),
		replicas(5, "elsewhere", "k"), replicas(2, "agent", "a", func(p *kube.Pod) { p.Stays = true }),
	)
	got := inspect([]string{"i-a"}, nodes, common...)
	same(t, "the workloads", got.Workloads, []group.Workload{before("api", 3), before("lone", 1)})
	same(t, "the workload with no budget", got.Unbudgeted, "")
	got = inspect([]string{"i-a"}, nodes, slices.Concat(common, replicas(1, "web", "a", unready), replicas(1, "web", "k"))...)
	same(t, "the workloads if one has no Ready pod there", len(got.Workloads), 2)
	same(t, "the workload with no budget", got.Unbudgeted, "Deployment shop/web")
}

func TestTheNarrowestWorkloadWithNoBudget(t *testing.T) {
	nodes, listed := []kube.Node{node("a"), node("b"), node("c"), node("k")}, []string{"i-a", "i-b", "i-c"}
	on := func(app, nodes string) (pods []kube.Pod) {
		for _, node := range nodes {
			pods = append(pods, replicas(1, app, string(node))...)
		}
		return pods
	}
	harmless := slices.Concat(on("api", "ab"), on("spread", "abk"), on("together", "aa"), on("wide", "abc"))
	same(t, "the narrowest", inspect(listed, nodes, harmless...).Narrowest, group.Spread{Workload: "Deployment shop/wide", Nodes: 3})
	got := inspect(listed, nodes, append(harmless, on("web", "aab")...)...)
	same(t, "the narrowest", got.Narrowest, group.Spread{Workload: "Deployment shop/web", Nodes: 2})
}

func TestWhatAPodCostsAndWhatItHolds(t *testing.T) {
	type outcome struct {
		Cost           group.Cost
		Obstacle, Harm bool
	}
	never, dead := kube.Budget{Never: "so"}, kube.Budget{NoneHealthy: true}
	owned, lenient := kube.Budget{Never: "so", Owned: true}, kube.Budget{FreesUnready: true}
	for name, test := range map[string]struct {
		change func(*kube.Pod)
		budget *kube.Budget
		want   outcome
	}{
		"plain":          {func(*kube.Pod) {}, nil, outcome{}},
		"emptyDir":       {func(p *kube.Pod) { p.LosesData = true }, nil, outcome{Cost: group.LosesData}},
		"safe":           {func(p *kube.Pod) { p.LosesData, p.Safe = true, true }, nil, outcome{}},
		"single":         {func(p *kube.Pod) { p.Workload.Name = "single" }, nil, outcome{Cost: group.Outage}},
		"run":            {func(p *kube.Pod) { p.Finishes = true }, nil, outcome{Cost: group.LosesRun}},
		"marked run":     {func(p *kube.Pod) { p.Finishes, p.Mark = true, kube.DoNotDisrupt }, nil, outcome{Cost: group.LosesRun, Harm: true}},
		"marked bare":    {func(p *kube.Pod) { p.Bare, p.Mark = true, kube.Unsafe }, nil, outcome{Harm: true}},
		"marked service": {func(p *kube.Pod) { p.Mark = kube.Unsafe }, nil, outcome{}},
		"anyway bare":    {func(p *kube.Pod) { p.Bare, p.Mark = true, kube.Unsafe }, nil, outcome{}},
		"never":          {func(*kube.Pod) {}, &never, outcome{Cost: group.Refusal, Obstacle: true}},
		"anyway never":   {func(*kube.Pod) {}, &never, outcome{Cost: group.Refusal}},
		"operator":       {func(*kube.Pod) {}, &owned, outcome{Cost: group.Outage}},
		"crash loop":     {unready, &dead, outcome{Cost: group.Refusal, Obstacle: true}},
		"always allow":   {unready, &lenient, outcome{}},
	} {
		all := kube.Budgets{}
		if test.budget != nil {
			test.budget.Selector, all["shop"] = labels.Everything(), []*kube.Budget{test.budget}
		}
		order := machine.Order{Instances: []string{"i-a"}, EvictAnyway: []string{"shop/anyway*"}}
		inspector := newInspector(newScope(ours, order), []kube.Node{node("a"), node("k")}, all)
		inspector.add(pod("web-1", "k"))
		inspector.add(with(with(pod("web-2", "a"), test.change), func(p *kube.Pod) { p.ID.Name = name }))
		got := inspector.inspection()
		same(t, name, outcome{got.Nodes[0].Cost, len(got.Obstacles) > 0, len(got.Harms) > 0}, test.want)
	}
}
