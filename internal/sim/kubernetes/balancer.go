package kubernetes

import (
	"time"

	corev1 "k8s.io/api/core/v1"
)

// LoadBalancer sends a workload's traffic to every node that lacks the exclusion label.
type LoadBalancer struct {
	// Deregistration is how long a node still gets traffic once it has the label.
	Deregistration time.Duration
}

// Dropped counts the Ready pods that were evicted or lost while their node still got the load balancer's traffic.
func (w *Workload) Dropped() int { return w.dropped }

// Excluded reports whether the node has the label that takes it out of the load balancers, whatever its value.
func (n *Node) Excluded() bool {
	_, labelled := n.Labels[corev1.LabelNodeExcludeBalancers]
	return labelled
}

func (n *Node) relabel(patch map[string]*string) {
	merge(n.Labels, patch)
	n.followExclusion()
	n.cluster.placeSoon()
}

func (n *Node) followExclusion() {
	if !n.Excluded() {
		n.excludedAt = time.Time{}
	} else if n.excludedAt.IsZero() {
		n.excludedAt = n.cluster.engine.Now()
	}
}

// leaveBalancer is called just before a pod stops serving.
func (p *Pod) leaveBalancer() {
	balancer := p.workload.LoadBalancer
	if balancer == nil || !p.ready {
		return
	}
	if n := p.node; !n.Excluded() || n.cluster.engine.Now().Sub(n.excludedAt) < balancer.Deregistration {
		p.workload.dropped++
	}
}
