package target

import (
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
)

// launching is what a group's new nodes are made of.
type launching struct {
	launch group.Launch
	types  []string
	// listed is set if the types are the group's own or its policy's, and not the template's.
	listed bool
}

func launchingOf(r gate.Request) launching {
	template, types := r.Group.Template, r.Group.Types
	if r.Group.SelfManaged {
		template, types = r.ASG.Template, r.ASG.Types
	}
	now := launching{launch: r.Launches(r.History, template), types: types, listed: len(types) > 0 || template.ID == ""}
	if now.launch.Type != "" && (!r.Group.SelfManaged || len(types) == 0) {
		now.types, now.listed = []string{now.launch.Type}, false
	}
	return now
}

func askedShape(s settings.Settings) change.Shape {
	return change.Shape{Types: s.InstanceTypes, Image: s.Image}
}

func lastShapeEdit(s settings.Settings) settings.Parameter {
	return slices.MaxFunc([]settings.Parameter{s.Source(settings.InstanceType), s.Source(settings.Image)},
		func(a, b settings.Parameter) int { return a.Modified.Compare(b.Modified) })
}

// shapeGoal changes with each edit of these settings, which grants new tries.
func shapeGoal(in decision.Input, more ...any) string {
	for _, name := range []settings.Name{settings.InstanceType, settings.Image, settings.Recycle, settings.Strategy} {
		more = append(more, in.Settings.Source(name).Edit())
	}
	return group.ShortHash(more...)
}

// nextShape works out whether the group's instance types or image must change, and how.
func nextShape(r gate.Request) decision.Pending {
	if why := r.Unreadable(settings.InstanceType, settings.Image); why != nil {
		return decision.Pending{}.Held(why)
	}
	asked := askedShape(r.Settings)
	if !asked.IsZero() {
		now := launchingOf(r)
		if len(asked.Types) > 0 && group.SameTypes(asked.Types, now.types) {
			r.History.Fulfilled(r.Settings, settings.InstanceType)
		}
		if asked.Image != "" && asked.Image == now.launch.Image {
			r.History.Fulfilled(r.Settings, settings.Image)
		}
	}
	if asked.Image != "" || r.Settings.Recycle {
		checkStages(r)
	}
	mark := func(c change.Change) change.Change { return markRollback(r, c) }
	pending := reshape(r, asked, mark)
	if pending.Why.Is(condition.Denied) && pending.Change.Asked.Image != "" {
		// An image that is denied holds neither a type nor the rest of a recycle.
		if rest := reshape(r, change.Shape{Types: asked.Types}, mark); rest.Next != "" {
			return rest
		}
	}
	return pending
}

// reshape is the change that gives the group some types and an image. mark says whether that is a rollback.
func reshape(r gate.Request, asked change.Shape, mark func(change.Change) change.Change) decision.Pending {
	if asked.IsZero() {
		return nextRecycle(r, mark)
	}
	now := launchingOf(r)
	c := change.Change{Kind: kindFor(r.Input), Goal: shapeGoal(r.Input)}
	var edited []settings.Name
	if len(asked.Types) > 0 && !group.SameTypes(asked.Types, now.types) {
		c.Asked.Types, c.Replaces.Types, edited = asked.Types, now.types, append(edited, settings.InstanceType)
	}
	if asked.Image != "" && asked.Image != now.launch.Image {
		c.Asked.Image, c.Replaces.Image, edited = asked.Image, now.launch.Image, append(edited, settings.Image)
		c = withRelease(r, c, asked.Image)
	}
	if len(edited) == 0 {
		return nextRecycle(r, mark)
	}

	c.From, c.To = c.Replaces.String(), c.Asked.String()
	c.NewVersion.Image = c.Asked.Image
	if now.listed {
		c.Types = c.Asked.Types
	} else if len(c.Asked.Types) > 0 {
		c.NewVersion.Type = c.Asked.Types[0]
	}
	if c.NewVersion != (change.NewVersion{}) {
		c.NewVersion.Source = now.launch.Template
	}
	c = mark(c)
	pending := decision.Due(c)
	for _, name := range edited {
		undone := decision.Due(c).Held(undoneBySomeone(r, name)).Why
		r.Tell(undone) // Each setting gets its notice, although only the first is shown.
		pending = pending.Held(undone)
		if pending.Ready() {
			pending = pending.Held(refuse(r.Input, name, asked, now))
		}
	}
	if !pending.Ready() {
		return pending
	}
	return choose(r, c)
}

// withRelease makes a release of the image that a change brings, so that every gate applies to it.
func withRelease(r gate.Request, c change.Change, image string) change.Change {
	if release.ImageOf(image) == "" || r.Group.AMIType != release.Custom {
		return c
	}
	c.Release = fullName(r, image)
	c.Published = release.Built(c.Release)
	if _, expedited := r.Settings.Expediting(r.Now, c.Release); expedited {
		c.Cause = notice.ByExpedite
	}
	return c
}

// markRollback treats the previous type or image, written back, like a backward pin.
func markRollback(r gate.Request, c change.Change) change.Change {
	if c.PlainRecycle() && !r.History.RecycleIncomplete {
		return c
	}
	if w := r.History.Watch; c.PlainRecycle() && w != nil && r.Settings.RollsBack(w.Change.Release) && c.Release == "" {
		return rollback{undoes: w.Change.Release, goal: c.Goal}.mark(c)
	}
	previous := r.History.Previous
	c.Backward = previous.Meets(askedShape(r.Settings)) && c.Asked.Within(previous) &&
		lastShapeEdit(r.Settings).Modified.After(r.History.PreviousUntil)
	c.Emergency = c.Backward && r.History.Urgent(c.Goal)
	if c.Backward {
		c.Cause = notice.ByRollback
	}
	return c
}

// undoneBySomeone holds a setting that someone else has undone. Doing it again would start a tug of war.
func undoneBySomeone(r gate.Request, name settings.Name) *condition.Condition {
	p := r.Settings.Source(name)
	if r.History.Applied[name] != p.Edit() {
		return nil
	}
	value := r.Settings.Image
	if name == settings.InstanceType {
		value = strings.Join(r.Settings.InstanceTypes, ",")
	}
	return condition.ShapeChanged.With("setting", name, "parameter", p.Name, "edit", p.Edit(), "level", r.Settings.Level(p), "value", value)
}

// architectures are those that the group's image can run on.
func architectures(in decision.Input, image string, now launching) []string {
	switch {
	case image != "" && in.Facts.Image(image).State != "":
		return []string{in.Facts.Image(image).Architecture}
	case in.Group.AMIType != release.Custom && strings.Contains(in.Group.AMIType, "ARM_64"):
		return []string{"arm64"}
	case in.Group.AMIType != release.Custom:
		return []string{"x86_64"}
	case len(now.types) > 0:
		return in.Facts.Architectures(now.types[0]) // The image in use may have been deregistered.
	}
	return nil
}
