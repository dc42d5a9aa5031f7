//go:build conformance

package kubernetes_test

import (
	"maps"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/nodetend/nodetend/internal/plan/decision/decisiontest"
	"github.com/nodetend/nodetend/internal/plan/operation/removal"
	"github.com/nodetend/nodetend/internal/state"
)

// outcome is what has become of a cluster. Its lists are sorted names, with spaces between them.
type outcome struct {
	// went are the nodes that were removed.
	went string
	// evicted are the workloads that lost a pod before any node was removed, and pending those that end with a pod on no node.
	evicted, pending string
	// refusal is why the rules gave up.
	refusal error
}

func (c *cluster) rules(identity string, settings ...string) *rules {
	return newRules(c.function(identity), c.members(), func(wait time.Duration) {
		c.waited += wait
		c.rest()
	}, settings...)
}

// goalOfCut is that of a scale-in, in which the rules choose among all the nodes.
func (r *rules) goalOfCut(desired int) removal.Goal {
	return removal.Goal{
		For: state.ForCut, Target: decisiontest.Sizes(0, desired, r.in.ASG.Sizes.Max), Drain: true,
		Home: r.in.ASG.Occupied(), MayStrand: desired == 0,
	}
}

// cut prepares a removal. It then terminates the nodes that the rules have left unprotected, or has them tidy up if they gave up.
func (c *cluster) cut(r *rules, goal removal.Goal) outcome {
	c.tb.Helper()
	cordons := c.cordons()
	o := outcome{refusal: r.prepare(goal), evicted: c.evicted()}
	if o.refusal != nil {
		c.rest()
		o.pending = c.pending() // The end of the cordons would hide them.
		r.follow(r.remover.Finish)
		same(c.tb, "the cordons after a refusal", c.cordons(), cordons)
		return o
	}
	var went []string
	for _, instance := range r.in.ASG.Instances {
		if !instance.Protected {
			went = append(went, c.node(instance.ID).name)
			c.terminate(instance.ID)
		}
	}
	same(c.tb, "the nodes that remain, beside the size to set", len(c.members()), r.remover.Plan.Target.Desired)
	same(c.tb, "the cordons of ours that remain", slices.Contains(slices.Collect(maps.Values(c.cordons())), "/nodetend/prod/"+c.name), false)
	c.rest()
	o.went, o.pending = list(went), c.pending()
	return o
}

func (c *cluster) evicted() string {
	var workloads []string
	now := c.pods()
	for _, was := range c.original {
		if !slices.ContainsFunc(now, func(pod corev1.Pod) bool { return pod.UID == was.UID && pod.DeletionTimestamp == nil }) {
			workloads = append(workloads, was.Labels["app"])
		}
	}
	return list(workloads)
}

func (c *cluster) pending() string {
	var workloads []string
	for _, pod := range c.pods() {
		if pod.Spec.NodeName == "" {
			workloads = append(workloads, pod.Labels["app"])
		}
	}
	return list(workloads)
}

func list(names []string) string {
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(names))), " ")
}
