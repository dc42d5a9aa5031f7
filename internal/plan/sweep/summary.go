package sweep

import (
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
)

// Summary is what the last look at a cluster found, or the sum of those of all clusters.
type Summary struct {
	// At is when the look ended, and Seconds how long after its sweep began that was.
	At      time.Time `json:"at"`
	Seconds int       `json:"seconds"`
	// Calls is what the look took, as the function Calls weighs them.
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
}

// Add counts other groups in.
func (s *Summary) Add(other Summary) {
	s.Groups, s.Unserved, s.NeedPerson = s.Groups+other.Groups, s.Unserved+other.Unserved, s.NeedPerson+other.NeedPerson
	s.Behind, s.Running, s.Seconds = s.Behind+other.Behind, s.Running+other.Running, max(s.Seconds, other.Seconds)
	if s.Oldest.IsZero() || !other.Oldest.IsZero() && other.Oldest.Before(s.Oldest) {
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

// Checked returns a cluster's summary with all its groups unserved, if a look that was booked for it has not ended in time.
func (a Agenda) Checked(cluster string, s Summary, now time.Time) Summary {
	const allowed, clockSkew = 30 * time.Second, 2 * time.Second
	missed := func(due time.Time) bool { return now.Sub(due) > allowed && s.At.Add(clockSkew).Before(due) }
	if missed(a.Due[cluster]) || missed(a.Before[cluster]) {
		s.Unserved = max(s.Groups, 1)
	}
	return s
}
