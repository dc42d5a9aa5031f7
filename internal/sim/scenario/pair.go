package scenario

import (
	"cmp"
	"reflect"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/nodetend/nodetend/internal/text/yamlfile"
)

// StandbySuffix follows the group's name in EKS, in the name of its other half.
const StandbySuffix = "-standby"

// NewStandby returns the standby that `standby: {}` gives the group: one like it, healthy and at 0/0/max.
func (g Group) NewStandby() *Group {
	g.Size.Min, g.Size.Desired = 0, 0
	g.Status, g.RealName, g.Release, g.Standby = NewGroup(g.Size).Status, "", "", nil
	g.Tags, g.Labels, g.Taints = slices.Clone(g.Tags), slices.Clone(g.Labels), slices.Clone(g.Taints)
	return &g
}

// OtherHalf returns the standby of the group of that name, with its name in EKS, and the group's release if that suits it.
func (g Group) OtherHalf(name string) Group {
	other := *g.Standby
	_, short := Split(name)
	other.RealName = cmp.Or(other.RealName, cmp.Or(g.RealName, short)+StandbySuffix)
	t := other.StartingAMIType().Details()
	if t.Family == g.StartingAMIType().Details().Family && t.CheckRelease(string(other.Kubernetes), g.Release) == nil {
		other.Release = cmp.Or(other.Release, g.Release)
	}
	return other
}

// AllHalves is AllGroups with a second entry, under the same name, for each standby.
func (s *Scenario) AllHalves() Map[Group] {
	var all Map[Group]
	for name, g := range s.AllGroups().All() {
		all = append(all, Entry[Group]{name, g})
		if g.Standby != nil {
			all = append(all, Entry[Group]{name, g.OtherHalf(name)})
		}
	}
	for _, step := range s.Steps {
		if c := step.CreateGroup; c != nil && step.Standby {
			all = append(all, Entry[Group]{c.Name, c.Group})
		}
	}
	return all
}

// ExpectStandby is what should be true of the half that is not in use at the end.
type ExpectStandby struct {
	Name         string  `key:"real-name"`
	Size         *Size   `key:"size"`
	Nodes        *Count  `key:"nodes"`
	Release      string  `key:"release"`
	Kubernetes   Version `key:"kubernetes"`
	InstanceType string  `key:"instance-type"`
	Updates      *Count  `key:"updates"`
	Discovered   *bool   `key:"discovered"`
}

// standbyOf is where a struct that is or embeds a Group has it. It reports false for any other field.
func standbyOf(owner reflect.Value, field reflect.StructField) (Group, bool) {
	if field.Type != reflect.TypeFor[*Group]() {
		return Group{}, false
	}
	if creation, ok := owner.Interface().(CreateGroup); ok {
		return creation.Group, true
	}
	g, ok := owner.Interface().(Group)
	return g, ok
}

// decodeStandby reads the keys that differ over a copy of the group.
func (d *decoder) decodeStandby(node *yaml.Node, of Group, into reflect.Value, path string) error {
	into.Set(reflect.ValueOf(of.NewStandby()))
	return d.decodeKeys(yamlfile.Resolve(node), into.Elem(), path)
}

func (c checker) standby(path, name string, g Group) error {
	switch {
	case g.Standby == nil:
		return nil
	case g.SelfManaged || g.Standby.SelfManaged:
		return c.Errorf(path, "found a self-managed half; expected two managed groups")
	case g.Standby.Standby != nil:
		return c.Errorf(yamlfile.Join(path, "standby"), "found a standby of a standby; expected two halves")
	}
	return c.group(path, name, g.OtherHalf(name))
}

// aimedAtStandby refuses a step for a standby that the scenario never has.
func (c checker) aimedAtStandby(path string, s Step) error {
	name, halves := s.Group(), 0
	for other := range c.AllHalves().All() {
		if other == name {
			halves++
		}
	}
	switch {
	case !s.Standby:
	case name == "" || s.Abort != nil:
		return c.Errorf(path, `expected "standby" only with an action on a node group`)
	case halves < 2 || c.selfManaged(name):
		return c.Errorf(path, "found %s; expected a group that has a standby", yamlfile.Quote(name))
	case s.CreateGroup != nil && s.CreateGroup.Standby != nil:
		return c.Errorf(path, "found a standby of a standby; expected two halves")
	}
	return nil
}
