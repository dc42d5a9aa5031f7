// Package plan decides what comes next for a group. Next is a pure function, and
// only puts in order the rules of the packages below it.
package plan

import (
	"cmp"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/operation/leftover"
	"github.com/nodetend/nodetend/internal/plan/operation/removal"
	"github.com/nodetend/nodetend/internal/plan/pair"
	"github.com/nodetend/nodetend/internal/plan/review"
	"github.com/nodetend/nodetend/internal/plan/rollout/bake"
	"github.com/nodetend/nodetend/internal/plan/rollout/gate"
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
}

// Subject is the node group that the snapshot is about: that of running work, or a pair's half in use, or else one with its name.
func (s Snapshot) Subject() (group.Live, bool) {
	i := slices.IndexFunc(s.Groups, func(l group.Live) bool { return l.Nodegroup.ARN == s.State.Subject.ARN })
	atWork := i >= 0 && s.State.Working()
	if halves, paired := s.Halves(); paired && !atWork {
		return halves.InUse, true
	}
	if i < 0 {
		i = slices.IndexFunc(s.Groups, func(l group.Live) bool { return l.Nodegroup.SettingsName() == s.Ref.Name })
	}
	if i < 0 {
		return group.Live{}, false
	}
	return s.Groups[i], true
}

// Halves are the node groups of a pair. In mid-switch, InUse is still the half that is being left.
func (s Snapshot) Halves() (_ pair.Halves, paired bool) {
	return pair.Split(withName(s.Groups, s.Ref), s.Settings, &s.State)
}

// Sizes are the subject's, without the extra nodes of the update that is under way.
func (s Snapshot) Sizes() group.Sizes {
	if op := s.State.Update(); op.KeepsEdits() {
		return op.Sizes
	}
	live, _ := s.Subject()
	return live.ASG.Sizes
}

// OwnSizes are those that the subject would have with no entry in force, and with nothing that an update has added.
func (s Snapshot) OwnSizes() group.Sizes {
	return sizing.New(&s.State, s.State.Update()).Own(s.Sizes())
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
	// Conditions are all that stand, whether or not they have been told. News are those of the notices that State has gained.
	Conditions, News []*condition.Condition
	// AsAsked is set if the decision has found nothing to do, and nothing that waits.
	AsAsked bool
	// Wake is the next moment at which time alone changes the decision, or zero.
	Wake time.Time
	// Outcome is handed on to the next decision, if this one could not use it.
	Outcome machine.Outcome
}

// decider is one decision in the making.
type decider struct {
	in      decision.Input
	groups  []group.Live
	state   state.State
	updates decision.UpdateSearch
	pending decision.Pending
}

func newDecider(s Snapshot, facts decision.Facts) *decider {
	d := &decider{groups: s.Groups, state: s.State.Clone()}
	d.in = decision.Input{Now: s.Now, Ref: s.Ref, Settings: s.Settings, Rights: s.Rights, Facts: facts}
	d.in.Effects = &decision.Effects{Told: s.State.Notified.Told}
	d.updates = decision.NewUpdateSearch(&d.state.Updates, d.state.Baseline.Shape.Sizes)
	return d
}

// Next decides what to do for a group, and why. It does not change the snapshot.
func Next(s Snapshot, facts decision.Facts) Action {
	d := newDecider(s, facts)
	if wait := d.catchUp(s); wait.HasStep() {
		return Action{Result: wait, State: d.state, Outcome: s.Outcome, Conditions: d.review(s, wait)}
	}
	result := d.decide(s)
	d.state.Call = result.Call
	if result.Call != nil {
		d.state.Writes.Add(*result.Call, d.find(func(l group.Live) bool { return l.ASG.Name == result.Call.ASG }).ASG)
	}
	if next := s.Settings.NextBoundary(s.Now); !next.IsZero() {
		result.Wait = min(result.Wait, next.Sub(s.Now))
	}
	action := Action{Conditions: d.review(s, result)}
	action.News = d.in.Post(&d.state.Notified, s.Ref, s.Now)
	result = d.orReport(result)
	if !result.HasStep() {
		action.AsAsked = result.Reason == ""
		result = decision.Result{Step: machine.Done, Reason: cmp.Or(result.Reason, "The group is as its settings ask.")}
		condition.Told(d.state.Notified.Told).End(condition.StepFailed)
	}
	d.state.Subject.DrainVia = s.DrainVia()
	if !d.state.Working() && !d.state.Standby.Removal.Unfinished() {
		d.state.Subject = state.Subject{}
	}
	action.Result, action.State, action.Shared, action.Pending, action.Wake = result, d.state, d.in.Shared, d.pending, d.wake()
	return action
}

