// Package reshape changes a group's instance types or image: in place through its launch
// template, by replacing the group with a twin, or by recycling a self-managed group's nodes.
package reshape

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/nodetend/nodetend/internal/group"
	"github.com/nodetend/nodetend/internal/notice"
	"github.com/nodetend/nodetend/internal/prose"
	"github.com/nodetend/nodetend/internal/release"
	"github.com/nodetend/nodetend/internal/rules/rollout"
	"github.com/nodetend/nodetend/internal/rules/turn"
	"github.com/nodetend/nodetend/internal/settings"
)

// State is where changes of a group's shape stand.
type State struct {
	// Met has, for instance-type and image, the edit that the group has been seen to fulfil.
	Met map[settings.Name]string `json:"met,omitempty"`
	// Launch spares each sweep a read of the launch template. A numbered version never changes.
	Launch group.Launch `json:"launch,omitzero"`
	Added  Added        `json:"added,omitzero"`
	// Owed is set while a self-managed group has nodes from before a change of ours.
	Owed bool `json:"owed,omitempty"`

	Twin      *Twin      `json:"twin,omitempty"`
	Recycling *Recycling `json:"recycling,omitempty"`
}

// Wanted is the launch template version that a change needs, if it needs one.
type Wanted struct {
	Source      group.Template
	Type, Image string
}

// shape is what a group's new nodes are made of.
type shape struct {
	launch group.Launch
	types  []string
	// listed is set if the types are the group's own or its policy's, and not the template's.
	listed bool
}

// Due works out whether the group's instance types or image must change, and how.
func (s *State) Due(t *turn.Turn) (Wanted, rollout.Outlook) {
	if name := t.Settings.Unreadable(settings.InstanceType, settings.Image); name != "" {
		return Wanted{}, rollout.Outlook{Hold: "the setting " + string(name) + " can't be read"}
	}
	recycle := t.Group.SelfManaged && (t.Settings.Recycle || s.Owed)
	types, image := t.Settings.InstanceTypes, t.Settings.Image
	if len(types) == 0 && image == "" && !recycle {
		return Wanted{}, rollout.Outlook{}
	}
	now := s.shape(t)
	var from, to []string
	var edited []settings.Name
	if len(types) > 0 && s.differs(t, settings.InstanceType, !sameTypes(types, now.types)) {
		from, to, edited = append(from, prose.List(now.types)), append(to, prose.List(types)), append(edited, settings.InstanceType)
	} else {
		types = nil
	}
	if image != "" && s.differs(t, settings.Image, image != now.launch.Image) {
		from, to, edited = append(from, now.launch.Image), append(to, image), append(edited, settings.Image)
	} else {
		image = ""
	}
	if len(edited) == 0 {
		return Wanted{}, s.recycleDue(t, recycle, now)
	}

	change := rollout.Change{From: strings.Join(from, " and "), To: strings.Join(to, " and "), Goal: goal(t), Method: method(t)}
	outlook := rollout.Outlook{Next: change.To}
	for _, name := range edited {
		if outlook.Hold = cmp.Or(s.conflict(t, name), refuse(t, name, now)); outlook.Hold != "" {
			return Wanted{}, outlook
		}
	}
	wanted := Wanted{Image: image}
	if now.listed {
		change.Types = types
	} else if len(types) > 0 {
		wanted.Type = types[0]
	}
	if wanted != (Wanted{}) {
		wanted.Source = now.launch.Template
	}
	outlook.Change = change
	return wanted, outlook
}

func method(t *turn.Turn) rollout.Method {
	switch {
	case t.Group.SelfManaged:
		return rollout.Recycle
	case t.Settings.Strategy == settings.StrategyReplace:
		return rollout.Replace
	}
	return rollout.InPlace
}

