package pace

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// limit is one bound on a fast batch.
type limit struct {
	nodes int
	// percent is set if the bound is given as one.
	percent int
	why     string
}

func because(nodes int, format string, args ...any) limit {
	return limit{nodes: max(nodes, 1), why: fmt.Sprintf(format, args...)}
}

// unavailable is a percentage, because EKS refuses a count above the group's max. EKS may round it up, so it is rounded down here.
func (l limit) unavailable(desired int) group.Unavailable {
	percent := cmp.Or(l.percent, min(100*l.nodes/desired, 100))
	if percent == 0 {
		return group.Unavailable{Nodes: l.nodes} // Even 1% would be too many.
	}
	return group.Unavailable{Percent: percent}
}

// tightest returns the lowest bound, and of equal ones the first.
func (r Input) tightest(minimal bool, room group.Headroom) limit {
	desired := r.ASG.Sizes.Desired
	share := func(u group.Unavailable, why string) limit { return limit{u.Of(desired), u.Percent, why} }
	limits := []limit{share(group.Unavailable{Percent: 100}, "that is the whole group")}
	if desired > group.MostUnavailable {
		limits[0].why = "EKS allows no more"
	}

	switch set := r.Settings.MaxUnavailable; {
	case set != nil:
		limits = append(limits, share(*set, "max-unavailable is "+set.String()))
	case !r.Settings.Drain:
		limits = append(limits, share(group.Unavailable{Percent: 33}, "drain is off, so the pods are not known"))
	case len(r.Nodes.Nodes) == 0:
		limits = append(limits, because(desired/3, "the cluster has not said what runs on them"))
	case minimal:
		limits = append(limits, because(desired/3, "a MINIMAL update removes nodes before it adds any"))
	}
	if name := r.Nodes.Unbudgeted; name != "" {
		limits = append(limits, because(desired/3, "%s has no PodDisruptionBudget", name))
	}
	if s := r.Nodes.Narrowest; s.Nodes > 0 {
		limits = append(limits, because(s.Nodes-1, "%s has no PodDisruptionBudget, and runs on only %d nodes", s.Workload, s.Nodes))
	}
	if b := r.Nodes.Slowest; b.Nodes > 0 {
		limits = append(limits, because(b.Nodes, "budget %s lets %s move every %s",
			b.Name, phrase.Count(b.AtOnce, "pod"), phrase.Span(time.Duration(b.Seconds)*time.Second)))
	}
	if r.Tries.FailedBatch > 0 {
		limits = append(limits, because(r.Tries.FailedBatch/2, "a try with %d failed", r.Tries.FailedBatch))
	}
	limits = append(limits, r.headroomLimits(room)...)
	return slices.MinFunc(limits, func(a, b limit) int { return a.nodes - b.nodes })
}

// headroomLimits take each new node to be of the most demanding type.
func (r Input) headroomLimits(room group.Headroom) []limit {
	var limits []limit
	free, used := map[string]int{}, 0
	for _, subnet := range room.Subnets {
		free[subnet.Zone] += subnet.Free
		used += subnet.Used
	}
	for _, t := range room.Types {
		if t.FreeVCPUs != nil && t.VCPUs > 0 {
			limits = append(limits, because(*t.FreeVCPUs/t.VCPUs, "the account's vCPU quota has %d left", *t.FreeVCPUs))
		}
		if len(free) > 0 {
			// Auto Scaling spreads new nodes evenly, so the fullest zone decides.
			zone := slices.MinFunc(slices.Sorted(maps.Keys(free)), func(a, b string) int { return free[a] - free[b] })
			limits = append(limits, because(free[zone]/r.addresses(t, used)*len(free), "the free addresses in %s are down to %d", zone, free[zone]))
		}
	}
	return limits
}

// addresses is how many a node takes. The VPC CNI fills whole interfaces for the pods, and keeps one more spare.
// With another way of networking a node takes fewer, which shows in how many the subnets have in use.
// https://docs.aws.amazon.com/eks/latest/best-practices/vpc-cni.html
func (r Input) addresses(t group.InstanceType, used int) int {
	pods := 1
	for _, node := range r.Nodes.Nodes {
		pods = max(pods, int(node.Moving.Pods))
	}
	interfaces := min(pods/max(t.Addresses-1, 1)+2, t.Interfaces)
	return max(min(interfaces*t.Addresses, used/max(len(r.ASG.Members()), 1)), 1)
}
