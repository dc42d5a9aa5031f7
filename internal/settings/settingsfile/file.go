// Package settingsfile keeps a fleet's settings in one file: it reads, checks and prints the file,
// and finds the writes that make the parameters match it. It does no I/O of its own.
package settingsfile

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/text/yamlfile"
)

// File is what a settings file says.
type File struct {
	// Levels has the values of each group and scope that the file names, even if it gives none.
	Levels map[group.Ref]map[settings.Name]Value
}

// Value is one setting in a file.
type Value struct {
	Text string
	Line int
}

// Faults are all that is wrong with a file, in the order of their lines.
type Faults []*yamlfile.Error

// Add takes in errors that yamlfile has made.
func (f *Faults) Add(errs ...error) {
	for _, err := range errs {
		if fault, ok := errors.AsType[*yamlfile.Error](err); ok {
			*f = append(*f, fault)
		}
	}
}

// Sorted puts the faults in order.
func (f Faults) Sorted() Faults {
	slices.SortStableFunc(f, func(a, b *yamlfile.Error) int {
		return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Path, b.Path))
	})
	return slices.CompactFunc(f, func(a, b *yamlfile.Error) bool { return *a == *b })
}

// The keys that are not names.
const (
	keyDefaults = "defaults"
	keyClusters = "clusters"
	keyGroups   = "groups"
	keySchema   = "$schema"
)

// longestName is the most that EKS allows a cluster's name, which is more than a node group's.
const longestName = 100

type reader struct {
	File
	faults Faults
	// found has each level's settings. They are read last, once it is known that there are not too many levels.
	found []levelNode
	// texts has what each value came to, or "" if it has a fault, so that one which aliases repeat is read and reported once.
	texts map[valueNode]string
}

type levelNode struct {
	ref  group.Ref
	line int
	node *yaml.Node
}

type valueNode struct {
	setting string
	node    *yaml.Node
	// Some values can't be a default.
	isDefault bool
}

// Read reads a file and checks all that can be checked with no account. The error is for a file that can't be read at all.
func Read(from io.Reader) (File, Faults, error) {
	r := reader{File: File{Levels: map[group.Ref]map[settings.Name]Value{}}, texts: map[valueNode]string{}}
	root, err := yamlfile.Read(from, yamlfile.Kind{MiB: 4, Start: `the key "defaults" or "clusters"`, Holds: "document"})
	r.faults.Add(err)
	if len(r.faults) > 0 {
		return r.File, r.faults, nil
	} else if err != nil {
		return r.File, nil, err
	}
	for _, p := range r.pairs(root, "", `the keys "defaults" and "clusters"`) {
		switch p.Key {
		case keyDefaults:
			r.found = append(r.found, levelNode{group.Fleet, p.Line, p.Value})
		case keyClusters:
			for _, cluster := range r.named(p.Value, keyClusters, "cluster") {
				r.cluster(cluster)
			}
		case keySchema:
		default:
			r.faults.Add(yamlfile.Errorf(p.Line, "", "unknown key %s; expected defaults or clusters", yamlfile.Quote(p.Key)))
		}
	}
	if err := checkCount(r.found); err != nil {
		r.faults.Add(err)
		return r.File, r.faults.Sorted(), nil
	}
	for _, level := range r.found {
		r.level(level.ref, level.node)
	}
	r.faults.Add(r.checkSizes()...)
	r.faults.Add(r.Circles()...)
	return r.File, r.faults.Sorted(), nil
}

func (r *reader) pairs(node *yaml.Node, path, want string) []yamlfile.Pair {
	pairs, faults := yamlfile.Pairs(node, path, want)
	r.faults.Add(faults...)
	return pairs
}

// named is pairs for a mapping of clusters or of groups.
func (r *reader) named(node *yaml.Node, path, what string) []yamlfile.Pair {
	return slices.DeleteFunc(r.pairs(node, path, what+" names, each with a colon"), func(p yamlfile.Pair) bool {
		_, err := group.ParseRef(p.Key + "/" + p.Key)
		if err != nil || len(p.Key) > longestName {
			r.faults.Add(yamlfile.Errorf(p.Line, path, "%s is not a %s's name; expected up to %d letters, digits, dots, dashes and underscores, "+
				"and defaults under the key \"defaults\"", yamlfile.Quote(p.Key), what, longestName))
		}
		return err != nil || len(p.Key) > longestName
	})
}

func (r *reader) cluster(cluster yamlfile.Pair) {
	scope, path := group.ClusterScope(cluster.Key), yamlfile.Join(keyClusters, cluster.Key)
	defaults := levelNode{scope, cluster.Line, &yaml.Node{Kind: yaml.MappingNode}}
	for _, p := range r.pairs(cluster.Value, path, `the keys "defaults" and "groups"`) {
		switch p.Key {
		case keyDefaults:
			defaults.node = p.Value
		case keyGroups:
			for _, g := range r.named(p.Value, yamlfile.Join(path, keyGroups), "group") {
				r.found = append(r.found, levelNode{group.Ref{Cluster: cluster.Key, Name: g.Key}, g.Line, g.Value})
			}
		default:
			r.faults.Add(yamlfile.Errorf(p.Line, path, "unknown key %s; expected defaults or groups", yamlfile.Quote(p.Key)))
		}
	}
	r.found = append(r.found, defaults)
}

