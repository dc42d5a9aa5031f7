// Package yamlfile reads the YAML and JSON files that people write, with each value as it was typed and each fault on its line.
package yamlfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// These bound what a file holds once its aliases are expanded.
const (
	mostValues  = 500_000
	mostTextMiB = 512
)

// Error is a fault in a file.
type Error struct {
	Line    int    `json:"line"`           // from 1
	Path    string `json:"path,omitempty"` // the keys that lead to it, such as steps[2].at; empty at the top
	Problem string `json:"problem"`        // what was found, and what is expected
}

func (e *Error) Error() string {
	if e.Path == "" {
		return fmt.Sprintf("line %d: %s", e.Line, e.Problem)
	}
	return fmt.Sprintf("line %d: %s: %s", e.Line, e.Path, e.Problem)
}

// Errorf returns an *Error.
func Errorf(line int, path, format string, args ...any) error {
	return &Error{Line: max(line, 1), Path: shorten(path, 200), Problem: fmt.Sprintf(format, args...)}
}

// Kind describes one kind of file, for its limit and its errors.
type Kind struct {
	MiB int
	// Start is what an empty file lacks, and Holds what there may be one of.
	Start, Holds string
}

// Read returns a file's one document. Empty ones, as a closing "---" makes, do not count.
func Read(r io.Reader, kind Kind) (*yaml.Node, error) {
	limit := kind.MiB << 20
	data, err := io.ReadAll(io.LimitReader(r, int64(limit)+1))
	if err != nil {
		return nil, err
	}
	if len(data) > limit {
		return nil, Errorf(bytes.Count(data[:limit], []byte("\n"))+1, "", "the file is too long; expected at most %d MiB", kind.MiB)
	}
	// The library knows all of JSON's escapes but this one.
	if json.Valid(data) {
		data = []byte(strings.NewReplacer(`\\`, `\\`, `\/`, "/").Replace(string(data)))
	}
	documents, err := parse(data)
	switch {
	case err != nil:
		return nil, syntaxError(data, err)
	case len(documents) == 0:
		return nil, Errorf(1, "", "the file is empty; expected %s", kind.Start)
	case len(documents) > 1:
		return nil, Errorf(documents[1].Line, "", "a second YAML document starts here; expected one %s in a file", kind.Holds)
	}
	return documents[0], checkExpansion(documents[0])
}

func parse(data []byte) ([]*yaml.Node, error) {
	var documents []*yaml.Node
	for parser := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var document yaml.Node
		if err := parser.Decode(&document); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return nil, err
		}
		if root := document.Content[0]; !IsEmpty(root) {
			documents = append(documents, root)
		}
	}
}

// checkExpansion counts values and their text until there is too much, as there is if an alias holds itself.
func checkExpansion(root *yaml.Node) error {
	values, text := 1, 0
	for queue := []*yaml.Node{root}; len(queue) > 0; queue = queue[1:] {
		node := Resolve(queue[0])
		values, text = values+len(node.Content), text+len(node.Value)
		switch {
		case values > mostValues && hasAlias(root):
			return Errorf(queue[0].Line, "", "aliases expand the file to more than %d values; expected fewer", mostValues)
		case values > mostValues:
			return Errorf(queue[0].Line, "", "the file has more than %d values; expected fewer", mostValues)
		case text > mostTextMiB<<20:
			return Errorf(queue[0].Line, "", "aliases expand the file to more than %d MiB; expected less", mostTextMiB)
		}
		queue = append(queue, node.Content...)
	}
	return nil
}

func hasAlias(node *yaml.Node) bool {
	return node.Kind == yaml.AliasNode || slices.ContainsFunc(node.Content, hasAlias)
}

var yamlError = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)$`)

// syntaxError finds the line of a YAML error. The library names none for a bad
// byte or an unknown anchor, and for others it may name the line before, or the
// start of the enclosing block. The line at fault is the first, from there on,
// at which the file fails in the same way if it is cut short.
func syntaxError(data []byte, cause error) error {
	parts := yamlError.FindStringSubmatch(cause.Error())
	lines := bytes.SplitAfter(data, []byte("\n"))
	named, _ := strconv.Atoi(parts[1])
	low, high := min(max(named, 1), len(lines)), len(lines)
	for low < high {
		middle := (low + high) / 2
		if _, err := parse(bytes.Join(lines[:middle], nil)); fmt.Sprint(err) == cause.Error() {
			high = middle
		} else {
			low = middle + 1
		}
	}
	hint := "valid YAML in UTF-8"
	if bytes.HasPrefix(bytes.TrimLeft(lines[low-1], " "), []byte("\t")) {
		hint = "spaces, not a tab, to indent"
	}
	return Errorf(low, "", "%s; expected %s", shorten(parts[2], 200), hint)
}
