package target

import (
	"slices"
	"strings"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/rollout/gate"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/text/phrase"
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
	asked, recycles := askedShape(r.Settings), r.Group.SelfManaged && (r.Settings.Recycle || r.History.RecycleIncomplete)
	if asked.IsZero() && !recycles {
		return decision.Pending{}
	}
	now := launchingOf(r)
	c := change.Change{Kind: kindFor(r.Input), Goal: shapeGoal(r.Input)}
	var edited []settings.Name
	if len(asked.Types) > 0 && differs(r, settings.InstanceType, !group.SameTypes(asked.Types, now.types)) {
		c.Asked.Types, c.Replaces.Types, edited = asked.Types, now.types, append(edited, settings.InstanceType)
	}
	if asked.Image != "" && differs(r, settings.Image, asked.Image != now.launch.Image) {
		c.Asked.Image, c.Replaces.Image, edited = asked.Image, now.launch.Image, append(edited, settings.Image)
	}
	if len(edited) == 0 && recycles {
		return nextRecycle(r, now)
	} else if len(edited) == 0 {
		return decision.Pending{}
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
	pending := decision.Due(markRollback(r, c))
	for _, name := range edited {
		undone := decision.Due(c).Held(undoneBySomeone(r, name)).Why
		r.Tell(undone) // Each setting gets its notice, although only the first is shown.
		pending = pending.Held(undone)
		if pending.Ready() {
			pending = pending.Held(refuse(r.Input, name, now))
		}
	}
	return pending
}

// markRollback treats the previous type or image, written back, like a backward pin.
func markRollback(r gate.Request, c change.Change) change.Change {
	previous := r.History.Previous
	c.Backward = previous.Meets(askedShape(r.Settings)) && c.Asked.Within(previous) &&
		lastShapeEdit(r.Settings).Modified.After(r.History.PreviousUntil)
	c.Emergency = c.Backward && r.History.Urgent(c.Goal)
	return c
}

func differs(r gate.Request, name settings.Name, differs bool) bool {
	if !differs {
		r.History.Fulfilled(r.Settings, name)
	}
	return differs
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

// nextRecycle is the change for a self-managed group whose template is right and whose nodes may not be.
func nextRecycle(r gate.Request, now launching) decision.Pending {
	template := now.launch.Template
	if template == (group.Template{}) {
		return decision.Pending{}
	}
	old := len(r.ASG.Where(change.Outdated(r.ASG, template)))
	if old == 0 {
		r.History.RecycleIncomplete = false
		return decision.Pending{}
	}
	c := change.Change{
		Kind: change.Recycle, From: phrase.Count(old, "outdated node"), To: template.String(), Goal: shapeGoal(r.Input, template),
	}
	if r.History.RecycleIncomplete {
		c.Goal = shapeGoal(r.Input) // It is the rest of that change, and shares its tries.
		c = markRollback(r, c)
	}
	switch why := unrecyclable(r.Input); {
	case why == "":
		return decision.Due(c)
	case r.Settings.Recycle:
		return decision.Due(c).Held(reject(r.Input, settings.Recycle, why))
	default:
		return decision.Due(c).Held(condition.Unrecyclable.With("why", why))
	}
}

// architectures are those that the group's image can run on.
func architectures(in decision.Input, now launching) []string {
	switch image := in.Settings.Image; {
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
