package sizing

import (
	"fmt"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/model/notice"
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
	return in.Act(state.ForEdits, machine.Scale, order, "%v takes the group from %v to %v", s.editsOf(in, r), r.Before, r.After())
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
			in.Notify(notice.CapacityShort, "AWS refused to put desired back to %d: %v.", *answer.Resize.Desired, err)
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
	r, remark := &s.Sending.SizeCall, ""
	if s.Sending.Drained || r.After().Desired < r.Before.Desired && !in.Settings.Drain {
		remark = DrainRemark(s.Sending.Drained)
	}
	s.Applied(in, r, remark)
}

// DrainRemark is a sentence on how the pods of removed nodes fared.
func DrainRemark(drained bool) string {
	if drained {
		return "The nodes were drained first."
	}
	return "Disruption budgets were not consulted, because drain is off."
}

// Applied settles a request's edits, and tells of them. remark is a further sentence, or "".
func (s Sizer) Applied(in decision.Input, r *state.SizeCall, remark string) {
	s.settle(r, true)
	before, after, applied := r.Before, r.After(), s.editsOf(in, r)
	if applied.anyScheduled() {
		s.entries().Applied(before, after)
	}
	if after == before {
		in.Notify(notice.EditSkipped, "%s", phrase.Sentences(needsNoChange(r.Resize, before), s.cause(applied)))
		return
	}
	scaled := fmt.Sprintf("Scaled from %v to %v (min/desired/max).", before, after)
	in.Notify(notice.Scaled, "%s", phrase.Sentences(scaled, s.cause(applied), remark))
	if after.Desired > before.Desired {
		s.Awaited = &state.Awaited{Nodes: after.Desired, Since: in.Now}
	}
}

// Refused tells that AWS said no to a request. Its edits are tried again, unless the values themselves were refused.
func (s Sizer) Refused(in decision.Input, r *state.SizeCall, refusal machine.Outcome) {
	// This also keeps a revert that is refused from being tried at every look.
	s.RetryAt = in.Now.Add(retryAfter)
	cause, why := group.ShortHash(r.Edits, refusal.Message), phrase.Clause(refusal.Message)
	if s.Refusal = why; refusal.Result == machine.Invalid {
		in.NotifyOnce("refusal", cause, in.Notice(notice.SettingRejected, "AWS rejected %v: %s. Write sizes that it accepts.", r.Resize, why))
		s.settle(r, false)
		return
	}
	in.NotifyOnce("refusal", cause,
		in.Notice(notice.EditWaiting, "AWS did not apply %v: %s. It is tried again every %s.", r.Resize, why, phrase.Span(retryAfter)).ForPerson())
	s.startLapse(in)
}

func (s Sizer) settle(r *state.SizeCall, inForce bool) {
	for name, value := range r.Edits {
		fields := &s.SizeRecords
		if intent := s.Schedule.Intent(name); intent != nil && intent.ID == value.Edit {
			fields = &s.ByClock
		} else if s.Surplus != nil && s.Surplus.SizeValue == value {
			s.Surplus.Field.Settle(value, inForce)
			continue
		}
		fields.Field(name).Settle(value, inForce)
	}
}

// Abandon ends a call whose group has been deleted. If EKS took it, its edits must not reach a group made in its place.
func (s Sizer) Abandon(answer decision.Answer) {
	if s.Sending != nil && (s.Sending.Update.ID != "" || answer.Caller == state.ForEdits && answer.Status == decision.Applied) {
		s.settle(&s.Sending.SizeCall, false)
	}
	s.Sending = nil
}
