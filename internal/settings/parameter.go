package settings

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/agnivade/levenshtein"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// Parameter is one parameter under the root, as Parameter Store has it.
type Parameter struct {
	Name     string
	Value    string
	Secure   bool // a SecureString, whose Value is ciphertext
	Version  int64
	Modified time.Time
}

// Edit identifies the write that made this value. The version alone would not,
// since it starts again when a parameter is deleted and made anew.
func (p Parameter) Edit() string {
	return fmt.Sprintf("%d@%d", p.Version, p.Modified.UnixMilli())
}

// Precedes reports whether the parameter was written before the write that an Edit identifies.
func (p Parameter) Precedes(edit string) bool {
	var version, millis int64
	_, err := fmt.Sscanf(edit, "%d@%d", &version, &millis)
	return err == nil && cmp.Or(cmp.Compare(p.Modified.UnixMilli(), millis), cmp.Compare(p.Version, version)) < 0
}

// Setting is the last level of the parameter's name.
func (p Parameter) Setting() Name { return Name(path.Base(p.Name)) }

// Path is where a group's or a scope's parameters are kept.
func Path(root string, ref group.Ref) string { return root + "/" + ref.String() }

// ParameterName is the full name of a setting at one level.
func ParameterName(root string, ref group.Ref, name Name) string {
	return Path(root, ref) + "/" + string(name)
}

// Owner is the group or scope that a parameter belongs to, even if it is misplaced.
func Owner(root, parameter string) group.Ref {
	levels := strings.Split(strings.TrimPrefix(parameter, root+"/"), "/")
	switch {
	case len(levels) == 1 || levels[0] == group.Defaults:
		return group.Fleet
	case len(levels) == 2:
		return group.ClusterScope(levels[0])
	default:
		return group.Ref{Cluster: levels[0], Name: levels[1]}
	}
}

// Rejection says why a parameter can't be used.
type Rejection struct {
	Parameter Parameter
	Why       string // says what is expected
	// Stray is set if the parameter is no setting at all, and so holds nothing up.
	Stray bool
}

func (r Rejection) Error() string {
	value := phrase.Quote(r.Parameter.Value)
	if r.Parameter.Secure {
		value = "a SecureString"
	}
	return fmt.Sprintf("%s is %s: %s", r.Parameter.Name, value, r.Why)
}

// Check returns a Rejection if the parameter is misplaced, misspelt or invalid.
func Check(root string, p Parameter) error {
	if why := fault(root, p); why != "" {
		return Rejection{Parameter: p, Why: why}
	}
	return nil
}

func fault(root string, p Parameter) string {
	owner := Owner(root, p.Name)
	definition, known := Lookup(p.Setting())
	switch {
	case p.Name != ParameterName(root, owner, p.Setting()):
		return misplaced(root, p)
	case !known:
		return unknownSetting(p.Setting(), heldUntilDeleted)
	case definition.Levels == GroupOnly && owner.IsScope():
		return fmt.Sprintf("expected under one group, since %s can't be a default", definition.Name)
	case definition.Levels == DefaultsOnly && !owner.IsScope():
		return "expected at " + ParameterName(root, group.ClusterScope(owner.Cluster), definition.Name) + ", since it is for a whole cluster"
	case p.Secure:
		return "expected a plain String holding " + definition.Expects
	case Clean(p.Value) == "" || !definition.read(&Values{}, Clean(p.Value)):
		return badValue(definition, Clean(p.Value))
	case definition.Name == Strategy && owner.IsScope() && strings.EqualFold(Clean(p.Value), StrategyReplace):
		return "expected default, minimal or pair, since replace can't be a default"
	}
	return ""
}

func misplaced(root string, p Parameter) string {
	why := fmt.Sprintf("expected a name of the form %[1]s/<cluster>/<group>/<setting>, "+
		"%[1]s/<cluster>/_defaults/<setting> or %[1]s/_defaults/<setting>", root)
	if intendedSafeguard(root, p) != "" {
		why += heldUntilDeleted
	}
	return why
}

func badValue(definition Definition, text string) string {
	switch {
	case slices.Contains([]string{expectsDuration, expectsMaxAge}, definition.Expects) && monthsOrMinutes(text):
		return "M could mean months or minutes; expected m for minutes, or a number of days such as 30d"
	case definition.Name == MaxAge && readDuration(new(time.Duration), text):
		return "the group would be replacing its nodes all the time; expected " + expectsMaxAge
	case definition.Name == Window, definition.Name == Freeze:
		if _, err := parseTimes(text); err != nil && !errors.Is(err, errNoTime) {
			return err.Error()
		}
	case definition.Expects == expectsSchedule:
		_, err := ParseSchedule(text)
		return err.Error()
	}
	return "expected " + definition.Expects
}

// safeguards are the settings that can hold something back. A typo in the name of one fails closed, like a bad value.
var safeguards = []Name{
	Schedule, Override, Enroll, Release, MinAge, Deny, Rollback, Window, Freeze, After, Soak, Alarms, OnAlarm, Approval,
	Shrink, Drain, DeregistrationDelay, Paused, DryRun,
}

const heldUntilDeleted = ", so what that governs is held until this parameter is deleted"

// intendedSafeguard is the safeguard that a parameter was probably meant to be, if it is misspelt or lacks the level _defaults, or "".
func intendedSafeguard(root string, p Parameter) Name {
	var meant Name
	_, known := Lookup(p.Setting())
	switch at := Path(root, Owner(root, p.Name)); path.Dir(p.Name) {
	case at:
		if !known {
			meant = nearest(p.Setting())
		}
	case path.Dir(at):
		// Only the exact name counts here, or any short word under the root could hold the whole fleet.
		meant = Name(strings.ToLower(string(p.Setting())))
		var on bool
		if (meant == Paused || meant == DryRun) && !p.Secure && readSwitch(&on, Clean(p.Value)) && !on {
			return "" // It would hold nothing in its right place either.
		}
	}
	if !slices.Contains(safeguards, meant) {
		return ""
	}
	return meant
}

// nearest is the setting that a misspelt name is within two letters of, or "".
func nearest(name Name) Name {
	const longest = 40 // No longer name is near any, and comparing it would only take time.
	typed := strings.ToLower(string(name[:min(len(name), longest)]))
	letters := func(word string) string { return string(slices.Sorted(slices.Values([]rune(word)))) }
	meant, distance := Name(""), 3
	for _, definition := range Table {
		d := levenshtein.ComputeDistance(typed, string(definition.Name))
		// Two letters swapped are two edits, but one typo.
		swapped := d == 2 && distance == 2 && letters(typed) == letters(string(definition.Name))
		if d < distance || swapped {
			meant, distance = definition.Name, d
		}
	}
	return meant
}

// Known is an error that names the nearest setting, if there is none of this name.
func Known(name Name) error {
	if _, known := Lookup(name); known {
		return nil
	}
	return errors.New(unknownSetting(name, ""))
}

// unknownSetting ends in remark if the name is a misspelling of a safeguard's.
func unknownSetting(name Name, remark string) string {
	expected := string(nearest(name))
	if slices.Contains(safeguards, Name(expected)) {
		expected += remark
	} else if expected == "" {
		var names []string
		for _, definition := range Table {
			names = append(names, string(definition.Name))
		}
		expected = "one of " + strings.Join(names, ", ")
	}
	return fmt.Sprintf("there is no setting %s; expected %s", phrase.Quote(string(name)), expected)
}
