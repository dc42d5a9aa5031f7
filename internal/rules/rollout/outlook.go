package rollout

import (
	"fmt"
	"time"

	"github.com/nodetend/nodetend/internal/prose"
)

// Outlook is what a group would be updated to, and what stands in the way.
type Outlook struct {
	Next  string    `json:"next,omitempty"`
	Hold  string    `json:"hold,omitempty"`
	Until time.Time `json:"until,omitzero"` // when the hold ends, if time alone ends it

	Change Change `json:"-"`
}

func hold(next string, until time.Time, format string, args ...any) Outlook {
	return Outlook{Next: next}.held(until, format, args...)
}

func (o Outlook) held(until time.Time, format string, args ...any) Outlook {
	o.Hold, o.Until = fmt.Sprintf(format, args...), until
	return o
}

// Ready reports whether there is a change and nothing holds it.
func (o Outlook) Ready() bool { return o.Next != "" && o.Hold == "" }

func (o Outlook) String() string {
	switch {
	case o.Next == "" && o.Hold == "":
		return ""
	case o.Next == "":
		return "No update: " + o.Hold + "."
	case o.Hold == "":
		return o.Next + " is next."
	case o.Until.IsZero():
		return fmt.Sprintf("%s waits: %s.", o.Next, o.Hold)
	}
	return fmt.Sprintf("%s waits until %s: %s.", o.Next, prose.Clock(o.Until), o.Hold)
}
