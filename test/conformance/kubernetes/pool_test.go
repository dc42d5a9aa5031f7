//go:build conformance

package kubernetes_test

import (
	"errors"
	"fmt"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/nodetend/nodetend/internal/cloud/kube"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
)

// pool is a node group, and a namespace of the same name whose pods run only there.
type pool struct {
	*controlPlane
	tb   testing.TB
	name string
	// instances are also the nodes' names.
	instances []string
	replicas  map[string]int    // by workload
	covers    map[string]string // the workload under each budget
}

func (p *controlPlane) newPool(tb testing.TB, name string) *pool {
	_, err := p.Core.Namespaces().Create(tb.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}}, metav1.CreateOptions{})
	check(tb, err)
	return &pool{controlPlane: p, tb: tb, name: name, replicas: map[string]int{}, covers: map[string]string{}}
}

func (p *pool) function(identity string) *function {
	return p.startFunction(p.tb, group.Ref{Cluster: "prod", Name: p.name}, identity)
}

// addNodes adds nodes of 16 cores and 64 GiB, each with room for so many pods.
func (p *pool) addNodes(n int, pods int64) []string {
	room := corev1.ResourceList{
		"cpu": resource.MustParse("16"), "memory": resource.MustParse("64Gi"), "pods": *resource.NewQuantity(pods, resource.DecimalSI),
	}
	for range n {
		id := fmt.Sprintf("i-%s%03d", p.name, len(p.instances))
		_, err := p.Core.Nodes().Create(p.tb.Context(), &corev1.Node{
			ObjectMeta: metav1.ObjectMeta{Name: id, Labels: map[string]string{"pool": p.name}},
			Spec:       corev1.NodeSpec{ProviderID: "aws:///us-east-1a/" + id},
			Status: corev1.NodeStatus{
				Capacity: room, Allocatable: room, Conditions: []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}},
			},
		}, metav1.CreateOptions{})
		check(p.tb, err)
		p.instances = append(p.instances, id)
	}
	return p.instances[len(p.instances)-n:]
}

func (p *pool) patchNode(name, patch string, subresource ...string) {
	_, err := p.Core.Nodes().Patch(p.tb.Context(), name, types.MergePatchType, []byte(patch), metav1.PatchOptions{}, subresource...)
	check(p.tb, err)
}

func selecting(workload string) *metav1.LabelSelector {
	return &metav1.LabelSelector{MatchLabels: map[string]string{"app": workload}}
}

func (p *pool) template(workload string) corev1.PodTemplateSpec {
	var env []corev1.EnvVar // to give the pod some of the bulk of a real one
	for i := range 20 {
		env = append(env, corev1.EnvVar{Name: fmt.Sprint("SETTING_", i), Value: "a value of an ordinary length for a setting"})
	}
	return corev1.PodTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{Labels: selecting(workload).MatchLabels},
		Spec: corev1.PodSpec{
			NodeSelector: map[string]string{"pool": p.name},
			Volumes:      []corev1.Volume{{Name: "scratch", VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}}},
			Containers: []corev1.Container{{Name: "main", Image: "never-pulled", Env: env, Resources: corev1.ResourceRequirements{
				Requests: corev1.ResourceList{"cpu": resource.MustParse("100m"), "memory": resource.MustParse("128Mi")},
			}}},
		},
	}
}

func (p *pool) addDeployment(name string, replicas int) {
	_, err := p.Apps.Deployments(p.name).Create(p.tb.Context(), &appsv1.Deployment{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Spec:       appsv1.DeploymentSpec{Replicas: new(int32(replicas)), Selector: selecting(name), Template: p.template(name)},
	}, metav1.CreateOptions{})
	check(p.tb, err)
	p.replicas[name] = replicas
}

// addDaemonSet comes after the pool's last node.
func (p *pool) addDaemonSet(name string) {
	_, err := p.Apps.DaemonSets(p.name).Create(p.tb.Context(), &appsv1.DaemonSet{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Spec:       appsv1.DaemonSetSpec{Selector: selecting(name), Template: p.template(name)},
	}, metav1.CreateOptions{})
	check(p.tb, err)
	p.replicas[name] = len(p.instances)
}

func (p *pool) addBarePod(name, node string) {
	template := p.template(name)
	template.Name, template.Spec.NodeName = name, node
	pod := &corev1.Pod{ObjectMeta: template.ObjectMeta, Spec: template.Spec}
	_, err := p.Core.Pods(p.name).Create(p.tb.Context(), pod, metav1.CreateOptions{})
	check(p.tb, err)
	p.replicas[name] = 1
}

