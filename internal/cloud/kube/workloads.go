package kube

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/nodetend/nodetend/internal/model/group"
)

// Workload is the object that says how many pods there should be. It is their controller, or that of their ReplicaSets.
type Workload struct {
	Type group.WorkloadType
	Controller
	// APIVersion is set only for a custom workload.
	APIVersion string
}

// templateHashes are the labels whose value a controller adds to its own name, to name a ReplicaSet.
// They save a read of each pod's ReplicaSet.
var templateHashes = []struct {
	label string
	owner group.WorkloadType
}{
	{appsv1.DefaultDeploymentUniqueLabelKey, group.Deployment},
	{"rollouts-pod-template-hash", group.ArgoRollout},
}

func workloadOf(p *corev1.Pod, controller *metav1.OwnerReference) Workload {
	direct := Controller{controller.Kind, controller.Name}
	// Other API groups use these kinds' names too.
	switch controller.APIVersion + " " + controller.Kind {
	case "apps/v1 ReplicaSet":
		return replicaSetsWorkload(controller.Name, p.Labels)
	case "apps/v1 StatefulSet":
		return builtIn(group.StatefulSet, controller.Name)
	case "batch/v1 Job":
		return builtIn(group.Job, controller.Name)
	}
	if runsToCompletion(p) {
		return Workload{Type: group.CustomTask, Controller: direct}
	}
	return Workload{Type: group.Custom, Controller: direct, APIVersion: controller.APIVersion}
}

func builtIn(kind group.WorkloadType, name string) Workload {
	return Workload{Type: kind, Controller: Controller{string(kind), name}}
}

func replicaSetsWorkload(name string, labels map[string]string) Workload {
	for _, hash := range templateHashes {
		owner, named := strings.CutSuffix(name, "-"+labels[hash.label])
		if named {
			return builtIn(hash.owner, owner)
		}
	}
	return builtIn(group.ReplicaSet, name)
}

// Owner is an object that asks for pods.
type Owner struct {
	Controller
	Namespace string
	// Workload is the object itself, unless that is one of a workload's ReplicaSets.
	Workload Workload
	Wanted   int
	// Failure is why it can't create a pod. Only Deployments and ReplicaSets say.
	Failure string
}

// Owners lists the Deployments, ReplicaSets, StatefulSets or Jobs of a namespace, or of the cluster if that is empty.
func (c *Client) Owners(ctx context.Context, namespace string, kind group.WorkloadType) ([]Owner, error) {
	var owners []Owner
	var err error
	within := ""
	if namespace != "" {
		within = "/namespaces/" + namespace
	}
	apps := "/apis/apps/v1" + within
	switch kind {
	case group.Deployment:
		err = list(ctx, c, apps+"/deployments", "", func(page *appsv1.DeploymentList) error {
			owners = appendOwners(owners, page.Items, deploymentOf)
			return nil
		})
	case group.ReplicaSet:
		err = list(ctx, c, apps+"/replicasets", "", func(page *appsv1.ReplicaSetList) error {
			owners = appendOwners(owners, page.Items, replicaSetOf)
			return nil
		})
	case group.StatefulSet:
		err = list(ctx, c, apps+"/statefulsets", "", func(page *appsv1.StatefulSetList) error {
			owners = appendOwners(owners, page.Items, statefulSetOf)
			return nil
		})
	case group.Job:
		err = list(ctx, c, "/apis/batch/v1"+within+"/jobs", "", func(page *batchv1.JobList) error {
			owners = appendOwners(owners, page.Items, jobOf)
			return nil
		})
	default:
		err = ErrNoReplicaCount
	}
	if err != nil {
		return nil, fmt.Errorf("listing the %ss of %s: %w", kind, cmp.Or(namespace, "the cluster"), err)
	}
	return owners, nil
}

func appendOwners[T any](owners []Owner, items []T, read func(*T) Owner) []Owner {
	for i := range items {
		owners = append(owners, read(&items[i]))
	}
	return owners
}

