package sizing

import (
	"fmt"
	"maps"
	"time"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/state"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// retryAfter spaces the tries at a call that AWS refuses for now.
const retryAfter = 10 * time.Minute

// Send orders a request's call. If its nodes were drained, the call is made only while the group has the same members.
func (s Sizer) Send(in decision.Input, r *state.SizeCall, drained bool) decision.Result {
	order := machine.Order{Sizes: &r.Before, Resize: r.Resize}
	// A desired that changes nothing could only undo an autoscaler's raise. It is worth sending just over an outdated copy of EKS's.
	if r.After().Desired == r.Before.Desired && r.After() != r.Before && in.Group.LaggingDesired == r.Before.Desired {
		order.Resize.Desired = nil
	}
	if drained {
		order.MembersHash = in.ASG.MembersHash()
	}
	s.Sending = &state.Sending{SizeCall: *r, Drained: drained, At: in.Now}
	if lagging := in.Group.LaggingDesired; r.Resize.Desired == nil && lagging < r.Before.Desired && !in.Group.SelfManaged {
		s.Sending.Lagging = &lagging
	}
	return in.Act(state.ForEdits, machine.Scale, order, "%v takes the group from %v to %v", editsOf(r.Edits, in.Now), r.Before, r.After())
}

// Follow sees a size call to its end.
func (s Sizer) Follow(in decision.Input) decision.Result {
	if s.Sending != nil && in.Answer.Caller == state.ForEdits {
		s.takeAnswer(in)
	}
	sending := s.Sending
	if sending == nil {
		return decision.Result{}
	}
	if result := giveBack(sending, in); result.HasStep() {
		return result
	}
	switch update, wait := in.ReadUpdate(&sending.Update); {
	case update.Running:
		return decision.Wait(machine.WaitForEKS, decision.PollFast, "EKS is applying %v", sending.Resize)
	case wait.HasStep():
		return wait
	case update.Failure != "":
		s.Refused(in, &sending.SizeCall, machine.Outcome{Result: machine.Refused, Message: update.Failure})
	default:
		s.applied(in)
	}
	s.Sending = nil
	return decision.Result{}
}

func (s Sizer) takeAnswer(in decision.Input) {
	switch answer := in.Answer; {
	case answer.Step == machine.AddNodes:
		if err := answer.Refusal(); err != nil {
			s.Sending.Lagging, s.Sending.At = nil, time.Time{}
			in.Tell(condition.DesiredNotPutBack.With("desired", *answer.Resize.Desired, "error", err))
		}
		return
	case answer.Status == decision.Applied && answer.ViaEKS():
		s.Sending.Update.ID = answer.Outcome.ID
		return
	case answer.Status == decision.Applied:
		s.applied(in)
	case answer.Status == decision.Refused:
		s.Refused(in, &s.Sending.SizeCall, answer.Outcome)
	}
	s.Sending = nil // The edits of a call that was never made are judged afresh.
}

func (s Sizer) applied(in decision.Input) {
	r := &s.Sending.SizeCall
	undrained := !s.Sending.Drained && r.After().Desired < r.Before.Desired && !in.Settings.Drain
	unmet := cutsBelow(in, r, r.After().Desired)
	s.Applied(in, r, "drained", s.Sending.Drained, "undrained", undrained, "singles", s.Sending.Singles)
	if len(unmet) > 0 {
		s.giveUp(in, unmet, r.After().Desired, s.Sending.Partly, condition.CutPartlyMade)
	}
}

// Applied settles a request's edits, and tells of them. how are further arguments of condition.Scaled.
func (s Sizer) Applied(in decision.Input, r *state.SizeCall, how ...any) {
	before, after, applied := r.Before, r.After(), editsOf(r.Edits, in.Now)
	told := s.about(applied, condition.Scaled.With("before", before, "after", after).And(how...))
	if after == before {
		told = s.about(applied, condition.NoChangeNeeded.With("sizes", before))
	}
	// Nobody waits for an answer to an entry that finds its sizes.
	if after != before || len(applied.where(edit.scheduled)) < len(applied) {
		in.Tell(told)
	}
	s.settle(r)
	if after.Desired > before.Desired {
		s.Awaited = &state.Awaited{Nodes: after.Desired, Since: in.Now}
	}
}

// Refused tells that AWS said no to a request. Its edits are tried again, unless the values themselves were refused.
func (s Sizer) Refused(in decision.Input, r *state.SizeCall, refusal machine.Outcome) {
	// This also keeps a revert that is refused from being tried at every decision.
	s.RetryAt = in.Now.Add(retryAfter)
	s.Refusal = phrase.Clause(refusal.Message)
	id := group.ShortHash(r.Edits, refusal.Message)
	if refusal.Result == machine.Invalid {
		in.Tell(condition.SizesRejected.With("edit", r.Resize, "error", s.Refusal, "id", id))
		s.passOver(r)
		return
	}
	in.Tell(s.refusal(r.Resize).And("id", id))
	s.startLapse(in)
}

func (s Sizer) refusal(edit fmt.Stringer) *condition.Condition {
	return condition.EditRefused.With("edit", edit, "retry", s.RetryAt, "error", phrase.Sentence(s.Refusal))
}

// passOver settles the parameters' edits in a call that is not to be made again. An entry's are a state, and are asked for anew.
func (s Sizer) passOver(r *state.SizeCall) {
	for name, value := range r.Edits {
		if value.Source() == state.ByParameter {
			s.Field(name).Settle(value, false)
		}
	}
	if s.GivenUp != nil && maps.Equal(s.GivenUp.Cuts, r.Edits) {
		s.GivenUp = nil
	}
}

// Abandon ends a call whose group has been deleted. If EKS took it, its edits must not reach a group made in its place.
func (s Sizer) Abandon(answer decision.Answer) {
	justTaken := answer.Caller == state.ForEdits && answer.Status == decision.Applied
	if s.Sending != nil && (s.Sending.Update.ID != "" || justTaken) {
		s.passOver(&s.Sending.SizeCall)
	}
	s.Sending = nil
}
