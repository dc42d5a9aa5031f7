// Package observe reads what a decision needs from AWS, for dispatch, plan and the
// command line alike.
package observe

import (
	"context"
	"path"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/nodetend/nodetend/internal/cloud/alarms"
	"github.com/nodetend/nodetend/internal/cloud/asg"
	"github.com/nodetend/nodetend/internal/cloud/ec2"
	"github.com/nodetend/nodetend/internal/cloud/eks"
	"github.com/nodetend/nodetend/internal/cloud/params"
	"github.com/nodetend/nodetend/internal/cloud/quotas"
	"github.com/nodetend/nodetend/internal/hub"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/observe/source"
	"github.com/nodetend/nodetend/internal/plan"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/store"
)

// Reader holds the clients for one stack.
type Reader struct {
	Root   string
	Rights group.Rights
	Now    func() time.Time
	EC2    *ec2.Client
	Params *params.Client
	EKS    *eks.Client
	ASG    *asg.Client
	Alarms *alarms.Client
	Quotas *quotas.Client
	Store  *store.Store // nil before the stack is deployed

	// Site is the stack's name at its Hub, which is nil if it has none.
	Site string
	Hub  *hub.Hub
}

// NewReader returns a Reader. With no table, every group is as if never seen.
func NewReader(cfg aws.Config, root, table string, now func() time.Time) *Reader {
	r := &Reader{
		Root: root, Now: now, Params: params.New(cfg), EKS: eks.New(cfg), ASG: asg.New(cfg, now),
		Alarms: alarms.New(cfg), Quotas: quotas.New(cfg), EC2: ec2.New(cfg),
	}
	if table != "" {
		r.Store = store.New(cfg, table)
	}
	return r
}

// Join makes the reader a site of a hub. With no ARN it only has the name.
func (r *Reader) Join(cfg aws.Config, site, hubARN string) (err error) {
	r.Site = site
	if hubARN != "" {
		r.Hub, err = hub.New(cfg, hubARN)
	}
	return err
}

// Sources reads where releases are published.
func (r *Reader) Sources() source.Reader {
	return source.Reader{Params: r.Params, EC2: r.EC2, Rights: r.Rights, Now: r.Now}
}

// View is AWS and the table at one moment. It reads each thing at most once, so it must not outlive the decision.
type View struct {
	*Reader
	// began is before the first read.
	began time.Time

	parameters    memo[group.Ref, []settings.Parameter]
	supposed      map[group.Ref][]settings.Parameter
	records       memo[group.Ref, store.Record]
	clusters      memo[string, store.Records]
	controlPlanes memo[string, eks.Cluster]
	partitions    memo[string, []string] // of the hub, by site
	listings      memo[string, []string]
	nodegroups    memo[group.Ref, group.Nodegroup] // by their names in EKS
	asgs          memo[string, group.ASG]
	fleet         memo[struct{}, store.Fleet]
	unpolled      memo[release.Channel, release.History]
	facts         memo[factKey, any]
	alarms        map[string]group.Alarm
	matches       map[group.Ref]group.Match
	prefetched    *prefetched
	slots         slotMemory
	// hubFailure spares the view from waiting for a hub that has failed it once.
	hubFailure error
}

// NewView starts a new view.
func (r *Reader) NewView() *View {
	return &View{
		Reader: r, began: r.Now().UTC(),
		alarms: map[string]group.Alarm{}, matches: map[group.Ref]group.Match{}, supposed: map[group.Ref][]settings.Parameter{},
	}
}

// A memo keeps the results of reads, failed ones too.
type memo[K comparable, V any] map[K]result[V]

type result[V any] struct {
	value V
	err   error
}

func (m *memo[K, V]) get(key K, read func() (V, error)) (V, error) {
	if known, ok := (*m)[key]; ok {
		return known.value, known.err
	}
	value, err := read()
	m.set(key, value, err)
	return value, err
}

func (m *memo[K, V]) set(key K, value V, err error) {
	if *m == nil {
		*m = memo[K, V]{}
	}
	(*m)[key] = result[V]{value, err}
}

// Record reads what is stored about a group.
func (v *View) Record(ctx context.Context, ref group.Ref) (store.Record, error) {
	return v.records.get(ref, func() (store.Record, error) {
		if v.Store == nil || v.prefetched.covers(ref.Cluster) {
			records, err := v.ClusterRecords(ctx, ref.Cluster)
			return records.Groups[ref], err
		}
		return v.Store.Group(ctx, ref)
	})
}

// ClusterRecords reads what is stored about a cluster's groups. It may have other clusters' too.
func (v *View) ClusterRecords(ctx context.Context, cluster string) (store.Records, error) {
	if v.prefetched.covers(cluster) {
		return v.prefetched.records, nil
	}
	if v.Store == nil {
		return store.Records{}, nil
	}
	return v.clusters.get(cluster, func() (store.Records, error) { return v.Store.Groups(ctx, cluster) })
}

// Fleet reads the stored releases and blocks.
func (v *View) Fleet(ctx context.Context) (store.Fleet, error) {
	return v.fleet.get(struct{}{}, func() (store.Fleet, error) {
		if v.Store == nil {
			return store.Fleet{}, nil
		}
		return v.Store.Fleet(ctx)
	})
}

