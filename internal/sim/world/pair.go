package world

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/sim/autoscaling"
	"github.com/nodetend/nodetend/internal/sim/ec2"
	"github.com/nodetend/nodetend/internal/sim/eks"
	"github.com/nodetend/nodetend/internal/sim/invariant"
	"github.com/nodetend/nodetend/internal/sim/kubernetes"
	"github.com/nodetend/nodetend/internal/sim/report"
	"github.com/nodetend/nodetend/internal/sim/scenario"
)

// This file follows pairs: which half is in use, and the switches from one to the other. It reads no tag of nodetend's.

// half is what each half of a pair has for itself. Any other group has one, which its twins share.
type half struct {
	realName      string
	template      *ec2.LaunchTemplate // the user's own, if it has one
	launchFailure string
	asks          report.Series // the desired size
}

func (g *group) paired() bool { return g.standby != nil }

// halfNamed returns the half that a node group belongs to.
func (g *group) halfNamed(realName string) *half {
	if g.paired() && g.standby.realName == realName {
		return g.standby
	}
	return g.half
}

func (g *group) halfOf(asg *autoscaling.Group) *half {
	return g.halfNamed(asg.Tags["eks:nodegroup-name"])
}

// addStandby starts the record of a group's other half, and returns what to make it from.
func (w *World) addStandby(g *group, from scenario.Group) eks.Spec {
	cluster, _ := scenario.Split(g.name)
	name := cmp.Or(from.RealName, g.realName+scenario.StandbySuffix)
	if g.paired() {
		name = cmp.Or(from.RealName, g.standby.realName)
	}
	from.RealName, g.standby, w.fleet.byRealName[cluster+"/"+name] = name, &half{realName: name}, g
	return w.spec(g, g.standby, from)
}

// switching returns the switch in progress, or nil.
func (g *group) switching() *replacement {
	if r := g.replacing(); r != nil && r.Kind == report.Switch {
		return r
	}
	return nil
}

// vacant reports whether an Auto Scaling group has no instance and wants none.
func vacant(asg *autoscaling.Group) bool { return asg.Listed() == 0 && asg.Sizes().Desired == 0 }

// noticeSwitch starts the clock when nodetend grows the standby while the half in use has nodes.
func (w *World) noticeSwitch(g *group, r autoscaling.Resize) {
	grownByUs := r.To.Desired > r.From.Desired && !r.By.Caller.Outsider()
	if !g.paired() || !grownByUs || g.halfOf(r.Group) != g.standby || g.replacing() != nil {
		return
	}
	from, to := g.current(), g.nodegroupOf(g.standby)
	if from == nil || to == nil || vacant(from.ASG) || to.Status() == eks.Updating && r.By.Party == autoscaling.EKS {
		return
	}
	w.beginReplacement(g, &replacement{
		Replacement: report.Replacement{Kind: report.Switch, FromRelease: from.Release, Release: to.Release, StandbyUpdate: g.lastUpdateOf(to)},
		old:         func(i *autoscaling.Instance) bool { return i.Group == from.ASG }, from: from, twin: to, begun: true,
	})
}

// lastUpdateOf is how long a half's last update as an empty standby took.
func (g *group) lastUpdateOf(ng *eks.Nodegroup) report.Seconds {
	for _, u := range slices.Backward(g.updates) {
		if u.Nodegroup == ng && u.ofEmptyStandby && u.Status == eks.Successful {
			return report.Seconds(u.EndedAt.Sub(u.StartedAt))
		}
	}
	return 0
}

// followPair ends a switch once either half is vacant, and keeps track of the half in use.
func (w *World) followPair(g *group) {
	r := g.switching()
	switch {
	case !g.paired():
	case r == nil:
		if w.standbyTookOver(g) {
			g.use(g.nodegroupOf(g.standby))
		}
	case vacant(r.twin.ASG) && !g.scaledToZero(r):
		r.Status, r.EndedAt = report.RolledBack, new(w.now())
		g.use(r.from)
		w.note(report.Progress, "ASG", g, "%s has no node again", r.twin.Name)
	case vacant(r.from.ASG):
		r.Status, r.EndedAt, r.OldNodesGoneAt = string(eks.Successful), new(w.now()), new(w.now())
		g.use(r.twin)
		w.note(report.Progress, "ASG", g, "%s has no node left", r.from.Name)
	case g.takesPods(r.from.ASG):
		g.use(r.from)
	case g.takesPods(r.twin.ASG):
		g.use(r.twin)
	}
}

