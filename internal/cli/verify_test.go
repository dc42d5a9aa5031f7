package cli

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/cli/verify/analysis"
	"github.com/nodetend/nodetend/internal/cloud/progress"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/sim/eks"
	"github.com/nodetend/nodetend/internal/sim/scenario"
	"github.com/nodetend/nodetend/internal/sim/simtest"
)

func soaking() bool { return os.Getenv("SOAK") != "" }

func TestVerifyFindsTheSwitches(t *testing.T) {
	cases := []string{"profile: observed, outside-shrink: exits"}
	if soaking() {
		cases = []string{
			"surge: least, outside-shrink: undershoots, writes-stale-desired: true",
			"old-nodes: decremented, outside-shrink: idles, hides-surge: true, early-scale-down: true, surge-gap: 0s, config-lag: 3m",
		}
		for _, profile := range scenario.Profiles {
			for _, reaction := range []string{"stops", "undershoots", "relaunches", "exits", "idles"} {
				cases = append(cases, fmt.Sprintf("profile: %s, outside-shrink: %s", profile, reaction))
			}
		}
	}
	for _, keys := range cases {
		t.Run(keys, func(t *testing.T) {
			s := newSandbox(t, "eks: {"+keys+"}"+sandboxGroup+publishNext)
			before := s.state()
			v := s.verify(exitOK)
			checkAnswers(t, v, s.scenario.EKS)
			checkBlock(t, v, s.scenario.EKS)
			s.isAsBefore(before)
		})
	}
}

// checkAnswers holds the answers to the switches that were set.
func checkAnswers(t *testing.T, v verification, truth scenario.EKS) {
	t.Helper()
	paced := "true"
	if truth.Surge == eks.SurgeLeast { // One node then has a surplus of one, which makes no batches.
		paced = ""
	}
	for id, want := range map[string]any{
		"outside-shrink": truth.OutsideShrink, "old-nodes": truth.OldNodes, "surge": truth.Surge, "hides-surge": truth.HidesSurge,
		"early-scale-down": truth.EarlyScaleDown, "marks-new-nodes": truth.MarksNewNodes, "writes-stale-desired": truth.WritesStaleDesired,
		"one-call": true, "older-release": true, "outside-update": true, "healthy": true, "max-below-batch": true,
		"shrink-at-once": true, "shrink-paced": paced,
	} {
		if a := answerTo(t, v, id); a.Value != fmt.Sprint(want) {
			t.Errorf("%s is %q, want %v: %s", id, a.Value, want, a.Detail)
		}
	}
}

// checkBlock holds the eks block to the times of the updates.
func checkBlock(t *testing.T, v verification, truth scenario.EKS) {
	t.Helper()
	fitted := readScenario(t, v.EKS+sandboxGroup).EKS
	if off := time.Duration(fitted.ConfigLag - truth.ConfigLag).Abs(); off > 15*time.Second {
		t.Errorf("config-lag is off by %v", off)
	}
	near := func(what string, got, want time.Duration) {
		off := 100 * math.Abs(float64(got-want)) / float64(want)
		if t.Logf("%s: %v for %v, %.1f%% off", what, got, want, off); off > 15 {
			t.Errorf("%s takes %v with this block, want %v to within 15%%:\n%s", what, got, want, v.EKS)
		}
	}
	simtest.Equal(t, "updates timed", len(v.Phases), 5)
	for _, p := range v.Phases {
		if p.Rebalanced > 0 { // A rehearsal has its nodes in other zones, so it is held to the batch's true time instead.
			near("a batch", time.Duration(fitted.Replace), time.Duration(truth.Replace))
			continue
		}
		shrink := "off"
		if p.Experiment == analysis.Shrink || p.Experiment == analysis.PacedShrink {
			shrink = "own"
		}
		size := group.Sizes{Min: p.Nodes, Desired: p.Nodes, Max: p.Nodes + 2}
		near(string(p.Experiment), simulatedUpdateTime(t, fitted, size, p.Batch, shrink), time.Duration(p.Total)*time.Second)
	}
	if soaking() {
		large := group.Sizes{Min: 3, Desired: 18, Max: 30}
		near("a size that was not measured", simulatedUpdateTime(t, fitted, large, 1, "own"), simulatedUpdateTime(t, truth, large, 1, "own"))
	}
}

