//go:build conformance

package kubernetes_test

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/nodetend/nodetend/internal/model/group"
)

// cluster is a pool that has been built from a description.
type cluster struct {
	*pool
	nodes, workloads []line
	// original are the pods as they were built.
	original []corev1.Pod
	kubelets
}

// customKinds are the owners that no controller here serves, so the tests create their pods.
var customKinds = map[string]metav1.TypeMeta{
	"Workflow":         {APIVersion: "argoproj.io/v1alpha1", Kind: "Workflow"},
	"SparkApplication": {APIVersion: "sparkoperator.k8s.io/v1beta2", Kind: "SparkApplication"},
	"KruiseDaemonSet":  {APIVersion: "apps.kruise.io/v1alpha1", Kind: "DaemonSet"},
	"Cluster":          {APIVersion: "postgresql.cnpg.io/v1", Kind: "Cluster"},
	"Kafka":            {APIVersion: "kafka.strimzi.io/v1beta2", Kind: "Kafka"},
	"StrimziPodSet":    {APIVersion: "core.strimzi.io/v1beta2", Kind: "StrimziPodSet"},
}

func ownedBy(kind, name string) []metav1.OwnerReference {
	owner, custom := customKinds[kind]
	if !custom {
		return nil
	}
	return []metav1.OwnerReference{{APIVersion: owner.APIVersion, Kind: owner.Kind, Name: name, UID: types.UID(name), Controller: new(true)}}
}

// startForClusters adds the controller that taints cordoned and dead nodes, and the classes that descriptions name.
func startForClusters(tb testing.TB) *controlPlane {
	plane := startControlPlane(tb, "nodelifecycle")
	p := plane.newPool(tb, "classes")
	p.postText("/apis/scheduling.k8s.io/v1/priorityclasses", `{"metadata": {"name": "placeholder"}, "value": -1000}`)
	p.postText("/apis/node.k8s.io/v1/runtimeclasses", `{"metadata": {"name": "vm"}, "handler": "vm", "overhead": {"podFixed": {"cpu": "1"}}}`)
	p.addStorageClasses()
	return plane
}

var clusters atomic.Int64

// build creates the workloads before the nodes, so that it can bind each pod where the description has it.
func (p *controlPlane) build(tb testing.TB, description string) *cluster {
	tb.Helper()
	c := &cluster{pool: p.newPool(tb, fmt.Sprint("c", clusters.Add(1))), kubelets: newKubelets()}
	var budgets []line
	c.nodes, c.workloads, budgets = parse(tb, description)
	for _, workload := range c.workloads {
		c.addWorkload(workload)
	}
	for _, workload := range c.workloads {
		c.bind(workload)
	}
	for _, node := range c.nodes {
		c.addNode(node)
	}
	for _, budget := range budgets {
		c.addDescribedBudget(budget)
	}
	c.awaitScheduler()
	c.rest()
	c.original, c.fewest = c.pods(), ready(c.pods())
	return c
}

// id is both a node's name and its instance's.
func (c *cluster) id(node string) string { return "i-" + c.name + node }

func (c *cluster) node(id string) line {
	for _, node := range c.nodes {
		if c.id(node.name) == id {
			return node
		}
	}
	return line{}
}

func (c *cluster) workloadOf(pod corev1.Pod) line {
	return c.workloads[slices.IndexFunc(c.workloads, func(w line) bool { return w.name == pod.Labels["app"] })]
}

// members leaves out the nodes of other groups.
func (c *cluster) members() []group.Instance {
	var members []group.Instance
	for _, node := range c.nodes {
		if !node.has("group") {
			members = append(members, group.Instance{ID: c.id(node.name), Zone: zoneOf(node.name)})
		}
	}
	return members
}

