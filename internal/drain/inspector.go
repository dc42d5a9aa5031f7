package drain

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/cloud/kube"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// inspector adds up a cluster's pods as they go by. Only a check for room keeps any.
type inspector struct {
	scope
	nodes   []kube.Node
	budgets kube.Budgets

	room        *room
	workloads   *workloads
	budgetTimes budgetTimes
	listed      map[string]*group.NodeFacts // by node
	ruledOut    map[string]string           // by placement
	obstacles   findings
	harms       findings
	holding     findings
	short       findings
	noRoom      string
	stuck       []string
}

func newInspector(s scope, nodes []kube.Node, budgets kube.Budgets) *inspector {
	in := &inspector{
		scope: s, nodes: nodes, budgets: budgets, room: newRoom(s, nodes, budgets), workloads: newWorkloads(s),
		budgetTimes: budgetTimes{}, listed: map[string]*group.NodeFacts{}, ruledOut: map[string]string{},
	}
	for _, node := range nodes {
		if !s.lists(node) {
			continue
		}
		in.listed[node.Name] = &group.NodeFacts{
			Instance: node.Instance, Ready: node.Ready, Cordoned: node.Cordoned && !s.marked(node), ScaleDownDisabled: node.ScaleDownDisabled,
		}
	}
	return in
}

func (in *inspector) add(pod kube.Pod) {
	in.room.add(pod)
	in.workloads.add(pod)
	if in.listed[pod.Node] != nil && !pod.Stays {
		in.addHolding(pod)
	}
	if pod.Stays || pod.Terminating() || in.awaits(pod) {
		return
	}
	facts, over := in.listed[pod.Node], in.budgets.Over(pod)
	for _, budget := range over {
		in.budgetTimes.add(budget, pod, facts != nil, in.anyway(pod))
	}
	if facts == nil {
		return
	}
	in.workloads.moves(pod, len(over) > 0)
	facts.Moving = facts.Moving.Plus(pod.Requests)
	if why := in.rulingOut(pod); why != "" {
		in.obstacles.add(lasting, why, pod.ID)
	}
	facts.Cost = max(facts.Cost, costOf(pod, over))
	if pinned := in.pinned(pod); facts.Held == "" && pinned != "" {
		const longest = 52 // there may be one for each of group.MostInspected nodes
		facts.Held = fmt.Sprintf("pod %s %s", clip(pod.ID.String(), longest), pinned)
	}
	in.addObstacles(pod, over)
}

func costOf(pod kube.Pod, over []*kube.Budget) group.Cost {
	switch {
	case len(over) > 1, len(over) == 1 && over[0].Never != "" && !over[0].Owned, crashLoops(pod, over):
		return group.Refusal
	case len(over) == 1 && over[0].Never != "":
		return group.Outage
	case len(over) == 1 && over[0].Allowed == 0 && pod.Ready:
		return group.Waits
	case pod.Safe, pod.Placeholder:
		return group.Harmless
	case pod.Finishes:
		return group.LosesRun
	case pod.LosesData:
		return group.LosesData
	}
	return group.Harmless
}

// crashLoops reports whether a pod can't be evicted because neither it nor any other under its budget is healthy.
func crashLoops(pod kube.Pod, over []*kube.Budget) bool {
	return len(over) == 1 && over[0].NoneHealthy && !pod.Ready && !pod.Pending
}

// addObstacles notes why an update should not start with a pod on its nodes.
func (in *inspector) addObstacles(pod kube.Pod, over []*kube.Budget) {
	switch {
	case len(over) > 1:
		in.obstacles.add(lasting, overlap(over), pod.ID)
	case in.anyway(pod):
		return
	case len(over) == 1 && over[0].Never != "" && !over[0].Owned:
		in.obstacles.add(lasting, neverAllows(over[0]), pod.ID)
	case crashLoops(pod, over):
		text := "budget " + over[0].Name + " has no healthy pod, and lets no other go unless its unhealthyPodEvictionPolicy is AlwaysAllow"
		in.obstacles.add(lasting, text, pod.ID)
	}
	comesBack := !pod.Bare && !pod.Finishes && pod.Mark != kube.OnCompletion
	if pod.Mark != "" && !comesBack && !in.anyway(pod) {
		in.harms.add(holding, "EKS would end a pod that is marked "+string(pod.Mark)+" and would not come back", pod.ID)
	}
}