// Undecided stands in for Next where the reads of a decision are not worth making. It has only the conditions that the snapshot shows.
func Undecided(s Snapshot) Action {
	return Action{State: s.State, Conditions: newDecider(s, nil).review(s, decision.Result{Step: machine.Report})}
}

// review adds the conditions that no rule looks for, and returns all that stand.
func (d *decider) review(s Snapshot, result decision.Result) []*condition.Condition {
	// A cluster that has refused a drain is taken at its word until it has answered again.
	if check := s.State.Check; result.Step == machine.Inspect && gate.Refused(check, d.pending.Change) {
		d.pending = d.pending.Held(gate.Undrainable(check))
	}
	live, found := s.Subject()
	review.Group{
		Now: s.Now, Ref: s.Ref, Settings: s.Settings, Live: live, Found: found, Before: &s.State, After: &d.state,
		Pending: d.pending, Resting: !result.HasStep() && !d.hasNotices(),
	}.Review(&d.in.Set)
	return d.in.Standing()
}

// orReport puts the sending of notices before a result, unless that acts.
func (d *decider) orReport(result decision.Result) decision.Result {
	if pending := len(d.state.Notified.Pending); pending > 0 && result.Call == nil {
		return decision.Result{Step: machine.Report, Reason: cmp.Or(result.Reason, phrase.Count(pending, "notice")+" to send")}
	}
	// One that was refused is tried again only when there is nothing else to do.
	if !result.HasStep() && d.state.Notified.Due(d.in.Now) {
		result.Step, result.Reason = machine.Report, cmp.Or(result.Reason, "a notice has yet to be delivered")
	}
	return result
}

// hasNotices reports whether any notice is waiting to be sent, or will be when the decision ends.
func (d *decider) hasNotices() bool { return len(d.state.Notified.Pending)+len(d.in.News()) > 0 }

// catchUp waits until the reads show every write that is known of, and finds out what became of the last call.
func (d *decider) catchUp(s Snapshot) decision.Result {
	const pause = 2 * time.Second
	if d.state.Writes.Unseen(s.Now, s.Outcome, s.Groups) {
		return decision.Wait(machine.WaitForEKS, pause, "the Auto Scaling group does not show our last call yet")
	}
	if s.Event.Unseen(s.Now, s.Settings) || d.state.Ledger.Outdates(s.Settings) {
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
		target.CheckNames(d.in)
		d.in.Checked(condition.RolloutArea)
		return decision.Idle("These are defaults, with no nodes of their own.")
	}
	d.keeper().TakeAnswer(d.request())
	d.watchAlarms(s)
	d.retry(s)
	if d.state.Working() {
		if result := d.finishWork(); result.HasStep() || d.state.Operation != nil || d.state.Parked.KeepsEdits() {
			return result
		}
	}
	if halves, _ := d.halves(); d.state.Parked == nil {
		if result := d.keeper().Mark(d.in, halves, d.groups); result.HasStep() {
			return result
		}
	}
	if result, found := d.locate(); !found {
		return result
	}
	return d.findWork()
}

// watchAlarms comes before all work, since a rollback ends the change that is under way.
func (d *decider) watchAlarms(s Snapshot) {
	live, _ := s.Subject()
	op := d.state.Update()
	// An alarm says nothing of a group with no node, which a pair is not just because its old half has emptied.
	emptied := live.ASG.InService() == 0 || live.ASG.Sizes.Desired == 0
	if next, found := d.state.ReplacementIn(d.groups); found && emptied {
		live.ASG = next.ASG
	}
	bake.Check(d.in.About(live), &d.state.History.Baking, op.Underway() && !op.Change.OnlyRenews())
}

func (d *decider) sizer() sizing.Sizer         { return sizing.New(&d.state, d.state.Update()) }
func (d *decider) remover() removal.Remover    { return removal.Remover{Removal: &d.state.Removal} }
func (d *decider) keeper() pair.Keeper         { return pair.Keeper{Standby: &d.state.Standby} }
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
