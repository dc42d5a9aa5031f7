package drain

import (
	"cmp"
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
	// ending are the terminating pods that are still waited for, and inGrace says that one is within its grace period.
	ending  map[kube.PodID]bool
	inGrace bool
	// tolerating counts those of the remaining pods that tolerate the cordon.
	tolerating int
	// occupied counts the pods that have yet to leave each instance.
	occupied map[string]int
	filled   map[string]bool
	blockers findings
	// awaited are the pods that keep their nodes until they end.
	awaited findings

	// These are set by checkRoom.
	noRoom        string
	tight, yields bool
}

// candidate is a pod to evict.
type candidate struct {
	pod      kube.PodID
	instance string
	requests group.Resources
	// budget must grant the eviction, if it is set. overlapping budgets never do.
	budget      *kube.Budget
	overlapping []*kube.Budget
	// workloads are set for a Ready pod that has no budget, and so is held to a third of its workload.
	workloads []*workload
	// partOf are the pod's workloads, with or without a budget.
	partOf []*workload
	// last is set for a pod that tolerates the cordon.
	last bool
	// after is the pod that must get its room first, if there is one.
	after *mover
	// stranded is set for a pod that has no room.
	stranded bool
}

func (c candidate) take() {
	for _, w := range c.workloads {
		w.taken++
	}
}

func newRound(s scope, nodes []kube.Node, budgets kube.Budgets, now time.Time) *round {
	r := &round{
		scope: s, nodes: map[string]kube.Node{}, budgets: budgets, now: now,
		room: newRoom(s, nodes, budgets), workloads: newWorkloads(s), occupied: map[string]int{},
		ending: map[kube.PodID]bool{}, filled: map[string]bool{},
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
	r.count(pod)
	r.add(pod)
}

// count adds a pod to its workload, wherever it runs.
func (r *round) count(pod kube.Pod) {
	r.workloads.add(pod)
	const startsWithin = 2 * time.Minute
	if replaced(pod) && !pod.Ready && r.now.Sub(pod.Created) < startsWithin {
		for _, w := range r.workloads.of(pod) {
			w.starting = true
		}
	}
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
	case r.awaits(pod):
		r.occupied[cmp.Or(node.Instance, node.Name)]++
		r.awaited.add(passing, "a pod that "+r.pinned(pod)+" is never evicted", pod.ID)
		return
	case tolerates && r.sinceBatchBegan(pod.Created):
		return // It may be the successor of one that was evicted, and so may its own successor be.
	case r.later[node.Instance]:
		r.occupied[node.Instance]++
		return
	case slices.Contains(r.order.IfEmpty, node.Instance) && !pod.Terminating():
		r.occupied[node.Instance]++
		r.filled[node.Instance] = true
		return
	case tolerates:
		r.tolerating++
	}
	r.remaining++
	instance := cmp.Or(node.Instance, node.Name)
	r.occupied[instance]++
	c := candidate{pod: pod.ID, instance: instance, requests: pod.Requests, last: tolerates}
	if replaced(pod) {
		c.partOf = r.workloads.of(pod)
	}
	r.predictEviction(node, pod, c)
}

// predictEviction works out the Eviction API's answer for a pod, so that few calls are spent on refusals.
func (r *round) predictEviction(node kube.Node, pod kube.Pod, c candidate) {
	switch over := r.budgets.Over(pod); {
	case node.Unidentified:
		r.blockers.add(lasting, "node "+node.Name+" has no provider ID, so it may be one of those to be removed", pod.ID)
	case pod.Terminating():
		r.blockers.add(passing, stillTerminating, pod.ID)
		r.ending[pod.ID], r.inGrace = true, r.inGrace || r.now.Before(pod.GraceEnds)
	case r.pinned(pod) != "":
		r.blockers.add(lasting, "a pod that "+r.pinned(pod)+" is never evicted", pod.ID)
	case len(over) == 0 && pod.Ready:
		c.workloads = c.partOf
		r.queue = append(r.queue, c)
	case pod.Pending, len(over) == 0, len(over) == 1 && !pod.Ready && over[0].FreesUnready:
		r.queue = append(r.queue, c)
	case len(over) > 1:
		c.overlapping = over
		r.queue = append(r.queue, c)
	default:
		c.budget = over[0]
		r.queue = append(r.queue, c)
	}
}

