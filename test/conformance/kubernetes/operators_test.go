//go:build conformance

package kubernetes_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	admissionv1 "k8s.io/api/admission/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// recreate creates a missing pod of the first workload, as its operator would.
func (c *cluster) recreate(pods []corev1.Pod) bool {
	workload := c.workloads[0]
	for i := range workload.on() {
		if !slices.ContainsFunc(pods, func(pod corev1.Pod) bool { return pod.Name == fmt.Sprint(workload.name, "-", i) }) {
			c.addPod(workload, i)
			return true
		}
	}
	return false
}

// playCloudNativePG runs the first workload, whose first pod is the primary. When the primary's node is cordoned,
// it switches over to a replica on a node that is not.
func playCloudNativePG(c *cluster) {
	primary := c.workloads[0].name + "-0"
	c.operator = func(pods []corev1.Pod) bool {
		instances, cordons := c.podsOf(c.workloads[0].name), c.cordons()
		suits := func(pod corev1.Pod) bool {
			_, cordoned := cordons[pod.Spec.NodeName]
			return isReady(pod) && !cordoned
		}
		stays := slices.ContainsFunc(instances, func(pod corev1.Pod) bool { return pod.Name == primary && suits(pod) })
		if next := slices.IndexFunc(instances, suits); !stays && next >= 0 {
			primary = instances[next].Name
		}
		return c.promote(primary, instances) || c.recreate(pods)
	}
	c.rest()
}

// promote labels each instance with its role, and reports whether that changed any.
func (c *cluster) promote(primary string, instances []corev1.Pod) bool {
	roles := map[bool]string{true: "primary", false: "replica"}
	if !slices.ContainsFunc(instances, func(pod corev1.Pod) bool { return pod.Labels["role"] != roles[pod.Name == primary] }) {
		return false
	}
	for _, pod := range instances {
		c.patchPod(pod.Name, fmt.Sprintf(`{"metadata": {"labels": {"role": %q}}}`, roles[pod.Name == primary]))
	}
	// Kubernetes does not count a budget again when a pod leaves it, only when one of its pods changes.
	for _, pod := range instances {
		c.patchPod(pod.Name, fmt.Sprintf(`{"metadata": {"annotations": {"primary": %q}}}`, primary))
	}
	return true
}

// playStrimzi runs the first workload. Drain Cleaner notes each pod that it is asked to evict, and the operator restarts those
// one at a time. In its legacy mode Drain Cleaner leaves the refusal to the budget, and otherwise it denies the request itself.
func playStrimzi(legacy bool) func(*cluster) {
	return func(c *cluster) {
		var asked sync.Map
		c.admit("pods/eviction", func(_ context.Context, request *admissionv1.AdmissionRequest) (bool, error) {
			if !*request.DryRun {
				asked.Store(request.Name, true)
			}
			return legacy, nil
		})
		eventually(c.tb, "Drain Cleaner is asked", func() error {
			err := c.Core.Pods(c.name).EvictV1(c.tb.Context(), &policyv1.Eviction{ObjectMeta: metav1.ObjectMeta{Name: probe}})
			if !strings.Contains(fmt.Sprint(err), "denied the request") {
				return fmt.Errorf("the answer is %w", err)
			}
			return nil
		})
		c.operator = func(pods []corev1.Pod) bool {
			if c.recreate(pods) {
				return true
			}
			for _, pod := range pods {
				if _, noted := asked.LoadAndDelete(pod.Name); noted {
					check(c.tb, c.Core.Pods(c.name).Delete(c.tb.Context(), pod.Name, metav1.DeleteOptions{}))
					return true
				}
			}
			return false
		}
	}
}

// detachAfter plays the attach-detach controller for the volume of the first workload's first pod.
func detachAfter(wait time.Duration) func(*cluster) {
	return func(c *cluster) {
		workload := c.workloads[0]
		node := c.id(workload.on()[0])
		volume := fmt.Sprintf("kubernetes.io/csi/%s^%s-data-%s-0", ebs, c.name, workload.name)
		c.patchNode(node, fmt.Sprintf(`{"status": {"volumesAttached": [{"name": %q, "devicePath": ""}]}}`, volume), "status")
		detach := sync.OnceFunc(func() { c.patchNode(node, `{"status": {"volumesAttached": null}}`, "status") })
		c.operator = func([]corev1.Pod) bool {
			if c.waited >= wait {
				detach()
			}
			return false
		}
	}
}
