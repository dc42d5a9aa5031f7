package world

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/nodetend/nodetend/internal/sim/autoscaling"
	"github.com/nodetend/nodetend/internal/sim/ec2"
	"github.com/nodetend/nodetend/internal/sim/eks"
	"github.com/nodetend/nodetend/internal/sim/invariant"
	"github.com/nodetend/nodetend/internal/sim/kubernetes"
	"github.com/nodetend/nodetend/internal/sim/report"
	"github.com/nodetend/nodetend/internal/sim/scenario"
)

// This file ties the clusters to the instances: nodes follow them, and EKS drains them.

// forceAfter is how long the deletion of a node group waits for its pods.
const forceAfter = 5 * time.Minute

// workload is the record of one of the scenario's workloads.
type workload struct {
	*kubernetes.Workload
	readyLog  report.Series
	moves     int
	evictions []invariant.Move
}

func (w *World) clusterOf(g *group) *kubernetes.Cluster {
	name, _ := scenario.Split(g.name)
	return w.Kubernetes.Cluster(name)
}

var effects = map[string]corev1.TaintEffect{
	"NO_SCHEDULE":        corev1.TaintEffectNoSchedule,
	"NO_EXECUTE":         corev1.TaintEffectNoExecute,
	"PREFER_NO_SCHEDULE": corev1.TaintEffectPreferNoSchedule,
}

// architectures gives Kubernetes's name for each of EC2's.
var architectures = map[string]string{ec2.ARM: "arm64"}

func taints(t eks.Traits) []corev1.Taint {
	var all []corev1.Taint
	for _, taint := range t.Taints {
		all = append(all, corev1.Taint{Key: taint.Key, Value: taint.Value, Effect: effects[taint.Effect]})
	}
	return all
}

// seedWorkloads starts the pods. Each tolerates the taints of its own group.
func (w *World) seedWorkloads() error {
	if len(w.scenario.Workloads) > 0 {
		w.EKS.Drain, w.AutoScaling.TerminateHook = w.drainForUpdate, w.drainForDeletion
	}
	for name, from := range w.scenario.Workloads.All() {
		g, cpu, memory := w.fleet.byName[from.Group], resource.MustParse(string(from.CPU)), resource.MustParse(string(from.Memory))
		home, _ := w.scenario.Groups.Get(from.Group)
		home.Taints = slices.Concat(home.Taints, from.Tolerates)
		load := &workload{Workload: &kubernetes.Workload{
			Name: name, Pool: g.name, Controller: from.Controller, Replicas: from.Replicas,
			Requests:     kubernetes.Resources{MilliCPU: cpu.MilliValue(), MemoryMiB: memory.Value() >> 20},
			NodeSelector: texts(from.NodeSelector), Tolerates: taints(traits(home)), ToleratesAll: from.ToleratesAll,
			Annotations: marks(from), Startup: time.Duration(from.Startup), Grace: time.Duration(from.Grace),
		}}
		for _, budget := range []*int{from.Budget, from.SecondBudget} {
			if budget != nil {
				load.Budgets = append(load.Budgets, *budget)
			}
		}
		if from.LoadBalancer != nil {
			load.LoadBalancer = &kubernetes.LoadBalancer{Deregistration: time.Duration(*from.LoadBalancer)}
		}
		if from.EndsAt != nil {
			w.Engine.At(w.scenario.Start.Add(time.Duration(*from.EndsAt)), func() { w.complete(g, load) })
		}
		w.fleet.workloads[name], g.workloads = load, append(g.workloads, load)
		w.clusterOf(g).OnPods, w.clusterOf(g).OnEviction = w.podsChanged, w.podEvicted
		if err := w.clusterOf(g).Seed(load.Workload); err != nil {
			return w.scenario.Errorf("workloads."+name, "expected pods that fit: %v", err)
		}
	}
	return nil
}

func marks(from scenario.Workload) map[string]string {
	all := map[string]string{}
	if !from.SafeToEvict {
		all[kubernetes.SafeToEvict] = "false"
	}
	if from.DoNotDisrupt {
		all[kubernetes.DoNotDisrupt] = "true"
	}
	return all
}

