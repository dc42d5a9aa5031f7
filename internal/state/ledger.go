package state

import (
	"slices"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/settings"
)

// Ledger is what has been asked of a group's sizes, and what has become of it.
type Ledger struct {
	// SizeRecords are about the parameters.
	SizeRecords

	// Entries are the periods in force, of which the last wins. Changed is when one last started or ended.
	Entries []settings.Period `json:"entries,omitempty"`
	Changed time.Time         `json:"changed,omitzero"`
	// Cause names those starts and ends, until the group has their sizes.
	Cause string `json:"cause,omitempty"`
	// Starting is the ID of the entry whose start asks for a desired.
	Starting string  `json:"starting,omitempty"`
	Written  Written `json:"written,omitzero"`

	Sending *Sending `json:"sending,omitempty"`
	// RetryAt holds the edits back after EKS refused them.
	RetryAt time.Time `json:"retryAt,omitzero"`
	// Refusal is what AWS said then.
	Refusal string   `json:"refusal,omitempty"`
	Awaited *Awaited `json:"awaited,omitempty"`
	GivenUp *GivenUp `json:"givenUp,omitempty"`
}

// Written is what entries have done to one node group, so that their end can undo just that.
type Written struct {
	// Group is the node group's ARN.
	Group string `json:"group,omitempty"`
	// Given are the entries' sizes that have been applied, and so are not asked for again.
	Given group.Resize `json:"given,omitzero"`
	// Wrote has each size as nodetend last wrote it for an entry, and Own has the group's own size that this replaced.
	Wrote group.Resize `json:"wrote,omitzero"`
	Own   group.Resize `json:"own,omitzero"`
}

// Waiting reports whether a size has been asked for, and has yet to be applied.
func (s *Ledger) Waiting() bool {
	return s.Cause != "" || s.GivenUp.Retried() || s.Min.Waiting+s.Desired.Waiting+s.Max.Waiting != ""
}

// Scheduled reports whether an entry is in force, or has yet to be ended.
func (s *Ledger) Scheduled() bool {
	return len(s.Entries) > 0 || s.Cause != "" || s.Written.Wrote.Min != nil || s.Written.Wrote.Max != nil
}

// AskedForZero reports whether an entry has taken the group to no nodes, or the last desired that was written did.
func (s *Ledger) AskedForZero() bool {
	byEntry := s.Written.Wrote.Desired != nil && *s.Written.Wrote.Desired == 0
	byParameter := s.Desired.InForce && s.Desired.Settled.Number == 0
	return byEntry || byParameter
}

// Outdates reports whether a size that is waiting to be applied is newer than the settings show.
func (s *Ledger) Outdates(read settings.Settings) bool {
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

// Source is what asks for a size.
type Source string

// The sources. Each is how the IDs of its edits begin, as stored calls have them.
const (
	ByParameter Source = ""
	ByEntry     Source = "schedule-"
	// ByRetry asks for the extra nodes of an update to go.
	ByRetry Source = "retry-"
)

// Source says what has asked for the value.
func (v SizeValue) Source() Source {
	for _, source := range []Source{ByEntry, ByRetry} {
		if strings.HasPrefix(v.Edit, string(source)) {
			return source
		}
	}
	return ByParameter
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

// GivenUp is the last scale-in whose drain failed, if it is still wanted.
type GivenUp struct {
	Cuts map[settings.Name]SizeValue `json:"cuts"`
	// From is desired as the drain left it.
	From int    `json:"from"`
	Why  string `json:"why"`
	// At is when the drain first failed. RetryAt is when it is tried again: by itself for an entry, and otherwise on a retry.
	At      time.Time `json:"at"`
	RetryAt time.Time `json:"retryAt,omitzero"`
}

// Retried reports whether there is a scale-in that is to be tried again.
func (g *GivenUp) Retried() bool { return g != nil && !g.RetryAt.IsZero() }

// Nodes is how many the group would be left with.
func (g *GivenUp) Nodes() int {
	nodes := g.From
	for _, cut := range g.Cuts {
		nodes = min(nodes, cut.Number)
	}
	return nodes
}
