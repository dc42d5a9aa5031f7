package decision

import (
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/state"
)

// UpdateSearch looks through the updates that have not been seen to end.
type UpdateSearch struct {
	seen     *state.SeenUpdates
	baseline group.Sizes
	// before is what had been seen when the decision began, so that every search in it finds the same updates.
	before map[string]bool
}

// NewUpdateSearch starts one decision's searches. An update that leaves other sizes than the baseline's outdates it.
func NewUpdateSearch(s *state.SeenUpdates, baseline group.Sizes) UpdateSearch {
	return UpdateSearch{s, baseline, setOf(s.Seen)}
}

// Find returns the first update that is wanted, or one with no ID. It waits if it found none, but has more to look through.
func (s UpdateSearch) Find(in Input, wanted func(group.Update) bool) (group.Update, Result) {
	const mostPerDecision = 100
	var listed []string
	var found group.Update
	unseen := 0
	for _, id := range in.Facts.UpdateIDs(in.Group.Name) {
		hash := group.ShortHash(id)
		listed = append(listed, hash)
		if s.before[hash] {
			continue
		}
		unseen++
		if unseen > mostPerDecision {
			continue
		}
		update := in.Facts.Update(in.Group.Name, id)
		s.enter(update)
		if found.ID == "" && wanted(update) {
			found = update
		}
	}
	// What EKS no longer lists is forgotten, or the item would grow with every group that has had the name.
	stillListed := setOf(listed)
	s.seen.Seen = slices.DeleteFunc(s.seen.Seen, func(hash string) bool { return !stillListed[hash] })

	if unseen > mostPerDecision {
		if found.ID == "" {
			return found, Wait(machine.WaitForEKS, time.Second, "there are more of the group's past updates to look through")
		}
		s.seen.LastChange = in.Now // What was not described may hide a change that outdates the baseline.
	}
	return found, Result{}
}

// Outdate notes that the baseline must be newer than a time.
func (s UpdateSearch) Outdate(at time.Time) {
	if at.After(s.seen.LastChange) {
		s.seen.LastChange = at
	}
}

// Outdates reports whether an update may have changed the group since a time.
func (s UpdateSearch) Outdates(read time.Time) bool { return !read.After(s.seen.LastChange) }

func (s UpdateSearch) enter(update group.Update) {
	hash := group.ShortHash(update.ID)
	if update.Running || slices.Contains(s.seen.Seen, hash) {
		return
	}
	s.seen.Seen = append(s.seen.Seen, hash)
	if update.Version || update.Resize.Over(s.baseline) != s.baseline {
		s.Outdate(update.Created)
	}
}

func setOf(items []string) map[string]bool {
	set := make(map[string]bool, len(items))
	for _, item := range items {
		set[item] = true
	}
	return set
}

// ReadUpdate describes an update. If it is over, the group's status gets one more decision to catch up. The ASG was read
// after the status, so only then is it the ASG that the update left. If the status stays, another update has begun.
func (in Input) ReadUpdate(r *state.RunningUpdate) (group.Update, Result) {
	update := in.Facts.Update(in.Group.Name, r.ID)
	if update.Running || in.Group.Status != group.Updating || r.EndSeen {
		return update, Result{}
	}
	r.EndSeen = true
	return update, Wait(machine.WaitForEKS, time.Second, "EKS has just finished")
}
