package benchmarks

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/yaml"

	"github.com/nodetend/nodetend/internal/model/group"
)

// This file makes the objects of a large cluster, at the sizes that they have in production.

const (
	clusterNodes, clusterPods        = 600, 18_000
	daemonSets, replicas, namespaces = 4, 20, 101
)

// digits stand for an id or a hash. They keep a list from compressing better than a real one.
func digits(seed ...any) string { return fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, seed...))) }

func nodeName(i int) string   { return fmt.Sprintf("ip-10-0-%d-%d.ec2.internal", i/100, i%100) }
func zoneName(i int) string   { return "us-east-1" + "abc"[i%3:][:1] }
func instanceID(i int) string { return "i-" + digits("instance", i)[:17] }

func realNode(b *testing.B, i int, cpu string) corev1.Node {
	b.Helper()
	labels := map[string]string{
		corev1.LabelOSStable: "linux", corev1.LabelArchStable: "arm64", corev1.LabelHostname: nodeName(i), corev1.LabelTopologyZone: zoneName(i),
		group.NodegroupLabel: "web",
	}
	amount := resource.MustParse
	room := corev1.ResourceList{"cpu": amount(cpu), "memory": amount("60Gi"), "pods": amount("110")}
	node := corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: nodeName(i), Labels: labels},
		Spec:       corev1.NodeSpec{ProviderID: "aws:///" + zoneName(i) + "/" + instanceID(i)},
		Status: corev1.NodeStatus{
			Capacity: room, Allocatable: room, Conditions: []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}},
		},
	}
	for label := range 20 {
		node.Labels[fmt.Sprint("example.com/label-", label)] = digits(label)[:16]
	}
	for image := range 50 { // The kubelet reports no more.
		name := fmt.Sprint("111122223333.dkr.ecr.us-east-1.amazonaws.com/app-", i+image)
		names := []string{name + "@sha256:" + digits(name), name + ":4.18.2"}
		node.Status.Images = append(node.Status.Images, corev1.ContainerImage{Names: names})
	}
	set := map[string]any{"metadata": node.ObjectMeta, "status": node.Status}
	node.ManagedFields = []metav1.ManagedFieldsEntry{managed(b, "kubelet", set)}
	return node
}

// realPods gives each node its DaemonSets' pods, and spreads the workloads' over the nodes. Every other workload has a budget.
func realPods(b *testing.B) (pods []corev1.Pod, budgets []policyv1.PodDisruptionBudget) {
	b.Helper()
	text, err := os.ReadFile("testdata/pod.yaml")
	must(b, err)
	template, err := yaml.YAMLToJSON(text)
	must(b, err)
	add := func(shape shape, namespace, app string, count, variables int) {
		var fields []metav1.ManagedFieldsEntry
		for range count {
			pod := realPod(b, template, app, len(pods), variables)
			pod.Namespace = namespace
			shape.apply(&pod)
			if fields == nil {
				fields = []metav1.ManagedFieldsEntry{
					managed(b, "kube-controller-manager", map[string]any{"metadata": pod.ObjectMeta, "spec": pod.Spec}),
					managed(b, "kubelet", map[string]any{"status": pod.Status}),
				}
			}
			pod.ManagedFields = fields
			pods = append(pods, pod)
		}
	}
	for i := range daemonSets {
		add(shape{kind: "DaemonSet"}, "kube-system", fmt.Sprint("agent-", i), clusterNodes, 0)
	}
	for i := 0; len(pods) < clusterPods; i++ {
		namespace, app := fmt.Sprintf("team-%03d", i%namespaces), fmt.Sprint("app-", i)
		add(shapeOf(i), namespace, app, replicas, i%20)
		if i%2 == 0 {
			selector := &metav1.LabelSelector{MatchLabels: map[string]string{"app.kubernetes.io/name": app}}
			budgets = append(budgets, policyv1.PodDisruptionBudget{
				ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: app},
				Spec:       policyv1.PodDisruptionBudgetSpec{Selector: selector},
				Status: policyv1.PodDisruptionBudgetStatus{
					ExpectedPods: replicas, CurrentHealthy: replicas, DesiredHealthy: replicas - 2, DisruptionsAllowed: 2,
				},
			})
		}
	}
	return pods, budgets
}

// shape is what a workload asks of the scheduler, beyond room.
type shape struct {
	kind                string
	spreads, keepsApart bool
}

// shapeOf gives a fifth of the workloads a hard spread over zones, and a tenth hard anti-affinity. Another tenth are StatefulSets.
func shapeOf(workload int) shape {
	if workload%10 == 1 {
		return shape{kind: "StatefulSet"}
	}
	return shape{kind: "ReplicaSet", spreads: workload%5 == 2, keepsApart: workload%10 == 3}
}

