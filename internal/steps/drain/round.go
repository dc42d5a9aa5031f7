package drain

import (
	"errors"
	"time"

	"github.com/nodetend/nodetend/internal/cloud/kube"
	"github.com/nodetend/nodetend/internal/group"
)

// lostAfter is how long past its grace period a pod on a dead node is waited for.
// With no kubelet to confirm its end, only the node's removal will clear it.
const lostAfter = time.Minute

// round is one pass over the pods of the chosen nodes.
type round struct {
	scope
	nodes   map[string]kube.Node
	budgets kube.Budgets
	now     time.Time

	queue     []candidate
	remaining int
	blockers  findings
}

// candidate is a pod to evict, with the budget that must grant it, if one must.
type candidate struct {
	pod    kube.PodID
	budget *kube.Budget
}

func newRound(s scope, nodes []kube.Node, budgets kube.Budgets, now time.Time) *round {
	r := &round{scope: s, nodes: map[string]kube.Node{}, budgets: budgets, now: now}
	for _, node := range nodes {
		if s.lists(node) {
			r.nodes[node.Name] = node
		}
	}
	// An instance with no node is empty, unless it may be a node that does not say which it is.
	if len(r.nodes) < len(s.instances) {
		for _, node := range nodes {
			if node.Unidentified {
				r.nodes[node.Name] = node
			}
		}
	}
	return r
}

// add foresees the Eviction API's answer for a pod, so that no call is spent on a sure refusal.
func (r *round) add(pod kube.Pod) {
	node, chosen := r.nodes[pod.Node]
	lost := !node.Ready && pod.Terminating() && r.now.Sub(pod.GraceEnds) > lostAfter
	if !chosen || pod.Stays || lost {
		return
	}
	r.remaining++
	switch over := r.budgets.Over(pod); {
	case node.Unidentified:
		r.blockers.add(lasting, "node "+node.Name+" has no provider ID, so it may be one of those to be removed", pod.ID)
	case pod.Terminating():
		r.blockers.add(passing, stillTerminating, pod.ID)
	case r.pinned(pod) != "":
		r.blockers.add(lasting, "a pod that "+r.pinned(pod)+" is never evicted", pod.ID)
	case pod.Pending, len(over) == 0, len(over) == 1 && !pod.Ready && over[0].FreesUnready:
		r.queue = append(r.queue, candidate{pod: pod.ID})
	case len(over) > 1:
		r.blockers.add(lasting, overlap(over), pod.ID)
	case over[0].Never != "":
		r.blockers.add(lasting, neverAllows(over[0]), pod.ID)
	default:
		r.queue = append(r.queue, candidate{pod.ID, over[0]})
	}
}

// run evicts as many of the pods as the budgets and the time allow.
func (r *round) run(evict func(kube.PodID) (kube.Eviction, error)) (group.Drainage, error) {
	evicted, spent := 0, map[*kube.Budget]int{}
	for _, c := range r.queue {
		if c.budget != nil && spent[c.budget] >= c.budget.Allowed {
			r.blockers.add(holding, "budget "+c.budget.Name+" allows no more evictions for now", c.pod)
			continue
		}
		switch answer, err := evict(c.pod); {
		case errors.Is(err, kube.ErrOutOfTime):
			r.blockers.add(passing, "left for the next round", c.pod)
		case err != nil:
			return group.Drainage{}, err
		case answer.Gone:
			r.remaining--
		case answer.Refusal == "":
			evicted++
			spent[c.budget]++
			r.blockers.add(passing, stillTerminating, c.pod)
		default:
			r.blockers.add(holding, refusal(c.budget, answer.Refusal), c.pod)
			if c.budget != nil && answer.ByBudget {
				spent[c.budget] = c.budget.Allowed // someone else has used it since it was read
			}
		}
	}
	return group.Drainage{Remaining: r.remaining, Evicted: evicted, Blockers: r.blockers.sentences()}, nil
}
