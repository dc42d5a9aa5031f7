package scheduler

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	fwk "k8s.io/kube-scheduler/framework"
)

// index finds pods by label. To place one pod with a spread or an affinity, the plugins would otherwise
// try its selectors on every pod in the cluster, which is half of their time in a large one.
type index map[label]sets.Set[fwk.PodInfo]

type label struct{ key, value string }

func (x index) add(pod fwk.PodInfo) {
	for key, value := range pod.GetPod().Labels {
		l := label{key, value}
		if x[l] == nil {
			x[l] = sets.New[fwk.PodInfo]()
		}
		x[l].Insert(pod)
	}
}

func (x index) remove(pod fwk.PodInfo) {
	for key, value := range pod.GetPod().Labels {
		x[label{key, value}].Delete(pod)
	}
}

// narrow returns the nodes with at least the pods that the selectors match, and as few others as it can.
func (x index) narrow(all []fwk.NodeInfo, selectors []*metav1.LabelSelector) []fwk.NodeInfo {
	if len(selectors) == 0 {
		return all
	}
	candidates := sets.New[fwk.PodInfo]()
	for _, selector := range selectors {
		choices := needs(selector)
		if len(choices) == 0 {
			return all
		}
		for _, l := range slices.MinFunc(choices, func(a, b []label) int { return x.count(a) - x.count(b) }) {
			maps.Copy(candidates, x[l])
		}
	}
	byNode := map[string][]fwk.PodInfo{}
	for pod := range candidates {
		node := pod.GetPod().Spec.NodeName
		byNode[node] = append(byNode[node], pod)
	}
	views, narrowed := make([]view, len(all)), make([]fwk.NodeInfo, len(all))
	for i, node := range all {
		views[i] = view{node, byNode[node.Node().Name]}
		narrowed[i] = &views[i]
	}
	return narrowed
}

func (x index) count(labels []label) (pods int) {
	for _, l := range labels {
		pods += len(x[l])
	}
	return pods
}

// needs returns lists of labels. A pod that the selector matches has a label from each list.
func needs(selector *metav1.LabelSelector) (lists [][]label) {
	if selector == nil {
		return nil
	}
	for key, value := range selector.MatchLabels {
		lists = append(lists, []label{{key, value}})
	}
	for _, e := range selector.MatchExpressions {
		if e.Operator != metav1.LabelSelectorOpIn {
			continue
		}
		var list []label
		for _, value := range e.Values {
			list = append(list, label{e.Key, value})
		}
		lists = append(lists, list)
	}
	return lists
}

// view is a node with some of its pods.
type view struct {
	fwk.NodeInfo
	pods []fwk.PodInfo
}

func (v *view) GetPods() []fwk.PodInfo { return v.pods }

// selectorsOf returns those of a pod's hard spread, affinity and anti-affinity.
func selectorsOf(pod *corev1.Pod) (selectors []*metav1.LabelSelector) {
	for _, spread := range pod.Spec.TopologySpreadConstraints {
		if spread.WhenUnsatisfiable == corev1.DoNotSchedule {
			selectors = append(selectors, spread.LabelSelector)
		}
	}
	for _, term := range slices.Concat(fwk.GetPodAffinityTerms(pod.Spec.Affinity), fwk.GetPodAntiAffinityTerms(pod.Spec.Affinity)) {
		selectors = append(selectors, term.LabelSelector)
	}
	return selectors
}
