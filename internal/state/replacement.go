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
	// Floor is the min that keeps an autoscaler from taking the empty nodes of the half that the pods move to.
	Floor int `json:"floor,omitempty"`
	// Release is what a standby had when it was started.
	Release string `json:"release,omitempty"`
	// NewReady is set once the new nodes have been seen to be Ready.
	NewReady bool `json:"newReady,omitempty"`
	// Spare are the nodes that a standby has been given so that it has enough in each zone. AddingSpare is set while that
	// call is in flight, and ZonesMatched once it has been made.
	Spare        int  `json:"spare,omitempty"`
	AddingSpare  bool `json:"addingSpare,omitempty"`
	ZonesMatched bool `json:"zonesMatched,omitempty"`
	// Workloads outlast the drain, which a hold ends.
	Workloads []group.Workload `json:"workloads,omitempty"`
}
