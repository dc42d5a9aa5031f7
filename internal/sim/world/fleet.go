package world

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/nodetend/nodetend/internal/sim/autoscaling"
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
	name        string
	*half             // the one in use
	standby     *half // nil unless the group is a pair
	nodegroups  []*eks.Nodegroup
	selfManaged *autoscaling.Group
	kubernetes  string                // of a self-managed group
	traits      map[string]eks.Traits // by the name of the node group, or of the self-managed ASG

	nodes        map[*autoscaling.Instance]*kubernetes.Node
	workloads    []*workload
	replacements []*replacement
	removals     invariant.Removals
	tally        tally

	states                map[*autoscaling.Instance]autoscaling.State
	inService             int
	listedLog, serviceLog report.Series
	changedAt             report.Seconds
	settling              bool // a size has changed, and its nodes have yet to follow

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
	// ofEmptyStandby holds until the update finds a node to replace.
	ofEmptyStandby bool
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

// current returns the node group of the half in use.
func (g *group) current() *eks.Nodegroup { return g.nodegroupOf(g.half) }

// nodegroupOf returns a half's oldest node group that stands, else its latest, deleted
// or not. It is nil before the first, and for a self-managed group.
func (g *group) nodegroupOf(h *half) (latest *eks.Nodegroup) {
	for _, ng := range g.nodegroups {
		if g.halfNamed(ng.Name) != h {
			continue
		}
		if standing(ng) {
			return ng
		}
		latest = ng
	}
	return latest
}

// asg returns the current Auto Scaling group, or nil before the first.
func (g *group) asg() *autoscaling.Group { return g.asgOf(g.half) }

func (g *group) asgOf(h *half) *autoscaling.Group {
	if ng := g.nodegroupOf(h); ng != nil {
		return ng.ASG
	}
	return g.selfManaged
}

// halves returns the Auto Scaling groups that stand: two in a pair, and while there is a twin.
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

// updating returns the version update in progress, or nil. That of an empty standby does not count.
func (g *group) updating() *rollout {
	for _, u := range slices.Backward(g.updates) {
		if u.Status == eks.InProgress && !u.ofEmptyStandby {
			return u
		}
	}
	return nil
}

func (g *group) rolloutOf(u *eks.Update) *rollout {
	return g.updates[slices.IndexFunc(g.updates, func(r *rollout) bool { return r.Update == u })]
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
			name: name, half: &half{}, traits: map[string]eks.Traits{},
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
	h := g.halfNamed(s.Name)
	h.template = cmp.Or(h.template, s.LaunchTemplate)
	if s.By.Outsider() {
		h.launchFailure = "" // a group that is made anew starts afresh; only a twin inherits the trouble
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
			g.realName = cmp.Or(from.RealName, short)
			w.fleet.byRealName[cluster+"/"+g.realName] = g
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
		g.halfNamed(ng.Name).asks.Record(w.now(), ng.ASG.Sizes().Desired)
		w.fleet.desired += ng.ASG.Sizes().Desired
	}
	w.followHalves(g, ng)
	w.followPair(g)
	which := "the group"
	if len(g.replacements) > 0 || g.paired() {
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
		g.updates = append(g.updates, &rollout{
			Update: u, from: u.Nodegroup.Kubernetes, drained: w.draining(g) && !u.By.Outsider(),
			ofEmptyStandby: g.halfNamed(u.Nodegroup.Name) == g.standby && vacant(u.Nodegroup.ASG),
		})
	case eks.ScaleUp:
		g.rolloutOf(u).ofEmptyStandby = false
		w.note(report.Progress, "EKS", g, "starts adding surge nodes to %v", sizes).Routine = true
	case eks.Upgrade:
		g.rolloutOf(u).ofEmptyStandby = false
		w.note(report.Progress, "EKS", g, "starts replacing old nodes, with %d extra: %v", u.Surge, sizes)
	case eks.ScaleDown:
		w.noteScaleDown(g, u)
	case eks.End:
		g.rolloutOf(u).endDesired = sizes.Desired
		w.noteEnd(g, u)
	}
	g.cordonForUpdate(u, phase)
	if phase == eks.End {
		g.unmarkNewNodes(u)
	}
	w.company.triggerSteps(scenario.When{Group: w.qualify(g.name), Phase: phase})
}

func (w *World) noteEnd(g *group, u *eks.Update) {
	which, sizes := "the update", u.Nodegroup.ASG.Sizes()
	if g.paired() {
		which += " of " + u.Nodegroup.Name
	}
	if len(u.Errors) > 0 {
		w.note(report.Trouble, "EKS", g, "%s fails with %s, at %v", which, u.Errors[0].Code, sizes)
	} else {
		w.note(report.Progress, "EKS", g, "%s is %s, at %v", which, strings.ToLower(string(u.Status)), sizes)
	}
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
	w.followPair(g)
	if g.settling && g.inService == len(g.states) && g.inService == g.desired() {
		g.settling = false
		w.note(report.Progress, "ASG", g, "settles at %s in service", report.Nodes(g.inService)).Routine = true
	}
}

func (w *World) resized(r autoscaling.Resize) {
	g, now, change := w.fleet.ofASG(r.Group), w.now(), r.To.Desired-r.From.Desired
	g.changedAt = now
	g.halfOf(r.Group).asks.Record(now, r.To.Desired)
	w.fleet.desired += change
	w.noticeSwitch(g, r)
	w.followPair(g)
	w.noticeRestart(g, r)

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