// quickEKS keeps the tests that are not about times short.
const quickEKS = "eks: {surge: zones, surge-gap: 0s, launch: 30s, replace: 1m, outside-shrink: %s}"

// ownParameters has a desired that the group has outgrown, and gates that would hold every experiment.
const ownParameters = `
parameters:
  /nodetend/lab/web/desired: 2
  /nodetend/lab/web/release: latest
  /nodetend/lab/web/min-age: 30d
  /nodetend/lab/_defaults/window: Sat 02:00-03:00
  /nodetend/_defaults/max-unavailable: 2
`

func TestVerifyResumesWithTheShrinkSwitchedOff(t *testing.T) {
	s := newSandbox(t, fmt.Sprintf(quickEKS, "undershoots")+sandboxGroup+ownParameters+publishNext)
	before := s.state()
	s.interrupt(func(printed string) bool {
		_, since, _ := strings.Cut(printed, "2 of 10")
		return strings.Contains(since, "Surplus Removed") && s.shrinkDisabled()
	})
	s.advance(time.Minute)

	file := filepath.Join(t.TempDir(), "timeline.json")
	v := s.verify(exitOK, "--record", file)
	checkAnswers(t, v, s.scenario.EKS)
	s.isAsBefore(before)

	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	if leak := regexp.MustCompile(`\b(lab|web|\d{12}|i-[0-9a-f]{8,})\b`).Find(data); leak != nil {
		t.Errorf("the record has %q", leak)
	}
	var record verificationRecord
	if err := json.Unmarshal(data, &record); err != nil {
		t.Fatal(err)
	}
	simtest.Equal(t, "the block from the record", analysis.Analyze(record.Timeline).EKS, v.EKS)
}

// An earlier release had no paced-shrink experiment, so its stored runs lack one before those that they have finished.
func TestVerifyResumesARunFromBeforeThePacedShrink(t *testing.T) {
	s := newSandbox(t, fmt.Sprintf(quickEKS, "stops")+sandboxGroup+publishNext)
	before := s.state()
	s.interrupt(func(printed string) bool { return strings.Contains(printed, "Setting ") })
	acct := s.account()
	item := progress.New(acct.AWS, acct.Stack.Table, group.Ref{Cluster: "lab", Name: "web"}, "earlier")
	var stored map[string]any
	_, err := item.Load(t.Context(), &stored)
	simtest.Must(t, err)
	var finished []map[string]any
	for name := range strings.FieldsSeq("one-node shrink partial-shrink raise-min stale-desired config-lag max-below-batch one-at-a-time") {
		finished = append(finished, map[string]any{"name": name, "problem": "this test has no samples of it", "skipped": true})
	}
	stored["format"], stored["timeline"] = 1, map[string]any{"zones": 3, "experiments": finished}
	simtest.Must(t, item.Save(t.Context(), stored))

	v := s.verify(exitOK)
	var timed []analysis.Name
	for _, p := range v.Phases {
		timed = append(timed, p.Experiment)
	}
	simtest.Equal(t, "updates timed", timed, []analysis.Name{analysis.PacedShrink, analysis.FastPace})
	s.isAsBefore(before)
}

func TestVerifyRestoresFromAnyPoint(t *testing.T) {
	// The numbers count the sleeps before the interruption.
	points := []int{25}
	if soaking() {
		points = []int{1, 2, 5, 12, 25, 40, 60, 75, 90, 105, 120, 135, 150, 165, 180, 195, 210}
	}
	for _, sleeps := range points {
		t.Run(fmt.Sprint(sleeps), func(t *testing.T) {
			minimal := strings.Replace(sandboxGroup, "max-unavailable: 2", "max-unavailable: 50%, update-strategy: MINIMAL", 1)
			s := newSandbox(t, fmt.Sprintf(quickEKS, "relaunches")+minimal+ownParameters+publishNext)
			before := s.state()
			s.interrupt(func(string) bool { sleeps--; return sleeps == 0 })
			v := s.verify(exitOK, "--restore")
			if a := answerTo(t, v, "outside-shrink"); a.Value != "relaunches" && !strings.Contains(a.Detail, "the run ended before it") {
				t.Errorf("the answer is %+v", a)
			}
			s.isAsBefore(before)
		})
	}
}

