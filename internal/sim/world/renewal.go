package world

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/sim/autoscaling"
	"github.com/nodetend/nodetend/internal/sim/eks"
	"github.com/nodetend/nodetend/internal/sim/invariant"
	"github.com/nodetend/nodetend/internal/sim/kubernetes"
	"github.com/nodetend/nodetend/internal/sim/report"
)

// replacement is a change of every node that is no update of EKS's: by a twin, by a switch, or by recycling.
type replacement struct {
	report.Replacement
	old    func(*autoscaling.Instance) bool
	needed int            // the desired size at the start
	twin   *eks.Nodegroup // the new half, and nil for a recycle
	from   *eks.Nodegroup // the old half of a switch
	// used says that the new half of a switch has had a pod.
	used bool
	// begun says that nodetend has acted. Stale nodes that nobody touches are no recycle.
	begun bool
	// drained says that drain was on at the start.
	drained bool
	// restart says that the recycle is for restart or max-age.
	restart bool
}

// replacing returns the replacement in progress, or nil.
func (g *group) replacing() *replacement {
	if n := len(g.replacements); n > 0 && g.replacements[n-1].EndedAt == nil {
		return g.replacements[n-1]
	}
	return nil
}

func (w *World) beginReplacement(g *group, r *replacement) {
	r.Status, r.StartedAt, r.needed = string(eks.InProgress), w.now(), g.asg().Sizes().Desired
	r.drained = w.draining(g)
	g.replacements = append(g.replacements, r)
}

// followHalves keeps the record of twins, and of the node groups that nodetend deletes.
func (w *World) followHalves(g *group, ng *eks.Nodegroup) {
	switch ng.Status() {
	case eks.Creating:
		if old := g.current(); old != ng && !g.paired() && !ng.CreatedBy.Outsider() {
			isOld := func(i *autoscaling.Instance) bool { return i.Group == old.ASG }
			w.beginReplacement(g, &replacement{Replacement: report.Replacement{Kind: "replace"}, old: isOld, twin: ng, begun: true})
		}
	case eks.Deleting:
		if ng.DeletedBy.Outsider() {
			return
		}
		deletion := invariant.Deletion{At: time.Duration(w.now()), Nodegroup: ng.Name}
		for _, i := range ng.ASG.Instances() {
			if node := g.nodes[i]; node != nil {
				deletion.Pods += node.Evictable()
			}
		}
		g.removals.Deletions = append(g.removals.Deletions, deletion)
	default:
	}
}

// noticeStaleNodes starts the clock when a self-managed group comes to launch something new.
func (w *World) noticeStaleNodes(g *group) {
	asg := g.selfManaged
	stale := func(i *autoscaling.Instance) bool { return i.Template != asg.Template() }
	if asg != nil && g.replacing() == nil && asg.Count(stale) > 0 {
		w.beginReplacement(g, &replacement{Replacement: report.Replacement{Kind: "recycle"}, old: stale})
	}
}

// followReplacement ends a replacement when the last instance of one half is gone.
func (w *World) followReplacement(g *group, i *autoscaling.Instance) {
	r := g.replacing()
	if r == nil || r.Kind == report.Switch || i.State != autoscaling.Terminated {
		return
	}
	r.begun = r.begun || r.old(i) && g.removedByUs(i)
	for other := range g.states {
		if r.old(other) {
			return
		}
	}
	if r.OldNodesGoneAt == nil {
		r.OldNodesGoneAt = new(w.now())
	}
	if r.twin == nil {
		r.Status, r.EndedAt = string(eks.Successful), r.OldNodesGoneAt
	}
}

// halfGone ends a replacement by twin once either node group is deleted.
func (w *World) halfGone(g *group, ng *eks.Nodegroup) {
	for _, r := range g.replacements {
		switch {
		case r.EndedAt != nil:
		case r.twin == ng:
			r.Status, r.EndedAt = report.RolledBack, new(w.now())
		case r.old(&autoscaling.Instance{Group: ng.ASG}):
			r.Status, r.EndedAt = string(eks.Successful), new(w.now())
		}
	}
}

// noticePodsMoved marks when a group's pods are first all Ready with none left on an old node.
func (w *World) noticePodsMoved(g *group) {
	var movedAt **report.Seconds
	var old func(*autoscaling.Instance) bool
	if r := g.replacing(); r != nil {
		movedAt, old = &r.PodsMovedAt, r.old
	} else if u := g.updating(); u != nil {
		movedAt, old = &u.podsMovedAt, u.Old
	}
	if movedAt == nil || *movedAt != nil || !g.podsReady() || g.hasPodOn(old) {
		return
	}
	*movedAt = new(w.now())
	w.note(report.Progress, "Kubernetes", g, "every pod is Ready, and none is on an old node")
}

func (g *group) podsReady() bool {
	return !slices.ContainsFunc(g.workloads, func(load *workload) bool { return load.Replaces() && load.Ready() < load.Replicas })
}

// hasPodOn reports whether any of the instances that match has a pod that a drain moves.
func (g *group) hasPodOn(match func(*autoscaling.Instance) bool) bool {
	for i, node := range g.nodes {
		if match(i) && !node.Empty() {
			return true
		}
	}
	return false
}

func (w *World) reportReplacements(g *group) []report.Replacement {
	all := []report.Replacement{}
	for _, r := range g.replacements {
		out, end := r.Replacement, w.now()
		if out.EndedAt != nil {
			end = *out.EndedAt
		}
		out.ExtraNodeMinutes = math.Round(g.listedLog.Between(out.StartedAt, end).MinutesAbove(r.needed, end)*10) / 10
		if r.begun {
			all = append(all, out)
		}
	}
	return all
}

// keptForItsPods reports whether a twin can't be deleted safely, and nodetend has said so.
func (w *World) keptForItsPods(g *group, twin *eks.Nodegroup) bool {
	loaded := func(i *autoscaling.Instance) bool { return g.nodes[i] != nil && g.nodes[i].Evictable() > 0 }
	return twin.ASG.Count(loaded) > 0 && slices.ContainsFunc(w.journal.notices, func(n report.Notice) bool {
		return n.Type == "Drain Blocked" && strings.Contains(n.Message, twin.Name)
	})
}

// parked reports whether nodetend has said that a gate holds the replacement, and named its twin.
func (w *World) parked(twin *eks.Nodegroup) bool {
	return slices.ContainsFunc(w.journal.notices, func(n report.Notice) bool {
		return n.Type == "Update Blocked" && strings.Contains(n.Message, twin.Name)
	})
}

// removals gathers the evidence on what nodetend did to nodes and pods.
func (w *World) removals() map[string]invariant.Removals {
	all := map[string]invariant.Removals{}
	for _, g := range w.fleet.groups {
		r := g.removals
		// An earlier release lifted its protection too soon, and its last order may be carried out just after an upgrade.
		if upgraded := w.journal.upgradedAt; upgraded != nil {
			r.Exposed = slices.DeleteFunc(slices.Clone(r.Exposed), func(at time.Duration) bool { return at < time.Duration(*upgraded)+inFlight })
		}
		if w.clusterOf(g).Access == kubernetes.Granted {
			_, kept := g.keptInStandby()
			r.Cordoned = g.cordoned(kubernetes.Client) - kept
		}
		for _, ng := range g.nodegroups {
			if standing(ng) && ng != g.current() && !ng.CreatedBy.Outsider() && !w.keptForItsPods(g, ng) && !w.parked(ng) {
				r.Twins = append(r.Twins, ng.Name)
			}
		}
		all[g.name] = r
	}
	return all
}
