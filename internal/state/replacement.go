package state

import (
	"github.com/nodetend/nodetend/internal/model/group"
)

// Replacement is the detail of an operation that moves the pods to a new node group.
type Replacement struct {
	// Old are the old group's sizes as we last left them, so that someone else's write shows.
	Old group.Sizes `json:"old,omitzero"`
	// Given are the operation's sizes as the new group last got them.
	Given group.Sizes `json:"given,omitzero"`
	// Workloads outlast the drain, which a hold ends.
	Workloads []group.Workload `json:"workloads,omitempty"`
}
