package kube

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
)

// This file gives a scheduler the objects that it reads.

// trimmed has one container, which stands for all of the pod's.
func trimmed(p *corev1.Pod, requests corev1.ResourceList) *corev1.Pod {
	all := corev1.Container{Name: "all", Resources: corev1.ResourceRequirements{Requests: requests}}
	for _, c := range p.Spec.Containers {
		all.Ports = appendHostPorts(all.Ports, c.Ports)
	}
	for _, c := range p.Spec.InitContainers {
		if c.RestartPolicy != nil && *c.RestartPolicy == corev1.ContainerRestartPolicyAlways {
			all.Ports = appendHostPorts(all.Ports, c.Ports)
		}
	}
	var volumes []corev1.Volume
	for _, v := range p.Spec.Volumes {
		if v.PersistentVolumeClaim != nil || v.Ephemeral != nil || v.AWSElasticBlockStore != nil || v.ISCSI != nil {
			volumes = append(volumes, v)
		}
	}
	spec := &p.Spec
	return &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: p.Namespace, Name: p.Name, UID: p.UID, Labels: p.Labels, DeletionTimestamp: p.DeletionTimestamp,
		},
		Spec: corev1.PodSpec{
			NodeName: spec.NodeName, Containers: []corev1.Container{all}, Volumes: volumes, ResourceClaims: spec.ResourceClaims,
			NodeSelector: spec.NodeSelector, Affinity: spec.Affinity, Tolerations: spec.Tolerations, SchedulingGates: spec.SchedulingGates,
			TopologySpreadConstraints: spec.TopologySpreadConstraints, Priority: spec.Priority, PreemptionPolicy: spec.PreemptionPolicy,
		},
	}
}

func appendHostPorts(to, ports []corev1.ContainerPort) []corev1.ContainerPort {
	for _, port := range ports {
		if port.HostPort > 0 {
			to = append(to, port)
		}
	}
	return to
}

// Successor is the pod that a controller would make in this one's place.
func Successor(p *corev1.Pod) *corev1.Pod {
	next := *p
	next.DeletionTimestamp, next.Spec.NodeName = nil, ""
	return &next
}

// HasClaim reports whether a pod has a PersistentVolumeClaim, or an ephemeral volume that makes one.
func HasClaim(p *corev1.Pod) bool {
	return slices.ContainsFunc(p.Spec.Volumes, func(v corev1.Volume) bool { return v.PersistentVolumeClaim != nil || v.Ephemeral != nil })
}

// SelectsNamespaces reports whether a pod's required affinity or anti-affinity depends on the labels of namespaces.
func SelectsNamespaces(p *corev1.Pod) bool {
	var terms []corev1.PodAffinityTerm
	if a := p.Spec.Affinity; a != nil && a.PodAffinity != nil {
		terms = a.PodAffinity.RequiredDuringSchedulingIgnoredDuringExecution
	}
	if a := p.Spec.Affinity; a != nil && a.PodAntiAffinity != nil {
		terms = slices.Concat(terms, a.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution)
	}
	return slices.ContainsFunc(terms, func(t corev1.PodAffinityTerm) bool { return t.NamespaceSelector != nil })
}

// CountsBeyondItsNode reports whether another pod counts in a pod's anti-affinity or spread over zones, or the like.
func CountsBeyondItsNode(p, other *corev1.Pod) bool {
	counts := func(key string, selector *metav1.LabelSelector) bool {
		selects, err := metav1.LabelSelectorAsSelector(selector)
		return key != corev1.LabelHostname && err == nil && selects.Matches(labels.Set(other.Labels))
	}
	var terms []corev1.PodAffinityTerm
	if a := p.Spec.Affinity; a != nil && a.PodAntiAffinity != nil {
		terms = a.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution
	}
	spreads := slices.ContainsFunc(p.Spec.TopologySpreadConstraints, func(c corev1.TopologySpreadConstraint) bool {
		return c.WhenUnsatisfiable == corev1.DoNotSchedule && counts(c.TopologyKey, c.LabelSelector)
	})
	return spreads || slices.ContainsFunc(terms, func(t corev1.PodAffinityTerm) bool { return counts(t.TopologyKey, t.LabelSelector) })
}

// Open is the node with no cordon.
func (n Node) Open() *corev1.Node {
	taints := slices.DeleteFunc(slices.Clone(n.Taints), func(t corev1.Taint) bool { return t.Key == corev1.TaintNodeUnschedulable })
	return &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: n.Name, Labels: n.Labels},
		Spec:       corev1.NodeSpec{Taints: taints}, Status: corev1.NodeStatus{Allocatable: n.Allocatable},
	}
}

// Closed is the node with a cordon. It has no room either, since some pods tolerate a cordon.
func (n Node) Closed() *corev1.Node {
	closed := n.Open()
	closed.Spec.Unschedulable = true
	closed.Spec.Taints = append(closed.Spec.Taints, corev1.Taint{Key: corev1.TaintNodeUnschedulable, Effect: corev1.TaintEffectNoSchedule})
	closed.Status.Allocatable = maps.Clone(n.Allocatable)
	delete(closed.Status.Allocatable, corev1.ResourcePods)
	return closed
}

// Namespaces lists the cluster's namespaces.
func (c *Client) Namespaces(ctx context.Context) ([]runtime.Object, error) {
	return objects[corev1.NamespaceList]("/api/v1/namespaces")(ctx, c)
}

// Storage lists all that decides where a pod's volumes let it run.
func (c *Client) Storage(ctx context.Context) ([]runtime.Object, error) {
	const storage = "/apis/storage.k8s.io/v1/"
	var all []runtime.Object
	for _, read := range []objectLister{
		objects[corev1.PersistentVolumeClaimList]("/api/v1/persistentvolumeclaims"),
		objects[corev1.PersistentVolumeList]("/api/v1/persistentvolumes"),
		objects[storagev1.StorageClassList](storage + "storageclasses"),
		objects[storagev1.CSINodeList](storage + "csinodes"),
		objects[storagev1.CSIDriverList](storage + "csidrivers"),
		objects[storagev1.CSIStorageCapacityList](storage + "csistoragecapacities"),
		objects[storagev1.VolumeAttachmentList](storage + "volumeattachments"),
	} {
		listed, err := read(ctx, c)
		if err != nil {
			return nil, err
		}
		all = append(all, listed...)
	}
	return all, nil
}

type objectLister func(context.Context, *Client) ([]runtime.Object, error)

func objects[L any, P listPointer[L]](at string) objectLister {
	return func(ctx context.Context, c *Client) ([]runtime.Object, error) {
		var all []runtime.Object
		err := list(ctx, c, at, "", func(page P) error {
			return meta.EachListItem(page, func(item runtime.Object) error {
				item.(metav1.Object).SetManagedFields(nil) // They are half of an object's size.
				all = append(all, item)
				return nil
			})
		})
		if err != nil {
			return nil, fmt.Errorf("listing %s: %w", path.Base(at), err)
		}
		return all, nil
	}
}