func (s shape) apply(pod *corev1.Pod) {
	owner := &pod.OwnerReferences[0]
	owner.Kind = s.kind
	if s.kind == "ReplicaSet" {
		owner.Name += "-" + pod.Labels[appsv1.DefaultDeploymentUniqueLabelKey]
	}
	spread := &pod.Spec.TopologySpreadConstraints[0]
	if s.spreads {
		spread.WhenUnsatisfiable = corev1.DoNotSchedule
	}
	if s.keepsApart {
		terms := []corev1.PodAffinityTerm{{TopologyKey: corev1.LabelHostname, LabelSelector: spread.LabelSelector}}
		pod.Spec.Affinity.PodAntiAffinity = &corev1.PodAntiAffinity{RequiredDuringSchedulingIgnoredDuringExecution: terms}
	}
}

// realOwners makes the Deployments and StatefulSets that ask for these pods.
func realOwners(pods []corev1.Pod) (deployments []appsv1.Deployment, statefulSets []appsv1.StatefulSet) {
	for i := daemonSets * clusterNodes; i < len(pods); i += replicas {
		pod := &pods[i]
		object := metav1.ObjectMeta{Namespace: pod.Namespace, Name: pod.Labels["app.kubernetes.io/name"], ManagedFields: pod.ManagedFields}
		template, count := corev1.PodTemplateSpec{Spec: pod.Spec}, new(int32(replicas))
		if pod.OwnerReferences[0].Kind == "StatefulSet" {
			spec := appsv1.StatefulSetSpec{Replicas: count, Template: template}
			statefulSets = append(statefulSets, appsv1.StatefulSet{ObjectMeta: object, Spec: spec})
		} else {
			spec := appsv1.DeploymentSpec{Replicas: count, Template: template}
			deployments = append(deployments, appsv1.Deployment{ObjectMeta: object, Spec: spec})
		}
	}
	return deployments, statefulSets
}

var hex = regexp.MustCompile("HEX")

func realPod(b *testing.B, template []byte, app string, number, variables int) (pod corev1.Pod) {
	b.Helper()
	found := 0
	text := hex.ReplaceAllFunc(bytes.ReplaceAll(template, []byte("APP"), []byte(app)), func([]byte) []byte {
		found++
		return []byte(digits(number, found))
	})
	must(b, json.Unmarshal(text, &pod))
	pod.Name, pod.UID = app+"-7c9d5b6f48-"+digits("name", number)[:5], types.UID(digits("uid", number)[:36])
	owner := metav1.OwnerReference{APIVersion: "apps/v1", Name: app, UID: types.UID(digits(app)[:36]), Controller: new(true)}
	pod.OwnerReferences = []metav1.OwnerReference{owner}
	// A step that shares no factor with the count of nodes visits them all, and keeps a workload's pods apart.
	pod.Spec.NodeName = nodeName(number * 37 % clusterNodes)
	for i := range variables {
		main := &pod.Spec.Containers[0]
		main.Env = append(main.Env, corev1.EnvVar{Name: fmt.Sprint("SERVICE_SETTING_", i), Value: digits(app, i)[:32]})
	}
	return pod
}

// managed is the record that the API server keeps of who has set these fields.
func managed(b *testing.B, manager string, set any) metav1.ManagedFieldsEntry {
	b.Helper()
	text, err := json.Marshal(set)
	must(b, err)
	var tree any
	must(b, json.Unmarshal(text, &tree))
	text, err = json.Marshal(fieldSet(tree))
	must(b, err)
	return metav1.ManagedFieldsEntry{
		Manager: manager, Operation: metav1.ManagedFieldsOperationUpdate, APIVersion: "v1", FieldsType: "FieldsV1",
		FieldsV1: metav1.NewFieldsV1(string(text)),
	}
}

// fieldSet names every field of a value, and the items of a list by their names or types.
// https://kubernetes.io/docs/reference/using-api/server-side-apply/#field-management
func fieldSet(value any) map[string]any {
	set := map[string]any{}
	switch value := value.(type) {
	case map[string]any:
		for name, field := range value {
			if name == "containerStatuses" { // The server tracks this list as a whole.
				field = nil
			}
			set["f:"+name] = fieldSet(field)
		}
	case []any:
		for _, item := range value {
			fields, _ := item.(map[string]any)
			for _, key := range []string{"name", "type"} {
				if id, keyed := fields[key]; keyed {
					set[fmt.Sprintf(`k:{%q:%q}`, key, id)] = fieldSet(item)
				}
			}
		}
	}
	return set
}
