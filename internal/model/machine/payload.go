package machine

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/settings"
)

// Payload passes from state to state. Running executions meet newly deployed code,
// so it only ever gains fields, and those that the state machine reads are never left out.
type Payload struct {
	Group group.Ref `json:"group"`
	// Owner is the execution's name, as the lease has it.
	Owner string `json:"owner"`
	// Turns counts Plan's decisions, as a measure of the execution's history.
	Turns int `json:"turns"`

	Next    Step   `json:"next"`
	Reason  string `json:"reason"`
	Seconds int    `json:"seconds"`

	Order   Order       `json:"order,omitzero"`
	Outcome Outcome     `json:"outcome,omitzero"`
	Match   group.Match `json:"match,omitzero"`
	// DrainFunction, if set, carries out the next step in place of the stack's own.
	DrainFunction string `json:"drainFunction,omitempty"`
	// Updating and Defaults spare Plan from reading again what was read a moment ago.
	Updating *Updating `json:"updating,omitempty"`
	Defaults *Defaults `json:"defaults,omitempty"`
	// Slots is how many updates the fleet can have at a time, if a sweep started the execution.
	Slots int `json:"slots,omitempty"`
	// WakeAt makes the execution a timer. It holds no lease, and at that time has groups of Group's cluster read.
	WakeAt time.Time `json:"wakeAt,omitzero"`
	// Listed says that the table lists those groups. A timer of 917697a is for all of them.
	Listed bool `json:"listed,omitempty"`
	// Error is added by the state machine when a step has failed for good.
	Error *Failure `json:"error,omitempty"`
}

// Updating is which of the cluster's groups EKS was updating at a time.
type Updating struct {
	At    time.Time `json:"at"`
	Names []string  `json:"names,omitempty"`
}

// Defaults are the parameters of the scopes above the group, as read at a time. Pokes is the lease's count of edits then.
type Defaults struct {
	At         time.Time            `json:"at"`
	Pokes      int                  `json:"pokes"`
	Parameters []settings.Parameter `json:"parameters,omitempty"`
}

// Failure is what Step Functions catches.
type Failure struct {
	Name  string `json:"Error"`
	Cause string `json:"Cause"`
}

// Input is the payload as an execution is started with it.
func (p Payload) Input() (string, error) {
	input, err := json.Marshal(p)
	if err != nil {
		return "", fmt.Errorf("encoding the execution's input: %w", err)
	}
	return string(input), nil
}
