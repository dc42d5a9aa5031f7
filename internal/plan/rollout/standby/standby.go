// Package standby compares a pair's standby with what a change needs it to be.
package standby

import (
	"cmp"
	"slices"

	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/notice"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// Update is what EKS must give the standby before a switch. Its zero value is nothing.
type Update struct {
	// Release and Kubernetes are for a group on AWS's AMIs.
	Release, Kubernetes string
	// NewVersion is one of the standby's own launch template, since each half may have another.
	NewVersion change.NewVersion
}

// Needs is the update after which a switch would give the group the change, and take nothing else away from it.
func Needs(in decision.Input, c change.Change) (u Update) {
	half := in.Standby.Nodegroup
	if c.Returns() {
		return u
	}
	name := cmp.Or(c.Release, keptRelease(in, c))
	if half.AMIType != release.Custom && name != "" {
		version := c.Channel(in.Group).Kubernetes
		if !release.Same(name, half.Release) || version != half.Kubernetes {
			u.Release, u.Kubernetes = name, version
		}
	} else if id := release.ImageOf(name); id != "" && id != release.ImageOf(half.Release) {
		u.NewVersion.Image = id
	}
	if wanted := typeWanted(in, c); wanted != "" && wanted != launchOf(in, half).Type {
		u.NewVersion.Type = wanted
	}
	if u.NewVersion != (change.NewVersion{}) {
		u.NewVersion.Source = half.Template
	}
	return u
}

// keptRelease is the group's own, which a change with no release must not take from it. It is "" if the standby's owner has chosen.
func keptRelease(in decision.Input, c change.Change) string {
	used, half := in.Group, in.Standby.Nodegroup
	if used.AMIType == release.Custom && !setsImage(in.Settings) {
		return ""
	}
	newer := release.ChannelOf(used).Family().Compare(half.Release, used.Release) > 0
	ownersRelease := newer && in.Settings.Release == settings.ReleaseOff && used.AMIType != release.Custom
	ownersChoice := half.AMIType != used.AMIType || ownersRelease || laterVersion(in, c)
	if c.Cause == notice.ByRestart && ownersChoice {
		return ""
	}
	return used.Release
}

func setsImage(s settings.Settings) bool { return s.Image != "" || s.ImageSource != "" }

// laterVersion reports whether the standby is on a Kubernetes version from which EKS would not take it back.
func laterVersion(in decision.Input, c change.Change) bool {
	half := in.Standby.Nodegroup
	return half.AMIType != release.Custom && release.CompareKubernetes(half.Kubernetes, c.Channel(in.Group).Kubernetes) > 0
}

// typeWanted is the one that nodetend keeps in both launch templates, or "".
func typeWanted(in decision.Input, c change.Change) string {
	switch {
	case len(in.Standby.Nodegroup.Types) > 0 || in.Standby.Nodegroup.Template.ID == "":
		return ""
	case len(c.Asked.Types) > 0:
		return c.Asked.Types[0]
	case len(in.Settings.InstanceTypes) > 0:
		return launchOf(in, in.Group).Type
	}
	return ""
}

// launchOf is empty where the functions have no right to read a launch template.
func launchOf(in decision.Input, half group.Nodegroup) group.Launch {
	if half.Template.ID == "" || in.Rights == (group.Rights{}) {
		return group.Launch{}
	}
	return in.Facts.Launch(half.Template)
}

// Differences says what else a switch would change, once the standby has what it Needs. Both are "" if that is nothing.
func Differences(in decision.Input, c change.Change) (from, to string) {
	used, half := in.Live(), in.Standby
	var lost, gained []string
	add := func(from, to string) {
		if from != to && from != "" && to != "" {
			lost, gained = append(lost, from), append(gained, to)
		}
	}
	add(used.Nodegroup.AMIType, half.Nodegroup.AMIType)
	if typeWanted(in, c) == "" {
		add(phrase.List(Types(in, used)), phrase.List(Types(in, half)))
	}
	add(Capacity(used.Nodegroup), Capacity(half.Nodegroup))
	if laterVersion(in, c) {
		add("Kubernetes "+used.Nodegroup.Kubernetes, "Kubernetes "+half.Nodegroup.Kubernetes)
	}
	if c.Release == "" && keptRelease(in, c) == "" && len(lost) == 0 {
		add(release.Label(used.Nodegroup.Release), release.Label(half.Nodegroup.Release))
	}
	return phrase.List(lost), phrase.List(gained)
}

// Types are those that a half launches, in order, as far as they can be read.
func Types(in decision.Input, half group.Live) []string {
	types := half.Nodegroup.Types
	if len(types) == 0 {
		types = half.ASG.Types
	}
	if len(types) == 0 && launchOf(in, half.Nodegroup).Type != "" {
		types = []string{launchOf(in, half.Nodegroup).Type}
	}
	return slices.Sorted(slices.Values(types))
}

// Capacity is the capacity type, as EKS spells it in the nodes' label.
func Capacity(half group.Nodegroup) string {
	switch {
	case half.Spot:
		return "SPOT"
	case half.CapacityBlock:
		return "CAPACITY_BLOCK"
	}
	return "ON_DEMAND"
}
