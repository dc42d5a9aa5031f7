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

func idOf(namespace string, kind group.WorkloadType, owner kube.Controller) group.WorkloadID {
	return group.WorkloadID{Namespace: namespace, Hash: group.ShortHash(owner.Kind, owner.Name), Type: kind}
}

func nameOf(namespace string, owner kube.Controller) string {
	return owner.Kind + " " + namespace + "/" + owner.Name
}

// workload counts the pods of one workload in the whole cluster.
type workload struct {
	id   group.WorkloadID
	name string
	// owner has only a type if no pod is left.
	owner kube.Workload
	// present leaves out terminating pods, which have or will have a successor.
	present, ready, terminating int

	followed bool
	// expected is the Ready count that the order gives, or what the owner wants if that has been read and is less.
	expected int
	// failure is why the owner can't create pods, and unreadable is why the owner could not be read.
	failure, unreadable string
	// short is set if the owner has been read, and wants more pods than exist.
	short bool
	// notReady names the pods of a followed workload that are not Ready.
	notReady findings

	// disturbed is set if a pod is terminating, or is new since the batch began and not yet Ready.
	disturbed bool
	// starting is set if a pod is too young to be given up as one that will never be Ready.
	starting bool
	// onNodes is set if a pod is on the order's nodes, and unbudgeted if one there has no budget.
	onNodes, unbudgeted bool
	// readyOn counts the Ready pods on each of the order's nodes.
	readyOn map[string]int
	// taken counts the Ready pods that this round has evicted.
	taken int
}

// workloads adds pods up by their workloads.
type workloads struct {
	scope
	all map[group.WorkloadID]*workload
	// byController saves hashing a name for each pod.
	byController map[podSource][]*workload
}

type podSource struct {
	namespace  string
	controller kube.Controller
	workload   kube.Workload
}

func newWorkloads(s scope) *workloads {
	ws := &workloads{scope: s, all: map[group.WorkloadID]*workload{}, byController: map[podSource][]*workload{}}
	for _, w := range s.order.Workloads {
		ws.all[w.WorkloadID] = &workload{
			id: w.WorkloadID, name: w.String(), owner: kube.Workload{Type: w.Type}, followed: true, expected: w.Ready,
		}
	}
	return ws
}

func namespacesOf(workloads []group.Workload) map[string]bool {
	namespaces := map[string]bool{}
	for _, w := range workloads {
		namespaces[w.Namespace] = true
	}
	return namespaces
}

// of gives a pod's workload. Its controller comes second, if the order follows that as an untyped workload.
func (ws *workloads) of(pod kube.Pod) []*workload {
	namespace := pod.ID.Namespace
	source := podSource{namespace, pod.Controller, pod.Workload}
	if found, known := ws.byController[source]; known {
		return found
	}
	id := idOf(namespace, pod.Workload.Type, pod.Workload.Controller)
	w := cmp.Or(ws.all[id], &workload{id: id})
	w.name, w.owner = nameOf(namespace, pod.Workload.Controller), pod.Workload
	ws.all[id], ws.byController[source] = w, []*workload{w}

	if untyped := ws.all[idOf(namespace, group.Untyped, pod.Controller)]; untyped != nil {
		untyped.name, untyped.owner = nameOf(namespace, pod.Controller), pod.Workload
		ws.byController[source] = []*workload{w, untyped}
	}
	return ws.byController[source]
}

// replaced reports whether a drain expects a pod to have a successor.
func replaced(pod kube.Pod) bool { return !pod.Stays && !pod.Bare && !pod.Placeholder }

func (ws *workloads) add(pod kube.Pod) {
	if !replaced(pod) {
		return
	}
	for _, w := range ws.of(pod) {
		w.add(pod, ws.sinceBatchBegan(pod.Created))
	}
}

func (w *workload) add(pod kube.Pod, isNew bool) {
	if pod.Terminating() {
		w.terminating++
	} else {
		w.present++
	}
	if pod.Ready && !pod.Terminating() {
		w.ready++
		return
	}
	w.disturbed = w.disturbed || pod.Terminating() || isNew
	switch {
	case !w.followed:
	case pod.Terminating():
		w.notReady.add(passing, "waiting for a terminating pod's successor", pod.ID)
	case pod.Node == "":
		w.notReady.add(holding, "not scheduled on any node", pod.ID)
	default:
		w.notReady.add(holding, "not Ready yet", pod.ID)
	}
}

// moves notes a pod that is on one of the order's nodes.
func (ws *workloads) moves(pod kube.Pod, budgeted bool) {
	if !replaced(pod) {
		return
	}
	w := ws.of(pod)[0]
	w.onNodes, w.unbudgeted = true, w.unbudgeted || !budgeted
	if !pod.Ready {
		return
	}
	if w.readyOn == nil {
		w.readyOn = map[string]int{}
	}
	w.readyOn[pod.Node]++
}

