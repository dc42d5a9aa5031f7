package observe

import (
	"context"
	"maps"
	"slices"

	"github.com/nodetend/nodetend/internal/cloud/store"
	"github.com/nodetend/nodetend/internal/group"
	"github.com/nodetend/nodetend/internal/settings"
)

// A prefetched is what has been read in bulk, about one cluster or all.
type prefetched struct {
	cluster    string // "" for all
	records    store.Records
	parameters []settings.Parameter
	// known are the groups and scopes that have parameters or state, or that others follow.
	known   map[string][]group.Ref
	leaders map[group.Ref]bool
}

func (s *prefetched) covers(cluster string) bool {
	return s != nil && (s.cluster == "" || s.cluster == cluster)
}

// Prefetch reads the state, parameters and ASGs of one cluster, or of all if cluster
// is "", in far fewer calls than it would take group by group.
func (l *Look) Prefetch(ctx context.Context, cluster string) error {
	s := &prefetched{cluster: cluster, known: map[string][]group.Ref{}, leaders: map[group.Ref]bool{}}
	var err error
	if l.Store != nil {
		if s.records, err = l.Store.Groups(ctx, cluster); err != nil {
			return err
		}
	}
	path := l.Root
	if cluster != "" {
		path += "/" + cluster
	}
	parameters, err := l.Params.Under(ctx, path)
	if err != nil {
		return err
	}
	l.prefetched, s.parameters = s, parameters

	refs := slices.Collect(maps.Keys(s.records.Groups))
	for _, p := range parameters {
		owner := settings.Owner(l.Root, p.Name)
		l.parameters.set(owner, append(l.parameters[owner].value, p), nil)
		refs = append(refs, owner)
		if p.Setting() == settings.After {
			for _, leader := range settings.Resolve(l.Root, owner, []settings.Parameter{p}).AtSite(l.Site).After {
				if leader.Site == "" && leader.Name != group.Every {
					s.leaders[leader] = true
					refs = append(refs, leader)
				}
			}
		}
	}
	slices.SortFunc(refs, group.Ref.Compare)
	for _, ref := range slices.Compact(refs) {
		if s.covers(ref.Cluster) {
			s.known[ref.Cluster] = append(s.known[ref.Cluster], ref)
		}
	}
	if len(refs) == 0 {
		return nil
	}

	// If this fails, each ASG is read when its group comes up.
	asgs, _ := l.ASG.Managed(ctx, cluster)
	for _, asg := range asgs {
		l.asgs.set(asg.Name, asg, nil)
	}
	return nil
}

// Parameters are those that have been prefetched.
func (l *Look) Parameters() []settings.Parameter {
	if l.prefetched == nil {
		return nil
	}
	return l.prefetched.parameters
}

// Clusters lists the surveyed clusters that nodetend has any business with, in order.
// If the error is not nil, there may be more.
func (l *Look) Clusters(ctx context.Context) ([]string, error) {
	if l.prefetched.cluster != "" {
		return []string{l.prefetched.cluster}, nil
	}
	names := slices.DeleteFunc(slices.Collect(maps.Keys(l.prefetched.known)), func(name string) bool { return name == group.Defaults })
	defaults, err := l.Settings(ctx, group.Fleet)
	if defaults.Enroll {
		var all []string
		all, err = l.EKS.Clusters(ctx)
		names = append(names, all...)
	}
	slices.Sort(names)
	return slices.Compact(names), err
}

// Known lists a surveyed cluster's groups, and its scope, that have parameters or
// unfinished work, are enrolled and have state, or are followed by others. It makes no call for a group.
func (l *Look) Known(ctx context.Context, cluster string) []group.Ref {
	return slices.DeleteFunc(slices.Clone(l.prefetched.known[cluster]), func(ref group.Ref) bool {
		s, err := l.Settings(ctx, ref)
		return err == nil && !l.prefetched.leaders[ref] && !ref.IsScope() && !Concerns(s, l.prefetched.records.Groups[ref])
	})
}

// Concerns reports whether nodetend has any business with a group.
func Concerns(s settings.Settings, record store.Record) bool {
	stored := &record.State
	return s.Enroll || len(s.Own) > 0 || record.Lease != nil ||
		stored.Working() || stored.Edits.Schedule.Active() || len(stored.Notified.Pending) > 0
}

// Members is Known, with the groups that a default enrolls. If the error is not nil, there may be more.
func (l *Look) Members(ctx context.Context, cluster string) ([]group.Ref, error) {
	refs := l.Known(ctx, cluster)
	defaults, err := l.Settings(ctx, group.ClusterScope(cluster))
	if err != nil || !defaults.Enroll {
		return refs, err
	}
	names, failure := l.listing(ctx, cluster)
	for _, name := range names {
		nodegroup, err := l.Nodegroup(ctx, cluster, name)
		if err != nil {
			failure = err
		} else if ref, ok := nodegroup.Ref(cluster); ok {
			refs = append(refs, ref)
		}
	}
	slices.SortFunc(refs, group.Ref.Compare)
	return slices.Compact(refs), failure
}
