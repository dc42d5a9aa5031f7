package state

import (
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
)

// Batch is how a change goes through a group's nodes.
type Batch struct {
	// Fast is set if nodetend has chosen Unavailable for this change alone.
	Fast        bool              `json:"fast,omitempty"`
	Unavailable group.Unavailable `json:"unavailable"`
	Nodes       int               `json:"nodes"`
	// Limit says why the batch is no larger. It completes "because".
	Limit    string        `json:"limit"`
	Extra    int           `json:"extra"`
	Expected time.Duration `json:"expected"`
}

// TimedUpdate is an update in which EKS replaced all of a group's nodes.
type TimedUpdate struct {
	Took  time.Duration `json:"took"`
	Nodes int           `json:"nodes"`
	// AtATime is the nodes of a batch. Fast is set if nodetend chose that.
	AtATime int  `json:"atATime"`
	Fast    bool `json:"fast,omitempty"`
}
