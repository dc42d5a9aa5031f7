package target

import (
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/notice"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/rollout/bake"
	"github.com/nodetend/nodetend/internal/plan/rollout/gate"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// rollback is what on-alarm or the setting rollback takes a group back to: a release, or types and an image, or a pair's other half.
// Each try at it is an emergency, since nobody may be there to open a gate.
type rollback struct {
	release string
	shape   change.Shape
	half    string
	// undoes is the release that the setting lists. It is empty if the cause is on-alarm.
	undoes string
	goal   string
}

// rollbackOf returns the group's rollback, if it has one.
func rollbackOf(r gate.Request) (_ rollback, found bool) {
	if back := r.History.Rollback; back != nil {
		to := rollback{goal: group.ShortHash(settings.OnAlarm, back.At.Unix())}
		switch {
		case back.From.Leaves != "":
			to.half = back.From.Leaves
		case back.From.Asked.IsZero():
			to.release = fullName(r, back.From.From)
		default:
			to.shape = back.From.Replaces
		}
		return to, true
	}
	to := rollback{release: r.Group.Release}
	switch partial := r.History.Partial; {
	case len(r.Settings.Rollback) == 0:
		return rollback{}, false
	case r.Settings.RollsBack(r.Group.Release):
		back := WayBack{Ran: r.Baseline.Periods, From: r.Group.Release, Channel: release.ChannelOf(r.Group), Barred: r.Settings.Denies}
		to.undoes, to.release = r.Group.Release, back.Best(r.Input)
		if earlier := EarlierVersion(r.Settings, r.Group, r.Standby.Nodegroup); to.release == "" && earlier != "" {
			to.release, to.half = earlier, r.Standby.Nodegroup.Name
		}
		tellOfReturn(r)
	case partial.In(r.ASG) && r.Settings.RollsBack(partial.Change.Release):
		to.undoes = partial.Change.Release
	case r.Settings.RollsBack(imageComing(r)):
		to.undoes = imageComing(r)
	default:
		return rollback{}, false
	}
	if to.release == "" {
		setting := settings.Release
		if r.Group.AMIType == release.Custom && r.Group.ImageSource == "" {
			setting = settings.Image
		}
		r.Tell(condition.NothingToGoBackTo.With("to", release.Label(to.undoes), "setting", setting))
		return rollback{}, false
	}
	parts := []any{settings.Rollback, release.Label(to.undoes), release.Label(to.release)}
	for _, p := range r.Settings.Sources(settings.Rollback) {
		parts = append(parts, p.Edit())
	}
	to.goal = group.ShortHash(parts...)
	return to, true
}

// tellOfReturn finds that another tool has undone a rollback. It is made again all the same, since a person has asked for it.
func tellOfReturn(r gate.Request) {
	if now := r.Baseline.Current(); now.Outside && r.Baseline.Previous().Rollback {
		r.Tell(condition.RollbackUndone.With("to", release.Label(now.Release), "began", now.Began))
	}
}

// next is the change that takes the group there, unless all that is left to undo are the nodes of a failed update.
func (to rollback) next(r gate.Request) decision.Pending {
	switch coming := imageComing(r); {
	case to.half != "":
		return to.switchBack(r)
	case to.release == "":
		if r.History.TriesAt(to.goal).Failed == 0 {
			r.History.Applied = nil // The group is about to differ from its settings, and that is nobody else's doing.
		}
		return reshape(r, to.shape, to.mark)
	case !release.Same(to.release, r.Group.Release):
	case coming == "":
		return nextRecycle(r, to.mark)
	default:
		r.Group.Release = coming
	}
	return choose(r, to.mark(changeTo(r, release.Release{Name: to.release})))
}

func (to rollback) mark(c change.Change) change.Change {
	c.Backward, c.Emergency, c.Cause, c.Undoes, c.Goal = true, true, notice.ByRollback, to.undoes, to.goal
	return c
}

// AsksBack reports whether, since a change began, someone has asked for what the group had before it.
// An older pin is no answer to someone else's update, and acting on it would start a tug of war.
func AsksBack(r gate.Request, c change.Change, began time.Time) bool {
	switch {
	case r.History.Rollback != nil && !c.Backward, r.Settings.RollsBack(c.Release):
		return true
	case c.Replaces.Meets(askedShape(r.Settings)):
		return lastShapeEdit(r.Settings).Modified.After(began)
	case !c.ByRelease() || !r.Settings.Pinned() || !r.Settings.Source(settings.Release).Modified.After(began):
		return false
	}
	family, pin := release.ChannelOf(r.Group).Family(), pinOf(r, c.Channel(r.Group)).Name
	return family.Spells(pin) && family.Compare(pin, c.Release) < 0
}

// rollbackOfFailure replaces the nodes that a failed update left. EKS's label says that there is nothing to do.
func rollbackOfFailure(r gate.Request, to rollback) decision.Pending {
	partial := r.History.Partial
	if !partial.In(r.ASG) {
		r.History.Partial = nil
		return decision.Pending{}
	}
	failed := partial.Change
	back := change.Change{Kind: kindFor(r.Input), From: failed.To, To: failed.From, Backward: true}
	if failed.ByRelease() {
		back.Release, back.To, back.Goal = r.Group.Release, release.Label(r.Group.Release), releaseGoal(r.Input, r.Group.Release)
	} else {
		back.Asked, back.Goal = failed.Replaces, shapeGoal(r.Input)
	}
	if !failed.ByRelease() || r.Group.AMIType == release.Custom {
		back.Template = r.Group.Template
	}
	back.Emergency = r.History.Urgent(back.Goal)
	asksBack := AsksBack(r, failed, partial.Began)
	named := r.Settings.Pins(back.Release) || release.Means(r.Settings.Image, back.Release)
	asked := asksBack && back.Asked.Within(askedShape(r.Settings)) && (!failed.ByRelease() || named)
	if to.goal != "" {
		back, asked = to.mark(back), to.release == "" || release.Same(to.release, r.Group.Release)
	}

	if stay := partial.Nodes(r.ASG); len(stay) > 0 {
		switch nodes := phrase.Count(len(stay), "node"); {
		case asked && (partial.Survived == back.Goal || r.History.TriesAt(back.Goal).Failed > 0):
			r.Tell(condition.NodesNotTakenBack.With("nodes", nodes, "to", failed.To, "instances", stay, "goal", back.Goal))
		case !asksBack && r.Settings.Denies(failed.Release):
			r.Tell(condition.DeniedNodesLeft.With("nodes", nodes, "to", failed.To, "instances", stay, "back", back.To))
		}
	}
	if !asked || partial.Survived == back.Goal {
		return decision.Pending{}
	}
	return choose(r, back)
}

// endRollback ends a rollback of on-alarm's that has arrived or never will, and reports whether it did. candidates are its changes.
func endRollback(r gate.Request, to rollback, candidates []decision.Pending) bool {
	arrived := release.Same(r.Group.Release, to.release)
	why := "EKS did not replace the nodes"
	if to.half != "" {
		arrived, why = r.Group.Name == to.half, to.half+" is no longer the standby"
	} else if to.release == "" {
		now := launchingOf(r)
		arrived = to.shape.Within(change.Shape{Types: now.types, Image: now.launch.Image})
	}
	if arrived && imageComing(r) == "" && !r.History.RecycleIncomplete && !r.History.Partial.In(r.ASG) {
		bake.Arrived(r.Input, &r.History.Baking)
		return true
	}
	hopeless := []*condition.Entry{
		condition.TriesSpent, condition.TryCostNodes, condition.SettingUnsuitable, condition.ShapeChanged,
		condition.Denied, condition.ImageUnusable,
	}
	for _, p := range slices.DeleteFunc(slices.Clone(candidates), func(p decision.Pending) bool { return p.Next == "" }) {
		if !p.Why.Is(hopeless...) {
			return false
		}
		why = p.Hold
	}
	bake.GiveUp(r.Input, &r.History.Baking, why)
	return true
}