// complete ends a workload's pods, which is no move of theirs.
func (w *World) complete(g *group, load *workload) {
	w.note(report.Progress, "Kubernetes", g, "the pods of %s have done their work", load.Name)
	moves := load.moves
	load.Complete()
	load.moves = moves
}

func (w *World) podsChanged(load *kubernetes.Workload) {
	record := w.fleet.workloads[load.Name]
	// The log keeps one count for each instant, so it would hide a pod that goes as another becomes Ready.
	record.moves += max(record.readyLog.At(w.now())-load.Ready(), 0)
	record.readyLog.Record(w.now(), load.Ready())
	w.noticePodsMoved(w.fleet.byName[load.Pool])
	w.noticePodsBack(w.fleet.byName[load.Pool])
}

// followInstance gives an instance in service its node. A scale-in takes the pods at once, whatever their budgets.
func (w *World) followInstance(g *group, i *autoscaling.Instance) {
	node := g.nodes[i]
	switch {
	case i.State == autoscaling.InService:
		if u := g.updating(); u != nil && u.Nodegroup.ASG == i.Group && !u.Nodegroup.Admit(i) {
			return
		}
		g.nodes[i] = newNode(g, i)
		w.clusterOf(g).Join(g.nodes[i])
		w.markNewNode(g, i)
	case node == nil:
	case i.State == autoscaling.Terminated:
		node.Leave()
		delete(g.nodes, i)
	case i.State != autoscaling.TerminatingWait || !w.deleting(i.Group):
		w.stopNode(g, i)
	}
}

func (w *World) stopNode(g *group, i *autoscaling.Instance) {
	marked := g.nodes[i].Marked()
	broken := g.nodes[i].Stop()
	for _, load := range broken {
		w.note(report.Trouble, "Kubernetes", g, "a node goes with its pods, which breaks the budget of %s", load.Name)
	}
	if len(marked)+len(broken) == 0 || !g.removedByUs(i) || !w.guarded(g) || w.sleeps(g, i.Group) {
		return
	}
	w.recordMarked(g, marked...)
	for _, load := range broken {
		g.removals.Breaches = append(g.removals.Breaches, invariant.Breach{At: time.Duration(w.now()), Workload: load.Name})
	}
}

// sleeps reports whether a group that has a schedule is going to zero and leaves its cluster no node, so that nothing could meet a budget.
func (w *World) sleeps(g *group, asg *autoscaling.Group) bool {
	scheduled := w.setting(g.name, "schedule")+w.setting(g.name, "override") != ""
	toZero := asg.Sizes().Desired == 0 && (!g.paired() || g.desired() == 0)
	return scheduled && toZero && !w.clusterOf(g).SchedulableBeside(slices.Collect(maps.Values(g.nodes)))
}

func newNode(g *group, i *autoscaling.Instance) *kubernetes.Node {
	size, _ := ec2.FindInstanceType(i.Template.InstanceType)
	labels := map[string]string{corev1.LabelTopologyZone: i.Zone, corev1.LabelInstanceTypeStable: i.Template.InstanceType}
	labels[corev1.LabelArchStable] = cmp.Or(architectures[size.Architecture], "amd64")
	name, managed := i.Group.Tags["eks:nodegroup-name"]
	if managed {
		labels["eks.amazonaws.com/nodegroup"] = name
	} else {
		name = i.Group.Name
	}
	maps.Copy(labels, g.traits[name].Labels)
	return &kubernetes.Node{
		Name: i.NodeName(), ProviderID: "aws:///" + i.Zone + "/" + i.ID, Pool: g.name, Labels: labels, Taints: taints(g.traits[name]),
		Allocatable: kubernetes.Resources{MilliCPU: int64(size.VCPUs) * 1000, MemoryMiB: int64(size.MemoryMiB)},
	}
}

func (w *World) deleting(asg *autoscaling.Group) bool {
	ng := w.EKS.Owner(asg)
	return ng != nil && !standing(ng)
}

// removedByUs leaves out what EKS does in the course of a version update, whoever began it, and what it does unasked or too late.
func (g *group) removedByUs(i *autoscaling.Instance) bool {
	by := i.RemovedBy
	return !by.Caller.Outsider() && !by.Unasked && !by.Overtaken && (by.Party == autoscaling.Client || g.updating() == nil)
}

// inFlight is how long a call that was decided on before a parameter changed may take to land.
const inFlight = time.Minute

