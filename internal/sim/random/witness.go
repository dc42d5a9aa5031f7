package random

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/sim/autoscaling"
	"github.com/nodetend/nodetend/internal/sim/eks"
	"github.com/nodetend/nodetend/internal/sim/events"
	"github.com/nodetend/nodetend/internal/sim/kubernetes"
	"github.com/nodetend/nodetend/internal/sim/scenario"
	"github.com/nodetend/nodetend/internal/sim/states"
	"github.com/nodetend/nodetend/internal/sim/wire"
	"github.com/nodetend/nodetend/internal/sim/world"
)

// witness is the record of a site. It only listens: a timer of its own would
// shift the seeded choices, and the scenario file would no longer replay the run.
type witness struct {
	*world.World
	scenario *scenario.Scenario // this site's part
	company  company

	groups     []*group
	parameters map[string]history[string] // a deleted one is ""
	alarms     map[string]history[bool]   // whether it is firing
	pointers   map[scenario.Channel]history[string]
	tableLost  history[bool]
	struck     history[bool] // by an injected fault or an abort
	deliveries history[scenario.Events]
	outages    []*outage
	lastLoss   change[*outage]
	stirredAt  time.Time // when anything last happened

	controlPlanes map[string]history[scenario.Version]
	rejections    history[string] // every Setting Rejected, of a scope too
	cutOff        history[bool]   // from the hub
	reported      history[bool]   // to the hub
}

// group is the record of a name, which several node groups may bear in turn.
type group struct {
	name    string
	site    *witness
	channel history[scenario.Channel] // someone else's update may change it
	lives   history[*eks.Nodegroup]
	status  history[eks.Status]
	release history[string]
	sizes   history[autoscaling.Sizes]
	resizes history[resize]
	updates []*eks.Update // of the version
	phases  []eks.Phase   // that any update has entered
	before  map[*eks.Update]makeup
	notices history[notice]
	// sent are nodetend's size calls that EKS took, and refused its updates that EKS did not.
	sent    history[sizeCall]
	refused history[refusal]

	selfManaged *autoscaling.Group // in place of any lives
	renewals    []*renewal
	serving     map[*autoscaling.Instance]bool // a twin's too
	nodes       history[int]                   // in service
	departures  history[departure]
	drains      history[*autoscaling.Instance] // nodetend's first eviction from each node
	// served says when a node with each type, image or release first came into service.
	served        map[string]time.Time
	firstTemplate autoscaling.Template
	// extra is how much of a self-managed group's desired is a batch's.
	extra int
}

// resize is a change of the ASG's sizes, and the state of things as it was made.
type resize struct {
	autoscaling.Resize
	during             *eks.Update // nil unless the version was being updated
	phase              eks.Phase
	members, protected int
	surge              bool // It adds the nodes of a batch.
}

// direct reports whether nodetend made the change on the ASG itself.
func (r resize) direct() bool { return r.By.Party == autoscaling.Client && !r.By.Caller.Outsider() }

type sizeCall struct {
	autoscaling.Edit
	live autoscaling.Sizes
}

