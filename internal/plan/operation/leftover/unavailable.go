package leftover

import (
	"errors"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/state"
)

// KeepUnavailable notes the group's own max-unavailable, before the call that sets ours.
func (s Restorer) KeepUnavailable(in decision.Input, ours group.Unavailable) {
	if live := in.Group.UpdateConfig.Unavailable; s.Unavailable == nil || !slices.Contains(s.Unavailable.Ours, live) {
		s.Unavailable = &state.LeftoverUnavailable{Own: live}
	}
	if left := s.Unavailable; !slices.Contains(left.Ours, ours) {
		left.Ours = append(left.Ours, ours)
	}
	s.Unavailable.RetryAt = time.Time{}
}

// RestoreUnavailable puts the group's own max-unavailable back, whatever the settings say. One that someone else has written stays.
// It has no step while EKS is busy with something else, and must then be called again.
func (s Restorer) RestoreUnavailable(in decision.Input) decision.Result {
	left := s.Unavailable
	if left == nil {
		return decision.Result{}
	}
	if wait, err := followRestore(left, in); wait.HasStep() {
		return wait
	} else if err != nil && !in.Now.Before(left.RetryAt) {
		left.RetryAt = in.Now.Add(retryAfter)
		in.Tell(condition.BatchNotRestored.With("is", in.Group.UpdateConfig.Unavailable, "want", left.Own, "error", err, "every", retryAfter))
	}
	config := in.Group.UpdateConfig
	own := left.Own.Within(min(in.ASG.Sizes.Max, in.Group.LaggingMax))
	switch {
	case !in.Group.Status.Idle():
	case config.Unavailable == own || !slices.Contains(left.Ours, config.Unavailable):
		s.Unavailable = nil
		in.Ended(condition.BatchNotRestored)
	case !in.Now.Before(left.RetryAt):
		config.Unavailable = own
		return in.Act(state.ForLeftover, machine.Configure, machine.Order{UpdateConfig: config}, "the group's own max-unavailable is %v", own)
	}
	return decision.Result{}
}

// followRestore sees our call to its end, and returns why it failed.
func followRestore(u *state.LeftoverUnavailable, in decision.Input) (decision.Result, error) {
	if answer := in.Answer; answer.Caller == state.ForLeftover && answer.Step == machine.Configure {
		if answer.Status != decision.Applied {
			return decision.Result{}, answer.Refusal()
		}
		u.Restoring = &state.RunningUpdate{ID: answer.Outcome.ID}
	}
	if u.Restoring == nil {
		return decision.Result{}, nil
	}
	update, wait := in.ReadUpdate(u.Restoring)
	if update.Running {
		wait = decision.Wait(machine.WaitForEKS, decision.PollFast, "EKS is putting the group's update settings back")
	}
	if wait.HasStep() {
		return wait, nil
	}
	u.Restoring = nil
	if update.Failure != "" {
		return decision.Result{}, errors.New(update.Failure)
	}
	return decision.Result{}, nil
}
