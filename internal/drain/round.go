package drain

import (
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/cloud/kube"
	"github.com/nodetend/nodetend/internal/model/group"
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

	room      *room
	workloads *workloads

	queue     []candidate
	remaining int
	// tolerating counts those of the remaining pods that tolerate the cordon.
	tolerating int
	occupied   map[string]bool
	blockers   findings
}

// candidate is a pod to evict.
type candidate struct {
	pod kube.PodID
	// budget must grant the eviction, if it is set.
	budget *kube.Budget
	// workloads are set for a Ready pod that has no budget, and so is held to a third of its workload.
	workloads []*workload
	// partOf are the pod's workloads, with or without a budget.
	partOf []*workload
	// last is set for a pod that tolerates the cordon.
	last bool
}

func (c candidate) take() {
	for _, w := range c.workloads {
		w.taken++
	}
}

func newRound(s scope, nodes []kube.Node, budgets kube.Budgets, now time.Time) *round {
	r := &round{
		scope: s, nodes: map[string]kube.Node{}, budgets: budgets, now: now,
		room: newRoom(s, nodes), workloads: newWorkloads(s), occupied: map[string]bool{},
	}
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

// addAny takes a pod from a list of the whole cluster's.
func (r *round) addAny(pod kube.Pod) {
	r.room.add(pod)
	r.workloads.add(pod)
	r.add(pod)
}

// add counts a pod, if it has to leave one of the nodes.
func (r *round) add(pod kube.Pod) {
	node, chosen := r.nodes[pod.Node]
	lost := !node.Ready && pod.Terminating() && r.now.Sub(pod.GraceEnds) > lostAfter
	if !chosen || pod.Stays || lost {
		return
	}
	tolerates := pod.Placement.ToleratesCordon()
	switch {
	case tolerates && r.sinceBatchBegan(pod.Created):
		return // It may be the successor of one that was evicted, and so may its own successor be.
	case r.later[node.Instance]:
		r.occupied[node.Instance] = true
		return
	case tolerates:
		r.tolerating++
	}
	r.remaining++
	c := candidate{pod: pod.ID, last: tolerates}
	if !pod.Bare {
		c.partOf = r.workloads.of(pod)
	}
	r.predictEviction(node, pod, c)
}

// predictEviction works out the Eviction API's answer for a pod, so that no call is spent on a sure refusal.
func (r *round) predictEviction(node kube.Node, pod kube.Pod, c candidate) {
	switch over := r.budgets.Over(pod); {
	case node.Unidentified:
		r.blockers.add(lasting, "node "+node.Name+" has no provider ID, so it may be one of those to be removed", pod.ID)
	case pod.Terminating():
		r.blockers.add(passing, stillTerminating, pod.ID)
	case r.pinned(pod) != "":
		r.blockers.add(lasting, "a pod that "+r.pinned(pod)+" is never evicted", pod.ID)
	case len(over) == 0 && pod.Ready && !r.order.MayStrand:
		c.workloads = c.partOf
		r.queue = append(r.queue, c)
	case pod.Pending, len(over) == 0, len(over) == 1 && !pod.Ready && over[0].FreesUnready:
		r.queue = append(r.queue, c)
	case len(over) > 1:
		r.blockers.add(lasting, overlap(over), pod.ID)
	case over[0].Never != "":
		r.blockers.add(lasting, neverAllows(over[0]), pod.ID)
	default:
		c.budget = over[0]
		r.queue = append(r.queue, c)
	}
}

// namespaces hold the workloads whose pods must be counted.
func (r *round) namespaces() map[string]bool {
	namespaces := namespacesOf(r.followed())
	for _, c := range r.queue {
		if len(c.workloads) > 0 && !r.order.HoldEvictions {
			namespaces[c.pod.Namespace] = true
		}
	}
	return namespaces
}

// run evicts as many of the pods as the budgets and the time allow.
func (r *round) run(evict func(kube.PodID) (kube.Eviction, error)) (group.Drainage, error) {
	d := group.Drainage{Remaining: r.remaining, NoRoom: r.room.shortage(), Occupied: slices.Sorted(maps.Keys(r.occupied))}
	spent := map[*kube.Budget]int{}
	for _, c := range r.queue {
		if level, why := r.holds(c, d.NoRoom != "", spent[c.budget]); why != "" {
			r.blockers.add(level, why, c.pod)
			continue
		}
		switch answer, err := evict(c.pod); {
		case errors.Is(err, kube.ErrOutOfTime):
			r.blockers.add(passing, "left for the next round", c.pod)
		case err != nil:
			return group.Drainage{}, err
		case answer.Gone:
			d.Remaining--
			c.take() // It was counted as Ready.
		case answer.Refusal == "":
			d.Evicted++
			spent[c.budget]++
			c.take()
			r.blockers.add(passing, stillTerminating, c.pod)
		default:
			r.blockers.add(holding, refusal(c.budget, answer.Refusal), c.pod)
			if c.budget != nil && answer.ByBudget {
				spent[c.budget] = c.budget.Allowed // Someone else has used it since it was read.
			}
		}
	}
	d.Unready = r.workloads.unready(&r.blockers)
	d.Blockers = r.blockers.sentences()
	return d, nil
}

// holds says why a pod is not evicted now, given what this round has spent of its budget.
func (r *round) holds(c candidate, noRoom bool, spent int) (severity, string) {
	switch {
	case noRoom:
		return holding, "not evicted while the cluster is short of room"
	case r.order.HoldEvictions:
		return passing, "not evicted until the node has left its load balancers"
	case c.last && r.remaining > r.tolerating:
		return passing, "a pod that tolerates the cordon is evicted last"
	case c.budget != nil && spent >= c.budget.Allowed:
		return holding, "budget " + c.budget.Name + " allows no more evictions for now"
	}
	for _, w := range c.partOf {
		if w.short {
			return holding, "not evicted while " + w.name + " lacks pods"
		}
	}
	for _, w := range c.workloads {
		if why := w.holds(); why != "" {
			return holding, why
		}
	}
	return passing, ""
}
