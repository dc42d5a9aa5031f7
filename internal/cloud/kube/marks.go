package kube

import (
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
)

// What Cluster Autoscaler and Karpenter read and write.
// https://github.com/kubernetes/autoscaler/blob/master/cluster-autoscaler/FAQ.md#what-types-of-pods-can-prevent-ca-from-removing-a-node
// https://karpenter.sh/docs/concepts/disruption/#pod-level-controls
const (
	scaleDownDisabled = "cluster-autoscaler.kubernetes.io/scale-down-disabled"
	safeToEvict       = "cluster-autoscaler.kubernetes.io/safe-to-evict"
	safeVolumes       = "cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes"
	toBeDeleted       = "ToBeDeletedByClusterAutoscaler"
	doNotDisrupt      = "karpenter.sh/do-not-disrupt"

	// lowestPriority is the lowest for which Cluster Autoscaler finds a pod room.
	lowestPriority = -10
)

// Mark is an annotation that forbids a pod's eviction.
type Mark string

// The marks, as messages name them.
const (
	Unsafe       Mark = "safe-to-evict=false"
	OnCompletion Mark = "safe-to-evict=on-completion"
	DoNotDisrupt Mark = "do-not-disrupt"
)

func markOf(p *corev1.Pod, now time.Time) Mark {
	karpenter := strings.TrimSpace(p.Annotations[doNotDisrupt])
	// Karpenter also takes a duration, which counts from the pod's start.
	span, err := time.ParseDuration(karpenter)
	young := err == nil && p.Status.StartTime != nil && now.Before(p.Status.StartTime.Add(span))
	switch {
	case says(p.Annotations[safeToEvict], "false"):
		return Unsafe
	case says(p.Annotations[safeToEvict], "on-completion"):
		return OnCompletion
	case says(karpenter, "true"), young:
		return DoNotDisrupt
	}
	return ""
}

// losesData reports whether the pod has an emptyDir on disk that its owner has not called safe to lose.
func losesData(p *corev1.Pod) bool {
	return slices.ContainsFunc(p.Spec.Volumes, func(v corev1.Volume) bool {
		named := func(name string) bool { return says(name, v.Name) }
		onDisk := v.EmptyDir != nil && v.EmptyDir.Medium != corev1.StorageMediumMemory
		return onDisk && !slices.ContainsFunc(strings.Split(p.Annotations[safeVolumes], ","), named)
	})
}

// says reads an annotation as its writer meant it, even where the autoscaler would not.
func says(value, word string) bool { return strings.EqualFold(strings.TrimSpace(value), word) }
