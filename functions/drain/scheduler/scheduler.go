// Package scheduler answers a drain's questions with kube-scheduler's own filter plugins.
// Kubernetes does not support their use as a library, so go.mod pins its version.
package scheduler

import (
	"context"
	"slices"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/informers"
	fwk "k8s.io/kube-scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/framework/plugins/nodeaffinity"

	"github.com/nodetend/nodetend/internal/drain/scheduling"
)

type trial struct {
	ctx     context.Context
	nodes   *nodes
	pods    index
	objects informers.SharedInformerFactory
	filters []fwk.FilterPlugin
}

// New is a scheduling.Scheduler. Its trials start no goroutine and do no I/O.
func New(ctx context.Context, cluster scheduling.Cluster) (scheduling.Trial, error) {
	objects, err := newObjects(cluster)
	if err != nil {
		return nil, err
	}
	t := &trial{ctx: logr.NewContext(ctx, logr.Discard()), nodes: newNodes(cluster.Nodes), pods: index{}, objects: objects}
	for _, pod := range cluster.Pods {
		t.Add(pod)
	}
	t.filters, err = newFilters(t.ctx, handle{nodes: t.nodes, objects: objects})
	if err != nil {
		return nil, err
	}
	return t, nil
}

func (t *trial) SetNode(node *corev1.Node) {
	if info, found := t.nodes.byName[node.Name]; found {
		info.SetNode(node)
	}
}

func (t *trial) Add(pod *corev1.Pod) {
	node, found := t.nodes.byName[pod.Spec.NodeName]
	if !found {
		return
	}
	info, _ := framework.NewPodInfo(pod) // As in kube-scheduler, a pod whose affinity can't be read still takes its room.
	node.AddPodInfo(info)
	t.pods.add(info)
}

func (t *trial) Remove(pod *corev1.Pod) {
	node, found := t.nodes.byName[pod.Spec.NodeName]
	if !found {
		return
	}
	i := slices.IndexFunc(node.Pods, func(info fwk.PodInfo) bool { return info.GetPod().UID == pod.UID })
	if i < 0 {
		return
	}
	info := node.Pods[i]
	if node.RemovePod(logr.Discard(), info.GetPod()) == nil {
		t.pods.remove(info)
	}
}

func (t *trial) Place(pod *corev1.Pod) (node, whyNot string) {
	c, status := t.preFilter(t.withNewClaims(pod))
	if !status.IsSuccess() {
		return "", status.Message()
	}
	requests := (&framework.PodInfo{Pod: pod}).CalculateResource()
	var least float64
	var refused refusals
	for _, info := range t.nodes.sorted {
		// Filtering costs far more than this, so only a node that would win is filtered.
		share := allocated(info, requests)
		if node != "" && share >= least {
			continue
		}
		status := c.filter(t.ctx, info)
		switch {
		case status.IsSuccess():
			node, least = info.Node().Name, share
		case status.IsRejected():
			refused = append(refused, status)
		default:
			return "", status.Message()
		}
	}
	if node == "" {
		return "", refused.String()
	}
	return node, ""
}

// allocated is the sum of the shares of a node's CPU and memory that would be requested with one more pod.
// It orders nodes as the default LeastAllocated score does, without its rounding.
func allocated(node fwk.NodeInfo, pod fwk.PodResource) float64 {
	share := func(requested, allocatable int64) float64 {
		return min(float64(requested)/float64(max(allocatable, 1)), 1)
	}
	requested, allocatable := node.GetNonZeroRequested(), node.GetAllocatable()
	return share(requested.GetMilliCPU()+pod.Non0CPU, allocatable.GetMilliCPU()) +
		share(requested.GetMemory()+pod.Non0Mem, allocatable.GetMemory())
}

// cycle is what the plugins have worked out about one pod, before they look at any one node.
type cycle struct {
	pod   *corev1.Pod
	state fwk.CycleState
	// filters are those that have something to check.
	filters []fwk.FilterPlugin
	// eligible is nil unless the pod names nodes.
	eligible *fwk.PreFilterResult
}

func (t *trial) preFilter(pod *corev1.Pod) (*cycle, *fwk.Status) {
	c := &cycle{pod: pod, state: framework.NewCycleState()}
	// Before filtering, the plugins look at other pods only to count those that this one selects.
	nodes := t.pods.narrow(t.nodes.sorted, selectorsOf(pod))
	for _, filter := range t.filters {
		if pre, ok := filter.(fwk.PreFilterPlugin); ok {
			eligible, status := pre.PreFilter(t.ctx, c.state, pod, nodes)
			if status.IsSkip() {
				continue
			}
			if !status.IsSuccess() {
				return nil, status
			}
			c.eligible = c.eligible.Merge(eligible)
		}
		c.filters = append(c.filters, filter)
	}
	return c, nil
}

func (c *cycle) filter(ctx context.Context, node fwk.NodeInfo) *fwk.Status {
	if !c.eligible.AllNodes() && !c.eligible.NodeNames.Has(node.Node().Name) {
		return fwk.NewStatus(fwk.UnschedulableAndUnresolvable, nodeaffinity.ErrReasonPod)
	}
	for _, filter := range c.filters {
		status := filter.Filter(ctx, c.state, c.pod, node)
		if !status.IsSuccess() {
			return status
		}
	}
	return nil
}
