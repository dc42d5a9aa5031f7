package drain

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/nodetend/nodetend/internal/cloud/kube"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
)

// listedOwners are those of the namespace shop.
type listedOwners struct {
	all   []kube.Owner
	err   error
	lists []group.WorkloadType
}

func (l *listedOwners) Owners(_ context.Context, _ string, kind group.WorkloadType) ([]kube.Owner, error) {
	l.lists = append(l.lists, kind)
	return slices.DeleteFunc(slices.Clone(l.all), func(o kube.Owner) bool { return o.Kind != string(kind) }), l.err
}

func (l *listedOwners) Scale(context.Context, string, kube.Workload) (int, error) {
	return 0, kube.ErrNoReplicaCount
}

func TestMissingPodsAreLostUnlessTheOwnerSaysOtherwise(t *testing.T) {
	web := deployment("web")
	wants := func(n int, failure string) kube.Owner {
		return kube.Owner{Controller: web.Controller, Workload: web, Wanted: n, Failure: failure}
	}
	replicaSet := func(name string, n int) kube.Owner {
		return kube.Owner{Controller: kube.Controller{Kind: "ReplicaSet", Name: name}, Workload: web, Wanted: n}
	}
	typed := func(kind group.WorkloadType) group.Workload {
		return with(before("web", 3), func(w *group.Workload) { w.Type = kind })
	}
	untyped := group.Workload{WorkloadID: idOf("shop", group.Untyped, replicaSet("web-1", 0).Controller), Ready: 3}
	const silent, connect = ", and has created no more; its events may say why",
		", and the drain function may not read whether it was scaled down, so run nodetend connect prod"

	for name, test := range map[string]struct {
		counted group.Workload
		pods    int
		owners  []kube.Owner
		err     error
		lacks   int
		says    string
	}{
		"scaled down":    {counted: before("web", 3), pods: 1, owners: []kube.Owner{wants(1, "")}},
		"scaled to zero": {counted: before("web", 3), owners: []kube.Owner{wants(0, "")}},
		"deleted":        {counted: before("web", 3)},
		"refused": {
			counted: before("web", 3), owners: []kube.Owner{wants(3, "no\x1b\nway")},
			lacks: 3, says: "Deployment shop/web has 0 of its 3 pods, and can't create more: no way",
		},
		"scaled down, but not so far": {
			counted: before("web", 3), pods: 1, owners: []kube.Owner{wants(2, "")},
			lacks: 1, says: "Deployment shop/web has 1 of its 2 pods" + silent,
		},
		"scaled up": {
			counted: before("web", 3), pods: 2, owners: []kube.Owner{wants(9, "")},
			lacks: 1, says: "Deployment shop/web has 2 of its 3 pods" + silent,
		},
		"only its ReplicaSets are left": {
			counted: before("web", 3), pods: 1, owners: []kube.Owner{replicaSet("web-1", 1), replicaSet("web-2", 1)},
			lacks: 1, says: "Deployment shop/web has 1 of its 2 pods" + silent,
		},
		"not to be read": {
			counted: before("web", 3), err: kube.ErrForbidden, lacks: 3, says: "Deployment shop/web has 0 of its 3 pods" + connect,
		},
		"a Job, not to be read": {counted: typed(group.Job), err: kube.ErrForbidden},
		"a custom task":         {counted: typed(group.CustomTask)},
		"a custom workload": {
			counted: typed(group.Custom), lacks: 3,
			says: "workload shop/web has 0 of its 3 pods, and its controller does not say whether it was scaled down",
		},
		"untyped and whole":      {counted: untyped, pods: 3, err: kube.ErrForbidden},
		"untyped and rolled out": {counted: untyped, owners: []kube.Owner{replicaSet("web-1", 0), replicaSet("web-2", 3)}},
		"untyped and short": {
			counted: untyped, pods: 2, owners: []kube.Owner{wants(3, ""), replicaSet("web-1", 3)},
			lacks: 1, says: "ReplicaSet shop/web-1 has 2 of its 3 pods" + silent,
		},
		"untyped, not to be read": {
			counted: untyped, err: kube.ErrForbidden, lacks: 3, says: "a workload in the namespace shop has 0 of its 3 pods" + connect,
		},
	} {
		ws := newWorkloads(newScope(ours, machine.Order{Workloads: []group.Workload{test.counted}}))
		for _, pod := range replicas(test.pods, "web", "k") {
			ws.add(pod)
		}
		same(t, name+": the error", ws.askOwners(t.Context(), &listedOwners{all: test.owners, err: test.err}, "prod"), nil)
		var waiting findings
		same(t, name+": the pods lacking", ws.unready(&waiting), test.lacks)
		same(t, name+": what is said", append(waiting.sentences(), "")[0], test.says)
	}
}

func TestOwnersAreListedOnceAndAFailedListExcusesNothing(t *testing.T) {
	order := machine.Order{Workloads: []group.Workload{before("web", 1), before("api", 1)}}
	api := &listedOwners{}
	same(t, "the error", newWorkloads(newScope(ours, order)).askOwners(t.Context(), api, "prod"), nil)
	same(t, "the lists", api.lists, []group.WorkloadType{group.Deployment, group.ReplicaSet})

	api.err = kube.ErrUnreachable
	err := newWorkloads(newScope(ours, order)).askOwners(t.Context(), api, "prod")
	same(t, "whether the error is passed on", errors.Is(err, api.err), true)
}

func TestAnUntypedCountHoldsEvictionsToo(t *testing.T) {
	counted := group.Workload{WorkloadID: idOf("shop", group.Untyped, pod("web", "a").Controller), Ready: 3}
	same(t, "evictions", drainBatch(t, machine.Order{Workloads: []group.Workload{counted}}, replicas(2, "web", "a")).Evicted, 0)
}