func TestVerifyRestoresAfterAnInterruptedRestore(t *testing.T) {
	s := newSandbox(t, fmt.Sprintf(quickEKS, "stops")+sandboxGroup+ownParameters+publishNext)
	before := s.state()
	s.interrupt(func(printed string) bool { return strings.Contains(printed, "Calling UpdateNodegroupVersion") })
	s.eachSleep = func(printed string) error {
		if strings.Contains(printed, "Setting max=10") {
			return os.ErrDeadlineExceeded
		}
		return nil
	}
	s.run(exitUnusable, "verify", "lab/web", "--yes", "--restore")
	s.eachSleep = nil
	if out := s.run(exitOK, "verify", "lab/web", "--yes"); !strings.Contains(out, "has 0 experiments to go") {
		t.Errorf("experiments were resumed:\n%s", out)
	}
	s.isAsBefore(before)
}

func TestVerifyAfterAFailedUpdate(t *testing.T) {
	cases := []struct{ code, leaves string }{{"PodEvictionFailure", "1/4/6"}, {"NodeCreationFailure", "1/1/3"}}
	if !soaking() {
		cases = cases[:1]
	}
	for _, c := range cases {
		t.Run(c.code, func(t *testing.T) {
			s := newSandbox(t, fmt.Sprintf(quickEKS, "stops")+sandboxGroup+publishNext+`
  - {at: 0s, fail-updates: {group: lab/web, code: `+c.code+`}}
  - {when: {group: lab/web, phase: end}, fail-updates: {group: lab/web, code: none}}`)
			before := s.state()
			v := s.verify(exitFailed)
			if a := answerTo(t, v, "failed-update"); a.Value != c.leaves || !strings.Contains(a.Detail, c.code) {
				t.Errorf("the answer is %+v", a)
			}
			if a := answerTo(t, v, "outside-shrink"); a.Value != "" || !strings.Contains(a.Detail, "one-node experiment did not succeed") {
				t.Errorf("the answer is %+v", a)
			}
			simtest.Equal(t, "not restored", v.NotRestored, []string{})
			s.isAsBefore(before)
		})
	}
}

func TestVerifyTellsOfAReleaseThatItCannotPutBack(t *testing.T) {
	s := newSandbox(t, fmt.Sprintf(quickEKS, "stops")+sandboxGroup+publishNext+`
  - {at: 0s, refuse-release: `+firstRelease+`}`)
	before := s.state()
	v := s.verify(exitFailed)
	simtest.Equal(t, "not restored", v.NotRestored, []string{"The release is " + nextRelease + ", and was " + firstRelease + "."})
	if a := answerTo(t, v, "older-release"); a.Value != "false" || !strings.Contains(a.Detail, "is invalid") {
		t.Errorf("the answer is %+v", a)
	}
	for name, value := range before {
		before[name] = strings.Replace(value, firstRelease, nextRelease, 1)
	}
	s.isAsBefore(before)
}

func TestVerifyRepeatsAnExperimentThatItSleptThrough(t *testing.T) {
	s := newSandbox(t, fmt.Sprintf(quickEKS, "stops")+sandboxGroup+publishNext)
	slept := false
	s.interrupt(func(printed string) bool {
		if !slept && strings.Contains(printed, "Calling UpdateNodegroupVersion") {
			slept = true
			s.advance(time.Hour)
		}
		return strings.Contains(printed, "2 of 10")
	})
	v, updates := s.verify(exitOK, "--restore"), s.server.Report().Groups["lab/web"].Updates
	took := time.Duration(*updates[1].EndedAt - updates[1].StartedAt)
	if i := slices.IndexFunc(v.Phases, func(p analysis.Phases) bool { return p.Experiment == analysis.OneNode }); i < 0 {
		t.Errorf("the update was not timed")
	} else if got := time.Duration(v.Phases[i].Total) * time.Second; (got - took).Abs() > 15*time.Second {
		t.Errorf("the update took %v, and was timed at %v", took, got)
	}
}

func TestVerifyStopsWhenAnotherProcessTakesOver(t *testing.T) {
	s := newSandbox(t, fmt.Sprintf(quickEKS, "stops")+sandboxGroup+publishNext)
	before := s.state()
	s.eachSleep = func(string) error {
		s.eachSleep = nil
		s.verify(exitOK, "--restore")
		return nil
	}
	if out := s.run(exitFailed, "verify", "lab/web", "--yes"); !strings.Contains(out, "has taken over") {
		t.Errorf("the first process printed:\n%s", out)
	}
	s.isAsBefore(before)
}
