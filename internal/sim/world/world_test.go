package world

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/nodetend/nodetend/internal/sim/report"
)

// These tests are of the world itself, so they leave the stack out.
var without = Options{Without: true}

func TestWithoutTheStackSomeoneAppliesReleases(t *testing.T) {
	r := pass(t, parse(t, `
run: 2h
groups:
  prod/web: {size: 3/3/6}
  prod/off: {size: 1/1/2}
  prod/ahead: {size: 1/1/2, release: 1.33.10-20260101}
  prod/arm: {size: 1/1/2, ami-type: AL2023_ARM_64_STANDARD}
parameters: {/nodetend/_defaults/release: latest, /nodetend/prod/off/release: off}
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304, ami-type: AL2023_x86_64_STANDARD}}
  - {at: 2m, put: {/nodetend/prod/web/max: 9}}
expect:
  prod/web: {size: 3/3/6, release: 1.33.8-20260304, updates: 1, lowest: 3, writes: 0}
  prod/off: {updates: 0}
  prod/ahead: {updates: 0}
  prod/arm: {updates: 0}`), without)

	web := r.Groups["prod/web"]
	u := web.Updates[0]
	// Six surplus nodes go 90 s apart, and the last stays listed for a minute.
	if took := time.Duration(*u.SurplusGoneAt - *u.OldNodesGoneAt); u.By != "outsider" || took != 10*time.Minute {
		t.Errorf("the update is by %s, and its surplus took %v; want an outsider and 10m", u.By, took)
	}
	if diff := cmp.Diff([]int{1, 1, 1}, web.Zones); diff != "" || web.SurplusNodeMinutes < 6*15 || r.Usage.Invocations != 0 {
		t.Errorf("the group ends as %+v, with usage %+v", web, r.Usage)
	}
}

func TestByHandRepeatsEKSCallsOnceTheGroupIsFree(t *testing.T) {
	at := func(d time.Duration) report.Seconds { return report.Seconds(d) }
	pass(t, parse(t, `
groups: {prod/web: {size: 1/1/4}}
expect: {prod/web: {size: 2/2/4, release: 1.33.8-20260304, updates: 1}}`), Options{Without: true, ByHand: []report.Write{
		{At: at(time.Minute), Group: "prod/web", Call: "eks:UpdateNodegroupVersion", Input: report.WriteInput{Release: "1.33.8-20260304"}},
		{At: at(2 * time.Minute), Group: "prod/web", Call: "eks:UpdateNodegroupConfig", Input: report.WriteInput{Min: new(2), Desired: new(2)}},
		{At: at(3 * time.Minute), Group: "prod/web", Call: "autoscaling:UpdateAutoScalingGroup", Input: report.WriteInput{Max: new(9)}},
		{
			At: at(4 * time.Minute), Group: "prod/web", Call: "eks:UpdateNodegroupConfig",
			Input: report.WriteInput{Max: new(7)}, Error: new("Refused"),
		},
	}})
}

func TestTheAutoscaler(t *testing.T) {
	for step, want := range map[string]string{
		"add: 1":              "2/7/10",
		"add: 1, stale: true": "2/5/10",
		"add: 99":             "2/10/10",
		"add: -3":             "2/3/10",
		"desired: 0":          "2/2/10",
	} {
		r := pass(t, parse(t, `
groups: {prod/web: {size: 2/4/10}}
steps:
  - {at: 1m, autoscaler: {group: prod/web, desired: 6}}
  - {at: 90s, autoscaler: {group: prod/web, `+step+`}}`), without)
		if got := r.Groups["prod/web"].Size; got != want {
			t.Errorf("%s leaves %s, want %s", step, got, want)
		}
	}
}

func TestEveryKindOfStepRuns(t *testing.T) {
	text, err := os.ReadFile("../scenario/testdata/every-key.yaml")
	if err != nil {
		t.Fatal(err)
	}
	s := parse(t, string(text))
	w, err := New(s, without)
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	if err := w.RunUntil(90 * time.Second); err != nil {
		t.Fatal(err)
	}
	if p, _ := w.SSM.Get("/nodetend/prod/win/max"); p.Type != "SecureString" {
		t.Errorf("put-secure wrote %+v", p)
	}
	if err := w.RunUntil(time.Duration(s.Run)); err != nil {
		t.Fatal(err)
	}
	r := w.Report()
	for _, m := range r.Moments {
		if m.Kind == report.Trouble {
			t.Errorf("a step went wrong: %+v", m)
		}
	}
	got := map[string]int{}
	for name, g := range r.Groups {
		got[name] = g.Nodes
	}
	want := map[string]int{"prod/web": 2, "prod/new": 2, "prod/two": 1, "prod/win": 1, "prod/own": 0}
	if diff := cmp.Diff(want, got); diff != "" || !r.Groups["prod/own"].Deleted {
		t.Errorf("nodes at the end (-want +got):\n%s", diff)
	}
}

func TestStepsThatNeverComeAreTold(t *testing.T) {
	r := pass(t, parse(t, `
groups: {prod/web: {size: 1/1/2}}
steps: [{when: {group: prod/web, phase: upgrade}, lose-table: true}, {at: 1h, lose-table: true}, {at: 2h, lose-table: true}]`), without)
	var got []string
	for _, m := range r.Moments {
		got = append(got, m.Why)
	}
	if diff := cmp.Diff([]string{"prod/web never entered the phase upgrade", "the run ended before 2h"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestGrowingPastTheLimitEndsTheRun(t *testing.T) {
	for _, action := range []string{"autoscaler", "resize"} {
		r := run(t, parse(t, `
groups: {prod/web: {size: 1/1/20000}, prod/api: {size: 1/1/1}}
steps: [{at: 1m, `+action+`: {group: prod/web, desired: 20000}}]`), without)
		if r.OK || !strings.Contains(r.Failures[0], "the limit is 20000") {
			t.Errorf("%s: failures are %q", action, r.Failures)
		}
	}
}
