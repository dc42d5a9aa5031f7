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
	"github.com/nodetend/nodetend/internal/plan/baseline"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/operation"
	"github.com/nodetend/nodetend/internal/plan/operation/bluegreen"
	"github.com/nodetend/nodetend/internal/plan/operation/eksmanaged"
	"github.com/nodetend/nodetend/internal/plan/operation/leftover"
	"github.com/nodetend/nodetend/internal/plan/operation/removal"
	"github.com/nodetend/nodetend/internal/plan/operation/rolling"
	"github.com/nodetend/nodetend/internal/plan/operation/scalein"
	"github.com/nodetend/nodetend/internal/plan/sizing"
	"github.com/nodetend/nodetend/internal/settings"
	v1 "github.com/nodetend/nodetend/internal/state/v1"
)

// upgrade fills the state in from items of format 1. That had no phases, so they are derived from its flags.
func (s *State) upgrade(ref group.Ref, old v1.State) {
	s.upgradeEdits(old)
	s.upgradeMemory(old)
	r := old.Removal
	s.Removal = removal.State{
		For: removal.Purpose(r.For), Plan: removal.Plan(r.Plan), Began: r.Began, Lowered: r.Lowered,
		Protected: r.Protected, Cordoned: r.Cordoned, RetryAt: r.RetryAt,
	}
	if r.Drains {
		s.Removal.Drain = &removal.Drain{ProgressAt: r.Began}
	}

	if old.Reshape.Twin != nil {
		s.upgradeReplacement(old)
	}
	switch run := old.Rollout.Run; {
	case run != nil && run.Method == "":
		s.upgradeUpdate(old)
	case run != nil && old.Reshape.Recycling != nil:
		s.upgradeRecycle(ref, old)
	case s.Operation == nil && s.Removal.Preparing(removal.Edit):
		s.Operation = &operation.Operation{
			Change: change.Change{Kind: change.ScaleIn}, Ours: true, Began: r.Began, Phase: operation.Draining, Since: r.Began,
		}
		if s.Operation.Store(&scalein.ScaleIn{}); s.Edits.Sending != nil {
			s.Operation.Phase = operation.Removing
		}
	}
}

// pendingCall begins the record of a call whose answer format 1 was still waiting for.
func (s *State) pendingCall(caller decision.Caller, step machine.Step, token string, at time.Time) *decision.PendingCall {
	s.Call = &decision.PendingCall{
		Caller: caller, Step: step, Token: token, At: at,
		Nodegroup: s.Subject.Name, ASG: cmp.Or(s.Subject.ASG, s.Baseline.Shape.ASG), SelfManaged: s.Subject.ASG != "",
	}
	return s.Call
}

func (s *State) upgradeEdits(old v1.State) {
	field := func(f v1.Field) sizing.Field {
		// An edit that was served in mid-update must not count as a cut afterwards.
		if f.Acted > f.Settled.Number {
			f.Settled = v1.Value{Edit: cmp.Or(f.Settled.Edit, settings.Parameter{}.Edit()), Number: f.Acted}
		}
		return sizing.Field{
			Settled: sizing.Value(f.Settled), InForce: f.InForce, Waiting: f.Waiting, HeldSince: f.HeldSince, Conflicted: f.Conflicted,
		}
	}
	e := old.Edits
	s.Edits = sizing.State{
		Fields:  sizing.Fields{Min: field(e.Min), Desired: field(e.Desired), Max: field(e.Max)},
		RetryAt: e.RetryAt, Awaited: (*sizing.Awaited)(e.Awaited),
	}
	if e.Sending == nil {
		return
	}
	request := sizing.Request{Edits: map[settings.Name]sizing.Value{}, Resize: e.Sending.Resize, Before: e.Sending.Before}
	for name, value := range e.Sending.Edits {
		request.Edits[settings.Name(name)] = sizing.Value(value)
	}
	s.Edits.Sending = &sizing.Sending{
		Request: request, Update: decision.RunningUpdate{ID: e.Sending.ID, EndSeen: e.Sending.EndSeen},
		Drained: old.Removal.For == string(removal.Edit) && old.Removal.Drains, Lagging: e.Sending.Lagging,
	}
	if e.Sending.ID == "" {
		call := s.pendingCall(decision.ForEdits, machine.Scale, e.Sending.Token, e.Sending.At)
		call.Before, call.Resize = request.Before, request.Resize
	}
}

func (s *State) upgradeMemory(old v1.State) {
	s.History = change.History{Launch: old.Reshape.Launch, RecycleIncomplete: old.Reshape.Owed, Met: map[settings.Name]string{}}
	for name, edit := range old.Reshape.Met {
		s.History.Met[settings.Name(name)] = edit
	}
	for _, tries := range old.Rollout.Tries {
		s.History.Tries = append(s.History.Tries, change.Tries{Goal: tries.Goal, Failed: tries.Failed, First: tries.First, Last: tries.Last})
	}
	if left := old.Surplus.Leftover; left != nil {
		s.Leftover.Max = &leftover.Max{ASG: left.ASG, Before: left.Max, Raised: left.Raised, Fits: left.Fits, RetryAt: left.RetryAt}
	}
}

