package state

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/model/notice"
	"github.com/nodetend/nodetend/internal/settings"
	v1 "github.com/nodetend/nodetend/internal/state/v1"
)

// upgrade fills the state in from items of format 1. That had no phases, so they are derived from its flags.
func (s *State) upgrade(ref group.Ref, old v1.State) {
	s.upgradeEdits(old)
	s.upgradeMemory(old)
	r := old.Removal
	s.Removal = Removal{
		For: Purpose(r.For), Plan: NodeChoice(r.Plan), Began: r.Began, Lowered: r.Lowered,
		Protected: r.Protected, Cordoned: r.Cordoned, RetryAt: r.RetryAt,
	}
	if r.Drains {
		s.Removal.Drain = &Drain{ProgressAt: r.Began}
	}

	if old.Reshape.Twin != nil {
		s.upgradeReplacement(old)
	}
	switch run := old.Rollout.Run; {
	case run != nil && run.Method == "":
		s.upgradeUpdate(old)
	case run != nil && old.Reshape.Recycling != nil:
		s.upgradeRecycle(ref, old)
	case s.Operation == nil && s.Removal.Preparing(ForCut):
		s.Operation = &Operation{
			Change: change.Change{Kind: change.ScaleIn}, Ours: true, Began: r.Began, Phase: Draining, Since: r.Began,
		}
		s.Operation.Store(&ScaleIn{})
		if s.Ledger.Sending != nil {
			s.Operation.Phase = Removing
		}
	}
}

// pendingCall begins the record of a call whose answer format 1 was still waiting for.
func (s *State) pendingCall(caller Caller, step machine.Step, token string, at time.Time) *PendingCall {
	s.Call = &PendingCall{
		Caller: caller, Step: step, Token: token, At: at,
		Nodegroup: s.Subject.Name, ASG: cmp.Or(s.Subject.ASG, s.Baseline.Shape.ASG), SelfManaged: s.Subject.ASG != "",
	}
	return s.Call
}

func (s *State) upgradeEdits(old v1.State) {
	field := func(f v1.Field) SizeRecord {
		// An edit that was served in mid-update must not count as a cut afterwards.
		if f.Acted > f.Settled.Number {
			f.Settled = v1.Value{Edit: cmp.Or(f.Settled.Edit, settings.Parameter{}.Edit()), Number: f.Acted}
		}
		return SizeRecord{
			Settled: SizeValue(f.Settled), InForce: f.InForce, Waiting: f.Waiting, HeldSince: f.HeldSince, Conflicted: f.Conflicted,
		}
	}
	e := old.Edits
	s.Ledger = Ledger{
		SizeRecords: SizeRecords{Min: field(e.Min), Desired: field(e.Desired), Max: field(e.Max)},
		RetryAt:     e.RetryAt, Awaited: (*Awaited)(e.Awaited),
	}
	if e.Sending == nil {
		return
	}
	request := SizeCall{Edits: map[settings.Name]SizeValue{}, Resize: e.Sending.Resize, Before: e.Sending.Before}
	for name, value := range e.Sending.Edits {
		request.Edits[settings.Name(name)] = SizeValue(value)
	}
	s.Ledger.Sending = &Sending{
		SizeCall: request, Update: RunningUpdate{ID: e.Sending.ID, EndSeen: e.Sending.EndSeen},
		Drained: old.Removal.For == string(ForCut) && old.Removal.Drains, Lagging: e.Sending.Lagging,
	}
	if e.Sending.ID == "" {
		call := s.pendingCall(ForEdits, machine.Scale, e.Sending.Token, e.Sending.At)
		call.Before, call.Resize = request.Before, request.Resize
	}
}

func (s *State) upgradeMemory(old v1.State) {
	s.History = History{Shapes: Shapes{
		Launch: old.Reshape.Launch, RecycleIncomplete: old.Reshape.Owed, Applied: map[settings.Name]string{},
	}}
	for name, edit := range old.Reshape.Met {
		s.History.Applied[settings.Name(name)] = edit
	}
	for _, tries := range old.Rollout.Tries {
		s.History.Tries = append(s.History.Tries, Tries{Goal: tries.Goal, Failed: tries.Failed, First: tries.First, Last: tries.Last})
	}
	if left := old.Surplus.Leftover; left != nil {
		s.Leftover.Max = &LeftoverMax{ASG: left.ASG, Before: left.Max, Raised: left.Raised, Fits: left.Fits, RetryAt: left.RetryAt}
	}
}

func operationOf(run *v1.Run, kind change.Kind, phase Phase) *Operation {
	c := change.Change{
		Kind: kind, From: run.From, To: run.To, Goal: run.Goal, Backward: run.Rollback, Emergency: run.Rollback,
		Release: run.Release, Types: run.Types, Template: run.Template,
	}
	if len(run.Types) > 0 || run.Template.ID != "" {
		c.Asked, c.Replaces = shapeOf(run.To), shapeOf(run.From)
	}
	if len(run.Types) > 0 {
		c.Asked.Types = run.Types
	}
	return &Operation{Change: c, Ours: run.Ours, Began: run.At, Phase: phase, Since: run.At}
}

// shapeOf reads "m6i.large, m6a.large and ami-0a1b2c3d", which is all that format 1 kept of what was asked for.
func shapeOf(text string) (shape change.Shape) {
	for word := range strings.FieldsSeq(strings.ReplaceAll(text, ",", " ")) {
		if strings.HasPrefix(word, "ami-") {
			shape.Image = word
		} else if strings.Contains(word, ".") {
			shape.Types = append(shape.Types, word)
		}
	}
	return shape
}

