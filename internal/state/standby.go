package state

import (
	"time"

	"github.com/nodetend/nodetend/internal/model/change"
)

// Standby is what nodetend does with the half of a pair that is not in use.
type Standby struct {
	// Name is the node group's.
	Name string `json:"name,omitempty"`
	// Update is set while the standby takes a change.
	Update *StandbyUpdate `json:"update,omitempty"`
	// TagsRefused is why AWS would not change a half's tags, and until when it is not asked again.
	TagsRefused *Reason `json:"tagsRefused,omitempty"`

	// Removal takes the standby's nodes away. A switch begins it, and it goes on beside the work on the other half.
	Removal Removal `json:"removal,omitzero"`
	// Staying is why some nodes can't go yet, and when to look again. StayingSince is when that was first found.
	Staying      *Reason   `json:"staying,omitempty"`
	StayingSince time.Time `json:"stayingSince,omitzero"`
	// MadeRoom is set once the other half has grown for the pods of these nodes.
	MadeRoom bool `json:"madeRoom,omitempty"`
}

// The codes of Standby.Staying that have a rule of their own.
const (
	AwaitsPods Code = "awaits-pods" // Only pods that are never evicted are left.
	NoRoom     Code = "no-room"     // The pods would fit nowhere else.
)

// StandbyUpdate is an update by EKS of an empty standby.
type StandbyUpdate struct {
	RunningUpdate
	// ARN is the standby's.
	ARN string `json:"arn"`
	// Change is the one that the update prepares, and that a failure counts against.
	Change change.Change `json:"change"`
	Began  time.Time     `json:"began"`
}
