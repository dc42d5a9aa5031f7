package drain

import (
	"cmp"
	"context"
	"errors"

	"github.com/nodetend/nodetend/internal/cloud/kube"
	"github.com/nodetend/nodetend/internal/model/group"
)

// ownerAPI is the part of kube.Client that says how many pods a workload should have.
type ownerAPI interface {
	Owners(ctx context.Context, namespace string, kind group.WorkloadType) ([]kube.Owner, error)
	Scale(ctx context.Context, namespace string, w kube.Workload) (int, error)
}

// ownerKinds says where to look for each type of workload, in order.
var ownerKinds = map[group.WorkloadType][]group.WorkloadType{
	// A deleted Deployment may have left its ReplicaSets running.
	group.Deployment:  {group.Deployment, group.ReplicaSet},
	group.ArgoRollout: {group.ReplicaSet},
	group.ReplicaSet:  {group.ReplicaSet},
	group.StatefulSet: {group.StatefulSet},
	group.Job:         {group.Job},
	group.Untyped:     {group.ReplicaSet, group.StatefulSet, group.Job},
}

// owners finds the owners of workloads. It lists each kind in a namespace at most once.
type owners struct {
	api     ownerAPI
	cluster string
	lists   map[ownerList]map[group.WorkloadID]kube.Owner
	// only, if set, makes each list one of the whole cluster, of which just these workloads' owners are kept.
	only map[group.WorkloadID]bool
}

type ownerList struct {
	namespace string
	kind      group.WorkloadType
}

// askOwners tells a workload that has been scaled down from one that has lost pods. Their pods look the same.
func (ws *workloads) askOwners(ctx context.Context, api ownerAPI, cluster string) error {
	o := owners{api: api, cluster: cluster, lists: map[ownerList]map[group.WorkloadID]kube.Owner{}}
	for _, w := range ws.where((*workload).missesPods) {
		if err := o.ask(ctx, w); err != nil {
			return err
		}
	}
	return nil
}

// ask lowers what is expected of a workload to what its owner wants, or notes why that is not known.
func (o owners) ask(ctx context.Context, w *workload) error {
	owner, err := o.find(ctx, w)
	forbidden, uncounted := errors.Is(err, kube.ErrForbidden), errors.Is(err, kube.ErrNoReplicaCount)
	switch {
	case err == nil:
		w.expected, w.failure = min(w.expected, owner.Wanted), owner.Failure
		w.short = w.existing() < owner.Wanted
		if owner.Name != "" {
			w.name = nameOf(w.id.Namespace, owner.Controller)
		}
	case !forbidden && !uncounted:
		return err
	case w.owner.Type.Finishes():
		// To end is what such pods are for, so it takes evidence to call them lost.
		w.expected = w.present + w.terminating
	case forbidden:
		w.unreadable = "the drain function may not read whether it was scaled down, so run nodetend connect " + o.cluster
	default:
		w.unreadable = "its controller does not say whether it was scaled down"
	}
	return nil
}

// find gives an owner that wants no pod if the workload has been deleted.
func (o owners) find(ctx context.Context, w *workload) (kube.Owner, error) {
	if w.owner.APIVersion != "" {
		wanted, err := o.api.Scale(ctx, w.id.Namespace, w.owner)
		return kube.Owner{Wanted: wanted}, err
	}
	kinds, listable := ownerKinds[w.owner.Type]
	if !listable {
		return kube.Owner{}, kube.ErrNoReplicaCount
	}
	namespace := w.id.Namespace
	if o.only != nil {
		namespace = ""
	}
	for _, kind := range kinds {
		listed, err := o.list(ctx, ownerList{namespace, kind})
		if err != nil {
			return kube.Owner{}, err
		}
		if owner, found := listed[w.id]; found {
			return owner, nil
		}
	}
	return kube.Owner{}, nil
}

// list adds up the owners that are ReplicaSets of one workload.
func (o owners) list(ctx context.Context, which ownerList) (map[group.WorkloadID]kube.Owner, error) {
	if listed, known := o.lists[which]; known {
		return listed, nil
	}
	all, err := o.api.Owners(ctx, which.namespace, which.kind)
	if err != nil {
		return nil, err
	}
	listed := map[group.WorkloadID]kube.Owner{}
	for _, owner := range all {
		namespace, whole := cmp.Or(which.namespace, owner.Namespace), owner.Workload
		id := idOf(namespace, whole.Type, whole.Controller)
		if o.only != nil && !o.only[id] {
			continue
		}
		listed[idOf(namespace, group.Untyped, owner.Controller)] = owner

		others := listed[id]
		failure := cmp.Or(others.Failure, owner.Failure)
		listed[id] = kube.Owner{Controller: whole.Controller, Wanted: others.Wanted + owner.Wanted, Failure: failure}
	}
	o.lists[which] = listed
	return listed, nil
}
