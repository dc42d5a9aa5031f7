package random

import (
	"slices"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/sim/autoscaling"
)

// This file works out which nodes restart and max-age are about.

// perNode is the longest that one batch of the generator's takes when nothing is in its way.
const perNode = 6 * time.Minute

// restarted reports whether the group's nodes may be replaced by others just like them.
func (w *witness) restarted(g *group) bool { return w.everSet(g, "restart") || w.everSet(g, "max-age") }

// restartCovers reports whether the restart that stands at a moment is about a node.
func (w *witness) restartCovers(g *group, i *autoscaling.Instance, t time.Time) bool {
	request := w.setting(g, "restart", t)
	named := request.value == "all" || strings.Contains(request.value, i.ID)
	return named && i.LaunchedAt.Truncate(time.Second).Before(request.at) // EC2 gives launch times in whole seconds.
}

// maxAge is 0 if there is none.
func (w *witness) maxAge(g *group, t time.Time) time.Duration {
	value := w.settingOr(g, "max-age", "off", t)
	if value == "off" {
		return 0
	}
	return parseDuration(value)
}

// oldEnough reports whether max-age may claim a node at a moment. The work starts early by the time that it takes and by a tenth
// of max-age, and takes along the nodes that are a further tenth younger. A window or a freeze may bring it forward by any time.
func (w *witness) oldEnough(g *group, i *autoscaling.Instance, t time.Time) bool {
	age := w.maxAge(g, t)
	if age == 0 {
		return false
	}
	lead := age/5 + perNode*time.Duration(g.mostNodes())
	return t.Sub(i.LaunchedAt) >= age-lead || w.everSet(g, "window") || w.everSet(g, "freeze")
}

// due reports whether a node is outdated, or restart or max-age has claimed it, at a moment or an order's life before it.
func (w *witness) due(g *group, i *autoscaling.Instance, t time.Time) bool {
	claimed := func(t time.Time) bool { return w.restartCovers(g, i, t) || w.oldEnough(g, i, t) }
	outdated := g.selfManaged != nil && i.Template != i.Group.Template()
	return outdated || claimed(t) || claimed(t.Add(-orderLife))
}

// noteDue keeps what a batch or a switch had for a cause as it began.
func (w *witness) noteDue(g *group, r *renewal) {
	r.due = g.asg().Count(func(i *autoscaling.Instance) bool { return i.Live() && w.due(g, i, w.now()) })
	counts := make([]int, len(g.asg().Zones))
	for n, zone := range g.asg().Zones {
		counts[n] = g.asg().Count(func(i *autoscaling.Instance) bool { return i.State == autoscaling.InService && i.Zone == zone })
	}
	r.uneven = slices.Max(counts)-slices.Min(counts) > 1
}

// recycles reports whether a write of nodetend's to the ASG may be a batch's.
func (w *witness) recycles(g *group, r resize) bool {
	if g.selfManaged != nil {
		return true
	}
	other := r.during != nil || g.twin() != nil || g.switching() != nil || r.Group != g.asg()
	batch := g.lastRenewal()
	open := batch != nil && batch.isBatch() && batch.covers(w.now(), w.now())
	adds := r.step() > 0 && r.To.Max-r.From.Max == r.step() && !w.repairs(g, r)
	return w.restarted(g) && !other && (open || adds)
}

// repairs reports whether a write raises desired to the nodes that protection has kept from an update which has just ended.
func (w *witness) repairs(g *group, r resize) bool {
	return r.members >= r.To.Desired && w.inUpdate(g, w.now().Add(-orderLife), w.now())
}

// mostNodes is the most that were ever in service.
func (g *group) mostNodes() int {
	return slices.MaxFunc(g.nodes, func(a, b change[int]) int { return a.value - b.value }).value
}
