package drain

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/nodetend/nodetend/internal/cloud/kube"
	"github.com/nodetend/nodetend/internal/group"
	"github.com/nodetend/nodetend/internal/prose"
)

// census adds up a cluster's pods as they go by, and keeps none of them.
type census struct {
	scope
	nodes   []kube.Node
	budgets kube.Budgets

	used       map[string]group.Resources  // by node
	listed     map[string]*group.NodeFacts // by node
	placements map[string]kube.Placement   // of the pods that would move
	strands    map[string]bool             // by placement
	obstacles  findings
}

func newCensus(s scope, nodes []kube.Node, budgets kube.Budgets) *census {
	c := &census{
		scope: s, nodes: nodes, budgets: budgets,
		used: map[string]group.Resources{}, listed: map[string]*group.NodeFacts{}, placements: map[string]kube.Placement{},
		strands: map[string]bool{},
	}
	for _, node := range nodes {
		if !s.lists(node) {
			continue
		}
		c.listed[node.Name] = &group.NodeFacts{Instance: node.Instance, Ready: node.Ready, ScaleDownDisabled: node.ScaleDownDisabled}
	}
	return c
}

func (c *census) add(pod kube.Pod) {
	c.used[pod.Node] = c.used[pod.Node].Plus(pod.Requests)
	facts := c.listed[pod.Node]
	if facts == nil || pod.Stays || pod.Terminating() {
		return
	}
	facts.Moving, facts.Largest = facts.Moving.Plus(pod.Requests), most(facts.Largest, pod.Requests)
	c.placements[pod.Placement.Key()] = pod.Placement
	if c.stranded(pod) {
		labels := prose.List(slices.Sorted(maps.Keys(c.newLabels)))
		c.obstacles.add(lasting, "the new nodes get another "+labels+" label, which a node selector or affinity rules out", pod.ID)
	}
	if pinned := c.pinned(pod); facts.Held == "" && pinned != "" {
		const longest = 72 // there may be one for each of group.MostInspected nodes
		facts.Held = fmt.Sprintf("pod %s %s", clip(pod.ID.String(), longest), pinned)
	}

	over := c.budgets.Over(pod)
	for _, budget := range over {
		if budget.Never != "" {
			c.obstacles.add(lasting, neverAllows(budget), pod.ID)
		}
	}
	if len(over) > 1 {
		c.obstacles.add(lasting, overlap(over), pod.ID)
	}
}

// stranded reports whether a pod that suits its node would suit neither that node's successor nor any other.
func (c *census) stranded(pod kube.Pod) bool {
	if len(c.newLabels) == 0 {
		return false
	}
	key := pod.Placement.Key()
	stranded, known := c.strands[key]
	if !known {
		own := c.nodes[slices.IndexFunc(c.nodes, func(n kube.Node) bool { return n.Name == pod.Node })]
		own.Taints = nil // Only the labels change, and a cordon is a taint.
		others := slices.DeleteFunc(slices.Clone(c.nodes), c.lists)
		stranded = pod.Placement.Accepts(own) && !slices.ContainsFunc(append(others, c.successors(own)...), pod.Placement.Accepts)
		c.strands[key] = stranded
	}
	return stranded
}

func (c *census) inspection() group.Inspection {
	found := group.Inspection{Obstacles: c.obstacles.sentences()}
	for _, node := range c.nodes {
		if c.marked(node) {
			found.Cordoned = append(found.Cordoned, cmp.Or(node.Instance, node.Name))
		}
		if facts := c.listed[node.Name]; facts != nil {
			facts.Free = c.free(node)
			found.Nodes = append(found.Nodes, *facts)
		} else if !node.Cordoned && c.suitsAll(node) {
			found.Elsewhere, found.Roomiest = found.Elsewhere.Plus(c.free(node)), most(found.Roomiest, c.free(node))
		}
	}
	slices.SortFunc(found.Nodes, func(a, b group.NodeFacts) int { return cmp.Compare(a.Instance, b.Instance) })
	slices.Sort(found.Cordoned)
	return found
}

// free is the room that a node has for more pods. Our own cordon does not count
// against it, as we lift that from a node that is to stay.
func (c *census) free(node kube.Node) group.Resources {
	all, used := node.Allocatable, c.used[node.Name]
	if !node.Ready || node.Leaving || node.Cordoned && !c.marked(node) || used.Pods >= all.Pods {
		return group.Resources{}
	}
	return group.Resources{
		MilliCPU: max(0, all.MilliCPU-used.MilliCPU), MemoryMiB: max(0, all.MemoryMiB-used.MemoryMiB), Pods: all.Pods - used.Pods,
	}
}

// suitsAll asks for every pod that might move, since nobody knows yet which of them will.
func (c *census) suitsAll(node kube.Node) bool {
	for _, placement := range c.placements {
		if !placement.Accepts(node) {
			return false
		}
	}
	return true
}

func most(a, b group.Resources) group.Resources {
	return group.Resources{MilliCPU: max(a.MilliCPU, b.MilliCPU), MemoryMiB: max(a.MemoryMiB, b.MemoryMiB), Pods: max(a.Pods, b.Pods)}
}