func ownerOf(kind group.WorkloadType, object *metav1.ObjectMeta, replicas *int32) Owner {
	workload := builtIn(kind, object.Name)
	owner := Owner{Controller: workload.Controller, Namespace: object.Namespace, Workload: workload}
	if replicas != nil && object.DeletionTimestamp == nil {
		owner.Wanted = int(*replicas)
	}
	return owner
}

func deploymentOf(d *appsv1.Deployment) Owner {
	owner := ownerOf(group.Deployment, &d.ObjectMeta, d.Spec.Replicas)
	for _, c := range d.Status.Conditions {
		if c.Type == appsv1.DeploymentReplicaFailure && c.Status == corev1.ConditionTrue {
			owner.Failure = c.Message
		}
	}
	return owner
}

func replicaSetOf(r *appsv1.ReplicaSet) Owner {
	owner := ownerOf(group.ReplicaSet, &r.ObjectMeta, r.Spec.Replicas)
	owner.Workload = replicaSetsWorkload(r.Name, r.Spec.Template.Labels)
	for _, c := range r.Status.Conditions {
		if c.Type == appsv1.ReplicaSetReplicaFailure && c.Status == corev1.ConditionTrue {
			owner.Failure = c.Message
		}
	}
	return owner
}

func statefulSetOf(s *appsv1.StatefulSet) Owner {
	return ownerOf(group.StatefulSet, &s.ObjectMeta, s.Spec.Replicas)
}

// jobOf counts the pods that a Job would be running now.
// https://kubernetes.io/docs/concepts/workloads/controllers/job/#controlling-parallelism
func jobOf(j *batchv1.Job) Owner {
	stops := []batchv1.JobConditionType{
		batchv1.JobComplete, batchv1.JobSuccessCriteriaMet, batchv1.JobFailed, batchv1.JobFailureTarget, batchv1.JobSuspended,
	}
	stopped := slices.ContainsFunc(j.Status.Conditions, func(c batchv1.JobCondition) bool {
		return c.Status == corev1.ConditionTrue && slices.Contains(stops, c.Type)
	})
	queueIsEmpty := j.Spec.Completions == nil && j.Status.Succeeded > 0
	gaveUpIndexes := j.Status.FailedIndexes != nil && *j.Status.FailedIndexes != ""

	owner := ownerOf(group.Job, &j.ObjectMeta, j.Spec.Parallelism)
	switch {
	case stopped:
		owner.Wanted = 0
	case queueIsEmpty, gaveUpIndexes:
		owner.Wanted = min(owner.Wanted, int(j.Status.Active))
	case j.Spec.Completions != nil:
		owner.Wanted = min(owner.Wanted, max(0, int(*j.Spec.Completions-j.Status.Succeeded)))
	}
	return owner
}

// Scale reads how many pods a custom workload asks for, as a HorizontalPodAutoscaler would.
func (c *Client) Scale(ctx context.Context, namespace string, w Workload) (int, error) {
	resource, _ := meta.UnsafeGuessKindToResource(schema.FromAPIVersionAndKind(w.APIVersion, w.Kind))
	root := "/apis"
	if resource.Group == "" {
		root = "/api"
	}
	var scale autoscalingv1.Scale
	request := c.api.Get().AbsPath(root, w.APIVersion).Namespace(namespace).Resource(resource.Resource).Name(w.Name).SubResource("scale")
	err := c.do(ctx, request, &scale)
	if errors.Is(err, ErrForbidden) {
		return 0, fmt.Errorf("reading the scale of %s %s/%s: %w", w.Kind, namespace, w.Name, err)
	}
	// A kind with no scale answers as a deleted object does, and a spec with no count reads as 0. Neither proves anything.
	if err != nil || scale.Spec.Replicas == 0 {
		return 0, ErrNoReplicaCount
	}
	return int(scale.Spec.Replicas), nil
}
