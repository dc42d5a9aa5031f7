package random

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/sim/autoscaling"
	"github.com/nodetend/nodetend/internal/sim/scenario"
)

// podsStayUp holds if a drain waits for a workload to be whole again before it goes beyond one batch of nodes.
// With no limit on the batch, a replacement may take down a third of a workload that has no budget.
func podsStayUp(w *witness, g *group) (findings []string) {
	for _, o := range w.outages {
		if !o.ours(g) || w.desiredAsked(g, 0, o.began, w.now()) {
			continue
		}
		nodes := map[*autoscaling.Instance]bool{}
		for _, e := range o.evictions {
			nodes[e.value.node] = true
			limit, third := w.batchLimit(g, e.at), max(1, o.workload.Replicas/3)
			replacing := g.selfManaged == nil && g.renewing(e.at, e.at)
			if limit > 0 && len(nodes) > limit {
				findings = append(findings, fmt.Sprintf("by %v, %s had lost pods on %d nodes without recovering; max-unavailable is %d",
					w.clock(e.at), o.workload.Name, len(nodes), limit))
				break
			}
			if limit == 0 && replacing && len(o.workload.Budgets) == 0 && e.value.down > third {
				findings = append(findings, fmt.Sprintf("%d of the %d pods of %s were down at %v",
					e.value.down, o.workload.Replicas, o.workload.Name, w.clock(e.at)))
				break
			}
		}
	}
	return findings
}

// successWaitsForPods holds if Update Finished comes only once the evicted pods' successors run, or have had drain-timeout to.
func successWaitsForPods(w *witness, g *group) (findings []string) {
	for _, n := range g.noticesOf(time.Time{}, "Update Finished") {
		for _, o := range w.outages {
			last := o.evictions.at(n.at)
			// The notice may arrive just after the next drain has begun, which has then removed no node yet.
			removed := !last.at.IsZero() && g.departures.within(o.began, n.at)
			if o.ours(g) && removed && (o.ended.IsZero() || o.ended.After(n.at)) && w.untroubled(n.at, n.at) &&
				n.at.Sub(last.at) < w.duration(g, "drain-timeout", "15m", last.at) {
				findings = append(findings, fmt.Sprintf("Update Finished came at %v, while %s lacked pods", w.clock(n.at), o.workload.Name))
			}
		}
	}
	return findings
}

// zonesKeepANode holds if a recycle leaves a node in each zone that had one, or names the zone.
func zonesKeepANode(w *witness, g *group) (findings []string) {
	notices := g.noticesOf(time.Time{}, "Update Started", "Update Finished")
	for i := 1; i < len(notices) && g.selfManaged != nil; i++ {
		before, after := notices[i-1], notices[i]
		if before.value.kind != "Update Started" || after.value.kind != "Update Finished" || w.givenUp(g, before.at, after.at) > 0 ||
			len(after.value.zones) < len(before.value.zones) && g.nodes.at(after.at).value < g.nodes.at(before.at).value {
			continue
		}
		for _, zone := range before.value.zones {
			if !slices.Contains(after.value.zones, zone) && !strings.Contains(after.value.message, zone) {
				findings = append(findings, fmt.Sprintf("the recycle of %v left %s without a node, and did not say so", w.clock(before.at), zone))
			}
		}
	}
	return findings
}

// unsafePodsAreNamed holds if the start of an update names the pods that are marked not safe to evict.
// Only in a fleet of one is it sure that they are still on the group's nodes, and only at first that there are any.
func unsafePodsAreNamed(w *witness, g *group) (findings []string) {
	started := g.noticesOf(time.Time{}, "Update Started")
	if len(w.groups) > 1 || len(g.updates) == 0 || len(started) == 0 || g.updates[0].By.Outsider() {
		return nil
	}
	for name, load := range w.scenario.Workloads.All() {
		if !load.SafeToEvict && load.Controller != scenario.None && !strings.Contains(started[0].value.message, name) {
			findings = append(findings, fmt.Sprintf("Update Started at %v does not name the pods of %s", w.clock(started[0].at), name))
		}
	}
	return findings
}
