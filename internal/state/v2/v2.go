// Package v2 is the item "edits" as format 2 stored it. It has only the parts that later formats keep differently. It never changes.
package v2

import (
	"time"

	"github.com/nodetend/nodetend/internal/settings"
)

// Edits had a ledger each for parameters, the schedule and a retry.
type Edits struct {
	ByClock  map[settings.Name]Record `json:"byClock"`
	Schedule Schedule                 `json:"schedule"`
	Surplus  *Surplus                 `json:"surplus"`
}

// Record is what became of the schedule's last edit of a size.
type Record struct {
	Settled Value `json:"settled"`
	InForce bool  `json:"inForce"`
}

// Value is one edit of a size.
type Value struct {
	Edit   string `json:"edit"`
	Number int    `json:"number"`
}

// Schedule is the entries in force, and what they asked of the group.
type Schedule struct {
	Periods []Period  `json:"periods"`
	Min     *Intent   `json:"min"`
	Desired *Intent   `json:"desired"`
	Max     *Intent   `json:"max"`
	RaiseTo int       `json:"raiseTo"`
	Changed time.Time `json:"changed"`
	Cause   string    `json:"cause"`
}

// Period is an entry in force. LoweredFrom is the desired that its end brings back.
type Period struct {
	settings.Period
	LoweredFrom int `json:"loweredFrom"`
}

// Intent is one size that the schedule asked for. Period is empty for an end. Before is the bound that it replaced, if it Moved that.
type Intent struct {
	Number  int    `json:"number"`
	Period  string `json:"period"`
	Settled bool   `json:"settled"`
	Before  int    `json:"before"`
	Moved   bool   `json:"moved"`
}

// Surplus is a request to drain an update's extra nodes.
type Surplus struct {
	Value
	At    time.Time `json:"at"`
	Field Record    `json:"field"`
}
