package world

import (
	"slices"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/sim/invariant"
	"github.com/nodetend/nodetend/internal/sim/kubernetes"
	"github.com/nodetend/nodetend/internal/sim/report"
	"github.com/nodetend/nodetend/internal/sim/scenario"
)

// This file gathers the evidence that groups which share a workload take turns.

// podEvicted notes a pod that nodetend could have seen on its node before it began the group's change.
func (w *World) podEvicted(load *kubernetes.Workload, node *kubernetes.Node, placed time.Time) {
	g, record := w.fleet.byName[node.Pool], w.fleet.workloads[load.Name]
	began, ours := w.changeBegan(g)
	if !ours || w.since(placed.Add(inFlight)) > began || w.concurrencyWritten(g) {
		return
	}
	move := invariant.Move{At: time.Duration(w.now()), Group: g.name, Lacking: load.Ready() < load.Replicas}
	record.evictions = append(record.evictions, move)
}

// changeBegan says when the group's running change of nodes began, and whether it has one of nodetend's.
func (w *World) changeBegan(g *group) (report.Seconds, bool) {
	if u := g.updating(); u != nil {
		return w.since(u.StartedAt), !u.By.Outsider()
	}
	if r := g.replacing(); r != nil {
		return r.StartedAt, r.begun
	}
	return 0, false
}

// concurrencyWritten also counts a parameter that has been deleted, since the updates that it allowed may still be running.
func (w *World) concurrencyWritten(g *group) bool {
	written := slices.Clone(w.scenario.Parameters)
	for _, step := range w.scenario.Steps {
		written = append(written, step.Put...)
	}
	return w.setting(g.name, "concurrency") != "" || slices.ContainsFunc(written, func(p scenario.Entry[scenario.Verbatim]) bool {
		return strings.HasSuffix(p.Key, "/concurrency")
	})
}

func (w *World) checkTurns() (found []string) {
	for name := range w.scenario.Workloads.All() {
		found = append(found, invariant.CheckTurns(name, w.fleet.workloads[name].evictions)...)
	}
	return found
}
