package surplus

import (
	"time"

	"github.com/nodetend/nodetend/internal/group"
	"github.com/nodetend/nodetend/internal/rules/turn"
)

// historyLag is how long the ASG's sizes and its history may disagree about one change.
const historyLag = 10 * time.Second

// recount brings High up to date from the ASG's history. Max less its baseline overstates what EKS has added
// whenever EKS ends an old node with a decrement, which lowers desired alone. An autoscaler's nodes would fill that gap unseen.
func (w *Watch) recount(t *turn.Turn, since time.Time) {
	if w.Baseline != nil {
		w.High = max(w.High, mostWanted(w.Baseline.Sizes, t.SizeChanges(since), t.ASG))
	}
}

// mostWanted replays the changes since an update began, and returns the most nodes that anyone but EKS has wanted.
// A change that may be either's counts so that fewer nodes are surplus.
func mostWanted(before group.Sizes, changes []group.SizeChange, asg group.ASG) int {
	wanted, added, surge := before.Desired, 0, 0
	// raise follows max. EKS never raises it without desired, and never has more of desired than it has added to max.
	raise := func(maxSize, nodes int) {
		now := max(0, maxSize-before.Max)
		if now > surge {
			nodes = max(nodes, now-surge)
		}
		added, surge = min(max(added+nodes, 0), now), now
	}
	for _, change := range changes {
		switch change.Call {
		case group.TerminateInstance:
			added = max(added-1, 0)
			continue
		case group.UpdateGroup:
			raise(change.To.Max, change.To.Desired-change.From)
		}
		wanted = max(wanted, change.To.Desired-added)
	}
	// A change that launched nothing is in no activity, and shows only in the sizes.
	if len(changes) == 0 || asg.ReadAt.Sub(changes[len(changes)-1].At) > historyLag {
		raise(asg.Sizes.Max, min(0, asg.Sizes.Max-before.Max-surge))
		wanted = max(wanted, asg.Sizes.Desired-added)
	}
	return wanted
}
