package drain

import (
	"fmt"
	"slices"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/nodetend/nodetend/internal/cloud/kube"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
)

func before(app string, ready int) group.Workload {
	return group.Workload{WorkloadID: idOf("shop", group.Deployment, deployment(app).Controller), Name: app, Ready: ready}
}

func deployment(app string) kube.Workload {
	return kube.Workload{Type: group.Deployment, Controller: kube.Controller{Kind: "Deployment", Name: app}}
}

// replicas makes pods of one workload, named after their node.
func replicas(n int, app, node string, changes ...func(*kube.Pod)) []kube.Pod {
	pods := make([]kube.Pod, n)
	for i := range pods {
		pods[i] = pod(fmt.Sprintf("%s-%s%d", app, node, i), node)
		for _, change := range changes {
			change(&pods[i])
		}
	}
	return pods
}

func unready(p *kube.Pod) { p.Ready = false }
func ending(p *kube.Pod)  { p.GraceEnds = noon.Add(time.Minute) }
func fresh(p *kube.Pod)   { p.Created = noon }
func tolerates(p *kube.Pod) {
	p.Placement.Tolerations = []corev1.Toleration{{Operator: corev1.TolerationOpExists}}
}

// drainBatch drains the node a, with b for later, in a batch that began within the first second of noon.
func drainBatch(t *testing.T, order machine.Order, pods ...[]kube.Pod) group.Drainage {
	t.Helper()
	order.Instances, order.Later, order.BatchBegan = []string{"i-a", "i-b"}, []string{"i-b"}, noon.Add(time.Second/2)
	round := newRound(newScope(ours, order), []kube.Node{node("a"), node("b"), node("k")}, budgets(), noon)
	for _, pod := range slices.Concat(pods...) {
		round.addAny(pod)
	}
	got, err := round.run(func(kube.PodID) (kube.Eviction, error) { return kube.Eviction{}, nil })
	same(t, "the error", err, nil)
	return got
}

func TestAWorkloadWithNoBudgetLosesAtMostAThird(t *testing.T) {
	web := func(n int, node string, changes ...func(*kube.Pod)) []kube.Pod {
		return replicas(n, "web", node, changes...)
	}
	for name, test := range map[string]struct {
		before int
		pods   [][]kube.Pod
		want   int
	}{
		"a single pod":                     {1, [][]kube.Pod{web(1, "a")}, 1},
		"five pods":                        {5, [][]kube.Pod{web(5, "a")}, 1},
		"nine pods on all the nodes":       {9, [][]kube.Pod{web(5, "a"), web(2, "b"), web(2, "k")}, 3},
		"two successors are starting":      {9, [][]kube.Pod{web(7, "a"), web(2, "a", ending), web(2, "k", unready)}, 1},
		"three successors have no node":    {9, [][]kube.Pod{web(6, "a"), web(3, "", unready)}, 0},
		"three successors were never made": {9, [][]kube.Pod{web(6, "a")}, 0},
		"scaled up since":                  {3, [][]kube.Pod{web(5, "a"), web(7, "k")}, 4},
		"one was down before":              {8, [][]kube.Pod{web(8, "a"), web(1, "k", unready)}, 2},
		"half were down before":            {3, [][]kube.Pod{web(3, "a"), web(3, "k", unready)}, 1},
		"and one more is down now":         {3, [][]kube.Pod{web(2, "a"), web(4, "k", unready)}, 0},
		"half were still starting":         {3, [][]kube.Pod{web(3, "a"), web(3, "k", unready, fresh)}, 0},
		"unready pods cost nothing":        {9, [][]kube.Pod{web(2, "a"), web(7, "a", unready)}, 7},
		"not followed, one long down":      {0, [][]kube.Pod{web(2, "a"), web(1, "k", unready)}, 1},
		"not followed, one starting":       {0, [][]kube.Pod{web(2, "a"), web(1, "k", unready, fresh)}, 0},
		"a budget replaces the third":      {0, [][]kube.Pod{replicas(3, "api", "a")}, 2},
	} {
		order := machine.Order{}
		if test.before > 0 {
			order.Workloads = []group.Workload{before("web", test.before)}
		}
		same(t, name, drainBatch(t, order, test.pods...).Evicted, test.want)
	}
}

