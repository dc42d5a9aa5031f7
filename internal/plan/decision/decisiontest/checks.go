package decisiontest

import (
	"strings"
	"testing"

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
	var got, want []string
	for _, n := range in.Outbox.Pending {
		got = append(got, string(n.Type)+": "+n.Message)
	}
	for _, text := range texts {
		if text != "" {
			want = append(want, text)
		}
	}
	same := len(got) == len(want)
	for i := 0; same && i < len(got); i++ {
		same = strings.Contains(got[i], want[i])
	}
	if !same {
		t.Errorf("the notices are %q; want %q", got, want)
	}
}

// Says checks that a reason contains a text, or is nil if the text is empty.
func Says(t testing.TB, why *state.Reason, text string) {
	t.Helper()
	if (why == nil) != (text == "") || why != nil && !strings.Contains(why.Message, text) {
		t.Errorf("the reason is %v; want %q", why, text)
	}
}
