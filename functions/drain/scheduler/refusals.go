package scheduler

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	fwk "k8s.io/kube-scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/framework/plugins/nodeunschedulable"
)

// refusals has an answer for each node that would not take a pod.
type refusals []*fwk.Status

// String counts the nodes for each reason, the commonest first.
func (r refusals) String() string {
	if len(r) == 0 {
		return "the cluster has no nodes"
	}
	counts := map[string]int{}
	for _, status := range r {
		for _, reason := range status.Reasons() {
			counts[reason]++
		}
	}
	// The nodes that are to go are cordoned, which is no news.
	if len(counts) > 1 {
		delete(counts, nodeunschedulable.ErrReasonUnschedulable)
	}
	reasons := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	for i, reason := range reasons {
		reasons[i] = fmt.Sprintf("%d %s", counts[reason], reason)
	}
	return strings.Join(reasons, ", ")
}