func TestUnreadyCountsWhatTheWorkloadsLack(t *testing.T) {
	order := machine.Order{Workloads: []group.Workload{
		before("web", 4), before("sick", 1), before("set", 2),
	}}
	pods := slices.Concat(
		replicas(2, "web", "k"), replicas(1, "web", "", unready), replicas(1, "web", "c", unready),
		replicas(1, "sick", "k"), replicas(1, "sick", "c", unready), replicas(1, "set", "k"), replicas(1, "set", "c", ending),
		replicas(1, "other", "", unready),
	)
	same(t, "the drainage", drainBatch(t, order, pods), group.Drainage{Unready: 3, Blockers: []string{
		"not Ready yet (pod shop/web-c0)", "not scheduled on any node (pod shop/web-0)",
		"waiting for a terminating pod's successor (pod shop/set-c0)",
	}})
}

func TestAPodThatToleratesTheCordonGoesOnceAndLast(t *testing.T) {
	old := replicas(1, "dns", "a", tolerates)
	same(t, "while another pod is there", drainBatch(t, machine.Order{}, old, replicas(1, "web", "a", ending)), group.Drainage{
		Remaining: 2, Occupied: []string{"i-a"}, Ending: true,

		Blockers: []string{"a pod that tolerates the cordon is evicted last (pod shop/dns-a0)", "still terminating (pod shop/web-a0)"},
	})
	same(t, "evictions once it is alone", drainBatch(t, machine.Order{}, old, replicas(1, "web", "b")).Evicted, 1)
	same(t, "its successor", drainBatch(t, machine.Order{}, replicas(1, "dns", "a", tolerates, fresh)), group.Drainage{})
	same(t, "evictions of a new pod that does not tolerate it", drainBatch(t, machine.Order{}, replicas(1, "web", "a", fresh)).Evicted, 1)
}

// An order of d9e1471 has only its instances.
func TestAnOrderWithNoBatchKeepsToAThirdAndPassesOverNoPod(t *testing.T) {
	round := newRound(newScope(ours, machine.Order{Instances: []string{"i-a"}}), []kube.Node{node("a")}, nil, noon)
	for _, pod := range slices.Concat(replicas(3, "web", "a"), replicas(1, "dns", "a", tolerates, fresh)) {
		round.addAny(pod)
	}
	got, err := round.run(func(kube.PodID) (kube.Eviction, error) { return kube.Eviction{}, nil })
	same(t, "the error", err, nil)
	same(t, "evicted and remaining", []int{got.Evicted, got.Remaining}, []int{1, 4})
}

func TestHeldEvictionsAndLaterNodesAreStillCounted(t *testing.T) {
	held := drainBatch(t, machine.Order{HoldEvictions: true}, replicas(1, "web", "a"), replicas(3, "web", "b"))
	same(t, "the drainage", held, group.Drainage{
		Remaining: 1, Occupied: []string{"i-a", "i-b"},
		Blockers: []string{"not evicted until the node has left its load balancers (pod shop/web-a0)"},
	})
	daemons := replicas(1, "agent", "b", func(p *kube.Pod) { p.Stays = true })
	same(t, "a later node with only a DaemonSet's pod", drainBatch(t, machine.Order{}, daemons), group.Drainage{})
}

func TestTheExclusionLabelComesBeforeEvictionsAndOnlyOursGoes(t *testing.T) {
	c := newCluster()
	c.addNode("a", false, "")
	c.addNode("theirs", true, "")
	c.addNode("labelled", false, "")
	c.addNode("later", false, "")
	c.addNode("other-group", true, "")
	c.nodes[2].Labels[corev1.LabelNodeExcludeBalancers] = ""
	c.nodes[4].Labels[corev1.LabelNodeExcludeBalancers] = "nodetend"
	c.nodes[4].Annotations[kube.ExcludedAnnotation] = "/nodetend/prod/batch"
	c.addPods(1, "a")
	drain := func(later ...string) machine.Payload {
		p := drainOf("i-a", "i-theirs", "i-labelled", "i-later")
		p.Order.Later = later
		return p
	}
	for i, step := range []struct {
		payload machine.Payload
		want    []string
	}{
		{drain("i-later"), []string{
			"cordon a for " + ours, "exclude a as nodetend", "exclude theirs as nodetend", "cordon labelled for " + ours,
			"cordon later for " + ours, "evict api-0",
		}},
		{drain("i-later"), []string{"evict api-0"}},
		{drain("i-a", "i-labelled"), []string{"include a", "exclude later as nodetend"}},
		{machine.Payload{Owner: execution, Next: machine.Uncordon}, []string{
			"uncordon a", "include theirs", "uncordon labelled", "uncordon later", "include later",
		}},
		{machine.Payload{Owner: execution, Next: machine.Uncordon}, nil},
	} {
		c.writes = nil
		c.invoke(t, step.payload)
		same(t, fmt.Sprint("the writes of step ", i), c.writes, step.want)
	}
}

