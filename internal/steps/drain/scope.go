package drain

import "github.com/nodetend/nodetend/internal/cloud/kube"

// scope picks out the nodes that an order is about.
type scope struct {
	// mark is the group's parameter path, which tells its cordons from those of
	// other groups and other stacks.
	mark      string
	instances map[string]bool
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

// marked reports whether we cordoned the node for this group.
func (s scope) marked(node kube.Node) bool { return node.Mark == s.mark }
