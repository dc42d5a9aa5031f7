package kube

import (
	"context"
	"fmt"

	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
)

// Budget is a PodDisruptionBudget, read as the Eviction API reads it.
type Budget struct {
	// Name has the namespace in front.
	Name     string
	Selector labels.Selector
	// Allowed is the number of evictions that it would grant now.
	Allowed int
	// AtOnce is the number that it would grant with all its pods healthy.
	AtOnce int
	// FreesUnready says that a pod that is not Ready may go without using one of them.
	FreesUnready bool
	// Never says why it would grant none even with all its pods healthy, if that is so.
	Never string
	// Owned says that an operator made it. One may allow nothing, and move a pod itself on a cordon or on a request to evict it.
	Owned bool
	// NoneHealthy says that it has no healthy pod, and for that reason lets no running pod go.
	NoneHealthy bool
}

// Budgets holds a cluster's budgets by namespace.
type Budgets map[string][]*Budget

// Over finds the budgets that cover a pod.
func (b Budgets) Over(pod Pod) []*Budget {
	var over []*Budget
	for _, budget := range b[pod.ID.Namespace] {
		if budget.Selector.Matches(labels.Set(pod.Labels)) {
			over = append(over, budget)
		}
	}
	return over
}

// Budgets lists the cluster's budgets.
func (c *Client) Budgets(ctx context.Context) (Budgets, error) {
	budgets := Budgets{}
	err := list(ctx, c, "/apis/policy/v1/poddisruptionbudgets", "", func(page *policyv1.PodDisruptionBudgetList) error {
		for i := range page.Items {
			item := &page.Items[i]
			budgets[item.Namespace] = append(budgets[item.Namespace], budgetOf(item))
		}
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("listing disruption budgets: %w", err)
	}
	return budgets, nil
}

func budgetOf(b *policyv1.PodDisruptionBudget) *Budget {
	selector, err := metav1.LabelSelectorAsSelector(b.Spec.Selector)
	if err != nil {
		selector = labels.Nothing() // as the Eviction API takes it
	}
	status, policy := b.Status, b.Spec.UnhealthyPodEvictionPolicy
	alwaysAllows := policy != nil && *policy == policyv1.AlwaysAllow
	healthy := status.DesiredHealthy > 0 && status.CurrentHealthy >= status.DesiredHealthy
	budget := &Budget{
		Name: b.Namespace + "/" + b.Name, Selector: selector, AtOnce: int(max(0, status.ExpectedPods-status.DesiredHealthy)),
		FreesUnready: alwaysAllows || healthy, Owned: len(b.OwnerReferences) > 0,
		NoneHealthy: !alwaysAllows && status.DesiredHealthy > 0 && status.CurrentHealthy == 0,
	}
	condition := meta.FindStatusCondition(status.Conditions, policyv1.DisruptionAllowedCondition)
	switch {
	case condition != nil && condition.Reason == policyv1.SyncFailedReason:
		budget.Never = "Kubernetes cannot work out how many pods it should have"
	case status.ObservedGeneration < b.Generation:
		// The status is that of an earlier spec. Evictions are refused until it catches up.
	case status.DisruptionsAllowed > 0:
		budget.Allowed = int(status.DisruptionsAllowed)
	case status.ExpectedPods <= status.DesiredHealthy:
		budget.Never = fmt.Sprintf("it requires %d of %d pods to be healthy", status.DesiredHealthy, status.ExpectedPods)
	}
	return budget
}