// goal changes with each edit of these settings, which grants new tries.
func goal(t *turn.Turn, more ...any) string {
	for _, name := range []settings.Name{settings.InstanceType, settings.Image, settings.Recycle, settings.Strategy} {
		more = append(more, t.Settings.Source(name).Edit())
	}
	return group.ShortHash(more...)
}

func sameTypes(a, b []string) bool {
	return slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
}

func (s *State) shape(t *turn.Turn) shape {
	template, types := t.Group.Template, t.Group.Types
	if t.Group.SelfManaged {
		template, types = t.ASG.Template, t.ASG.Types
	}
	now := shape{launch: group.Launch{Template: template}, types: types, listed: len(types) > 0 || template.ID == ""}
	// With none of the rights the functions can't read a template, and have no use for it.
	if template.ID == "" || t.Rights == (group.Rights{}) {
		return now
	}
	if s.Launch.Template != template {
		s.Launch = t.Launch(template)
	}
	now.launch = s.Launch
	if now.launch.Type != "" && (!t.Group.SelfManaged || len(types) == 0) {
		now.types, now.listed = []string{now.launch.Type}, false
	}
	return now
}

// differs notes when a setting is fulfilled, so that a later difference is known to be someone's doing.
func (s *State) differs(t *turn.Turn, name settings.Name, differs bool) bool {
	if !differs {
		if s.Met == nil {
			s.Met = map[settings.Name]string{}
		}
		s.Met[name] = t.Settings.Source(name).Edit()
	}
	return differs
}

// conflict holds a setting that someone else has undone. Doing it again would start a tug of war.
func (s *State) conflict(t *turn.Turn, name settings.Name) string {
	p := t.Settings.Source(name)
	if s.Met[name] != p.Edit() {
		return ""
	}
	why := fmt.Sprintf("someone else has changed the group's %s, and it stays so until %s is written again", name, p.Name)
	t.TellOnce(rollout.Topic+string(name), p.Edit(), t.Notice(notice.DriftDetected, "%s says %s, but %s.", p.Name, prose.Quote(p.Value), why))
	return why
}

// recycleDue is the change for a self-managed group whose template is right and whose nodes may not be.
func (s *State) recycleDue(t *turn.Turn, recycle bool, now shape) rollout.Outlook {
	if !recycle || now.launch.Template == (group.Template{}) {
		return rollout.Outlook{}
	}
	old := len(t.ASG.Where(outdated(t.ASG, now.launch.Template)))
	if s.Owed = s.Owed && old > 0; old == 0 {
		return rollout.Outlook{}
	}
	change := rollout.Change{From: prose.Count(old, "outdated node"), To: now.launch.Template.String(), Goal: goal(t, now.launch.Template), Method: rollout.Recycle}
	if s.Owed {
		change.Goal = goal(t) // it is the rest of that change, and shares its tries
	}
	outlook := rollout.Outlook{Next: change.To, Change: change}
	if why := unrecyclable(t); why != "" {
		outlook.Hold = why
		if t.Settings.Recycle {
			reject(t, settings.Recycle, why)
		}
	}
	return outlook
}

// outdated tells the members that the ASG would not launch today.
func outdated(asg group.ASG, template group.Template) func(group.Instance) bool {
	return func(i group.Instance) bool {
		return i.Counts() && (i.Template != template || len(asg.Types) > 0 && !slices.Contains(asg.Types, i.Type))
	}
}

// architectures are those that the group's image can run on.
func architectures(t *turn.Turn, now shape) []string {
	switch {
	case t.Settings.Image != "" && t.Image(t.Settings.Image).State != "":
		return []string{t.Image(t.Settings.Image).Architecture}
	case t.Group.AMIType != release.Custom && strings.Contains(t.Group.AMIType, "ARM_64"):
		return []string{"arm64"}
	case t.Group.AMIType != release.Custom:
		return []string{"x86_64"}
	case len(now.types) > 0:
		return t.Architectures(now.types[0]) // the image in use may have been deregistered
	}
	return nil
}
