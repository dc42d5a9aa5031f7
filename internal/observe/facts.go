package observe

import (
	"context"
	"errors"
	"time"

	"github.com/nodetend/nodetend/internal/cloud"
	"github.com/nodetend/nodetend/internal/cloud/alarms"
	"github.com/nodetend/nodetend/internal/cloud/asg"
	"github.com/nodetend/nodetend/internal/cloud/eks"
	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/plan"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
)

// Decide runs the rules, and reads each fact that they ask for.
func (v *View) Decide(ctx context.Context, s plan.Snapshot) (plan.Action, error) {
	return decide(s, facts{ctx: ctx, view: v, ref: s.Ref})
}

// PreviewSizes is plan.PreviewSizes, with the facts read from AWS.
func (v *View) PreviewSizes(ctx context.Context, s plan.Snapshot, confirmed bool) (plan.Preview, error) {
	return reading(func() plan.Preview { return plan.PreviewSizes(s, facts{ctx: ctx, view: v, ref: s.Ref}, confirmed) })
}

// PreviewRollback is plan.PreviewRollback, with the facts read from AWS.
func (v *View) PreviewRollback(ctx context.Context, s plan.Snapshot, bad string) (string, error) {
	return reading(func() string { return plan.PreviewRollback(s, facts{ctx: ctx, view: v, ref: s.Ref}, bad) })
}

// NeedsWork is Decide for a caller that only wants to know whether an execution is needed. It stops
// at a fact that only work asks for. If none is needed, the action's baseline may still be new.
func (v *View) NeedsWork(ctx context.Context, s plan.Snapshot) (plan.Action, bool, error) {
	action, err := decide(s, facts{ctx: ctx, view: v, ref: s.Ref, idleOnly: true})
	if errors.Is(err, errWork) {
		return action, true, nil
	}
	return action, err == nil && action.NeedsExecution(s.State), err
}

var errWork = errors.New("only running work needs this fact")

// failedRead unwinds a decision whose fact could not be read, as encoding/json unwinds an encoding.
// The rules have changed nothing but their own copy of the state, so they need no error handling.
type failedRead struct{ err error }

func decide(s plan.Snapshot, f facts) (plan.Action, error) {
	return reading(func() plan.Action { return plan.Next(s, f) })
}

// reading runs a rule that reads facts.
func reading[T any](rule func() T) (result T, err error) {
	defer func() {
		switch stopped := recover().(type) {
		case nil:
		case failedRead:
			err = stopped.err
		default:
			panic(stopped)
		}
	}()
	return rule(), nil
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(failedRead{err})
	}
	return value
}

// facts implements decision.Facts for one group's decision.
type facts struct {
	ctx      context.Context
	view     *View
	ref      group.Ref
	idleOnly bool
}

// once reads a fact unless the view has it already. The key names the fact and all that it depends on.
func once[T any](f facts, read func() (T, error), key ...any) T {
	var full factKey
	copy(full[:], key)
	return must(f.view.facts.get(full, func() (any, error) { return read() })).(T)
}

type factKey [4]any

func (f facts) forWork() {
	if f.idleOnly {
		panic(failedRead{errWork})
	}
}

func (f facts) TableCreated() time.Time {
	if f.view.Store == nil {
		return f.view.Now().Add(-time.Minute) // It is as if the stack had just been deployed.
	}
	return once(f, func() (time.Time, error) { return f.view.Store.Created(f.ctx) }, "table")
}

func (f facts) UpdateIDs(nodegroup string) []string {
	f.forWork()
	return once(f, func() ([]string, error) {
		return f.view.EKS.UpdateIDs(f.ctx, f.ref.Cluster, nodegroup)
	}, "updates", f.ref.Cluster, nodegroup)
}

func (f facts) Update(nodegroup, id string) group.Update {
	f.forWork()
	return once(f, func() (group.Update, error) {
		return f.view.EKS.Update(f.ctx, f.ref.Cluster, nodegroup, id)
	}, "update", f.ref.Cluster, nodegroup, id)
}

func (f facts) history(name string) *asg.History {
	f.forWork()
	return once(f, func() (*asg.History, error) { return f.view.ASG.History(name), nil }, "history", name)
}

func (f facts) Activities(name string, since time.Time) []group.Activity {
	if name == "" {
		return nil
	}
	return must(f.history(name).Since(f.ctx, since.Truncate(time.Second)))
}

// Autoscaled ends the decision on a failure that will pass, since an edit that is skipped is not tried again.
func (f facts) Autoscaled(name string) (int, *state.Reason) {
	nodes, err := f.history(name).Autoscaled(f.ctx)
	if err != nil && !cloud.Transient(err) {
		return 0, state.Because("history", "%s", cloud.Brief(err))
	}
	return must(nodes, err), nil
}

