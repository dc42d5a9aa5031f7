package drain

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/cloud/kube"
	"github.com/nodetend/nodetend/internal/model/group"
)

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
			times.add(tested, pod, true, false)
		}
		for i, pod := range took(10, 10, 10, 10, 10) {
			times.add(other, pod, i > 0, false)
		}
		same(t, name, times.slowest(), test.want)
	}
}

func TestABudgetThatIsTooSlowForEKS(t *testing.T) {
	for name, test := range map[string]struct {
		nodes           string
		atOnce, minutes int
		anyway, want    bool
	}{
		"one pod waits for nobody":            {"a", 1, 20, false, false},
		"the second node waits for the first": {"ab", 1, 20, false, true},
		"unless evict-anyway names it":        {"ab", 1, 20, true, false},
		"two at once":                         {"ab", 2, 20, false, false},
		"but not three":                       {"abc", 2, 20, false, true},
		"ten minutes each":                    {"abcdef", 1, 10, false, false},
		"and two on a node":                   {"aabbcc", 1, 10, false, true},
		"many quick pods on one node":         {strings.Repeat("a", 16), 1, 1, false, true},
	} {
		times, budget := budgetTimes{}, &kube.Budget{Name: "kafka", AtOnce: test.atOnce}
		for _, node := range test.nodes {
			pod := kube.Pod{Node: string(node), Startup: new(time.Duration(test.minutes) * time.Minute), Grace: 7 * 24 * time.Hour}
			times.add(budget, with(pod, stateful), true, test.anyway)
		}
		var harms findings
		times.tooSlow(&harms)
		same(t, name, len(harms.sentences()) > 0, test.want)
	}
}
