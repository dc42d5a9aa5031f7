package random

import (
	"cmp"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/sim/autoscaling"
	"github.com/nodetend/nodetend/internal/sim/eks"
	"github.com/nodetend/nodetend/internal/sim/kubernetes"
	"github.com/nodetend/nodetend/internal/sim/scenario"
	"github.com/nodetend/nodetend/internal/sim/world"
)

// witness is the record of a site. It only listens: a timer of its own would
// shift the seeded choices, and the scenario file would no longer replay the run.
type witness struct {
	*world.World
	scenario *scenario.Scenario // this site's part
	sites    company            // this one too

	groups     []*group
	parameters map[string]history[string] // a deleted one is ""
	alarms     map[string]history[bool]   // whether it is firing
	pointers   map[scenario.Channel]history[string]
	tableLost  history[bool]
	struck     history[bool] // by an injected fault or an abort
	deliveries history[scenario.Events]
	outages    []*outage
	lastLoss   change[*outage]
	began      time.Time
	stirredAt  time.Time // when anything last happened
	// obstacles counts the budgets that allow nothing, and the refusals of access, by cluster.
	obstacles map[string]history[int]
}

// company is the record of every site. A world without sites has one, whose name is "".
type company []*witness

// group is the record of a name, which several node groups may bear in turn.
type group struct {
	name, cluster   string
	ownImage        bool
	firstKubernetes string

	lives   history[*eks.Nodegroup]
	status  history[eks.Status]
	release history[string]
	sizes   history[autoscaling.Sizes]
	resizes history[resize]
	sent    history[sizeCall] // nodetend's size calls that AWS took
	updates []*eks.Update     // of the version
	phases  []eks.Phase       // that any update has entered

	notices       history[string] // their types
	executionEnds history[bool]   // of those that succeeded

	namesake change[*eks.Nodegroup] // an old group that someone has made again, beside its twin

	standby        *eks.Nodegroup // of a pair
	hidden         *eks.Nodegroup // the half that was last hidden from the autoscaler
	takenOver      time.Time      // when the halves last changed places with no switch
	lostHalf       history[bool]  // when the half in use was deleted
	standbyStatus  history[eks.Status]
	standbyUpdates []*eks.Update // of the version, while no switch was under way

	// besideMarked has each of nodetend's evictions and cuts while the group had a marked pod, with the workloads of those that it took.
	besideMarked history[[]string]
	// marked has the workloads of each node's marked pods, as of nodetend's last cut.
	marked map[*autoscaling.Instance][]string

	selfManaged *autoscaling.Group // in place of any lives
	renewals    []*renewal
	serving     map[*autoscaling.Instance]bool // a twin's too
	nodes       history[int]                   // in service
	departures  history[departure]
	drains      history[*autoscaling.Instance] // nodetend's first eviction from each node
	inspections history[bool]                  // in which a drain counts the pods
	pinned      history[bool]                  // whether a node had to stay, whenever nodetend was at work
}

// resize is a change of the ASG's sizes, and the state of things as it was made.
type resize struct {
	autoscaling.Resize
	during             *eks.Update // nil unless the version was being updated
	phase              eks.Phase
	members, protected int
	surge              bool // It adds the nodes of a batch.
	aside              bool // It is of a standby, while no switch is under way.
}

// direct reports whether nodetend made the change on the ASG itself.
func (r resize) direct() bool { return r.By.Party == autoscaling.Client && !r.By.Caller.Outsider() }

// byAPerson reports whether someone else resized the group. What EKS does in their update is not their doing.
func (r resize) byAPerson() bool {
	return r.By.Party != autoscaling.Autoscaler && r.By.Caller.Outsider() && r.during == nil
}

func (r resize) byOthers() bool { return r.By.Party == autoscaling.Autoscaler || r.byAPerson() }

// step is how far desired moved.
func (r resize) step() int { return r.To.Desired - r.From.Desired }

type sizeCall struct {
	autoscaling.Edit
	live    autoscaling.Sizes
	members int
}

func (c sizeCall) to() autoscaling.Sizes { return c.Over(c.live) }
func (c sizeCall) cuts() bool            { return c.to().Desired < c.live.Desired }

