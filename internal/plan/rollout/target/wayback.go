package target

import (
	"cmp"
	"slices"

	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/state"
)

// WayBack finds the release that a rollback takes a group to. The command line asks it too, so that it names the same one.
type WayBack struct {
	Ran state.ReleasePeriods
	// From is the release to leave, and Barred tells those that the group must not take.
	From    string
	Channel release.Channel
	Barred  func(name string) bool
	// Undo is set if the group never reached From, and so stays on what it has.
	Undo bool
}

// Last is the last release before From that the group may run again, or "".
func (w WayBack) Last() string { return w.Ran.Before(w.From, w.Channel, w.Barred) }

// Best is Last, but takes one that is blocked or gone only for want of another.
func (w WayBack) Best(in decision.Input) string {
	if w.Undo {
		return w.Last()
	}
	unfit := func(name string) bool {
		blocks := func(b release.Block) bool {
			reaches := b.Leader == in.Ref || b.Halts.Covers(in.Ref)
			return b.InForce() && release.Means(b.Build, name) && reaches
		}
		gone := release.ImageOf(name) != "" && in.Facts.Image(release.ImageOf(name)).State != "available"
		return w.Barred(name) || gone || slices.ContainsFunc(in.Facts.Blocks(), blocks)
	}
	return cmp.Or(w.Ran.Before(w.From, w.Channel, unfit), w.Last())
}
