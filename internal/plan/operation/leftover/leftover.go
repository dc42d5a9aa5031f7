// Package leftover remembers what an update left in a group's sizes and update configuration, and puts back what it can.
package leftover

import (
	"time"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
)

const retryAfter = 10 * time.Minute

// Restorer notes what updates leave, and puts it back.
type Restorer struct{ *state.Leftover }

// KeepNodes notes that the group has more nodes than are wanted, if it has.
func (s Restorer) KeepNodes(in decision.Input, wanted int) {
	if s.Nodes == nil && in.ASG.Sizes.Desired > wanted {
		s.Nodes = &state.LeftoverNodes{ASG: in.ASG.Name, Wanted: wanted, Desired: in.ASG.Sizes.Desired, Since: in.Now}
	}
}

// Restore looks at an idle group. It forgets what has gone or has been accepted, and takes the surge out of max if it can.
func (s Restorer) Restore(in decision.Input) decision.Result {
	live := in.ASG.Sizes
	if n := s.Nodes; n != nil {
		accepted := in.Settings.Source(settings.Desired).Modified.After(n.Since)
		if n.ASG != in.ASG.Name || live.Desired <= max(n.Wanted, live.Min) || accepted {
			s.Nodes = nil
		}
	}
	left := s.Max
	if left == nil {
		return decision.Result{}
	}
	if live.Max == left.Lowering {
		left.Raised = left.Lowering
	}
	if left.ASG != in.ASG.Name || live.Max != left.Raised {
		s.Max = nil
		return decision.Result{}
	}
	if err := in.Answer.Refusal(); err != nil && in.Answer.Caller == state.ForLeftover && in.Answer.Step == machine.Repair {
		left.RetryAt = in.Now.Add(retryAfter)
		in.Tell(condition.MaxNotRestored.With("is", left.Raised, "want", left.Before, "error", err, "every", retryAfter))
	}
	to := live
	if fits := left.Fits != nil && live.Desired <= *left.Fits; fits || left.Follows {
		to.Max = max(left.Before, live.Desired)
	}
	stopped := in.Settings.Stopped() != "" || in.Settings.DryRun || in.ASG.Operator != ""
	if to == live || stopped || in.Now.Before(left.RetryAt) {
		return decision.Result{}
	}
	if to.Max > left.Before {
		left.Lowering = to.Max
	}
	return in.Resize(state.ForLeftover, machine.Repair, to, "max was left at %d, and desired now fits under %d", left.Raised, to.Max)
}

// MoveTo hands a raised max on to the group that has replaced the one which had it.
func (s Restorer) MoveTo(asg string) {
	if s.Max != nil {
		s.Max.ASG = asg
	}
}

// LookAgain lists the moments at which a refused call is tried again.
func (s Restorer) LookAgain() (moments []time.Time) {
	if s.Max != nil {
		moments = append(moments, s.Max.RetryAt)
	}
	if s.Unavailable != nil {
		moments = append(moments, s.Unavailable.RetryAt)
	}
	return moments
}
