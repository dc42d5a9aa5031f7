package target

import (
	"cmp"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/plan/rollout/gate"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
)

// This file has the little in which one of the user's own images differs from a release of AWS's.

// fullName is the name of a release that is known only by its label.
func fullName(r gate.Request, label string) string {
	if release.ImageOf(label) == "" {
		return label
	}
	ran := func(p state.ReleasePeriod) bool { return release.Same(p.Release, label) && p.Release != label }
	if i := slices.IndexFunc(r.Baseline.Periods, ran); i >= 0 {
		return r.Baseline.Periods[i].Release
	}
	image := r.Facts.Image(release.ImageOf(label))
	image.ID = release.ImageOf(label)
	return release.OfImage(image).Name
}

// imageComing is the image that some of a self-managed group's nodes have, and its launch template too, but not yet all. It may be "".
func imageComing(r gate.Request) string {
	if !r.Group.SelfManaged || r.Group.Release == "" {
		return ""
	}
	launch := launchingOf(r).launch
	launched := func(i group.Instance) bool { return i.Counts() && i.Template == launch.Template }
	if release.Same(launch.Image, r.Group.Release) || !slices.ContainsFunc(r.ASG.Instances, launched) {
		return ""
	}
	return fullName(r, launch.Image)
}

// withImage adds the launch template version by which a group takes an own image.
func withImage(r gate.Request, c change.Change) change.Change {
	id := release.ImageOf(c.Release)
	if id == "" {
		return c
	}
	c.Replaces.Image = c.From
	if now := launchingOf(r).launch; now.Image != id {
		c.NewVersion = change.NewVersion{Source: now.Template, Image: id}
	}
	return c
}

// checkImage holds a release that is an own image which the group can't launch. One that is merely deprecated is fit to go back to.
func checkImage(r gate.Request) *condition.Condition {
	id := release.ImageOf(r.Change.Release)
	if id == "" || !r.Change.ByRelease() {
		return nil
	}
	now := launchingOf(r)
	why := unreachable(r.Input, settings.Image, change.Shape{}, now)
	if why != "" && !r.Change.Backward {
		return reject(r.Input, settings.ImageSource, why)
	}
	image := r.Facts.Image(id)
	if r.Change.Backward {
		image.Deprecated = time.Time{}
	}
	why = cmp.Or(why, release.Unusable(image, r.Group.Architecture, r.Now), unsuitable(r.Input, settings.Image, change.Shape{Image: id}, now))
	if why != "" {
		return condition.ImageUnusable.With("why", why)
	}
	return nil
}

// pinOf is the release that the setting release names. An own image can be named by its build, and has no Name while that is unknown.
func pinOf(r gate.Request, channel release.Channel) release.Release {
	pin, history := r.Settings.Release, r.Facts.Releases(channel)
	if channel.Family() != release.OwnImages {
		return history.Find(pin, r.Settings.Source(settings.Release).Modified)
	}
	if i := slices.IndexFunc(history.Releases, func(known release.Release) bool { return r.Settings.Pins(known.Name) }); i >= 0 {
		return history.Releases[i]
	}
	name := r.Baseline.Periods.On(pin).Last().Release
	if release.ImageOf(pin) != "" {
		name = fullName(r, pin)
	}
	return release.Release{Name: name, Published: release.Built(name)}
}
