// Package kubernetes simulates the clusters' control planes: nodes, pods, a
// scheduler, disruption budgets, and the part of the API that a drain uses.
package kubernetes

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/nodetend/nodetend/internal/sim/engine"
)

// PodsPerNode is the most pods that any node takes.
const PodsPerNode = 30

// Cluster Autoscaler's annotations, for nodes and for pods.
const (
	scaleDownDisabled = "cluster-autoscaler.kubernetes.io/scale-down-disabled"
	SafeToEvict       = "cluster-autoscaler.kubernetes.io/safe-to-evict"
)

// DoNotDisrupt is Karpenter's annotation for pods.
const DoNotDisrupt = "karpenter.sh/do-not-disrupt"

// Access is what becomes of a call to a cluster's API.
type Access string

// The kinds of access.
const (
	Granted      Access = "granted"
	Unreachable  Access = "unreachable"  // the endpoint drops packets
	Unauthorized Access = "unauthorized" // the caller's role has no access entry
	Forbidden    Access = "forbidden"    // the RBAC manifest is not applied
)

// Cluster is one control plane.
type Cluster struct {
	Access Access
	// OnPods, if set, is called after a pod of the workload becomes Ready, stops being so, or is gone.
	OnPods func(*Workload)
	// OnEviction, if set, is called before a Ready pod is evicted from the node that it was placed on at a time.
	OnEviction func(w *Workload, n *Node, placed time.Time)

	engine    *engine.Engine
	rbac      policy
	nodes     []*Node // oldest first
	workloads []*Workload
	unplaced  []*Pod
	placing   bool // the scheduler is about to run
	revision  int  // the latest resourceVersion
}

// Resources is an amount of what pods request.
type Resources struct{ MilliCPU, MemoryMiB int64 }

// Party is who cordoned or marked a node.
type Party string

// The parties.
const (
	Client  Party = "client" // a caller of the API
	EKS     Party = "eks"
	Someone Party = "someone"
)

// Node is a machine in a cluster. Change it through its methods once it has joined.
type Node struct {
	Name, ProviderID string
	// Pool ties the node to the workloads that start on it, and to its DaemonSets.
	Pool        string
	Labels      map[string]string
	Taints      []corev1.Taint
	Allocatable Resources
	// CordonedBy is empty while the node is schedulable.
	CordonedBy Party

	cluster     *Cluster
	annotations map[string]string
	markedBy    Party // who disabled scale-down
	pods        []*Pod
	stopped     bool
	revision    int
	// excludedAt is when the node was taken out of the load balancers, and zero while it is in them.
	excludedAt time.Time
}

// Join adds a node that is Ready.
func (c *Cluster) Join(n *Node) {
	n.cluster, n.annotations = c, map[string]string{}
	if n.Labels == nil {
		n.Labels = map[string]string{}
	}
	n.followExclusion()
	n.touch()
	c.nodes = append(c.nodes, n)
	for _, w := range c.workloads {
		if w.Controller == DaemonSet && w.Pool == n.Pool {
			w.newPod().start(n)
		}
	}
	c.placeSoon()
}

func (n *Node) touch() {
	n.cluster.revision++
	n.revision = n.cluster.revision
}

// Cordon makes the node unschedulable. One that is so already stays its first cordoner's.
func (n *Node) Cordon(by Party) {
	if n.CordonedBy == "" {
		n.CordonedBy = by
		n.touch()
	}
}

// Uncordon makes the node schedulable.
func (n *Node) Uncordon() {
	n.CordonedBy = ""
	n.touch()
	n.cluster.placeSoon()
}

// DisableScaleDown gives the node Cluster Autoscaler's annotation.
func (n *Node) DisableScaleDown(by Party) {
	n.annotations[scaleDownDisabled], n.markedBy = "true", by
	n.touch()
}

// EnableScaleDown removes the annotation, if that party was the last to give it.
func (n *Node) EnableScaleDown(by Party) {
	if n.markedBy == by {
		delete(n.annotations, scaleDownDisabled)
		n.markedBy = ""
		n.touch()
	}
}

// ScaleDownDisabled reports whether the node has the annotation.
func (n *Node) ScaleDownDisabled() bool { return n.annotations[scaleDownDisabled] == "true" }

