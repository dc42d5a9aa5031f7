package drain

import (
	"context"
	"errors"

	"github.com/nodetend/nodetend/internal/cloud/kube"
	"github.com/nodetend/nodetend/internal/model/group"
)

// podLister shows each pod of some namespaces.
type podLister func(namespaces map[string]bool, each func(kube.Pod)) error

// findShort names the workloads on the order's nodes that have fewer pods than their owners want. An evicted pod
// of theirs would get no successor. Those whose owners can't be listed are passed over, and so are Jobs, which lack pods
// whenever they back off.
func (ws *workloads) findShort(ctx context.Context, api ownerAPI, listPods podLister) (findings, error) {
	moving := ws.where(func(w *workload) bool {
		return w.onNodes && ownerKinds[w.owner.Type] != nil && w.owner.Type != group.Job
	})
	o := owners{api: api, lists: map[ownerList]map[group.WorkloadID]kube.Owner{}, only: map[group.WorkloadID]bool{}}
	for _, w := range moving {
		o.only[w.id] = true
	}
	again, namespaces := newWorkloads(scope{}), map[string]bool{}
	forbidden := map[group.WorkloadType]bool{}
	for _, w := range moving {
		if forbidden[w.owner.Type] {
			continue
		}
		owner, err := o.find(ctx, w)
		switch {
		case errors.Is(err, kube.ErrForbidden):
			forbidden[w.owner.Type] = true
		case err != nil:
			return findings{}, err
		case w.existing() < owner.Wanted:
			again.all[w.id] = &workload{id: w.id, name: w.name, owner: w.owner, expected: owner.Wanted, failure: owner.Failure}
			namespaces[w.id.Namespace] = true
		}
	}
	if len(namespaces) == 0 {
		return findings{}, nil
	}

	// A workload that was scaled up after its pods were listed only looks short, so they are counted again.
	err := listPods(namespaces, again.add)
	if err != nil {
		return findings{}, err
	}
	var short findings
	for _, w := range again.where(func(w *workload) bool { return w.existing() < w.expected }) {
		short.note(lasting, w.loss())
	}
	return short, nil
}
