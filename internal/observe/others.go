package observe

import (
	"context"
	"maps"
	"slices"

	"github.com/nodetend/nodetend/internal/cloud/alarms"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/plan"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/rollout/gate"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
	"github.com/nodetend/nodetend/internal/store"
)

// alarm fills its call up with the other alarms that the view is likely to be asked about.
func (v *View) alarm(ctx context.Context, name string) (group.Alarm, error) {
	if state, known := v.alarms[name]; known {
		return state, nil
	}
	names := []string{name}
	for _, owner := range slices.SortedFunc(maps.Keys(v.parameters), group.Ref.Compare) {
		for _, other := range settings.Resolve(v.Root, owner, v.parameters[owner].value).Alarms {
			if _, known := v.alarms[other]; !known && len(names) < alarms.NamesPerCall && !slices.Contains(names, other) {
				names = append(names, other)
			}
		}
	}
	states, err := v.Alarms.States(ctx, names)
	if err != nil {
		return group.Alarm{}, err
	}
	for _, name := range names {
		v.alarms[name] = states[name]
	}
	return states[name], nil
}

func (v *View) peer(ctx context.Context, ref group.Ref) (decision.Peer, error) {
	record, err := v.Record(ctx, ref)
	if err != nil {
		return decision.Peer{}, err
	}
	peer := decision.Peer{Record: record.State.Baseline}
	if op := record.State.Update(); op.Underway() {
		peer.Updating = op.Began
	}
	nodegroups, err := v.likelyNamed(ctx, ref)
	for _, nodegroup := range nodegroups {
		// A pair's standby may have a build that none of its nodes has run.
		if nodegroup.SettingsName() == ref.Name && nodegroup.Name != record.State.Standby.Name {
			peer.Exists, peer.Channel = true, release.ChannelOf(nodegroup)
			if nodegroup.Status != group.Deleting {
				peer.Releases = append(peer.Releases, nodegroup.Release)
			}
		}
	}
	return peer, err
}

// enrolled lists a cluster's enrolled managed groups. It reads their parameters together, and not group by group.
func (v *View) enrolled(ctx context.Context, cluster string) ([]group.Ref, error) {
	names, err := v.listing(ctx, cluster)
	if err != nil || len(names) == 0 {
		return nil, err
	}
	var parameters []settings.Parameter
	if !v.prefetched.covers(cluster) {
		if parameters, err = v.Params.Under(ctx, v.Root+"/"+cluster); err != nil {
			return nil, err
		}
	}
	var refs []group.Ref
	for _, name := range names {
		nodegroup, err := v.Nodegroup(ctx, cluster, name)
		if err != nil {
			return nil, err
		}
		ref, ok := nodegroup.Ref(cluster)
		if !ok {
			continue
		}
		if _, read := v.parameters[ref]; !read {
			v.parameters.set(ref, slices.DeleteFunc(slices.Clone(parameters), func(p settings.Parameter) bool {
				return settings.Owner(v.Root, p.Name) != ref
			}), nil)
		}
		if s, err := v.Settings(ctx, ref); err != nil {
			return nil, err
		} else if s.MayBeEnrolled() {
			refs = append(refs, ref)
		}
	}
	slices.SortFunc(refs, group.Ref.Compare)
	return slices.Compact(refs), nil
}

func (v *View) soakRequests(ctx context.Context) (state.SoakRequests, error) {
	if v.Store == nil {
		return nil, nil
	}
	sweeps, err := v.Store.Sweeps(ctx)
	return slices.Concat(sweeps.LocalSoaks(), sweeps.RemoteSoaks), err
}

// SoakRequest is what a group needs of its leaders. It has no Leaders if that is nothing.
func (v *View) SoakRequest(ctx context.Context, s plan.Snapshot) (state.SoakRequest, error) {
	live, found := s.Subject()
	if !found {
		return state.SoakRequest{}, nil
	}
	in := decision.Input{Now: s.Now, Ref: s.Ref, Settings: s.Settings, Facts: facts{ctx: ctx, view: v, ref: s.Ref}}
	in.Effects = &decision.Effects{}
	return reading(func() state.SoakRequest {
		return gate.SoakRequest(gate.Request{Input: in.About(live), History: &s.State.History, Baseline: &s.State.Baseline})
	})
}

// Unreadable reports whether a group may be in the middle of anything. A scope never changes nodes.
func Unreadable(ref group.Ref, record store.Record) bool { return record.Err != nil && !ref.IsScope() }

func (v *View) bakes(ctx context.Context, scope group.Ref) ([]decision.GroupBake, error) {
	cluster := scope.Cluster
	if scope == group.Fleet {
		cluster = ""
	}
	records, err := v.ClusterRecords(ctx, cluster)
	var bakes []decision.GroupBake
	for ref, record := range records.Groups {
		w := record.State.History.Watch
		switch {
		case !scope.Covers(ref):
		case Unreadable(ref, record):
			bakes = append(bakes, gate.UnknownBake(ref))
		case w != nil && w.Armed && !w.Closed:
			bakes = append(bakes, decision.GroupBake{Group: ref, ASG: record.State.Baseline.Shape.ASG, Bake: w.Bake()})
		}
	}
	slices.SortFunc(bakes, func(a, b decision.GroupBake) int { return a.Group.Compare(b.Group) })
	return bakes, err
}

func (v *View) joinFailures(ctx context.Context, cluster string) ([]decision.JoinFailure, error) {
	records, err := v.ClusterRecords(ctx, cluster)
	var failures []decision.JoinFailure
	for ref, record := range records.Groups {
		if ref.Cluster == cluster {
			failures = append(failures, decision.JoinFailures(&record.State.History, ref)...)
		}
	}
	slices.SortFunc(failures, func(a, b decision.JoinFailure) int { return a.Group.Compare(b.Group) })
	return failures, err
}
