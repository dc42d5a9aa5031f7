package analysis

import (
	"slices"
	"time"
)

// precision is the least difference between two measured times that is taken for real.
const precision = 20 * time.Second

// The ways in which EKS ends old nodes, as the simulator names them.
const (
	replaced         = "replaced"
	decremented      = "decremented"
	replacedIfNeeded = "replaced-if-needed"
)

// A mean is the average of measured times. It is not known if there were none.
type mean struct {
	sum time.Duration
	n   int
}

func (m *mean) add(times ...time.Duration) {
	for _, d := range times {
		m.sum, m.n = m.sum+d, m.n+1
	}
}

func (m mean) known() bool          { return m.n > 0 }
func (m mean) value() time.Duration { return max(m.sum/time.Duration(max(m.n, 1)), 0) }

// A fit is the simulator's model of an update, with the values that the timeline gives it.
type fit struct {
	Timeline
	oneNode, shrink, paced, partial, oneAtATime, fast update
	// plain are the updates that EKS finished undisturbed.
	plain []update

	oldNodes                                                string
	setup, surgeGap, launch, terminate, replace, step, tail mean
	// early is set if the scale-down does not wait for the last old instance to go. It is nil if that can't be told.
	early *bool
}

func newFit(t Timeline) *fit {
	f := &fit{
		Timeline: t, oneNode: t.update(OneNode), shrink: t.update(Shrink), paced: t.update(PacedShrink),
		partial: t.update(PartialShrink), oneAtATime: t.update(OneAtATime), fast: t.update(FastPace),
	}
	f.plain = succeeded(f.oneNode, f.oneAtATime, f.fast)
	u := f.oneAtATime
	switch {
	case u.ok() && u.earlyRaise:
		f.oldNodes = decremented
	case u.ok() && u.decrements:
		f.oldNodes = replacedIfNeeded
	case slices.ContainsFunc(f.plain, func(u update) bool { return !u.decrements }):
		f.oldNodes = replaced
	}
	for _, u := range f.updates() {
		f.setup.add(u.rises[0].Sub(u.Update.Created))
		f.surgeGap.add(gaps(u.rises)...)
		f.launch.add(u.stays(func(i Instance) bool { return !i.inService() && !i.leaving() })...)
		f.terminate.add(u.stays(Instance.leaving)...)
	}
	if f.setup.known() && !f.surgeGap.known() {
		f.surgeGap.add(0)
	}
	f.fitScaleDown()
	f.fitReplace()
	return f
}

func succeeded(updates ...update) []update {
	return slices.DeleteFunc(updates, func(u update) bool { return !u.ok() })
}

func (f *fit) updates() []update {
	return succeeded(f.oneNode, f.shrink, f.paced, f.partial, f.oneAtATime, f.fast)
}

func gaps(times []time.Time) (between []time.Duration) {
	for i := 1; i < len(times); i++ {
		between = append(between, times[i].Sub(times[i-1]))
	}
	return between
}

// steps are the times of an undisturbed scale-down's steps. Max also falls as an update ends, which is no step.
func (f *fit) steps(u update) (times []time.Time) {
	for _, fall := range u.falls {
		if fall.withDesired || f.oldNodes == decremented {
			times = append(times, fall.at)
		}
	}
	return times
}

// plannedSteps is how many steps EKS would have made had nobody interfered.
func (f *fit) plannedSteps(u update) int {
	if f.oldNodes == decremented {
		return u.surge
	}
	return u.surplus
}

// scaleDownStart is when the wait for the first step began.
func (f *fit) scaleDownStart(u update) time.Time {
	if f.early != nil && *f.early {
		return u.oldLeft
	}
	return u.oldLeft.Add(f.terminate.value())
}

func (f *fit) fitScaleDown() {
	var first mean
	for _, u := range f.plain {
		if steps := f.steps(u); len(steps) > 0 {
			first.add(steps[0].Sub(u.oldLeft))
			f.step.add(gaps(steps)...)
			f.tail.add(u.Update.Ended.Sub(steps[len(steps)-1]))
		}
	}
	if f.step.known() && f.terminate.value() > precision {
		f.early = new(first.value() < f.step.value()+f.terminate.value()/2)
	}
	if !f.step.known() && first.known() {
		f.step.add(first.value() - f.terminate.value())
	}
	for _, u := range f.plain {
		if !first.known() {
			f.tail.add(u.Update.Ended.Sub(f.scaleDownStart(u)))
		}
	}
}

// fitReplace spreads each upgrade phase over its batches, less the waits that the simulator adds between them.
// It pools the updates, since it does not always show that zone balancing has spared one a batch.
func (f *fit) fitReplace() {
	wait := f.launch.value()
	if f.oldNodes == decremented {
		wait += f.terminate.value()
	}
	for _, u := range f.plain {
		if u.rebalanced > 0 {
			continue
		}
		waits := u.batches() - 1
		if f.oldNodes == replacedIfNeeded {
			waits = u.raises
		}
		drain := (u.oldLeft.Sub(u.surged) - time.Duration(waits)*wait) / time.Duration(u.batches())
		f.replace.add(slices.Repeat([]time.Duration{drain + wait}, u.batches())...)
	}
}