func operationOf(run *v1.Run, kind change.Kind, phase operation.Phase) *operation.Operation {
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
	return &operation.Operation{Change: c, Ours: run.Ours, Began: run.At, Phase: phase, Since: run.At}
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
	op := operationOf(run, change.InPlace, operation.Updating)
	u := &eksmanaged.Update{Count: eksmanaged.Count{High: watch.High, Last: watch.Last, RoseAt: watch.RoseAt}}
	if op.Before = (*baseline.Shape)(watch.Baseline); op.Before != nil {
		op.Sizes = op.Before.Sizes
	}
	switch running := (decision.RunningUpdate{ID: run.ID, EndSeen: run.EndSeen}); {
	case run.Pacing && run.ID == "":
		op.Phase = operation.Preparing
		s.pendingCall(decision.ForOperation, machine.Configure, run.Token, run.At)
	case run.Pacing:
		op.Phase, u.Configuring, u.Configured = operation.Preparing, &running, true
	case run.ID == "":
		op.Phase = operation.Preparing
		call := s.pendingCall(decision.ForOperation, machine.Upgrade, run.Token, run.At)
		call.Before, call.Release, call.Template = op.Sizes, run.Release, run.Template
	default:
		u.Running = running
	}

	switch write, target := watch.Write, old.Removal.Plan.Target; {
	case write != nil && write.Landed:
		op.Phase = operation.Shrunk
		u.Shrink = eksmanaged.Shrink{
			State: eksmanaged.Written, Before: write.Before, Target: target, Disturbed: write.Disturbed, MaxAbove: write.Raised,
		}
	case write != nil:
		call := s.pendingCall(decision.ForOperation, machine.Shrink, write.Token, old.Removal.Began)
		call.Before, call.Resize = write.Before, group.Resize{Desired: &target.Desired, Max: &target.Max}
	case watch.GaveUp:
		u.Shrink.State = eksmanaged.Skipped
	case watch.Unmet != "":
		u.Shrink.Unmet = decision.Because(eksmanaged.OldListed, "%s", watch.Unmet)
	}
	s.Operation = op
	op.Store(u)
}

func (s *State) upgradeRecycle(ref group.Ref, old v1.State) {
	recycling, batch := old.Reshape.Recycling, old.Reshape.Recycling.Batch
	op, r := operationOf(old.Rollout.Run, change.Recycle, operation.Removing), &rolling.Recycle{Skew: recycling.Skew}
	op.Before, op.Sizes = new(s.Baseline.Shape), s.Baseline.Shape.Sizes
	switch {
	case batch == nil && !recycling.Started:
		op.Phase = operation.Preparing
	case batch != nil:
		grown := group.Sizes{Min: batch.Before.Min, Desired: batch.Before.Desired + batch.Nodes, Max: batch.Before.Max + batch.Nodes}
		op.Phase, op.Since, r.Outdated = operation.AwaitingReady, batch.Arrival.Since, batch.Outdated
		r.Batch = &rolling.Batch{Nodes: batch.Nodes, Before: batch.Before, Written: grown, WrittenAt: batch.Arrival.Since}
		if batch.Arrival.Ready {
			op.Phase = operation.Draining
		}
		if batch.Stuck {
			r.Batch.Nodes = 0
		}
		if !batch.Grown {
			op.Phase, r.Batch = operation.Surging, nil
			call := s.pendingCall(decision.ForOperation, machine.Scale, recycling.Token, batch.Arrival.Since)
			call.Before, call.Resize = batch.Before, batch.Before.ResizeTo(grown)
		}
		if !recycling.Started {
			started := notice.New(op.Began, ref, notice.UpdateStarted, fmt.Sprintf("Updating %s.", op.Change.Describe()))
			s.Notified.Pending = append(s.Notified.Pending, started)
		}
	}
	if recycling.Failure != "" {
		op.Phase, op.Failure = operation.Aborting, &decision.Reason{Message: recycling.Failure}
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
	op, r := operationOf(run, change.Replace, operation.AwaitingReady), &bluegreen.Replacement{Given: twin.Sizes}
	op.Replacement, op.Sizes, op.Concluded = twin.Name, twin.Sizes, concluded
	op.Before = &baseline.Shape{ASG: s.Baseline.Shape.ASG, Sizes: twin.Sizes, Zones: s.Baseline.Shape.Zones}
	if twin.Failure != "" {
		op.Failure = &decision.Reason{Message: twin.Failure}
	}
	switch {
	case !twin.Created:
		op.Phase, r.Given = operation.Preparing, group.Sizes{}
		call := s.pendingCall(decision.ForOperation, machine.CreateReplacement, twin.Token, twin.Arrival.Since)
		call.Before, call.Replacement = twin.Sizes, twin.Name
	case twin.Undone && (twin.Aside || old.Removal.For != string(removal.Undo) && !twin.RetryAt.IsZero()):
		op.Phase, op.ParkedIn, op.Since = operation.Deferred, operation.Reverting, twin.RetryAt.Add(-operation.UndoAgain)
	case twin.Undone:
		op.Phase = operation.Reverting
	case twin.Failure != "":
		op.Phase = operation.Aborting
	case twin.Arrival.Ready:
		op.Phase = operation.Draining
	}
	if op.Store(r); op.Phase.Parked() {
		s.Parked = op
	} else {
		s.Operation = op
	}
}
