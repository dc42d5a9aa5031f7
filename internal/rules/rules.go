// Package rules decides what comes next for a group. Next is a pure function, and
// only puts in order the rules of the packages below it.
package rules

import (
	"cmp"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/group"
	"github.com/nodetend/nodetend/internal/machine"
	"github.com/nodetend/nodetend/internal/notice"
	"github.com/nodetend/nodetend/internal/prose"
	"github.com/nodetend/nodetend/internal/rules/removal"
	"github.com/nodetend/nodetend/internal/rules/rollout"
	"github.com/nodetend/nodetend/internal/rules/turn"
	"github.com/nodetend/nodetend/internal/settings"
)

// Snapshot is everything that a decision rests on.
type Snapshot struct {
	Now      time.Time
	Ref      group.Ref
	Settings settings.Settings
	// Groups are those that the name may mean, and the one that running work is about.
	Groups  []group.Live
	State   State
	Outcome machine.Outcome
	Rights  group.Rights
	Facts   turn.Facts
	// Event is the latest edit that is known to have been made, if one is.
	Event settings.Event
	// FleetSize is how many groups the sweep found, if this is the sweep's look at group.Fleet.
	FleetSize int
}

// Action is a decision: the next step with its reason, and the state to store before it.
type Action struct {
	turn.Move
	State   State
	Shared  turn.Shared
	Outlook rollout.Outlook
	// Outcome is handed on to the next decision, if this one could not use it.
	Outcome machine.Outcome
	// Question, if set, voids the rest: add its answer to the snapshot and decide again.
	Question *turn.Question
}

// decision is a Turn with the state that it is changing.
type decision struct {
	*turn.Turn
	state   State
	outlook rollout.Outlook
	// sole is set if the name means the group in the Turn, and no other.
	sole bool
}

// Next decides what to do for a group, and why. It does not change the snapshot.
func Next(s Snapshot) Action {
	d := &decision{state: s.State.Clone()}
	d.Turn = &turn.Turn{Now: s.Now, Ref: s.Ref, Settings: s.Settings, Outcome: s.Outcome, Rights: s.Rights, Facts: s.Facts, Outbox: &d.state.Notified}

	if wait := d.awaitFreshReads(s); wait.Chosen() {
		return Action{Move: wait, State: d.state, Outcome: s.Outcome}
	}
	move := d.decide(s)
	d.noteWrite(move)
	if d.Question != nil {
		return Action{Question: d.Question}
	}
	// Notices go out before any pause, but hold up no step that acts.
	if pending := len(d.Outbox.Pending); pending > 0 && (!move.Chosen() || move.Step.Waits()) {
		move = turn.Move{Step: machine.Report, Reason: cmp.Or(move.Reason, prose.Count(pending, "notice")+" to send")}
	}
	if !move.Chosen() {
		move = turn.Move{Step: machine.Done, Reason: cmp.Or(move.Reason, "The group is as its settings ask.")}
		d.Outbox.Forget(notice.FailureTopic)
	}
	if !d.state.Working() {
		d.state.Subject = Subject{}
	}
	return Action{Move: move, State: d.state, Shared: d.Shared, Outlook: d.outlook}
}

func (d *decision) decide(s Snapshot) turn.Move {
	d.tellRejections()
	if d.Ref.IsScope() {
		d.checkFleetSize(s.FleetSize)
		rollout.CheckNames(d.Turn)
		d.ForgetOthers(rollout.Topic)
		return turn.Rest("These are defaults, with no nodes of their own.")
	}

	if d.state.Reshape.Twin != nil {
		return d.followReplacement(s.Groups)
	}
	if d.resume(s.Groups) {
		if move := d.finishWork(); move.Chosen() {
			return move
		}
	}
	if move, found := d.locate(s.Groups); !found {
		return move
	}
	return d.tend()
}

// tend is the work on the one group that the name means.
func (d *decision) tend() turn.Move {
	if move := d.finishWork(); move.Chosen() {
		return move
	}
	if d.Group.Status.Idle() {
		d.state.Baseline.Observe(d.Group, d.ASG, d.state.Updates.LastChange)
	}
	if !d.Settings.Enroll {
		return d.hold(d.Settings.Stopped())
	}
	if status := d.Group.Status; !status.Idle() {
		move := d.hold("the group is " + string(status))
		if status == group.Updating {
			return turn.Wait(machine.WaitForEKS, turn.Glance, "EKS is applying someone else's change")
		}
		return move
	}
	return d.startWork()
}

// finishWork sees to whatever is under way, in the order in which it must end.
func (d *decision) finishWork() turn.Move {
	search := d.state.Updates.Search(d.Turn, &d.state.Baseline)
	if move := d.state.Edits.Follow(d.Turn, &d.state.Removal, search); move.Chosen() {
		return move
	}
	if move := d.followUpdate(search); move.Chosen() {
		return move
	}
	// A drain for an edit goes on in startWork, for as long as the edit stands.
	if d.state.Removal.Preparing(removal.Edit) && d.sole && d.Settings.Enroll && d.Group.Status.Idle() {
		return turn.Move{}
	}
	return d.state.Removal.Finish(d.Turn)
}

// hold is the move for a group on which nothing may start. Its edits are told that they wait.
func (d *decision) hold(why string) turn.Move {
	if d.state.Edits.Defer(d.Turn, why) {
		if wait := d.AwaitQuiet(); wait.Chosen() {
			return wait
		}
	}
	return turn.Rest("Nothing is done, because %s.", why)
}

// startWork looks for something new to do in an idle group. Sizes come before releases.
func (d *decision) startWork() turn.Move {
	if move := d.state.Surplus.RestoreMax(d.Turn); move.Chosen() {
		return move
	}
	sizes := d.state.Edits.Apply(d.Turn, &d.state.Removal, d.state.Surplus.Excuses)
	if sizes.Chosen() {
		return sizes
	}
	if move := d.state.Removal.Finish(d.Turn); move.Chosen() {
		return move
	}
	d.state.Edits.CheckCapacity(d.Turn)
	// An update's gates take more reads, whose failure must not hold these notices back.
	// And no update starts beside a twin that has yet to be removed.
	if len(d.Outbox.Pending) > 0 || d.state.Reshape.Twin != nil {
		return sizes
	}
	update := d.startUpdate()
	if !update.Chosen() {
		update.Reason = strings.TrimSpace(sizes.Reason + " " + update.Reason)
	}
	return update
}

// NeedsExecution reports whether there is more to do than to store the baseline,
// which alone may be written without the lease.
func (a Action) NeedsExecution(before State) bool {
	before.Baseline = a.State.Baseline
	return a.Step != machine.Done || len(a.State.Changes(before)) > 0 || len(a.Shared.Blocks) > 0
}