// checkRoom comes after the last pod. If the order's nodes can't go, it looks for others.
func (in *inspector) checkRoom(now func() time.Time) {
	if !in.checksRoom() {
		return
	}
	chosen := in.order.Instances
	p := in.room.arrange(chosen, false)
	if in.order.MayStrand {
		in.workloads.strand(p)
	}
	if p.blocker == nil {
		return
	}
	in.noRoom = in.room.shortage(chosen, p)
	unranked := slices.DeleteFunc(slices.Clone(chosen), func(id string) bool { return slices.Contains(in.order.Alternatives, id) })
	fits := func(instances []string) bool { return in.room.arrange(instances, false).blocker == nil }
	in.stuck = stuck(append(unranked, in.order.Alternatives...), len(chosen), fits, now)
}

// addHolding notes why a drain by EKS would not get a pod off its node now.
func (in *inspector) addHolding(pod kube.Pod) {
	switch over := in.budgets.Over(pod); {
	case pod.Terminating():
		in.holding.add(passing, stillTerminating, pod.ID)
	case len(over) == 1 && over[0].Never != "" && (over[0].Owned || in.anyway(pod)):
		in.holding.add(holding, neverAllows(over[0]), pod.ID)
	case len(over) == 1 && over[0].Never == "" && over[0].Allowed == 0 && !pod.Pending && (pod.Ready || !over[0].FreesUnready):
		in.holding.add(holding, "budget "+over[0].Name+" allows no eviction until more of its pods are Ready", pod.ID)
	case !pod.Bare && pod.Placement.ToleratesCordon():
		in.holding.add(holding, "a pod that tolerates the cordon can come back to its node", pod.ID)
	}
}

// rulingOut says why a pod that suits its node would suit neither that node's successor nor any other, or "".
func (in *inspector) rulingOut(pod kube.Pod) string {
	if len(in.order.NewLabels)+len(in.order.NewTaints) == 0 {
		return ""
	}
	key := pod.Placement.Key()
	if _, known := in.ruledOut[key]; !known {
		in.ruledOut[key] = in.misfit(pod)
	}
	return in.ruledOut[key]
}

func (in *inspector) misfit(pod kube.Pod) string {
	own := in.nodes[slices.IndexFunc(in.nodes, func(n kube.Node) bool { return n.Name == pod.Node })]
	own.Taints = nil // A cordon is a taint too.
	suits := func(labels map[string][]string, taints ...group.Taint) bool {
		return slices.ContainsFunc(successors(own, labels, taints), pod.Placement.Accepts)
	}
	newLabels, others := in.order.NewLabels, slices.DeleteFunc(slices.Clone(in.nodes), in.lists)
	if !pod.Placement.Accepts(own) || suits(newLabels, in.order.NewTaints...) || slices.ContainsFunc(others, pod.Placement.Accepts) {
		return ""
	}
	for _, taint := range in.order.NewTaints {
		if !suits(nil, taint) {
			return "the new nodes get the taint " + taint.Key + ", for which a toleration is missing"
		}
	}
	all := slices.Sorted(maps.Keys(newLabels))
	labels := slices.DeleteFunc(slices.Clone(all), func(label string) bool { return suits(map[string][]string{label: newLabels[label]}) })
	if len(labels) == 0 {
		labels = all // An affinity with several terms may be ruled out only by the labels together.
	}
	return "the new nodes get another " + phrase.List(labels) + " label, which a node selector or affinity rules out"
}

func (in *inspector) inspection() group.Inspection {
	in.obstacles.merge(in.short)
	in.budgetTimes.tooSlow(&in.harms)
	for _, node := range in.workloads.lastPods() {
		in.listed[node].Cost = max(in.listed[node].Cost, group.Outage)
	}
	found := group.Inspection{
		Obstacles: in.obstacles.sentences(), Harms: in.harms.sentences(), Cordoned: in.cordoned(in.nodes), NoRoom: in.noRoom, Stuck: in.stuck,
		Workloads: in.workloads.moving(), Holding: in.holding.sentences(), Short: in.short.sentences(),
		Slowest: in.budgetTimes.slowest(), Unbudgeted: in.workloads.unbudgeted(), Narrowest: in.workloads.narrowest(),
		Footprint: in.footprint(),
	}
	for _, node := range in.nodes {
		if facts := in.listed[node.Name]; facts != nil {
			found.Nodes = append(found.Nodes, *facts)
		}
	}
	slices.SortFunc(found.Nodes, func(a, b group.NodeFacts) int { return cmp.Compare(a.Instance, b.Instance) })
	return found
}