// strand expects no pod of a workload to be Ready that would have no node. It does not begin to follow one that has only such pods to move.
func (ws *workloads) strand(p placement) {
	moves, down := map[group.WorkloadID]bool{}, map[group.WorkloadID]int{}
	for _, m := range p.placed {
		moves[m.workload] = true
	}
	for _, m := range p.stranded {
		w := ws.all[m.workload]
		switch {
		case w == nil:
		case !w.followed && !moves[w.id]:
			w.giveUp()
		case m.origin != thisDrain:
			down[w.id]++
			w.expected = min(w.expected, w.existing()-down[w.id])
		}
	}
	if p.last {
		for _, w := range ws.all {
			w.giveUp()
		}
	}
}

func (w *workload) giveUp() { w.followed, w.expected, w.onNodes, w.readyOn = false, 0, false, nil }

// where lists some of the workloads, those with the most replicas first.
func (ws *workloads) where(keep func(*workload) bool) []*workload {
	kept := slices.DeleteFunc(slices.Collect(maps.Values(ws.all)), func(w *workload) bool { return !keep(w) })
	slices.SortFunc(kept, func(a, b *workload) int {
		return cmp.Or(
			cmp.Compare(b.present, a.present), cmp.Compare(a.name, b.name),
			cmp.Compare(a.id.Hash, b.id.Hash), cmp.Compare(a.id.Type, b.id.Type),
		)
	})
	return kept
}

func (ws *workloads) moving() []group.Workload {
	var moving []group.Workload
	all := ws.where(func(w *workload) bool { return len(w.readyOn) > 0 })
	for _, w := range all[:min(len(all), group.MostWorkloads)] {
		moving = append(moving, w.inPayload())
	}
	return moving
}

// inPayload keeps the name only if it is short, since there may be group.MostWorkloads of them.
func (w *workload) inPayload() group.Workload {
	const longestWithNamespace = 53 // The entry is then no larger than one with the longest namespace and no name.
	counted := group.Workload{WorkloadID: w.id, Ready: w.ready}
	if len(w.id.Namespace)+len(w.owner.Name) <= longestWithNamespace {
		counted.Name = w.owner.Name
	}
	return counted
}

func (ws *workloads) unbudgeted() string {
	if all := ws.where(func(w *workload) bool { return w.unbudgeted && w.present > 1 }); len(all) > 0 {
		return all[0].name
	}
	return ""
}

// narrowest passes over a workload that is all on one node, since no size of batch would help it.
func (ws *workloads) narrowest() group.Spread {
	var found group.Spread
	for _, w := range ws.where(func(w *workload) bool { return w.unbudgeted && len(w.readyOn) > 1 && !w.owner.Type.Finishes() }) {
		elsewhere := w.ready
		for _, pods := range w.readyOn {
			elsewhere -= pods
		}
		narrower := found.Nodes == 0 || len(w.readyOn) < found.Nodes
		if elsewhere == 0 && narrower {
			found = group.Spread{Workload: w.name, Nodes: len(w.readyOn)}
		}
	}
	return found
}

// lastPods lists the nodes that have some workload's only Ready pod.
func (ws *workloads) lastPods() (nodes []string) {
	for _, w := range ws.all {
		if w.ready == 1 && !w.owner.Type.Finishes() {
			nodes = slices.AppendSeq(nodes, maps.Keys(w.readyOn))
		}
	}
	return nodes
}

// missesPods reports whether a workload is short of pods, and not merely waiting for some to start or end.
func (w *workload) missesPods() bool { return w.present+w.terminating < w.expected }

// existing counts a terminating pod only if its controller may wait for its end before it creates the successor.
func (w *workload) existing() int {
	if w.owner.Type == group.StatefulSet || w.owner.Type == group.Job {
		return w.present + w.terminating
	}
	return w.present
}

// unready counts the pods that the followed workloads lack, and says what has become of them.
func (ws *workloads) unready(waiting *findings) int {
	lacking := 0
	for _, w := range ws.where(func(w *workload) bool { return w.ready < w.expected }) {
		lacking += w.expected - w.ready
		waiting.merge(w.notReady)
		if w.missesPods() {
			waiting.note(lasting, w.loss())
		}
	}
	return lacking
}

func (w *workload) loss() string {
	has := fmt.Sprintf("%s has %d of its %s", w.name, w.present, phrase.Count(w.expected, "pod"))
	switch {
	case w.failure != "":
		return has + ", and can't create more: " + excerpt(w.failure)
	case w.unreadable != "":
		return has + ", and " + w.unreadable
	}
	return has + ", and has created no more; its events may say why"
}

// holds says why a workload with no budget can't lose another Ready pod, or "".
func (w *workload) holds() string {
	size := max(w.expected, w.present)
	mostDown := max(1, size/3)
	spare := mostDown - (size - w.ready)
	recovered := !w.disturbed
	if w.followed {
		recovered = w.ready >= w.expected
	}
	// Pods that were down before the drain may never be Ready, so the others go one at a time.
	if recovered && !w.starting {
		spare = max(1, spare)
	}
	if w.taken < spare {
		return ""
	}
	return fmt.Sprintf("%s has no budget, so at most %d of its %d pods may be down at once", w.name, mostDown, size)
}
