//go:build conformance

package emulators_test

import (
	"bytes"
	"encoding/json"
	"net/http"
	"os"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/nodetend/nodetend/test/conformance/controlplane"
	"github.com/nodetend/nodetend/test/conformance/shell"
)

const (
	namespace = "default"
	// functionsKey is the access key id that ministack gives its functions.
	functionsKey = "000000000000"
)

// A cluster is a real control plane, whose nodes are the instances that moto has for some groups.
type cluster struct {
	*controlplane.Plane
	t      *testing.T
	groups []*nodegroup
	// ran has the node group of each pod that has been started, by the pod's name.
	ran map[string]string
}

func (a *account) startCluster(t *testing.T, groups ...*nodegroup) *cluster {
	t.Helper()
	c := &cluster{Plane: controlplane.Start(t, controlplane.Entries{functionsKey: "nodetend"}), t: t, groups: groups, ran: map[string]string{}}
	ca, err := os.ReadFile(c.Config.CAFile)
	check(t, err)
	body, err := json.Marshal(map[string]any{"url": c.Config.Host, "ca": ca})
	check(t, err)
	address := "http://" + a.moto + "/clusters/" + groups[0].cluster + "/endpoint"
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPut, address, bytes.NewReader(body))
	check(t, err)
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	check(t, err)
	check(t, response.Body.Close())
	same(t, "moto's answer to the endpoint", response.StatusCode, http.StatusOK)
	return c
}

func (c *cluster) addDeployment(name string, replicas, maxUnavailable int32) {
	meta, selector := metav1.ObjectMeta{Name: name}, &metav1.LabelSelector{MatchLabels: map[string]string{"app": name}}
	_, err := c.Apps.Deployments(namespace).Create(c.t.Context(), &appsv1.Deployment{ObjectMeta: meta, Spec: appsv1.DeploymentSpec{
		Replicas: &replicas, Selector: selector, Template: corev1.PodTemplateSpec{
			ObjectMeta: metav1.ObjectMeta{Labels: selector.MatchLabels},
			Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "main", Image: "never-pulled"}}},
		},
	}}, metav1.CreateOptions{})
	check(c.t, err)
	_, err = c.Policy.PodDisruptionBudgets(namespace).Create(c.t.Context(), &policyv1.PodDisruptionBudget{
		ObjectMeta: meta, Spec: policyv1.PodDisruptionBudgetSpec{Selector: selector, MaxUnavailable: new(intstr.FromInt32(maxUnavailable))},
	}, metav1.CreateOptions{})
	check(c.t, err)
}

// play does the kubelets' work once. It returns how many pods were Ready on instances that still run, before it started any.
func (c *cluster) play() (ready int) {
	const running = `{"status": {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}}`
	ctx, api := c.t.Context(), c.Core.Pods(namespace)
	groupOf := c.followInstances()
	pods, err := api.List(ctx, metav1.ListOptions{})
	check(c.t, err)
	for _, pod := range pods.Items {
		group := groupOf[pod.Spec.NodeName]
		switch {
		case pod.DeletionTimestamp != nil:
			check(c.t, api.Delete(ctx, pod.Name, *metav1.NewDeleteOptions(0)))
		case group == "":
		case pod.Status.Phase == corev1.PodPending:
			_, err = api.Patch(ctx, pod.Name, types.MergePatchType, []byte(running), metav1.PatchOptions{}, "status")
			check(c.t, err)
			c.ran[pod.Name] = group
		default:
			ready++
		}
	}
	return ready
}

// followInstances gives each instance a node, and deletes the nodes of those that have gone. It returns each node's group.
func (c *cluster) followInstances() map[string]string {
	groupOf := map[string]string{}
	for _, g := range c.groups {
		for _, instance := range g.describeASG().Instances {
			groupOf[*instance.InstanceId] = g.name
			c.addNode(*instance.InstanceId, g.name)
		}
	}
	nodes, err := c.Core.Nodes().List(c.t.Context(), metav1.ListOptions{})
	check(c.t, err)
	for _, node := range nodes.Items {
		if groupOf[node.Name] == "" {
			check(c.t, c.Core.Nodes().Delete(c.t.Context(), node.Name, metav1.DeleteOptions{}))
		}
	}
	return groupOf
}

func (c *cluster) addNode(id, group string) {
	const zone = shell.Region + "a"
	room := corev1.ResourceList{"cpu": resource.MustParse("2"), "memory": resource.MustParse("8Gi"), "pods": resource.MustParse("29")}
	_, err := c.Core.Nodes().Create(c.t.Context(), &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: id, Labels: map[string]string{
			"eks.amazonaws.com/nodegroup": group, corev1.LabelHostname: id, corev1.LabelTopologyZone: zone,
		}},
		Spec: corev1.NodeSpec{ProviderID: "aws:///" + zone + "/" + id},
		Status: corev1.NodeStatus{
			Capacity: room, Allocatable: room, Conditions: []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}},
		},
	}, metav1.CreateOptions{})
	if !apierrors.IsAlreadyExists(err) {
		check(c.t, err)
	}
}
