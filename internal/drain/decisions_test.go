package drain

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/nodetend/nodetend/internal/cloud/kube"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
)

const ours = "/nodetend/prod/web"

var (
	noon  = time.Date(2100, 1, 1, 12, 0, 0, 0, time.UTC)
	small = group.Resources{MilliCPU: 100, MemoryMiB: 200, Pods: 1}
	whole = quantities(group.Resources{MilliCPU: 1000, MemoryMiB: 2000, Pods: 10})
)

func quantities(r group.Resources) corev1.ResourceList {
	return corev1.ResourceList{
		corev1.ResourceCPU:    *resource.NewMilliQuantity(r.MilliCPU, resource.DecimalSI),
		corev1.ResourceMemory: *resource.NewQuantity(r.MemoryMiB<<20, resource.BinarySI),
		corev1.ResourcePods:   *resource.NewQuantity(r.Pods, resource.DecimalSI),
	}
}

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func with[T any](value T, change func(*T)) T {
	change(&value)
	return value
}

func node(name string) kube.Node {
	return kube.Node{Name: name, Instance: "i-" + name, Ready: true, Allocatable: whole}
}

// pod belongs to the workload that its name starts with.
func pod(name, node string) kube.Pod {
	app, _, _ := strings.Cut(name, "-")
	return kube.Pod{
		ID: kube.PodID{Namespace: "shop", Name: name}, Node: node, Ready: true, Requests: small,
		Labels: map[string]string{"app": app}, Controller: kube.Controller{Kind: "ReplicaSet", Name: app + "-1"}, Workload: deployment(app),
	}
}

func budgets() kube.Budgets {
	over := func(app string) labels.Selector { return labels.SelectorFromSet(labels.Set{"app": app}) }
	return kube.Budgets{"shop": {
		{Name: "shop/api", Selector: over("api"), Allowed: 2, FreesUnready: true},
		{Name: "shop/db", Selector: over("db"), Never: "it requires 2 of 2 pods to be healthy"},
		{Name: "shop/one", Selector: over("twice"), Allowed: 5},
		{Name: "shop/two", Selector: over("twice"), Allowed: 5},
	}}
}

func inspect(instances []string, nodes []kube.Node, pods ...kube.Pod) group.Inspection {
	inspector := newInspector(newScope(ours, machine.Order{Instances: instances}), nodes, budgets())
	for _, pod := range pods {
		inspector.add(pod)
	}
	return inspector.inspection()
}

func TestInspectionOfListedNodes(t *testing.T) {
	got := inspect([]string{"i-a", "i-b", "i-c", "i-d", "i-not-joined"},
		[]kube.Node{
			with(node("d"), func(n *kube.Node) { n.Ready = false }),
			with(node("c"), func(n *kube.Node) { n.Cordoned, n.ScaleDownDisabled = true, true }),
			with(node("b"), func(n *kube.Node) { n.Cordoned, n.Mark = true, ours }),
			node("a"),
			with(node("e"), func(n *kube.Node) { n.Cordoned, n.Mark = true, ours }),
			with(node("f"), func(n *kube.Node) { n.Cordoned, n.Mark = true, "/nodetend/prod/batch" }),
		},
		pod("db-0", "a"),
		with(pod("twice-1", "a"), func(p *kube.Pod) { p.Requests = group.Resources{MilliCPU: 900, MemoryMiB: 50, Pods: 1} }),
		with(pod("agent-1", "a"), func(p *kube.Pod) { p.Stays, p.Bare = true, true }),
		with(pod("old-1", "a"), func(p *kube.Pod) { p.GraceEnds, p.Bare = noon, true }),
		with(pod("debug", "b"), func(p *kube.Pod) { p.Bare = true }),
		pod("db-1", "f"),
	)
	same(t, "the number of workloads and budgets", len(got.Footprint.Keys), 2+3)
	got.Footprint = group.Footprint{}
	same(t, "the inspection", got, group.Inspection{
		Nodes: []group.NodeFacts{
			{
				Instance: "i-a", Ready: true, Cost: group.Refusal, Moving: group.Resources{MilliCPU: 1000, MemoryMiB: 250, Pods: 2},
			},
			{
				Instance: "i-b", Ready: true, Held: "pod shop/debug has no controller",
				Moving: small,
			},
			{Instance: "i-c", Ready: true, Cordoned: true, ScaleDownDisabled: true},
			{Instance: "i-d"},
		},
		Obstacles: []string{
			"budget shop/db can never allow an eviction: it requires 2 of 2 pods to be healthy (pod shop/db-0)",
			"budgets shop/one, shop/two overlap, and Kubernetes evicts no pod that is under more than one (pod shop/twice-1)",
		},
		Holding:  []string{"still terminating (pod shop/old-1)"},
		Cordoned: []string{"i-b", "i-e"}, Workloads: []group.Workload{before("db", 2), before("twice", 1)},
		Slowest: group.BudgetTime{Name: "shop/one", Pods: 1, AtOnce: 1, Seconds: 35},
	})
}

