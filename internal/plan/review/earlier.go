package review

import (
	"slices"

	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/release"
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

// EarlierRelease is the last release before a bad one, or a bad build, that the group ran and could run again, or "".
func EarlierRelease(stored *state.State, s settings.Settings, nodegroup group.Nodegroup, bad string) string {
	channel := release.ChannelOf(nodegroup)
	if op := stored.Update(); op != nil && op.Change.Kind == change.InPlace && op.Failure == nil {
		channel = op.Change.Channel(nodegroup) // EKS will finish, and the group then has that version for good.
	}
	ran := append(slices.Clone(stored.Baseline.Periods), state.ReleasePeriod{Release: nodegroup.Release, Kubernetes: nodegroup.Kubernetes})
	all := append(Unlabelled(stored), nodegroup.Release)
	limit := all[max(0, slices.IndexFunc(all, func(has string) bool { return release.Means(bad, has) }))]
	return ran.Before(limit, channel, func(name string) bool { return release.Means(bad, name) || s.Denies(name) })
}
