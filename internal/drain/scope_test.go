package drain

import (
	"testing"

	"github.com/nodetend/nodetend/internal/cloud/kube"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
)

func TestWhichPodsArePinned(t *testing.T) {
	s := newScope(ours, machine.Order{EvictAnyway: []string{"shop/autoscaler-*"}})
	for name, test := range map[string]struct {
		pod  kube.Pod
		want string
	}{
		"job-1":        {kube.Pod{Mark: kube.Unsafe}, "is marked safe-to-evict=false"},
		"job-2":        {kube.Pod{Mark: kube.DoNotDisrupt, Safe: true}, "is marked do-not-disrupt"},
		"debug-1":      {kube.Pod{Bare: true}, "has no controller"},
		"debug-2":      {kube.Pod{Bare: true, Safe: true}, ""},
		"autoscaler-1": {kube.Pod{Mark: kube.Unsafe}, ""},
		"autoscaler-2": {kube.Pod{Bare: true}, ""},
	} {
		test.pod.ID = kube.PodID{Namespace: "shop", Name: name}
		same(t, name, s.pinned(test.pod), test.want)
	}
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
