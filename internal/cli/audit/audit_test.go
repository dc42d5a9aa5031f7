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
		if g := groupOf(day(20), test.group, history); *g.AgeDays != test.days || *g.ReleasesBehind != test.behind || g.Why != test.why {
			t.Errorf("%s: it is %d days old and %d behind: %q", name, *g.AgeDays, *g.ReleasesBehind, g.Why)
		}
	}
}

func TestAFigureThatCannotBeKnownIsBlank(t *testing.T) {
	image := func(id, build string, created int) release.Release {
		return release.OfImage(group.Image{ID: id, Name: build, State: "available", Created: day(created)})
	}
	first, second, copied := image("ami-00000001", "golden-1", 1), image("ami-00000002", "golden-2", 10), image("ami-00000003", "golden-2", 5)
	sourced := release.Channel{AMIType: release.Custom, Source: "self/golden-*"}
	history := release.History{Channel: sourced, Releases: []release.Release{second, first}}
	for _, test := range []struct {
		running string
		history release.History
		want    string // age_days, available and releases_behind
	}{
		{second.Name, history, "10,ami-00000002,0"},
		{first.Name, history, "19,ami-00000002,1"},
		{"ami-00000001", history, "19,ami-00000002,1"},
		{copied.Name, history, "15,ami-00000002,0"},
		{"ami-00000009", history, ",ami-00000002,"},
		{"", history, ",ami-00000002,"},
		{first.Name, release.History{Channel: sourced}, "19,,"},
		{second.Name, release.History{Channel: sourced, Releases: history.Releases, Trouble: "it is denied"}, "10,ami-00000002,"},
	} {
		s := status.Group{Channel: sourced, Running: release.Label(test.running), RunningImage: status.OwnImageOf(test.running)}
		records, err := csv.NewReader(strings.NewReader(Report{Groups: []Group{groupOf(day(20), s, test.history)}}.CSV())).ReadAll()
		if err != nil || strings.Join(records[1][7:10], ",") != test.want {
			t.Errorf("%q gives %q, %v; want %s", test.running, records, err, test.want)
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