func watch(simulated *world.World) *witness {
	s := simulated.Scenario()
	w := &witness{
		World: simulated, scenario: s, began: simulated.Engine.Now(),
		parameters: map[string]history[string]{}, alarms: map[string]history[bool]{}, obstacles: map[string]history[int]{},
		pointers: map[scenario.Channel]history[string]{}, deliveries: history[scenario.Events]{{simulated.Engine.Now(), s.Events}},
	}
	for _, p := range w.SSM.List(root) {
		w.parameters[p.Name] = history[string]{{p.Modified, bare(p.Value)}}
	}
	for name, seeded := range s.Groups.All() {
		w.addGroup(name, seeded)
	}
	w.readScript()
	w.watchPods()
	w.EKS.OnStatus(w.statusChanged)
	w.EKS.OnPhase(w.phaseEntered)
	w.AutoScaling.OnResize(w.resized)
	w.AutoScaling.OnInstance(w.instanceChanged)
	w.Events.Observe(w.published)
	w.Network.Observe(w.called)
	w.States.Observe(w.stepped)
	return w
}

func (w *witness) addGroup(name string, seeded scenario.Group) {
	cluster, short := scenario.Split(name)
	g := &group{
		name: name, cluster: cluster, ownImage: seeded.OwnImage(), firstKubernetes: string(seeded.Kubernetes),
		serving: map[*autoscaling.Instance]bool{},
	}
	w.groups = append(w.groups, g)
	if seeded.SelfManaged {
		g.selfManaged = w.AutoScaling.Group(seeded.RealName)
		g.sizes.add(w.now(), g.selfManaged.Sizes())
	} else {
		w.statusChanged(w.EKS.Nodegroup(cluster, cmp.Or(seeded.RealName, short)))
	}
	if seeded.Standby != nil {
		g.standby = w.EKS.Nodegroup(cluster, seeded.OtherHalf(name).RealName)
		g.standbyStatus.add(w.now(), g.standby.Status())
	}
	g.nodes.add(w.now(), 0)
	for _, i := range g.asg().Instances() {
		w.instanceChanged(i)
	}
}

// readScript notes what no service announces. The generator gives these steps a time, and sorts them.
func (w *witness) readScript() {
	for _, step := range w.scenario.Steps {
		if step.At == nil {
			continue
		}
		at := w.scenario.Start.Add(time.Duration(*step.At))
		switch {
		case step.Alarm != nil:
			w.alarmSet(at, step.Alarm)
		case step.Budget != nil:
			load, _ := w.scenario.Workloads.Get(step.Budget.Workload)
			w.obstacle(clusterOf(load.Group), at, step.Budget.MaxUnavailable == 0)
		case step.Access != nil:
			w.obstacle(step.Access.Cluster, at, step.Access.State != kubernetes.Granted)
		case step.Publish != nil:
			for _, c := range w.scenario.Channels(*step.Publish) {
				w.pointers[c] = append(w.pointers[c], change[string]{at, step.Publish.Release})
			}
		case step.Events != nil:
			w.deliveries.add(at, *step.Events)
		case step.LoseTable:
			w.tableLost.add(at, true)
		}
	}
}

// obstacle notes that an obstacle to a cluster's drains came or went.
func (w *witness) obstacle(cluster string, at time.Time, came bool) {
	count := w.obstacles[cluster].at(at).value - 1
	if came {
		count += 2
	}
	w.obstacles[cluster] = append(w.obstacles[cluster], change[int]{at, count})
}

func (w *witness) alarmSet(at time.Time, a *scenario.Alarm) {
	w.alarms[a.Name] = append(w.alarms[a.Name], change[bool]{at, a.State == "ALARM"})
	slices.SortStableFunc(w.alarms[a.Name], func(x, y change[bool]) int { return x.at.Compare(y.at) })
}

func (w *witness) now() time.Time { return w.Engine.Now() }

// clock gives a time as the timeline counts it.
func (w *witness) clock(t time.Time) time.Duration {
	return t.Sub(w.scenario.Start.Time).Round(time.Millisecond)
}

