package drain

import (
	"testing"

	"github.com/nodetend/nodetend/internal/cloud/kube"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
)

func TestEvictAnywayOverridesOnlyTheMark(t *testing.T) {
	s := newScope(ours, machine.Order{EvictAnyway: []string{"shop/autoscaler-*"}})
	unsafe := func(p *kube.Pod) { p.Unsafe = true }
	same(t, "a named pod", s.pinned(with(pod("autoscaler-1", "a"), unsafe)), "")
	same(t, "another pod", s.pinned(with(pod("job-1", "a"), unsafe)), "is marked safe-to-evict=false")
	bare := with(pod("autoscaler-1", "a"), func(p *kube.Pod) { p.Bare = true })
	same(t, "a named pod with no controller", s.pinned(bare), "has no controller")
}

func TestAPodThatSelectsTheOldGroupIsAnObstacle(t *testing.T) {
	labelled := func(name, nodegroup string) kube.Node {
		return with(node(name), func(n *kube.Node) { n.Labels = map[string]string{group.NodegroupLabel: nodegroup, "disk": "ssd"} })
	}
	selecting := func(name, label, value string) kube.Pod {
		return with(pod(name, "a"), func(p *kube.Pod) { p.Placement.NodeSelector = map[string]string{label: value} })
	}
	newLabels := map[string][]string{group.NodegroupLabel: {"web-new"}, group.InstanceTypeLabel: {"m6i.large"}}
	s := newScope(ours, machine.Order{Instances: []string{"i-a"}, NewLabels: newLabels})
	inspector := newInspector(s, []kube.Node{labelled("a", "web"), labelled("b", "batch")}, nil)
	inspector.add(selecting("bound-1", group.NodegroupLabel, "web"))
	inspector.add(selecting("free-1", "disk", "ssd"))
	same(t, "the obstacles", inspector.inspection().Obstacles, []string{
		"the new nodes get another eks.amazonaws.com/nodegroup label, which a node selector or affinity rules out (pod shop/bound-1)",
	})
}
