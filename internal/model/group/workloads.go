package group

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/nodetend/nodetend/internal/text/phrase"
)

// MostWorkloads is how many workloads a drain follows. More would not fit in a payload.
const MostWorkloads = 500

// WorkloadType says where to read how many pods a workload should have.
type WorkloadType string

// The types.
const (
	Deployment  WorkloadType = "Deployment"
	ArgoRollout WorkloadType = "Rollout"
	ReplicaSet  WorkloadType = "ReplicaSet"
	StatefulSet WorkloadType = "StatefulSet"
	Job         WorkloadType = "Job"
	// Custom is any other controller, and CustomTask is one whose pods are not restarted when they succeed.
	Custom     WorkloadType = "workload"
	CustomTask WorkloadType = "task"
	// Untyped is how 917697a stored a workload. It stands for the pods' own controller, so for a ReplicaSet and never a Deployment.
	Untyped WorkloadType = ""
)

// Finishes reports whether the pods are meant to end by themselves.
func (t WorkloadType) Finishes() bool { return t == Job || t == CustomTask }

// WorkloadID tells a workload from all others.
type WorkloadID struct {
	Namespace string `json:"ns"`
	// Hash is a ShortHash of the owner's kind and name.
	Hash string       `json:"id"`
	Type WorkloadType `json:"type,omitempty"`
}

// Workload is the pods of a Deployment, a StatefulSet or the like.
type Workload struct {
	WorkloadID
	// Name is for notices, and is left out if it is long.
	Name string `json:"name,omitempty"`
	// Ready counts its Ready pods in the whole cluster.
	Ready int `json:"ready"`
}

func (w Workload) String() string {
	kind := cmp.Or(w.Type, Custom)
	if w.Name == "" {
		return fmt.Sprintf("a %s in the namespace %s", kind, w.Namespace)
	}
	return fmt.Sprintf("%s %s/%s", kind, w.Namespace, w.Name)
}

// KeepCounts returns the workloads, each with at least the count that it had earlier. A count that
// was taken after pods were lost would excuse the loss.
func KeepCounts(workloads, earlier []Workload) []Workload {
	had := map[WorkloadID]int{}
	for _, w := range earlier {
		had[w.WorkloadID] = w.Ready
	}
	var kept []Workload
	for _, w := range workloads {
		w.Ready = max(w.Ready, had[w.WorkloadID])
		kept = append(kept, w)
	}
	return kept
}

// MergeWorkloads is KeepCounts, followed by as many of the other earlier workloads as there is room for.
func MergeWorkloads(workloads, earlier []Workload) []Workload {
	merged, listed := KeepCounts(workloads, earlier), map[WorkloadID]bool{}
	for _, w := range workloads {
		listed[w.WorkloadID] = true
	}
	for _, w := range earlier {
		if !listed[w.WorkloadID] && len(merged) < MostWorkloads {
			merged = append(merged, w)
		}
	}
	return merged
}

// Singles names the workloads that have one Ready pod, and so are down while it moves. It is empty if there are none.
func Singles(workloads []Workload) string {
	var names []string
	for _, w := range workloads {
		if w.Ready == 1 && !w.Type.Finishes() {
			names = append(names, w.String())
		}
	}
	return phrase.List(names)
}

// Footprint is the workloads and the budgets that have a pod on some nodes.
type Footprint struct {
	// Known is false if there are over MostWorkloads of them, or if the drain function is of a release that does not list them.
	Known bool `json:"known,omitempty"`
	// Keys are in order.
	Keys []string `json:"keys,omitempty"`
}

// FootprintKey stands for a workload or a budget. It is short, since two that get the same key only make a group wait.
func FootprintKey(id any) string { return ShortHash(id)[:8] }

// Overlap reports whether the Keys of two footprints have one in common.
func Overlap(keys, others []string) bool {
	return slices.ContainsFunc(keys, func(key string) bool {
		_, found := slices.BinarySearch(others, key)
		return found
	})
}
