// Package leftover remembers what an update left in a group's sizes and update configuration, and puts back what it can.
package leftover

import (
	"time"

	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/model/notice"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
	"github.com/nodetend/nodetend/internal/text/phrase"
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
// askedMax is the max that a parameter or an entry gives, if one does.
func (s Restorer) Restore(in decision.Input, askedMax *int) decision.Result {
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
	if accepted := askedMax != nil && *askedMax == left.Raised; left.ASG != in.ASG.Name || live.Max != left.Raised || accepted {
		s.Max = nil
		return decision.Result{}
	}
	if err := in.Answer.Refusal(); err != nil && in.Answer.Caller == state.ForLeftover && in.Answer.Step == machine.Repair {
		left.RetryAt = in.Now.Add(retryAfter)
		in.NotifyOnce("leftover", err.Error(), in.Notice(notice.DriftDetected,
			"An update left max at %d, and AWS refused to put it back to %d: %v. It is tried again every %s.",
			left.Raised, left.Before, err, phrase.Span(retryAfter)))
	}
	if left.Fits == nil || live.Desired > *left.Fits || in.Now.Before(left.RetryAt) ||
		in.Settings.Stopped() != "" || in.Settings.DryRun || in.ASG.Operator != "" {
		return decision.Result{}
	}
	live.Max = left.Before
	return in.Resize(state.ForLeftover, machine.Repair, live, "an update left max at %d, and desired now fits under %d",
		left.Raised, left.Before)
}
