package world

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/nodetend/nodetend/internal/sim/autoscaling"
	"github.com/nodetend/nodetend/internal/sim/eks"
	"github.com/nodetend/nodetend/internal/sim/report"
	"github.com/nodetend/nodetend/internal/sim/scenario"
)

// This file records the recycles of restart and max-age, whose new nodes are just like the old.

// restartOldest writes the setting restart, with names that no scenario could know beforehand.
func (w *World) restartOldest(g *group, h *half, nodes int) {
	var names []string
	for _, node := range g.oldest(h, nodes) {
		names = append(names, node.Name)
	}
	value := scenario.Verbatim(strings.Join(names, ","))
	w.put(scenario.Map[scenario.Verbatim]{{Key: w.parameterName(g.name, "restart"), Value: value}}, "", w.SSM.Put)
}

// noticeRestart starts the clock when nodetend adds a batch straight to an ASG that has nodes, and nothing else explains that.
func (w *World) noticeRestart(g *group, r autoscaling.Resize) {
	ours := r.By.Party == autoscaling.Client && !r.By.Caller.Outsider()
	added := r.To.Desired - r.From.Desired
	batch := added > 0 && r.From.Desired > 0 && r.To.Max-r.From.Max == added
	asked := w.setting(g.name, "restart")+w.setting(g.name, "max-age") != ""
	if !ours || !batch || !asked || g.replacing() != nil || g.updating() != nil {
		return
	}
	before := r.Group.Instances()
	old := func(i *autoscaling.Instance) bool { return slices.Contains(before, i) }
	w.beginReplacement(g, &replacement{Replacement: report.Replacement{Kind: "recycle"}, old: old, begun: true, restart: true})
}

// endRestart takes nodetend's word for the end of one that leaves some old nodes, since only it knows which were due.
func (w *World) endRestart(g *group, change json.RawMessage) {
	var told struct{ Kind, Outcome string }
	r := g.replacing()
	if r == nil || !r.restart || json.Unmarshal(change, &told) != nil || told.Kind != "recycle" || told.Outcome == "" {
		return
	}
	r.Status, r.EndedAt = string(eks.Failed), new(w.now())
	if told.Outcome == "finished" {
		r.Status = string(eks.Successful)
	}
}
