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
	"github.com/nodetend/nodetend/internal/state"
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

// Told checks that there is one notice for each text, in order, and that "Type: message" contains it. Empty texts are ignored.
func Told(t testing.TB, in decision.Input, texts ...string) {
	t.Helper()
	var got []string
	for _, c := range in.News() {
		n := c.Notice(in.Now, in.Ref)
		got = append(got, string(n.Type)+": "+n.Message)
	}
	want := slices.DeleteFunc(texts, func(text string) bool { return text == "" })
	if !slices.EqualFunc(got, want, strings.Contains) {
		t.Errorf("the notices are %q; want %q", got, want)
	}
}

// Says checks that a condition or reason contains a text, or is nil if the text is empty.
func Says[T condition.Condition | state.Reason](t testing.TB, why *T, text string) {
	t.Helper()
	if (why == nil) != (text == "") || why != nil && !strings.Contains(fmt.Sprint(why), text) {
		t.Errorf("the reason is %v; want %q", why, text)
	}
}
