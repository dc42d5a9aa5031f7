package drain

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/cloud/kube"
	"github.com/nodetend/nodetend/internal/model/group"
)

const (
	// usualStartup stands in if no pod of a budget shows how long it took to become Ready.
	usualStartup = 30 * time.Second
	// evictionRetry is how long a drain waits before it tries a refused eviction again, as kubectl drain does.
	evictionRetry = 5 * time.Second
	mostStartups  = 99
)

// budgetTimes works out how long each budget would take to let its pods off the order's nodes.
type budgetTimes map[*kube.Budget]*budgetPods

type budgetPods struct {
	moving   map[string]int // by node
	startups []time.Duration
	// grace is the longest that a moving pod can keep its successor from being made.
	grace time.Duration
}

func (b budgetTimes) add(budget *kube.Budget, pod kube.Pod, moving bool) {
	if b[budget] == nil {
		b[budget] = &budgetPods{moving: map[string]int{}}
	}
	pods := b[budget]
	if pod.Startup != nil && len(pods.startups) < mostStartups {
		pods.startups = append(pods.startups, *pod.Startup)
	}
	if moving {
		pods.moving[pod.Node]++
		if pod.Controller.ReplacesLate() {
			pods.grace = max(pods.grace, pod.Grace)
		}
	}
}

// seconds takes the lower median, since a pod that failed a probe later on seems to have started slowly, and none seems too quick.
func (p *budgetPods) seconds() int {
	startup := usualStartup
	if len(p.startups) > 0 {
		slices.Sort(p.startups)
		startup = p.startups[(len(p.startups)-1)/2]
	}
	return int((p.grace + startup + evictionRetry).Seconds())
}

// time takes the fullest nodes first, since EKS picks a batch at random.
func (p *budgetPods) time(budget *kube.Budget) group.BudgetTime {
	t := group.BudgetTime{Name: budget.Name, AtOnce: max(1, budget.AtOnce), Seconds: p.seconds()}
	counts := slices.SortedFunc(maps.Values(p.moving), func(a, b int) int { return b - a })
	for nodes, pods := range counts {
		t.Pods += pods
		if t.Nodes == 0 && t.For(t.Pods) > group.BatchTime {
			t.Nodes = max(nodes, 1)
		}
	}
	return t
}

// slowest leaves out a budget that never allows an eviction, which is an obstacle.
func (b budgetTimes) slowest() group.BudgetTime {
	var times []group.BudgetTime
	for budget, pods := range b {
		if len(pods.moving) > 0 && budget.Never == "" {
			times = append(times, pods.time(budget))
		}
	}
	if len(times) == 0 {
		return group.BudgetTime{}
	}
	return slices.MinFunc(times, func(a, b group.BudgetTime) int {
		return cmp.Or(
			cmp.Compare(cmp.Or(a.Nodes, math.MaxInt), cmp.Or(b.Nodes, math.MaxInt)),
			cmp.Compare(b.For(b.Pods), a.For(a.Pods)), cmp.Compare(a.Name, b.Name))
	})
}
