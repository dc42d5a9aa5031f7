package drain

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/cloud/kube"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/text/phrase"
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
	// anyway is set if evict-anyway names one of the pods.
	anyway bool
}

func (b budgetTimes) add(budget *kube.Budget, pod kube.Pod, moving, anyway bool) {
	if b[budget] == nil {
		b[budget] = &budgetPods{moving: map[string]int{}}
	}
	pods := b[budget]
	pods.anyway = pods.anyway || anyway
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

// quickest is how long a move takes if the old pod ends at once. It takes the lower median, since a pod that failed
// a probe later on seems to have started slowly, and none seems too quick.
func (p *budgetPods) quickest() time.Duration {
	startup := usualStartup
	if len(p.startups) > 0 {
		slices.Sort(p.startups)
		startup = p.startups[(len(p.startups)-1)/2]
	}
	return startup + evictionRetry
}

// likely leaves out a grace period as long as EKS waits. That is a mere ceiling:
// some charts give days to a pod that ends in seconds.
func (p *budgetPods) likely() time.Duration {
	if p.grace >= group.EvictionTime {
		return p.quickest()
	}
	return p.grace + p.quickest()
}

// time takes the fullest nodes first, since EKS picks a batch at random.
func (p *budgetPods) time(budget *kube.Budget) group.BudgetTime {
	t := group.BudgetTime{Name: budget.Name, AtOnce: max(1, budget.AtOnce), Seconds: int((p.grace + p.quickest()).Seconds())}
	for nodes, pods := range p.fullestFirst() {
		t.Pods += pods
		if t.Nodes == 0 && t.For(t.Pods) > group.BatchTime {
			t.Nodes = max(nodes, 1)
		}
	}
	return t
}

func (p *budgetPods) fullestFirst() []int {
	return slices.SortedFunc(maps.Values(p.moving), func(a, b int) int { return b - a })
}

// longestWait plays an update of one node at a time. A node's pods also wait for the successors of the nodes before it.
func (p *budgetPods) longestWait(atOnce int) time.Duration {
	// EKS waits a minute after a node's last eviction before it turns to the next.
	const betweenNodes = time.Minute
	move := p.likely()
	var now, longest time.Duration
	var evictions []time.Duration
	for _, pods := range p.fullestFirst() {
		began := now
		for range pods {
			if len(evictions) >= atOnce {
				now = max(now, evictions[len(evictions)-atOnce]+move)
			}
			evictions = append(evictions, now)
		}
		longest, now = max(longest, now-began), now+betweenNodes
	}
	return longest
}

// tooSlow notes each budget that would fail an update by EKS, however small the batch.
func (b budgetTimes) tooSlow(harms *findings) {
	for budget, pods := range b {
		t := pods.time(budget)
		if budget.Never != "" || pods.anyway || pods.longestWait(t.AtOnce) <= group.EvictionTime {
			continue
		}
		harms.note(lasting, fmt.Sprintf("budget %s lets %s move every %s, and EKS gives up on a node after %s, so widen the budget or "+
			"set strategy=replace", budget.Name, phrase.Count(t.AtOnce, "pod"), phrase.Span(pods.likely()),
			phrase.Span(group.EvictionTime)))
	}
}

// slowest leaves out a budget that allows no eviction, since an operator sets its pace or it is an obstacle.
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
