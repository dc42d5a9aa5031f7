package drain

import (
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
