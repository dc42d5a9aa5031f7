package state

import (
	"encoding/json"
	"fmt"
	"testing"
)

// Whole runs that 917697a recorded are resumed in internal/sim/upgrade.
func TestTheLedgersOfFormat2BecomeOne(t *testing.T) {
	const (
		night = `"periods": [{"setting": "schedule", "sizes": {"min": 0, "desired": 0, "max": 1}, "loweredFrom": %d}]`
		wrote = `"byClock": {"min": {"settled": {"edit": "schedule-a", "number": 0}, "inForce": true},
			"max": {"settled": {"edit": "schedule-b", "number": 1}, "inForce": true}}`
	)
	for name, test := range map[string]struct{ item, want string }{
		"in mid-period": {
			wrote + `, "schedule": {` + fmt.Sprintf(night, 5) + `,
			"min": {"number": 0, "period": "p", "settled": true, "before": 2, "moved": true},
			"max": {"number": 1, "period": "p", "settled": true, "before": 10, "moved": true}}`,
			"1 entries, given min 0, desired 0, max 1, wrote min 0, desired 0, max 1, own min 2, desired 5, max 10, waits false",
		},
		"a start that is held": {
			`"schedule": {` + fmt.Sprintf(night, 0) + `, "cause": "the start", "desired": {"number": 0, "period": "p"},
			"min": {"number": 0, "period": "p", "before": 2}, "max": {"number": 1, "period": "p", "before": 10}}`,
			"1 entries, given , wrote , own , waits true",
		},
		"an end that is held": {
			wrote + `, "schedule": {"raiseTo": 5, "desired": {"number": 5},
			"min": {"number": 2, "before": 2, "moved": true}, "max": {"number": 10, "before": 10, "moved": true}}`,
			"0 entries, given , wrote min 0, desired 0, max 1, own min 2, desired 5, max 10, waits true",
		},
		"a retry of a surplus": {
			`"surplus": {"edit": "retry-1", "number": 3, "at": "2026-03-02T09:00:00Z"}`, "0 entries, given , wrote , own , waits true, cut to 3",
		},
		"a cut that was given up": {
			`"givenUp": {"from": 6, "cuts": {"desired": {"edit": "2@1", "number": 4, "before": {"inForce": true}}}}`,
			"0 entries, given , wrote , own , waits false, cut to 4",
		},
	} {
		s := open(t, map[string]Item{"edits": {Format: 2, Body: json.RawMessage("{" + test.item + "}")}})
		ledger := s.Clone().Ledger
		w := ledger.Written
		got := fmt.Sprintf("%d entries, given %v, wrote %v, own %v, waits %t", len(ledger.Entries), w.Given, w.Wrote, w.Own, ledger.Waiting())
		if ledger.GivenUp != nil {
			got += fmt.Sprint(", cut to ", ledger.GivenUp.Nodes())
		}
		if got != test.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, test.want)
		}
	}
}
