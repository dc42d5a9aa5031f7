package settingsfile

import (
	"cmp"
	"slices"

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
	// Safeguard is set if the change takes away some of a pause, a deny, a rollback or a pin. Lifts then says what, after "would".
	Safeguard bool   `json:"safeguard,omitempty"`
	Lifts     string `json:"lifts,omitempty"`
	// Command is set if the change is not to be made. With it a person makes just this one.
	Command string `json:"command,omitempty"`

	Level group.Ref `json:"-"`
}

// Setting is the setting that the change is to.
func (c Change) Setting() settings.Name { return settings.Parameter{Name: c.Parameter}.Setting() }

// Prune says whether what the file does not name is deleted, and whether a safeguard may be taken away, by that or by a value.
type Prune struct{ Settings, Safeguards bool }

// Diff lists the changes that make the stored parameters match the file, by level. kept are those that would take a safeguard away,
// and are not to be made.
func (f File) Diff(root string, stored []settings.Parameter, prune Prune) (changes, kept []Change) {
	start := newTree(root, stored)
	for _, c := range f.wanted(start, prune) {
		old := start.named(c.Level, c.Parameter)
		c.Lifts = f.lifts(start, old, c)
		c.Safeguard = c.Lifts != ""
		pruned := c.Action != Delete || prune.Settings
		allowed := prune.Safeguards && pruned
		if !c.Safeguard || allowed {
			changes = append(changes, c)
			continue
		}
		if pruned {
			c.Command = c.ByHand(root)
			kept = append(kept, c)
		}
		if value := sparing(old, c.Value); value != "" {
			changes = append(changes, Change{Action: Update, Parameter: c.Parameter, Value: value, Was: c.Was, Level: c.Level})
		}
	}
	slices.SortFunc(changes, compareChanges)
	slices.SortFunc(kept, compareChanges)
	return changes, kept
}

// wanted lists every difference between the file and the stored parameters, whatever it does to a safeguard.
func (f File) wanted(stored tree, prune Prune) (changes []Change) {
	named := map[string]bool{}
	for ref, values := range f.Levels {
		for name, value := range values {
			c := Change{Action: Create, Parameter: settings.ParameterName(stored.root, ref, name), Value: value.Text, Level: ref}
			named[c.Parameter] = true
			if old := stored.own(ref, name); old.Name != "" {
				if !old.Secure && settings.Same(name, old.Value, value.Text) {
					continue
				}
				c.Action, c.Was = Update, shown(old)
			}
			changes = append(changes, c)
		}
	}
	for level, parameters := range stored.levels {
		for _, p := range parameters {
			if !named[p.Name] && f.prunes(level, p, prune) {
				changes = append(changes, Change{Action: Delete, Parameter: p.Name, Was: shown(p), Level: level})
			}
		}
	}
	return changes
}

// prunes reports whether a parameter that the file does not name is up for deletion.
// A hold that an apply left on one of the file's levels is, even without pruning.
func (f File) prunes(level group.Ref, p settings.Parameter, prune Prune) bool {
	if _, within := f.Levels[group.ClusterScope(level.Cluster)]; !within {
		return false
	}
	if p.Setting() == settings.Restart && f.Levels[level] != nil {
		return false // No file can name it, and deleting it would call off a restart that is under way.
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