func TestWhatHoldsPodsAtTheMoment(t *testing.T) {
	spent := budgets()
	spent["shop"][0].Allowed = 0
	inspector := newInspector(newScope(ours, machine.Order{Instances: []string{"i-a"}}), []kube.Node{node("a"), node("b")}, spent)
	for _, p := range []kube.Pod{
		pod("api-1", "a"), pod("api-2", "b"), pod("free-1", "a"), with(pod("api-3", "a"), func(p *kube.Pod) { p.Ready = false }),
		with(pod("any-1", "a"), func(p *kube.Pod) {
			p.Placement.Tolerations = []corev1.Toleration{{Operator: corev1.TolerationOpExists}}
		}),
	} {
		inspector.add(p)
	}
	same(t, "what holds pods", inspector.inspection().Holding, []string{
		"a pod that tolerates the cordon can come back to its node (pod shop/any-1)",
		"budget shop/api allows no eviction until more of its pods are Ready (pod shop/api-1)",
	})
}

func TestTheLargestInspectionFitsInAPayload(t *testing.T) {
	var instances []string
	var nodes []kube.Node
	var pods []kube.Pod
	all := kube.Budgets{}
	for i := range group.MostInspected {
		n := with(node(fmt.Sprintf("%017d", i)), func(n *kube.Node) {
			n.Mark = ours
		})
		namespace := fmt.Sprintf("%063d", i)
		all[namespace] = []*kube.Budget{{Name: namespace + "/" + strings.Repeat("b", 253), Selector: labels.Everything(), Never: "it is so"}}
		for j := range 10 {
			pods = append(pods, kube.Pod{
				ID: kube.PodID{Namespace: namespace, Name: fmt.Sprintf("%0253d", j)}, Node: n.Name,
				Controller: kube.Controller{Kind: "ReplicaSet", Name: "api"}, Ready: true,
				Workload: kube.Workload{Type: group.StatefulSet, Controller: kube.Controller{Kind: "StatefulSet", Name: "a"}},
				Mark:     kube.OnCompletion, Requests: group.Resources{MilliCPU: 10000, MemoryMiB: 50000, Pods: 1},
			})
		}
		instances, nodes = append(instances, n.Instance), append(nodes, n)
	}
	inspector := newInspector(newScope(ours, machine.Order{Instances: instances}), nodes, all)
	for _, pod := range pods {
		inspector.add(pod)
	}
	got := inspector.inspection()
	same(t, "the last obstacles", got.Obstacles[mostSentences:], []string{fmt.Sprintf("and %d more", group.MostInspected-mostSentences)})
	same(t, "whether an obstacle counts its other pods", strings.HasSuffix(got.Obstacles[0], " and 7 more)"), true)
	same(t, "the workloads", len(got.Workloads), group.MostWorkloads)
	longest := strings.Repeat("n", 63+1+253)
	got.NoRoom, got.Unbudgeted, got.Slowest.Name, got.Narrowest.Workload = longest, longest, longest, longest
	for i := range got.Nodes {
		got.Nodes[i].ScaleDownDisabled = true
	}
	got.Footprint = group.Footprint{Known: true, Keys: slices.Repeat([]string{group.FootprintKey("")}, group.MostWorkloads)}
	const restOfPayload = 16 << 10
	if text, err := json.Marshal(got); err != nil || len(text) > 256<<10-restOfPayload {
		t.Errorf("the inspection takes %d bytes of a payload's 256 KiB; error %v", len(text), err)
	}
}

