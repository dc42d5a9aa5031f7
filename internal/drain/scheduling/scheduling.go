// Package scheduling is what a drain asks of a scheduler. In the drain function, kube-scheduler's own plugins answer.
// They take minutes to compile, so nothing else links them, and a simulated cluster answers with its own scheduler.
package scheduling

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// Cluster is what a scheduler needs to know. It does not change these objects.
type Cluster struct {
	Nodes []*corev1.Node
	// Pods are those that are on one of the nodes.
	Pods []*corev1.Pod
	// Objects are the namespaces and the storage objects. They are left out if no pod that is to be placed needs them.
	Objects []runtime.Object
}

// Scheduler starts a trial, which lasts until the context ends.
type Scheduler func(context.Context, Cluster) (Trial, error)

// Trial is a copy of a cluster in memory, in which pods can be moved. It tells pods apart by their UIDs.
type Trial interface {
	// SetNode replaces the node of that name. Its pods stay.
	SetNode(*corev1.Node)
	// Add puts a pod on the node that its spec names, and Remove takes it off.
	Add(*corev1.Pod)
	Remove(*corev1.Pod)
	// Place changes nothing. It names the node that a pod with no node would get, or else says why none would take it.
	Place(*corev1.Pod) (node, whyNot string)
}
