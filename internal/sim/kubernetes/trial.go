package kubernetes

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/nodetend/nodetend/internal/drain/scheduling"
)

// trial answers the drain function's questions with the simulated scheduler, and knows no more than that does.
type trial struct {
	nodes  []*Node
	byName map[string]*Node
	// workloads are told apart by their label, as the scheduler spreads them.
	workloads map[string]*Workload
	pods      map[types.UID]*Pod
}

// NewTrial is a scheduling.Scheduler.
func NewTrial(_ context.Context, cluster scheduling.Cluster) (scheduling.Trial, error) {
	t := &trial{byName: map[string]*Node{}, workloads: map[string]*Workload{}, pods: map[types.UID]*Pod{}}
	for _, node := range cluster.Nodes {
		t.byName[node.Name] = &Node{Name: node.Name}
		t.nodes = append(t.nodes, t.byName[node.Name])
		t.SetNode(node)
	}
	for _, pod := range cluster.Pods {
		t.Add(pod)
	}
	return t, nil
}

func resourcesOf(list corev1.ResourceList) Resources {
	return Resources{MilliCPU: list.Cpu().MilliValue(), MemoryMiB: list.Memory().Value() >> 20}
}

func (t *trial) SetNode(node *corev1.Node) {
	n := t.byName[node.Name]
	n.Labels, n.Taints, n.Allocatable = node.Labels, node.Spec.Taints, resourcesOf(node.Status.Allocatable)
	n.stopped = node.Status.Allocatable.Pods().IsZero()
}

func (t *trial) workloadOf(pod *corev1.Pod) *Workload {
	name := pod.Labels["app"]
	if t.workloads[name] != nil {
		return t.workloads[name]
	}
	w := &Workload{NodeSelector: pod.Spec.NodeSelector, Requests: resourcesOf(pod.Spec.Containers[0].Resources.Requests)}
	for _, toleration := range pod.Spec.Tolerations {
		w.ToleratesAll = w.ToleratesAll || toleration.Key == ""
		w.Tolerates = append(w.Tolerates, corev1.Taint{Key: toleration.Key, Value: toleration.Value, Effect: toleration.Effect})
	}
	t.workloads[name] = w
	return w
}

func (t *trial) Add(pod *corev1.Pod) {
	n := t.byName[pod.Spec.NodeName]
	t.pods[pod.UID] = &Pod{workload: t.workloadOf(pod)}
	n.pods = append(n.pods, t.pods[pod.UID])
}

func (t *trial) Remove(pod *corev1.Pod) {
	n := t.byName[pod.Spec.NodeName]
	n.pods = without(n.pods, t.pods[pod.UID])
}

func (t *trial) Place(pod *corev1.Pod) (node, whyNot string) {
	w := t.workloadOf(pod)
	if n := w.bestOf(t.nodes); n != nil {
		return n.Name, ""
	}
	if !slices.ContainsFunc(t.nodes, func(n *Node) bool { return !n.stopped }) {
		return "", "no node is schedulable"
	}
	return "", fmt.Sprintf("%dm of CPU and %d MiB", w.Requests.MilliCPU, w.Requests.MemoryMiB)
}
