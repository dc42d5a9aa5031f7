package drain

import (
	"fmt"
	"testing"

	"github.com/nodetend/nodetend/internal/cloud/kube"
	"github.com/nodetend/nodetend/internal/model/group"
)

func TestWhatTwoNodesHaveInCommon(t *testing.T) {
	for name, test := range map[string]struct {
		onB    kube.Pod
		shared bool
	}{
		"another workload":        {pod("db-0", "b"), false},
		"the same":                {pod("api-2", "b"), true},
		"a pod that is not Ready": {with(pod("api-2", "b"), func(p *kube.Pod) { p.Ready, p.Labels = false, nil }), true},
		"only a budget":           {with(pod("db-0", "b"), func(p *kube.Pod) { p.Labels = pod("api-2", "b").Labels }), true},
		"a pod that stays":        {with(pod("api-2", "b"), func(p *kube.Pod) { p.Stays = true }), false},
	} {
		of := func(instance string) group.Footprint {
			return inspect([]string{instance}, []kube.Node{node("a"), node("b")}, pod("api-1", "a"), test.onB).Footprint
		}
		a, b := of("i-a"), of("i-b")
		same(t, name, []bool{a.Known, b.Known, group.Overlap(a.Keys, b.Keys)}, []bool{true, true, test.shared})
	}
}

func TestAFootprintIsNeverCutShort(t *testing.T) {
	var pods []kube.Pod
	for i := range group.MostWorkloads + 1 {
		pods = append(pods, pod(fmt.Sprintf("app%d-1", i), "a"))
	}
	nodes := []kube.Node{node("a")}
	same(t, "the keys at the limit", len(inspect([]string{"i-a"}, nodes, pods[1:]...).Footprint.Keys), group.MostWorkloads)
	same(t, "the footprint beyond it", inspect([]string{"i-a"}, nodes, pods...).Footprint, group.Footprint{})
}
