package eks

import (
	"time"

	"github.com/nodetend/nodetend/internal/sim/autoscaling"
)

func (r *rollout) scaleDown() {
	r.stepsLeft = r.Surge
	r.remembered = r.asg.Sizes()
	if r.enter(ScaleDown) {
		r.after(r.options.ScaleDownStep, r.step)
	}
}

// step lowers max and desired by one, in the way that the reaction to an
// outside shrink implies. With nobody interfering, all four agree.
func (r *rollout) step() {
	if r.exiting {
		return
	}
	live := r.asg.Sizes()
	own := min(r.added, 1) // desired falls only by what EKS added
	r.stepsLeft--
	more := r.stepsLeft > 0

	switch r.options.OutsideShrink {
	case Relaunches:
		r.added -= own
		r.remembered.Desired = max(r.remembered.Desired-own, live.Min)
		r.remembered.Max = max(r.remembered.Max-1, r.remembered.Desired)
		r.write(r.remembered.Desired, r.remembered.Max)
	case Undershoots:
		r.shift(-own, -1)
	case Exits:
		if r.shrunk {
			r.finishAfter(0, r.exit)
			return
		}
		r.shift(-own, -1)
	default:
		if live.Desired <= r.Before.Desired {
			own = 0
		}
		floor := max(r.Before.Max, live.Min)
		if live.Max > floor {
			r.shift(-own, -1)
		}
		more = live.Max-1 > floor
	}

	if more {
		r.after(r.options.ScaleDownStep, r.step)
	} else {
		r.finishAfter(r.options.Tail, r.succeed)
	}
}

func (r *rollout) finishAfter(tail time.Duration, finish func()) {
	if r.shrunk {
		tail += r.options.ShrinkTail
	}
	r.after(tail, finish)
}

// resized notices what others do to the sizes. EKS can tell an autoscaler by
// its call, SetDesiredCapacity, but not by who it is.
func (r *rollout) resized(change autoscaling.Resize) {
	defer r.wake()
	if change.By.Party == autoscaling.EKS || r.Phase == Setup {
		return
	}
	from, to := change.From, change.To
	if to.Max < from.Max || r.Phase == ScaleDown && to.Desired < from.Desired {
		r.shrunk = true
	}
	if r.Phase == ScaleDown && to.Desired > from.Desired && (change.Operation == autoscaling.SetDesired || r.options.AnyRaiseExits) {
		r.exiting = true
		r.after(0, r.exit)
	}
}

// exit ends the update with its scale-down unfinished.
func (r *rollout) exit() {
	r.restoreMax()
	r.succeed()
}

func (r *rollout) restoreMax() {
	if live := r.asg.Sizes(); r.options.RestoresMax {
		r.write(live.Desired, min(live.Max, max(r.Before.Max, live.Desired)))
	}
}
