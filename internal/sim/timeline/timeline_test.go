package timeline

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"charm.land/lipgloss/v2"
	"github.com/google/go-cmp/cmp"

	"github.com/nodetend/nodetend/internal/sim/report"
	"github.com/nodetend/nodetend/internal/sim/scenario"
)

func minutes(n int) report.Seconds { return report.Seconds(time.Duration(n) * time.Minute) }

func TestFoldKeepsWhatIsNew(t *testing.T) {
	look := func(group, what string) report.Moment {
		return report.Moment{Kind: report.Look, Group: group, What: what}
	}
	var got []int
	for _, e := range fold([]report.Moment{
		look("a", "12 old nodes"), look("b", "12 old nodes"), {Kind: report.Progress, Group: "a"},
		look("a", "8 old nodes"), look("a", "4 old nodes"),
		look("a", "the last batch"), {Kind: report.Call, Group: "a"}, look("a", "the last batch"),
		look("a", "something else"), look("a", "the last batch"), {Kind: report.Outside, At: minutes(1)}, look("a", "the last batch"),
	}) {
		got = append(got, e.times)
	}
	if want := []int{3, 1, 1, 1, 1, 2, 1, 1, 1}; !slices.Equal(got, want) {
		t.Errorf("entries hold %v moments, want %v", got, want)
	}
}

func TestBarsKeepAShortSurge(t *testing.T) {
	series := report.Series{{At: 0, Count: 3}, {At: minutes(22), Count: 8}, {At: minutes(23), Count: 0}}
	want := []string{"  █ ", "  █ ", "▄▄█ ", "███ "}
	if diff := cmp.Diff(want, bars(series, 0, minutes(40), 8, 4)); diff != "" {
		t.Error(diff)
	}
}

func TestThePageFitsAndObeysNoOne(t *testing.T) {
	hostile := "\x1b[2J\r" + strings.Repeat("long-word", 30) + strings.Repeat(" 日本語", 30)
	s := scenario.New()
	s.About, s.Run = hostile, scenario.Duration(72*time.Hour)
	result := func(surplusGone int) *report.Report {
		return &report.Report{
			Failures: []string{hostile},
			Moments:  []report.Moment{{At: minutes(1), What: hostile, Why: hostile}, {At: minutes(2000), Who: "\x1b[2J", What: "later"}},
			Groups: map[string]report.Group{"prod/web": {
				Size: "3/3/6", Release: "1.33.8-20260304",
				Listed:  report.Series{{At: minutes(-30), Count: 3}, {At: minutes(5), Count: 9}, {At: minutes(surplusGone), Count: 3}},
				Updates: []report.Update{{OldNodesGoneAt: new(minutes(20)), SurplusGoneAt: new(minutes(surplusGone))}},
			}},
		}
	}
	for _, width := range []int{80, 100} {
		page := Render(s, width, Run{Label: "with nodetend", Report: result(22)}, Run{Label: "with plain EKS", Report: result(50)})
		if got := lipgloss.Width(page); got > width {
			t.Errorf("the page is %d columns wide, want at most %d", got, width)
		}
		if strings.Contains(page, "\x1b[2J") || strings.Contains(page, "\r") {
			t.Error("the page passes on a control sequence")
		}
		for _, want := range []string{`\x1b[2J\r`, "Tuesday 3 March", "15.0x shorter", "Simulated, not measured", "FAILED"} {
			if !strings.Contains(page, want) {
				t.Errorf("the page lacks %q:\n%s", want, page)
			}
		}
	}
}

func TestThePageSaysWhenPlainEKSWasGivenTheBatch(t *testing.T) {
	config := func(in report.WriteInput) report.Write {
		return report.Write{Group: "prod/web", Call: "eks:UpdateNodegroupConfig", Input: in}
	}
	fast, back := config(report.WriteInput{MaxUnavailablePercentage: 50}), config(report.WriteInput{MaxUnavailable: 1})
	update, refused := report.Write{Group: "prod/web", Call: "eks:UpdateNodegroupVersion"}, fast
	refused.Error = new("InvalidParameterException")
	s := scenario.New()
	s.Groups = append(s.Groups, scenario.Entry[scenario.Group]{Key: "prod/web", Value: scenario.NewGroup(scenario.Size{Max: 1})})
	for name, test := range map[string]struct {
		writes []report.Write
		says   bool
	}{
		"set for the update":        {[]report.Write{fast, update, back}, true},
		"never set":                 {[]report.Write{update}, false},
		"refused":                   {[]report.Write{refused, update}, false},
		"put back before the last":  {[]report.Write{fast, update, back, update}, false},
		"set only after the update": {[]report.Write{update, fast}, false},
	} {
		r := &report.Report{Writes: test.writes, Groups: map[string]report.Group{"prod/web": {
			Listed: report.Series{{At: minutes(-30), Count: 3}}, Updates: []report.Update{{}},
		}}}
		page := Render(s, 100, Run{Label: "with nodetend", Report: r}, Run{Label: "with plain EKS", Report: r})
		if strings.Contains(page, "Both columns use max-unavailable") != test.says || strings.Contains(page, "50%") != test.says {
			t.Errorf("%s: the page should name the batch: %t, but is:\n%s", name, test.says, page)
		}
	}
}

