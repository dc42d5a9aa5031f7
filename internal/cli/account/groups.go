package account

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/observe"
	"github.com/nodetend/nodetend/internal/plan"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// ParseTarget reads cluster/group, a cluster, which stands for its scope, or _defaults.
func ParseTarget(text string) (group.Ref, error) {
	full := strings.TrimSuffix(text, "/")
	if !strings.Contains(full, "/") && full != group.Defaults {
		full += "/" + group.Defaults
	}
	ref, err := group.ParseRef(full)
	if err != nil {
		return ref, fmt.Errorf("%s is not a name: expected cluster/group, a cluster, or %s", phrase.Quote(text), group.Defaults)
	}
	return ref, nil
}

// Prefetch reads in bulk what a read of the target will need. One group needs nothing.
func Prefetch(ctx context.Context, view *observe.View, target group.Ref) error {
	switch {
	case target == group.Fleet:
		return view.Prefetch(ctx, "")
	case target.IsScope():
		return view.Prefetch(ctx, target.Cluster)
	}
	return nil
}

// Members lists the groups and scopes that nodetend has business with, in a surveyed fleet or cluster.
func Members(ctx context.Context, view *observe.View) ([]group.Ref, error) {
	clusters, err := view.Clusters(ctx)
	if err != nil {
		return nil, err
	}
	var refs []group.Ref
	for _, cluster := range clusters {
		members, err := view.Members(ctx, cluster)
		if err != nil {
			return nil, err
		}
		refs = append(refs, members...)
	}
	return refs, nil
}

// Groups lists the groups that a surveyed target means. A cluster means all of its node
// groups. The fleet means those that nodetend has business with or, with no stack, all.
func (a *Account) Groups(ctx context.Context, view *observe.View, target group.Ref) ([]group.Ref, error) {
	if !target.IsScope() {
		return []group.Ref{target}, nil
	}
	refs, err := a.groups(ctx, view, target, target != group.Fleet || a.Stack == nil)
	if err == nil && len(refs) == 0 && target != group.Fleet {
		return nil, a.noCluster(target.Cluster)
	}
	return refs, err
}

// AllGroups is Groups with every node group of a scope, enrolled or not.
func (a *Account) AllGroups(ctx context.Context, view *observe.View, scope group.Ref) ([]group.Ref, error) {
	return a.groups(ctx, view, scope, true)
}

func (a *Account) groups(ctx context.Context, view *observe.View, scope group.Ref, all bool) ([]group.Ref, error) {
	refs, err := Members(ctx, view)
	var clusters []string
	if all && scope != group.Fleet {
		clusters = []string{scope.Cluster}
	} else if all && err == nil {
		clusters, err = a.EKS.Clusters(ctx)
	}
	if err != nil {
		return nil, err
	}
	for _, cluster := range clusters {
		found, err := Nodegroups(ctx, view, cluster)
		if err != nil {
			return nil, err
		}
		refs = append(refs, found...)
	}
	refs = slices.DeleteFunc(refs, group.Ref.IsScope)
	slices.SortFunc(refs, group.Ref.Compare)
	return slices.Compact(refs), nil
}

// Reached lists some levels, and the groups under them that nodetend has business with.
func (a *Account) Reached(ctx context.Context, view *observe.View, levels []group.Ref) ([]group.Ref, error) {
	refs := slices.Clone(levels)
	for _, level := range levels {
		var members []group.Ref
		var err error
		if level == group.Fleet {
			members, err = Members(ctx, view)
		} else if level.IsScope() {
			members, err = view.Members(ctx, level.Cluster)
		}
		if err != nil {
			return nil, err
		}
		refs = append(refs, slices.DeleteFunc(members, group.Ref.IsScope)...)
	}
	slices.SortFunc(refs, group.Ref.Compare)
	return slices.Compact(refs), nil
}

// NeedCluster is the error for a scope whose cluster does not exist.
func (a *Account) NeedCluster(ctx context.Context, scope group.Ref) error {
	if scope == group.Fleet {
		return nil
	}
	cluster, err := a.EKS.Cluster(ctx, scope.Cluster)
	if err == nil && cluster.Endpoint == "" {
		return NotFound("there is no cluster %s in %s", scope.Cluster, a.AWS.Region)
	}
	return err
}

// Nodegroups lists a cluster's managed groups, by the names that their settings have.
func Nodegroups(ctx context.Context, view *observe.View, cluster string) ([]group.Ref, error) {
	names, err := view.EKS.Nodegroups(ctx, cluster)
	if err != nil {
		return nil, err
	}
	var refs []group.Ref
	for _, name := range names {
		nodegroup, err := view.Nodegroup(ctx, cluster, name)
		if err != nil {
			return nil, err
		}
		if ref, ok := nodegroup.Ref(cluster); ok {
			refs = append(refs, ref)
		}
	}
	return refs, nil
}

func (a *Account) noCluster(cluster string) error {
	return NotFound("there is no cluster %s with node groups in %s", cluster, a.AWS.Region)
}

// Snapshot reads a group, and dates the snapshot by the answers that it took.
func (a *Account) Snapshot(ctx context.Context, view *observe.View, ref group.Ref) (plan.Snapshot, error) {
	s, err := view.Snapshot(ctx, ref)
	s.Now = a.Now()
	return s, err
}

// Find is Snapshot for a group that must exist. A scope always does.
func (a *Account) Find(ctx context.Context, view *observe.View, ref group.Ref) (plan.Snapshot, error) {
	s, err := a.Snapshot(ctx, view, ref)
	if _, found := s.Subject(); found || err != nil || ref.IsScope() {
		return s, err
	}
	if s.Settings.ASG != "" {
		return s, NotFound("there is no Auto Scaling group %s, which the asg setting of %v names", phrase.Quote(s.Settings.ASG), ref)
	}
	others, err := Nodegroups(ctx, view, ref.Cluster)
	if err != nil {
		return s, err
	} else if len(others) == 0 {
		return s, a.noCluster(ref.Cluster)
	}
	names := make([]string, len(others))
	for i, other := range others {
		names[i] = other.Name
	}
	return s, NotFound("there is no group %v; the cluster has %s", ref, phrase.List(slices.Compact(names)))
}

// Recommended is the release that AWS recommends for a channel. Its Name is empty if there is none.
func (a *Account) Recommended(ctx context.Context, channel release.Channel) (release.Release, error) {
	if pointer, known := a.pointers[channel]; known || !channel.Publishes() {
		return pointer, nil
	}
	pointer, err := a.Sources().Recommended(ctx, channel)
	if err == nil {
		a.pointers[channel] = pointer
	}
	return pointer, err
}

// Suppose makes a view see parameters as if they had been written a moment ago, past the quiet period.
func (a *Account) Suppose(ctx context.Context, view *observe.View, level group.Ref, parameters []settings.Parameter) error {
	const moment = 6 * time.Second
	// This read is needed anyway, and its answer sets the clock.
	if _, err := view.Settings(ctx, level); err != nil {
		return err
	}
	for _, p := range parameters {
		p.Modified = a.Now().Add(-moment)
		view.Suppose(p)
	}
	return nil
}
