package state

import (
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/release"
)

// Shared are the writes of a decision that other groups read.
type Shared struct {
	// Slot claims an update slot. The write fails if another group has claimed one
	// since the cluster's count of claims was this.
	Slot           *int
	Blocks         []release.Block
	ShrinkDisabled *ShrinkDisabled
}

// ShrinkDisabled records that EKS moved the sizes after a shrink. While it stands,
// shrink is treated as after-update everywhere.
type ShrinkDisabled struct {
	Group group.Ref `json:"group"`
	At    time.Time `json:"at"`
}