func (c *cluster) addNode(l line) {
	id := c.id(l.name)
	room := corev1.ResourceList{
		"cpu": l.quantity("cpu", "4"), "memory": resource.MustParse("16Gi"), "pods": l.quantity("pods", "30"),
		"ephemeral-storage": l.quantity("disk", "20Gi"), gpu: l.quantity("gpus", "0"),
	}
	node := &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: id, Labels: map[string]string{
			"pool": c.name, "ssd": l.traits["ssd"], group.NodegroupLabel: cmp.Or(l.traits["group"], c.name),
			corev1.LabelHostname: id, corev1.LabelTopologyZone: zoneOf(l.name),
		}},
		Spec: corev1.NodeSpec{ProviderID: "aws:///" + zoneOf(l.name) + "/" + id, Unschedulable: l.has("cordoned"), Taints: l.taints()},
		Status: corev1.NodeStatus{
			Capacity: room, Allocatable: room, Conditions: []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}},
		},
	}
	if l.has("dead") {
		node.Status.Conditions[0].Status = corev1.ConditionUnknown
	}
	c.addCSINode(l)
	_, err := c.Core.Nodes().Create(c.tb.Context(), node, metav1.CreateOptions{})
	check(c.tb, err)
}

func (c *cluster) addWorkload(l line) {
	meta, template, replicas := metav1.ObjectMeta{Name: l.name}, l.template(c.name), new(int32(len(l.on())))
	claims := c.addVolumes(l, &template)
	apps := "/apis/apps/v1/namespaces/" + c.name
	switch l.kind {
	case "Deployment":
		c.post(apps+"/deployments", appsv1.Deployment{
			ObjectMeta: meta, Spec: appsv1.DeploymentSpec{Replicas: replicas, Selector: selecting(l.name), Template: template},
		})
	case "StatefulSet":
		c.post(apps+"/statefulsets", appsv1.StatefulSet{ObjectMeta: meta, Spec: appsv1.StatefulSetSpec{
			Replicas: replicas, Selector: selecting(l.name), Template: template,
			PodManagementPolicy: appsv1.ParallelPodManagement, VolumeClaimTemplates: claims,
		}})
	case "DaemonSet":
		c.post(apps+"/daemonsets", appsv1.DaemonSet{
			ObjectMeta: meta, Spec: appsv1.DaemonSetSpec{Selector: selecting(l.name), Template: template},
		})
	case "Job":
		c.post(c.jobs(), batchv1.Job{ObjectMeta: meta, Spec: batchv1.JobSpec{Parallelism: replicas, Template: template}})
	default:
		for i := range l.on() {
			c.addPod(l, i)
		}
	}
}

func (c *cluster) addPod(workload line, ordinal int) {
	template := workload.template(c.name)
	template.Name, template.OwnerReferences = fmt.Sprint(workload.name, "-", ordinal), ownedBy(workload.kind, workload.name)
	c.post("/api/v1/namespaces/"+c.name+"/pods", corev1.Pod{ObjectMeta: template.ObjectMeta, Spec: template.Spec})
}

// bind first lets the scheduler give up on the pods, so that it writes nothing to them afterwards.
func (c *cluster) bind(workload line) {
	var pods []corev1.Pod
	eventually(c.tb, workload.name+" has its pods", func() error {
		pods = c.podsOf(workload.name)
		if len(pods) != len(workload.on()) || slices.ContainsFunc(pods, func(pod corev1.Pod) bool { return !unschedulable(pod) }) {
			return fmt.Errorf("it has %d, and they may be new", len(pods))
		}
		return nil
	})
	for i, node := range workload.on() {
		if node != "-" {
			binding := &corev1.Binding{ObjectMeta: metav1.ObjectMeta{Name: pods[i].Name}, Target: corev1.ObjectReference{Name: c.id(node)}}
			check(c.tb, c.Core.Pods(c.name).Bind(c.tb.Context(), binding, metav1.CreateOptions{}))
		}
	}
}

func (c *cluster) podsOf(workload string) []corev1.Pod {
	return slices.DeleteFunc(c.pods(), func(pod corev1.Pod) bool { return pod.Labels["app"] != workload })
}

