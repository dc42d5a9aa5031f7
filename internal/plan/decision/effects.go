package decision

import (
	"fmt"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/notice"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
)

// Effects collects what a decision does besides its step: notices, and writes that reach beyond its group.
type Effects struct {
	Outbox *notice.Outbox
	Shared state.Shared
	// Problems and Rejections are those that stand, whether or not they have been told before.
	Problems   []Problem
	Rejections []settings.Rejection

	now     time.Time
	ref     group.Ref
	current map[string]bool // the topics that this decision has found to stand
	caused  map[string]bool // those for which it has given a cause
}

// NewEffects starts the effects of a decision about a group.
func NewEffects(now time.Time, ref group.Ref, outbox *notice.Outbox) *Effects {
	return &Effects{Outbox: outbox, now: now, ref: ref, current: map[string]bool{}, caused: map[string]bool{}}
}

// Notice makes a notice for NotifyOnce or Send.
func (e *Effects) Notice(kind notice.Type, format string, args ...any) notice.Notice {
	// A nanosecond each keeps one decision's notices in order in the history.
	return notice.New(e.now.Add(time.Duration(len(e.Outbox.Pending))), e.ref, kind, fmt.Sprintf(format, args...))
}

// Send queues a notice.
func (e *Effects) Send(n notice.Notice) { e.Outbox.Pending = append(e.Outbox.Pending, n) }

// Notify gives notice of something that has just happened.
func (e *Effects) Notify(kind notice.Type, format string, args ...any) {
	e.Send(e.Notice(kind, format, args...))
}

// NotifyOperator is Notify for a notice that needs a person, although its type does not always.
func (e *Effects) NotifyOperator(kind notice.Type, format string, args ...any) {
	e.Send(e.Notice(kind, format, args...).ForPerson())
}

// NotifyOnce gives notice of a lasting condition, unless this cause has been told.
// Only a decision's first cause for a topic counts. Two would displace each other, and be told again in every decision.
func (e *Effects) NotifyOnce(topic, cause string, n notice.Notice) {
	if e.Keep(topic); !e.caused[topic] {
		e.caused[topic] = true
		e.Outbox.AddOnce(topic, cause, n)
	}
}

// Reject tells, once for each edit, why a parameter can't be used.
func (e *Effects) Reject(topic string, rejection settings.Rejection) {
	p := rejection.Parameter
	e.Rejections = append(e.Rejections, rejection)
	e.NotifyOnce(topic+p.Name, p.Edit()+rejection.Why, e.Notice(notice.SettingRejected, "%v.", rejection))
}

// Keep spares a topic from ForgetOthers. It is for a condition that this decision had no cause to look at.
func (e *Effects) Keep(topic string) { e.current[topic] = true }

// KeepAll is Keep for every topic under a prefix.
func (e *Effects) KeepAll(prefix string) {
	for topic := range e.Outbox.Told {
		if strings.HasPrefix(topic, prefix) {
			e.Keep(topic)
		}
	}
}

// ForgetOthers ends the conditions under a prefix that this decision did not find, so that they are told again if they return.
func (e *Effects) ForgetOthers(prefix string) {
	for topic := range e.Outbox.Told {
		if strings.HasPrefix(topic, prefix) && !e.current[topic] {
			e.Outbox.Forget(topic)
		}
	}
}
