package decisiontest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/plan/decision"
)

// Sizes are min, desired and max.
func Sizes(least, desired, most int) group.Sizes {
	return group.Sizes{Min: least, Desired: desired, Max: most}
}

// Accepted is the answer to a result's call if AWS takes it.
func Accepted(result decision.Result, outcome machine.Outcome) decision.Answer {
	outcome.Token, outcome.Result = result.Call.Token, machine.Accepted
	return decision.Answer{PendingCall: *result.Call, Status: decision.Applied, Outcome: outcome}
}

// Refused is the answer to a result's call if AWS says no.
func Refused(result decision.Result, message string) decision.Answer {
	outcome := machine.Outcome{Token: result.Call.Token, Result: machine.Refused, Message: message}
	return decision.Answer{PendingCall: *result.Call, Status: decision.Refused, Outcome: outcome}
}

// freeText are the arguments that hold someone's own words. A test gives a word or two of them.
var freeText = []string{"why", "error", "failure", "failures", "findings", "left", "noRollback", "cause", "rejection"}

// matches reports whether a condition has the kind of the wanted one, and all of its arguments.
func matches(got, want *condition.Condition) bool {
	if got.Code != want.Code {
		return false
	}
	for name, value := range want.Args {
		hasWords := slices.Contains(freeText, name) && strings.Contains(got.Args[name], value)
		if got.Args[name] != value && !hasWords {
			return false
		}
	}
	return true
}

func present(conditions []*condition.Condition) []*condition.Condition {
	return slices.DeleteFunc(slices.Clone(conditions), func(c *condition.Condition) bool { return c == nil })
}

func describe(conditions []*condition.Condition) (lines []string) {
	for _, c := range conditions {
		lines = append(lines, fmt.Sprint(c.Code, " ", c.Args))
	}
	return lines
}

// Are checks conditions, in order, against wanted ones such as condition.Scaled.With("after", sizes).
// Arguments that a wanted one lacks are not compared, and nil stands for no condition.
func Are(t testing.TB, got []*condition.Condition, want ...*condition.Condition) {
	t.Helper()
	got, want = present(got), present(want)
	if !slices.EqualFunc(got, want, matches) {
		t.Errorf("the conditions are %q; want %q", describe(got), describe(want))
	}
}

// Is is Are for one condition, which may be nil.
func Is(t testing.TB, got, want *condition.Condition) {
	t.Helper()
	Are(t, []*condition.Condition{got}, want)
}

// Tells is Are for the conditions that a decision would send notices of.
func Tells(t testing.TB, in decision.Input, want ...*condition.Condition) {
	t.Helper()
	Are(t, in.News(), want...)
}

// Any stands for any condition of a kind, or for none if the kind is nil.
func Any(kind *condition.Entry) *condition.Condition {
	if kind == nil {
		return nil
	}
	return kind.With()
}

// Mentions checks that a free text has some words, or is empty if they are.
func Mentions(t testing.TB, text, words string) {
	t.Helper()
	if (text == "") != (words == "") || !strings.Contains(text, words) {
		t.Errorf("the text is %q; want %q", text, words)
	}
}

// notOfGates lists, by package, the holds that no gate gives.
var notOfGates = map[string][]*condition.Entry{
	"target": {
		condition.SettingUnsuitable, condition.Unrecyclable, condition.ReleaseMoved, condition.ShapeChanged, condition.NoRelease,
		condition.ControlPlaneUnknown, condition.OtherVersion, condition.VersionSelfManaged, condition.VersionCustomAMI,
		condition.VersionUnknownType, condition.VersionEndOfLife, condition.VersionPinned, condition.VersionNoRelease,
		condition.NoImage, condition.ImageUnusable, condition.VersionNoImage,
		condition.VersionTakenBack, condition.ClusterBusy, condition.LaunchUnwanted, condition.PairUndrained,
	},
	"operation": {condition.NotUndone},
	"cli":       {condition.NotPolledYet},
}

// HasEveryHold checks that a package's tables have a case for each of its holds. A new row of the catalogue is taken to be a gate's.
func HasEveryHold(t testing.TB, pkg string, cases []*condition.Entry) {
	t.Helper()
	for _, kind := range condition.Catalogue() {
		owner := "gate"
		for other, kinds := range notOfGates {
			if slices.Contains(kinds, kind) {
				owner = other
			}
		}
		if kind.Kind == condition.Hold && owner == pkg && !slices.Contains(cases, kind) {
			t.Errorf("no case has the hold %s", kind.Code)
		}
	}
}
