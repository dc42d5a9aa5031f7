package invariant

import (
	"errors"
	"strings"
	"testing"
	"time"
)

// sound is two executions in turn: an edit, then a shrink.
func sound() Record {
	return Record{
		Now: 2 * time.Hour,
		Executions: []Execution{
			{Name: "a", Group: "prod/web", EndedAt: 2 * time.Minute},
			{Name: "b", Group: "prod/web", EndedAt: time.Hour},
		},
		Groups: []Group{{Name: "prod/web", Writes: []Write{
			{At: time.Minute, Execution: "a", Edits: []Edit{{ID: "desired 1", Changed: true}}},
			{At: 50 * time.Minute, Execution: "b", Shrink: &Shrink{Update: "u", Desired: 5, Needed: 5}},
		}}},
	}
}

func TestCheck(t *testing.T) {
	later := func(g *Group, w Write) { w.At = 55 * time.Minute; g.Writes = append(g.Writes, w) }
	again := func(changed bool) Write { return Write{Execution: "b", Edits: []Edit{{"desired 1", changed}}} }
	running := func(r *Record, since time.Duration) {
		r.Executions = append(r.Executions, Execution{Name: "c", Group: "prod/web", Running: true, StartedAt: r.Now - since, EndedAt: r.Now})
	}
	for name, test := range map[string]struct {
		change func(*Record, *Group)
		want   string
	}{
		"sound":                   {func(*Record, *Group) {}, ""},
		"old execution writes on": {func(_ *Record, g *Group) { later(g, Write{Execution: "a"}) }, "two executions"},
		"old execution runs on":   {func(r *Record, _ *Group) { r.Executions[0].EndedAt = 51 * time.Minute }, "two executions"},
		"old execution retries its last step": {func(r *Record, _ *Group) {
			r.Executions[0].EndedAt, r.Executions[0].StruckAt = 51*time.Minute, new(51*time.Minute-backOff)
		}, ""},
		"write without execution":  {func(_ *Record, g *Group) { later(g, Write{}) }, "none of the group's executions"},
		"edit twice":               {func(_ *Record, g *Group) { later(g, again(true)) }, "applied twice"},
		"edit resent to no effect": {func(_ *Record, g *Group) { later(g, again(false)) }, ""},
		"early shrink":             {func(_ *Record, g *Group) { g.Writes[1].Shrink.OldListed = 1 }, "1 old instances"},
		"deep shrink":              {func(_ *Record, g *Group) { g.Writes[1].Shrink.Desired = 4 }, "below its target of 5"},
		"second shrink":            {func(_ *Record, g *Group) { later(g, g.Writes[1]) }, "not the first"},
		"lease left":               {func(_ *Record, g *Group) { g.Leased = true }, "lease outlived"},
		"protection left":          {func(_ *Record, g *Group) { g.Protected = 3 }, "3 instances are still protected"},
		"cut off in mid-work": {func(r *Record, g *Group) {
			g.Leased, g.Protected, g.DisturbedAt = true, 3, r.Now-20*time.Minute
			running(r, time.Hour)
		}, ""},
		"execution that loops": {func(r *Record, g *Group) { g.Leased = true; running(r, time.Hour) }, "work has gone on since 0s"},
		"loop that hands over": {func(r *Record, _ *Group) {
			r.Executions[1].EndedAt = r.Now - time.Minute
			running(r, time.Minute)
		}, "work has gone on"},
		"long drain-timeout":          {func(r *Record, g *Group) { g.DrainTimeout = 2 * time.Hour; running(r, time.Hour) }, ""},
		"brief look":                  {func(r *Record, g *Group) { g.Leased = true; running(r, time.Second) }, ""},
		"protection behind each look": {func(r *Record, g *Group) { g.Protected = 3; running(r, time.Second) }, "still protected"},
		"cut off before a sweep":      {func(r *Record, g *Group) { g.Leased, g.DisturbedAt = true, r.Now-time.Minute }, ""},
		"denied":                      {func(r *Record, _ *Group) { r.Denied = []string{"eks:X", "eks:X"} }, "does not allow a call: eks:X"},
		"unimplemented":               {func(r *Record, _ *Group) { r.Unanswered = errors.New("no such call") }, "no such call"},
		"failure queue":               {func(r *Record, _ *Group) { r.Undelivered = []string{"lost"} }, "failure queue"},
		"failure by a fault":          {func(r *Record, _ *Group) { r.Executions[0].Failure, r.Executions[0].Provoked = "Boom", true }, ""},
		"failure beside a fault": {func(r *Record, _ *Group) {
			r.Executions[0].Provoked, r.Executions[1].StruckAt, r.Executions[1].Failure = true, new(time.Minute), "Boom"
		}, "no fault explains it: Boom"},
	} {
		t.Run(name, func(t *testing.T) {
			r := sound()
			test.change(&r, &r.Groups[0])
			got := Check(r)
			if test.want == "" && len(got) > 0 || test.want != "" && (len(got) != 1 || !strings.Contains(got[0], test.want)) {
				t.Errorf("Check() = %q, want %q", got, test.want)
			}
		})
	}
}
