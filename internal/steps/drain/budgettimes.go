package drain

import (
	"cmp"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/cloud/kube"
	"github.com/nodetend/nodetend/internal/group"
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
	moving   int
	startups []time.Duration
	// grace is the longest that a moving pod can keep its successor from being made.
	grace time.Duration
}

func (b budgetTimes) add(budget *kube.Budget, pod kube.Pod, moving bool) {
	if b[budget] == nil {
		b[budget] = &budgetPods{}
	}
	pods := b[budget]
	if pod.Startup != nil && len(pods.startups) < mostStartups {
		pods.startups = append(pods.startups, *pod.Startup)
	}
	if moving {
		pods.moving++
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

// slowest leaves out a budget that never allows an eviction, which is an obstacle.
func (b budgetTimes) slowest() group.BudgetTime {
	var slowest group.BudgetTime
	longest := 0
	for budget, pods := range b {
		if pods.moving == 0 || budget.Never != "" {
			continue
		}
		t := group.BudgetTime{Name: budget.Name, Pods: pods.moving, AtOnce: max(1, budget.AtOnce), Seconds: pods.seconds()}
		total := (t.Pods + t.AtOnce - 1) / t.AtOnce * t.Seconds
		if cmp.Or(cmp.Compare(total, longest), cmp.Compare(slowest.Name, t.Name)) > 0 {
			slowest, longest = t, total
		}
	}
	return slowest
}
