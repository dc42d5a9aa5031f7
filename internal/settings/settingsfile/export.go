package settingsfile

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/settings"
)

// Of is the file that says what some parameters do. It leaves out those that can't be used, and says why.
// Of two with one name, the first counts.
func Of(root string, parameters []settings.Parameter) (f File, unusable []error) {
	f.Levels = map[group.Ref]map[settings.Name]Value{}
	byName := func(a, b settings.Parameter) int { return cmp.Compare(a.Name, b.Name) }
	for _, p := range slices.SortedStableFunc(slices.Values(parameters), byName) {
		if err := settings.Check(root, p); err != nil {
			unusable = append(unusable, err)
			continue
		}
		p = underHold(p)
		if p.Value != "" && !p.Setting().IsRequest() {
			f.Add(settings.Owner(root, p.Name), p.Setting(), settings.Clean(p.Value))
		}
	}
	return f, unusable
}

// Add gives a level a value, unless it has one.
func (f File) Add(level group.Ref, name settings.Name, text string) {
	if f.Levels[level] == nil {
		f.Levels[level] = map[settings.Name]Value{}
	}
	if _, given := f.Levels[level][name]; !given {
		f.Levels[level][name] = Value{Text: text}
	}
}

// YAML prints the file: clusters and groups by name, and settings in the order of the manual.
func (f File) YAML() (string, error) {
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err := cmp.Or(encoder.Encode(f.document("")), encoder.Close())
	return out.String(), err
}

// JSON is the file as a value to encode. Every setting is a string, or a list of them.
func (f File) JSON() (value any, err error) {
	err = f.document("!!str").Decode(&value)
	return value, err
}

// document tags its scalars with tag. With none they are written bare, as people type them.
func (f File) document(tag string) *yaml.Node {
	scalar := func(text string) *yaml.Node {
		if text == "~" || text == "<<" || strings.EqualFold(text, "null") {
			return &yaml.Node{Kind: yaml.ScalarNode, Value: text, Tag: "!!str", Style: yaml.DoubleQuotedStyle}
		}
		return &yaml.Node{Kind: yaml.ScalarNode, Value: text, Tag: tag}
	}
	// Levels come in order, so a key that is there already is the last.
	under := func(node *yaml.Node, keys ...string) *yaml.Node {
		for _, key := range keys {
			if n := len(node.Content); n == 0 || node.Content[n-2].Value != key {
				node.Content = append(node.Content, scalar(key), &yaml.Node{Kind: yaml.MappingNode})
			}
			node = node.Content[len(node.Content)-1]
		}
		return node
	}
	root := &yaml.Node{Kind: yaml.MappingNode}
	for _, ref := range f.refs() {
		level := under(root, [][]string{
			{keyDefaults}, {keyClusters, ref.Cluster, keyDefaults}, {keyClusters, ref.Cluster, keyGroups, ref.Name},
		}[depth(ref)]...)
		for _, name := range f.names(ref) {
			list := &yaml.Node{Kind: yaml.SequenceNode}
			for _, item := range settings.Split(name, f.Levels[ref][name].Text) {
				list.Content = append(list.Content, scalar(item))
			}
			if len(list.Content) == 1 {
				list = list.Content[0]
			} else if settings.Separator(name) == ',' {
				list.Style = yaml.FlowStyle
			}
			level.Content = append(level.Content, scalar(string(name)), list)
		}
	}
	under(root, keyClusters)
	return root
}
