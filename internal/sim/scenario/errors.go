package scenario

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/nodetend/nodetend/internal/text/yamlfile"
)

// Error is a fault in a scenario file.
type Error = yamlfile.Error

// ownedBySite matches the paths that a scenario with sites has only under one of them.
var ownedBySite = regexp.MustCompile(`^(groups|workloads)\b`)

// Errorf returns an Error about the value at path, such as "stack.Root". If
// that key is not in the file, the line is that of the nearest one around it.
func (s *Scenario) Errorf(path, format string, args ...any) error {
	if own := yamlfile.Join(yamlfile.Join("sites", s.site), path); s.site != "" && (s.lines[own] > 0 || ownedBySite.MatchString(path)) {
		path = own
	}
	around := path
	for s.lines[around] == 0 && around != "" {
		around = around[:max(strings.LastIndexAny(around, ".["), 0)]
	}
	return yamlfile.Errorf(s.lines[around], path, format, args...)
}

func alternatives(words []string) string {
	last := len(words) - 1
	if last == 0 {
		return words[0]
	}
	return strings.Join(words[:last], ", ") + " or " + words[last]
}

func index(path string, i int) string { return fmt.Sprintf("%s[%d]", path, i+1) }
