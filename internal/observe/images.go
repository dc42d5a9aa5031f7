package observe

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
)

// This file gives a group with a custom AMI the release and the channel that EKS gives any other.

// withImage reads an image once, since the stored periods keep its name. With no right to read it, the name is its id.
func (f facts) withImage(live group.Live, s settings.Settings, stored *state.State) group.Live {
	n := &live.Nodegroup
	if n.AMIType != release.Custom || f.view.Rights == (group.Rights{}) {
		return live
	}
	if n.SelfManaged {
		n.Release = f.imageOfNodes(live.ASG, s, stored)
	}
	known, seen := knownImage(stored, n.Release)
	if id := release.ImageOf(n.Release); id != "" && known.Release == release.Label(known.Release) {
		known.Release = release.OfImage(f.Image(id)).Name
	}
	n.Release = cmp.Or(known.Release, n.Release)
	if s.ImageSource == "" {
		return live
	}
	n.ImageSource, n.Architecture = string(s.ImageSource), stored.Baseline.Channel.Architecture
	if !seen || n.Architecture == "" {
		n.Architecture = f.architecture(live, stored)
	}
	// No API gives an own image's version. Most have it in their names.
	n.Kubernetes = cmp.Or(known.Kubernetes, versionInName.FindString(release.BuildOf(n.Release)), n.Kubernetes)
	if n.Kubernetes == "" {
		n.Kubernetes, _ = f.ControlPlane()
	}
	return live
}

var versionInName = regexp.MustCompile(`\b1\.[23]\d\b`)

// imageOfNodes is what a self-managed group runs. While some of its nodes are outdated, that is still what it ran before.
func (f facts) imageOfNodes(asg group.ASG, s settings.Settings, stored *state.State) string {
	ran := stored.Baseline.Current().Release
	usesImages := s.Image != "" || s.ImageSource != "" || s.Recycle || len(s.Rollback)+len(s.Deny) > 0 || ran != ""
	if !usesImages || asg.Template.ID == "" {
		return ""
	}
	launch := f.launchOf(asg.Template, stored)
	if slices.ContainsFunc(asg.Instances, change.Outdated(asg, launch.Template)) && ran != "" {
		return ran
	}
	return release.ImageOf(launch.Image)
}

func (f facts) launchOf(template group.Template, stored *state.State) group.Launch {
	if kept := stored.History.Launch; kept.Template == template {
		return kept
	}
	return f.Launch(template)
}

// architecture falls back on the instances' type, since the image in use may have been deregistered.
func (f facts) architecture(live group.Live, stored *state.State) string {
	if id := release.ImageOf(live.Nodegroup.Release); id != "" && f.Image(id).State != "" {
		return f.Image(id).Architecture
	}
	if len(live.ASG.Instances) > 0 && slices.Contains(f.Architectures(live.ASG.Instances[0].Type), "arm64") {
		return "arm64"
	}
	return cmp.Or(stored.Baseline.Channel.Architecture, "x86_64")
}

// knownImage finds what is stored of an image: by the update that is bringing it, or by the last period in which the group ran it.
func knownImage(stored *state.State, name string) (known state.ReleasePeriod, current bool) {
	if op := stored.Update(); op != nil && name != "" && release.Same(op.Change.Release, name) {
		version := cmp.Or(op.Change.Kubernetes, stored.Baseline.Current().Kubernetes)
		return state.ReleasePeriod{Release: op.Change.Release, Kubernetes: version}, false
	}
	for i, period := range slices.Backward(stored.Baseline.Periods) {
		if release.Same(period.Release, name) {
			return period, i == len(stored.Baseline.Periods)-1
		}
	}
	return state.ReleasePeriod{}, false
}
