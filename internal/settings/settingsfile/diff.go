package settingsfile

import (
	"cmp"
	"slices"
	"strings"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/settings"
)

// Action is what a change does to its parameter.
type Action string

// The actions.
const (
	Create Action = "create"
	Update Action = "update"
	Delete Action = "delete"
)

// Change is one write or deletion.
type Change struct {
	Action    Action `json:"action"`
	Parameter string `json:"parameter"`
	Value     string `json:"value,omitempty"`
	Was       string `json:"was,omitempty"`
	// Safeguard is set if the change takes away a paused, a deny or a pin.
	Safeguard bool `json:"safeguard,omitempty"`

	Level group.Ref `json:"-"`
}

// Setting is the setting that the change is to.
func (c Change) Setting() settings.Name { return settings.Parameter{Name: c.Parameter}.Setting() }

// Prune says what is deleted if the file does not name it.
type Prune struct{ Settings, Safeguards bool }

// Diff lists the changes that make the stored parameters match the file, by level. kept are the safeguards that pruning has spared.
func (f File) Diff(root string, stored []settings.Parameter, prune Prune) (changes, kept []Change) {
	changes, named := f.writes(newTree(root, stored))
	for _, p := range stored {
		level := settings.Owner(root, p.Name)
		if named[p.Name] || !f.prunes(level, p, prune) {
			continue
		}
		c := Change{Action: Delete, Parameter: p.Name, Was: shown(p), Safeguard: isSafeguard(root, p), Level: level}
		prunesAll := prune.Settings && prune.Safeguards
		switch {
		case isHold(p) && c.Safeguard && !prunesAll:
			c.Action, c.Value, c.Safeguard = Update, underHold(p).Value, false
			changes = append(changes, c)
		case c.Safeguard && !prune.Safeguards:
			kept = append(kept, c)
		default:
			changes = append(changes, c)
		}
	}
	slices.SortFunc(changes, compareChanges)
	slices.SortFunc(kept, compareChanges)
	return changes, kept
}

// writes lists the file's values that are not stored yet. named has every parameter that the file names, stored or not.
func (f File) writes(stored tree) (changes []Change, named map[string]bool) {
	named = map[string]bool{}
	for ref, values := range f.Levels {
		for name, value := range values {
			c := Change{Action: Create, Parameter: settings.ParameterName(stored.root, ref, name), Value: value.Text, Level: ref}
			named[c.Parameter] = true
			if old := stored.own(ref, name); old.Name != "" {
				if !old.Secure && settings.Same(name, old.Value, value.Text) {
					continue
				}
				c.Action, c.Was, c.Safeguard = Update, shown(old), weakensSafeguard(stored.root, old, value.Text)
			}
			changes = append(changes, c)
		}
	}
	return changes, named
}

// weakensSafeguard reports whether a parameter's new value takes away some of a paused, a deny or a pin.
func weakensSafeguard(root string, old settings.Parameter, value string) bool {
	if old.Setting() == settings.Paused {
		return settings.Holds(value) < holds(underHold(old))
	}
	return isSafeguard(root, old) && !strings.Contains(value, shown(old))
}

// prunes reports whether a parameter that the file does not name is up for deletion.
// A hold that an apply left on one of the file's levels is, even without pruning.
func (f File) prunes(level group.Ref, p settings.Parameter, prune Prune) bool {
	if _, within := f.Levels[group.ClusterScope(level.Cluster)]; !within {
		return false
	}
	leftByApply := isHold(p) && f.Levels[level] != nil
	return prune.Settings || leftByApply
}

func compareChanges(a, b Change) int {
	place := func(c Change) int {
		return slices.IndexFunc(settings.Table, func(d settings.Definition) bool { return d.Name == c.Setting() })
	}
	if order := compareLevels(a.Level, b.Level); order != 0 {
		return order
	}
	return cmp.Or(cmp.Compare(place(a), place(b)), cmp.Compare(a.Parameter, b.Parameter))
}

func shown(p settings.Parameter) string {
	if p.Secure {
		return "a SecureString"
	}
	return settings.Clean(p.Value)
}

// isSafeguard reports whether a parameter is one that people write in an incident, and not in the file.
func isSafeguard(root string, p settings.Parameter) bool {
	if name := p.Setting(); name != settings.Release {
		pauses := name == settings.Paused && underHold(p).Value != ""
		return pauses || name == settings.Deny || settings.HoldsWork(root, p)
	}
	return !settings.Same(settings.Release, p.Value, settings.ReleaseOff) && !settings.Same(settings.Release, p.Value, settings.ReleaseLatest)
}
