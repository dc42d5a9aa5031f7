//go:build conformance

package kubernetes_test

// This file asks the real scheduler whether some nodes' pods can move. It has no part of nodetend in it.

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// dismissControllers leaves it to the test to create successors, so that it can also put the pods back.
// The scheduler prefers to spread a Service's pods just as it does a controller's, so a Service takes the place of each.
func (c *cluster) dismissControllers() {
	for _, workload := range c.workloads {
		c.post("/api/v1/namespaces/"+c.name+"/services", corev1.Service{
			ObjectMeta: metav1.ObjectMeta{Name: workload.name},
			Spec:       corev1.ServiceSpec{ClusterIP: corev1.ClusterIPNone, Selector: selecting(workload.name).MatchLabels},
		})
	}
	c.deleteAll("/apis/apps/v1", "deployments", "replicasets", "statefulsets")
}

// tryOrders drains the same nodes several times. One success may be luck, since the scheduler breaks ties at random
// and the order of evictions matters. It makes at least two tries, and no more once one has failed.
func (c *cluster) tryOrders(chosen []string) (always, ever bool) {
	const tries = 8
	c.cordonOnly(chosen)
	var moving []*corev1.Pod
	for i, pod := range c.original {
		if slices.Contains(chosen, c.node(pod.Spec.NodeName).name) {
			moving = append(moving, &c.original[i])
		}
	}
	placed := 0
	for try := range tries {
		arrange(moving, try)
		if c.places(moving) {
			placed++
		}
		if try > 0 && placed <= try {
			break
		}
	}
	return placed == tries, placed > 0
}

func (c *cluster) cordonOnly(chosen []string) {
	for _, node := range c.nodes {
		cordoned := slices.Contains(chosen, node.name)
		delete(node.traits, "cordoned")
		if cordoned {
			node.traits["cordoned"] = "true"
		}
		taints, err := json.Marshal(node.taints())
		check(c.tb, err)
		c.patchNode(c.id(node.name), fmt.Sprintf(`{"spec": {"unschedulable": %t, "taints": %s}}`, cordoned, taints))
	}
	c.awaitScheduler()
}

// arrange puts the largest pods first, then the smallest first, and in later tries shuffles them.
func arrange(pods []*corev1.Pod, try int) {
	slices.SortStableFunc(pods, func(a, b *corev1.Pod) int {
		return b.Spec.Containers[0].Resources.Requests.Cpu().Cmp(*a.Spec.Containers[0].Resources.Requests.Cpu())
	})
	if try == 1 {
		slices.Reverse(pods)
	} else if try > 1 {
		rand.New(rand.NewPCG(uint64(try), 0)).Shuffle(len(pods), func(i, j int) { pods[i], pods[j] = pods[j], pods[i] })
	}
}

// places replaces the pods one at a time, reports whether every successor got a node, and puts the pods back.
func (c *cluster) places(pods []*corev1.Pod) bool {
	answered := func(pod corev1.Pod) bool { return pod.Spec.NodeName != "" || unschedulable(pod) }
	isPlaced := func(pod *corev1.Pod) bool { return c.createAndWatch(c.succeed(pod, ""), answered).Spec.NodeName != "" }
	// A pod may fit once others have moved. A new one gets a new answer, with no wait for the scheduler to try again.
	pending := slices.Clone(pods)
	for before := len(pods) + 1; len(pending) < before; {
		before = len(pending)
		pending = slices.DeleteFunc(pending, isPlaced)
	}
	// The Pending ones go back first, or the scheduler would give them the room that the others leave.
	placed := slices.DeleteFunc(slices.Clone(pods), func(pod *corev1.Pod) bool { return slices.Contains(pending, pod) })
	for _, pod := range slices.Concat(pending, placed) {
		_, err := c.Core.Pods(c.name).Create(c.tb.Context(), c.succeed(pod, pod.Spec.NodeName), metav1.CreateOptions{})
		check(c.tb, err)
	}
	same(c.tb, "the number of pods after a try", len(c.pods()), len(c.original))
	return len(pending) == 0
}

// succeed deletes a pod, and returns a copy to create on a node, or on none. The pod then goes by the copy's name.
// That is a new one, so that the scheduler can't take the copy for a pod that it is still working on.
func (c *cluster) succeed(pod *corev1.Pod, node string) *corev1.Pod {
	c.deleteNow(pod.Name)
	pod.Name = fmt.Sprint(pod.Labels["app"], "-", rand.Uint64())
	successor := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: pod.Name, Labels: pod.Labels}, Spec: pod.Spec}
	successor.Spec.NodeName = node
	return successor
}

// testOracle shows that each answer can be given, since a right refusal only ever gets one of them.
func testOracle(t *testing.T, plane *controlPlane) {
	t.Parallel()
	c := plane.build(t, `
		Node a1
		Node a2
		Node a3
		Node b1 cpu=500m
		StatefulSet db on=a2 cpu=1 volume=local
		StatefulSet queue on=a3 cpu=2.5 volume=local
		Deployment little on=a1 cpu=1
		Deployment main on=a1 cpu=2.5
		Deployment web on=b1,b1`)
	defer c.dismantle()
	c.dismissControllers()
	for _, want := range []struct {
		node         string
		always, ever bool
	}{{"a2", false, false}, {"a1", false, true}, {"b1", true, true}} {
		always, ever := c.tryOrders([]string{want.node})
		same(t, "whether "+want.node+"'s pods are placed always, and ever", []bool{always, ever}, []bool{want.always, want.ever})
	}
}
