package target

import (
	"cmp"
	"slices"
	"strings"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/notice"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/rollout/gate"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
)

// versionDue is the control plane's version if the group is to follow it there, or "".
func versionDue(r gate.Request) (string, *condition.Condition) {
	if !r.Settings.FollowCluster && !r.Group.SelfManaged {
		r.Baseline.OwnImage = state.OwnImage{}
		return "", r.Unreadable(settings.Kubernetes)
	}
	version, unknown := r.Facts.ControlPlane()
	running := r.Group.Kubernetes
	if r.Group.AMIType == release.Custom && !followsSource(r.Input) && unknown == nil {
		running = versionOfOwnImage(r, version)
	}
	switch {
	case !r.Settings.FollowCluster:
		return "", nil
	case unknown != nil:
		r.UnsureOf(condition.VersionPinned) // All that keeps a group from following has one topic.
		return "", unknown
	case release.CompareKubernetes(version, running) <= 0:
		return "", nil
	}
	return version, nil
}

// followsSource reports whether a group with a custom AMI has a series of images for each Kubernetes version.
func followsSource(in decision.Input) bool {
	return release.ChannelOf(in.Group).Source.Versioned() && in.Settings.Image == ""
}

// versionOfOwnImage is the version that a custom image is taken to have, since no API tells. A change of the launch template
// is taken to bring the group to the control plane's.
func versionOfOwnImage(r gate.Request, controlPlane string) string {
	seen, template := &r.Baseline.OwnImage, r.ASG.Template
	if resolved := r.History.Launch.Template; strings.HasPrefix(template.Version, "$") && resolved.ID == template.ID {
		template = resolved
	}
	if seen.Kubernetes == "" {
		seen.Kubernetes = cmp.Or(r.Group.Kubernetes, controlPlane)
	} else if seen.Template != template && !strings.HasPrefix(seen.Template.Version, "$") {
		seen.Kubernetes = controlPlane
	}
	seen.Template = template
	return seen.Kubernetes
}

// nextVersion works out the move to the control plane's version. EKS accepts no version in between.
// https://docs.aws.amazon.com/eks/latest/APIReference/API_UpdateNodegroupVersion.html
func nextVersion(r gate.Request, fresh bool) decision.Pending {
	version, why := versionDue(r)
	if why == nil {
		r.Baseline.NextChannel = release.Channel{}
	}
	r.Settings.Release = releaseSetting(r.Input)
	if version == "" {
		return decision.Pending{}.Held(why)
	}
	channel, held := release.ChannelOf(r.Group).On(version), decision.Pending{Next: "Kubernetes " + version}
	if why := clusterMayGoBack(r); why != nil {
		return held.Held(why)
	}
	if why := r.Unreadable(settings.Release); why != nil {
		return held.Held(why)
	}
	if why := versionObstacle(r.Input, channel); why != nil {
		return held.Held(why.And("version", version, "amiType", channel.AMIType))
	}
	r.Baseline.NextChannel = channel
	checkStages(r)
	if r.Settings.Release != settings.ReleaseOff {
		if why := movedBySomeone(r); why != nil {
			return held.Held(why)
		}
	}

	history := known(r.Input, channel, fresh)
	releases := history.After(r.Group.Release)
	if r.Settings.Pinned() {
		releases = []release.Release{pinOf(r, channel)}
	}
	var candidates []change.Change
	for _, to := range releases {
		c := changeTo(r, to)
		c.To, c.Cause, c.FromKubernetes, c.Kubernetes = c.To+" on Kubernetes "+version, notice.ByKubernetes, r.Group.Kubernetes, version
		c.Goal = group.ShortHash(c.Goal, version, r.Settings.Source(settings.Kubernetes).Edit())
		if c.Kind == change.Switch {
			c.Leaves = r.Group.Name
		}
		candidates = append(candidates, c)
	}
	return choose(r, candidates...)
}

// clusterMayGoBack keeps a group from undoing a rollback of its cluster, in which the groups go first and the control plane last.
// https://docs.aws.amazon.com/eks/latest/userguide/rollback-cluster.html
func clusterMayGoBack(r gate.Request) *condition.Condition {
	source := r.Settings.Source(settings.Kubernetes)
	if r.Baseline.TakenBack.After(source.Modified) {
		return condition.VersionTakenBack.With("is", r.Group.Kubernetes, "parameter", source.Name, "level", r.Settings.Level(source))
	}
	if status := r.Facts.ClusterStatus(); status != group.Active {
		return condition.ClusterBusy.With("status", status)
	}
	return nil
}

// versionObstacle says why a group can't move to a channel, or returns nil.
func versionObstacle(in decision.Input, to release.Channel) *condition.Condition {
	switch family, pin := to.Family(), in.Settings.Release; {
	case followsSource(in) && in.Settings.Pinned():
		if !slices.ContainsFunc(known(in, to, false).Releases, func(k release.Release) bool { return in.Settings.Pins(k.Name) }) {
			return condition.VersionPinned.With("pin", pin)
		}
	case followsSource(in):
		if len(known(in, to, false).Releases) == 0 {
			return condition.VersionNoImage.With("source", to.Place())
		}
	case in.Group.SelfManaged:
		return condition.VersionSelfManaged.With()
	case to.AMIType == release.Custom:
		return condition.VersionCustomAMI.With()
	case family == "":
		return condition.VersionUnknownType.With()
	case to.EndOfLife() && release.CompareKubernetes(to.Kubernetes, release.LastOfAL2) > 0:
		return condition.VersionEndOfLife.With("last", release.LastOfAL2)
	case release.WellFormed(pin) && (!family.Spells(pin) || !family.Serves(pin, to.Kubernetes)):
		return condition.VersionPinned.With("pin", pin)
	case len(known(in, to, false).Releases) == 0 && !family.Spells(pin):
		return condition.VersionNoRelease.With()
	}
	return nil
}

// checkCreatable holds a replacement on another version than the control plane's, which would only spend its tries.
// https://docs.aws.amazon.com/eks/latest/APIReference/API_CreateNodegroup.html#AmazonEKS-CreateNodegroup-request-version
func checkCreatable(r gate.Request) *condition.Condition {
	// A group with a custom AMI is created with no version.
	if r.Change.Kind != change.Replace || r.Group.AMIType == release.Custom {
		return nil
	}
	controlPlane, unknown := r.Facts.ControlPlane()
	if unknown != nil {
		r.UnsureOf(condition.OtherVersion)
		return unknown
	}
	version := cmp.Or(r.Change.Kubernetes, r.Group.Kubernetes)
	if version == controlPlane {
		return nil
	}
	why := condition.OtherVersion.With("controlPlane", controlPlane, "version", version)
	// A group that follows its control plane gets there by itself. A rollback never does.
	why.Quiet = r.Settings.FollowCluster && !r.Change.Backward
	return why
}

// pinnedAhead reports whether release names one for a version that the group is yet to move to.
func pinnedAhead(r gate.Request) bool {
	family, pin := release.ChannelOf(r.Group).Family(), r.Settings.Release
	if !family.Spells(pin) || family.Serves(pin, r.Group.Kubernetes) {
		return false
	}
	version, unknown := versionDue(r)
	return unknown != nil || family.Serves(pin, version)
}
