package kubernetes

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// placeSoon runs the scheduler as work of its own, so that it sees all the nodes that go at one instant.
func (c *Cluster) placeSoon() {
	if c.placing || len(c.unplaced) == 0 {
		return
	}
	c.placing = true
	c.engine.After(0, func() {
		c.placing = false
		stuck := map[*Workload]bool{}
		c.unplaced = slices.DeleteFunc(c.unplaced, func(p *Pod) bool {
			if stuck[p.workload] {
				return false
			}
			n := p.workload.bestOf(c.nodes)
			if n != nil {
				p.start(n)
			}
			stuck[p.workload] = n == nil
			return n != nil
		})
	})
}

// CouldEmpty reports whether the other nodes have room for the pods of the nodes with a label.
func (c *Cluster) CouldEmpty(label, value string) bool {
	var others []*Node
	var moving []*Pod
	for _, n := range c.nodes {
		trial := *n
		trial.pods = slices.Clone(n.pods)
		if n.Labels[label] == value {
			moving = append(moving, slices.DeleteFunc(trial.pods, func(p *Pod) bool { return !p.movable() })...)
		} else {
			others = append(others, &trial)
		}
	}
	for _, p := range moving {
		n := p.workload.bestOf(others)
		if n == nil {
			return false
		}
		n.pods = append(n.pods, p)
	}
	return true
}

// bestOf spreads: the node with the fewest of the workload's pods, then the fewest of any, then the oldest.
func (w *Workload) bestOf(nodes []*Node) *Node {
	var best *Node
	for _, n := range nodes {
		if (best == nil || cmp.Or(n.runs(w)-best.runs(w), len(n.pods)-len(best.pods)) < 0) && n.takes(w) {
			best = n
		}
	}
	return best
}

func (n *Node) runs(w *Workload) int {
	return count(n.pods, func(p *Pod) bool { return p.workload == w })
}

func (n *Node) takes(w *Workload) bool {
	bars := func(t corev1.Taint) bool {
		return t.Effect != corev1.TaintEffectPreferNoSchedule && !slices.Contains(w.Tolerates, t)
	}
	if n.stopped || len(n.pods) >= PodsPerNode || !w.ToleratesAll && (n.CordonedBy != "" || slices.ContainsFunc(n.Taints, bars)) {
		return false
	}
	for key, value := range w.NodeSelector {
		if have, ok := n.Labels[key]; !ok || have != value {
			return false
		}
	}
	asked := w.Requests
	for _, p := range n.pods {
		asked.MilliCPU += p.workload.Requests.MilliCPU
		asked.MemoryMiB += p.workload.Requests.MemoryMiB
	}
	return asked.MilliCPU <= n.Allocatable.MilliCPU && asked.MemoryMiB <= n.Allocatable.MemoryMiB
}