func TestRoomIsCheckedAfterCordoning(t *testing.T) {
	for raced, want := range map[bool]string{false: "", true: "no remaining node has room for pod shop/api-0 (no node is schedulable)"} {
		c := newCluster()
		c.addNode("a", false, "")
		c.addNode("b", false, "")
		c.nodes[1].Status = corev1.NodeStatus{
			Allocatable: corev1.ResourceList{corev1.ResourcePods: resource.MustParse("9")},
			Conditions:  []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}},
		}
		c.addPods(1, "a")
		c.afterPatch = func() { c.nodes[1].Spec.Unschedulable = raced }
		p := drainOf("i-a")
		p.Order.CheckRoom = true
		outcome, _ := c.invoke(t, p)
		same(t, "the shortage", outcome.Drainage.NoRoom, want)
		same(t, "whether the pod was evicted", slices.Contains(c.writes, "evict api-0"), !raced)
	}
}

func TestALargeClusterIsNotListedWholeToFollowAWorkload(t *testing.T) {
	c := newCluster()
	for i := range 40 {
		c.addNode(fmt.Sprint(i), false, "")
	}
	c.addPods(1, "7")
	followed := []group.Workload{before("api", 1)}
	p := drainOf("i-7")
	p.Order.Workloads = followed
	outcome, _ := c.invoke(t, p)
	same(t, "a drain's lists", c.podLists, []string{"/api/v1/pods spec.nodeName=7", "/api/v1/namespaces/shop/pods"})
	same(t, "remaining and unready", []int{outcome.Drainage.Remaining, outcome.Drainage.Unready}, []int{1, 1})

	c.podLists = nil
	outcome, _ = c.invoke(t, machine.Payload{Owner: execution, Next: machine.Inspect, Order: machine.Order{Workloads: followed}})
	same(t, "an inspection's lists", c.podLists, []string{"/api/v1/namespaces/shop/pods"})
	same(t, "the inspection", outcome.Inspection, group.Inspection{
		Cordoned: []string{"i-7"}, Unready: 1, Waiting: []string{"not Ready yet (pod shop/api-0)"},
	})
	same(t, "lists of owners, with no pod missing", c.ownerLists, nil)
}

func TestANodeThatWasEmptyBeforeItsCordonKeepsANewPod(t *testing.T) {
	order := machine.Order{IfEmpty: []string{"i-a"}}
	same(t, "with a new pod", drainBatch(t, order, replicas(1, "web", "a")),
		group.Drainage{Occupied: []string{"i-a"}, Filled: []string{"i-a"}})
	same(t, "with one that is ending", drainBatch(t, order, replicas(1, "web", "a", ending)).Remaining, 1)
}

func TestAMarkedPodKeepsItsNodeOfAStandbyAndHoldsNoBatch(t *testing.T) {
	job := replicas(1, "job", "a", func(p *kube.Pod) { p.Mark = kube.DoNotDisrupt })
	got := drainBatch(t, machine.Order{Standby: true, IfEmpty: []string{"i-a"}}, job)
	same(t, "the round", got, group.Drainage{
		Occupied: []string{"i-a"}, Awaited: []string{"a pod that is marked do-not-disrupt is never evicted (pod shop/job-a0)"},
	})
	same(t, "the pods left to any other drain", drainBatch(t, machine.Order{}, job).Remaining, 1)
}
