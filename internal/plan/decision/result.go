package decision

import (
	"fmt"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/state"
)

// The pauses between decisions.
const (
	PollFast   = 5 * time.Second  // at a call that EKS finishes in seconds, and at evictions
	PollMedium = 15 * time.Second // at an update's last batch, and at new nodes
	PollSlow   = time.Minute      // at the rest of an update
)

// OrderLife is how long a step may be retried before the decision must be made again.
const OrderLife = time.Minute

// Result is what a rule wants next. With no Step the rule has nothing to do, and may say why.
type Result struct {
	Step   machine.Step
	Reason string
	Wait   time.Duration
	Order  machine.Order
	// Call is stored before a step that acts.
	Call *state.PendingCall
}

// HasStep reports whether the rule acts or waits.
func (r Result) HasStep() bool { return r.Step != "" }

// Idle is the result of a rule that has nothing to do.
func Idle(format string, args ...any) Result { return Result{Reason: fmt.Sprintf(format, args...)} }

// Wait is a result that lets time pass.
func Wait(step machine.Step, d time.Duration, format string, args ...any) Result {
	return Result{Step: step, Wait: d, Reason: fmt.Sprintf(format, args...)}
}

// Act is a result that makes a call. Its Answer is in the next decision's input.
func (in Input) Act(caller state.Caller, step machine.Step, order machine.Order, format string, args ...any) Result {
	call := &state.PendingCall{
		Caller: caller, Step: step, Token: group.Digest(in.Ref, step, in.Now.UnixNano()), At: in.Now,
		Nodegroup: in.Group.Name, ASG: in.ASG.Name, SelfManaged: in.Group.SelfManaged,
		Before: in.ASG.Sizes, Resize: order.Resize, Release: order.Release, Template: order.Template, Types: order.Types,
		Replacement: order.Replacement, OrderHash: orderHash(order),
	}
	order.Token, order.Expires = call.Token, in.Now.Add(OrderLife)
	order.Nodegroup, order.ASG, order.SelfManaged = call.Nodegroup, call.ASG, call.SelfManaged
	return Result{Step: step, Order: order, Reason: fmt.Sprintf(format, args...), Call: call}
}

// Resize is Act for a call that sets sizes. It sends only those that differ, and only if the ASG is still as it was read.
func (in Input) Resize(caller state.Caller, step machine.Step, to group.Sizes, format string, args ...any) Result {
	live := in.ASG.Sizes
	return in.Act(caller, step, machine.Order{Sizes: &live, Resize: live.ResizeTo(to)}, format, args...)
}

// Ask is for a call that is harmless to repeat. It returns the outcome if the last call was this very one,
// and otherwise the result that makes it. A refusal is an error.
func (in Input) Ask(step machine.Step, order machine.Order, format string, args ...any) (machine.Outcome, Result, error) {
	if a := in.Answer; a.Step == step && a.OrderHash == orderHash(order) && a.Status != NotMade {
		return a.Outcome, Result{}, a.Refusal()
	}
	return machine.Outcome{}, in.Act(state.Anyone, step, order, format, args...), nil
}
