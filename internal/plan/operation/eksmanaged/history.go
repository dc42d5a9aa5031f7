package eksmanaged

import (
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/plan/operation"
	"github.com/nodetend/nodetend/internal/state"
)

// historyLag is how long the ASG's sizes and its history may disagree about one change.
const historyLag = 10 * time.Second

// history is what the ASG's activities say of an update.
type history struct {
	changes []group.SizeChange
	// launched has the time of each new node's launch. A node from before the surge is an old one.
	launched map[string]time.Time
	// served is when the first of them came into service, or zero.
	served time.Time
	// replaced and decremented have the times at which old nodes were terminated, without and with a decrement.
	replaced, decremented []time.Time
}

func (u *Update) history(c operation.Context) history {
	return newHistory(c.Facts.Activities(c.ASG.Name, c.Op.Began), c.Op.Began, u.Count.Raises...)
}

func newHistory(activities []group.Activity, began time.Time, raises ...state.Raise) history {
	h := history{changes: group.SizeChanges(activities, began), launched: map[string]time.Time{}}
	surge := slices.IndexFunc(h.changes, func(c group.SizeChange) bool {
		return c.Call == group.UpdateGroup && c.To.Desired > c.From && !isRaise(c, raises)
	})
	if surge < 0 {
		return h
	}
	for _, a := range activities {
		if a.Launched == "" || a.Started.Before(h.changes[surge].At) {
			continue
		}
		h.launched[a.Launched] = a.Started
		if !a.Ended.IsZero() && (h.served.IsZero() || a.Ended.Before(h.served)) {
			h.served = a.Ended
		}
	}
	for _, a := range activities {
		if a.Replaced != "" && !h.isNew(a.Replaced) && !a.Started.Before(began) {
			h.replaced = append(h.replaced, a.Started)
		}
	}
	for _, change := range h.changes {
		if h.mayBeEKS(change) {
			h.decremented = append(h.decremented, change.At)
		}
	}
	return h
}

func (h history) isNew(instance string) bool { return !h.launched[instance].IsZero() }

// mayBeEKS reports whether a change is a decrement that EKS may have made. An autoscaler terminates nodes with the same call,
// but EKS terminates only old ones, and only once it has new ones.
func (h history) mayBeEKS(change group.SizeChange) bool {
	return change.Call == group.TerminateInstance && !h.isNew(change.Instance) && !h.served.IsZero() && change.At.After(h.served)
}

// sizeChanges gives a decrement that is not EKS's as a plain lowering. None is, if most old nodes went without one.
func (h history) sizeChanges() []group.SizeChange {
	changes := slices.Clone(h.changes)
	for i, change := range changes {
		notByEKS := !h.mayBeEKS(change) || len(h.replaced) > len(h.decremented)
		if change.Call == group.TerminateInstance && notByEKS {
			changes[i].Call = group.SetDesired
		}
	}
	return changes
}

// lastDrained is when the last old node was terminated, or zero.
func (h history) lastDrained() time.Time {
	return slices.MaxFunc(slices.Concat(h.replaced, h.decremented, []time.Time{{}}), time.Time.Compare)
}

// launchedLast lists the nodes that came after the last old one had been drained, and so hold no pod that the update moved.
// There are none if anything since may have left pods in need of a node.
func (h history) launchedLast() (ids []string) {
	if h.lastDrained().IsZero() {
		return nil
	}
	drained := h.lastDrained().Add(-historyLag)
	if slices.ContainsFunc(h.changes, func(c group.SizeChange) bool { return c.At.After(drained) && c.ByAutoscaler() }) {
		return nil
	}
	for id, at := range h.launched {
		if at.After(drained) {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids
}

// mostWanted replays the changes since an update began. It returns the most nodes that anyone but EKS has wanted,
// and how many of those an autoscaler has terminated since.
// A change that may be either's counts so that fewer nodes are surplus.
func mostWanted(before group.Sizes, changes []group.SizeChange, raises []state.Raise, asg group.ASG) (most, givenBack int) {
	wanted, added, surge := before.Desired, 0, 0
	// EKS never raises max without desired, and never has more of desired than it has added to max.
	follow := func(now, nodes int) {
		if now > surge {
			nodes = max(nodes, now-surge)
		}
		added, surge = min(max(added+nodes, 0), now), now
	}
	for _, change := range changes {
		if change.Call == group.TerminateInstance {
			added = max(added-1, 0)
			continue
		}
		if change.Call == group.UpdateGroup && !isRaise(change, raises) {
			// EKS's scale-down may write its own max, and so take out what we had added to it.
			if left := surge + change.To.Desired - change.From; left < surge && change.To.Max-before.Max == left {
				raises = slices.DeleteFunc(slices.Clone(raises), func(r state.Raise) bool { return r.At.Before(change.At) })
			}
			follow(surgeAt(change.At, change.To.Max-before.Max, raises), change.To.Desired-change.From)
		}
		if change.Instance != "" {
			wanted = max(wanted-1, before.Desired)
		}
		wanted = max(wanted, change.To.Desired-added)
		most = max(most, wanted)
	}
	// A change that launched nothing is in no activity, and shows only in the sizes.
	if len(changes) == 0 || asg.ReadAt.Sub(changes[len(changes)-1].At) > historyLag {
		now := surgeAt(asg.ReadAt, asg.Sizes.Max-before.Max, raises)
		follow(now, min(0, now-surge))
		wanted = max(wanted, asg.Sizes.Desired-added)
	}
	most = max(most, wanted)
	return most, most - wanted
}

// isRaise reports whether a change in the history is one of our own raises.
func isRaise(change group.SizeChange, raises []state.Raise) bool {
	return slices.ContainsFunc(raises, func(r state.Raise) bool { return r.Written == change.To && change.At.Sub(r.At).Abs() <= time.Minute })
}

// surgeAt is the part of what max had gained by a time that our own raises had not added.
func surgeAt(at time.Time, gained int, raises []state.Raise) int {
	for _, raise := range raises {
		if !raise.At.Truncate(time.Second).After(at) {
			gained -= raise.AddedMax
		}
	}
	return max(0, gained)
}
