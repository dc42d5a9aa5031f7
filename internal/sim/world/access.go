package world

import (
	"github.com/nodetend/nodetend/internal/sim/eks"
	"github.com/nodetend/nodetend/internal/sim/kubernetes"
)

func (w *World) newCluster(c *eks.Cluster) {
	w.setUpByHand(c)
	w.SetAccess(c.Name, w.Kubernetes.Cluster(c.Name).Access)
}

// setUpByHand gives a cluster the access entry that the manual asks for, made long ago.
func (w *World) setUpByHand(c *eks.Cluster) {
	deployed := w.Stack
	for _, further := range w.DrainStacks {
		if further.Parameters["Name"] == w.networkOf(c.Name) {
			deployed = further
		}
	}
	entry := &eks.Entry{Groups: []string{kubernetes.Group}, CreatedAt: w.scenario.Start.Add(-writtenAgo)}
	c.Access = eks.Access{Entries: map[string]*eks.Entry{deployed.Outputs["DrainRoleArn"]: entry}}
}

// SetAccess changes what a cluster lets the drain function do. A visitor can put a missing entry or manifest back.
func (w *World) SetAccess(cluster string, state kubernetes.Access) {
	w.Kubernetes.Cluster(cluster).Access = state
	c := w.EKS.Cluster(cluster)
	if c == nil {
		return // A later step creates it, and newCluster then comes back here.
	}
	switch state {
	case kubernetes.ConfigMap:
		c.Access.ConfigMapOnly = true
	case kubernetes.Private:
		c.Access.Private = true
	case kubernetes.RoleRecreated:
		for _, entry := range c.Access.Entries {
			entry.Stale = true
		}
	default:
		w.setUpByHand(c)
		if state == kubernetes.Unauthorized || state == kubernetes.Unconnected {
			clear(c.Access.Entries)
		}
		w.Kubernetes.SetManifest(cluster, state != kubernetes.Forbidden && state != kubernetes.Unconnected)
	}
}
