package audit

import (
	"encoding/csv"
	"strings"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/status"
)

func day(n int) time.Time { return time.Date(2026, time.March, n, 0, 0, 0, 0, time.UTC) }

func TestHowFarBehindAGroupIsAndWhy(t *testing.T) {
	channel := release.Channel{AMIType: "AL2023_x86_64_STANDARD", Kubernetes: "1.33"}
	history := release.History{Channel: channel, Releases: []release.Release{
		{Name: "1.33.8-20260318", Published: day(19), Withdrawn: true},
		{Name: "1.33.8-20260311", Published: day(12)}, {Name: "1.33.8-20260304", Published: day(5)},
	}}
	for name, test := range map[string]struct {
		group        status.Group
		days, behind int
		why          string
	}{
		"up to date": {status.Group{Running: "1.33.8-20260311", Follows: "off"}, 8, 0, ""},
		"pinned": {
			status.Group{Running: "1.33.8-20260304", Follows: "1.33.8-20260304"}, 15, 1, "It is pinned to 1.33.8-20260304.",
		},
		"older than the history": {status.Group{Running: "1.33.8-20260301", Follows: "off"}, 19, 2, "Its setting release is off."},
		"held": {
			status.Group{Running: "1.33.8-20260304", Outlook: decision.Pending{Next: "It", Hold: "a freeze is on"}},
			15, 1, "It waits: a freeze is on.",
		},
	} {
		test.group.Channel = channel
		if g := groupOf(day(20), test.group, history); *g.AgeDays != test.days || g.ReleasesBehind != test.behind || g.Why != test.why {
			t.Errorf("%s: it is %d days old and %d behind: %q", name, *g.AgeDays, g.ReleasesBehind, g.Why)
		}
	}
}

func TestNoCellBecomesAFormula(t *testing.T) {
	for typed, want := range map[string]string{
		"=1+1": "'=1+1", "+1": "'+1", "-web": "'-web", "@SUM(A1)": "'@SUM(A1)", " =1": "' =1", "＝1": "'＝1", "a;=1": "a;'=1",
		`a, "b" = c`: `a, "b" = c`, "1.33.8-20260304": "1.33.8-20260304",
	} {
		r := Report{Groups: []Group{{Group: group.Ref{Cluster: "prod", Name: "web"}, Running: typed}}}
		if records, err := csv.NewReader(strings.NewReader(r.CSV())).ReadAll(); err != nil || records[1][4] != want {
			t.Errorf("%q gives %q, %v; want %q", typed, records, err, want)
		}
	}
	for _, typed := range []string{"\t=1", "\r=1", "a\n=1", "\x1b[2J"} {
		if cell := asText(typed); strings.ContainsAny(cell, "\t\r\n\x1b") || strings.HasPrefix(strings.TrimSpace(cell), "=") {
			t.Errorf("%q gives %q", typed, cell)
		}
	}
}
