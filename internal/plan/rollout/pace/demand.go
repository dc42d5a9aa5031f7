package pace

import (
	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/state"
)

// Takes is the most that a change adds to the account's use: vCPUs by quota, and addresses by subnet.
// Each new node is taken to be of the most demanding type.
func Takes(r Input, b state.Batch, room group.Headroom) map[string]int {
	nodes, desired := b.Extra, r.ASG.Sizes.Desired
	switch {
	case r.Change.Kind == change.Replace || r.Change.Kind == change.Switch:
		nodes = desired
	case len(r.Change.Asked.Types) > 0:
		nodes += desired // The old nodes may give back less than the new ones take, or to another quota.
	}
	zones, used := map[string]int{}, 0
	for _, subnet := range room.Subnets {
		zones[subnet.Zone]++
		used += subnet.Used
	}
	takes := map[string]int{}
	for _, t := range room.Types {
		takes[t.Quota] = max(takes[t.Quota], nodes*t.VCPUs)
		for _, subnet := range room.Subnets {
			itsShare := batches(nodes, len(zones)*zones[subnet.Zone])
			takes[subnet.ID] = max(takes[subnet.ID], itsShare*r.addresses(t, used))
		}
	}
	return takes
}

// Free is what is left of each thing that Takes names. A quota with no figure has nothing left.
func Free(room group.Headroom) map[string]int {
	free := map[string]int{}
	for _, t := range room.Types {
		if t.FreeVCPUs != nil {
			free[t.Quota] = *t.FreeVCPUs
		}
	}
	for _, subnet := range room.Subnets {
		free[subnet.ID] = subnet.Free
	}
	return free
}
