package world

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/nodetend/nodetend/internal/sim/autoscaling"
	"github.com/nodetend/nodetend/internal/sim/ec2"
	"github.com/nodetend/nodetend/internal/sim/eks"
	"github.com/nodetend/nodetend/internal/sim/invariant"
	"github.com/nodetend/nodetend/internal/sim/kubernetes"
	"github.com/nodetend/nodetend/internal/sim/report"
	"github.com/nodetend/nodetend/internal/sim/scenario"
)

// fleet is the record of the scenario's groups.
type fleet struct {
	groups     []*group          // in the scenario's order
	byName     map[string]*group // as the scenario names them
	byRealName map[string]*group // cluster/name, as EKS does
	byASG      map[string]*group // the self-managed ones
	workloads  map[string]*workload
	desired    int // of all groups together
}

// group is the record of one name, which several node groups may bear in turn, or two at once.
type group struct {
	name          string
	nodegroups    []*eks.Nodegroup
	selfManaged   *autoscaling.Group
	kubernetes    string                // of a self-managed group
	template      *ec2.LaunchTemplate   // the user's own, if it has one
	traits        map[string]eks.Traits // by the name of the node group, or of the self-managed ASG
	launchFailure string

	nodes        map[*autoscaling.Instance]*kubernetes.Node
	workloads    []*workload
	replacements []*replacement
	removals     invariant.Removals
	tally        tally

	states                      map[*autoscaling.Instance]autoscaling.State
	inService                   int
	listedLog, serviceLog, asks report.Series // asks is the desired size
	changedAt                   report.Seconds
	settling                    bool // a size has changed, and its nodes have yet to follow

	scheduledCalls int

	updates []*rollout
	writes  []invariant.Write
	why     string          // nodetend's reason for the step that it is about to take
	toldAt  *report.Seconds // of its last notice
}

// rollout is a version update, with what EKS's own record lacks.
type rollout struct {
	*eks.Update
	from        string // the Kubernetes version
	endDesired  int
	podsMovedAt *report.Seconds
	// drained says that nodetend began it with drain on.
	drained bool
	// givenUp is how many nodes others have removed since the update began.
	givenUp int
	// raisedAt is when others last asked for more.
	raisedAt *report.Seconds
}

// standing reports whether nobody has begun to delete a node group.
func standing(ng *eks.Nodegroup) bool {
	return ng.Status() != eks.Deleting && ng.Status() != eks.Deleted
}

// current returns the oldest node group that stands, else the latest, deleted
// or not. It is nil before the first, and for a self-managed group.
func (g *group) current() *eks.Nodegroup {
	if at := slices.IndexFunc(g.nodegroups, standing); at >= 0 {
		return g.nodegroups[at]
	} else if len(g.nodegroups) == 0 {
		return nil
	}
	return g.nodegroups[len(g.nodegroups)-1]
}

// asg returns the current Auto Scaling group, or nil before the first.
func (g *group) asg() *autoscaling.Group {
	if ng := g.current(); ng != nil {
		return ng.ASG
	}
	return g.selfManaged
}

// halves returns the Auto Scaling groups that stand: two while there is a twin.
func (g *group) halves() []*autoscaling.Group {
	if g.selfManaged != nil {
		return []*autoscaling.Group{g.selfManaged}
	}
	var all []*autoscaling.Group
	for _, ng := range g.nodegroups {
		if standing(ng) {
			all = append(all, ng.ASG)
		}
	}
	return all
}

func (g *group) desired() int {
	sum := 0
	for _, asg := range g.halves() {
		sum += asg.Sizes().Desired
	}
	return sum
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
	return cmp.Or(f.byASG[asg.Name], f.byRealName[asg.Tags["eks:cluster-name"]+"/"+asg.Tags["eks:nodegroup-name"]])
}

// named returns the group of that name, and starts its record if it has none.
func (f *fleet) named(name string) *group {
	if f.byName[name] == nil {
		f.byName[name] = &group{
			name: name, traits: map[string]eks.Traits{},
			states: map[*autoscaling.Instance]autoscaling.State{}, nodes: map[*autoscaling.Instance]*kubernetes.Node{},
		}
		f.groups = append(f.groups, f.byName[name])
	}
	return f.byName[name]
}

// admit files a new node group: under the scenario's name for it, or with the one that it replaces, or by itself.
func (f *fleet) admit(s eks.Spec, ng *eks.Nodegroup) {
	prefix := s.Cluster + "/"
	g := cmp.Or(f.byRealName[prefix+s.Name], f.byRealName[prefix+s.Tags["nodetend:replaces"]])
	if g == nil {
		g = f.named(prefix + cmp.Or(s.Tags["nodetend:name"], s.Name))
	}
	g.template = cmp.Or(g.template, s.LaunchTemplate)
	if s.By.Outsider() {
		g.launchFailure = "" // a group that is made anew starts afresh; only a twin inherits the trouble
	}
	f.byRealName[prefix+s.Name], g.traits[s.Name] = g, ng.Traits
}

