package drain

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/cloud/kube"
	"github.com/nodetend/nodetend/internal/machine"
	"github.com/nodetend/nodetend/internal/prose"
)

// visit is one invocation's work in a cluster.
type visit struct {
	scope
	api     *kube.Client
	now     func() time.Time
	cluster string
}

func (v visit) check(ctx context.Context) (machine.Outcome, error) {
	missing, err := v.api.Missing(ctx)
	if len(missing) > 0 {
		return refused("in the cluster %s the drain function may not %s; %s", v.cluster, prose.List(missing), applyManifest), nil
	}
	return machine.Outcome{Result: machine.Accepted}, err
}

func (v visit) inspect(ctx context.Context) (machine.Outcome, error) {
	nodes, err := v.api.Nodes(ctx)
	if err != nil {
		return machine.Outcome{}, err
	}
	budgets, err := v.api.Budgets(ctx)
	if err != nil {
		return machine.Outcome{}, err
	}
	census := newCensus(v.scope, nodes, budgets)
	if err := v.api.Pods(ctx, kube.AllNodes, census.add); err != nil {
		return machine.Outcome{}, err
	}
	return machine.Outcome{Result: machine.Accepted, Inspection: census.inspection()}, nil
}

func (v visit) uncordon(ctx context.Context) (machine.Outcome, error) {
	nodes, err := v.api.Nodes(ctx)
	if err != nil {
		return machine.Outcome{}, err
	}
	v.instances = nil
	ours := slices.DeleteFunc(nodes, func(n kube.Node) bool { return !v.reopens(n) })
	return machine.Outcome{Result: machine.Accepted, Message: "uncordoned " + prose.Count(len(ours), "node")}, v.setCordons(ctx, ours)
}

func (v visit) drain(ctx context.Context) (machine.Outcome, error) {
	nodes, err := v.api.Nodes(ctx)
	if err != nil {
		return machine.Outcome{}, err
	}
	// Every cordon comes first: no evicted pod may land on a node that is about to go,
	// and a node counts as empty only once nothing more can arrive.
	if err := v.setCordons(ctx, nodes); err != nil {
		return machine.Outcome{}, err
	}
	budgets, err := v.api.Budgets(ctx)
	if err != nil {
		return machine.Outcome{}, err
	}
	round := newRound(v.scope, nodes, budgets, v.now())
	for _, node := range podLists(slices.Sorted(maps.Keys(round.nodes)), len(nodes)) {
		if err := v.api.Pods(ctx, node, round.add); err != nil {
			return machine.Outcome{}, err
		}
	}
	drainage, err := round.run(func(pod kube.PodID) (kube.Eviction, error) { return v.api.Evict(ctx, pod) })
	return machine.Outcome{Result: machine.Accepted, Drainage: drainage}, err
}

// setCordons leaves the listed nodes cordoned, and no other node cordoned by us. It
// carries on past a node that has just changed, so that a retry has little left to do.
func (v visit) setCordons(ctx context.Context, nodes []kube.Node) error {
	var changed error
	for _, node := range nodes {
		var err error
		switch {
		case v.lists(node) && !node.Cordoned:
			err = v.api.Cordon(ctx, node, v.mark)
		case v.reopens(node):
			err = v.api.Uncordon(ctx, node)
		}
		if kube.Changed(err) {
			changed = err
		} else if err != nil {
			return err
		}
	}
	return changed
}

// podLists chooses the cheaper way to see the pods of some nodes: a list for each,
// or the pages of the whole cluster's.
func podLists(nodes []string, inCluster int) []string {
	const nodesPerPage = 16 // at about 30 pods a node
	if len(nodes) <= 1+inCluster/nodesPerPage {
		return nodes
	}
	return []string{kube.AllNodes}
}
