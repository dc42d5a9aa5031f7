package target

import (
	"fmt"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/settings"
)

// This file is about settings that can't apply to a group. A default is skipped, and one of the group's own is rejected.

// misfit is why a setting can't apply, and what would.
type misfit struct{ why, expected string }

// skipOrReject returns the hold that follows if the setting is the group's own.
func (m misfit) skipOrReject(in decision.Input, name settings.Name) *condition.Condition {
	if in.Settings.Owns(name) {
		return reject(in, name, m.why+"; expected "+m.expected)
	}
	in.Show(condition.DefaultSkipped.With("setting", name, "parameter", in.Settings.Source(name).Name, "why", m.why))
	return nil
}

// releaseSetting is the setting release, or off if that is a default for another kind of group.
func releaseSetting(in decision.Input) string {
	if !in.Settings.Owns(settings.Release) && otherKind(in) != (misfit{}) {
		return settings.ReleaseOff
	}
	return in.Settings.Release
}

// otherKind says why the group can take no release of the kind that the setting asks for.
func otherKind(in decision.Input) misfit {
	channel, pin := release.ChannelOf(in.Group), in.Settings.Release
	switch family := channel.Family(); {
	case pin == settings.ReleaseOff:
	case family == release.OwnImages && in.Settings.Image != "":
		return misfit{fmt.Sprintf("%v takes its AMI from the setting image", in.Ref), "off, or no image"}
	case family == release.OwnImages && !channel.Publishes():
		return misfit{fmt.Sprintf("%v has a custom AMI, for which AWS publishes no releases", in.Ref), "an image-source, or off"}
	case in.Group.SelfManaged && in.ASG.Template.ID == "":
		return misfit{fmt.Sprintf("%v uses a launch configuration, which can't be changed", in.Ref), "a launch template, or off"}
	case family == "":
		return misfit{fmt.Sprintf("nodetend does not know where releases of %s are published", channel.AMIType), "off"}
	case pin == settings.ReleaseLatest, family == release.OwnImages && !release.WellFormed(pin):
	case !family.Spells(pin):
		return misfit{fmt.Sprintf("%v runs %s", in.Ref, family), "a release such as " + family.Example()}
	}
	return misfit{}
}

func unsuitableRelease(in decision.Input) misfit {
	channel, pin := release.ChannelOf(in.Group), in.Settings.Release
	if m := otherKind(in); m != (misfit{}) || !release.WellFormed(pin) || channel.Family().Serves(pin, channel.Kubernetes) {
		return m
	}
	return misfit{
		fmt.Sprintf("the version of %v changes only with kubernetes=cluster, and only to the control plane's", in.Ref),
		"a release for Kubernetes " + channel.Kubernetes,
	}
}

// checkUnused finds the settings that would do nothing for this kind of group. They hold no change.
func checkUnused(in decision.Input) {
	if in.Settings.ImageSource != "" && in.Group.AMIType != release.Custom {
		misfit{"EKS chooses this group's AMI", "a group with a custom AMI"}.skipOrReject(in, settings.ImageSource)
	}
	if in.Settings.Strategy == settings.StrategyPair && in.Group.SelfManaged {
		misfit{"a self-managed group's nodes are recycled", "two managed groups"}.skipOrReject(in, settings.Strategy)
	}
	if in.Settings.Recycle && !in.Group.SelfManaged {
		misfit{"EKS replaces a managed group's nodes", "a self-managed group"}.skipOrReject(in, settings.Recycle)
	}
}