func TestRound(t *testing.T) {
	terminating := func(name, node string, overdue time.Duration) kube.Pod {
		return with(pod(name, node), func(p *kube.Pod) { p.GraceEnds = noon.Add(-overdue) })
	}
	for name, test := range map[string]struct {
		pods    []kube.Pod
		answers map[string]kube.Eviction
		asked   []string
		want    group.Drainage
	}{
		"nothing to move": {pods: []kube.Pod{pod("api-1", "keeper"), with(pod("agent-1", "a"), func(p *kube.Pod) { p.Stays = true })}},
		"a budget is used up, and no more is asked of it": {
			pods:  []kube.Pod{pod("api-1", "a"), pod("api-2", "dead"), pod("api-3", "a"), pod("free-1", "a")},
			asked: []string{"api-1", "api-2", "free-1"},
			want: group.Drainage{Remaining: 4, Evicted: 3, Blockers: []string{
				"budget shop/api allows no more evictions for now (pod shop/api-3)", "still terminating (pods shop/api-1, shop/api-2, shop/free-1)",
			}},
		},
		"pods that serve nothing cost the budget nothing": {
			pods: []kube.Pod{
				pod("api-1", "a"), pod("api-2", "a"), with(pod("api-3", "a"), func(p *kube.Pod) { p.Ready = false }),
				with(pod("db-0", "a"), func(p *kube.Pod) { p.Ready, p.Pending = false, true }),
			},
			asked: []string{"api-1", "api-2", "api-3", "db-0"},
			want: group.Drainage{
				Remaining: 4, Evicted: 4, Blockers: []string{"still terminating (pods shop/api-1, shop/api-2, shop/api-3 and 1 more)"},
			},
		},
		"a budget that allows nothing is asked for each pod, and pinned pods cost no call": {
			pods: []kube.Pod{
				pod("db-0", "a"), pod("db-1", "a"), pod("twice-1", "a"), with(pod("job-1", "a"), func(p *kube.Pod) { p.Mark = kube.Unsafe }),
			},
			answers: map[string]kube.Eviction{"db-0": {Refusal: "no", ByBudget: true}, "db-1": {Refusal: "no", ByBudget: true}},
			asked:   []string{"db-0", "db-1"},
			want: group.Drainage{Remaining: 4, Blockers: []string{
				"a pod that is marked safe-to-evict=false is never evicted (pod shop/job-1)",
				"budget shop/db can never allow an eviction: it requires 2 of 2 pods to be healthy (pods shop/db-0, shop/db-1)",
				"budgets shop/one, shop/two overlap, and Kubernetes evicts no pod that is under more than one (pod shop/twice-1)",
			}},
		},
		"someone else has spent the budget": {
			pods: []kube.Pod{pod("api-1", "a"), pod("api-2", "a")}, answers: map[string]kube.Eviction{"api-1": {Refusal: "no", ByBudget: true}},
			asked: []string{"api-1"},
			want: group.Drainage{Remaining: 2, Blockers: []string{
				"budget shop/api allows no more evictions for now (pod shop/api-2)",
				`the cluster refused the eviction under budget shop/api: "no" (pod shop/api-1)`,
			}},
		},
		"a pod that is gone or vetoed leaves the budget to the next": {
			pods:    []kube.Pod{pod("api-1", "a"), pod("api-2", "a"), pod("api-3", "a")},
			answers: map[string]kube.Eviction{"api-1": {Gone: true}, "api-2": {Refusal: "not\nnow"}},
			asked:   []string{"api-1", "api-2", "api-3"},
			want: group.Drainage{Remaining: 2, Evicted: 1, Blockers: []string{
				`the cluster refused the eviction under budget shop/api: "not\nnow" (pod shop/api-2)`, "still terminating (pod shop/api-3)",
			}},
		},
		"a pod within its grace period is on its way": {
			pods: []kube.Pod{terminating("api-1", "a", -time.Hour)},
			want: group.Drainage{Remaining: 1, Ending: true, Blockers: []string{"still terminating (pod shop/api-1)"}},
		},
		"only a dead node's pods are given up on": {
			pods: []kube.Pod{
				terminating("api-1", "a", time.Hour), terminating("api-2", "dead", lostAfter), terminating("api-3", "dead", lostAfter+time.Second),
			},
			want: group.Drainage{Remaining: 2, Blockers: []string{"still terminating (pods shop/api-1, shop/api-2)"}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			nodes := []kube.Node{node("a"), node("keeper"), with(node("dead"), func(n *kube.Node) { n.Ready = false })}
			round := newRound(newScope(ours, machine.Order{Instances: []string{"i-a", "i-dead"}}), nodes, budgets(), noon)
			for _, pod := range test.pods {
				round.add(pod)
			}
			var asked []string
			got, err := round.run(func(pod kube.PodID) (kube.Eviction, error) {
				asked = append(asked, pod.Name)
				return test.answers[pod.Name], nil
			})
			same(t, "the error", err, nil)
			same(t, "the evictions asked for", asked, test.asked)
			same(t, "whether a node is occupied", len(got.Occupied) > 0, test.want.Remaining > 0)
			got.Occupied = nil
			same(t, "the drainage", got, test.want)
		})
	}
}

func TestPodsAreListedTheCheaperWay(t *testing.T) {
	two, shop := []string{"a", "b"}, map[string]bool{"shop": true}
	same(t, "lists in a large cluster", podLists(two, shop, 500), []kube.PodFilter{{Node: "a"}, {Node: "b"}, {Namespace: "shop"}})
	same(t, "lists in a small cluster", podLists(two, shop, 7), []kube.PodFilter{{}})
	same(t, "lists for more nodes than the cluster has pages", podLists(two, nil, 15), []kube.PodFilter{{}})
	teams := map[string]bool{}
	for i := range 30 {
		teams[fmt.Sprint("team-", i)] = true
	}
	same(t, "lists for a node's 30 namespaces among 300 nodes", len(podLists([]string{"a"}, teams, 300)), 31)
	same(t, "lists for the same among 100 nodes", podLists([]string{"a"}, teams, 100), []kube.PodFilter{{}})
	same(t, "lists for nothing", len(podLists(nil, nil, 12)), 0)
}

func TestOnlyOurCordonsOnNodesThatStayAreLifted(t *testing.T) {
	s := newScope(ours, machine.Order{Instances: []string{"i-chosen"}})
	s.leaving = []string{"i-leaving"}
	for name, want := range map[string]bool{"staying": true, "chosen": false, "leaving": false} {
		same(t, name, s.reopens(with(node(name), func(n *kube.Node) { n.Mark = ours })), want)
	}
	same(t, "someone else's", s.reopens(with(node("staying"), func(n *kube.Node) { n.Cordoned = true })), false)
}