// scaledToZero reports whether the new half of a switch is still the one to grow, and the old one has only nodes that wait for their pods.
func (g *group) scaledToZero(r *replacement) bool {
	return discovered(r.twin) && !discovered(r.from) && !g.takesPods(r.from.ASG)
}

func (g *group) use(ng *eks.Nodegroup) {
	if g.halfNamed(ng.Name) == g.standby {
		g.half, g.standby = g.standby, g.half
	}
}

// takesPods reports whether an Auto Scaling group has a node that is not cordoned.
func (g *group) takesPods(asg *autoscaling.Group) bool {
	return asg.Count(func(i *autoscaling.Instance) bool {
		return i.Live() && g.nodes[i] != nil && g.nodes[i].CordonedBy == ""
	}) > 0
}

// standbyTookOver reports whether the halves have changed places with no switch: by hand, by a deletion, or while both were empty.
func (w *World) standbyTookOver(g *group) bool {
	used, other := g.current(), g.nodegroupOf(g.standby)
	switch {
	case used == nil || other == nil || !standing(other):
		return false
	case !standing(used):
		return true
	case !vacant(used.ASG):
		return discovered(other) && !discovered(used) && !g.takesPods(used.ASG)
	case discovered(used) != discovered(other):
		return discovered(other) || other.ASG.Sizes().Min > 0
	}
	return !vacant(other.ASG)
}

func discovered(ng *eks.Nodegroup) bool { return ng.ASG.Discovered(ng.Cluster.Name) }

// noticePodsBack keeps the time since which the new half of a switch has had no pod, with every pod Ready.
func (w *World) noticePodsBack(g *group) {
	r := g.switching()
	if r == nil {
		return
	}
	if g.hasPodOn(func(i *autoscaling.Instance) bool { return !r.old(i) }) {
		r.used, r.PodsBackAt = true, nil
	} else if r.used && r.PodsBackAt == nil && g.podsReady() {
		r.PodsBackAt = new(w.now())
	}
}

// keptInStandby counts the nodes that may stay cordoned and protected: those of the half not in use whose pods can't all leave.
func (g *group) keptInStandby() (protected, cordoned int) {
	for i, node := range g.nodes {
		if !g.paired() || g.halfOf(i.Group) != g.standby || !i.Live() || !node.Held() {
			continue
		}
		if i.Protected && !i.ProtectedAtLaunch {
			protected++
		}
		if node.CordonedBy == kubernetes.Client {
			cordoned++
		}
	}
	return protected, cordoned
}

// keptByParkedSwitch counts the protected nodes of the old half, while a gate holds a switch. Their zones may be uneven by then.
func (w *World) keptByParkedSwitch(g *group) int {
	r := g.switching()
	if r == nil || !w.parked(r.twin) {
		return 0
	}
	return r.from.ASG.Count(func(i *autoscaling.Instance) bool { return i.Live() && i.Protected && !i.ProtectedAtLaunch })
}

// recordMarked notes the marked pods that nodetend has taken from a pair, unless evict-anyway may name them.
func (w *World) recordMarked(g *group, workloads ...string) {
	if !g.paired() {
		return
	}
	for _, name := range workloads {
		if !w.evictsAnyway(g, name) {
			g.removals.Marked = append(g.removals.Marked, invariant.Breach{At: time.Duration(w.now()), Workload: name})
		}
	}
}

// evictsAnyway reports whether an entry of the setting could name a pod of the workload.
func (w *World) evictsAnyway(g *group, workload string) bool {
	pods := "default/" + workload + "-"
	return slices.ContainsFunc(strings.Split(w.setting(g.name, "evict-anyway"), ","), func(entry string) bool {
		fixed, _, wild := strings.Cut(bare(entry), "*")
		return strings.HasPrefix(fixed, pods) || wild && strings.HasPrefix(pods, fixed)
	})
}

func (g *group) reportStandby() *report.Standby {
	if !g.paired() || g.nodegroupOf(g.standby) == nil {
		return nil
	}
	ng := g.nodegroupOf(g.standby)
	out := &report.Standby{
		Name: ng.Name, Size: ng.ASG.Sizes().String(), Nodes: ng.ASG.InService(), Release: ng.Release, Kubernetes: ng.Kubernetes,
		InstanceType: ng.ASG.Template().InstanceType, Discovered: discovered(ng), Deleted: ng.Status() == eks.Deleted,
	}
	for _, u := range g.updates {
		if u.ofEmptyStandby {
			out.Updates++
		}
	}
	return out
}
