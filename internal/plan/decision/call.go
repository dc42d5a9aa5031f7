package decision

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// Caller says which rule must hear what became of a call.
type Caller string

// The callers.
const (
	Anyone       Caller = "" // The call is harmless to repeat, so its answer may be dropped.
	ForEdits     Caller = "edits"
	ForRaise     Caller = "raise"
	ForOperation Caller = "operation"
	ForLeftover  Caller = "leftover"
)

// PendingCall is the one call that a group has in flight. It is stored before the call is made,
// with what it takes to find the call's effect in AWS if the step's answer is lost.
type PendingCall struct {
	Caller    Caller       `json:"caller,omitempty"`
	Step      machine.Step `json:"step"`
	Token     string       `json:"token"`
	At        time.Time    `json:"at"`
	OrderHash string       `json:"orderHash,omitempty"`

	Nodegroup   string `json:"nodegroup,omitempty"`
	ASG         string `json:"asg,omitempty"`
	SelfManaged bool   `json:"selfManaged,omitempty"`

	Before      group.Sizes    `json:"before,omitzero"`
	Resize      group.Resize   `json:"resize,omitzero"`
	Release     string         `json:"release,omitempty"`
	Template    group.Template `json:"template,omitzero"`
	Types       []string       `json:"types,omitempty"`
	Replacement string         `json:"replacement,omitempty"`
}

func orderHash(order machine.Order) string {
	encoded, _ := json.Marshal(order) // An order is plain data.
	return group.ShortHash(string(encoded))
}

// After are the sizes that the call leaves.
func (c PendingCall) After() group.Sizes { return c.Resize.Over(c.Before) }

// ViaEKS reports whether the call starts an update of EKS's.
func (c PendingCall) ViaEKS() bool {
	return c.Step == machine.Configure || c.Step == machine.Upgrade || c.Step == machine.Scale && !c.SelfManaged
}

// Status is what became of a call.
type Status string

// The statuses. While none of them is known, Resolve waits.
const (
	Applied Status = "applied"
	Refused Status = "refused"
	NotMade Status = "not made"
)

// Answer is a call with what became of it. The Outcome of an applied call has the id of what it created.
type Answer struct {
	PendingCall
	Status  Status
	Outcome machine.Outcome
}

// Refusal is the reason that was given for a refusal, or nil.
func (a Answer) Refusal() error {
	if a.Status != Refused {
		return nil
	}
	return errors.New(phrase.Clause(a.Outcome.Message))
}

// Resolve finds out what became of the call. A step that died, or answered Stale or Busy, may have made it
// in an earlier attempt, so then AWS's own state decides. groups are all that the call can have been about.
func (c PendingCall) Resolve(in Input, outcome machine.Outcome, groups []group.Live, search UpdateSearch) (Answer, Result) {
	a := Answer{PendingCall: c, Status: NotMade}
	if outcome.Token == c.Token {
		a.Outcome = outcome
	}
	switch {
	case a.Outcome.Denied():
		a.Status = Refused
		return a, Result{}
	case c.Step == machine.CreateReplacement:
		return a.findReplacement(in, groups)
	case a.Outcome.Result == machine.Accepted:
		a.Status = Applied
		return a, Result{}
	}

	var live group.Live
	if i := slices.IndexFunc(groups, func(l group.Live) bool { return l.ASG.Name == c.ASG }); i >= 0 {
		live = groups[i]
	}
	switch in = in.About(live); {
	case c.ViaEKS() && !live.Leaving():
		return a.findUpdate(in, search)
	case c.shows(in):
		a.Status = Applied
	case c.Step == machine.DeleteGroup && a.Outcome.Result == machine.Busy && in.Group.Status.Idle():
		a.Status = Refused
	}
	return a, Result{}
}

// shows reports whether the group shows the effect of a call that leaves no record of its own.
func (c PendingCall) shows(in Input) bool {
	switch {
	case c.Step == machine.DeleteGroup:
		return in.Live().Leaving()
	case in.ASG.Name == "":
		return false
	case c.Step == machine.UseVersion:
		return in.ASG.Template == c.Template && (len(c.Types) == 0 || group.SameTypes(c.Types, in.ASG.Types))
	case c.Resize == group.Resize{}:
		return false
	}
	live, after := in.ASG.Sizes, c.After()
	movesBounds := after.Min != c.Before.Min || after.Max != c.Before.Max
	if live == after || movesBounds && live.Min == after.Min && live.Max == after.Max {
		return true
	}
	// Someone has moved the sizes since, so only the history can tell.
	return after.Desired != c.Before.Desired && slices.ContainsFunc(in.SizeChanges(c.At), func(change group.SizeChange) bool {
		return change.From == c.Before.Desired && change.To.Desired == after.Desired && change.Call != group.TerminateInstance &&
			(change.Call == group.SetDesired && !movesBounds || change.To == after)
	})
}

func (a Answer) findUpdate(in Input, search UpdateSearch) (Answer, Result) {
	const clockSkew = 5 * time.Second
	recent := func(u group.Update) bool { return !u.Created.Before(a.At.Add(-clockSkew)) }
	// No step acts on an order that has expired, so the same update long after it is someone else's.
	inTime := func(u group.Update) bool { return recent(u) && u.Created.Before(a.At.Add(2*OrderLife)) }
	update, wait := search.Find(in, func(u group.Update) bool { return inTime(u) && a.made(u) })
	if update.ID != "" {
		a.Status, a.Outcome.ID = Applied, update.ID
	} else if a.Outcome.Result == machine.Busy && in.Group.Status.Idle() {
		// Busy with nothing to be busy with is a refusal, or the call would be made again for ever.
		if other, _ := search.Find(in, func(u group.Update) bool { return u.Running || recent(u) }); other.ID == "" {
			a.Status = Refused
		}
	}
	return a, wait
}

// made recognises the call among EKS's updates. The step may have added desired to a size call.
func (c PendingCall) made(u group.Update) bool {
	same := func(ours, theirs *int) bool { return ours == nil || theirs != nil && *ours == *theirs }
	switch {
	case c.Step == machine.Configure:
		return u.SetsUpdateConfig
	case c.Step == machine.Scale:
		return same(c.Resize.Min, u.Resize.Min) && same(c.Resize.Desired, u.Resize.Desired) && same(c.Resize.Max, u.Resize.Max)
	case c.Template.Version != "":
		return u.Version && u.TemplateVersion == c.Template.Version
	}
	return u.Version && u.Release == c.Release
}

// findReplacement gives EKS time to show a group that may have been made. One that turned up later would be an orphan.
func (a Answer) findReplacement(in Input, groups []group.Live) (Answer, Result) {
	switch {
	case slices.ContainsFunc(groups, func(l group.Live) bool { return l.Nodegroup.Name == a.Replacement }):
		a.Status = Applied
	case in.Now.Sub(a.At) < OrderLife+PollMedium:
		return a, Wait(machine.WaitForEKS, PollFast, "EKS has yet to show %s", a.Replacement)
	case a.Outcome.Result == machine.Accepted || a.Outcome.Result == machine.Busy:
		a.Status, a.Outcome.Message = Refused, cmp.Or(a.Outcome.Message, "it took the call, but shows no such group")
	}
	return a, Result{}
}
