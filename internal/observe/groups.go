package observe

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
)

func (v *View) listing(ctx context.Context, cluster string) ([]string, error) {
	return v.listings.get(cluster, func() ([]string, error) { return v.EKS.Nodegroups(ctx, cluster) })
}

// Nodegroup describes a node group by its name in EKS. Its Name is empty if there is none.
func (v *View) Nodegroup(ctx context.Context, cluster, name string) (group.Nodegroup, error) {
	return v.nodegroups.get(group.Ref{Cluster: cluster, Name: name}, func() (group.Nodegroup, error) {
		return v.EKS.Nodegroup(ctx, cluster, name)
	})
}

// DescribeASG reads an ASG. Its Name is empty if there is none.
func (v *View) DescribeASG(ctx context.Context, name string) (group.ASG, error) {
	return v.asgs.get(name, func() (group.ASG, error) { return v.ASG.Describe(ctx, name) })
}

// Assume spares the view from describing a whole cluster to find a group. A match
// with no Listing is taken on trust, which is enough to tell whether there is work.
func (v *View) Assume(ref group.Ref, match group.Match) {
	if len(match.Names) > 0 {
		v.matches[ref] = match
	}
}

// Match is what the view found a name to mean, if it is sure.
func (v *View) Match(ref group.Ref) group.Match {
	if match := v.matches[ref]; match.Listing != "" {
		return match
	}
	return group.Match{}
}

// LikelyMatch is Match, even if that was taken on trust.
func (v *View) LikelyMatch(ref group.Ref) group.Match { return v.matches[ref] }

// named returns the node groups that have a name, as their own or in their tag.
func (v *View) named(ctx context.Context, ref group.Ref) ([]group.Nodegroup, error) {
	known, assumed := v.matches[ref]
	if assumed && known.Listing == "" {
		found, _, err := v.among(ctx, ref, known.Names)
		return found, err
	}
	names, err := v.listing(ctx, ref.Cluster)
	if err != nil {
		return nil, err
	}
	match := group.Match{Listing: group.ShortHash(names)}
	if known.Listing == match.Listing {
		if found, _, err := v.among(ctx, ref, known.Names); err != nil || len(found) == len(known.Names) {
			return found, err
		}
	}
	found, complete, err := v.among(ctx, ref, names)
	delete(v.matches, ref)
	if complete {
		for _, nodegroup := range found {
			match.Names = append(match.Names, nodegroup.Name)
		}
		v.Assume(ref, match)
	}
	return found, err
}

// likelyNamed is named for a group that is only followed. Terraform and a replacement both add to a group's name,
// so if such a name turns out right, the rest of the cluster is spared.
func (v *View) likelyNamed(ctx context.Context, ref group.Ref) ([]group.Nodegroup, error) {
	if _, assumed := v.matches[ref]; assumed || v.prefetched.covers(ref.Cluster) {
		return v.named(ctx, ref)
	}
	names, err := v.listing(ctx, ref.Cluster)
	if err != nil {
		return nil, err
	}
	found, complete, _ := v.among(ctx, ref, slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return name != ref.Name && !strings.HasPrefix(name, ref.Name+"-")
	}))
	if complete && slices.ContainsFunc(found, func(n group.Nodegroup) bool { return n.SettingsName() == ref.Name }) {
		return found, nil
	}
	return v.named(ctx, ref)
}

// among describes the named groups and keeps those that ref means. One that can't be
// described holds up only the names that it may have: any that is otherwise
// unfound and, where a change may follow, any that its own name extends.
func (v *View) among(ctx context.Context, ref group.Ref, names []string) (found []group.Nodegroup, complete bool, err error) {
	var failure error
	for _, name := range names {
		nodegroup, err := v.Nodegroup(ctx, ref.Cluster, name)
		mayReplace := v.prefetched == nil && strings.HasPrefix(name, ref.Name+"-")
		switch {
		case err != nil && (name == ref.Name || mayReplace):
			return nil, false, err
		case err != nil:
			failure = err
		case nodegroup.Name == ref.Name || nodegroup.SettingsName() == ref.Name:
			found = append(found, nodegroup)
		}
	}
	if len(found) == 0 && failure != nil {
		return nil, false, failure
	}
	return found, failure == nil, nil
}