func (p *pool) addBudget(name, workload, maxUnavailable string) {
	_, err := p.Policy.PodDisruptionBudgets(p.name).Create(p.tb.Context(), &policyv1.PodDisruptionBudget{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Spec:       policyv1.PodDisruptionBudgetSpec{Selector: selecting(workload), MaxUnavailable: new(intstr.Parse(maxUnavailable))},
	}, metav1.CreateOptions{})
	check(p.tb, err)
	p.covers[name] = workload
}

func (p *pool) pods() []corev1.Pod {
	pods, err := p.Core.Pods(p.name).List(p.tb.Context(), metav1.ListOptions{})
	check(p.tb, err)
	return pods.Items
}

// serving counts each workload's pods that are running and not on their way out.
func serving(pods []corev1.Pod) map[string]int {
	counts := map[string]int{}
	for _, pod := range pods {
		if pod.Status.Phase == corev1.PodRunning && pod.DeletionTimestamp == nil {
			counts[pod.Labels["app"]]++
		}
	}
	return counts
}

// settle stands for the wait between two rounds. It plays the kubelets until every
// workload is whole and every budget knows it; at other times no pod starts or ends.
func (p *pool) settle() {
	p.tb.Helper()
	eventually(p.tb, "the pool "+p.name+" has settled", func() error {
		pods := p.pods()
		for _, pod := range pods {
			p.playKubelet(pod)
		}
		counts, all := serving(pods), 0
		for workload, replicas := range p.replicas {
			all += replicas
			if counts[workload] != replicas {
				return fmt.Errorf("%s has %d of %d pods", workload, counts[workload], replicas)
			}
		}
		if len(pods) != all {
			return errors.New("pods are terminating")
		}
		budgets, err := p.Policy.PodDisruptionBudgets(p.name).List(p.tb.Context(), metav1.ListOptions{})
		check(p.tb, err)
		for _, budget := range budgets.Items {
			if int(budget.Status.CurrentHealthy) != p.replicas[p.covers[budget.Name]] || len(budget.Status.DisruptedPods) > 0 {
				return fmt.Errorf("the budget %s is behind: %v", budget.Name, budget.Status)
			}
		}
		return nil
	})
}

func (p *pool) playKubelet(pod corev1.Pod) {
	const running = `{"status": {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}}`
	api := p.Core.Pods(p.name)
	var err error
	switch {
	case pod.DeletionTimestamp != nil:
		err = api.Delete(p.tb.Context(), pod.Name, *metav1.NewDeleteOptions(0))
	case pod.Spec.NodeName != "" && pod.Status.Phase == corev1.PodPending:
		_, err = api.Patch(p.tb.Context(), pod.Name, types.MergePatchType, []byte(running), metav1.PatchOptions{}, "status")
	}
	if !apierrors.IsNotFound(err) {
		check(p.tb, err)
	}
}

// cordons gives the mark of each node that is cordoned or marked.
func (p *pool) cordons() map[string]string {
	nodes, err := p.Core.Nodes().List(p.tb.Context(), metav1.ListOptions{LabelSelector: "pool=" + p.name})
	check(p.tb, err)
	marks := map[string]string{}
	for _, node := range nodes.Items {
		if mark, marked := node.Annotations[kube.MarkAnnotation]; node.Spec.Unschedulable {
			marks[node.Name] = mark
		} else if marked {
			marks[node.Name] = "marked, but schedulable"
		}
	}
	return marks
}

// on counts each workload's pods on some nodes.
func (p *pool) on(nodes []string) map[string]int {
	counts := map[string]int{}
	for _, node := range nodes {
		pods, err := p.Core.Pods(p.name).List(p.tb.Context(), metav1.ListOptions{FieldSelector: "spec.nodeName=" + node})
		check(p.tb, err)
		for _, pod := range pods.Items {
			counts[pod.Labels["app"]]++
		}
	}
	return counts
}

// drain runs rounds until the nodes are empty, and gives the evictions of each.
func (p *pool) drain(f *function, instances []string) []int {
	p.tb.Helper()
	var evictions []int
	for {
		round := f.do(machine.Drain, instances...).Drainage
		if round.Remaining == 0 {
			return evictions
		} else if round.Evicted == 0 {
			p.tb.Fatalf("the drain is stuck: %q", round.Blockers)
		}
		evictions = append(evictions, round.Evicted)
		p.settle()
	}
}
