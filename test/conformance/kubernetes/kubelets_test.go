//go:build conformance

package kubernetes_test

import (
	"errors"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
)

// kubelets play a described cluster while the rules wait.
type kubelets struct {
	// waited is the time that has passed for the rules.
	waited time.Duration
	// ending is how much of that time must pass before any pod ends.
	ending time.Duration
	// operator, if set, acts on the pods, and reports whether it changed anything.
	operator func([]corev1.Pod) bool
	// patience is the real time that the scheduler gets to think again about a pod for which it has found no node.
	patience time.Duration

	refusedAt map[types.UID]time.Time
	// fewest are each workload's Ready pods at their lowest.
	fewest map[string]int
}

func newKubelets() kubelets {
	return kubelets{patience: 15 * time.Second, refusedAt: map[types.UID]time.Time{}}
}

func hasCondition(pod corev1.Pod, kind corev1.PodConditionType, status corev1.ConditionStatus) bool {
	return slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool { return c.Type == kind && c.Status == status })
}

func unschedulable(pod corev1.Pod) bool {
	return hasCondition(pod, corev1.PodScheduled, corev1.ConditionFalse)
}

func isReady(pod corev1.Pod) bool {
	return pod.DeletionTimestamp == nil && hasCondition(pod, corev1.PodReady, corev1.ConditionTrue)
}

func ready(pods []corev1.Pod) map[string]int {
	counts := map[string]int{}
	for _, pod := range pods {
		if isReady(pod) {
			counts[pod.Labels["app"]]++
		}
	}
	return counts
}

// rest starts and ends pods until the controllers, the scheduler and the operator have no more to do.
func (c *cluster) rest() {
	c.tb.Helper()
	eventually(c.tb, "the cluster "+c.name+" is at rest", func() error {
		pods := c.pods()
		now := ready(pods)
		for workload, fewest := range c.fewest {
			c.fewest[workload] = min(fewest, now[workload])
		}
		var busy error
		for _, pod := range pods {
			busy = errors.Join(busy, c.play(pod))
		}
		if busy != nil {
			return busy
		}
		if c.operator != nil && c.operator(pods) {
			return errors.New("the operator is at work")
		}
		return errors.Join(c.lacksPods(pods), c.budgetsLag(pods))
	})
}

// play takes a pod a step further, and says why it is not at rest.
func (c *cluster) play(pod corev1.Pod) error {
	workload, dead := c.workloadOf(pod), c.node(pod.Spec.NodeName).has("dead")
	switch {
	case pod.DeletionTimestamp != nil:
		if dead || c.waited < c.ending {
			return nil
		}
		c.playKubelet(pod)
	case pod.Spec.NodeName == "":
		if c.staysPending(pod, workload) {
			return nil
		}
	case pod.Status.Phase != corev1.PodPending:
		return nil
	case dead || workload.has("crashing"):
		c.patchPod(pod.Name, `{"status": {"phase": "Running", "conditions": [{"type": "Ready", "status": "False"}]}}`, "status")
	default:
		c.playKubelet(pod)
	}
	return fmt.Errorf("%s is starting or ending", pod.Name)
}

// staysPending has no patience for a pod that is described as Pending, or whose purpose is to give way.
func (c *cluster) staysPending(pod corev1.Pod, workload line) bool {
	if !unschedulable(pod) {
		return false
	}
	if c.refusedAt[pod.UID].IsZero() {
		c.refusedAt[pod.UID] = time.Now()
	}
	expected := slices.Contains(workload.on(), "-") || workload.traits["priority"] == "placeholder"
	return expected || time.Since(c.refusedAt[pod.UID]) >= c.patience
}

func (c *cluster) patchPod(name, patch string, subresource ...string) {
	_, err := c.Core.Pods(c.name).Patch(c.tb.Context(), name, types.MergePatchType, []byte(patch), metav1.PatchOptions{}, subresource...)
	check(c.tb, err)
}

// lacksPods names a workload whose controller has yet to create a pod.
func (c *cluster) lacksPods(pods []corev1.Pod) error {
	counts := map[string]int{}
	for _, pod := range pods {
		if pod.DeletionTimestamp == nil || c.workloadOf(pod).kind == "StatefulSet" {
			counts[pod.Labels["app"]]++
		}
	}
	for _, w := range c.workloads {
		wanted := map[string]int{"Deployment": len(w.on()), "StatefulSet": len(w.on()), "DaemonSet": len(c.nodes)}[w.kind]
		if counts[w.name] < wanted {
			return fmt.Errorf("%s has %d of %d pods", w.name, counts[w.name], wanted)
		}
	}
	return nil
}

func (c *cluster) budgetsLag(pods []corev1.Pod) error {
	budgets, err := c.Policy.PodDisruptionBudgets(c.name).List(c.tb.Context(), metav1.ListOptions{})
	check(c.tb, err)
	for _, budget := range budgets.Items {
		covered, healthy := labels.SelectorFromSet(budget.Spec.Selector.MatchLabels), 0
		for _, pod := range pods {
			if isReady(pod) && covered.Matches(labels.Set(pod.Labels)) {
				healthy++
			}
		}
		status := budget.Status
		if status.ObservedGeneration != budget.Generation || int(status.CurrentHealthy) != healthy || len(status.DisruptedPods) > 0 {
			return fmt.Errorf("the budget %s is behind: %v", budget.Name, status)
		}
	}
	return nil
}
