package observe

import (
	"context"
	"errors"
	"fmt"

	"github.com/nodetend/nodetend/internal/cloud"
	"github.com/nodetend/nodetend/internal/hub"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/plan"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/rollout/stage"
	"github.com/nodetend/nodetend/internal/status"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// remote reads another site's cluster from the hub, with its names as this site spells them.
func (v *View) remote(ctx context.Context, site, name string) decision.RemoteCluster {
	if v.Hub == nil {
		return decision.RemoteCluster{NoHub: true}
	}
	var keys []string
	var cluster hub.Cluster
	if v.hubFailure == nil {
		keys, v.hubFailure = v.partitions.get(site, func() ([]string, error) { return v.Hub.Partitions(ctx, site) })
	}
	if len(keys) == 1 && v.hubFailure == nil {
		var err error
		if cluster, err = v.Hub.Cluster(ctx, keys[0], name); errors.Is(err, hub.ErrUnreadable) {
			return decision.RemoteCluster{Trouble: cloud.Brief(err)}
		}
		v.hubFailure = err
	}
	switch {
	case v.hubFailure != nil:
		return decision.RemoteCluster{Trouble: cloud.Brief(v.hubFailure)}
	case len(keys) > 1:
		return decision.RemoteCluster{Trouble: fmt.Sprintf("it has several sites of that name (%s)", phrase.List(keys))}
	}
	rename := func(ref group.Ref) group.Ref { return ref.At(site).SeenFrom(v.Site) }
	remote := decision.RemoteCluster{Listed: cluster.Listed()}
	for _, block := range cluster.Heartbeat.Blocks {
		block.Leader.Site = site
		remote.Blocks = append(remote.Blocks, block)
	}
	for _, row := range cluster.Groups {
		r := row.Stage
		// A site speaks only of its own groups, whatever its row says.
		r.Group.Site = site
		for i := range r.After {
			r.After[i] = rename(r.After[i])
		}
		for i := range r.Blocks {
			r.Blocks[i].Leader = r.Group
		}
		remote.Reports = append(remote.Reports, r)
	}
	return remote
}

// MissingReport says which of a group's earlier stages at other sites has no report that can be used, or "".
func (v *View) MissingReport(ctx context.Context, s plan.Snapshot) (string, error) {
	live, found := s.Subject()
	if !found {
		return "", nil
	}
	return reading(func() string {
		in := decision.Input{Now: s.Now, Ref: s.Ref, Settings: s.Settings, Facts: facts{ctx: ctx, view: v, ref: s.Ref}}
		if silence := stage.FollowerOf(in.About(live)).Unreported(); silence != nil {
			return silence.String()
		}
		return ""
	})
}

// HubRow is what this site has to say of a group. It is not ok if there is no such group.
func (v *View) HubRow(ctx context.Context, ref group.Ref) (row hub.GroupRow, ok bool, err error) {
	s, err := v.Snapshot(ctx, ref)
	if _, found := s.Subject(); err != nil || !found {
		return row, false, err
	}
	// A group that has work shows its phase, and needs no reason.
	action, _, err := v.NeedsWork(ctx, s)
	if err != nil {
		return row, false, err
	}
	f := facts{ctx: ctx, view: v, ref: ref}
	row, err = reading(func() hub.GroupRow {
		row := hub.GroupRow{Stage: stage.ForHub(f, s.Now, ref), Status: status.Of(s, action)}
		row.Status.Offer(f.Releases(row.Status.Channel).Recommended().Name)
		return row
	})
	return row, err == nil, err
}
