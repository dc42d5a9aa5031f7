package target

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/notice"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/rollout/gate"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
)

// CannotFollow is the code of a group that only a person can bring to its control plane's version.
const CannotFollow state.Code = "kubernetes"

// versionDue is the control plane's version if the group is to follow it there, or "".
func versionDue(r gate.Request) (string, *state.Reason) {
	if !r.Settings.FollowCluster && !r.Group.SelfManaged {
		r.Baseline.OwnImage = state.OwnImage{}
		return "", unreadable(r.Input, settings.Kubernetes)
	}
	version, unknown := r.Facts.ControlPlane()
	running := r.Group.Kubernetes
	if r.Group.AMIType == release.Custom && unknown == nil {
		running = versionOfOwnImage(r, version)
	}
	switch {
	case !r.Settings.FollowCluster:
		return "", nil
	case unknown != nil:
		r.Keep(decision.Topic + string(CannotFollow))
		return "", unknown
	case release.CompareKubernetes(version, running) <= 0:
		return "", nil
	}
	return version, nil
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
	if version == "" || r.History.Rollback != nil {
		return decision.Pending{}.Held(why)
	}
	channel, held := release.Channel{AMIType: r.Group.AMIType, Kubernetes: version}, decision.Pending{Next: "Kubernetes " + version}
	if why := unreadable(r.Input, settings.Release); why != nil {
		return held.Held(why)
	}
	if obstacle, remedy := versionObstacle(r.Input, channel); obstacle != "" {
		r.NotifyOnce(decision.Topic+string(CannotFollow), version+obstacle, r.Notice(notice.UpdateBlocked,
			"The control plane runs Kubernetes %s, and the group does not follow, because %s. %s", version, obstacle, remedy))
		return held.Held(state.Because(CannotFollow, "%s", obstacle))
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
	if pin := r.Settings.Release; channel.Family().Spells(pin) {
		releases = []release.Release{history.Find(pin, r.Settings.Source(settings.Release).Modified)}
	}
	var candidates []change.Change
	for _, to := range releases {
		c := changeTo(r.Input, to)
		c.To, c.Cause, c.FromKubernetes, c.Kubernetes = to.Name+" on Kubernetes "+version, notice.ByKubernetes, r.Group.Kubernetes, version
		c.Goal = group.ShortHash(c.Goal, version, r.Settings.Source(settings.Kubernetes).Edit())
		candidates = append(candidates, c)
	}
	return choose(r, candidates...)
}

// versionObstacle says why a group can't move to a channel, and what to do about it.
func versionObstacle(in decision.Input, to release.Channel) (obstacle, remedy string) {
	const newGroup = "Move its pods to a new node group with AL2023 or Bottlerocket."
	switch family, pin := to.Family(), in.Settings.Release; {
	case in.Group.SelfManaged:
		return "it is self-managed", fmt.Sprintf("Write the id of an AMI for %s to its setting image.", to.Kubernetes)
	case to.AMIType == release.Custom:
		return "it has a custom AMI", fmt.Sprintf("Write the id of an AMI for %s to its setting image.", to.Kubernetes)
	case family == "":
		return "nodetend does not know where releases of " + to.AMIType + " are published", "Update it with aws eks update-nodegroup-version."
	case to.EndOfLife() && release.CompareKubernetes(to.Kubernetes, release.LastOfAL2) > 0:
		return fmt.Sprintf("%s ends with Kubernetes %s", to.AMIType, release.LastOfAL2), newGroup
	case release.WellFormed(pin) && (!family.Spells(pin) || !family.Serves(pin, to.Kubernetes)):
		return "it is pinned to " + pin, fmt.Sprintf("Set release to latest, to off, or to a release for %s.", to.Kubernetes)
	case len(known(in, to, false).Releases) == 0 && !family.Spells(pin):
		return "AWS publishes no release of " + to.AMIType + " for that version", "It follows once there is one. If none will come: " + newGroup
	}
	return "", ""
}

// OtherVersion is the code of a replacement that EKS would not create.
const OtherVersion state.Code = "other-version"

// checkCreatable holds a replacement on another version than the control plane's, which would only spend its tries.
// https://docs.aws.amazon.com/eks/latest/APIReference/API_CreateNodegroup.html#AmazonEKS-CreateNodegroup-request-version
func checkCreatable(r gate.Request) *state.Reason {
	const topic = decision.Topic + string(OtherVersion)
	// A group with a custom AMI is created with no version.
	if r.Change.Kind != change.Replace || r.Group.AMIType == release.Custom {
		return nil
	}
	controlPlane, unknown := r.Facts.ControlPlane()
	if unknown != nil {
		r.Keep(topic)
		return unknown
	}
	version := cmp.Or(r.Change.Kubernetes, r.Group.Kubernetes)
	if version == controlPlane {
		return nil
	}
	why := state.Because(OtherVersion, "EKS creates a node group only on the control plane's Kubernetes %s, and this one runs %s",
		controlPlane, version)
	// A group that follows its control plane gets there by itself. A way back never does.
	if r.Settings.FollowCluster && !r.Change.Backward {
		return why
	}
	r.NotifyOnce(topic, why.Message, r.Notice(notice.UpdateBlocked,
		"The update to %s has not been started: %v. Set kubernetes to cluster, or strategy to default for an update in place.", r.Change.To, why))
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
