package random

import (
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/sim/autoscaling"
	"github.com/nodetend/nodetend/internal/sim/eks"
	"github.com/nodetend/nodetend/internal/sim/kubernetes"
)

// This file follows pairs. The half in use is the one that new nodes belong in, so in a switch it is the new half from the start.

func (g *group) paired() bool { return g.standby != nil }

// switching returns the switch that is under way or parked, or nil.
func (g *group) switching() *renewal {
	r := g.lastRenewal()
	if r != nil && r.from != nil && r.ended.IsZero() {
		return r
	}
	return nil
}

func (g *group) inSwitch(t time.Time) bool {
	return slices.ContainsFunc(g.renewals, func(r *renewal) bool { return r.from != nil && r.covers(t, t) })
}

// atRestInStandby reports whether an Auto Scaling group is the standby, and no switch is under way.
func (g *group) atRestInStandby(asg *autoscaling.Group) bool {
	return g.paired() && asg == g.standby.ASG && g.switching() == nil
}

func (g *group) discovered(half *eks.Nodegroup) bool { return half.ASG.Discovered(g.cluster) }

// halfInUse returns a pair's half in use, after either has changed status.
func (w *witness) halfInUse(g *group, changed *eks.Nodegroup) *eks.Nodegroup {
	if changed.Name == g.standby.Name {
		g.standby = changed
		g.standbyStatus.add(w.now(), changed.Status())
		return g.current()
	}
	return changed
}

// backUnnoticed reports whether the half that was in use has been made again, with nodes, before anyone turned to the other.
func (g *group) backUnnoticed(changed *eks.Nodegroup) bool {
	if changed != g.standby || g.switching() != nil || leaving(changed) {
		return false
	}
	untouched := g.hidden == g.current() && !g.discovered(g.current()) && g.asg().Sizes().Desired == 0
	return untouched && changed.ASG.Sizes().Desired > 0
}

// swap makes the standby the half in use.
func (w *witness) swap(g *group) {
	taking := g.standby
	g.standby = g.current()
	g.standbyStatus.add(w.now(), g.standby.Status())
	w.statusChanged(taking)
}

// beginSwitch notes that nodetend has turned to the standby. In mid-switch that is the way back.
func (w *witness) beginSwitch(g *group) {
	if g.switching() == nil {
		r := &renewal{
			from: g.current(), old: g.asg(), release: g.standby.Release, kubernetes: g.standby.Kubernetes,
			began: w.now(), sameMake: sameMake(g.current(), g.standby),
		}
		w.noteDue(g, r)
		g.renewals = append(g.renewals, r)
	}
	w.swap(g)
}

func sameMake(a, b *eks.Nodegroup) bool {
	x, y := a.ASG.Template(), b.ASG.Template()
	return a.Release == b.Release && a.Kubernetes == b.Kubernetes && x.InstanceType == y.InstanceType && x.Image == y.Image
}

// startsStandby reports whether a write is nodetend's, and asks for nodes in the half that is not in use.
func (g *group) startsStandby(r resize) bool {
	grows := r.step() > 0 || r.To.Min > r.From.Min
	return g.paired() && r.Group == g.standby.ASG && r.direct() && grows
}

// retagged follows the tags where no size tells the half in use: in an empty group, and after a switch by hand.
func (w *witness) retagged(asg string) {
	g := w.ofASG(w.AutoScaling.Group(asg))
	if g == nil || !g.paired() {
		return
	}
	if !g.discovered(g.standby) {
		g.hidden = g.standby
		return
	}
	byHand := g.hidden != g.standby || g.standby.ASG.Sizes().Desired > 0
	switch {
	case g.discovered(g.current()):
	case g.switching() == nil && byHand:
		g.takenOver = w.now()
		w.swap(g)
	default:
		w.beginSwitch(g)
	}
}

// endSwitch is for the end of an execution. A switch is then over, unless the half that it leaves still takes pods.
func (w *witness) endSwitch(g *group) {
	r := g.switching()
	if r == nil {
		return
	}
	open := g.standby.ASG.Count(func(i *autoscaling.Instance) bool {
		node := w.node(g, i)
		return i.Live() && (node == nil || node.CordonedBy == "")
	})
	closed := open == 0 && !g.discovered(g.standby)
	if closed || leaving(g.standby) || leaving(g.current()) {
		r.ended, r.acted = w.now(), w.now()
	}
}

// node is nil for an instance that has not joined.
func (w *witness) node(g *group, i *autoscaling.Instance) *kubernetes.Node {
	return w.Kubernetes.Cluster(g.cluster).Node(i.NodeName())
}

// heldInStandby counts the standby's nodes that have a pod which can't leave, or that someone has asked to keep.
func (w *witness) heldInStandby(g *group) int {
	if !g.paired() {
		return 0
	}
	return g.standby.ASG.Count(func(i *autoscaling.Instance) bool {
		node := w.node(g, i)
		return i.Live() && node != nil && (node.Held() || node.ScaleDownDisabled())
	})
}

// updateOf returns the version update that is in progress in an Auto Scaling group, or nil.
func (g *group) updateOf(asg *autoscaling.Group) *eks.Update {
	for _, u := range slices.Concat(g.updates, g.standbyUpdates) {
		if u.Status == eks.InProgress && u.Nodegroup.ASG == asg {
			return u
		}
	}
	return nil
}
