package group

import (
	"fmt"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/text/phrase"
)

// Resources are what pods request, or what a node has left for them.
type Resources struct {
	MilliCPU  int64 `json:"cpu,omitempty"`
	MemoryMiB int64 `json:"memory,omitempty"`
	Pods      int64 `json:"pods,omitempty"`
}

// Plus adds two amounts.
func (r Resources) Plus(other Resources) Resources {
	return Resources{r.MilliCPU + other.MilliCPU, r.MemoryMiB + other.MemoryMiB, r.Pods + other.Pods}
}

func (r Resources) String() string {
	return fmt.Sprintf("%s, %dm of CPU and %d MiB", phrase.Count(int(r.Pods), "pod"), r.MilliCPU, r.MemoryMiB)
}

// Cost is the worst that a node's drain would do to its pods. The values are in order, and travel in payloads.
type Cost int

// The costs.
const (
	Harmless  Cost = iota
	LosesData      // A pod has an emptyDir.
	LosesRun       // A pod runs to completion.
	Waits          // A budget has no eviction to give until more of its pods are Ready.
	Outage         // A workload's last Ready pod must move, or an operator must switch over.
	Refusal        // A budget lets a pod go only if someone changes it.
)

// NodeFacts is what Kubernetes says of one instance.
type NodeFacts struct {
	Instance string `json:"id"`
	Ready    bool   `json:"ready,omitempty"`
	// Cordoned is set if someone else has cordoned the node.
	Cordoned bool `json:"cordoned,omitempty"`
	Cost     Cost `json:"cost,omitempty"`
	// Held names a pod that must not be evicted, if the node has one.
	Held string `json:"held,omitempty"`
	// ScaleDownDisabled is set if the node has Cluster Autoscaler's annotation of that name, or Karpenter's do-not-disrupt.
	ScaleDownDisabled bool `json:"noScaleDown,omitempty"`
	// Moving is the sum over the pods that a drain would evict.
	Moving Resources `json:"moving,omitzero"`
}

// MustStay says why the node must not be removed, or "".
func (n NodeFacts) MustStay() string {
	if n.ScaleDownDisabled {
		return "it has the scale-down-disabled or do-not-disrupt annotation"
	}
	return n.Held
}

// The node labels that a change of nodes can alter.
const (
	NodegroupLabel    = "eks.amazonaws.com/nodegroup"
	InstanceTypeLabel = "node.kubernetes.io/instance-type"
	ArchitectureLabel = "kubernetes.io/arch"
	CapacityTypeLabel = "eks.amazonaws.com/capacityType"
)

// MostInspected is how many nodes an Inspection is sure to hold within a payload's 256 KiB.
const MostInspected = 600

// Inspection is the cluster's view of some instances, as plain data.
type Inspection struct {
	// Nodes has no entry for an instance that has not joined the cluster.
	Nodes []NodeFacts `json:"nodes,omitempty"`
	// Obstacles name each budget over these nodes' pods that allows no eviction and is no operator's, each of their
	// pods that is under two budgets, and each that could not run on the new nodes.
	Obstacles []string `json:"obstacles,omitempty"`
	// Harms name what only EKS's drain can't cope with: a pod that it would end for good, and a budget that is too slow for it.
	Harms []string `json:"harms,omitempty"`
	// Short answers CheckOwners. It names the workloads on these nodes that have fewer pods than their owners want. They are Obstacles too.
	Short []string `json:"short,omitempty"`
	// Holding names what keeps these nodes' pods in place at the moment, and may pass by itself.
	Holding []string `json:"holding,omitempty"`
	// Cordoned are the nodes that nodetend has cordoned for this group.
	Cordoned []string `json:"cordoned,omitempty"`

	// NoRoom answers CheckRoom. It names a pod that would fit nowhere else, or is empty.
	NoRoom string `json:"noRoom,omitempty"`
	// Stuck goes with NoRoom. It lists those of the order's instances and alternatives that can't go, or that the search had no time for.
	Stuck []string `json:"stuck,omitempty"`
	// Workloads are those with a Ready pod on these nodes, up to MostWorkloads.
	Workloads []Workload `json:"workloads,omitempty"`
	// Footprint is what a drain of these nodes disturbs.
	Footprint Footprint `json:"footprint,omitzero"`
	// Unready counts the pods that the order's workloads are still waiting for, and Waiting names them.
	Unready int      `json:"unready,omitempty"`
	Waiting []string `json:"waiting,omitempty"`

	// Slowest is the budget that lets the fewest of these nodes be drained at once, or else takes the longest.
	Slowest BudgetTime `json:"slowest,omitzero"`
	// Unbudgeted names a workload of several replicas that has a pod on these nodes and no budget, if there is one.
	Unbudgeted string `json:"unbudgeted,omitempty"`
	// Narrowest is the one of those whose Ready pods are all on the fewest of these nodes, if that is more than one.
	Narrowest Spread `json:"narrowest,omitzero"`
}