func (f facts) Refreshing(asg string) bool {
	return once(f, func() (bool, error) { return f.view.ASG.Refreshing(f.ctx, asg) }, "refresh", asg)
}

func (f facts) Machines(of group.ASG) []group.Machine {
	ids := group.IDs(of.Members())
	return once(f, func() ([]group.Machine, error) { return f.view.EC2.Machines(f.ctx, ids) }, "machines", group.ShortHash(ids))
}

func (f facts) Releases(channel release.Channel) release.History {
	return must(f.view.Releases(f.ctx, channel))
}

func (f facts) RecommendedRelease(channel release.Channel) release.Release {
	return once(f, func() (release.Release, error) { return f.view.Sources().Recommended(f.ctx, channel) }, "recommended", channel)
}

func (f facts) Blocks() []release.Block { return must(f.view.Fleet(f.ctx)).Blocks }

func (f facts) ShrinkDisabled() *state.ShrinkDisabled {
	return must(f.view.Fleet(f.ctx)).ShrinkDisabled
}

func (f facts) Alarm(name string) group.Alarm { return must(f.view.alarm(f.ctx, name)) }

func (f facts) AlarmHistory(name string, since time.Time) []group.AlarmChange {
	history := once(f, func() (*alarms.History, error) { return f.view.Alarms.History(name), nil }, "alarm history", name)
	return must(history.Since(f.ctx, since.Truncate(time.Second)))
}

func (f facts) SettingsOf(ref group.Ref) settings.Settings {
	return once(f, func() (settings.Settings, error) { return f.view.Settings(f.ctx, ref) }, "settings", ref)
}

func (f facts) Peer(ref group.Ref) decision.Peer {
	return once(f, func() (decision.Peer, error) { return f.view.peer(f.ctx, ref) }, "peer", ref)
}

func (f facts) Enrolled(cluster string) []group.Ref {
	return once(f, func() ([]group.Ref, error) { return f.view.enrolled(f.ctx, cluster) }, "enrolled", cluster)
}

func (f facts) SoakRequests() state.SoakRequests {
	return once(f, func() (state.SoakRequests, error) { return f.view.soakRequests(f.ctx) }, "soaks")
}

func (f facts) Bakes(scope group.Ref) []decision.GroupBake {
	return once(f, func() ([]decision.GroupBake, error) { return f.view.bakes(f.ctx, scope) }, "bakes", scope)
}

func (f facts) Remote(site, cluster string) decision.RemoteCluster {
	return once(f, func() (decision.RemoteCluster, error) { return f.view.remote(f.ctx, site, cluster), nil }, "remote", site, cluster)
}

func (f facts) cluster() (eks.Cluster, error) {
	return f.view.controlPlanes.get(f.ref.Cluster, func() (eks.Cluster, error) { return f.view.EKS.Cluster(f.ctx, f.ref.Cluster) })
}

func (f facts) ClusterStatus() group.Status { return group.Status(must(f.cluster()).Status) }

func (f facts) ControlPlane() (string, *condition.Condition) {
	cluster, err := f.cluster()
	if err != nil {
		return "", condition.ControlPlaneUnknown.With("error", cloud.Brief(err))
	}
	return cluster.Version, nil
}

func (f facts) Slots() decision.Slots { return must(f.view.slotsFor(f.ctx, f.ref)) }

func (f facts) JoinFailures() []decision.JoinFailure {
	return once(f, func() ([]decision.JoinFailure, error) { return f.view.joinFailures(f.ctx, f.ref.Cluster) }, "failures", f.ref.Cluster)
}

func (f facts) NamesOfASG(asg string) []string {
	return once(f, func() ([]string, error) { return f.view.claims(f.ctx, f.ref.Cluster, asg) }, "claims", f.ref.Cluster, asg)
}

func (f facts) Launch(template group.Template) group.Launch {
	return once(f, func() (group.Launch, error) { return f.view.EC2.Launch(f.ctx, template) }, "launch", template)
}

func (f facts) Image(id string) group.Image {
	return once(f, func() (group.Image, error) { return f.view.EC2.Image(f.ctx, id) }, "image", id)
}

func (f facts) Architectures(instanceType string) []string {
	return once(f, func() ([]string, error) { return f.view.EC2.Architectures(f.ctx, instanceType) }, "type", instanceType)
}

func (f facts) Headroom(live group.Live, types []string) group.Headroom {
	f.forWork()
	return once(f, func() (group.Headroom, error) { return f.view.Headroom(f.ctx, live, types), nil }, "headroom", live.ASG.Name)
}