// label is the group's name in a report.
func (w *witness) label(g *group) string { return scenario.Qualify(w.SiteName(), g.name) }

func (w *witness) named(name string) *group {
	for _, g := range w.groups {
		if g.name == name {
			return g
		}
	}
	return nil
}

func channelOf(ng *eks.Nodegroup) scenario.Channel {
	return scenario.Channel{AMIType: scenario.AMIType(ng.AMIType.Name), Kubernetes: scenario.Version(ng.Kubernetes)}
}

func (w *witness) of(ng *eks.Nodegroup) *group {
	return w.named(ng.Cluster.Name + "/" + cmp.Or(ng.Tags["nodetend:name"], ng.Name))
}

func (g *group) current() *eks.Nodegroup { return g.lives[len(g.lives)-1].value }

func (w *witness) statusChanged(changed *eks.Nodegroup) {
	g, now := w.of(changed), w.now()
	ng := w.bearer(g, changed)
	if !g.paired() && changed != ng && changed.Status() == eks.Creating && changed.CreatedBy.Outsider() {
		g.namesake = change[*eks.Nodegroup]{now, changed}
	}
	if g.lives.at(now).value != ng {
		g.lives.add(now, ng)
		g.sizes.add(now, ng.ASG.Sizes())
	}
	if g.release.at(now).value != ng.Release {
		g.release.add(now, ng.Release)
	}
	g.status.add(now, ng.Status())
	w.stirredAt = now
	if g.paired() && leaving(ng) && !leaving(g.standby) {
		g.takenOver = now
		g.lostHalf.add(now, true)
		w.swap(g)
	} else if g.backUnnoticed(changed) {
		g.takenOver = now
		w.swap(g)
	}
}

func (w *witness) phaseEntered(u *eks.Update, phase eks.Phase) {
	g := w.of(u.Nodegroup)
	switch {
	case phase != eks.Setup:
	case g.atRestInStandby(u.Nodegroup.ASG):
		g.standbyUpdates = append(g.standbyUpdates, u)
	default:
		g.updates = append(g.updates, u)
	}
	if slices.Contains(g.phases, phase) {
		return
	}
	g.phases = append(g.phases, phase)
	for _, step := range w.scenario.Steps {
		if step.Alarm != nil && step.When != nil && *step.When == (scenario.When{Group: g.name, Phase: phase}) {
			w.alarmSet(w.now(), step.Alarm)
		}
	}
}

func (w *witness) resized(r autoscaling.Resize) {
	g, ng := w.ofASG(r.Group), w.EKS.Owner(r.Group)
	going := ng != nil && leaving(ng)
	if g == nil || going {
		return
	}
	seen := resize{
		Resize:    r,
		members:   r.Group.Count((*autoscaling.Instance).Live),
		protected: r.Group.Count(func(i *autoscaling.Instance) bool { return i.Live() && i.Protected }),
	}
	if g.startsStandby(seen) {
		w.beginSwitch(g)
	}
	seen.during, seen.aside = g.updating(), g.atRestInStandby(r.Group)
	if g.paired() {
		seen.during = g.updateOf(r.Group)
	}
	if seen.during != nil {
		seen.phase = seen.during.Phase
	}
	if seen.direct() && seen.step() < 0 {
		g.marked = w.markedNodes(g)
	}
	if seen.direct() && w.recycles(g, seen) {
		seen.surge = w.followBatch(g, seen)
		g.sent.add(w.now(), sizeCall{changed(r), r.From, seen.members})
	}
	g.resizes.add(w.now(), seen)
	if r.Group == g.asg() {
		g.sizes.add(w.now(), r.To)
	}
	w.stirredAt = w.now()
}

// changed gives the sizes that a write moved.
func changed(r autoscaling.Resize) autoscaling.Edit {
	moved := func(from, to int) *int {
		if from == to {
			return nil
		}
		return &to
	}
	return autoscaling.Edit{Min: moved(r.From.Min, r.To.Min), Desired: moved(r.From.Desired, r.To.Desired), Max: moved(r.From.Max, r.To.Max)}
}
