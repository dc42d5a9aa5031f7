//go:build conformance

package emulators_test

import (
	"strings"
	"testing"
	"time"

	"github.com/nodetend/nodetend/test/conformance/shell"
)

func testSwitch(t *testing.T, a *account, nodetend string) {
	const replicas, budget = 4, 2
	old := a.createNodegroup(t, "shop", 1, 2)
	fresh := a.addNodegroup(t, "shop", "shop-b", 0, 0, 10)
	c := a.startCluster(t, old, fresh)
	c.addDeployment("api", replicas, budget)
	shell.Eventually(t, "the pods to be Ready", func() bool { return c.play() == replicas })

	t.Log(a.shell(t).Run(nodetend, "set", old.ref(), "drain=on", "strategy=pair", "pace=fast", "release=latest"))
	fewest, inUse := replicas, shape{Sizes: "1/2/10", Release: newRelease, Nodes: 2}
	standby := shape{Sizes: "0/0/10", Release: oldRelease}
	shell.Eventually(t, "the switch to end", func() bool {
		time.Sleep(time.Second)
		fewest = min(fewest, c.play())
		return old.shape() == standby && fresh.shape() == inUse
	})
	for _, status := range old.awaitExecutions() {
		same(t, "an execution", status, oneSuccess[0])
	}
	same(t, "notices", old.notices(), map[string]int{"Update Started": 1, "Update Finished": 1})

	same(t, "the Ready pods", c.play(), replicas)
	if fewest < replicas-budget {
		t.Errorf("only %d pods were Ready at one time", fewest)
	}
	started := map[string]int{}
	for _, group := range c.ran {
		started[group]++
	}
	same(t, "the pods that each half has ever started", started, map[string]int{old.name: replicas, fresh.name: replicas})

	same(t, "the new half's tags", fresh.autoscalerTags(), map[string]string{
		"k8s.io/cluster-autoscaler/enabled": "true", "k8s.io/cluster-autoscaler/shop": "owned",
	})
	same(t, "the old half's tags", old.autoscalerTags(), map[string]string{
		"nodetend:autoscaler/enabled": "true", "nodetend:autoscaler/shop": "owned",
	})
}

// autoscalerTags are those by which Cluster Autoscaler finds the ASG, under their own keys or those that hide them.
func (g *nodegroup) autoscalerTags() map[string]string {
	tags := map[string]string{}
	for _, tag := range g.describeASG().Tags {
		if strings.Contains(*tag.Key, "autoscaler/") {
			tags[*tag.Key] = *tag.Value
		}
	}
	return tags
}