func (w *World) watchFleet() {
	w.fleet = fleet{
		byName: map[string]*group{}, byRealName: map[string]*group{}, byASG: map[string]*group{}, workloads: map[string]*workload{},
	}
	for name, from := range w.scenario.AllGroups().All() {
		g := w.fleet.named(name)
		if cluster, short := scenario.Split(name); !from.SelfManaged {
			w.fleet.byRealName[cluster+"/"+cmp.Or(from.RealName, short)] = g
		}
	}
	w.EKS.Admit, w.AutoScaling.RefuseLaunch = w.fleet.admit, w.refuseLaunch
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
	w.followHalves(g, ng)
	which := "the group"
	if len(g.replacements) > 0 {
		which = ng.Name
	}
	switch ng.Status() {
	case eks.Creating:
		g.settling = true
		w.note(report.Progress, "EKS", g, "creates %s at %v", which, ng.ASG.Sizes())
	case eks.CreateFailed:
		w.note(report.Trouble, "EKS", g, "fails to create %s", which).Why = ng.Issues[0].Message
	case eks.Deleted:
		w.halfGone(g, ng)
		w.note(report.Progress, "EKS", g, "%s is gone", which)
	default:
	}
}

func (w *World) phaseEntered(u *eks.Update, phase eks.Phase) {
	g, sizes := w.fleet.ofNodegroup(u.Nodegroup), u.Nodegroup.ASG.Sizes()
	switch phase {
	case eks.Setup:
		g.updates = append(g.updates, &rollout{Update: u, from: u.Nodegroup.Kubernetes, drained: w.draining(g) && !u.By.Outsider()})
	case eks.ScaleUp:
		w.note(report.Progress, "EKS", g, "starts adding surge nodes to %v", sizes).Routine = true
	case eks.Upgrade:
		w.note(report.Progress, "EKS", g, "starts replacing old nodes, with %d extra: %v", u.Surge, sizes)
	case eks.ScaleDown:
		w.noteScaleDown(g, u)
	case eks.End:
		g.updates[len(g.updates)-1].endDesired = sizes.Desired
		if len(u.Errors) > 0 {
			w.note(report.Trouble, "EKS", g, "the update fails with %s, at %v", u.Errors[0].Code, sizes)
		} else {
			w.note(report.Progress, "EKS", g, "the update is %s, at %v", strings.ToLower(string(u.Status)), sizes)
		}
	}
	g.cordonForUpdate(u, phase)
	if phase == eks.End {
		g.unmarkNewNodes()
	}
	w.company.triggerSteps(scenario.When{Group: w.qualify(g.name), Phase: phase})
}

func (w *World) noteScaleDown(g *group, u *eks.Update) {
	last, plan := "gone", "no surplus is left"
	if u.Nodegroup.ASG.Count(u.Old) > 0 {
		last = "terminating"
	}
	if u.Surplus() > 0 {
		plan = fmt.Sprintf("plans to remove %s, one every %v", report.Nodes(u.Surplus()), w.scenario.EKS.ScaleDownStep)
	}
	w.note(report.Progress, "EKS", g, "the last old node is %s; %s", last, plan)
}

func (w *World) instanceChanged(i *autoscaling.Instance) {
	g := w.fleet.ofASG(i.Group)
	was := g.states[i]
	if was == autoscaling.InService {
		g.inService--
	}
	g.states[i] = i.State
	switch i.State {
	case autoscaling.InService:
		g.inService++
	case autoscaling.Terminated:
		delete(g.states, i)
	default:
	}
	g.changedAt = w.now()
	g.listedLog.Record(w.now(), len(g.states))
	g.serviceLog.Record(w.now(), g.inService)
	if was == autoscaling.InService && i.RemovedBy == (autoscaling.Actor{}) {
		w.note(report.Progress, "ASG", g, "terminates a node in %s to even out the zones", i.Zone)
	}
	w.followInstance(g, i)
	w.followReplacement(g, i)
	if g.settling && g.inService == len(g.states) && g.inService == g.desired() {
		g.settling = false
		w.note(report.Progress, "ASG", g, "settles at %s in service", report.Nodes(g.inService)).Routine = true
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
	case u == nil || u.Nodegroup.ASG != r.Group:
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

// guardSize ends a run in which a call asks for more nodes than the simulator holds, and reports whether it goes on.
func (w *World) guardSize(g *group, asked autoscaling.Edit) bool {
	live := g.asg().Sizes()
	to := asked.Over(live)
	if more := max(to.Min, to.Desired) - live.Desired; more > 0 && w.company.desired()+more > scenario.MaxNodes {
		w.Engine.Fail(fmt.Errorf("%s is to have %d more nodes, and the limit is %d in all", w.qualify(g.name), more, scenario.MaxNodes))
	}
	return w.Engine.Err() == nil
}
