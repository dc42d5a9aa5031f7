package kube

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/component-helpers/resource"

	"github.com/nodetend/nodetend/internal/model/group"
)

// PodID tells a pod from all others, and from a successor of the same name.
type PodID struct{ Namespace, Name, UID string }

func (id PodID) String() string { return id.Namespace + "/" + id.Name }

// Controller is the object that replaces a pod. It is in the pod's namespace.
type Controller struct{ Kind, Name string }

// ReplacesLate reports whether a pod's successor is made only once the pod is gone, since it takes the same name.
func (c Controller) ReplacesLate() bool { return c.Kind == "StatefulSet" }

// Pod is what a drain needs to know of a pod.
type Pod struct {
	ID PodID
	// Node is empty until the pod is scheduled.
	Node       string
	Controller Controller
	Workload   Workload
	Created    time.Time
	// Startup is how long the pod took to become Ready once it had a node. It is nil if that is not known.
	Startup *time.Duration
	// Grace is the longest that the pod may take to end.
	Grace time.Duration
	// Stays is true of DaemonSet and mirror pods, which a drain leaves where they are.
	Stays bool
	// Mark forbids an eviction, and Safe is the mark safe-to-evict=true.
	Mark Mark
	Safe bool
	// Bare says that no controller would replace the pod.
	Bare bool
	// Finishes says that the pod runs to completion, and LosesData that it has an emptyDir.
	Finishes, LosesData bool
	// Placeholder says that its priority is so low that it only keeps room for others.
	Placeholder    bool
	Pending, Ready bool
	// GraceEnds is set once the pod is terminating.
	GraceEnds time.Time
	Requests  group.Resources
	Labels    map[string]string
	Placement Placement
	// Object has just what a scheduler reads.
	Object *corev1.Pod
}

// Terminating reports whether the pod is already on its way out.
func (p Pod) Terminating() bool { return !p.GraceEnds.IsZero() }

// PodFilter narrows a list of pods to a node or a namespace. Its zero value is the whole cluster, with the unscheduled pods.
type PodFilter struct{ Node, Namespace string }

