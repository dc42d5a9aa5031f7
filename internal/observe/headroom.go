package observe

import (
	"cmp"
	"context"
	"slices"

	"github.com/nodetend/nodetend/internal/cloud/quotas"
	"github.com/nodetend/nodetend/internal/model/group"
)

// Headroom reads what the account has left for more nodes in a group: of these types, or else of those that it runs.
// A read that fails only leaves its part out, since an update does not wait for it.
func (v *View) Headroom(ctx context.Context, live group.Live, types []string) group.Headroom {
	if len(types) == 0 {
		for _, member := range live.ASG.Members() {
			types = append(types, member.Type)
		}
	}
	var room group.Headroom
	if len(types) == 0 {
		return room
	}
	note := func(what string, err error) {
		if err != nil && !slices.Contains(room.Unread, what) {
			room.Unread = append(room.Unread, what)
		}
	}
	var err error
	room.Types, err = v.EC2.InstanceTypes(ctx, slices.Compact(slices.Sorted(slices.Values(types))))
	note("the instance types", err)
	room.Subnets, err = v.EC2.Subnets(ctx, live.ASG.Subnets)
	note("the subnets' free addresses", err)
	var free memo[string, *int]
	for i, t := range room.Types {
		class := quotas.Class(t.Name, live.Nodegroup.Spot)
		room.Types[i].Quota = cmp.Or(class, "other")
		if class != "" {
			room.Types[i].FreeVCPUs, err = free.get(class, func() (*int, error) { return v.Quotas.FreeVCPUs(ctx, class, v.Now()) })
			note("the vCPU quota", err)
		}
	}
	return room
}
