package drain

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/nodetend/nodetend/internal/cloud/kube"
	"github.com/nodetend/nodetend/internal/model/group"
)

// requests are what one pod or several ask of a node.
type requests struct {
	group.Resources
	devices kube.Devices
}

func (r requests) plus(other requests) requests {
	sum := requests{r.Plus(other.Resources), r.devices}
	if len(other.devices) > 0 {
		sum.devices = maps.Clone(other.devices)
		for name, amount := range r.devices {
			sum.devices[name] += amount
		}
	}
	return sum
}

// origin is why a pod needs a node.
type origin int

const (
	unscheduled origin = iota
	otherDrain
	thisDrain
)

// demand is a number of like pods that need a node. Only the first one's name is kept.
type demand struct {
	requests
	origin    origin
	first     kube.PodID
	placement kube.Placement
	count     int
	// nodes are those that remain and that the placement accepts.
	nodes []*kube.Node
}

// room tries the pods that must move on the nodes that remain. It knows nothing of pod affinity, topology spread, ports or volumes.
type room struct {
	scope
	nodes   []kube.Node
	origins map[string]origin   // by node, for those whose pods need another
	used    map[string]requests // by node
	demands map[string]*demand
}

func newRoom(s scope, nodes []kube.Node) *room {
	r := &room{
		scope: s, nodes: nodes, origins: map[string]origin{"": unscheduled}, used: map[string]requests{}, demands: map[string]*demand{},
	}
	for _, node := range nodes {
		if s.lists(node) {
			r.origins[node.Name] = thisDrain
		} else if s.drainedForOthers(node) {
			r.origins[node.Name] = otherDrain
		}
	}
	return r
}

func (r *room) add(pod kube.Pod) {
	asked := requests{pod.Requests, pod.Devices}
	r.used[pod.Node] = r.used[pod.Node].plus(asked)
	from, moves := r.origins[pod.Node]
	if !r.checksRoom() || !moves {
		return
	}
	// A terminating pod's successor is counted in its place, if it has been made.
	hasSuccessor := pod.Terminating() && !pod.Controller.ReplacesLate()
	replaced := !pod.Stays && !pod.Bare && !hasSuccessor
	if !replaced && from != unscheduled {
		return
	}
	key := fmt.Sprint(from, pod.Requests, pod.Devices, pod.Placement.Key())
	if r.demands[key] == nil {
		r.demands[key] = &demand{requests: asked, origin: from, first: pod.ID, placement: pod.Placement}
	}
	r.demands[key].count++
}

// shortage names a pod that the drain would leave with no node, or is "".
func (r *room) shortage() string {
	used := maps.Clone(r.used)
	for _, d := range r.inOrder() {
		switch {
		case d.place(used):
		case d.origin == thisDrain:
			return fmt.Sprintf("no remaining node has room for pod %v (%s)", d.first, d.size())
		case d.origin == otherDrain && slices.ContainsFunc(r.nodes, func(n kube.Node) bool { return r.couldUse(d, n) }):
			return fmt.Sprintf("no remaining node has room for pod %v (%s), which another group's drain is moving", d.first, d.size())
		}
	}
	return ""
}

// open returns the node as it would be without our cordon, and whether the scheduler would then use it.
func (r *room) open(node kube.Node) (kube.Node, bool) {
	if r.marked(node) {
		node = node.Uncordoned()
	}
	return node, node.Ready && !node.Cordoned && !node.Leaving && !slices.Contains(r.leaving, node.Instance)
}

// couldUse reports whether the node is one of those to be drained, and would otherwise take such a pod.
func (r *room) couldUse(d *demand, node kube.Node) bool {
	node, open := r.open(node)
	return open && r.lists(node) && d.placement.Accepts(node) && d.fits(&node, r.used[node.Name])
}

// inOrder gives each demand its nodes. Others' pods come before ours, then the largest, and then those with the least choice.
func (r *room) inOrder() []*demand {
	var remaining []*kube.Node
	for _, node := range r.nodes {
		if node, open := r.open(node); open && !r.lists(node) {
			remaining = append(remaining, &node)
		}
	}
	demands, accepted := slices.Collect(maps.Values(r.demands)), map[string][]*kube.Node{}
	for _, d := range demands {
		key := d.placement.Key()
		if _, known := accepted[key]; !known {
			accepted[key] = slices.DeleteFunc(slices.Clone(remaining), func(n *kube.Node) bool { return !d.placement.Accepts(*n) })
		}
		d.nodes = accepted[key]
	}
	slices.SortFunc(demands, func(a, b *demand) int {
		return cmp.Or(
			cmp.Compare(max(a.origin, otherDrain), max(b.origin, otherDrain)),
			cmp.Compare(len(b.devices), len(a.devices)), cmp.Compare(b.MilliCPU, a.MilliCPU), cmp.Compare(b.MemoryMiB, a.MemoryMiB),
			cmp.Compare(len(a.nodes), len(b.nodes)), cmp.Compare(a.first.String(), b.first.String()),
		)
	})
	return demands
}

// place reports whether all the pods found a node. Each takes the emptiest, as the scheduler has it by default,
// since a tighter packing would promise room that the scheduler will not find.
func (d *demand) place(used map[string]requests) bool {
	for range d.count {
		var best *kube.Node
		var lowest float64
		for _, node := range d.nodes {
			taken := used[node.Name]
			if load := loadOf(node, taken); (best == nil || load < lowest) && d.fits(node, taken) {
				best, lowest = node, load
			}
		}
		if best == nil {
			return false
		}
		used[best.Name] = used[best.Name].plus(d.requests)
	}
	return true
}

func loadOf(node *kube.Node, used requests) float64 {
	all := node.Allocatable
	return float64(used.MilliCPU)/float64(max(1, all.MilliCPU)) + float64(used.MemoryMiB)/float64(max(1, all.MemoryMiB))
}

func (d *demand) fits(node *kube.Node, used requests) bool {
	for name, amount := range d.devices {
		if used.devices[name]+amount > node.Devices[name] {
			return false
		}
	}
	return node.Allocatable.Holds(used.Plus(d.Resources))
}

func (d *demand) size() string {
	devices := ""
	for _, name := range slices.Sorted(maps.Keys(d.devices)) {
		devices += fmt.Sprintf("%d %s, ", d.devices[name], name)
	}
	return fmt.Sprintf("%s%dm of CPU and %d MiB", devices, d.MilliCPU, d.MemoryMiB)
}