// Pods hands over pods one at a time. Finished pods use nothing and lose nothing with
// their node, so they are left out.
func (c *Client) Pods(ctx context.Context, filter PodFilter, each func(Pod)) error {
	path, fields := "/api/v1/pods", "status.phase!=Succeeded,status.phase!=Failed"
	if filter.Namespace != "" {
		path = "/api/v1/namespaces/" + filter.Namespace + "/pods"
	}
	if filter.Node != "" {
		fields = "spec.nodeName=" + filter.Node + "," + fields
	}
	err := list(ctx, c, path, fields, func(page *corev1.PodList) error {
		for i := range page.Items {
			each(podOf(&page.Items[i], c.now()))
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("listing pods: %w", err)
	}
	return nil
}

// drainSkips reports whether a drain leaves a pod on its node, as kubectl drain does. A DaemonSet
// would put its pod straight back, and a mirror pod only reflects one that the kubelet runs.
func drainSkips(p *corev1.Pod) bool {
	_, mirror := p.Annotations[corev1.MirrorPodAnnotationKey]
	controller := metav1.GetControllerOf(p)
	ofDaemonSet := controller != nil && controller.Kind == "DaemonSet" // OpenKruise has one of its own.
	return mirror || ofDaemonSet
}

// podOf keeps little of a pod, so that a cluster's pods fit in memory.
func podOf(p *corev1.Pod, now time.Time) Pod {
	requests := resource.PodRequests(p, resource.PodResourcesOptions{UseStatusResources: true})
	pod := Pod{
		ID: PodID{p.Namespace, p.Name, string(p.UID)}, Node: p.Spec.NodeName, Stays: drainSkips(p),
		Pending: p.Status.Phase == corev1.PodPending,
		Ready:   condition(p, corev1.PodReady) != nil, Created: p.CreationTimestamp.Time, Startup: startupOf(p),
		Requests: group.Resources{
			MilliCPU: requests.Cpu().MilliValue(), MemoryMiB: (requests.Memory().Value() + mebibyte - 1) / mebibyte, Pods: 1,
		},
		Labels: p.Labels, Placement: placementOf(&p.Spec), Object: trimmed(p, requests),
		Mark: markOf(p, now), Safe: says(p.Annotations[safeToEvict], "true"), Bare: metav1.GetControllerOfNoCopy(p) == nil,
		Finishes: runsToCompletion(p), LosesData: losesData(p), Placeholder: p.Spec.Priority != nil && *p.Spec.Priority < lowestPriority,
	}
	if p.DeletionTimestamp != nil {
		pod.GraceEnds = p.DeletionTimestamp.Time
	}
	if controller := metav1.GetControllerOfNoCopy(p); controller != nil {
		pod.Controller, pod.Workload = Controller{controller.Kind, controller.Name}, workloadOf(p, controller)
	}
	if seconds := p.Spec.TerminationGracePeriodSeconds; seconds != nil {
		pod.Grace = time.Duration(*seconds) * time.Second
	}
	return pod
}

func runsToCompletion(p *corev1.Pod) bool {
	return p.Spec.RestartPolicy == corev1.RestartPolicyNever || p.Spec.RestartPolicy == corev1.RestartPolicyOnFailure
}

// condition finds a condition of the pod that is true.
func condition(p *corev1.Pod, kind corev1.PodConditionType) *corev1.PodCondition {
	for i, c := range p.Status.Conditions {
		if c.Type == kind && c.Status == corev1.ConditionTrue {
			return &p.Status.Conditions[i]
		}
	}
	return nil
}

// startupOf leaves out the wait for a node. Kubernetes keeps only the last time that a pod became Ready,
// which is no measure of its start if it has restarted, or if that was long after it was scheduled.
func startupOf(p *corev1.Pod) *time.Duration {
	const longest = time.Hour
	ready, began := condition(p, corev1.PodReady), p.CreationTimestamp.Time
	restarted := slices.ContainsFunc(p.Status.ContainerStatuses, func(s corev1.ContainerStatus) bool { return s.RestartCount > 0 })
	if ready == nil || ready.LastTransitionTime.IsZero() || restarted {
		return nil
	}
	if scheduled := condition(p, corev1.PodScheduled); scheduled != nil && scheduled.LastTransitionTime.After(began) {
		began = scheduled.LastTransitionTime.Time
	}
	if took := ready.LastTransitionTime.Sub(began); took <= longest {
		return new(max(0, took)) // The node's clock may be behind the control plane's.
	}
	return nil
}

// Eviction is the cluster's answer about one pod. If it is neither gone nor
// refused, the pod is now terminating.
type Eviction struct {
	Gone bool
	// Refusal gives the words of a budget, an admission webhook or a busy server.
	Refusal string
	// ByBudget says that the pod's budget refused, and so would refuse its other pods.
	ByBudget bool
}

// Evict asks for a pod's eviction, with the pod's own grace period.
func (c *Client) Evict(ctx context.Context, pod PodID) (Eviction, error) {
	eviction := &policyv1.Eviction{
		TypeMeta:   metav1.TypeMeta{APIVersion: policyv1.SchemeGroupVersion.String(), Kind: "Eviction"},
		ObjectMeta: metav1.ObjectMeta{Namespace: pod.Namespace, Name: pod.Name},
		// A StatefulSet may have put a new pod of this name on a node that stays.
		DeleteOptions: &metav1.DeleteOptions{Preconditions: metav1.NewUIDPreconditions(pod.UID)},
	}
	request := c.api.Post().AbsPath("/api/v1/namespaces", pod.Namespace, "pods", pod.Name, "eviction").Body(eviction)
	err := c.do(ctx, request, nil)
	status, answered := errors.AsType[*apierrors.StatusError](err)
	switch {
	case err == nil:
		return Eviction{}, nil
	case !answered || errors.Is(err, ErrForbidden):
		return Eviction{}, fmt.Errorf("evicting the pod %v: %w", pod, err)
	case apierrors.IsNotFound(err):
		return Eviction{Gone: true}, nil
	}
	return Eviction{Refusal: status.Error(), ByBudget: apierrors.HasStatusCause(err, policyv1.DisruptionBudgetCause)}, nil
}
