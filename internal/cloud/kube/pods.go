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

	"github.com/nodetend/nodetend/internal/group"
)

// PodID tells a pod from all others, and from a successor of the same name.
type PodID struct{ Namespace, Name, UID string }

func (id PodID) String() string { return id.Namespace + "/" + id.Name }

// Pod is what a drain needs to know of a pod.
type Pod struct {
	ID   PodID
	Node string
	// Stays is true of DaemonSet and mirror pods, which a drain leaves where they are.
	Stays bool
	// Unsafe is Cluster Autoscaler's mark safe-to-evict=false, and Bare says that no controller would replace the pod.
	Unsafe, Bare   bool
	Pending, Ready bool
	// GraceEnds is set once the pod is terminating.
	GraceEnds time.Time
	Requests  group.Resources
	Labels    map[string]string
	Placement Placement
}

// Terminating reports whether the pod is already on its way out.
func (p Pod) Terminating() bool { return !p.GraceEnds.IsZero() }

// AllNodes stands for a node's name in Pods.
const AllNodes = ""

// Pods visits the pods on a node. Finished pods use nothing and lose nothing with
// their node, so they are left out.
func (c *Client) Pods(ctx context.Context, node string, visit func(Pod)) error {
	where := "spec.nodeName=" + node
	if node == AllNodes {
		where = "spec.nodeName!="
	}
	err := list(ctx, c, "/api/v1/pods", where+",status.phase!=Succeeded,status.phase!=Failed", func(page *corev1.PodList) error {
		for i := range page.Items {
			visit(podOf(&page.Items[i]))
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("listing pods: %w", err)
	}
	return nil
}

// staysPut reports whether a drain leaves a pod on its node, as kubectl drain does. A DaemonSet
// would put its pod straight back, and a mirror pod only reflects one that the kubelet runs.
func staysPut(p *corev1.Pod) bool {
	_, mirror := p.Annotations[corev1.MirrorPodAnnotationKey]
	controller := metav1.GetControllerOf(p)
	return mirror || controller != nil && controller.APIVersion == "apps/v1" && controller.Kind == "DaemonSet"
}

func podOf(p *corev1.Pod) Pod {
	requests := resource.PodRequests(p, resource.PodResourcesOptions{UseStatusResources: true})
	pod := Pod{
		ID: PodID{p.Namespace, p.Name, string(p.UID)}, Node: p.Spec.NodeName, Stays: staysPut(p),
		Pending: p.Status.Phase == corev1.PodPending,
		Ready: slices.ContainsFunc(p.Status.Conditions, func(c corev1.PodCondition) bool {
			return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
		}),
		Requests: group.Resources{
			MilliCPU: requests.Cpu().MilliValue(), MemoryMiB: (requests.Memory().Value() + mebibyte - 1) / mebibyte, Pods: 1,
		},
		Labels: p.Labels, Placement: placementOf(&p.Spec),
	}
	if p.DeletionTimestamp != nil {
		pod.GraceEnds = p.DeletionTimestamp.Time
	}
	pod.Unsafe, pod.Bare = says(p.Annotations[safeToEvict], "false"), metav1.GetControllerOfNoCopy(p) == nil
	return pod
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
