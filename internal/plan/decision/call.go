package decision

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/state"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

func orderHash(order machine.Order) string {
	encoded, _ := json.Marshal(order) // An order is plain data.
	return group.ShortHash(string(encoded))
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
	state.PendingCall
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

// Resolve finds out what became of a call. A step that died, or answered Stale or Busy, may have made it
// in an earlier attempt, so then AWS's own state decides. groups are all that the call can have been about.
func (in Input) Resolve(c state.PendingCall, outcome machine.Outcome, groups []group.Live, search UpdateSearch) (Answer, Result) {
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
	in = in.About(live)
	switch {
	case c.ViaEKS() && !live.Leaving():
		return a.findUpdate(in, search)
	case in.shows(c):
		a.Status = Applied
	case c.Step == machine.DeleteGroup && a.Outcome.Result == machine.Busy && in.Group.Status.Idle():
		a.Status = Refused
	}
	return a, Result{}
}

// shows reports whether the group shows the effect of a call that leaves no record of its own.
func (in Input) shows(c state.PendingCall) bool {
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
	hasBounds := movesBounds && live.Min == after.Min && live.Max == after.Max
	if live == after || hasBounds {
		return true
	}
	// Someone has moved the sizes since, so only the history can tell.
	return after.Desired != c.Before.Desired && slices.ContainsFunc(in.SizeChanges(c.At), func(change group.SizeChange) bool {
		movedDesired := change.From == c.Before.Desired && change.To.Desired == after.Desired && change.Call != group.TerminateInstance
		onlyDesired := change.Call == group.SetDesired && !movesBounds
		return movedDesired && (onlyDesired || change.To == after)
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
func (a Answer) made(u group.Update) bool {
	same := func(ours, theirs *int) bool {
		if ours == nil {
			return true
		}
		return theirs != nil && *ours == *theirs
	}
	switch {
	case a.Step == machine.Configure:
		return u.SetsUpdateConfig
	case a.Step == machine.Scale:
		return same(a.Resize.Min, u.Resize.Min) && same(a.Resize.Desired, u.Resize.Desired) && same(a.Resize.Max, u.Resize.Max)
	case a.Template.Version != "":
		return u.Version && u.TemplateVersion == a.Template.Version
	}
	return u.Version && u.Release == a.Release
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
