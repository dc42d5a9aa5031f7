package settings

import (
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/nodetend/nodetend/internal/model/group"
)

// shortestMaxAge is too short for any group. The rules know what is too short for a given one.
const shortestMaxAge = time.Hour

func readMaxAge(v *Values, text string) bool {
	if readKeyword(new(string), text, "off", "none", "0") {
		return true
	}
	var age time.Duration
	if !readDuration(&age, text) {
		return false
	}
	if age != 0 && age < shortestMaxAge {
		return false
	}
	v.MaxAge = age
	return true
}

// instanceName matches an instance id, the DNS name that is made of one, and a node's provider ID.
var instanceName = regexp.MustCompile(`^(?:aws://[a-z0-9/-]*/)?(i-(?:[0-9a-f]{17}|[0-9a-f]{8}))(?:\.[a-z0-9.-]+)?$`)

// InstanceIn returns the instance id in one of a node's names, or "" if that name has none.
func InstanceIn(name string) string {
	match := instanceName.FindStringSubmatch(strings.ToLower(name))
	if match == nil {
		return ""
	}
	return match[1]
}

// NodeNames splits a list of nodes as kubectl and the AWS CLI print one.
func NodeNames(text string) (names []string) {
	separates := func(r rune) bool { return r == ',' || unicode.IsSpace(r) }
	for name := range strings.FieldsFuncSeq(text, separates) {
		name = strings.TrimPrefix(Clean(name), "node/")
		if name != "" {
			names = append(names, name)
		}
	}
	return names
}

func readRestart(v *Values, text string) bool {
	// A parameter can't be empty, so a tool that always writes this one needs a word for no node.
	if readKeyword(new(string), text, "off", "none") {
		return true
	}
	if strings.EqualFold(text, RestartAll) {
		v.RestartsAll = true
		return true
	}
	var ids []string
	for _, name := range NodeNames(text) {
		ids = append(ids, InstanceIn(name))
	}
	ids = slices.Compact(slices.Sorted(slices.Values(ids)))
	if len(ids) == 0 || len(ids) > longestList || slices.Contains(ids, "") {
		return false
	}
	v.RestartNodes = ids
	return true
}

// Restarts reports whether the setting restart covers an instance, if that was launched before it was written.
func (v Values) Restarts(id string) bool { return v.RestartsAll || slices.Contains(v.RestartNodes, id) }

// AwaitsRestart reports whether a node is one that the setting has yet to have replaced.
func (s Settings) AwaitsRestart(m group.Machine) bool {
	return s.Restarts(m.ID) && m.Launched.Before(s.Source(Restart).Modified)
}