// Pinned reports whether a pool has a node that Cluster Autoscaler would never remove. EKS's mark ends with its update.
func (c *Cluster) Pinned(pool string) bool {
	return slices.ContainsFunc(c.nodes, func(n *Node) bool {
		return n.Pool == pool && (n.ScaleDownDisabled() && n.markedBy != EKS || slices.ContainsFunc(n.pods, (*Pod).pins))
	})
}

// Node returns the node of that name, or nil.
func (c *Cluster) Node(name string) *Node {
	at := slices.IndexFunc(c.nodes, func(n *Node) bool { return n.Name == name })
	if at < 0 {
		return nil
	}
	return c.nodes[at]
}

// SchedulableBeside reports whether any node but these takes pods.
func (c *Cluster) SchedulableBeside(leaving []*Node) bool {
	return slices.ContainsFunc(c.nodes, func(n *Node) bool { return !n.stopped && n.CordonedBy == "" && !slices.Contains(leaving, n) })
}

// Evictable counts the pods that a drain has yet to move.
func (n *Node) Evictable() int {
	return count(n.pods, func(p *Pod) bool { return p.movable() && !p.terminating() })
}

// Empty reports whether every pod that a drain moves is gone, grace period and all.
func (n *Node) Empty() bool { return !slices.ContainsFunc(n.pods, (*Pod).movable) }

// Marked names the workload of each marked pod that runs on the node.
func (n *Node) Marked() (workloads []string) {
	for _, p := range n.pods {
		if p.marked() && !p.terminating() {
			workloads = append(workloads, p.workload.Name)
		}
	}
	return workloads
}

// Held reports whether the node has a pod that a drain may not evict, or that could not run elsewhere.
func (n *Node) Held() bool {
	others := without(slices.Clone(n.cluster.nodes), n)
	return slices.ContainsFunc(n.pods, func(p *Pod) bool {
		w := p.workload
		stuck := p.pins() || len(w.Budgets) > 1 || w.overdrawn() || w.refusing || w.bestOf(others) == nil
		return p.movable() && stuck
	})
}

// Stop shuts the machine down, and its pods with it. It returns the workloads whose budgets that breaks.
func (n *Node) Stop() (broken []*Workload) {
	n.stopped = true
	n.touch()
	for _, p := range slices.Clone(n.pods) {
		p.leaveBalancer()
		if p.ready && p.workload.overdrawn() && !slices.Contains(broken, p.workload) {
			broken = append(broken, p.workload)
		}
		p.remove()
	}
	return broken
}

// unreachableFor is how long a pod tolerates a node that does not answer.
// https://kubernetes.io/docs/concepts/scheduling-eviction/taint-and-toleration/#taint-based-evictions
const unreachableFor = 5 * time.Minute

// LoseKubelet makes the node NotReady for good, although its instance runs on. Its pods are deleted in time,
// and then stay terminating, since no kubelet confirms their end.
func (n *Node) LoseKubelet() {
	n.stopped = true
	n.touch()
	for _, p := range n.pods {
		p.setReady(false)
		n.cluster.engine.After(unreachableFor, func() {
			if p.movable() && !p.gone && !p.terminating() {
				p.terminate()
			}
		})
	}
}

// Leave deletes a node that has stopped.
func (n *Node) Leave() { n.cluster.nodes = without(n.cluster.nodes, n) }

// drainInterval is how often a drain tries the evictions that were refused.
const drainInterval = 5 * time.Second

// Drain is EKS's drain: it cordons the node and evicts within the budgets. It
// calls done once the node is empty, and gives up when wanted no longer holds.
func (n *Node) Drain(wanted func() bool, done func()) {
	n.Cordon(EKS)
	var round func()
	round = func() {
		if !wanted() {
			return
		}
		for _, p := range slices.Clone(n.pods) {
			if p.movable() {
				_ = p.evict() // a refused eviction is tried again in the next round
			}
		}
		if n.Empty() {
			done()
		} else {
			n.cluster.engine.After(drainInterval, round)
		}
	}
	n.cluster.engine.After(0, round)
}

func count[T any](items []T, match func(T) bool) int {
	n := 0
	for _, item := range items {
		if match(item) {
			n++
		}
	}
	return n
}

func without[T comparable](items []T, item T) []T {
	return slices.DeleteFunc(items, func(other T) bool { return other == item })
}
