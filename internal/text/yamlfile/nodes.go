package yamlfile

import (
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Resolve follows an alias.
func Resolve(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

// IsEmpty reports whether a key has no value.
func IsEmpty(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && node.Tag == "!!null" }

// Pair is one key of a mapping. Its Value is no alias.
type Pair struct {
	Key   string
	Line  int
	Value *yaml.Node
}

// Pairs lists a mapping's keys in order, followed by those that it merges in with "<<". It goes on after a fault.
// want completes "expected", for a node that is no mapping.
func Pairs(node *yaml.Node, path, want string) (own []Pair, faults []error) {
	node = Resolve(node)
	if node.Kind != yaml.MappingNode && !IsEmpty(node) {
		return nil, []error{Mismatch(node, path, want)}
	}
	var merged []Pair
	seen := map[string]int{}
	for item := range slices.Chunk(node.Content, 2) {
		key, value, line := Resolve(item[0]), Resolve(item[1]), item[0].Line
		name := strings.TrimSpace(key.Value)
		switch {
		case key.Kind != yaml.ScalarNode:
			faults = append(faults, Mismatch(key, path, want))
			continue
		case seen[name] > 0:
			faults = append(faults, Errorf(line, path, "%s is already on line %d; expected each key once", Quote(name), seen[name]))
			continue
		case key.Tag == "!!merge":
			for _, source := range Items(value) {
				pairs, more := Pairs(source, path, want)
				merged, faults = append(merged, pairs...), append(faults, more...)
			}
		default:
			own = append(own, Pair{name, line, value})
		}
		seen[name] = line
	}
	for _, p := range merged {
		if seen[p.Key] == 0 {
			own, seen[p.Key] = append(own, p), p.Line
		}
	}
	return own, faults
}

// Items are those of a list. Any other node stands for a list of one.
func Items(node *yaml.Node) []*yaml.Node {
	if node.Kind == yaml.SequenceNode {
		return node.Content
	}
	return []*yaml.Node{node}
}

// Mismatch says what was found in place of what is wanted.
func Mismatch(node *yaml.Node, path, want string) error {
	found := Quote(node.Value)
	switch {
	case node.Kind == yaml.MappingNode:
		found = "a mapping"
	case node.Kind == yaml.SequenceNode:
		found = "a list"
	case node.Value == "":
		found = "nothing"
	}
	return Errorf(node.Line, path, "found %s; expected %s", found, want)
}

// Join adds a key to a path.
func Join(path, key string) string {
	if path == "" {
		return key
	}
	return path + "." + key
}

// Quote shows a file's text as text, cut if it is long.
func Quote(text string) string { return strconv.Quote(shorten(text, 60)) }

func shorten(text string, limit int) string {
	if runes := []rune(text); len(runes) > limit {
		return string(runes[:limit]) + "..."
	}
	return text
}