// checkCount refuses more groups than a stack serves, and so more clusters too.
func checkCount(levels []levelNode) error {
	lines := map[int][]int{}
	for _, level := range levels {
		lines[depth(level.ref)] = append(lines[depth(level.ref)], level.line)
	}
	found, what := lines[2], "groups"
	if len(lines[1]) > len(found) {
		found, what = lines[1], "clusters"
	}
	if len(found) <= group.LargestFleet {
		return nil
	}
	return yamlfile.Errorf(found[group.LargestFleet], keyClusters, "found %d %s; expected at most %d, since one stack serves no more groups",
		len(found), what, group.LargestFleet)
}

func (r *reader) level(ref group.Ref, node *yaml.Node) {
	r.Levels[ref] = map[settings.Name]Value{}
	for _, p := range r.pairs(node, pathOf(ref), "settings, each with a colon and its value") {
		if text := r.text(ref, p); text != "" {
			r.Levels[ref][settings.Name(p.Key)] = Value{text, p.Line}
		}
	}
}

// text is a setting's value, or "" if it has a fault.
func (r *reader) text(ref group.Ref, p yamlfile.Pair) string {
	key := valueNode{p.Key, p.Value, ref.IsScope()}
	if text, known := r.texts[key]; known {
		return text
	}
	text, err := valueOf(ref, p)
	if err != nil {
		r.faults.Add(itemFaults(ref, p, err)...)
	}
	r.texts[key] = text
	return text
}

// itemFaults gives each bad item of a list its own fault. If no item is to blame, the whole value's fault stands.
func itemFaults(ref group.Ref, p yamlfile.Pair, whole error) (faults []error) {
	if definition, _ := settings.Lookup(settings.Name(p.Key)); p.Value.Kind == yaml.SequenceNode &&
		settings.Separator(definition.Name) != 0 && definition.AllowedAt(ref) {
		for _, item := range yamlfile.Items(p.Value) {
			if _, err := valueOf(ref, yamlfile.Pair{Key: p.Key, Line: item.Line, Value: yamlfile.Resolve(item)}); err != nil {
				faults = append(faults, err)
			}
		}
	}
	if len(faults) == 0 {
		return []error{whole}
	}
	return faults
}

// valueOf is the text of a setting's parameter.
func valueOf(ref group.Ref, p yamlfile.Pair) (string, error) {
	name, path := settings.Name(p.Key), yamlfile.Join(pathOf(ref), p.Key)
	definition, known := settings.Lookup(name)
	separator := settings.Separator(name)
	switch {
	case !known && yamlfile.IsEmpty(p.Value) && strings.ContainsAny(p.Key, ":= "):
		return "", yamlfile.Errorf(p.Line, pathOf(ref), "%s has no value; expected a colon and a space after a setting, "+
			"and quotes around a value with a comma between { and }", yamlfile.Quote(p.Key))
	case !known:
		return "", yamlfile.Errorf(p.Line, pathOf(ref), "%v", settings.Known(name))
	case name == settings.Restart:
		return "", yamlfile.Errorf(p.Line, path, "an apply that wrote restart would replace nodes again; expected nodetend restart in its place")
	case !definition.AllowedAt(ref) && ref.IsScope():
		return "", yamlfile.Errorf(p.Line, path, "%s can't be a default; expected it under one group", name)
	case !definition.AllowedAt(ref):
		return "", yamlfile.Errorf(p.Line, path, "%s is for a whole cluster; expected it under defaults", name)
	case p.Value.Kind == yaml.SequenceNode && separator == 0:
		return "", yamlfile.Mismatch(p.Value, path, definition.Expects)
	}
	var items []string
	for _, item := range yamlfile.Items(p.Value) {
		item = yamlfile.Resolve(item)
		if item.Kind != yaml.ScalarNode || yamlfile.IsEmpty(item) {
			return "", yamlfile.Mismatch(item, path, definition.Expects)
		}
		items = append(items, settings.Split(name, settings.Clean(item.Value))...)
	}
	if len(items) == 0 && p.Value.Kind == yaml.SequenceNode {
		items = []string{"none"}
	}
	parameter, err := settings.New("", ref, name, join(name, items))
	if rejection, ok := errors.AsType[settings.Rejection](err); ok {
		return "", yamlfile.Errorf(p.Line, path, "found %s; %s", yamlfile.Quote(parameter.Value), rejection.Why)
	}
	return parameter.Value, nil
}

func join(name settings.Name, items []string) string {
	if settings.Separator(name) == ';' {
		return strings.Join(items, "; ")
	}
	return strings.Join(items, ",")
}

func pathOf(ref group.Ref) string {
	switch {
	case ref == group.Fleet:
		return keyDefaults
	case ref.IsScope():
		return keyClusters + "." + ref.Cluster + "." + keyDefaults
	}
	return keyClusters + "." + ref.Cluster + "." + keyGroups + "." + ref.Name
}

// Fault is an error on the line of one of the file's values.
func (f File) Fault(ref group.Ref, name settings.Name, format string, args ...any) error {
	return yamlfile.Errorf(f.Levels[ref][name].Line, yamlfile.Join(pathOf(ref), string(name)), format, args...)
}
