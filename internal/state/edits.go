package state

import (
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/settings"
)

// Edits is what has become of a group's size edits.
type Edits struct {
	// SizeRecords are about the parameters, and ByClock about the intents of the Schedule.
	SizeRecords
	ByClock  SizeRecords `json:"byClock,omitzero"`
	Schedule Schedule    `json:"schedule,omitzero"`

	Sending *Sending `json:"sending,omitempty"`
	// RetryAt holds the edits back after EKS refused them.
	RetryAt time.Time `json:"retryAt,omitzero"`
	// Refusal is what AWS said then.
	Refusal string   `json:"refusal,omitempty"`
	Awaited *Awaited `json:"awaited,omitempty"`
	GivenUp *GivenUp `json:"givenUp,omitempty"`
	Surplus *Surplus `json:"surplus,omitempty"`
}

// Waiting reports whether a size has been asked for, and has yet to be applied.
func (s *Edits) Waiting() bool {
	return s.Schedule.Open() || s.Surplus != nil || s.Min.Waiting+s.Desired.Waiting+s.Max.Waiting != ""
}

// Outdates reports whether a size that is waiting to be applied is newer than the settings show.
func (s *Edits) Outdates(read settings.Settings) bool {
	return slices.ContainsFunc(settings.Sizes, func(name settings.Name) bool {
		p := read.Source(name)
		return p.Name != "" && p.Precedes(s.Field(name).Waiting)
	})
}

// SizeRecords has a Field for each size.
type SizeRecords struct {
	Min     SizeRecord `json:"min,omitzero"`
	Desired SizeRecord `json:"desired,omitzero"`
	Max     SizeRecord `json:"max,omitzero"`
}

// Field returns the record of min, desired or max.
func (s *SizeRecords) Field(name settings.Name) *SizeRecord {
	return map[settings.Name]*SizeRecord{settings.Min: &s.Min, settings.Desired: &s.Desired, settings.Max: &s.Max}[name]
}

// SizeRecord is what has become of one size's edits.
type SizeRecord struct {
	// Settled is the last edit that was applied or passed over.
	Settled SizeValue `json:"settled,omitzero"`
	// InForce is set once the group has been seen to have the settled value.
	InForce bool `json:"inForce,omitempty"`

	// Waiting is a later edit that has been seen. The rest is about it.
	Waiting    string    `json:"waiting,omitempty"`
	HeldSince  time.Time `json:"heldSince,omitzero"`
	Conflicted bool      `json:"conflicted,omitempty"`
}

// SizeValue is one write of a size.
type SizeValue struct {
	Edit   string `json:"edit"`
	Number int    `json:"number"`
}

// Settle notes that an edit has been applied, or passed over for good.
func (f *SizeRecord) Settle(value SizeValue, inForce bool) {
	f.Settled, f.InForce = value, inForce
	if f.Waiting == value.Edit {
		f.Wait("")
	}
}

// Wait notes the edit that is now to be applied, or with "" that none is.
func (f *SizeRecord) Wait(edit string) {
	f.Waiting, f.HeldSince, f.Conflicted = edit, time.Time{}, false
}

// SizeCall is one valid call that some edits ask for.
type SizeCall struct {
	Edits  map[settings.Name]SizeValue `json:"edits"`
	Resize group.Resize                `json:"resize"`
	Before group.Sizes                 `json:"before"`
}

// After are the sizes that the call leaves.
func (r *SizeCall) After() group.Sizes { return r.Resize.Over(r.Before) }

// Sending is a request whose call has been ordered. Its edits are settled only once AWS has applied it.
type Sending struct {
	SizeCall
	Update RunningUpdate `json:"update,omitzero"`
	// Drained is set if the nodes that the call removes are empty.
	Drained bool `json:"drained,omitempty"`
	// Partly says what keeps the other nodes, if the call removes fewer than its edits ask for.
	Partly string `json:"partly,omitempty"`
	// Singles names the workloads whose only pod had to move.
	Singles string `json:"singles,omitempty"`
	// Lagging is EKS's own desired, if it was behind the ASG's and the call gives none.
	Lagging *int `json:"lagging,omitempty"`
	// At is when the call was ordered. It is cleared if AWS won't let us give back what the call took.
	At time.Time `json:"at,omitzero"`
}

// Asked is the request that is being sent, or nil if none is.
func (c *Sending) Asked() *SizeCall {
	if c == nil {
		return nil
	}
	return &c.SizeCall
}

// Awaited are the nodes that the last edit asked for.
type Awaited struct {
	Nodes int       `json:"nodes"`
	Since time.Time `json:"since"`
}

// GivenUp is the last drained scale-in, if it failed and is still wanted.
type GivenUp struct {
	Cuts map[settings.Name]Cut `json:"cuts"`
	// From is desired as the drain found it.
	From int       `json:"from"`
	Why  string    `json:"why"`
	At   time.Time `json:"at"`
}

// Nodes is how many the group would be left with.
func (g *GivenUp) Nodes() int {
	nodes := g.From
	for _, cut := range g.Cuts {
		nodes = min(nodes, cut.Number)
	}
	return nodes
}

// Cut is an edit of desired or max, with what it takes to make that wait again.
type Cut struct {
	SizeValue
	// Before is the size's record from before the edit was passed over. Period is the ID of the schedule's, if one asked.
	Before SizeRecord `json:"before,omitzero"`
	Period string     `json:"period,omitempty"`
}

// Surplus is a request to drain and remove the extra nodes that an update has left. It counts as an edit of desired.
type Surplus struct {
	SizeValue
	At    time.Time  `json:"at"`
	Field SizeRecord `json:"field,omitzero"`
}
