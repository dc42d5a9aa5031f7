package observe

import (
	"context"
	"maps"
	"path"
	"slices"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/store"
)

// A prefetched is what has been read in bulk, about some clusters or all.
type prefetched struct {
	clusters   []string // "" stands for all
	records    store.Records
	parameters []settings.Parameter
	// known are the groups and scopes that have parameters or state, or that others follow.
	known   map[string][]group.Ref
	leaders map[group.Ref]bool
}

func (s *prefetched) covers(cluster string) bool {
	return s != nil && (slices.Contains(s.clusters, "") || slices.Contains(s.clusters, cluster))
}

func (s *prefetched) know(ref group.Ref) {
	if i, found := slices.BinarySearchFunc(s.known[ref.Cluster], ref, group.Ref.Compare); !found {
		s.known[ref.Cluster] = slices.Insert(s.known[ref.Cluster], i, ref)
	}
}

// Prefetch reads the state, parameters and ASGs of one cluster, or of all if cluster
// is "", in far fewer calls than it would take group by group.
func (v *View) Prefetch(ctx context.Context, cluster string) error {
	err := v.PrefetchStored(ctx, cluster)
	if err == nil {
		v.PrefetchASGs(ctx, cluster)
	}
	return err
}

// PrefetchStored is the part of Prefetch that reads the state and the parameters.
func (v *View) PrefetchStored(ctx context.Context, cluster string) (err error) {
	if v.prefetched.covers(cluster) {
		return nil
	}
	var records store.Records
	if v.Store != nil {
		if records, err = v.Store.Groups(ctx, cluster); err != nil {
			return err
		}
	}
	parameters, err := v.Params.Under(ctx, path.Join(v.Root, cluster))
	if err == nil {
		v.addPrefetched(cluster, records, parameters)
	}
	return err
}

// addPrefetched keeps all that is stored about a cluster.
func (v *View) addPrefetched(cluster string, records store.Records, parameters []settings.Parameter) {
	if v.prefetched == nil || cluster == "" {
		v.prefetched = &prefetched{
			records: store.Records{Groups: map[group.Ref]store.Record{}, Claims: map[string]int{}},
			known:   map[string][]group.Ref{}, leaders: map[group.Ref]bool{},
		}
	}
	s := v.prefetched
	s.clusters, s.parameters = append(s.clusters, cluster), append(s.parameters, parameters...)
	maps.Copy(s.records.Groups, records.Groups)
	maps.Copy(s.records.Claims, records.Claims)
	for ref := range records.Groups {
		s.know(ref)
	}
	owned := map[group.Ref][]settings.Parameter{}
	for _, p := range parameters {
		owner := settings.Owner(v.Root, p.Name)
		owned[owner] = append(owned[owner], p)
		v.parameters.set(owner, owned[owner], nil)
		s.know(owner)
		if p.Setting() == settings.After {
			v.AddLeaders(settings.Resolve(v.Root, owner, []settings.Parameter{p}).AtSite(v.Site).After)
		}
	}
}

// AddLeaders makes groups that others follow Known, once something has been prefetched.
func (v *View) AddLeaders(leaders []group.Ref) {
	for _, leader := range leaders {
		if leader.Site == "" && leader.Name != group.Every {
			v.prefetched.leaders[leader] = true
			v.prefetched.know(leader)
		}
	}
}

// PrefetchASGs is the rest of Prefetch. It must come second, so that no stored state is newer than its ASG.
func (v *View) PrefetchASGs(ctx context.Context, clusters ...string) {
	if !slices.ContainsFunc(clusters, func(cluster string) bool { return v.Involves(ctx, cluster) }) {
		return
	}
	// If this fails, each ASG is read when its group comes up.
	asgs, _ := v.ASG.Managed(ctx, clusters...)
	for _, asg := range asgs {
		v.asgs.set(asg.Name, asg, nil)
	}
}

// Involves reports whether nodetend may have business with a prefetched cluster, or with any if cluster is "".
func (v *View) Involves(ctx context.Context, cluster string) bool {
	if cluster == "" {
		return len(v.prefetched.known) > 0
	} else if len(v.prefetched.known[cluster]) > 0 {
		return true
	}
	defaults, err := v.Settings(ctx, group.Fleet)
	return err != nil || defaults.Enroll
}

// Parameters are those that have been prefetched.
func (v *View) Parameters() []settings.Parameter {
	if v.prefetched == nil {
		return nil
	}
	return v.prefetched.parameters
}

// Clusters lists the prefetched clusters that nodetend has any business with, in order.
// If the error is not nil, there may be more.
func (v *View) Clusters(ctx context.Context) ([]string, error) {
	if !v.prefetched.covers("") {
		return v.prefetched.clusters, nil
	}
	names := slices.Collect(maps.Keys(v.prefetched.known))
	defaults, err := v.Settings(ctx, group.Fleet)
	if defaults.Enroll {
		var all []string
		all, err = v.EKS.Clusters(ctx)
		names = append(names, all...)
	}
	return clusterNames(names), err
}

// Known lists a prefetched cluster's groups, and its scope, that have parameters or
// unfinished work, are enrolled and have state, or are followed by others. It makes no call for a group.
func (v *View) Known(ctx context.Context, cluster string) []group.Ref {
	return slices.DeleteFunc(slices.Clone(v.prefetched.known[cluster]), func(ref group.Ref) bool {
		s, err := v.Settings(ctx, ref)
		return err == nil && !v.prefetched.leaders[ref] && !ref.IsScope() && !Concerns(s, v.prefetched.records.Groups[ref])
	})
}

// Concerns reports whether nodetend has any business with a group.
func Concerns(s settings.Settings, record store.Record) bool {
	stored := &record.State
	return s.Enroll || len(s.Own) > 0 || record.Lease != nil || record.Err != nil ||
		stored.Standby.Name != "" || stored.Working() || stored.EndsAnEntry() || len(stored.Notified.Pending)+len(stored.Notified.Undelivered) > 0
}

// Members is Known, with the groups that a default enrolls. If the error is not nil, there may be more.
func (v *View) Members(ctx context.Context, cluster string) ([]group.Ref, error) {
	refs := v.Known(ctx, cluster)
	defaults, err := v.Settings(ctx, group.ClusterScope(cluster))
	if err != nil || !defaults.Enroll {
		return refs, err
	}
	names, failure := v.listing(ctx, cluster)
	for _, name := range names {
		nodegroup, err := v.Nodegroup(ctx, cluster, name)
		if err != nil {
			failure = err
		} else if ref, ok := nodegroup.Ref(cluster); ok {
			refs = append(refs, ref)
		}
	}
	slices.SortFunc(refs, group.Ref.Compare)
	return slices.Compact(refs), failure
}
