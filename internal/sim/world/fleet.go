package world

import (
	"fmt"
	"slices"
	"strings"

	"github.com/nodetend/nodetend/internal/sim/autoscaling"
	"github.com/nodetend/nodetend/internal/sim/eks"
	"github.com/nodetend/nodetend/internal/sim/invariant"
	"github.com/nodetend/nodetend/internal/sim/report"
	"github.com/nodetend/nodetend/internal/sim/scenario"
)

// fleet is the record of the scenario's groups.
type fleet struct {
	groups     []*group          // in the scenario's order
	byName     map[string]*group // as the scenario names them
	byRealName map[string]*group // cluster/name, as EKS does
	desired    int               // of all groups together
}

// group is the record of one name, which several node groups may bear in turn.
type group struct {
	name       string
	nodegroups []*eks.Nodegroup

	states                      map[*autoscaling.Instance]autoscaling.State
	inService                   int
	listedLog, serviceLog, asks report.Series // asks is the desired size
	changedAt                   report.Seconds
	settling                    bool // a size has changed, and its nodes have yet to follow

	updates []*rollout
	writes  []invariant.Write
	why     string          // nodetend's reason for the step that it is about to take
	toldAt  *report.Seconds // of its last notice
}

// rollout is a version update, with what EKS's own record lacks.
type rollout struct {
	*eks.Update
	endDesired int
	// givenUp is how many nodes others have removed since the update began.
	givenUp int
	// raisedAt is when others last asked for more.
	raisedAt *report.Seconds
}

// current returns the latest node group of this name, deleted or not, or nil before the first.
func (g *group) current() *eks.Nodegroup {
	if len(g.nodegroups) == 0 {
		return nil
	}
	return g.nodegroups[len(g.nodegroups)-1]
}

// updating returns the version update in progress, or nil.
func (g *group) updating() *rollout {
	if n := len(g.updates); n > 0 && g.updates[n-1].Status == eks.InProgress {
		return g.updates[n-1]
	}
	return nil
}

func (f *fleet) ofNodegroup(ng *eks.Nodegroup) *group {
	return f.byRealName[ng.Cluster.Name+"/"+ng.Name]
}

func (f *fleet) ofASG(asg *autoscaling.Group) *group {
	return f.byRealName[asg.Tags["eks:cluster-name"]+"/"+asg.Tags["eks:nodegroup-name"]]
}

func (w *World) watchFleet() {
	w.fleet = fleet{byName: map[string]*group{}, byRealName: map[string]*group{}}
	for _, entry := range w.scenario.AllGroups() {
		g := w.fleet.byName[entry.Key]
		if g == nil {
			g = &group{name: entry.Key, states: map[*autoscaling.Instance]autoscaling.State{}}
			w.fleet.groups, w.fleet.byName[g.name] = append(w.fleet.groups, g), g
		}
		s := spec(entry.Key, entry.Value)
		w.fleet.byRealName[s.Cluster+"/"+s.Name] = g
	}
	w.EKS.OnStatus(w.statusChanged)
	w.EKS.OnPhase(w.phaseEntered)
	w.AutoScaling.OnInstance(w.instanceChanged)
	w.AutoScaling.OnResize(w.resized)
}

func (w *World) statusChanged(ng *eks.Nodegroup) {
	g := w.fleet.ofNodegroup(ng)
	g.changedAt = w.now()
	if !slices.Contains(g.nodegroups, ng) {
		g.nodegroups = append(g.nodegroups, ng)
		g.asks.Record(w.now(), ng.ASG.Sizes().Desired)
		w.fleet.desired += ng.ASG.Sizes().Desired
	}
	switch ng.Status() {
	case eks.Creating:
		g.settling = true
		w.note(report.Progress, "EKS", g, "creates the group at %v", ng.ASG.Sizes())
	case eks.Deleted:
		w.note(report.Progress, "EKS", g, "the group is gone")
	default:
	}
}

func (w *World) phaseEntered(u *eks.Update, phase eks.Phase) {
	g, sizes := w.fleet.ofNodegroup(u.Nodegroup), u.Nodegroup.ASG.Sizes()
	switch phase {
	case eks.Setup:
		g.updates = append(g.updates, &rollout{Update: u})
	case eks.ScaleUp:
		w.note(report.Progress, "EKS", g, "starts adding surge nodes to %v", sizes)
	case eks.Upgrade:
		w.note(report.Progress, "EKS", g, "starts replacing old nodes, with %d extra: %v", u.Surge, sizes)
	case eks.ScaleDown:
		w.note(report.Progress, "EKS", g, "the last old node is gone; plans to remove %s, one every %v", report.Nodes(u.Surge), w.scenario.EKS.ScaleDownStep)
	case eks.End:
		g.updates[len(g.updates)-1].endDesired = sizes.Desired
		if len(u.Errors) > 0 {
			w.note(report.Trouble, "EKS", g, "the update fails with %s, at %v", u.Errors[0].Code, sizes)
		} else {
			w.note(report.Progress, "EKS", g, "the update is %s, at %v", strings.ToLower(string(u.Status)), sizes)
		}
	}
	w.triggerSteps(scenario.When{Group: g.name, Phase: phase})
}

func (w *World) instanceChanged(i *autoscaling.Instance) {
	g := w.fleet.ofASG(i.Group)
	if g.states[i] == autoscaling.InService {
		g.inService--
	}
	switch g.states[i] = i.State; i.State {
	case autoscaling.InService:
		g.inService++
	case autoscaling.Terminated:
		delete(g.states, i)
	default:
	}
	g.changedAt = w.now()
	g.listedLog.Record(w.now(), len(g.states))
	g.serviceLog.Record(w.now(), g.inService)
	if g.settling && g.inService == len(g.states) && g.inService == i.Group.Sizes().Desired {
		g.settling = false
		w.note(report.Progress, "ASG", g, "settles at %s in service", report.Nodes(g.inService))
	}
}

func (w *World) resized(r autoscaling.Resize) {
	g, now, change := w.fleet.ofASG(r.Group), w.now(), r.To.Desired-r.From.Desired
	g.changedAt = now
	g.asks.Record(now, r.To.Desired)
	w.fleet.desired += change

	u := g.updating()
	if u != nil && r.By.Party == autoscaling.EKS {
		return
	}
	g.settling = g.settling || change != 0
	switch {
	case u == nil:
	case r.By.Party == autoscaling.Client && !r.By.Caller.Outsider():
		if change < 0 {
			w.journal.shrink = w.describeShrink(u, r)
		}
	case change < 0:
		u.givenUp -= change
	case change > 0:
		u.raisedAt = &now
	}
}

// guardSize ends a run in which a call asks for more nodes than the simulator holds.
func (w *World) guardSize(g *group, asked autoscaling.Edit) {
	live := g.current().ASG.Sizes()
	to := asked.Over(live)
	if more := max(to.Min, to.Desired) - live.Desired; more > 0 && w.fleet.desired+more > scenario.MaxNodes {
		w.Engine.Fail(fmt.Errorf("%s is to have %d more nodes, and the limit is %d in all", g.name, more, scenario.MaxNodes))
	}
}
