package turn

import (
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/group"
	"github.com/nodetend/nodetend/internal/machine"
	"github.com/nodetend/nodetend/internal/rules/baseline"
)

// clockSkew allows for EKS's clock being behind ours.
const clockSkew = 5 * time.Second

// Ledger remembers the updates that have been described and are over. EKS lists
// ids only, in no known order, so without it each search would describe them all.
type Ledger struct {
	Seen []string `json:"seen,omitempty"`
	// LastChange is the start of the newest of them that outdated a baseline.
	LastChange time.Time `json:"lastChange,omitzero"`
}

// Lists reports whether an update need not be described again.
func (l *Ledger) Lists(id string) bool { return slices.Contains(l.Seen, group.ShortHash(id)) }

// Search looks through the updates that the ledger does not list. It returns a
// wait if it found none but has more to look through.
type Search func(wanted func(group.Update) bool) (group.Update, Move)

// Search returns this turn's way to look for an update.
func (l *Ledger) Search(t *Turn, record *baseline.Record) Search {
	return func(wanted func(group.Update) bool) (group.Update, Move) {
		unseen := ask[Unseen](t, Question{About: AboutUpdates, Ref: t.Ref, Name: t.Group.Name})
		l.keepOnly(unseen.Listed)
		for _, update := range unseen.Updates {
			l.enter(update, record)
		}
		found := slices.IndexFunc(unseen.Updates, wanted)
		switch {
		case found >= 0:
			// What was not described may hide a change that outdates the baseline.
			if unseen.More {
				l.LastChange = t.Now
			}
			return unseen.Updates[found], Move{}
		case unseen.More:
			return group.Update{}, Wait(machine.WaitForEKS, time.Second, "there are more of the group's past updates to look through")
		}
		return group.Update{}, Move{}
	}
}

// keepOnly forgets what EKS no longer lists, or the ledger would grow with every group that has had the name.
func (l *Ledger) keepOnly(ids []string) {
	listed := map[string]bool{}
	for _, id := range ids {
		listed[group.ShortHash(id)] = true
	}
	l.Seen = slices.DeleteFunc(l.Seen, func(mark string) bool { return !listed[mark] })
}

func (l *Ledger) enter(update group.Update, record *baseline.Record) {
	if update.Running || l.Lists(update.ID) {
		return
	}
	l.Seen = append(l.Seen, group.ShortHash(update.ID))
	sizes := record.Shape.Sizes
	if (update.Version || update.Resize.Over(sizes) != sizes) && update.Created.After(l.LastChange) {
		l.LastChange = update.Created
	}
}

// Call is an EKS call, stored before it is made.
type Call struct {
	Token string    `json:"token"`
	At    time.Time `json:"at"`
	ID    string    `json:"id,omitempty"` // of the update, once the call is known to have gone through
	// EndSeen is set when the update was over but the group's status did not yet say so.
	EndSeen bool `json:"endSeen,omitempty"`
}

// Confirm finds out whether the call went through, and sets ID if so. A step that
// died, or answered Stale, may have made it, so then EKS's own list decides.
func (c *Call) Confirm(t *Turn, search Search, ours func(group.Update) bool) (refusal machine.Outcome, wait Move) {
	switch outcome := t.OutcomeOf(c.Token); outcome.Result {
	case machine.Accepted:
		c.ID = outcome.ID
	case machine.Refused, machine.Invalid:
		refusal = outcome
	default:
		recent := func(u group.Update) bool { return !u.Created.Before(c.At.Add(-clockSkew)) }
		var update group.Update
		update, wait = search(func(u group.Update) bool { return recent(u) && ours(u) })
		// Busy with nothing to be busy with is a refusal, or the call would be made again for ever.
		if c.ID = update.ID; c.ID == "" && outcome.Result == machine.Busy && t.Group.Status.Idle() {
			if other, _ := search(func(u group.Update) bool { return u.Running || recent(u) }); other.ID == "" {
				refusal = outcome
			}
		}
	}
	return refusal, wait
}

// AwaitStatus gives the group's status one more look to catch up with an update that
// is over. The ASG was read after the status, so only then is it the ASG that the
// update left. If the status stays, another update has begun.
func (c *Call) AwaitStatus(t *Turn) Move {
	if t.Group.Status != group.Updating || c.EndSeen {
		return Move{}
	}
	c.EndSeen = true
	return Wait(machine.WaitForEKS, time.Second, "EKS has just finished")
}
