package world

import (
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/sim/report"
)

func judged() *report.Report {
	const minute = report.Seconds(time.Minute)
	launches := report.Launch{InstanceType: "m5.large", Image: "ami-0000000a"}
	return &report.Report{
		Groups: map[string]report.Group{
			"prod/web": {
				Size: "1/2/4", Release: "ami-0000000a", MaxUnavailable: 1, Nodes: 2, Lowest: 2, Highest: 3, Replaced: 1, Zones: []int{2, 0},
				InstanceTypes: map[string]int{"m5.large": 2}, Images: map[string]int{"ami-0000000a": 2}, Launches: launches,
				TemplateVersions: 2, Cordoned: 1,
				Updates:      []report.Update{{Status: "Failed", StartedAt: 9 * minute}},
				Replacements: []report.Replacement{{Status: "RolledBack", StartedAt: 5 * minute}},
			},
			"prod/empty": {Release: "ami-0000000a", Launches: launches},
			"prod/mixed": {Release: "a", Images: map[string]int{"a": 1, "b": 2}},
			"test/web":   {Updates: make([]report.Update, 1)},
		},
		Workloads: map[string]report.Workload{
			"api": {Ready: 4, LowestReady: 3, FirstLossAt: new(2 * minute)},
			"job": {FirstLossAt: new(minute / 2)},
		},
		Writes: []report.Write{
			{Group: "prod/web"}, {Group: "prod/web", Repeat: true}, {Group: "prod/web", Error: new("No")}, {Group: "prod/api"},
		},
		Notices: []report.Notice{
			{At: minute, Group: "prod/web", Type: "Scaled", Code: "scaled", Message: "from 1 to 2"},
			{At: 3 * minute, Group: "prod/web", Type: "Scaled", Message: "from 3 to 2"},
			{Group: "prod/_defaults", Type: "Setting Rejected", Code: "stray-parameters"},
			{Group: "prod/api", Type: "Dry Run"},
		},
	}
}

func TestEachExpectationCanFail(t *testing.T) {
	for _, test := range []struct{ group, holds, fails string }{
		{"web", "size: 1/2/4", "size: 1/2/5"},
		{"web", "release: ami-0000000a", "release: b"},
		{"web", "max-unavailable: 1", "max-unavailable: 2"},
		{"web", "update-strategy: none", "update-strategy: DEFAULT"},
		{"web", "nodes: 2", "nodes: 3"},
		{"web", "nodes: at least 2", "nodes: at least 3"},
		{"web", "nodes: at most 2", "nodes: at most 1"},
		{"web", "nodes: 1 to 2", "nodes: 3 to 4"},
		{"web", "nodes-with: {m5.large: 2}", "nodes-with: {m6i.large: at least 1}"},
		{"web", "zones: [at least 1, 0]", "zones: [1, 1]"},
		{"web", "replaced: 1", "replaced: 0"},
		{"web", "protected: 0", "protected: 1"},
		{"web", "instance-type: m5.large", "instance-type: c5.large"},
		{"web", "image: ami-0000000a", "image: ami-0000000b"},
		{"web", "launches: [m5.large, ami-0000000a]", "launches: [m5.large, ami-0000000b]"},
		{"web", "template-versions: 2", "template-versions: 3"},
		{"web", "replacements: 1", "replacements: 0"},
		{"web", "outcomes: [RolledBack, Failed]", "outcomes: [Failed, RolledBack]"},
		{"web", "cordoned: 1", "cordoned: 0"},
		{"web", "ready: {api: 4}", "ready: {api: 3}"},
		{"web", "lowest-ready: {api: 3}", "lowest-ready: {api: 4}"},
		{"web", "writes: 1", "writes: 0"},
		{"web", "updates: 1", "updates: 0"},
		{"web", "updated-in-cluster: 1", "updated-in-cluster: 2"},
		{"web", "starts-after: 5m", "starts-after: 6m"},
		{"web", "lowest: 2", "lowest: 3"},
		{"web", "highest: 3", "highest: 2"},
		{"web", "notices: [Scaled, Setting Rejected]", "notices: [Dry Run]"},
		{"web", "no-notices: [Dry Run]", "no-notices: [Scaled]"},
		{"web", "notice-text: {type: Scaled, contains: [from 1, to 2]}", "notice-text: {type: Scaled, contains: [from 1, to 3]}"},
		{"web", "notice-text: {code: stray-parameters}", "notice-text: {type: Setting Rejected, code: setting-rejected}"},
		{"web", "notice-text: {code: scaled, count: 1}", "notice-text: {code: scaled, contains: from 3}"},
		{"web", "notice-text: {type: Scaled, count: 2}", "notice-text: {type: Scaled, count: 1}"},
		{"web", "notice-text: {type: Scaled, contains: from 3, count: 1}", "notice-text: {type: Scaled, contains: to 2, count: 1}"},
		{"web", "notice-text: {type: Scaled, before-loss-of: api}", "notice-text: {type: Scaled, before-loss-of: job}"},
		{"web", "any-of: [{nodes: 9}, {nodes: 2}]", "any-of: [{nodes: 9}, {nodes: 2, cordoned: 0}]"},
		{"empty", "instance-type: m5.large", "instance-type: c5.large"},
		{"empty", "image: ami-0000000a", "image: ami-0000000b"},
		{"empty", "updates: 0", "starts-after: 0s"},
		{"mixed", "labelled-release: a", "release: a"},
		{"mixed", "nodes-with: {b: 2}", "labelled-release: b"},
	} {
		failures := func(text string) []string {
			name := "prod/" + test.group
			return unmet(parse(t, "groups: {"+name+": {size: 1/1/1}}\nworkloads: {api: {group: "+name+"}, job: {group: "+name+"}}\n"+
				"expect: {"+name+": {"+text+"}}").Expect, judged())
		}
		if got := failures(test.holds); len(got) != 0 {
			t.Errorf("%s: %q; want it to hold", test.holds, got)
		}
		if got := failures(test.fails); len(got) != 1 {
			t.Errorf("%s: %q; want one failure", test.fails, got)
		}
	}
}

// A scenario that passes with no stack proves nothing about nodetend, unless doing nothing is its point.
func TestExamplesFailWithoutTheStack(t *testing.T) {
	t.Parallel()
	eachExample(t, func(t *testing.T, name string) {
		s := example(t, name)
		switch passes := len(unmet(s.Expect, run(t, s, without))) == 0; {
		case passes && s.PassesWithout == "":
			t.Error("the expectations hold with no stack installed; expect something that nodetend does, or say why not in passes-without")
		case !passes && s.PassesWithout != "":
			t.Error("the expectations fail with no stack installed; remove passes-without")
		}
	})
}
