package drain

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/cloud/kube"
	"github.com/nodetend/nodetend/internal/drain/scheduling"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// drainer does one invocation's work in a cluster.
type drainer struct {
	scope
	api       *kube.Client
	scheduler scheduling.Scheduler
	now       func() time.Time
	cluster   string
}

func (d drainer) check(ctx context.Context) (machine.Outcome, error) {
	missing, err := d.api.Missing(ctx)
	if len(missing) == 0 {
		return machine.Outcome{Result: machine.Accepted}, err
	}
	refusal := refused("in the cluster %s the drain function may not %s; %s %[1]s", d.cluster, phrase.List(missing), applyManifest)
	if !slices.ContainsFunc(missing, kube.Essential) {
		refusal.Cause = machine.Outdated
	}
	return refusal, nil
}

func (d drainer) inspect(ctx context.Context) (machine.Outcome, error) {
	nodes, err := d.api.Nodes(ctx)
	if err != nil {
		return machine.Outcome{}, err
	}
	if len(d.instances) == 0 && len(d.order.Workloads) > 0 {
		return d.inspectWorkloads(ctx, nodes)
	}
	budgets, err := d.api.Budgets(ctx)
	if err != nil {
		return machine.Outcome{}, err
	}
	inspector := newInspector(d.scope, nodes, budgets)
	if err := d.api.Pods(ctx, kube.PodFilter{}, inspector.add); err != nil {
		return machine.Outcome{}, err
	}
	if err := d.startTrial(ctx, inspector.room); err != nil {
		return machine.Outcome{}, err
	}
	inspector.checkRoom(d.now)
	if d.order.CheckOwners || d.checksRoom() {
		inspector.short, err = inspector.workloads.findShort(ctx, d.api, func(namespaces map[string]bool, each func(kube.Pod)) error {
			return d.listPods(ctx, podLists(nil, namespaces, len(nodes)), each)
		})
		if err != nil {
			return machine.Outcome{}, err
		}
	}
	return machine.Outcome{Result: machine.Accepted, Inspection: inspector.inspection()}, nil
}

func (d drainer) startTrial(ctx context.Context, r *room) error {
	if !d.checksRoom() {
		return nil
	}
	return r.start(ctx, d.api, d.scheduler, d.cluster)
}

// inspectWorkloads answers an order that only waits for pods, which comes every few seconds.
func (d drainer) inspectWorkloads(ctx context.Context, nodes []kube.Node) (machine.Outcome, error) {
	workloads := newWorkloads(d.scope)
	if err := d.listPods(ctx, podLists(nil, namespacesOf(d.order.Workloads), len(nodes)), workloads.add); err != nil {
		return machine.Outcome{}, err
	}
	if err := workloads.askOwners(ctx, d.api, d.cluster); err != nil {
		return machine.Outcome{}, err
	}
	var waiting findings
	found := group.Inspection{Cordoned: d.cordoned(nodes), Unready: workloads.unready(&waiting)}
	found.Waiting = waiting.sentences()
	return machine.Outcome{Result: machine.Accepted, Inspection: found}, nil
}

func (d drainer) uncordon(ctx context.Context) (machine.Outcome, error) {
	nodes, err := d.api.Nodes(ctx)
	if err != nil {
		return machine.Outcome{}, err
	}
	d.instances = nil
	_, err = d.patchNodes(ctx, nodes)
	ours := slices.DeleteFunc(nodes, func(n kube.Node) bool { return !d.reopens(n) })
	return machine.Outcome{Result: machine.Accepted, Message: "uncordoned " + phrase.Count(len(ours), "node")}, err
}

func (d drainer) drain(ctx context.Context) (machine.Outcome, error) {
	nodes, err := d.api.Nodes(ctx)
	if err != nil {
		return machine.Outcome{}, err
	}
	// Every cordon comes first: no evicted pod may land on a node that is about to go,
	// and a node counts as empty only once nothing more can arrive.
	wrote, err := d.patchNodes(ctx, nodes)
	if err == nil && wrote && d.checksRoom() {
		// Each group reads after it has written, so of two that cordon together at least one sees the other's cordons.
		nodes, err = d.api.Nodes(ctx)
	}
	if err != nil {
		return machine.Outcome{}, err
	}
	budgets, err := d.api.Budgets(ctx)
	if err != nil {
		return machine.Outcome{}, err
	}
	round := newRound(d.scope, nodes, budgets, d.now())
	if err := d.readPods(ctx, round, len(nodes)); err != nil {
		return machine.Outcome{}, err
	}
	if err := d.startTrial(ctx, round.room); err != nil {
		return machine.Outcome{}, err
	}
	round.checkRoom()
	if err := round.workloads.askOwners(ctx, d.api, d.cluster); err != nil {
		return machine.Outcome{}, err
	}
	drainage, err := round.run(func(pod kube.PodID) (kube.Eviction, error) { return d.api.Evict(ctx, pod) })
	return machine.Outcome{Result: machine.Accepted, Drainage: drainage}, err
}

// readPods shows a round the pods of its nodes, and all the pods of the workloads that it must count.
func (d drainer) readPods(ctx context.Context, r *round, inCluster int) error {
	nodes := slices.Sorted(maps.Keys(r.nodes))
	if d.checksRoom() || slices.Contains(podLists(nodes, namespacesOf(d.order.Workloads), inCluster), kube.PodFilter{}) {
		return d.api.Pods(ctx, kube.PodFilter{}, r.addAny)
	}
	if err := d.listPods(ctx, podLists(nodes, nil, inCluster), r.add); err != nil {
		return err
	}
	return d.listPods(ctx, podLists(nil, r.namespaces(), inCluster), r.count)
}

func (d drainer) listPods(ctx context.Context, filters []kube.PodFilter, each func(kube.Pod)) error {
	for _, filter := range filters {
		if err := d.api.Pods(ctx, filter, each); err != nil {
			return err
		}
	}
	return nil
}

// patchNodes leaves the listed nodes cordoned, and no other node cordoned or labelled by us. It
// carries on past a node that has just changed, so that a retry has little left to do.
func (d drainer) patchNodes(ctx context.Context, nodes []kube.Node) (wrote bool, changed error) {
	for _, node := range nodes {
		patch := d.patch(node)
		if patch.Empty() {
			continue
		}
		wrote = true
		if err := d.api.Apply(ctx, patch); kube.Changed(err) {
			changed = err
		} else if err != nil {
			return wrote, err
		}
	}
	return wrote, changed
}

// podLists chooses the cheaper way to see the pods of some nodes and namespaces: a list for each,
// or the pages of the whole cluster's.
func podLists(nodes []string, namespaces map[string]bool, inCluster int) []kube.PodFilter {
	// To list a node's pods the API server may have to read every pod, so there are no more such lists than the whole has pages.
	// A namespace's pods are stored together, so its list adds only a call, which costs about as much as reading four nodes' pods.
	const nodesPerPage, nodesPerCall = 16, 4 // at about 30 pods a node
	if len(nodes) > 1+inCluster/nodesPerPage || len(nodes)+len(namespaces) > 1+inCluster/nodesPerCall {
		return []kube.PodFilter{{}}
	}
	var filters []kube.PodFilter
	for _, node := range nodes {
		filters = append(filters, kube.PodFilter{Node: node})
	}
	for _, namespace := range slices.Sorted(maps.Keys(namespaces)) {
		filters = append(filters, kube.PodFilter{Namespace: namespace})
	}
	return filters
}