func (w *World) draining(g *group) bool {
	value, written := w.lookUp(g.name, "drain")
	return slices.Contains([]string{"on", "true", "yes"}, strings.ToLower(value)) && w.Engine.Now().Sub(written) > inFlight
}

func (w *World) drainForUpdate(u *eks.Update, i *autoscaling.Instance, done func()) {
	if node := w.fleet.ofASG(i.Group).nodes[i]; node != nil {
		node.Drain(func() bool { return u.Status == eks.InProgress }, done)
	} else {
		done()
	}
}

func (w *World) drainForDeletion(i *autoscaling.Instance, done func()) {
	node := w.fleet.ofASG(i.Group).nodes[i]
	if node == nil || !w.deleting(i.Group) {
		done()
		return
	}
	node.Drain(func() bool { return i.State == autoscaling.TerminatingWait }, done)
	w.Engine.After(forceAfter, done)
}

// cordonForUpdate keeps pods off the old nodes during the upgrade phase, and lifts that from those which outlive the update.
func (g *group) cordonForUpdate(u *eks.Update, phase eks.Phase) {
	for _, i := range u.Nodegroup.ASG.Instances() {
		switch node := g.nodes[i]; {
		case node == nil || !i.Live():
		case phase == eks.Upgrade && u.Old(i):
			node.Cordon(kubernetes.EKS)
		case phase == eks.End && node.CordonedBy == kubernetes.EKS:
			node.Uncordon()
		}
	}
}

// markNewNode keeps Cluster Autoscaler from removing a node that an update has brought, as EKS likely does:
// https://github.com/aws/containers-roadmap/issues/916
func (w *World) markNewNode(g *group, i *autoscaling.Instance) {
	if u := g.updating(); w.scenario.EKS.MarksNewNodes && u != nil && u.Nodegroup.ASG == i.Group && !u.Old(i) {
		g.nodes[i].DisableScaleDown(kubernetes.EKS)
	}
}

func (g *group) unmarkNewNodes(u *eks.Update) {
	for _, i := range u.Nodegroup.ASG.Instances() {
		if node := g.nodes[i]; node != nil {
			node.EnableScaleDown(kubernetes.EKS)
		}
	}
}

// oldest returns up to n of the nodes in service.
func (g *group) oldest(h *half, n int) []*kubernetes.Node {
	var nodes []*kubernetes.Node
	for _, i := range g.asgOf(h).Instances() {
		if i.State == autoscaling.InService && g.nodes[i] != nil && len(nodes) < n {
			nodes = append(nodes, g.nodes[i])
		}
	}
	return nodes
}

// cordoned counts the nodes in service that any of the parties has cordoned.
func (g *group) cordoned(by ...kubernetes.Party) int {
	count := 0
	for i, node := range g.nodes {
		if i.Live() && slices.Contains(by, node.CordonedBy) {
			count++
		}
	}
	return count
}

// tally is a line of the timeline that grows with each like call.
type tally struct {
	verb          string
	moment, count int
}

// calledCluster tells of nodetend's calls to Kubernetes, a run of like ones to a line.
func (w *World) calledCluster(in *kubernetes.Request) {
	var verb, noun string
	switch {
	case in.Node == nil:
		return
	case in.Cordoned:
		verb, noun = "cordons", "node"
	case in.Uncordoned:
		verb, noun = "uncordons", "node"
	case in.Evicted:
		verb, noun = "evicts", "pod"
	default:
		return
	}
	g := w.fleet.byName[in.Node.Pool]
	if in.Uncordoned && in.WasCordonedBy != kubernetes.Client {
		g.removals.Lifted = append(g.removals.Lifted, time.Duration(w.now()))
	}
	if g.tally.verb != verb {
		g.tally = tally{verb: verb, moment: len(w.company.moments)}
		m := w.note(report.Call, "nodetend", g, "%s", verb)
		m.Why, m.Routine, g.why = g.why, true, ""
	}
	g.tally.count++
	m := &w.company.moments[g.tally.moment]
	m.What = verb + " " + report.Count(g.tally.count, noun)
	if took := time.Duration(w.now() - m.At).Round(time.Second); took >= 5*time.Second {
		m.What += " over " + scenario.Duration(took).String()
	}
}
