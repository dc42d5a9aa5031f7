package analysis

import (
	"fmt"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/model/notice"
)

// The reactions of EKS to a shrink, as the simulator names them.
const (
	stops       = "stops"
	undershoots = "undershoots"
	relaunches  = "relaunches"
	exits       = "exits"
	idles       = "idles"
)

// staleFor is how long a read may still show the sizes from before a write.
const staleFor = 5 * time.Second

// A reaction is what EKS did after the shrink.
type reaction struct {
	// kind is empty if it is not known, and why then says so.
	kind, why string
	// quiet is set if EKS left the sizes alone, which three of the kinds do.
	quiet bool
	// tail is how much later the update ended than the kind explains.
	tail time.Duration
}

// SkipPartialShrink says why that experiment would add nothing to the timeline so far, or returns "".
func SkipPartialShrink(t Timeline) string {
	f := newFit(t)
	switch {
	case !f.reaction().quiet:
		return "it is needed only when EKS leaves the sizes alone after the shrink"
	case f.plannedSteps(f.shrink) < 2:
		return "it needs a scale-down of two steps or more, which a group in more zones has"
	}
	return ""
}

func (f *fit) reaction() reaction {
	u := f.shrink
	if !u.ok() {
		return reaction{why: u.why()}
	}
	removed, shrunk := u.notice(notice.SurplusRemoved)
	if !shrunk {
		return reaction{why: u.whyNoShrink()}
	}
	var r reaction
	before, stepsBefore := u.before(), 0
	for _, fall := range u.falls {
		if fall.max > before.Max && !fall.at.After(removed.Time) {
			stepsBefore++
		}
	}
	later := slices.DeleteFunc(slices.Clone(u.Samples), func(s Sample) bool { return !s.At.After(removed.Time.Add(staleFor)) })
	_, repaired := u.notice(notice.CapacityRepaired)
	switch {
	case slices.ContainsFunc(later, func(s Sample) bool { return s.Sizes.Max > before.Max }):
		r.kind = relaunches
	// nodetend may have repaired the sizes between two looks.
	case repaired || slices.ContainsFunc(later, func(s Sample) bool { return s.Sizes.Max < before.Max }):
		r.kind = undershoots
	default:
		r.quiet = true
		r.kind, r.why = f.quietReaction(stepsBefore)
	}
	if tail := f.unexplained(u, stepsBefore, r.kind); r.kind != "" && f.step.known() && tail > precision {
		r.tail = tail
	}
	return r
}

func (e Experiment) whyNoShrink() string {
	if skipped, told := e.notice(notice.ShrinkSkipped); told {
		return "nodetend made no shrink: " + skipped.Message
	}
	return "nodetend made no shrink"
}

// quietReaction tells apart the three reactions that write nothing after a whole shrink. The update's time alone
// can't, since EKS may add a wait of any length. After a partial shrink that follows the first step,
// only an EKS that stops at its earlier max removes another node, and only one that exits ends later than the first time.
func (f *fit) quietReaction(stepsBefore int) (kind, why string) {
	u := f.partial
	switch {
	case !u.ok():
		return "", u.why()
	case u.ByHand.IsZero() || !f.step.known():
		return "", "no scale-down lasted long enough for a partial shrink"
	}
	// The partial shrink leaves at least one surplus node, so only EKS can have removed the last.
	if u.last().Sizes.Desired <= u.nodes {
		return stops, ""
	}
	mismatch := func(kind string) time.Duration {
		return (f.unexplained(f.shrink, stepsBefore, kind) - f.unexplained(u, 1, kind)).Abs()
	}
	ifExits, ifIdles := mismatch(exits), mismatch(idles)
	switch {
	case ifExits+precision < ifIdles:
		return exits, ""
	case ifIdles+precision < ifExits:
		return idles, ""
	}
	return "", fmt.Sprintf("the times of the %s and %s experiments fit an EKS that exits as well as one that idles", Shrink, PartialShrink)
}

// unexplained is how much later an update ended than a reaction predicts, if EKS had made some steps before the shrink.
func (f *fit) unexplained(u update, stepsBefore int, kind string) time.Duration {
	start, step := f.scaleDownStart(u), f.step.value()
	nextStep := time.Duration(stepsBefore+1) * step
	predicted := time.Duration(f.plannedSteps(u))*step + f.tail.value()
	switch kind {
	case stops:
		predicted = nextStep + f.tail.value()
	case exits:
		predicted = nextStep
	}
	return u.Update.Ended.Sub(start) - predicted
}
