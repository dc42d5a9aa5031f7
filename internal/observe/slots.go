package observe

import (
	"context"
	"maps"
	"slices"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/plan"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/state"
	"github.com/nodetend/nodetend/internal/store"
)

// fewGroups is the most that a cluster may have for each decision to describe them all afresh.
const fewGroups = 10

// slotMemory keeps a release from costing a call for each pair of a cluster's groups.
type slotMemory struct {
	// updating is by cluster. handOn has those of them that a later view may use.
	updating memo[string, machine.Updating]
	handOn   memo[string, *machine.Updating]
	// asked has the groups that came as far as to want a slot, and expected those that are about to take one.
	asked    []group.Ref
	expected memo[group.Ref, state.Slot]
}

// slotsFor counts our own updates from the table, where they stand before EKS knows of them. It asks EKS
// for other people's only if those may leave the group a slot.
func (v *View) slotsFor(ctx context.Context, ref group.Ref) (decision.Slots, error) {
	records, err := v.ClusterRecords(ctx, ref.Cluster)
	if err != nil {
		return decision.Slots{}, err
	}
	own, err := v.Settings(ctx, ref)
	if err != nil {
		return decision.Slots{}, err
	}
	v.slots.asked = append(v.slots.asked, ref)
	slots := decision.Slots{Claims: records.Claims[ref.Cluster], Trials: trials(records, ref.Cluster)}
	held, counted := v.held(records, ref.Cluster), 0
	for name, slot := range held {
		mayShare := slot.Shared && own.SharesSlots()
		if name != ref.Name && !mayShare {
			counted++
		}
	}
	if counted < own.Concurrency {
		updating, err := v.slots.updating.get(ref.Cluster, func() (machine.Updating, error) { return v.readUpdating(ctx, ref.Cluster, records) })
		if err != nil {
			return slots, err
		}
		for _, name := range updating.Names {
			held[name] = state.Slot{}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(held)) {
		slots.Holders = append(slots.Holders, decision.Holder{Name: name, Slot: held[name]})
	}
	return slots, nil
}

// held has the slots that a cluster's groups hold or are about to take, by name.
func (v *View) held(records store.Records, cluster string) map[string]state.Slot {
	held := map[string]state.Slot{}
	for ref, slot := range v.slots.expected {
		if ref.Cluster == cluster {
			held[ref.Name] = slot.value
		}
	}
	for ref, record := range records.Groups {
		switch op := record.State.Operation; {
		case ref.Cluster != cluster:
		case Unreadable(ref, record):
			held[ref.Name] = state.Slot{}
		case op.HoldsSlot():
			held[ref.Name] = op.Slot
		}
	}
	return held
}

func trials(records store.Records, cluster string) (found []state.Trial) {
	for ref, record := range records.Groups {
		if ref.Cluster == cluster {
			found = append(found, record.State.History.Trials()...)
		}
	}
	return found
}

// readUpdating finds the groups that someone else is updating.
func (v *View) readUpdating(ctx context.Context, cluster string, records store.Records) (machine.Updating, error) {
	// The view may have described the groups long before any wanted a slot.
	updating := machine.Updating{At: v.began}
	names, err := v.listing(ctx, cluster)
	if err != nil {
		return updating, err
	}
	var nodegroups []group.Nodegroup
	for _, name := range names {
		nodegroup, err := v.Nodegroup(ctx, cluster, name)
		if err != nil {
			return updating, err
		}
		nodegroups = append(nodegroups, nodegroup)
	}
	for _, nodegroup := range nodegroups {
		disturbs, err := v.disturbsPods(ctx, nodegroup, nodegroups)
		if err != nil {
			return updating, err
		}
		if disturbs {
			updating.Names = append(updating.Names, nodegroup.SettingsName())
		}
	}
	updating.Names = withoutOurs(updating.Names, records, cluster)
	if len(updating.Names) > 0 && v.Store != nil {
		// A group may have claimed its slot and called EKS since the records were read. If so, a claim that rests on those fails.
		if records, err = v.Store.Groups(ctx, cluster); err != nil {
			return updating, err
		}
		updating.Names = withoutOurs(updating.Names, records, cluster)
	}
	if len(names) > fewGroups {
		v.slots.handOn.set(cluster, &updating, nil)
	}
	return updating, nil
}

// disturbsPods reports whether EKS is updating a group, unless that is the empty standby of a pair.
func (v *View) disturbsPods(ctx context.Context, nodegroup group.Nodegroup, all []group.Nodegroup) (bool, error) {
	if nodegroup.Status != group.Updating {
		return false, nil
	}
	paired := slices.ContainsFunc(all, func(other group.Nodegroup) bool {
		return other.Name != nodegroup.Name && other.SettingsName() == nodegroup.SettingsName()
	})
	if !paired || nodegroup.ASG == "" {
		return true, nil
	}
	asg, err := v.DescribeASG(ctx, nodegroup.ASG)
	return asg.Sizes.Desired > 0 || len(asg.Members()) > 0, err
}

// withoutOurs drops the groups that are UPDATING because of an operation of ours, or for some seconds because of a size edit.
func withoutOurs(names []string, records store.Records, cluster string) []string {
	return slices.DeleteFunc(names, func(name string) bool {
		s := records.Groups[group.Ref{Cluster: cluster, Name: name}].State
		ours := s.Operation.HoldsSlot() && s.Operation.Ours
		return ours || s.Ledger.Sending != nil
	})
}

// ForgetClaims has the next decision read a cluster's slots again, and nothing else.
func (v *View) ForgetClaims(cluster string) { delete(v.clusters, cluster) }

// Updating is what the view knows of a cluster's updates, if a later view should use that. Otherwise it is nil.
func (v *View) Updating(cluster string) *machine.Updating { return v.slots.handOn[cluster].value }

// AssumeUpdating takes what an earlier view knew, for as long as a decision may be acted on.
func (v *View) AssumeUpdating(cluster string, updating *machine.Updating) {
	if updating != nil && v.Now().Sub(updating.At) < decision.OrderLife {
		v.slots.updating.set(cluster, *updating, nil)
		v.slots.handOn.set(cluster, updating, nil)
	}
}

// ExpectUpdate is for a group that gets an execution. If that is to take a slot, the view's other groups find it taken.
// A group whose last try came to nothing is not expected to, or it could keep the others waiting for ever.
func (v *View) ExpectUpdate(s plan.Snapshot, action plan.Action) {
	told := condition.Told(s.State.Notified.Told)
	// The cluster's answer is forgotten when a window closes, and its notice is not.
	failing, undrainable := told.Has(condition.StepFailed), told.Has(condition.Undrainable)
	if slices.Contains(v.slots.asked, s.Ref) && action.Pending.Hold == "" && !failing && !undrainable {
		v.slots.expected.set(s.Ref, slotOf(action.State), nil)
	}
}

// slotOf is the slot that a decision has taken, or asks for.
func slotOf(s state.State) state.Slot {
	switch {
	case s.Operation != nil:
		return s.Operation.Slot
	case s.Check.Slot != nil:
		return *s.Check.Slot
	}
	return state.Slot{}
}
