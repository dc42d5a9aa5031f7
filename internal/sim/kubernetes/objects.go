package kubernetes

import (
	"slices"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// namespace holds every workload.
const namespace = "default"

// listed is an object in a collection. It is rendered only if a page holds it.
type listed struct {
	name   string
	fields fields.Set
	render func() any
}

func (c *Cluster) listNodes() []listed {
	var all []listed
	for _, n := range c.nodes {
		all = append(all, listed{n.Name, nil, func() any { return n.object() }})
	}
	return all
}

func (c *Cluster) pods() []*Pod {
	pods := slices.Clone(c.unplaced)
	for _, n := range c.nodes {
		pods = append(pods, n.pods...)
	}
	return pods
}

func (c *Cluster) listPods() []listed {
	var all []listed
	for _, p := range c.pods() {
		node, phase := p.place()
		all = append(all, listed{p.name, fields.Set{"spec.nodeName": node, "status.phase": string(phase)}, func() any { return p.object() }})
	}
	return all
}

func (c *Cluster) listBudgets() []listed {
	var all []listed
	for _, w := range c.workloads {
		for i := range w.Budgets {
			all = append(all, listed{w.budgetName(i), nil, func() any { return w.budget(i) }})
		}
	}
	return all
}

func (c *Cluster) listDeployments() []listed {
	var all []listed
	for _, w := range c.workloads {
		if w.Controller == Deployment {
			all = append(all, listed{w.Name, nil, func() any { return w.deployment() }})
		}
	}
	return all
}

func (c *Cluster) listJobs() []listed {
	var all []listed
	for _, w := range c.workloads {
		if w.Controller == Job {
			all = append(all, listed{w.Name, nil, func() any { return w.job() }})
		}
	}
	return all
}

func (r Resources) object() corev1.ResourceList {
	return corev1.ResourceList{
		corev1.ResourceCPU:    *resource.NewMilliQuantity(r.MilliCPU, resource.DecimalSI),
		corev1.ResourceMemory: *resource.NewQuantity(r.MemoryMiB<<20, resource.BinarySI),
	}
}

func condition(holds bool) corev1.ConditionStatus {
	if holds {
		return corev1.ConditionTrue
	}
	return corev1.ConditionFalse
}

func (n *Node) object() *corev1.Node {
	room, taints := n.Allocatable.object(), slices.Clone(n.Taints)
	room[corev1.ResourcePods] = *resource.NewQuantity(PodsPerNode, resource.DecimalSI)
	if n.CordonedBy != "" {
		taints = append(taints, corev1.Taint{Key: corev1.TaintNodeUnschedulable, Effect: corev1.TaintEffectNoSchedule})
	}
	return &corev1.Node{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Node"},
		ObjectMeta: metav1.ObjectMeta{Name: n.Name, ResourceVersion: strconv.Itoa(n.revision), Labels: n.Labels, Annotations: n.annotations},
		Spec:       corev1.NodeSpec{ProviderID: n.ProviderID, Unschedulable: n.CordonedBy != "", Taints: taints},
		Status: corev1.NodeStatus{
			Allocatable: room, Conditions: []corev1.NodeCondition{{Type: corev1.NodeReady, Status: condition(!n.stopped)}},
		},
	}
}

func (p *Pod) place() (node string, phase corev1.PodPhase) {
	if p.node == nil {
		return "", corev1.PodPending
	}
	return p.node.Name, corev1.PodRunning
}

func (p *Pod) object() *corev1.Pod {
	w := p.workload
	node, phase := p.place()
	out := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: namespace, Name: p.name, UID: types.UID(p.uid()), Labels: w.labels(), Annotations: w.Annotations,
			CreationTimestamp: metav1.NewTime(p.created),
		},
		Spec: corev1.PodSpec{
			NodeName: node, NodeSelector: w.NodeSelector, TerminationGracePeriodSeconds: new(int64(w.Grace.Seconds())),
			Containers: []corev1.Container{{Name: "main", Resources: corev1.ResourceRequirements{Requests: w.Requests.object()}}},
		},
		Status: corev1.PodStatus{Phase: phase, Conditions: []corev1.PodCondition{
			{Type: corev1.PodScheduled, Status: condition(p.node != nil), LastTransitionTime: metav1.NewTime(p.scheduled)},
			{Type: corev1.PodReady, Status: condition(p.ready), LastTransitionTime: metav1.NewTime(p.readyChanged)},
		}},
	}
	if w.ToleratesAll {
		out.Spec.Tolerations = []corev1.Toleration{{Operator: corev1.TolerationOpExists}}
	}
	for _, t := range w.Tolerates {
		out.Spec.Tolerations = append(out.Spec.Tolerations, corev1.Toleration{Key: t.Key, Value: t.Value, Effect: t.Effect})
	}
	switch w.Controller {
	case Deployment:
		out.Labels[appsv1.DefaultDeploymentUniqueLabelKey] = templateHash
		out.OwnerReferences = controlledBy("ReplicaSet", w.Name+"-"+templateHash)
	case DaemonSet:
		out.OwnerReferences = controlledBy("DaemonSet", w.Name)
	case Job:
		out.OwnerReferences = controlledBy("Job", w.Name)
		out.OwnerReferences[0].APIVersion, out.Spec.RestartPolicy = "batch/v1", corev1.RestartPolicyNever
	}
	if p.terminating() {
		out.DeletionTimestamp = &metav1.Time{Time: p.graceEnds}
	}
	return out
}

// templateHash ends the name of each Deployment's one ReplicaSet.
const templateHash = "5d8f7c9b64"

func controlledBy(kind, name string) []metav1.OwnerReference {
	return []metav1.OwnerReference{{APIVersion: "apps/v1", Kind: kind, Name: name, UID: types.UID("uid-" + name), Controller: new(true)}}
}

func (w *Workload) deployment() *appsv1.Deployment {
	out := &appsv1.Deployment{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: w.Name},
		Spec:       appsv1.DeploymentSpec{Replicas: new(int32(w.Replicas))},
	}
	if w.owed > 0 {
		out.Status.Conditions = []appsv1.DeploymentCondition{{
			Type: appsv1.DeploymentReplicaFailure, Status: corev1.ConditionTrue, Reason: "FailedCreate",
			Message: `admission webhook "policy.example.com" denied the request`,
		}}
	}
	return out
}

func (w *Workload) job() *batchv1.Job {
	pods := int32(w.Replicas)
	out := &batchv1.Job{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: w.Name}, Spec: batchv1.JobSpec{Parallelism: &pods, Completions: &pods},
	}
	if w.complete {
		out.Status.Succeeded = pods
		out.Status.Conditions = []batchv1.JobCondition{{Type: batchv1.JobComplete, Status: corev1.ConditionTrue}}
	}
	return out
}

func (w *Workload) labels() map[string]string { return map[string]string{"app": w.Name} }

func (w *Workload) budget(i int) *policyv1.PodDisruptionBudget {
	n := w.Budgets[i]
	return &policyv1.PodDisruptionBudget{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: w.budgetName(i), Generation: 1},
		Spec: policyv1.PodDisruptionBudgetSpec{
			MaxUnavailable: new(intstr.FromInt32(int32(n))), Selector: &metav1.LabelSelector{MatchLabels: w.labels()},
		},
		Status: policyv1.PodDisruptionBudgetStatus{
			ObservedGeneration: 1, ExpectedPods: int32(w.Replicas), CurrentHealthy: int32(w.ready),
			DesiredHealthy: int32(w.desiredHealthy(n)), DisruptionsAllowed: int32(w.allowed(n)),
		},
	}
}
