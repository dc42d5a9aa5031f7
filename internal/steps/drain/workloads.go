package drain

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/nodetend/nodetend/internal/cloud/kube"
	"github.com/nodetend/nodetend/internal/group"
)

type workloadID struct {
	namespace  string
	controller kube.Controller
}

func workloadOf(pod kube.Pod) workloadID { return workloadID{pod.ID.Namespace, pod.Controller} }

func (id workloadID) String() string {
	return id.controller.Kind + " " + id.namespace + "/" + id.controller.Name
}

// inPayload is the workload as orders and inspections name it.
func (id workloadID) inPayload(ready int) group.Workload {
	return group.Workload{Namespace: id.namespace, Controller: group.ShortHash(id.controller.Kind, id.controller.Name), Ready: ready}
}

// workload counts the pods of one controller in the whole cluster.
type workload struct {
	id workloadID
	// present leaves out terminating pods, which have or will have a successor.
	present, ready int
	// before is the Ready count that the order gives, if the workload is followed.
	before   int
	followed bool
	// notReady names the other pods of a followed workload.
	notReady findings
	// disturbed is set if a pod is terminating, or is new since the batch began and not yet Ready.
	disturbed bool
	// moving is set if a Ready pod is on the order's nodes, and unbudgeted if any pod there has no budget.
	moving, unbudgeted bool
}

// workloads adds pods up by their controllers.
type workloads struct {
	scope
	before map[group.Workload]int // by the workload with no count
	all    map[workloadID]*workload
}

func newWorkloads(s scope) *workloads {
	ws := &workloads{scope: s, before: map[group.Workload]int{}, all: map[workloadID]*workload{}}
	for _, w := range s.followed() {
		ws.before[group.Workload{Namespace: w.Namespace, Controller: w.Controller}] = w.Ready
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

func (ws *workloads) get(id workloadID) *workload {
	if ws.all[id] == nil {
		before, followed := ws.before[id.inPayload(0)]
		ws.all[id] = &workload{id: id, before: before, followed: followed}
	}
	return ws.all[id]
}

func (ws *workloads) add(pod kube.Pod) {
	if pod.Stays || pod.Bare {
		return
	}
	w := ws.get(workloadOf(pod))
	if !pod.Terminating() {
		w.present++
		if pod.Ready {
			w.ready++
			return
		}
	}
	w.disturbed = w.disturbed || pod.Terminating() || ws.sinceBatchBegan(pod.Created)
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
		w := ws.get(workloadOf(pod))
		w.moving, w.unbudgeted = w.moving || pod.Ready, w.unbudgeted || !budgeted
	}
}

// where lists some of the workloads, those with the most replicas first.
func (ws *workloads) where(keep func(*workload) bool) []*workload {
	kept := slices.DeleteFunc(slices.Collect(maps.Values(ws.all)), func(w *workload) bool { return !keep(w) })
	slices.SortFunc(kept, func(a, b *workload) int {
		return cmp.Or(cmp.Compare(b.present, a.present), cmp.Compare(a.id.String(), b.id.String()))
	})
	return kept
}

func (ws *workloads) moving() []group.Workload {
	var moving []group.Workload
	all := ws.where(func(w *workload) bool { return w.moving })
	for _, w := range all[:min(len(all), group.MostWorkloads)] {
		moving = append(moving, w.id.inPayload(w.ready))
	}
	return moving
}

func (ws *workloads) unbudgeted() string {
	if all := ws.where(func(w *workload) bool { return w.unbudgeted && w.present > 1 }); len(all) > 0 {
		return all[0].id.String()
	}
	return ""
}

// unready counts the pods that the followed workloads lack, and names those that are not Ready.
// A workload whose pods are all Ready has been scaled down, and lacks none.
func (ws *workloads) unready(waiting *findings) int {
	lacking := 0
	for _, w := range ws.where(func(w *workload) bool { return w.ready < w.before && len(w.notReady.pods) > 0 }) {
		lacking += w.before - w.ready
		waiting.merge(w.notReady)
	}
	return lacking
}

// holds says why a workload with no budget can't lose another Ready pod after those that this round has taken, or "".
func (ws *workloads) holds(id workloadID, taken int) string {
	w := ws.get(id)
	size := max(w.before, w.present)
	mostDown := max(1, size/3)
	spare := mostDown - (size - w.ready)
	// Pods that were down before the drain may never be Ready, so the others go one at a time.
	if recovered := w.followed && w.ready >= w.before || !w.followed && !w.disturbed; recovered {
		spare = max(1, spare)
	}
	if taken < spare {
		return ""
	}
	return fmt.Sprintf("%v has no budget, so at most %d of its %d pods may be down at once", id, mostDown, size)
}
