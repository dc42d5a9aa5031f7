package review

import (
	"slices"

	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/plan/rollout/target"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
)

// This file finds the release that a rollback would take a group to.

// Unlabelled are the releases that a group's nodes may run although EKS does not say so: those of a running and of a failed update.
func Unlabelled(stored *state.State) (releases []string) {
	if op := stored.Update(); op != nil {
		releases = append(releases, op.Change.Release)
	}
	if partial := stored.History.Partial; partial != nil {
		releases = append(releases, partial.Change.Release)
	}
	return releases
}

// WayBack is the group's way back from a bad release, or a bad build.
func WayBack(stored *state.State, s settings.Settings, nodegroup group.Nodegroup, bad string) target.WayBack {
	all := append(Unlabelled(stored), nodegroup.Release)
	back := target.WayBack{
		Ran:     append(slices.Clone(stored.Baseline.Periods), state.ReleasePeriod{Release: nodegroup.Release, Kubernetes: nodegroup.Kubernetes}),
		From:    all[max(0, slices.IndexFunc(all, func(has string) bool { return release.Means(bad, has) }))],
		Channel: release.ChannelOf(nodegroup),
		Barred:  func(name string) bool { return release.Means(bad, name) || s.Denies(name) },
		Undo:    !release.Means(bad, nodegroup.Release),
	}
	if op := stored.Update(); op != nil && op.Change.Kind == change.InPlace && op.Failure == nil {
		// EKS will finish, and the group then has that release, and that version for good.
		back.Channel, back.Undo = op.Change.Channel(nodegroup), false
	}
	return back
}
