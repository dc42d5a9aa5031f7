package drain

import (
	"slices"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/nodetend/nodetend/internal/cloud/kube"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
)

func TestRoom(t *testing.T) {
	sized := func(name, node string, cpu int64, changes ...func(*kube.Pod)) kube.Pod {
		p := pod(name, node)
		p.Requests.MilliCPU = cpu
		for _, change := range changes {
			change(&p)
		}
		return p
	}
	cordon := func(name, mark string) kube.Node {
		return with(node(name), func(n *kube.Node) {
			n.Cordoned, n.Mark = true, mark
			n.Taints = []corev1.Taint{{Key: corev1.TaintNodeUnschedulable, Effect: corev1.TaintEffectNoSchedule}}
		})
	}
	wantsSSD := func(p *kube.Pod) { p.Placement.NodeSelector = map[string]string{"disk": "ssd"} }
	wantsGPU := func(p *kube.Pod) { p.Devices = kube.Devices{"nvidia.com/gpu": 1} }
	stateful := func(p *kube.Pod) { p.Controller.Kind = "StatefulSet" }
	b, c, others := node("b"), node("c"), cordon("o", "/nodetend/prod/batch")
	ssd := with(b, func(n *kube.Node) { n.Labels = map[string]string{"disk": "ssd"} })
	gpu := with(b, func(n *kube.Node) { n.Devices = kube.Devices{"nvidia.com/gpu": 1} })
	api, job := sized("api-1", "a", 600), sized("job-1", "o", 600)
	const short = "no remaining node has room for pod shop/api-1 (600m of CPU and 200 MiB)"
	type nodes = []kube.Node
	type pods = []kube.Pod
	for name, test := range map[string]struct {
		nodes nodes
		pods  pods
		want  string
	}{
		"it fits":                      {nodes{b}, pods{api, sized("web-1", "b", 400)}, ""},
		"only the totals fit":          {nodes{b, c}, pods{api, sized("web-1", "b", 500), sized("web-2", "c", 500)}, short},
		"the largest goes first":       {nodes{b, c}, pods{sized("a-1", "a", 300), sized("a-2", "a", 300), sized("z-1", "a", 900)}, ""},
		"each has its own selector":    {nodes{ssd, c}, pods{api, sized("db-1", "a", 600, wantsSSD)}, ""},
		"no node has the label":        {nodes{b}, pods{with(api, wantsSSD)}, short},
		"someone's cordon":             {nodes{cordon("b", "")}, pods{with(api, tolerates)}, short},
		"our cordon is to be lifted":   {nodes{cordon("b", ours)}, pods{api}, ""},
		"not Ready":                    {nodes{with(b, func(n *kube.Node) { n.Ready = false })}, pods{api}, short},
		"the autoscaler is taking it":  {nodes{with(b, func(n *kube.Node) { n.Leaving = true })}, pods{api}, short},
		"its instance is ending":       {nodes{node("ending")}, pods{api}, short},
		"an unscheduled pod is first":  {nodes{b}, pods{api, sized("web-1", "", 500)}, short},
		"or fits nowhere anyway":       {nodes{b}, pods{api, sized("web-1", "", 5000)}, ""},
		"another drain is first":       {nodes{b, others}, pods{api, sized("job-1", "o", 500)}, short},
		"someone's cordon moves none":  {nodes{b, cordon("o", "")}, pods{api, job}, ""},
		"another drain can't use ours": {nodes{others}, pods{with(job, wantsSSD)}, ""},
		"another drain needs ours": {
			nodes{others}, pods{job},
			"no remaining node has room for pod shop/job-1 (600m of CPU and 200 MiB), which another group's drain is moving",
		},
		"a terminating pod is replaced": {nil, pods{with(api, ending)}, ""},
		"a StatefulSet's is not yet":    {nil, pods{sized("api-1", "a", 600, ending, stateful)}, short},
		"a GPU is free":                 {nodes{gpu}, pods{with(api, wantsGPU)}, ""},
		"the GPU is taken": {
			nodes{gpu, c}, pods{with(api, wantsGPU), sized("ml-1", "b", 1, wantsGPU)},
			"no remaining node has room for pod shop/api-1 (1 nvidia.com/gpu, 600m of CPU and 200 MiB)",
		},
	} {
		s := newScope(ours, machine.Order{Instances: []string{"i-a"}, CheckRoom: true})
		s.leaving = []string{"i-ending"}
		inspector := newInspector(s, append(test.nodes, cordon("a", ours)), nil)
		for _, pod := range test.pods {
			inspector.add(pod)
		}
		same(t, name, inspector.inspection().NoRoom, test.want)
	}
}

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

func TestTheSlowestBudget(t *testing.T) {
	took := func(seconds ...int) (pods []kube.Pod) {
		for _, s := range seconds {
			pods = append(pods, kube.Pod{Startup: new(time.Duration(s) * time.Second), Grace: time.Minute})
		}
		return pods
	}
	crowded := took(slices.Repeat([]int{120}, 9)...)
	for i, name := range "aaaabbcde" {
		crowded[i].Node = string(name)
	}
	stateful := []kube.Pod{with(took(20)[0], func(p *kube.Pod) { p.Controller.Kind = "StatefulSet" })}
	for name, test := range map[string]struct {
		pods []kube.Pod
		want group.BudgetTime
	}{
		"no times":                 {make([]kube.Pod, 3), group.BudgetTime{Name: "tested", Pods: 3, AtOnce: 2, Seconds: 35}},
		"one pod flapped":          {took(900, 60), group.BudgetTime{Name: "tested", Pods: 2, AtOnce: 2, Seconds: 65}},
		"a StatefulSet ends first": {stateful, group.BudgetTime{Name: "tested", Pods: 1, AtOnce: 2, Seconds: 85}},
		"the fullest nodes count":  {crowded, group.BudgetTime{Name: "tested", Pods: 9, AtOnce: 2, Seconds: 125, Nodes: 2}},
		"one node is too slow":     {took(500), group.BudgetTime{Name: "tested", Pods: 1, AtOnce: 2, Seconds: 505, Nodes: 1}},
		"more turns take longer":   {took(40, 40), group.BudgetTime{Name: "other", Pods: 4, AtOnce: 1, Seconds: 15}},
	} {
		times, tested, other := budgetTimes{}, &kube.Budget{Name: "tested", AtOnce: 2}, &kube.Budget{Name: "other", AtOnce: 1}
		for _, pod := range test.pods {
			times.add(tested, pod, true)
		}
		for i, pod := range took(10, 10, 10, 10, 10) {
			times.add(other, pod, i > 0)
		}
		same(t, name, times.slowest(), test.want)
	}
}
