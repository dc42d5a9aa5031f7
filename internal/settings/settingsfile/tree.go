package settingsfile

import (
	"maps"
	"slices"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/settings"
)

// A tree is parameters by their level, so that a group's settings are found without going through the whole fleet's.
type tree struct {
	root   string
	levels map[group.Ref][]settings.Parameter
}

func newTree(root string, parameters []settings.Parameter) tree {
	t := tree{root, map[group.Ref][]settings.Parameter{}}
	for _, p := range parameters {
		owner := settings.Owner(root, p.Name)
		t.levels[owner] = append(t.levels[owner], p)
	}
	return t
}

func (t tree) settings(ref group.Ref) settings.Settings {
	var reaching []settings.Parameter
	for _, level := range ref.Levels() {
		reaching = append(reaching, t.levels[level]...)
	}
	return settings.Resolve(t.root, ref, reaching)
}

// only returns the part of the tree that reaches a group.
func (t tree) only(ref group.Ref) tree {
	part := newTree(t.root, nil)
	for _, level := range ref.Levels() {
		part.levels[level] = t.levels[level]
	}
	return part
}

// own is a level's parameter of a setting. Its Name is empty if there is none.
func (t tree) own(level group.Ref, name settings.Name) settings.Parameter {
	return t.named(level, settings.ParameterName(t.root, level, name))
}

// named is own for a parameter's full name, which may be a misplaced one.
func (t tree) named(level group.Ref, full string) settings.Parameter {
	if i := slices.IndexFunc(t.levels[level], func(p settings.Parameter) bool { return p.Name == full }); i >= 0 {
		return t.levels[level][i]
	}
	return settings.Parameter{}
}

// after returns the tree as some changes leave it.
func (t tree) after(changes ...Change) tree {
	t.levels = maps.Clone(t.levels)
	for _, c := range changes {
		level := slices.DeleteFunc(slices.Clone(t.levels[c.Level]), func(p settings.Parameter) bool { return p.Name == c.Parameter })
		if c.Action != Delete {
			level = append(level, settings.Parameter{Name: c.Parameter, Value: c.Value})
		}
		t.levels[c.Level] = level
	}
	return t
}

// refs lists the file's levels, each scope before what it covers.
func (f File) refs() []group.Ref { return slices.SortedFunc(maps.Keys(f.Levels), compareLevels) }

// Scope is the narrowest that covers all that the file names.
func (f File) Scope() group.Ref {
	refs := f.refs()
	if len(refs) == 0 || refs[0].Cluster != refs[len(refs)-1].Cluster {
		return group.Fleet
	}
	return group.ClusterScope(refs[0].Cluster)
}

// names lists the settings that the file gives a level, in the order of the manual.
func (f File) names(ref group.Ref) (names []settings.Name) {
	for _, definition := range settings.Table {
		if _, given := f.Levels[ref][definition.Name]; given {
			names = append(names, definition.Name)
		}
	}
	return names
}

// Parameters are those that the file gives, level by level.
func (f File) Parameters(root string) (parameters []settings.Parameter) {
	for _, ref := range f.refs() {
		for _, name := range f.names(ref) {
			parameters = append(parameters, settings.Parameter{Name: settings.ParameterName(root, ref, name), Value: f.Levels[ref][name].Text})
		}
	}
	return parameters
}

func (f File) tree(root string) tree { return newTree(root, f.Parameters(root)) }

// depth is 0 for the fleet, 1 for a cluster and 2 for a group.
func depth(ref group.Ref) int {
	switch {
	case ref == group.Fleet:
		return 0
	case ref.IsScope():
		return 1
	}
	return 2
}

func compareLevels(a, b group.Ref) int {
	if a.Cluster == b.Cluster || a == group.Fleet || b == group.Fleet {
		if d := depth(a) - depth(b); d != 0 {
			return d
		}
	}
	return a.Compare(b)
}
