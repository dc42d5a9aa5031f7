package kube

import (
	"fmt"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	scheduling "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
)

// Placement is what a pod requires of a node's labels and taints.
type Placement struct {
	NodeSelector map[string]string
	Affinity     *corev1.NodeAffinity
	Tolerations  []corev1.Toleration
}

func placementOf(spec *corev1.PodSpec) Placement {
	placement := Placement{NodeSelector: spec.NodeSelector, Tolerations: spec.Tolerations}
	if spec.Affinity != nil {
		placement.Affinity = spec.Affinity.NodeAffinity
	}
	return placement
}

// Key is the same for placements that are the same, as those of one workload are.
func (p Placement) Key() string {
	key := fmt.Sprintf("%q %v", p.NodeSelector, p.Affinity)
	for i := range p.Tolerations {
		key += p.Tolerations[i].String()
	}
	return key
}

// Accepts reports whether the scheduler's rules for labels and taints allow the node.
func (p Placement) Accepts(node Node) bool {
	bars := func(t *corev1.Taint) bool { return t.Effect != corev1.TaintEffectPreferNoSchedule }
	const comparisons = false // not every cluster has the Lt and Gt operators
	if _, barred := scheduling.FindMatchingUntoleratedTaint(logr.Discard(), node.Taints, p.Tolerations, bars, comparisons); barred {
		return false
	}
	required := nodeaffinity.GetRequiredNodeAffinity(&corev1.Pod{
		Spec: corev1.PodSpec{NodeSelector: p.NodeSelector, Affinity: &corev1.Affinity{NodeAffinity: p.Affinity}},
	})
	matches, err := required.Match(&corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: node.Name, Labels: node.Labels}})
	return matches && err == nil
}

// ToleratesCordon reports whether the scheduler may put the pod on a cordoned node.
func (p Placement) ToleratesCordon() bool {
	cordon := corev1.Taint{Key: corev1.TaintNodeUnschedulable, Effect: corev1.TaintEffectNoSchedule}
	return Placement{Tolerations: p.Tolerations}.Accepts(Node{Taints: []corev1.Taint{cordon}})
}
