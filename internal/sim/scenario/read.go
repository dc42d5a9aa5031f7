package scenario

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"
	"regexp"
	"strconv"

	"go.yaml.in/yaml/v3"
)

// Read reads and checks a scenario file. A fault in its content is an *Error.
func Read(r io.Reader) (*Scenario, error) {
	data, err := io.ReadAll(io.LimitReader(r, MaxFileSize+1))
	if err != nil {
		return nil, err
	}
	if len(data) > MaxFileSize {
		return nil, errorAt(lineAt(data, MaxFileSize), "", "the file is too long; expected at most %d MiB", MaxFileSize>>20)
	}
	root, err := parseDocument(data)
	if err != nil {
		return nil, err
	}
	var s Scenario
	d := decoder{lines: map[string]int{}}
	if err := d.decode(root, reflect.ValueOf(&s).Elem(), "", ""); err != nil {
		return nil, err
	}
	s.lines = d.lines
	// The keys were read over the default profile, wherever the file names its own.
	s.EKS = s.rebased(Documented, s.EKS.Profile)
	if err := s.check(); err != nil {
		return nil, err
	}
	return &s, nil
}

// parseDocument returns the file's one YAML document. Empty ones, as a closing "---" makes, do not count.
func parseDocument(data []byte) (*yaml.Node, error) {
	documents, err := parseYAML(data)
	switch {
	case err != nil:
		return nil, syntaxError(data, err)
	case len(documents) == 0:
		return nil, errorAt(1, "", `the file is empty; expected the key "groups"`)
	case len(documents) > 1:
		return nil, errorAt(documents[1].Line, "", "a second YAML document starts here; expected one scenario in a file")
	}
	return documents[0], nil
}

func parseYAML(data []byte) ([]*yaml.Node, error) {
	var documents []*yaml.Node
	for parser := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var document yaml.Node
		if err := parser.Decode(&document); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return nil, err
		}
		if root := document.Content[0]; !isEmpty(root) {
			documents = append(documents, root)
		}
	}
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
		if _, err := parseYAML(bytes.Join(lines[:middle], nil)); fmt.Sprint(err) == cause.Error() {
			high = middle
		} else {
			low = middle + 1
		}
	}
	hint := "valid YAML in UTF-8"
	if bytes.HasPrefix(bytes.TrimLeft(lines[low-1], " "), []byte("\t")) {
		hint = "spaces, not a tab, to indent"
	}
	return errorAt(low, "", "%s; expected %s", shorten(parts[2], 200), hint)
}

func lineAt(data []byte, offset int) int { return bytes.Count(data[:offset], []byte("\n")) + 1 }
