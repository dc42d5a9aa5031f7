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
	// moving is set if a Ready pod is on the order's nodes, and unbudgeted if any pod there has no budget.
	moving, unbudgeted bool
	// onNodes is set if any pod there would be evicted.
	onNodes bool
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
	for _, w := range s.followed() {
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

func (ws *workloads) add(pod kube.Pod) {
	if pod.Stays || pod.Bare {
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
	if !pod.Bare {
		w := ws.of(pod)[0]
		w.onNodes = true
		w.moving, w.unbudgeted = w.moving || pod.Ready, w.unbudgeted || !budgeted
	}
}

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
	all := ws.where(func(w *workload) bool { return w.moving })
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
	if recovered {
		spare = max(1, spare)
	}
	if w.taken < spare {
		return ""
	}
	return fmt.Sprintf("%s has no budget, so at most %d of its %d pods may be down at once", w.name, mostDown, size)
}
