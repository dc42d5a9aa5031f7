package eks

import (
	"time"

	"github.com/nodetend/nodetend/internal/sim/autoscaling"
)

func (r *rollout) scaleDown() {
	r.stepsLeft, r.maxLeft = r.Surplus(), r.Surge
	r.remembered = r.asg.Sizes()
	if r.enter(ScaleDown) {
		r.nextStep(r.stepsLeft > 0)
	}
}

func (r *rollout) nextStep(more bool) {
	if more {
		r.after(r.options.ScaleDownStep, r.step)
	} else {
		r.finishAfter(r.options.Tail, r.finish)
	}
}

// step lowers max and desired by one.
func (r *rollout) step() {
	if r.exiting {
		return
	}
	if r.shrunk && r.options.OutsideShrink == Exits {
		r.finishAfter(0, r.exit)
		return
	}
	r.stepsLeft--
	r.lower(min(r.added, 1), 1) // desired falls only by what EKS added

	switch live := r.asg.Sizes(); {
	case r.options.OutsideShrink != Stops:
		r.nextStep(r.stepsLeft > 0)
	case r.replacesIfNeeded():
		r.nextStep(r.stepsLeft > 0 && live.Desired > r.Before.Desired && live.Max > r.Before.Max)
	default:
		r.nextStep(live.Max > max(r.Before.Max, live.Min))
	}
}

// finish takes back the part of max that no step has: the old nodes lowered desired alone.
func (r *rollout) finish() {
	switch {
	case !r.replacesIfNeeded() || r.exiting:
	case r.shrunk && r.options.OutsideShrink == Exits:
		r.restoreMax()
	default:
		r.lower(0, r.maxLeft)
	}
	r.succeed()
}

// lower writes lower sizes in the way that the reaction to an outside shrink
// implies. With nobody interfering, all the reactions agree.
func (r *rollout) lower(desired, maximum int) {
	live := r.asg.Sizes()
	r.maxLeft -= maximum
	switch r.options.OutsideShrink {
	case Relaunches:
		r.added -= desired
		r.remembered.Desired = max(r.remembered.Desired-desired, live.Min)
		r.remembered.Max = max(r.remembered.Max-maximum, r.remembered.Desired)
		r.write(r.remembered.Desired, r.remembered.Max)
	case Stops:
		if live.Desired <= r.Before.Desired {
			desired = 0
		}
		if above := live.Max - max(r.Before.Max, live.Min); above > 0 {
			r.shift(-desired, -min(maximum, above))
		}
	case Idles:
		if !r.shrunk {
			r.shift(-desired, -maximum)
		}
	default:
		r.shift(-desired, -maximum)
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
