package observe

import (
	"context"
	"slices"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/plan"
	"github.com/nodetend/nodetend/internal/plan/decision"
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
	asked, expected []group.Ref
}

// slotsFor counts our own updates from the table, where they stand before EKS knows of them. It asks EKS
// for other people's only if those leave the group a slot.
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
	slots, others := decision.Slots{Claims: records.Claims[ref.Cluster]}, 0
	for holder, record := range records.Groups {
		holds := record.State.Operation.HoldsSlot() || slices.Contains(v.slots.expected, holder) || Unreadable(holder, record)
		if holder.Cluster == ref.Cluster && holds {
			slots.Holders = append(slots.Holders, holder.Name)
			if holder != ref {
				others++
			}
		}
	}
	if others < own.Concurrency {
		updating, err := v.slots.updating.get(ref.Cluster, func() (machine.Updating, error) { return v.readUpdating(ctx, ref.Cluster, records) })
		if err != nil {
			return slots, err
		}
		slots.Holders = append(slots.Holders, updating.Names...)
	}
	slices.Sort(slots.Holders)
	slots.Holders = slices.Compact(slots.Holders)
	return slots, nil
}

func (v *View) readUpdating(ctx context.Context, cluster string, records store.Records) (machine.Updating, error) {
	// The view may have described the groups long before any wanted a slot.
	updating := machine.Updating{At: v.began}
	names, err := v.listing(ctx, cluster)
	if err != nil {
		return updating, err
	}
	for _, name := range names {
		nodegroup, err := v.Nodegroup(ctx, cluster, name)
		if err != nil {
			return updating, err
		}
		// A size edit of ours makes a group UPDATING too, for some seconds.
		ref := group.Ref{Cluster: cluster, Name: nodegroup.SettingsName()}
		if nodegroup.Status == group.Updating && records.Groups[ref].State.Ledger.Sending == nil {
			updating.Names = append(updating.Names, ref.Name)
		}
	}
	if len(names) > fewGroups {
		v.slots.handOn.set(cluster, &updating, nil)
	}
	return updating, nil
}

// Updating is what the view knows of a cluster's updates, if a later view should use that. Otherwise it is nil.
func (v *View) Updating(cluster string) *machine.Updating { return v.slots.handOn[cluster].value }

// AssumeUpdating takes what an earlier view knew, for as long as a decision may be acted on.
func (v *View) AssumeUpdating(cluster string, updating *machine.Updating) {
	if updating != nil && v.Now().Sub(updating.At) < decision.OrderLife {
		v.slots.updating.set(cluster, *updating, nil)
		v.slots.handOn.set(cluster, updating, nil)
	}
}

// ExpectUpdate is for a group that gets an execution. If that is to take a slot, the view's other groups find it taken, and get none.
// A group whose last try came to nothing is not expected to, or it could keep the others waiting for ever.
func (v *View) ExpectUpdate(s plan.Snapshot, action plan.Action) {
	told := condition.Told(s.State.Notified.Told)
	// The cluster's answer is forgotten when a window closes, and its notice is not.
	failing, undrainable := told.Has(condition.StepFailed), told.Has(condition.Undrainable)
	if slices.Contains(v.slots.asked, s.Ref) && action.Pending.Hold == "" && !failing && !undrainable {
		v.slots.expected = append(v.slots.expected, s.Ref)
	}
}
