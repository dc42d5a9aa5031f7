package decision

import (
	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/state"
)

// Effects collects what a decision concludes besides its step. Nothing is sent or stored until the decision is over.
type Effects struct {
	condition.Set
	// Told is the set that earlier decisions have stored.
	Told condition.Told
	// Shared are the writes that reach beyond the group.
	Shared state.Shared
}

// News lists the conditions that are to be told so far.
func (in Input) News() []*condition.Condition {
	news, _ := in.Set.News(in.Told, in.Now)
	return news
}

// Reason is a condition as it is stored, or nil.
func Reason(c *condition.Condition) *state.Reason {
	if c == nil {
		return nil
	}
	return state.Because(state.Code(c.Code), "%v", c)
}