func (s *State) upgradeUpdate(old v1.State) {
	run, watch := old.Rollout.Run, cmp.Or(old.Surplus.Watch, &v1.Watch{})
	op := operationOf(run, change.InPlace, Updating)
	u := &EKSUpdate{Count: Count{High: watch.High, Last: watch.Last, RoseAt: watch.RoseAt}}
	op.Before = (*ASGShape)(watch.Baseline)
	if op.Before != nil {
		op.Sizes = op.Before.Sizes
	}
	switch running := (RunningUpdate{ID: run.ID, EndSeen: run.EndSeen}); {
	case run.Pacing && run.ID == "":
		op.Phase = Preparing
		s.pendingCall(ForOperation, machine.Configure, run.Token, run.At)
	case run.Pacing:
		op.Phase, u.Configuring, u.Configured = Preparing, &running, true
	case run.ID == "":
		op.Phase = Preparing
		call := s.pendingCall(ForOperation, machine.Upgrade, run.Token, run.At)
		call.Before, call.Release, call.Template = op.Sizes, run.Release, run.Template
	default:
		u.Running = running
	}

	switch write, target := watch.Write, old.Removal.Plan.Target; {
	case write != nil && write.Landed:
		op.Phase = Shrunk
		u.Shrink = Shrink{
			State: ShrinkWritten, Before: write.Before, Target: target, Disturbed: write.Disturbed, MaxAbove: write.Raised,
		}
	case write != nil:
		call := s.pendingCall(ForOperation, machine.Shrink, write.Token, old.Removal.Began)
		call.Before, call.Resize = write.Before, group.Resize{Desired: &target.Desired, Max: &target.Max}
	case watch.GaveUp:
		u.Shrink.State = ShrinkSkipped
	case watch.Unmet != "":
		u.Shrink.Unmet = Because("old-listed", "%s", watch.Unmet)
	}
	s.Operation = op
	op.Store(u)
}

func (s *State) upgradeRecycle(ref group.Ref, old v1.State) {
	recycling, batch := old.Reshape.Recycling, old.Reshape.Recycling.Batch
	op, r := operationOf(old.Rollout.Run, change.Recycle, Removing), &Recycle{Skew: recycling.Skew}
	op.Before, op.Sizes = new(s.Baseline.Shape), s.Baseline.Shape.Sizes
	switch {
	case batch == nil && !recycling.Started:
		op.Phase = Preparing
	case batch != nil:
		grown := group.Sizes{Min: batch.Before.Min, Desired: batch.Before.Desired + batch.Nodes, Max: batch.Before.Max + batch.Nodes}
		op.Phase, op.Since, r.Outdated = AwaitingReady, batch.Arrival.Since, batch.Outdated
		r.Batch = &RecycleBatch{Nodes: batch.Nodes, Before: batch.Before, Written: grown, WrittenAt: batch.Arrival.Since}
		if batch.Arrival.Ready {
			op.Phase = Draining
		}
		if batch.Stuck {
			r.Batch.Nodes = 0
		}
		if !batch.Grown {
			op.Phase, r.Batch = Surging, nil
			call := s.pendingCall(ForOperation, machine.Scale, recycling.Token, batch.Arrival.Since)
			call.Before, call.Resize = batch.Before, batch.Before.ResizeTo(grown)
		}
		if !recycling.Started {
			started := notice.New(op.Began, ref, notice.UpdateStarted, fmt.Sprintf("Updating %s.", op.Change.Describe()))
			started.Code = "update-started"
			s.Notified.Pending = append(s.Notified.Pending, started)
		}
	}
	if recycling.Failure != "" {
		op.Phase, op.Failure = Aborting, &Reason{Message: recycling.Failure}
	}
	s.Operation = op
	op.Store(r)
}

func (s *State) upgradeReplacement(old v1.State) {
	twin, run := old.Reshape.Twin, old.Rollout.Run
	concluded := run == nil || run.Method == ""
	if concluded {
		run = &v1.Run{Ours: true, Call: v1.Call{At: twin.Arrival.Since}}
	}
	op, r := operationOf(run, change.Replace, AwaitingReady), &Replacement{Given: twin.Sizes}
	op.Replacement, op.Sizes, op.Concluded = twin.Name, twin.Sizes, concluded
	op.Before = &ASGShape{ASG: s.Baseline.Shape.ASG, Sizes: twin.Sizes, Zones: s.Baseline.Shape.Zones}
	if twin.Failure != "" {
		op.Failure = &Reason{Message: twin.Failure}
	}
	switch {
	case !twin.Created:
		op.Phase, r.Given = Preparing, group.Sizes{}
		call := s.pendingCall(ForOperation, machine.CreateReplacement, twin.Token, twin.Arrival.Since)
		call.Before, call.Replacement = twin.Sizes, twin.Name
	case twin.Undone && twin.Aside, twin.Undone && old.Removal.For != string(ForUndo) && !twin.RetryAt.IsZero():
		op.Phase, op.ParkedIn, op.Since = Deferred, Reverting, twin.RetryAt.Add(-UndoAgain)
	case twin.Undone:
		op.Phase = Reverting
	case twin.Failure != "":
		op.Phase = Aborting
	case twin.Arrival.Ready:
		op.Phase = Draining
	}
	op.Store(r)
	if op.Phase.Parked() {
		s.Parked = op
	} else {
		s.Operation = op
	}
}
