package drain

import (
	"maps"
	"path"
	"slices"

	"github.com/nodetend/nodetend/internal/cloud/kube"
)

// scope picks out the nodes that an order is about.
type scope struct {
	// mark is the group's parameter path, which tells its cordons from those of
	// other groups and other stacks.
	mark      string
	instances map[string]bool
	// leaving instances keep their cordons, or pods would be put on nodes that are about to end.
	leaving []string

	evictAnyway []string
	newLabels   map[string][]string
}

func newScope(mark string, instances []string) scope {
	s := scope{mark: mark, instances: map[string]bool{}}
	for _, id := range instances {
		s.instances[id] = true
	}
	return s
}

// lists reports whether the order names the node's instance.
func (s scope) lists(node kube.Node) bool { return node.Instance != "" && s.instances[node.Instance] }

// reopens reports whether a cordon of ours is no longer wanted.
func (s scope) reopens(node kube.Node) bool {
	return s.marked(node) && !s.lists(node) && !slices.Contains(s.leaving, node.Instance)
}

// marked reports whether we cordoned the node for this group.
func (s scope) marked(node kube.Node) bool { return node.Mark == s.mark }

// pinned says why a pod must not be evicted, or "".
func (s scope) pinned(pod kube.Pod) string {
	overridden := slices.ContainsFunc(s.evictAnyway, func(pattern string) bool {
		matches, _ := path.Match(pattern, pod.ID.String()) // The setting admits no bad pattern.
		return matches
	})
	switch {
	case pod.Unsafe && !overridden:
		return "is marked safe-to-evict=false"
	case pod.Bare:
		return "has no controller"
	}
	return ""
}

// successors are the nodes that may take a node's place.
func (s scope) successors(node kube.Node) []kube.Node {
	nodes := []kube.Node{node}
	for label, values := range s.newLabels {
		var relabelled []kube.Node
		for _, n := range nodes {
			for _, value := range values {
				labels := map[string]string{}
				maps.Copy(labels, n.Labels)
				labels[label] = value
				relabelled = append(relabelled, kube.Node{Labels: labels})
			}
		}
		nodes = relabelled
	}
	return nodes
}