// nodegroupsOf returns the managed groups that a name means, and those of running work.
func (v *View) nodegroupsOf(ctx context.Context, ref group.Ref, stored state.State) ([]group.Nodegroup, error) {
	nodegroups, err := v.named(ctx, ref)
	if err != nil {
		return nil, err
	}
	// These are read by name, since a tag can be taken off and a listing can lag.
	for _, name := range []string{stored.Subject.Name, stored.Replacement(), stored.Standby.Name} {
		if name == "" || slices.ContainsFunc(nodegroups, func(n group.Nodegroup) bool { return n.Name == name }) {
			continue
		}
		nodegroup, err := v.Nodegroup(ctx, ref.Cluster, name)
		if err != nil {
			return nil, err
		}
		if nodegroup.Name != "" {
			nodegroups = append(nodegroups, nodegroup)
		}
	}
	return nodegroups, nil
}

// lives returns those groups with their ASGs, and any self-managed group.
func (v *View) lives(ctx context.Context, ref group.Ref, s settings.Settings, stored state.State) ([]group.Live, error) {
	// An event names only one half, which must not pass for the whole of a pair.
	paired := s.Strategy == settings.StrategyPair || stored.Standby.Name != ""
	if paired && v.matches[ref].Listing == "" {
		delete(v.matches, ref)
	}
	nodegroups, err := v.nodegroupsOf(ctx, ref, stored)
	if err != nil {
		return nil, err
	}
	lives := make([]group.Live, len(nodegroups))
	for i, nodegroup := range nodegroups {
		lives[i].Nodegroup = nodegroup
		if nodegroup.ASG == "" {
			continue
		}
		if lives[i].ASG, err = v.DescribeASG(ctx, nodegroup.ASG); err != nil {
			return nil, err
		}
	}

	for _, name := range slices.Compact([]string{s.ASG, stored.Subject.ASG}) {
		if name == "" {
			continue
		}
		asg, err := v.DescribeASG(ctx, name)
		if err != nil {
			return nil, err
		}
		if asg.Name != "" {
			lives = append(lives, standIn(ref, asg, name == s.ASG))
		}
	}
	return lives, nil
}

// standIn lets a self-managed ASG pass through the rules as a node group. One that
// the asg setting no longer names gets no name.
func standIn(ref group.Ref, asg group.ASG, named bool) group.Live {
	nodegroup := group.Nodegroup{
		ARN: asg.Name + "@" + asg.Created.Format(time.RFC3339), Status: group.Active, AMIType: release.Custom, ASG: asg.Name,
		UpdateConfig: group.UpdateConfig{Unavailable: group.Unavailable{Nodes: 1}}, SelfManaged: true,
	}
	if named {
		nodegroup.Name = ref.Name
	}
	return group.Live{Nodegroup: nodegroup, ASG: asg}
}

// claims lists the groups of a cluster whose asg setting has this name.
func (v *View) claims(ctx context.Context, cluster, name string) ([]string, error) {
	var parameters []settings.Parameter
	if v.prefetched.covers(cluster) {
		for _, ref := range v.prefetched.known[cluster] {
			parameters = append(parameters, v.parameters[ref].value...)
		}
	} else if found, err := v.Params.Under(ctx, v.Root+"/"+cluster); err == nil {
		parameters = found
	} else {
		return nil, err
	}
	var names []string
	for _, p := range parameters {
		if p.Setting() == settings.ASG && settings.Clean(p.Value) == name && settings.Check(v.Root, p) == nil {
			names = append(names, settings.Owner(v.Root, p.Name).Name)
		}
	}
	slices.Sort(names)
	return names, nil
}
