package drain

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/nodetend/nodetend/internal/cloud/kube"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// inspector adds up a cluster's pods as they go by, and keeps none of them.
type inspector struct {
	scope
	nodes   []kube.Node
	budgets kube.Budgets

	room        *room
	workloads   *workloads
	budgetTimes budgetTimes
	listed      map[string]*group.NodeFacts // by node
	ruledOut    map[string][]string         // by placement
	obstacles   findings
	holding     findings
	short       findings
}

func newInspector(s scope, nodes []kube.Node, budgets kube.Budgets) *inspector {
	in := &inspector{
		scope: s, nodes: nodes, budgets: budgets, room: newRoom(s, nodes), workloads: newWorkloads(s), budgetTimes: budgetTimes{},
		listed: map[string]*group.NodeFacts{}, ruledOut: map[string][]string{},
	}
	for _, node := range nodes {
		if !s.lists(node) {
			continue
		}
		in.listed[node.Name] = &group.NodeFacts{Instance: node.Instance, Ready: node.Ready, ScaleDownDisabled: node.ScaleDownDisabled}
	}
	return in
}

func (in *inspector) add(pod kube.Pod) {
	in.room.add(pod)
	in.workloads.add(pod)
	if in.listed[pod.Node] != nil && !pod.Stays {
		in.addHolding(pod)
	}
	if pod.Stays || pod.Terminating() {
		return
	}
	facts, over := in.listed[pod.Node], in.budgets.Over(pod)
	for _, budget := range over {
		in.budgetTimes.add(budget, pod, facts != nil)
	}
	if facts == nil {
		return
	}
	in.workloads.moves(pod, len(over) > 0)
	facts.Moving = facts.Moving.Plus(pod.Requests)
	if labels := in.rulingOut(pod); len(labels) > 0 {
		text := "the new nodes get another " + phrase.List(labels) + " label, which a node selector or affinity rules out"
		in.obstacles.add(lasting, text, pod.ID)
	}
	if pinned := in.pinned(pod); facts.Held == "" && pinned != "" {
		const longest = 72 // there may be one for each of group.MostInspected nodes
		facts.Held = fmt.Sprintf("pod %s %s", clip(pod.ID.String(), longest), pinned)
	}
	for _, budget := range over {
		if budget.Never != "" {
			in.obstacles.add(lasting, neverAllows(budget), pod.ID)
		}
	}
	if len(over) > 1 {
		in.obstacles.add(lasting, overlap(over), pod.ID)
	}
}

// addHolding notes why a drain by EKS would not get a pod off its node now.
func (in *inspector) addHolding(pod kube.Pod) {
	switch over := in.budgets.Over(pod); {
	case pod.Terminating():
		in.holding.add(passing, stillTerminating, pod.ID)
	case len(over) == 1 && over[0].Never == "" && over[0].Allowed == 0 && !pod.Pending && (pod.Ready || !over[0].FreesUnready):
		in.holding.add(holding, "budget "+over[0].Name+" allows no eviction until more of its pods are Ready", pod.ID)
	case !pod.Bare && pod.Placement.ToleratesCordon():
		in.holding.add(holding, "a pod that tolerates the cordon can come back to its node", pod.ID)
	}
}

// rulingOut names the labels for which a pod that suits its node would suit neither that node's successor nor any other.
func (in *inspector) rulingOut(pod kube.Pod) []string {
	newLabels := in.order.NewLabels
	if len(newLabels) == 0 {
		return nil
	}
	key := pod.Placement.Key()
	if labels, known := in.ruledOut[key]; known {
		return labels
	}
	in.ruledOut[key] = nil
	own := in.nodes[slices.IndexFunc(in.nodes, func(n kube.Node) bool { return n.Name == pod.Node })]
	own.Taints = nil // Only the labels change, and a cordon is a taint.
	others := slices.DeleteFunc(slices.Clone(in.nodes), in.lists)
	if !pod.Placement.Accepts(own) || slices.ContainsFunc(append(others, successors(own, newLabels)...), pod.Placement.Accepts) {
		return nil
	}
	all := slices.Sorted(maps.Keys(newLabels))
	labels := slices.DeleteFunc(slices.Clone(all), func(label string) bool {
		return slices.ContainsFunc(successors(own, map[string][]string{label: newLabels[label]}), pod.Placement.Accepts)
	})
	if len(labels) == 0 {
		labels = all // An affinity with several terms may be ruled out only by the labels together.
	}
	in.ruledOut[key] = labels
	return labels
}

func (in *inspector) inspection() group.Inspection {
	in.obstacles.merge(in.short)
	found := group.Inspection{
		Obstacles: in.obstacles.sentences(), Cordoned: in.cordoned(in.nodes), NoRoom: in.room.shortage(),
		Workloads: in.workloads.moving(), Holding: in.holding.sentences(), Short: in.short.sentences(),
		Slowest: in.budgetTimes.slowest(), Unbudgeted: in.workloads.unbudgeted(),
	}
	for _, node := range in.nodes {
		if facts := in.listed[node.Name]; facts != nil {
			found.Nodes = append(found.Nodes, *facts)
		}
	}
	slices.SortFunc(found.Nodes, func(a, b group.NodeFacts) int { return cmp.Compare(a.Instance, b.Instance) })
	return found
}
