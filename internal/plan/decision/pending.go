package decision

import (
	"time"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// Pending is what a group would be updated to, and what stands in the way. A site publishes it to the hub.
type Pending struct {
	Next string `json:"next,omitempty"`
	// Hold, Code and Until are those of Why.
	Hold  string         `json:"hold,omitempty"`
	Code  condition.Code `json:"code,omitempty"`
	Until time.Time      `json:"until,omitzero"`

	Change change.Change        `json:"-"`
	Why    *condition.Condition `json:"-"`
}

// Due is a change that nothing holds yet.
func Due(c change.Change) Pending { return Pending{Next: c.To, Change: c} }

// Held returns the change with a reason to hold it, unless it has one already or why is nil.
func (p Pending) Held(why *condition.Condition) Pending {
	if why != nil && p.Why == nil {
		p.Why = why.And("to", p.Next, "build", p.Change.Named())
		p.Hold, p.Code, p.Until = p.Why.String(), why.Code, why.Until
	}
	return p
}

// Ready reports whether there is a change and nothing holds it.
func (p Pending) Ready() bool { return p.Next != "" && p.Hold == "" }

func (p Pending) String() string {
	switch {
	case p.Hold != "":
		return condition.Waits(p.Next, p.Hold, p.Until)
	case p.Next != "":
		return phrase.Opening(p.Next) + " is next."
	}
	return ""
}
