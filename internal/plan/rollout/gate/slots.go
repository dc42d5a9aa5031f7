package gate

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/rollout/pace"
	"github.com/nodetend/nodetend/internal/state"
)

// This file has the gate that decides which of a cluster's groups may change their nodes at the same time.

// renewalCountsFor is how long a trial of nodes with no new build counts. It shows only that new nodes could join at that time.
const renewalCountsFor = 24 * time.Hour

// AskForSlot returns the request with the slot that its change needs, as far as that is known before the cluster is asked.
// A change that has had to wait goes by the cluster's last answer, so that it asks again only when it may start.
func AskForSlot(c state.ClusterCheck, r Request) Request {
	r.Slot = state.Slot{Shared: r.Settings.SharesSlots(), Brings: novelty(r)}
	if c.Goal == r.Change.Goal && c.Slot != nil && r.Slot.Shared {
		r.Slot.Shared, r.Slot.Moves, r.Crowd = c.Slot.Shared, c.Slot.Moves, c.Crowd
	}
	return r
}

// KeepAsking stores the request's slot while the cluster is being asked, so that a sweep can tell which others may start too.
func KeepAsking(c *state.ClusterCheck, r Request) {
	if r.Settings.SharesSlots() && c.Held == nil {
		*c = state.ClusterCheck{Goal: r.Change.Goal, Slot: &r.Slot, Crowd: r.Crowd}
	}
}

// novelty leaves out a rollback, which brings what has run before, and an empty group, which would prove nothing.
func novelty(r Request) state.Novelty {
	c := r.Change
	switch {
	case c.Backward || len(r.ASG.Members()) == 0:
		return state.Novelty{}
	case c.PlainRecycle():
		return state.Novelty{Build: c.Build(), Variant: "template of " + r.Ref.Name} // No other group can try it.
	case c.Build() == "" && c.Kind == change.Switch && r.Standby.Nodegroup.AMIType != r.Group.AMIType:
		return state.Novelty{Variant: r.Standby.Nodegroup.AMIType}
	case c.Build() == "":
		return state.Novelty{Variant: "renewal"}
	case c.Release == "":
		return state.Novelty{Build: c.Build()}
	}
	// AL2 and AL2023 have the same builds, and little else in common.
	system, _, _ := strings.Cut(r.Group.AMIType, "_")
	return state.Novelty{Build: c.Build(), Variant: strings.TrimSpace(system + " " + c.Kubernetes)}
}

// CheckSlot completes the slot with the cluster's answer and the batch, and says why the change must wait after all.
func CheckSlot(c *state.ClusterCheck, r Request, nodes group.Inspection, batch state.Batch) (state.Slot, *condition.Condition) {
	r.Slot.Shared, r.Slot.Moves, r.Crowd = r.Settings.SharesSlots(), nil, 0
	if !r.Slot.Shared || len(r.ASG.Members()) == 0 {
		return r.Slot, nil
	}
	room := r.Facts.Headroom(r.Live(), r.Change.Asked.Types)
	demand := r.Pace()
	demand.Nodes = nodes
	r.Slot.Shared = nodes.Footprint.Known && len(room.Unread) == 0
	r.Slot.Moves, r.Slot.Takes = nodes.Footprint.Keys, pace.Takes(demand, batch, room)

	holders := rivals(r)
	if r.Slot.Shared && !fitsBeside(r.Slot, holders, pace.Free(room)) {
		r.Crowd = len(holders)
	}
	why := slotFree(r)
	if why != nil {
		*c = state.ClusterCheck{Goal: r.Change.Goal, Slot: &r.Slot, Crowd: r.Crowd}
	}
	return r.Slot, why
}

// fitsBeside counts all the extra nodes of the others as yet to come, since the usage metrics lag.
// What only this change takes needs no check, because its batch was chosen to fit.
func fitsBeside(slot state.Slot, holders []decision.Holder, free map[string]int) bool {
	return !slices.ContainsFunc(slices.Collect(maps.Keys(slot.Takes)), func(what string) bool {
		promised := 0
		for _, other := range holders {
			promised += other.Slot.Takes[what]
		}
		return promised > 0 && slot.Takes[what] > free[what]-promised
	})
}

// shares goes by the settings too, since they may have changed since the slot was taken.
func shares(r Request) bool { return r.Slot.Shared && r.Settings.SharesSlots() }

// rivals are the other groups that hold a slot. One that has freed it early still counts for a change that runs alone or by number.
func rivals(r Request) []decision.Holder {
	return slices.DeleteFunc(slices.Clone(r.Facts.Slots().Holders), func(other decision.Holder) bool {
		freed := other.Slot.Freed && shares(r)
		return other.Name == r.Ref.Name || freed
	})
}

func slotFree(r Request) *condition.Condition {
	holders := rivals(r)
	where := func(keep func(state.Slot) bool) (names []string) {
		for _, other := range holders {
			if keep(other.Slot) {
				names = append(names, other.Name)
			}
		}
		return names
	}
	all, alone := where(func(state.Slot) bool { return true }), where(func(s state.Slot) bool { return !s.Shared })
	switch {
	case len(all) < r.Settings.Concurrency:
		return nil
	case !r.Settings.SharesSlots():
		return condition.NoFreeSlot.With("concurrency", r.Settings.Concurrency, "others", all)
	case !r.Slot.Shared:
		return condition.RunsAlone.With("others", all)
	case len(alone) > 0:
		return condition.OtherRunsAlone.With("others", alone)
	}

	trials := r.Facts.Slots().Trials
	first := where(func(s state.Slot) bool { return !proven(trials, s.Brings, r.Now) })
	sharing := where(func(s state.Slot) bool { return group.Overlap(s.Moves, r.Slot.Moves) })
	switch {
	case len(first) > 0 && !proven(trials, r.Slot.Brings, r.Now):
		return condition.NotTried.With("others", first)
	case len(sharing) > 0:
		return condition.SharedWorkload.With("others", sharing)
	case r.Crowd > 0 && len(all) >= r.Crowd:
		return condition.SharedQuota.With("others", all)
	}
	return nil
}

// proven reports whether some group's pods have become Ready on a novelty, and it has failed in none.
func proven(trials []state.Trial, novelty state.Novelty, now time.Time) bool {
	passed := novelty.IsZero()
	for _, trial := range trials {
		lapsed := novelty.Build == "" && now.Sub(trial.From) > renewalCountsFor
		switch {
		case trial.Of != novelty || lapsed:
		case trial.Failed:
			return false
		case !trial.From.After(now):
			passed = true
		}
	}
	return passed
}

// WaitsForSlot reports whether a hold is one of this gate's.
func WaitsForSlot(why *condition.Condition) bool {
	return why.Is(condition.NoFreeSlot, condition.RunsAlone, condition.OtherRunsAlone, condition.NotTried, condition.SharedWorkload,
		condition.SharedQuota)
}
