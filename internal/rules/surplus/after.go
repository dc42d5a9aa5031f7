package surplus

import (
	"cmp"
	"fmt"
	"time"

	"github.com/nodetend/nodetend/internal/group"
	"github.com/nodetend/nodetend/internal/machine"
	"github.com/nodetend/nodetend/internal/rules/removal"
	"github.com/nodetend/nodetend/internal/rules/turn"
	"github.com/nodetend/nodetend/internal/settings"
)

const retryAfter = 10 * time.Minute

// Leftover is a surge that an update left in max. It is not drift.
type Leftover struct {
	ASG    string `json:"asg"`
	Max    int    `json:"max"`    // from before the update
	Raised int    `json:"raised"` // as the update left it
	// Max goes back once desired is at most Fits. Nil leaves it raised.
	Fits    *int      `json:"fits,omitempty"`
	Token   string    `json:"token,omitempty"`
	RetryAt time.Time `json:"retryAt,omitzero"`
}

// Mend puts right the sizes that a finished update left below the shrink's target.
func (w *Watch) Mend(t *turn.Turn, r *removal.State) turn.Move {
	// If another update has begun, the sizes are its own.
	if w.confirm(t, r); w.Write == nil || !t.Group.Status.Idle() {
		return turn.Move{}
	}
	return w.repair(t, r, r.Plan.Target.Max)
}

// End closes the watch on an update that is over, and returns a sentence on what it left, if anything.
func (s *State) End(t *turn.Turn, failed bool) (left string) {
	w, live := s.Watch, t.ASG.Sizes
	s.Watch = nil
	surge := w.surge(live)
	if !failed && w.shrinks(t.Settings) && w.Write == nil && !w.GaveUp {
		if w.Unmet == oldNodesListed && surge > 0 && live.Desired-surge > w.High {
			w.Unmet = "desired rose as the last old node went, and EKS ended the update at once"
		}
		w.giveUp(t, cmp.Or(w.Unmet, "the update ended before nodetend looked at it"))
	}
	if earlier := s.Leftover; surge == 0 && earlier != nil && earlier.Raised == live.Max {
		return fmt.Sprintf(" The group is %v, which includes what an earlier update left; max was %d before that.", live, earlier.Max)
	}
	// With a percentage, the surge was cut to a size that the group may no longer have.
	peak := t.ASG
	peak.Sizes.Desired = max(live.Desired, w.High+surge)
	if surge == 0 || surge > t.Group.UpdateConfig.SurgeCeiling(peak) || !t.Group.Status.Idle() {
		return ""
	}

	leftover := &Leftover{ASG: t.ASG.Name, Max: w.Baseline.Sizes.Max, Raised: live.Max}
	if earlier := s.Leftover; earlier != nil && earlier.Raised == leftover.Max {
		leftover.Max = earlier.Max
	}
	s.Leftover = leftover
	if w.Write != nil && !w.Write.Disturbed {
		leftover.Fits = new(leftover.Max)
		return "" // the shrink kept this max, for an edit that is waiting
	}
	left = fmt.Sprintf(" EKS left the group at %v; it was %v.", live, w.Baseline.Sizes)
	if t.Settings.Shrink == settings.ShrinkOff {
		return left
	}
	// A failed update's surplus may hold pods that can't move. They keep their headroom.
	leftover.Fits = new(leftover.Max)
	if failed {
		leftover.Fits = new(min(leftover.Max, w.High))
	}
	return left + fmt.Sprintf(" No node is removed, and max goes back to %d once desired is %d or less.", leftover.Max, *leftover.Fits)
}

// Excuses reports whether the live max differs from this one only by a leftover surge.
func (s *State) Excuses(bound int) bool { return s.Leftover != nil && s.Leftover.Max == bound }

// RestoreMax takes a leftover surge out of an idle group's max, once that removes no node.
func (s *State) RestoreMax(t *turn.Turn) turn.Move {
	left, live := s.Leftover, t.ASG.Sizes
	if left == nil {
		return turn.Move{}
	}
	adopted := t.Settings.Max != nil && *t.Settings.Max == left.Raised
	if left.ASG != t.ASG.Name || live.Max != left.Raised || adopted {
		s.Leftover = nil
		return turn.Move{}
	}
	if t.OutcomeOf(left.Token).Denied() {
		left.RetryAt = t.Now.Add(retryAfter)
	}
	if left.Fits == nil || live.Desired > *left.Fits || t.Now.Before(left.RetryAt) ||
		t.Settings.Stopped() != "" || t.Settings.DryRun || t.ASG.Operator != "" {
		return turn.Move{}
	}
	move := t.Act(machine.Repair, machine.Order{Sizes: &live, Resize: group.Resize{Max: &left.Max}},
		"an update left max at %d, and desired now fits under %d", live.Max, left.Max)
	left.Token = move.Order.Token
	return move
}
