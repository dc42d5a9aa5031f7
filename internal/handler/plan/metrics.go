package plan

import (
	"time"

	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
)

// editLatency is how long the oldest edit in the decision's call has waited. It is not ok if the call is for no new edit.
func (d decided) editLatency() (latency time.Duration, ok bool) {
	call, after := d.action.Call, d.action.State
	request := after.Ledger.Sending.Asked()
	if call != nil && call.Caller == state.ForRaise && after.Update() != nil {
		request = after.Update().Raising
	} else if call == nil || call.Caller != state.ForEdits || d.snapshot.State.Ledger.Sending != nil {
		return 0, false
	}
	if request == nil {
		return 0, false
	}
	for _, name := range settings.Sizes {
		p, value := d.snapshot.Settings.Source(name), request.Edits[name]
		if value.Edit == p.Edit() && d.snapshot.State.Ledger.Field(name).Settled.Edit != value.Edit {
			latency, ok = max(latency, d.snapshot.Now.Sub(p.Modified)), true
		}
	}
	return latency, ok
}
