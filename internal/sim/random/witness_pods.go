package random

import (
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/sim/autoscaling"
	"github.com/nodetend/nodetend/internal/sim/kubernetes"
)

// An outage is a time in which a Deployment lacks Ready pods.
type outage struct {
	workload     *kubernetes.Workload
	began, ended time.Time
	ready        int
	lost         int // Ready pods, to anyone
	evictions    history[eviction]
	// givenUp says that nodetend lifted a cordon meanwhile, so it has stopped waiting for these pods.
	givenUp bool
}

// eviction is nodetend's eviction of a Ready pod.
type eviction struct {
	group *group
	node  *autoscaling.Instance
	down  int // how many of the workload's pods are then not Ready
}

// ours reports whether nodetend's drain of one group caused all of the outage.
func (o *outage) ours(g *group) bool {
	return o.lost == len(o.evictions) && !o.givenUp &&
		!slices.ContainsFunc(o.evictions, func(e change[eviction]) bool { return e.value.group != g })
}

// watchPods listens after the world's own record, which holds the clusters' only hook.
func (w *witness) watchPods() {
	watched := map[*kubernetes.Cluster]bool{}
	for _, g := range w.groups {
		c := w.Kubernetes.Cluster(g.cluster)
		if c.OnPods != nil && !watched[c] {
			record := c.OnPods
			watched[c], c.OnPods = true, func(load *kubernetes.Workload) {
				record(load)
				w.podsChanged(load)
			}
		}
	}
}

func (w *witness) podsChanged(load *kubernetes.Workload) {
	if load.Controller != kubernetes.Deployment {
		return
	}
	at := slices.IndexFunc(w.outages, func(o *outage) bool { return o.workload == load && o.ended.IsZero() })
	if at < 0 && load.Ready() >= load.Replicas {
		return
	}
	if at < 0 {
		at, w.outages = len(w.outages), append(w.outages, &outage{workload: load, began: w.now(), ready: load.Replicas})
	}
	o := w.outages[at]
	if load.Ready() < o.ready {
		o.lost++
		w.lastLoss = change[*outage]{w.now(), o}
	}
	o.ready = load.Ready()
	if o.ready >= load.Replicas {
		o.ended = w.now()
	}
}

// markedNodes gives the workloads of the marked pods on each node that has any.
func (w *witness) markedNodes(g *group) map[*autoscaling.Instance][]string {
	found := map[*autoscaling.Instance][]string{}
	for i := range g.serving {
		node := w.node(g, i)
		if node != nil && len(node.Marked()) > 0 {
			found[i] = node.Marked()
		}
	}
	return found
}

// calledCluster follows nodetend's cordons and evictions. The loss of a pod is heard of just before the call that caused it.
func (w *witness) calledCluster(in *kubernetes.Request) {
	if in.Node == nil {
		return
	}
	g := w.named(in.Node.Pool)
	var node *autoscaling.Instance
	for i := range g.serving {
		if i.NodeName() == in.Node.Name {
			node = i
		}
	}
	switch {
	case in.Uncordoned:
		for _, o := range w.outages {
			o.givenUp = o.givenUp || o.ended.IsZero()
		}
	case in.Evicted && node != nil:
		w.stirredAt = w.now()
		if len(in.Marked) > 0 || len(w.markedNodes(g)) > 0 {
			g.besideMarked.add(w.now(), in.Marked)
		}
		if !slices.ContainsFunc(g.drains, func(c change[*autoscaling.Instance]) bool { return c.value == node }) {
			g.drains.add(w.now(), node)
		}
		if w.lastLoss.at.Equal(w.now()) {
			o := w.lastLoss.value
			o.evictions.add(w.now(), eviction{g, node, o.workload.Replicas - o.ready})
			w.lastLoss = change[*outage]{}
		}
	}
}
