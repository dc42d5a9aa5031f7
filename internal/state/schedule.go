package state

import (
	"fmt"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// Schedule is the entries in force, and what they ask of the group.
type Schedule struct {
	// Periods are in order of precedence. The last wins.
	Periods []EntryInForce `json:"periods,omitempty"`

	Min     *Intent `json:"min,omitempty"`
	Desired *Intent `json:"desired,omitempty"`
	Max     *Intent `json:"max,omitempty"`
	// RaiseTo is the desired that an end has yet to bring back.
	RaiseTo int `json:"raiseTo,omitempty"`

	// Changed is when an entry last started or ended. Cause names those entries until their sizes are settled.
	Changed time.Time `json:"changed,omitzero"`
	Cause   string    `json:"cause,omitempty"`
	// Drain is kept for an end that comes after the group's parameters were deleted.
	Drain bool `json:"drain,omitempty"`
}

// EntryInForce is an entry in force.
type EntryInForce struct {
	settings.Period
	// Starting is set until the sizes of its start are settled, and DesiredDone once its desired is.
	Starting    bool `json:"starting,omitempty"`
	DesiredDone bool `json:"desiredDone,omitempty"`
	// Hidden is set if another entry's desired was applied in place of this one's, which then removes no node.
	Hidden bool `json:"hidden,omitempty"`
	// LoweredFrom is the desired that its end brings back.
	LoweredFrom int `json:"loweredFrom,omitempty"`
}

func (p EntryInForce) String() string {
	return fmt.Sprintf("the %s entry %s", p.Setting, phrase.Quote(p.Entry))
}

// An Intent is one size that the schedule asks for. That of a bound stands in for its parameter until the bound has returned.
type Intent struct {
	ID     string    `json:"id"`
	Number int       `json:"number"`
	At     time.Time `json:"at"`
	// Period is the ID of the period that asks. It is empty for an end.
	Period  string `json:"period,omitempty"`
	Settled bool   `json:"settled,omitempty"`

	// Before is a bound as the schedule found it. It is final once the bound has Moved.
	Before int  `json:"before,omitempty"`
	Moved  bool `json:"moved,omitempty"`
}

// IsOpen reports whether there is an intent that has yet to be applied.
func (i *Intent) IsOpen() bool { return i != nil && !i.Settled }

// HasMoved reports whether there is an intent that has changed the group's bound.
func (i *Intent) HasMoved() bool { return i != nil && i.Moved }

// Active reports whether an entry is in force, or has yet to be ended.
func (s *Schedule) Active() bool {
	return len(s.Periods) > 0 || s.Min != nil || s.Desired != nil || s.Max != nil
}

// Open reports whether a size is waiting to be applied.
func (s *Schedule) Open() bool { return s.Min.IsOpen() || s.Desired.IsOpen() || s.Max.IsOpen() }

// Slot is where the intent of one size is kept.
func (s *Schedule) Slot(name settings.Name) **Intent {
	return []**Intent{&s.Min, &s.Desired, &s.Max}[slices.Index(settings.Sizes, name)]
}

// Intent is what the schedule asks of one size, or nil.
func (s *Schedule) Intent(name settings.Name) *Intent { return *s.Slot(name) }
