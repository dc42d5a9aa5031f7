package state

import (
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
)

// Agenda is when each cluster is looked at. All sweeps book in the one agenda, so together they keep to the rate.
type Agenda struct {
	// Due has each cluster's next read, or else its last.
	Due map[string]time.Time `json:"due,omitempty"`
	// Before has the read before that one. It shows a cluster's trouble while the next is yet to come.
	Before map[string]time.Time `json:"before,omitempty"`
	// Free is when the booked looks have had their time, and FreeForUrgent when those that went ahead have.
	Free          time.Time `json:"free,omitzero"`
	FreeForUrgent time.Time `json:"freeForUrgent,omitzero"`
	// Scan is where the next sweep goes on reading the names of the parameters.
	Scan string `json:"scan,omitempty"`
}

// SweepSummary is what the last read of a cluster found, or the sum of those of all clusters.
type SweepSummary struct {
	// At is when the read ended, and Seconds how long after its sweep began that was.
	At      time.Time `json:"at"`
	Seconds int       `json:"seconds"`
	// Calls is what the read took, as the function Calls weighs them.
	Calls int `json:"calls"`

	Groups int `json:"groups"`
	// Unserved counts the groups that could not be read or started, and 1 for a list of them that could not be read.
	Unserved   int            `json:"unserved,omitempty"`
	States     map[string]int `json:"states,omitempty"`
	NeedPerson int            `json:"needPerson,omitempty"`
	// Behind counts the groups for which there is a newer release. Oldest is when the oldest running one was published.
	Behind int       `json:"behind,omitempty"`
	Oldest time.Time `json:"oldest,omitzero"`

	// Running counts the groups that had an execution, or got one.
	Running int `json:"running,omitempty"`
	// Slots is how many of the groups can be updated at a time.
	Slots int `json:"slots,omitempty"`
	// Leaders are the groups of other clusters that these follow.
	Leaders []group.Ref `json:"leaders,omitempty"`
	// Soaks is what a cluster's followers need of their leaders. Add leaves it out.
	Soaks SoakRequests `json:"soaks,omitempty"`
}

// Add counts other groups in.
func (s *SweepSummary) Add(other SweepSummary) {
	s.Groups, s.Unserved, s.NeedPerson = s.Groups+other.Groups, s.Unserved+other.Unserved, s.NeedPerson+other.NeedPerson
	s.Behind, s.Running, s.Seconds = s.Behind+other.Behind, s.Running+other.Running, max(s.Seconds, other.Seconds)
	older := !other.Oldest.IsZero() && other.Oldest.Before(s.Oldest)
	if s.Oldest.IsZero() || older {
		s.Oldest = other.Oldest
	}
	for state, n := range other.States {
		if s.States == nil {
			s.States = map[string]int{}
		}
		s.States[state] += n
	}
	s.Leaders = append(s.Leaders, other.Leaders...)
	slices.SortFunc(s.Leaders, group.Ref.Compare)
	s.Leaders = slices.Compact(s.Leaders)
}
