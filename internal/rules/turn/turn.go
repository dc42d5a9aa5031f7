// Package turn is what the rule packages share during one decision: the facts
// that they read, and the move and notices that they produce.
package turn

import (
	"fmt"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/group"
	"github.com/nodetend/nodetend/internal/machine"
	"github.com/nodetend/nodetend/internal/notice"
	"github.com/nodetend/nodetend/internal/release"
	"github.com/nodetend/nodetend/internal/settings"
)

// The pauses between looks.
const (
	Glance = 5 * time.Second  // at a call that EKS finishes in seconds
	Brisk  = 15 * time.Second // at an update's last batch, and at a removal
	Steady = time.Minute      // at the rest of an update
)

// OrderLife is how long a step may be retried before the decision must be made again.
const OrderLife = time.Minute

// quiet is how long the parameters must be left alone, so that quick edits make one change.
const quiet = 5 * time.Second

// Turn is one decision in the making.
type Turn struct {
	Now      time.Time
	Ref      group.Ref
	Settings settings.Settings
	Group    group.Nodegroup
	ASG      group.ASG
	Outcome  machine.Outcome // of the step just before, if it answered
	Rights   group.Rights
	Facts    Facts

	Outbox *notice.Outbox
	Shared Shared

	// Question is the first fact that a rule asked for and Facts did not hold. The
	// decision is then void, so a rule need not allow for a missing answer.
	Question *Question

	told map[string]bool
}

// Shared are the writes of a decision that reach beyond its own group.
type Shared struct {
	// Slot claims an update slot. The write fails if another group has claimed one
	// since the cluster's count of claims was this.
	Slot     *int
	Blocks   []release.Block
	Fallback *Fallback
}

// Fallback records that EKS did not put up with a shrink. While it stands,
// shrink is treated as after-update everywhere.
type Fallback struct {
	Group group.Ref `json:"group"`
	At    time.Time `json:"at"`
}

// Move is what a rule wants next. With no Step, the rule has nothing to do, and
// may say why.
type Move struct {
	Step   machine.Step
	Reason string
	Wait   time.Duration
	Order  machine.Order
}

// Chosen reports whether the move has a step.
func (m Move) Chosen() bool { return m.Step != "" }

// Rest is the move of a rule that has nothing to do.
func Rest(format string, args ...any) Move { return Move{Reason: fmt.Sprintf(format, args...)} }

// Wait is a move that lets time pass.
func Wait(step machine.Step, d time.Duration, format string, args ...any) Move {
	return Move{Step: step, Wait: d, Reason: fmt.Sprintf(format, args...)}
}

// Act is a move that changes the group. It completes the order with a token and an expiry.
func (t *Turn) Act(step machine.Step, order machine.Order, format string, args ...any) Move {
	order.Token = group.Digest(t.Ref, step, t.Now.UnixNano())
	order.Expires = t.Now.Add(OrderLife)
	order.Nodegroup, order.ASG, order.SelfManaged = t.Group.Name, t.ASG.Name, t.Group.SelfManaged
	return Move{Step: step, Order: order, Reason: fmt.Sprintf(format, args...)}
}

// OutcomeOf is the answer to an order. It is zero if the answer was lost.
func (t *Turn) OutcomeOf(token string) machine.Outcome {
	if t.Outcome.Token != token {
		return machine.Outcome{}
	}
	return t.Outcome
}

// AwaitQuiet waits while the parameters are still being edited.
func (t *Turn) AwaitQuiet() Move {
	if left := quiet - t.Now.Sub(t.Settings.Edited); left > 0 {
		return Wait(machine.WaitForEdits, min(left, quiet), "more edits may follow")
	}
	return Move{}
}

// Tell gives notice of something that has just happened.
func (t *Turn) Tell(kind notice.Type, format string, args ...any) {
	t.Outbox.Pending = append(t.Outbox.Pending, t.Notice(kind, format, args...))
}

// Alert is Tell for a notice that needs a person although its type does not always.
func (t *Turn) Alert(kind notice.Type, format string, args ...any) {
	t.Outbox.Pending = append(t.Outbox.Pending, t.Notice(kind, format, args...).ForPerson())
}

// Notice makes a notice for TellOnce.
func (t *Turn) Notice(kind notice.Type, format string, args ...any) notice.Notice {
	// A nanosecond each keeps one decision's notices in order in the history.
	return notice.New(t.Now.Add(time.Duration(len(t.Outbox.Pending))), t.Ref, kind, fmt.Sprintf(format, args...))
}

// TellOnce gives notice of a lasting condition, unless this cause has been told.
func (t *Turn) TellOnce(topic, cause string, n notice.Notice) {
	if t.told == nil {
		t.told = map[string]bool{}
	}
	t.told[topic] = true
	t.Outbox.AddOnce(topic, cause, n)
}

// Reject tells, once for each edit, why a parameter can't be used.
func (t *Turn) Reject(topic string, rejection settings.Rejection) {
	p := rejection.Parameter
	t.TellOnce(topic+p.Name, p.Edit()+rejection.Why, t.Notice(notice.SettingRejected, "%v.", rejection))
}

// ForgetOthers ends the conditions under a prefix that this turn did not find.
func (t *Turn) ForgetOthers(prefix string) {
	for topic := range t.Outbox.Told {
		if strings.HasPrefix(topic, prefix) && !t.told[topic] {
			t.Outbox.Forget(topic)
		}
	}
}
