package sizing

import (
	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
)

// Raise returns the part of the waiting edits that lowers nothing, or nil. It need not wait for other work.
// sizes are those that the group would have without that work's extra nodes.
func (s Sizer) Raise(in decision.Input, sizes group.Sizes) *state.SizeCall {
	if in.Settings.Stopped() != "" || in.Settings.DryRun || in.AwaitQuiet().HasStep() {
		return nil
	}
	in.ASG.Sizes = sizes
	pending := dropSuperseded(in, s.pending(in))
	// A desired that is no cut is judged now. Later it might find fewer nodes, and add them although nobody asked.
	if !s.Desired.Conflicted && len(pending) == 1 && pending[0].name == settings.Desired && !pending[0].lowered() {
		pending = dropUnsafeCuts(in, pending)
	}
	chosen, _, conflict := choose(sizes, pending)
	// A desired that the group has already counts too, or it would later cut what an autoscaler adds.
	raises := chosen.where(func(e edit) bool {
		hasAlready := e.name == settings.Desired && e.Number == sizes.Desired
		return e.Number > e.live(sizes) || hasAlready
	})
	call, err := Compose(sizes, raises.resize())
	if conflict != nil || err != nil || len(raises) == 0 || in.Now.Before(s.RetryAt) {
		return nil
	}
	return newRequest(raises, call, sizes)
}

// dropSuperseded settles each waiting cut that a later raise contradicts, and returns the rest.
func dropSuperseded(in decision.Input, pending edits) edits {
	live := in.ASG.Sizes
	return pending.where(func(cut edit) bool {
		// An entry is a state to be in, so nothing supersedes it.
		if cut.scheduled() || cut.name == settings.Min || cut.Number >= cut.live(live) || cut.field.Conflicted {
			return true
		}
		for _, raise := range pending {
			// Edits that are written together are one change, even if it contradicts itself.
			later := raise.at.Sub(cut.at) > 2*decision.QuietPeriod
			if later && raise.name != settings.Max && raise.Number > max(cut.Number, raise.live(live)) {
				cut.field.Settle(cut.SizeValue, false)
				in.Tell(condition.EditSuperseded.With("edit", cut, "raise", raise))
				return false
			}
		}
		return true
	})
}
