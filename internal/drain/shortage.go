package drain

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/nodetend/nodetend/internal/cloud/kube"
	"github.com/nodetend/nodetend/internal/model/group"
)

// shortage says why some instances can't go, and what would make room. It is empty if they can.
func (r *room) shortage(instances []string, p placement) string {
	m := p.blocker
	switch {
	case m == nil:
		return ""
	case m.unknown != "":
		return fmt.Sprintf("pod %v keeps its node: %s", m.id, m.unknown)
	}
	text := fmt.Sprintf("no remaining node has room for pod %v (%s)", m.id, excerpt(p.whyNot[m.kind]))
	if m.origin == otherDrain {
		text += ", which another group's drain is moving"
	} else if r.order.MayStrand {
		text += ", which budget " + m.budget.Name + " needs"
	}
	if groups := r.groupsThatWouldTake(m, setOf(instances)); len(groups) > 0 {
		return text + ", but raising " + strings.Join(groups, " or ") + " would make room"
	}
	return text
}

// groupsThatWouldTake names the other node groups in which a new node would take a pod. One of each group's nodes
// in each zone stands in for that, with only its DaemonSets' pods and those that would still count for the zone.
func (r *room) groupsThatWouldTake(m *mover, going map[string]bool) []string {
	const mostNamed, mostTried = 3, 60
	r.trial.Remove(m.object)
	defer r.putBack(m)
	var groups, own []string
	for _, node := range r.nodes {
		if going[node.Instance] {
			own = append(own, node.Labels[group.NodegroupLabel])
		}
	}
	tried := map[[2]string]bool{}
	for _, name := range slices.Sorted(maps.Keys(r.nodes)) {
		node := r.nodes[name]
		nodegroup := node.Labels[group.NodegroupLabel]
		place := [2]string{nodegroup, node.Labels[corev1.LabelTopologyZone]}
		settled := tried[place] || slices.Contains(groups, nodegroup) || len(groups) == mostNamed || len(tried) == mostTried
		if nodegroup == "" || settled || slices.Contains(own, nodegroup) || !r.open(node) {
			continue
		}
		tried[place] = true
		if r.takesIfEmpty(node, m) {
			groups = append(groups, nodegroup)
		}
	}
	slices.Sort(groups)
	return groups
}

func (r *room) takesIfEmpty(node kube.Node, m *mover) bool {
	for _, pod := range r.bound {
		if pod.Spec.NodeName == node.Name && !r.daemons[pod] && pod != m.object && !kube.CountsBeyondItsNode(m.object, pod) {
			r.trial.Remove(pod)
			defer r.trial.Add(pod)
		}
	}
	for _, other := range r.nodes {
		if other.Name != node.Name {
			r.trial.SetNode(other.Closed())
			defer r.trial.SetNode(r.asItIs(other))
		}
	}
	taken, _ := r.trial.Place(m.successor)
	return taken != ""
}