// Releases is what has been seen of a channel. An image-source that has given the poll no image yet is read now.
func (v *View) Releases(ctx context.Context, channel release.Channel) (release.History, error) {
	fleet, err := v.Fleet(ctx)
	history := fleet.History(channel)
	if err != nil || channel.Source == "" || len(history.Releases) > 0 {
		return history, err
	}
	return v.unpolled.get(channel, func() (release.History, error) { return v.Sources().Read(ctx, history) })
}

// Suppose makes the view see a parameter in place of any with its name. One with no value is taken as deleted.
func (v *View) Suppose(p settings.Parameter) {
	level := settings.Owner(v.Root, p.Name)
	v.supposed[level] = append(v.supposed[level], p)
}

// SupposeBlocks makes the view see blocks that a decision would have stored.
func (v *View) SupposeBlocks(ctx context.Context, blocks []release.Block) {
	if len(blocks) > 0 {
		fleet, err := v.Fleet(ctx)
		fleet.Blocks = slices.Concat(fleet.Blocks, blocks)
		v.fleet.set(struct{}{}, fleet, err)
	}
}

// Settings reads the three levels of a group's settings, or those of a scope.
func (v *View) Settings(ctx context.Context, ref group.Ref) (settings.Settings, error) {
	all, err := v.levels(ctx, ref)
	if err != nil {
		return settings.Settings{}, err
	}
	for _, level := range ref.Levels() {
		for _, supposed := range v.supposed[level] {
			all = slices.DeleteFunc(all, func(p settings.Parameter) bool { return p.Name == supposed.Name })
			if supposed.Value != "" {
				all = append(all, supposed)
			}
		}
	}
	return settings.Resolve(v.Root, ref, all).AtSite(v.Site), nil
}

// levels reads the stored parameters of a group or a scope, and of the scopes above it.
func (v *View) levels(ctx context.Context, ref group.Ref) (all []settings.Parameter, err error) {
	for _, level := range ref.Levels() {
		found, err := v.parameters.get(level, func() ([]settings.Parameter, error) {
			if v.prefetched.covers(level.Cluster) {
				return nil, nil // Prefetch has entered all that there are.
			}
			return v.readLevel(ctx, level)
		})
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	return all, nil
}

// Reaching lists the stored parameters that reach a group, or any group of a prefetched scope.
func (v *View) Reaching(ctx context.Context, ref group.Ref) ([]settings.Parameter, error) {
	all, err := v.levels(ctx, ref)
	for _, p := range v.Parameters() {
		if owner := settings.Owner(v.Root, p.Name); owner != ref && ref.Covers(owner) {
			all = append(all, p)
		}
	}
	return all, err
}

// readLevel reads a group's or a scope's parameters. A scope also answers for those whose names
// are a level short, and since such a safeguard holds its groups, they are read for a group too.
func (v *View) readLevel(ctx context.Context, level group.Ref) ([]settings.Parameter, error) {
	at := settings.Path(v.Root, level)
	found, err := v.Params.Under(ctx, at)
	if err != nil || !level.IsScope() {
		return found, err
	}
	short, err := v.Params.In(ctx, path.Dir(at))
	return append(found, short...), err
}

// Snapshot reads a group. The lease is read before the parameters, so that an edit
// which this view misses will have poked it.
func (v *View) Snapshot(ctx context.Context, ref group.Ref) (plan.Snapshot, error) {
	return v.snapshot(ctx, ref, v.Settings)
}

// SnapshotUnder is Snapshot with the defaults that an earlier view has read.
func (v *View) SnapshotUnder(ctx context.Context, ref group.Ref, defaults []settings.Parameter) (plan.Snapshot, error) {
	return v.snapshot(ctx, ref, func(ctx context.Context, ref group.Ref) (settings.Settings, error) {
		own, err := v.parameters.get(ref, func() ([]settings.Parameter, error) { return v.readLevel(ctx, ref) })
		return settings.Resolve(v.Root, ref, slices.Concat(defaults, own)).AtSite(v.Site), err
	})
}

// Defaults reads the parameters of the scopes above a group.
func (v *View) Defaults(ctx context.Context, ref group.Ref) ([]settings.Parameter, error) {
	return v.levels(ctx, group.ClusterScope(ref.Cluster))
}

func (v *View) snapshot(
	ctx context.Context, ref group.Ref, readSettings func(context.Context, group.Ref) (settings.Settings, error),
) (plan.Snapshot, error) {
	s := plan.Snapshot{Now: v.Now().UTC(), Ref: ref, Rights: v.Rights}
	record, err := v.Record(ctx, ref)
	if err != nil {
		return s, err
	}
	if record.Err != nil {
		return s, record.Err
	}
	s.State = record.State
	if s.Settings, err = readSettings(ctx, ref); err != nil || ref.IsScope() {
		return s, err
	}
	if s.Groups, err = v.lives(ctx, ref, s.Settings, s.State); err != nil {
		return s, err
	}
	for i, live := range s.Groups {
		s.Groups[i], err = reading(func() group.Live { return facts{ctx: ctx, view: v, ref: ref}.withImage(live, s.Settings, &s.State) })
		if err != nil {
			return s, err
		}
	}
	return s, nil
}