// Spread is how many nodes a workload runs on.
type Spread struct {
	Workload string `json:"workload"`
	Nodes    int    `json:"nodes"`
}

// BudgetTime is how quickly a budget lets pods move.
type BudgetTime struct {
	Name string `json:"name"`
	// Pods are its pods on the nodes, of which it allows AtOnce to be down when all are healthy.
	Pods   int `json:"pods"`
	AtOnce int `json:"atOnce"`
	// Seconds is how long a pod takes from its eviction until its successor is Ready, judged by the present pods.
	Seconds int `json:"seconds"`
	// Nodes is how many nodes it lets go within BatchTime, whichever they are. It is at least 1, or 0 if it lets all go.
	Nodes int `json:"nodes,omitempty"`
}

// EvictionTime is how long EKS gives a node's pods to leave.
// https://docs.aws.amazon.com/eks/latest/userguide/managed-node-update-behavior.html
const EvictionTime = 15 * time.Minute

// BatchTime is half of that, since pods start more slowly on new nodes.
const BatchTime = EvictionTime / 2

// For is how long the budget takes to let a number of its pods move.
func (b BudgetTime) For(pods int) time.Duration {
	atOnce := max(b.AtOnce, 1)
	return time.Duration((pods+atOnce-1)/atOnce*b.Seconds) * time.Second
}

// Node is what is known of one instance. One that has not joined is empty and not Ready.
func (i Inspection) Node(id string) NodeFacts {
	if at := slices.IndexFunc(i.Nodes, func(n NodeFacts) bool { return n.Instance == id }); at >= 0 {
		return i.Nodes[at]
	}
	return NodeFacts{Instance: id}
}

// Drainage is how the chosen nodes stand after one round of evictions.
type Drainage struct {
	// Remaining counts the pods that have yet to leave, terminating ones too. It leaves out the nodes of later batches.
	Remaining int `json:"remaining"`
	// Evicted counts this round's evictions.
	Evicted int `json:"evicted,omitempty"`
	// Blockers name the pods that are still there, with the budgets that hold them.
	Blockers []string `json:"blockers,omitempty"`
	// Occupied are the nodes that still have pods to evict, in this batch or a later one.
	Occupied []string `json:"occupied,omitempty"`
	// Filled are those of the order's IfEmpty that have such a pod after all.
	Filled []string `json:"filled,omitempty"`
	// Ending is set while a pod is terminating within its grace period.
	Ending bool `json:"ending,omitempty"`
	// Attached counts the volumes that the nodes still have.
	Attached int `json:"attached,omitempty"`
	// Detaching are the nodes that have those, and Awaited names the pods that keep a node. Both answer an order for a standby.
	Detaching []string `json:"detaching,omitempty"`
	Awaited   []string `json:"awaited,omitempty"`
	// Tight answers CheckRoom. It says that some pod only just has room, so the next round must look again.
	Tight bool `json:"tight,omitempty"`
	// Unready and NoRoom are as in an Inspection. Blockers name the unready pods too.
	Unready int    `json:"unready,omitempty"`
	NoRoom  string `json:"noRoom,omitempty"`
}