// namespaces hold the workloads whose pods must be counted.
func (r *round) namespaces() map[string]bool {
	namespaces := namespacesOf(r.order.Workloads)
	for _, c := range r.queue {
		if len(c.workloads) > 0 && !r.order.HoldEvictions {
			namespaces[c.pod.Namespace] = true
		}
	}
	return namespaces
}

// run evicts as many of the pods as the budgets and the time allow.
func (r *round) run(evict func(kube.PodID) (kube.Eviction, error)) (group.Drainage, error) {
	d := group.Drainage{NoRoom: r.noRoom, Tight: r.tight, Ending: r.inGrace, Filled: slices.Sorted(maps.Keys(r.filled))}
	spent := map[*kube.Budget]int{}
	for _, c := range r.queue {
		if level, why := r.holds(c, spent[c.budget]); why != "" {
			r.stays(c, level, why)
			continue
		}
		switch answer, err := evict(c.pod); {
		case errors.Is(err, kube.ErrOutOfTime):
			r.blockers.add(passing, "left for the next round", c.pod)
		case err != nil:
			return group.Drainage{}, err
		case answer.Gone:
			r.forget(c)
			c.take() // It was counted as Ready.
		case answer.Refusal == "":
			d.Evicted++
			spent[c.budget]++
			c.take()
			r.blockers.add(passing, stillTerminating, c.pod)
		case c.budget != nil && c.budget.Never != "" && answer.ByBudget:
			r.stays(c, lasting, neverAllows(c.budget))
		default:
			r.stays(c, holding, refusal(c.budget, answer.Refusal))
			if c.budget != nil && answer.ByBudget {
				spent[c.budget] = c.budget.Allowed // Someone else has used it since it was read.
			}
		}
	}
	d.Remaining, d.Occupied = r.remaining, slices.Sorted(maps.Keys(r.occupied))
	d.Unready = r.workloads.unready(&r.blockers)
	d.Attached, d.Detaching = r.attached()
	d.Blockers, d.Awaited = r.blockers.sentences(), r.awaited.sentences()
	return d, nil
}

// stays notes why a pod is not evicted. If budgets yield, one that they keep goes with its node.
func (r *round) stays(c candidate, level severity, why string) {
	budgeted := c.budget != nil || len(c.overlapping) > 0
	if r.yields && budgeted && !r.order.HoldEvictions {
		r.forget(c)
		return
	}
	r.blockers.add(level, why, c.pod)
}

func (r *round) forget(c candidate) {
	r.remaining--
	if c.last {
		r.tolerating--
	}
	r.occupied[c.instance]--
	if r.occupied[c.instance] == 0 {
		delete(r.occupied, c.instance)
	}
}

// attached counts the volumes that can still detach in good order. Those of a dead node can't, nor those of a pod that goes with its node.
// A standby's nodes go one by one, so for those it names the empty ones that have any.
func (r *round) attached() (volumes int, detaching []string) {
	for _, node := range r.nodes {
		keptByPods := r.order.Standby && r.occupied[node.Instance] > 0
		if !node.Ready || r.yields || keptByPods {
			continue
		}
		volumes += node.Volumes
		if r.order.Standby && node.Volumes > 0 {
			detaching = append(detaching, node.Instance)
		}
	}
	slices.Sort(detaching)
	return volumes, detaching
}

// holds says why a pod is not evicted now, given what this round has spent of its budget.
// A budget that allows nothing is asked all the same, since its operator may act on the request.
func (r *round) holds(c candidate, spent int) (severity, string) {
	switch {
	case r.noRoom != "":
		return holding, "not evicted while the cluster is short of room"
	case len(c.overlapping) > 0:
		return lasting, overlap(c.overlapping)
	case r.order.HoldEvictions:
		return passing, "not evicted until the node has left its load balancers"
	case c.after != nil:
		return passing, "room is short, so pod " + c.after.id.String() + " must get a node first"
	case c.last && r.remaining > r.tolerating:
		return passing, "a pod that tolerates the cordon is evicted last"
	case c.budget != nil && c.budget.Never == "" && spent >= c.budget.Allowed:
		return holding, "budget " + c.budget.Name + " allows no more evictions for now"
	}
	for _, w := range c.partOf {
		switch {
		case c.stranded && w.ready < w.expected:
			return holding, "not evicted until the pods of " + w.name + " that have room are Ready"
		case w.short:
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
