// Package pair looks after two node groups that are one: it tells which half is in use, and keeps the other empty, hidden from
// Cluster Autoscaler and ready for the next change. The switch between them is a replacement; see package bluegreen.
package pair

import (
	"cmp"
	"slices"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
)

// Halves are the node groups of a pair. Standby is zero if there is none, or more than one.
type Halves struct {
	InUse, Standby group.Live
	// Others are all but InUse.
	Others []group.Live
}

// Split tells apart the node groups that have one name. It is not ok if they are no pair, or it can't be told which is in use.
func Split(named []group.Live, s settings.Settings, stored *state.State) (h Halves, ok bool) {
	marked := func(l group.Live) bool { return l.ASG.IsStandby() }
	// A typo must not turn a pair into two groups with one name, which would hold its size edits too.
	stillPaired := s.Unreadable(settings.Strategy) != "" && slices.ContainsFunc(named, marked)
	paired := s.Strategy == settings.StrategyPair || stillPaired
	if !paired || s.ASG != "" {
		return h, false
	}
	staying := slices.DeleteFunc(slices.Clone(named), group.Live.Leaving)
	running := slices.DeleteFunc(slices.Clone(staying), func(l group.Live) bool { return marked(l) || l.ASG.Sizes.Desired == 0 })
	// With three, a tool is replacing one half. If that is the one in use, it would lose any edit.
	replacingInUse := len(staying) > 2 && len(running) > 1
	if len(staying) == 0 || replacingInUse {
		return h, false
	}
	slices.SortStableFunc(staying, func(a, b group.Live) int { return inUseFirst(a, b, stored) })
	h.InUse, h.Others = staying[0], staying[1:]
	if len(h.Others) != 1 {
		return h, true
	}
	h.Standby = h.Others[0]
	if switchedByHand(h, stored) {
		h = Halves{InUse: h.Standby, Standby: h.InUse, Others: staying[:1]}
	}
	return h, true
}

// inUseFirst goes by what AWS shows, so that the answer is the same when the table is lost.
func inUseFirst(a, b group.Live, stored *state.State) int {
	rank := func(l group.Live) []int {
		sized := l.ASG.Name == stored.Baseline.Shape.ASG
		return []int{
			count(l.Nodegroup.ARN == stored.Subject.ARN && stored.Update() != nil), count(!l.ASG.IsStandby()),
			count(l.Nodegroup.Status.Idle() || l.Nodegroup.Status == group.Updating),
			// Whatever someone gives the other half, it must not cost the one that has been the group its nodes.
			count(sized && l.ASG.Sizes.Desired > 0), count(!isNew(l.ASG) && l.ASG.Sizes.Desired > 0),
			count(l.ASG.Sizes.Min > 0), l.ASG.Sizes.Desired, count(sized), l.ASG.Sizes.Max,
		}
	}
	return cmp.Or(slices.Compare(rank(b), rank(a)), a.ASG.Created.Compare(b.ASG.Created))
}

func count(is bool) int {
	if is {
		return 1
	}
	return 0
}

// switchedByHand reports whether someone has moved the group to its standby. Draining that would leave the group no node.
// A node that comes while the group is at zero anyway is more likely an autoscaler's, unless the standby has been given a min.
func switchedByHand(h Halves, stored *state.State) bool {
	standby, seen := h.Standby.ASG, stored.Baseline.Shape
	running := standby.Sizes.Desired > 0 && h.Standby.Nodegroup.Status.Idle()
	if !running || h.InUse.ASG.Sizes.Desired > 0 || stored.Working() {
		return false
	}
	staying := stored.Standby.Staying
	keptForPods := staying != nil && staying.Code == state.AwaitsPods
	wasAtZero := seen.ASG == h.InUse.ASG.Name && seen.Sizes.Desired == 0
	explained := keptForPods || wasAtZero || stored.Ledger.AskedForZero()
	return standby.Sizes.Min > 0 || !explained
}
