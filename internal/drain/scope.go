package drain

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/nodetend/nodetend/internal/cloud/kube"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
)

// standbySuffix ends the mark of a pair's standby. Its cordons may stand for hours, through the other half's drains.
const standbySuffix = ":standby"

// scope picks out the nodes and pods that an order is about.
type scope struct {
	// mark is the group's parameter path, which tells its cordons from those of
	// other groups and other stacks.
	mark             string
	order            machine.Order
	instances, later map[string]bool
	// leaving instances keep their cordons, or pods would be put on nodes that are about to end.
	leaving []string
}

func newScope(mark string, order machine.Order) scope {
	return scope{mark: mark, order: order, instances: setOf(order.Instances), later: setOf(order.Later)}
}

func setOf(items []string) map[string]bool {
	set := map[string]bool{}
	for _, item := range items {
		set[item] = true
	}
	return set
}

// checksRoom reports whether a scheduler is asked where the pods would go.
func (s scope) checksRoom() bool { return s.order.CheckRoom || s.order.MayStrand }

// lists reports whether the order names the node's instance.
func (s scope) lists(node kube.Node) bool { return node.Instance != "" && s.instances[node.Instance] }

// patch makes a node as the order wants it.
func (s scope) patch(node kube.Node) *kube.NodePatch {
	patch := node.Patch()
	switch {
	case s.lists(node):
		patch.Cordon(s.mark)
		if s.later[node.Instance] {
			patch.Include()
		} else {
			patch.Exclude(s.mark)
		}
	case s.reopens(node):
		patch.Uncordon()
		patch.Include()
	case node.ExcludedFor == s.mark && !slices.Contains(s.leaving, node.Instance):
		patch.Include()
	}
	return patch
}

// drainedForOthers reports whether nodetend is removing the node for another group or stack.
func (s scope) drainedForOthers(node kube.Node) bool {
	mark := cmp.Or(node.Mark, node.ExcludedFor)
	return node.Cordoned && mark != "" && mark != s.mark && !s.lists(node)
}

// cordoned lists the nodes that we have cordoned for this group.
func (s scope) cordoned(nodes []kube.Node) []string {
	var ours []string
	for _, node := range nodes {
		if s.marked(node) {
			ours = append(ours, cmp.Or(node.Instance, node.Name))
		}
	}
	slices.Sort(ours)
	return ours
}

// sinceBatchBegan compares whole seconds, since Kubernetes keeps no more of a creation time.
// With no batch, as in an order of d9e1471, no pod is passed over as new.
func (s scope) sinceBatchBegan(created time.Time) bool {
	return !s.order.BatchBegan.IsZero() && !created.Before(s.order.BatchBegan.Truncate(time.Second))
}

// reopens reports whether a cordon of ours is no longer wanted.
func (s scope) reopens(node kube.Node) bool {
	return s.marked(node) && !s.lists(node) && !slices.Contains(s.leaving, node.Instance)
}

// marked reports whether we cordoned the node for this group.
func (s scope) marked(node kube.Node) bool { return node.Mark == s.mark }

// anyway reports whether evict-anyway names the pod.
func (s scope) anyway(pod kube.Pod) bool {
	return slices.ContainsFunc(s.order.EvictAnyway, func(pattern string) bool {
		matches, _ := path.Match(pattern, pod.ID.String()) // The setting admits no bad pattern.
		return matches
	})
}

// pinned says why a pod must not be evicted, or "".
func (s scope) pinned(pod kube.Pod) string {
	switch {
	case s.anyway(pod):
	case pod.Mark != "":
		return "is marked " + string(pod.Mark)
	case pod.Bare && !pod.Safe:
		return "has no controller"
	}
	return ""
}

// awaits reports whether a pod keeps its node until it ends by itself, and so needs no room elsewhere.
func (s scope) awaits(pod kube.Pod) bool {
	return s.order.Standby && s.pinned(pod) != "" && !pod.Stays && !pod.Terminating()
}

// awaitedByOthers is awaits for the pod of a standby that another order is about.
func (s scope) awaitedByOthers(pod kube.Pod, node kube.Node) bool {
	return strings.HasSuffix(node.Mark, standbySuffix) && s.pinned(pod) != "" && !pod.Terminating()
}

// open reports whether a node takes pods once our own cordon is lifted, and will go on doing so.
func (s scope) open(node kube.Node) bool {
	schedulable := !node.Cordoned || s.marked(node)
	return node.Ready && schedulable && !node.Leaving && !slices.Contains(s.leaving, node.Instance)
}

// successors are the nodes that may take a node's place, if they get these labels and taints.
func successors(node kube.Node, newLabels map[string][]string, taints []group.Taint) []kube.Node {
	first := kube.Node{Labels: map[string]string{}}
	maps.Copy(first.Labels, node.Labels)
	maps.DeleteFunc(first.Labels, func(label, _ string) bool { _, changes := newLabels[label]; return changes })
	for _, t := range taints {
		first.Taints = append(first.Taints, corev1.Taint{Key: t.Key, Value: t.Value, Effect: corev1.TaintEffect(t.Effect)})
	}
	nodes := []kube.Node{first}
	for label, values := range newLabels {
		var relabelled []kube.Node
		for _, n := range nodes {
			for _, value := range values {
				n.Labels = maps.Clone(n.Labels)
				n.Labels[label] = value
				relabelled = append(relabelled, n)
			}
		}
		if len(values) > 0 {
			nodes = relabelled
		}
	}
	return nodes
}