func TestAnUpdateLastsUntilItsSurplusHasLeft(t *testing.T) {
	run := func(ended int, gone *report.Seconds) Run {
		u := report.Update{Status: "Successful", OldNodesGoneAt: new(minutes(10)), EndedAt: new(minutes(ended)), SurplusGoneAt: gone}
		return Run{Report: &report.Report{Groups: map[string]report.Group{"prod/web": {
			Listed: report.Series{{At: minutes(-30), Count: 3}}, Updates: []report.Update{u},
		}}}}
	}
	for want, gone := range map[string]*report.Seconds{
		"12m 20m 1.7x shorter": new(minutes(11)), "20m 20m no gain": new(minutes(20)), "30m 20m 1.5x longer": new(minutes(30)),
		"not reached 20m": nil,
	} {
		page := words(Brief(scenario.New(), 100, run(12, gone), run(20, new(minutes(19)))))
		if !strings.Contains(page, "start to end "+want) {
			t.Errorf("the page lacks %q:\n%s", want, page)
		}
	}
}

func TestChartsThatLookTheSameAreDrawnOnce(t *testing.T) {
	run := func(label string, sizeOfC int) Run {
		grown := func(to int) report.Group {
			return report.Group{Listed: report.Series{{At: minutes(-30), Count: 3}, {At: minutes(5), Count: to}}}
		}
		return Run{Label: label, Report: &report.Report{Groups: map[string]report.Group{"a": grown(6), "b": grown(6), "c": grown(sizeOfC)}}}
	}
	page := words(Render(scenario.New(), 100, run("with us", 8), run("without", 9)))
	if strings.Count(page, "┤") != 3 || !strings.Contains(page, "Nodes in a with us and without, and in b with us and without 6 ┤") {
		t.Errorf("expected one chart for a and b, and two for c:\n%s", page)
	}
}

func TestTheBriefPageKeepsActsAndTroubles(t *testing.T) {
	run := Run{Report: &report.Report{Moments: []report.Moment{
		{Kind: report.Look, What: "LEFT-wait"}, {Kind: report.Call, What: "LEFT-routine", Routine: true},
		{Kind: report.Call, What: "KEPT-call", Why: "LEFT-reason"}, {Kind: report.Trouble, What: "KEPT-trouble", Why: "KEPT-cause"},
	}}}
	if page := Brief(scenario.New(), 100, run); strings.Count(page, "KEPT") != 3 || strings.Contains(page, "LEFT") {
		t.Errorf("the brief page is:\n%s", page)
	}
	if page := Render(scenario.New(), 100, run); strings.Count(page, "KEPT") != 3 || strings.Count(page, "LEFT") != 3 {
		t.Errorf("the whole page is:\n%s", page)
	}
}

// words is a page with no styles, and one space between words.
func words(page string) string {
	return strings.Join(strings.Fields(regexp.MustCompile(`\x1b\[[\d;]*m`).ReplaceAllString(page, "")), " ")
}

func TestASwitchStandsBesidePlainEKSsUpdate(t *testing.T) {
	run := func(g report.Group) Run {
		g.Listed, g.MaxUnavailable = report.Series{{At: minutes(-30), Count: 3}}, "33%"
		return Run{Report: &report.Report{Groups: map[string]report.Group{"prod/web": g}}}
	}
	pair := run(report.Group{Replacements: []report.Replacement{{
		Kind: report.Switch, Release: "new", StartedAt: minutes(10), EndedAt: new(minutes(15)), StandbyUpdate: minutes(7),
	}}})
	plain := run(report.Group{Updates: []report.Update{{StartedAt: minutes(10), EndedAt: new(minutes(30))}}})
	page := words(Brief(scenario.New(), 100, pair, plain))
	for _, want := range []string{"Last switch, start to end 5m 20m 4.0x shorter", "max-unavailable 33%", "came first, and took 7m"} {
		if !strings.Contains(page, want) {
			t.Errorf("the page lacks %q:\n%s", want, page)
		}
	}
}
