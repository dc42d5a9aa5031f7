// Package plan decides what comes next for a group. Next is a pure function, and
// only puts in order the rules of the packages below it.
package plan

import (
	"cmp"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/model/notice"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/operation/leftover"
	"github.com/nodetend/nodetend/internal/plan/operation/removal"
	"github.com/nodetend/nodetend/internal/plan/rollout/bake"
	"github.com/nodetend/nodetend/internal/plan/rollout/target"
	"github.com/nodetend/nodetend/internal/plan/sizing"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// Snapshot is everything that a decision rests on, but for the facts that are read on demand.
type Snapshot struct {
	Now      time.Time
	Ref      group.Ref
	Settings settings.Settings
	// Groups are those that the name may mean, and those that running work is about.
	Groups  []group.Live
	State   state.State
	Outcome machine.Outcome
	Rights  group.Rights
	// Event is the latest edit that is known to have been made, if one is.
	Event settings.Event
	// FleetSize is how many groups the sweep found, if this is the sweep's look at group.Fleet.
	FleetSize int
	// HubTrouble is why that sweep could not report to the hub, if it will not pass by itself.
	HubTrouble string
}

// Subject is the node group that the snapshot is about: that of running work, or else one with its name.
func (s Snapshot) Subject() (group.Live, bool) {
	i := slices.IndexFunc(s.Groups, func(l group.Live) bool { return l.Nodegroup.ARN == s.State.Subject.ARN })
	if i < 0 {
		i = slices.IndexFunc(s.Groups, func(l group.Live) bool { return l.Nodegroup.SettingsName() == s.Ref.Name })
	}
	if i < 0 {
		return group.Live{}, false
	}
	return s.Groups[i], true
}

// OwnSizes are the subject's sizes without the extra nodes of an update.
func (s Snapshot) OwnSizes() group.Sizes {
	if op := s.State.Update(); op.KeepsEdits() {
		return op.Sizes
	}
	live, _ := s.Subject()
	return live.ASG.Sizes
}

// DrainVia names the drain function that reaches the cluster, or is "" for the stack's own.
func (s Snapshot) DrainVia() string {
	if s.Settings.Source(settings.DrainVia).Name == "" || s.Settings.Unreadable(settings.DrainVia) != "" {
		return s.State.Subject.DrainVia
	}
	return s.Settings.DrainVia
}

// Action is a decision: the next step with its reason, and the state to store before it.
type Action struct {
	decision.Result
	State   state.State
	Shared  state.Shared
	Pending decision.Pending
	// Problems and Rejections are those that the rules came across. status adds the ones that the snapshot shows.
	Problems   []decision.Problem
	Rejections []settings.Rejection
	// Outcome is handed on to the next decision, if this one could not use it.
	Outcome machine.Outcome
}

// AsAsked is the reason of a decision that has found nothing to do.
const AsAsked = "The group is as its settings ask."

// decider is one decision in the making.
type decider struct {
	in      decision.Input
	groups  []group.Live
	state   state.State
	updates decision.UpdateSearch
	pending decision.Pending
}

// Next decides what to do for a group, and why. It does not change the snapshot.
func Next(s Snapshot, facts decision.Facts) Action {
	d := &decider{groups: s.Groups, state: s.State.Clone()}
	d.in = decision.Input{Now: s.Now, Ref: s.Ref, Settings: s.Settings, Rights: s.Rights, Facts: facts}
	d.in.Effects = decision.NewEffects(s.Now, s.Ref, &d.state.Notified)
	d.updates = decision.NewUpdateSearch(&d.state.Updates, d.state.Baseline.Shape.Sizes)

	if wait := d.catchUp(s); wait.HasStep() {
		return Action{Result: wait, State: d.state, Outcome: s.Outcome}
	}
	result := d.decide(s)
	if d.state.Call = result.Call; result.Call != nil {
		d.state.Writes.Add(*result.Call, d.find(func(l group.Live) bool { return l.ASG.Name == result.Call.ASG }).ASG)
	}
	if next := s.Settings.NextBoundary(s.Now); !next.IsZero() {
		result.Wait = min(result.Wait, next.Sub(s.Now))
	}
	// Notices go out before any pause, but hold up no step that acts.
	if pending := len(d.state.Notified.Pending); pending > 0 && result.Call == nil {
		result = decision.Result{Step: machine.Report, Reason: cmp.Or(result.Reason, phrase.Count(pending, "notice")+" to send")}
	}
	// One that was refused is tried again only when there is nothing else to do.
	if !result.HasStep() && d.state.Notified.Due(s.Now) {
		result.Step, result.Reason = machine.Report, cmp.Or(result.Reason, "a notice has yet to be delivered")
	}
	if !result.HasStep() {
		result = decision.Result{Step: machine.Done, Reason: cmp.Or(result.Reason, AsAsked)}
		d.state.Notified.Forget(notice.FailureTopic)
	}
	if d.state.Subject.DrainVia = s.DrainVia(); !d.state.Working() {
		d.state.Subject = state.Subject{}
	}
	return Action{
		Result: result, State: d.state, Shared: d.in.Shared, Pending: d.pending, Problems: d.in.Problems, Rejections: d.in.Rejections,
	}
}

// catchUp waits until the reads show every write that is known of, and finds out what became of the last call.
func (d *decider) catchUp(s Snapshot) decision.Result {
	const pause = 2 * time.Second
	if d.state.Writes.Unseen(s.Now, s.Outcome, s.Groups) {
		return decision.Wait(machine.WaitForEKS, pause, "the Auto Scaling group does not show our last call yet")
	}
	if s.Event.Unseen(s.Now, s.Settings) || d.state.Edits.Outdates(s.Settings) {
		return decision.Wait(machine.WaitForEdits, pause, "Parameter Store does not show the last edit yet")
	}
	var wait decision.Result
	if call := d.state.Call; call != nil {
		d.in.Answer, wait = d.in.Resolve(*call, s.Outcome, s.Groups, d.updates)
	}
	return wait
}

func (d *decider) decide(s Snapshot) decision.Result {
	tellRejections(d.in)
	if d.in.Ref.IsScope() {
		checkFleetSize(d.in, s.FleetSize)
		checkHub(d.in, s)
		target.CheckNames(d.in)
		d.in.ForgetOthers(decision.Topic)
		return decision.Idle("These are defaults, with no nodes of their own.")
	}
	d.watchAlarms(s)
	d.retry(s)
	if d.state.Working() {
		if result := d.finishWork(); result.HasStep() || d.state.Operation != nil || d.state.Parked.KeepsEdits() {
			return result
		}
	}
	if result, found := d.locate(); !found {
		return result
	}
	return d.findWork()
}

// watchAlarms comes before all work, since a way back changes what the settings ask for.
func (d *decider) watchAlarms(s Snapshot) {
	live, _ := s.Subject()
	bake.Check(d.in.About(live), &d.state.History, d.state.Update().Underway())
	d.in.Settings = bake.Settings(d.in.About(live), &d.state.History)
}

func (d *decider) sizer() sizing.Sizer         { return sizing.Sizer{Edits: &d.state.Edits} }
func (d *decider) remover() removal.Remover    { return removal.Remover{Removal: &d.state.Removal} }
func (d *decider) restorer() leftover.Restorer { return leftover.Restorer{Leftover: &d.state.Leftover} }

// find returns the first of the snapshot's groups that is wanted, or the zero group.
func (d *decider) find(wanted func(group.Live) bool) group.Live {
	if i := slices.IndexFunc(d.groups, wanted); i >= 0 {
		return d.groups[i]
	}
	return group.Live{}
}

// NeedsExecution reports whether there is more to do than to store the baseline,
// which alone may be written without the lease.
func (a Action) NeedsExecution(before state.State) bool {
	before.Baseline = a.State.Baseline
	return a.Step != machine.Done || a.State.Differs(before) || len(a.Shared.Blocks) > 0
}