func (c *cluster) addDescribedBudget(l line) {
	workload := cmp.Or(l.traits["of"], l.name)
	budget := &policyv1.PodDisruptionBudget{
		ObjectMeta: metav1.ObjectMeta{Name: l.name, OwnerReferences: ownedBy(l.traits["owner"], workload)},
		Spec:       policyv1.PodDisruptionBudgetSpec{Selector: selecting(workload)},
	}
	if l.has("min") {
		budget.Spec.MinAvailable = new(intstr.Parse(l.traits["min"]))
	} else {
		budget.Spec.MaxUnavailable = new(intstr.Parse(l.traits["max"]))
	}
	if l.has("role") {
		budget.Spec.Selector.MatchLabels["role"] = l.traits["role"]
	}
	if l.has("unhealthy") {
		budget.Spec.UnhealthyPodEvictionPolicy = new(policyv1.UnhealthyPodEvictionPolicyType(l.traits["unhealthy"]))
	}
	_, err := c.Policy.PodDisruptionBudgets(c.name).Create(c.tb.Context(), budget, metav1.CreateOptions{})
	check(c.tb, err)
}

// awaitScheduler returns once the scheduler has heard of all that has been done to nodes and pods.
// It hears of each kind in order, so it is enough that it puts a new pod on a newly labelled node.
func (c *cluster) awaitScheduler() {
	label := strings.ToLower(rand.Text())
	c.patchNode(c.id(c.nodes[0].name), fmt.Sprintf(`{"metadata": {"labels": {%q: %q}}}`, probe, label))
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: label}, Spec: corev1.PodSpec{
		NodeSelector: map[string]string{probe: label}, Tolerations: []corev1.Toleration{{Operator: corev1.TolerationOpExists}},
		Containers: []corev1.Container{{Name: "main", Image: "never-pulled"}},
	}}
	c.createAndWatch(pod, func(pod corev1.Pod) bool { return pod.Spec.NodeName != "" })
	c.deleteNow(label)
}

// createAndWatch returns the pod once it has come to some state.
func (c *cluster) createAndWatch(pod *corev1.Pod, done func(corev1.Pod) bool) *corev1.Pod {
	pods := c.Core.Pods(c.name)
	pod, err := pods.Create(c.tb.Context(), pod, metav1.CreateOptions{})
	check(c.tb, err)
	changes, err := pods.Watch(c.tb.Context(), metav1.SingleObject(pod.ObjectMeta))
	check(c.tb, err)
	defer changes.Stop()
	for !done(*pod) {
		select {
		case change := <-changes.ResultChan():
			changed, isPod := change.Object.(*corev1.Pod)
			if !isPod {
				c.tb.Fatalf("the watch of %s ended with %v", pod.Name, change.Object)
			}
			pod = changed
		case <-time.After(timeout):
			c.tb.Fatalf("%s is still %v", pod.Name, pod.Status)
		}
	}
	return pod
}

func (c *cluster) deleteNow(pod string) {
	check(c.tb, c.Core.Pods(c.name).Delete(c.tb.Context(), pod, *metav1.NewDeleteOptions(0)))
}

// terminate does what the end of an instance leads to: its node is deleted, and then its pods.
func (c *cluster) terminate(id string) {
	check(c.tb, c.Core.Nodes().Delete(c.tb.Context(), id, metav1.DeleteOptions{}))
	check(c.tb, c.Core.Pods(c.name).DeleteCollection(c.tb.Context(), *metav1.NewDeleteOptions(0),
		metav1.ListOptions{FieldSelector: "spec.nodeName=" + id}))
	c.nodes = slices.DeleteFunc(c.nodes, func(node line) bool { return c.id(node.name) == id })
}

// deleteAll leaves the objects' pods, since no garbage collector is running.
func (c *cluster) deleteAll(api string, resources ...string) {
	for _, resource := range resources {
		request := c.Core.RESTClient().Delete().AbsPath(api, "namespaces", c.name, resource).Param("gracePeriodSeconds", "0")
		check(c.tb, request.Do(c.tb.Context()).Error())
	}
}

// dismantle keeps the shared control plane small, since the function reads all of it.
func (c *cluster) dismantle() {
	c.deleteAll("/apis/apps/v1", "deployments", "replicasets", "statefulsets", "daemonsets")
	c.deleteAll("/apis/policy/v1", "poddisruptionbudgets")
	c.deleteAll("/api/v1", "pods", "persistentvolumeclaims")
	for _, path := range []string{"/api/v1/nodes", "/api/v1/persistentvolumes", csiNodes} {
		check(c.tb, c.Core.RESTClient().Delete().AbsPath(path).Param("labelSelector", "pool="+c.name).Do(c.tb.Context()).Error())
	}
}
