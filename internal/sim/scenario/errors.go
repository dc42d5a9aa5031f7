package scenario

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Error is a fault in a scenario file.
type Error struct {
	Line    int    // from 1
	Path    string // the keys that lead to it, such as steps[2].at; empty at the top
	Problem string // what was found, and what is expected
}

func (e *Error) Error() string {
	if e.Path == "" {
		return fmt.Sprintf("line %d: %s", e.Line, e.Problem)
	}
	return fmt.Sprintf("line %d: %s: %s", e.Line, e.Path, e.Problem)
}

// ownedBySite matches the paths that a scenario with sites has only under one of them.
var ownedBySite = regexp.MustCompile(`^(groups|workloads)\b`)

// Errorf returns an Error about the value at path, such as "stack.Root". If
// that key is not in the file, the line is that of the nearest one around it.
func (s *Scenario) Errorf(path, format string, args ...any) error {
	if own := join(join("sites", s.site), path); s.site != "" && (s.lines[own] > 0 || ownedBySite.MatchString(path)) {
		path = own
	}
	around := path
	for s.lines[around] == 0 && around != "" {
		around = around[:max(strings.LastIndexAny(around, ".["), 0)]
	}
	return errorAt(s.lines[around], path, format, args...)
}

func errorAt(line int, path, format string, args ...any) error {
	return &Error{Line: max(line, 1), Path: shorten(path, 200), Problem: fmt.Sprintf(format, args...)}
}

func mismatch(node *yaml.Node, path, want string) error {
	found := quote(node.Value)
	switch {
	case node.Kind == yaml.MappingNode:
		found = "a mapping"
	case node.Kind == yaml.SequenceNode:
		found = "a list"
	case node.Value == "":
		found = "nothing"
	}
	return errorAt(node.Line, path, "found %s; expected %s", found, want)
}

func quote(text string) string { return strconv.Quote(shorten(text, 60)) }

func shorten(text string, limit int) string {
	if runes := []rune(text); len(runes) > limit {
		return string(runes[:limit]) + "..."
	}
	return text
}

func alternatives(words []string) string {
	last := len(words) - 1
	if last == 0 {
		return words[0]
	}
	return strings.Join(words[:last], ", ") + " or " + words[last]
}

func join(path, key string) string {
	if path == "" {
		return key
	}
	return path + "." + key
}

func index(path string, i int) string { return fmt.Sprintf("%s[%d]", path, i+1) }
