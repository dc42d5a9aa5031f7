package observe

import (
	"context"
	"maps"
	"slices"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/store"
)

// inventoryPages bounds an inventory's reads of Parameter Store. A page has up to ten parameters.
const inventoryPages = 10

// Inventory is where a sweep must look.
type Inventory struct {
	Clusters []string
	// Unlisted is why there may be more clusters.
	Unlisted error
	// Leaders are groups that others follow. There may be more.
	Leaders []group.Ref
	Records store.Records
	// Next is where the next inventory should go on.
	Next string
}

// Inventory finds the clusters in a few calls, however large the fleet. If those read all the parameters, they are prefetched.
// If not, it takes the clusters that EKS has, and each inventory reads on through the parameters, for one that names no cluster of EKS.
func (v *View) Inventory(ctx context.Context, from string) (Inventory, error) {
	records, err := v.Store.Groups(ctx, "")
	if err != nil {
		return Inventory{}, err
	}
	parameters, next, err := v.Params.Scan(ctx, v.Root, from, inventoryPages)
	if err != nil && from != "" {
		return v.Inventory(ctx, "") // AWS does not say how long its place in a list is good for.
	} else if err != nil {
		return Inventory{}, err
	}

	s := Inventory{Records: records, Next: next}
	if from == "" && next == "" {
		v.addPrefetched("", records, parameters)
		s.Leaders = slices.SortedFunc(maps.Keys(v.prefetched.leaders), group.Ref.Compare)
		s.Clusters, s.Unlisted = v.Clusters(ctx)
		return s, nil
	}
	s.Clusters, s.Unlisted = v.EKS.Clusters(ctx)
	for ref := range records.Groups {
		s.Clusters = append(s.Clusters, ref.Cluster)
	}
	for _, p := range parameters {
		s.Clusters = append(s.Clusters, settings.Owner(v.Root, p.Name).Cluster)
	}
	s.Clusters = clusterNames(s.Clusters)
	return s, nil
}

// clusterNames orders names, and drops repeats and the fleet's own.
func clusterNames(names []string) []string {
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == group.Defaults })
}