func watch(s *scenario.Scenario, simulated *world.World) *witness {
	w := &witness{
		World: simulated, scenario: s,
		parameters: map[string]history[string]{}, alarms: map[string]history[bool]{},
		pointers: map[scenario.Channel]history[string]{}, deliveries: history[scenario.Events]{{simulated.Engine.Now(), s.Events}},
		controlPlanes: map[string]history[scenario.Version]{},
	}
	for _, p := range w.SSM.List(root) {
		w.parameters[p.Name] = history[string]{{p.Modified, bare(p.Value)}}
	}
	for _, entry := range s.Groups {
		g := &group{
			name: entry.Key, site: w,
			before: map[*eks.Update]makeup{}, serving: map[*autoscaling.Instance]bool{}, served: map[string]time.Time{},
		}
		channel := scenario.Channel{AMIType: entry.Value.AMIType, Kubernetes: entry.Value.Kubernetes}
		w.groups = append(w.groups, g)
		if !entry.Value.OwnImage() {
			w.pointers[channel] = history[string]{{s.Start.AddDate(0, 0, -30), entry.Value.Release}}
		}
		if cluster, name := scenario.Split(g.name); entry.Value.SelfManaged {
			g.selfManaged = w.AutoScaling.Group(entry.Value.RealName)
			g.sizes.add(w.now(), g.selfManaged.Sizes())
		} else {
			w.statusChanged(w.EKS.Nodegroup(cluster, cmp.Or(entry.Value.RealName, name)))
		}
		if cluster := w.EKS.Cluster(g.clusterName()); cluster != nil {
			w.controlPlanes[cluster.Name] = history[scenario.Version]{{w.now(), scenario.Version(cluster.Kubernetes)}}
		}
		g.firstTemplate = g.asg().Template()
		g.nodes.add(w.now(), 0)
		for _, i := range g.asg().Instances() {
			w.instanceChanged(i)
		}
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

// readScript notes what no service announces. The generator gives these steps a time, and sorts them.
func (w *witness) readScript() {
	for _, step := range w.scenario.Steps {
		if step.At == nil {
			continue
		}
		switch at := w.scenario.Start.Add(time.Duration(*step.At)); {
		case step.Alarm != nil:
			w.alarmSet(at, step.Alarm)
		case step.UpgradeCluster != nil:
			u := step.UpgradeCluster
			w.controlPlanes[u.Cluster] = append(w.controlPlanes[u.Cluster], change[scenario.Version]{at, u.Kubernetes})
		case step.Hub != "":
			w.cutOff.add(at, step.Hub == scenario.HubUnreachable)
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

func (w *witness) alarmSet(at time.Time, a *scenario.Alarm) {
	w.alarms[a.Name] = append(w.alarms[a.Name], change[bool]{at, a.State == "ALARM"})
	slices.SortStableFunc(w.alarms[a.Name], func(x, y change[bool]) int { return x.at.Compare(y.at) })
}

func (w *witness) now() time.Time { return w.Engine.Now() }

// clock gives a time as the timeline counts it.
func (w *witness) clock(t time.Time) time.Duration {
	return t.Sub(w.scenario.Start.Time).Round(time.Millisecond)
}

func (w *witness) named(name string) *group {
	if i := slices.IndexFunc(w.groups, func(g *group) bool { return g.name == name }); i >= 0 {
		return w.groups[i]
	}
	return nil
}

func (w *witness) of(ng *eks.Nodegroup) *group {
	return w.named(ng.Cluster.Name + "/" + cmp.Or(ng.Tags["nodetend:name"], ng.Name))
}

func (g *group) current() *eks.Nodegroup { return g.lives[len(g.lives)-1].value }

func (w *witness) statusChanged(changed *eks.Nodegroup) {
	g, now := w.of(changed), w.now()
	ng := w.bearer(g, changed)
	if g.lives.at(now).value != ng {
		g.lives.add(now, ng)
		g.sizes.add(now, ng.ASG.Sizes())
	}
	if g.release.at(now).value != ng.Release {
		g.release.add(now, ng.Release)
	}
	g.channel.add(now, scenario.Channel{AMIType: scenario.AMIType(ng.AMIType.Name), Kubernetes: scenario.Version(ng.Kubernetes)})
	g.status.add(now, ng.Status())
	w.stirredAt = now
}

func (w *witness) phaseEntered(u *eks.Update, phase eks.Phase) {
	g := w.of(u.Nodegroup)
	if phase == eks.Setup {
		g.updates = append(g.updates, u)
		g.before[u] = makeup{u.Nodegroup.Release, u.Nodegroup.ASG.Template().InstanceType}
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
	g := w.ofASG(r.Group)
	if ng := w.EKS.Owner(r.Group); g == nil || ng != nil && leaving(ng) {
		return
	}
	seen := resize{
		Resize:    r,
		members:   r.Group.Count((*autoscaling.Instance).Live),
		protected: r.Group.Count(func(i *autoscaling.Instance) bool { return i.Live() && i.Protected }),
	}
	if u := g.updating(); u != nil {
		seen.during, seen.phase = u, u.Phase
	}
	if g.selfManaged != nil && seen.direct() {
		seen.surge = w.followBatch(g, seen)
		g.sent.add(w.now(), sizeCall{changed(r), r.From})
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

// looking are the states of an execution that only asks whether a node or a twin still has to stay.
var looking = []string{"", "Plan", "What next?", "Inspect", "Let AWS settle", "Wait for EKS", "Wait for new nodes", "Done"}

func (w *witness) stepped(s states.Step) {
	if s.Kind == states.ExecutionEnded && s.Execution.Status == states.Aborted {
		w.struck.add(w.now(), true)
	}
	if g := w.named(groupOf(s.Execution)); g == nil || !w.pinned(g) && !w.crowded(g) || !slices.Contains(looking, s.Execution.State) {
		w.stirredAt = w.now()
	}
}

func (w *witness) published(e events.Envelope) {
	var detail struct{ ID, Name, Group, Message string }
	switch {
	case e.Source == "aws.ssm" && json.Unmarshal(e.Detail, &detail) == nil:
		p, _ := w.SSM.Get(detail.Name)
		w.parameters[detail.Name] = append(w.parameters[detail.Name], change[string]{w.now(), bare(p.Value)})
		w.stirredAt = w.now()
	case e.Source == "nodetend" && json.Unmarshal(e.Detail, &detail) == nil:
		if e.DetailType == "Setting Rejected" {
			w.rejections.add(w.now(), detail.Message)
		}
		if g := w.named(detail.Group); g != nil {
			w.noticed(g, notice{id: detail.ID, kind: e.DetailType, message: detail.Message})
		}
	}
}

func (w *witness) called(x wire.Exchange) {
	// An outage of the hub excuses no delay of a site's own work.
	if x.Injected && !x.Call.Unreachable || x.Crashed {
		w.struck.add(w.now(), true)
	}
	w.calledHub(x)
	if x.Caller.Outsider() || x.Injected {
		return
	}
	switch in := x.Call.Input.(type) {
	case *autoscaling.Write:
		if in.Source != nil && x.Err == nil {
			w.pointed(w.ofASG(w.AutoScaling.Group(in.Group)))
		}
	case *kubernetes.Request:
		w.calledCluster(in)
	case *eks.Request:
		w.calledEKS(x, in)
	}
}

func (w *witness) calledEKS(x wire.Exchange, in *eks.Request) {
	ng := w.EKS.Nodegroup(in.Cluster, in.Nodegroup)
	if ng == nil {
		return
	}
	switch g, updates := w.of(ng), ng.Updates(); {
	case x.Err != nil && x.Call.Action == "eks:UpdateNodegroupVersion":
		absent := strings.Contains(x.Err.Message, in.Version.Release+" is invalid")
		g.refused.add(w.now(), refusal{in.Version.Release, in.Version.Kubernetes, absent})
	case x.Err == nil && in.Config.Sizes != (autoscaling.Edit{}) && updates[len(updates)-1].StartedAt.Equal(w.now()):
		g.sent.add(w.now(), sizeCall{in.Config.Sizes, ng.ASG.Sizes()})
	}
}

// absent reports whether the group was being deleted or made again at some time in a period.
func (g *group) absent(from, to time.Time) bool {
	return g.status.ever(from, to, func(s eks.Status) bool { return s == eks.Deleting || s == eks.Deleted || s == eks.Creating })
}

func groupOf(e states.Execution) string {
	var input struct{ Group string }
	_ = json.Unmarshal([]byte(e.Input), &input) // an input of another shape is no group's
	return input.Group
}
