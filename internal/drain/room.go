package drain

import (
	"context"
	"errors"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/nodetend/nodetend/internal/cloud/kube"
	"github.com/nodetend/nodetend/internal/drain/scheduling"
	"github.com/nodetend/nodetend/internal/model/group"
)

// origin is why a pod needs a node. Pods get their nodes in this order.
type origin int

const (
	unscheduled origin = iota
	otherDrain
	evicted // It is terminating, and its successor is made only once it is gone.
	thisDrain
)

// mover is a pod that needs a node.
type mover struct {
	id       kube.PodID
	origin   origin
	instance string
	// object is the pod as it is, and successor is the one that needs the node.
	object, successor *corev1.Pod
	requests          group.Resources
	workload          group.WorkloadID
	// kind is the same for pods that can take each other's place.
	kind string
	// budget is set for a Ready pod that has one.
	budget *kube.Budget
	// unknown says why the scheduler can't be asked about the pod.
	unknown string
}

// room gathers a cluster for a scheduler, which is then asked where the pods of some nodes would go.
type room struct {
	scope
	nodes   map[string]kube.Node
	budgets kube.Budgets
	// mayGo are the order's instances and its alternatives.
	mayGo map[string]bool

	bound, placeholders []*corev1.Pod
	// daemons are those of the bound pods that a new node would have too.
	daemons map[*corev1.Pod]bool
	movers  []*mover

	trial scheduling.Trial
	// hopeless counts the pods of other drains that have no room even if all our nodes stay.
	hopeless int
}

func newRoom(s scope, nodes []kube.Node, budgets kube.Budgets) *room {
	r := &room{
		scope: s, nodes: map[string]kube.Node{}, budgets: budgets, daemons: map[*corev1.Pod]bool{},
		mayGo: setOf(slices.Concat(s.order.Instances, s.order.Alternatives)),
	}
	for _, node := range nodes {
		r.nodes[node.Name] = node
	}
	return r
}

func (r *room) add(pod kube.Pod) {
	node, known := r.nodes[pod.Node]
	draining := r.lists(node) || r.drainedForOthers(node)
	// A terminating pod's successor is counted in its place, if it has been made.
	hasSuccessor := pod.Terminating() && !pod.Controller.ReplacesLate()
	switch {
	case !r.checksRoom(), len(pod.Object.Spec.SchedulingGates) > 0:
	case pod.Node == "":
		if !pod.Placeholder && !pod.Terminating() {
			r.addMover(pod, unscheduled)
		}
	case !known, draining && hasSuccessor:
	case pod.Placeholder:
		r.placeholders = append(r.placeholders, pod.Object)
	default:
		r.bound = append(r.bound, pod.Object)
		if pod.Stays {
			r.daemons[pod.Object] = true
		} else if !pod.Bare && !hasSuccessor && !r.awaits(pod) {
			r.addBoundMover(pod, node)
		}
	}
}

func (r *room) addBoundMover(pod kube.Pod, node kube.Node) {
	switch {
	case r.mayGo[node.Instance] && pod.Terminating():
		r.addMover(pod, evicted)
	case r.mayGo[node.Instance]:
		r.addMover(pod, thisDrain)
	case r.drainedForOthers(node) && !r.awaitedByOthers(pod, node):
		r.addMover(pod, otherDrain)
	}
}

func (r *room) addMover(pod kube.Pod, from origin) {
	m := &mover{
		id: pod.ID, origin: from, instance: r.nodes[pod.Node].Instance, object: pod.Object, successor: kube.Successor(pod.Object),
		requests: pod.Requests, workload: idOf(pod.ID.Namespace, pod.Workload.Type, pod.Workload.Controller), kind: pod.ID.String(),
	}
	// Only these controllers make all their pods from one template.
	if ownerKinds[pod.Workload.Type] != nil && !pod.Bare && !kube.HasClaim(pod.Object) {
		m.kind = nameOf(pod.ID.Namespace, pod.Controller) + pod.Requests.String()
	}
	if over := r.budgets.Over(pod); len(over) > 0 && pod.Ready && from == thisDrain {
		m.budget = over[0]
	}
	if len(pod.Object.Spec.ResourceClaims) > 0 && !r.anyway(pod) {
		m.unknown = "it claims devices, which nodetend can't place, so name it in evict-anyway if they are free elsewhere"
	}
	r.movers = append(r.movers, m)
}

// objectAPI is the part of kube.Client that lists what only some pods need.
type objectAPI interface {
	Storage(context.Context) ([]runtime.Object, error)
	Namespaces(context.Context) ([]runtime.Object, error)
}

// start hands the cluster to a scheduler. It comes after the last pod.
func (r *room) start(ctx context.Context, api objectAPI, scheduler scheduling.Scheduler, cluster string) error {
	storage, err := r.storage(ctx, api, cluster)
	if err != nil {
		return err
	}
	namespaces, err := r.namespaces(ctx, api)
	if err != nil {
		return err
	}
	whole := scheduling.Cluster{Pods: r.bound, Objects: slices.Concat(storage, namespaces)}
	// A placeholder makes way for any pod that may preempt it.
	if slices.ContainsFunc(r.movers, (*mover).neverPreempts) {
		whole.Pods = slices.Concat(r.bound, r.placeholders)
	}
	for _, name := range slices.Sorted(maps.Keys(r.nodes)) {
		whole.Nodes = append(whole.Nodes, r.asItIs(r.nodes[name]))
	}
	r.trial, err = scheduler(ctx, whole)
	if err != nil {
		return err
	}
	slices.SortFunc(r.movers, hardestFirst)
	r.hopeless = len(r.place(nil, nil, false).strandedOf(otherDrain))
	return nil
}

func (m *mover) neverPreempts() bool {
	policy := m.object.Spec.PreemptionPolicy
	return m.origin != unscheduled && policy != nil && *policy == corev1.PreemptNever
}

// asItIs is a node for the scheduler, before any is chosen.
func (r *room) asItIs(node kube.Node) *corev1.Node {
	if r.open(node) {
		return node.Open()
	}
	return node.Closed()
}

func (r *room) storage(ctx context.Context, api objectAPI, cluster string) ([]runtime.Object, error) {
	claiming := slices.DeleteFunc(slices.Clone(r.movers), func(m *mover) bool { return !kube.HasClaim(m.object) })
	if len(claiming) == 0 {
		return nil, nil
	}
	objects, err := api.Storage(ctx)
	if !errors.Is(err, kube.ErrForbidden) {
		return objects, err
	}
	for _, m := range claiming {
		m.unknown = "the drain function may not read where its volumes are, so run nodetend connect " + cluster + " again"
	}
	return nil, nil
}

// namespaces makes do with their names under a manifest that does not allow the list. Most selectors go by those.
func (r *room) namespaces(ctx context.Context, api objectAPI) ([]runtime.Object, error) {
	pods := slices.Clone(r.bound)
	for _, m := range r.movers {
		pods = append(pods, m.object)
	}
	if !slices.ContainsFunc(pods, kube.SelectsNamespaces) {
		return nil, nil
	}
	objects, err := api.Namespaces(ctx)
	if !errors.Is(err, kube.ErrForbidden) {
		return objects, err
	}
	seen := map[string]bool{}
	for _, pod := range pods {
		if name := pod.Namespace; !seen[name] {
			seen[name] = true
			labels := map[string]string{corev1.LabelMetadataName: name}
			objects = append(objects, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: labels}})
		}
	}
	return objects, nil
}
