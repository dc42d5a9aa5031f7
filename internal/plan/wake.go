package plan

import (
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/state"
)

// wake is the earliest deadline that is still to come, or zero. The next start or end of a schedule has a timer of its own.
func (d *decider) wake() (earliest time.Time) {
	moments := slices.Concat(d.in.LookAgain(d.in.Now), d.sizer().LookAgain(), d.restorer().LookAgain(), d.keeper().LookAgain())
	moments = append(moments, d.state.Removal.RetryAt)
	if held := d.state.Check.Held; held != nil {
		moments = append(moments, held.Until)
	}
	if refused := d.state.Removal.Refused; refused != nil {
		moments = append(moments, refused.Until)
	}
	if op := d.state.Parked; op != nil && op.Phase == state.Deferred {
		moments = append(moments, op.Since.Add(state.UndoAgain))
	}
	for _, delivery := range d.state.Notified.Undelivered {
		moments = append(moments, delivery.Next)
	}
	for _, moment := range moments {
		if moment.After(d.in.Now) && (earliest.IsZero() || moment.Before(earliest)) {
			earliest = moment
		}
	}
	return earliest
}
