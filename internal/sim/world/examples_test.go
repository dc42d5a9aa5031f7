package world

import (
	"bytes"
	"encoding/json"
	"hash/crc32"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"charm.land/lipgloss/v2"

	"github.com/nodetend/nodetend"
	"github.com/nodetend/nodetend/internal/sim/report"
	"github.com/nodetend/nodetend/internal/sim/scenario"
	"github.com/nodetend/nodetend/internal/sim/timeline"
)

var examples = os.DirFS("../../../examples/scenarios")

func parse(t testing.TB, text string) *scenario.Scenario {
	t.Helper()
	s, err := scenario.Read(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func example(t testing.TB, name string) *scenario.Scenario {
	t.Helper()
	text, err := fs.ReadFile(examples, name)
	if err != nil {
		t.Fatal(err)
	}
	return parse(t, string(text))
}

func run(t testing.TB, s *scenario.Scenario, options Options) *report.Report {
	t.Helper()
	r, err := Run(s, options)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// pass runs a scenario that must hold, and shows its timeline if it does not.
func pass(t testing.TB, s *scenario.Scenario, options Options) *report.Report {
	t.Helper()
	r := run(t, s, options)
	if !r.OK {
		var page bytes.Buffer
		_, _ = lipgloss.Fprint(&page, timeline.Render(s, 100, timeline.Run{Label: "under test", Report: r}))
		t.Fatal("\n" + page.String())
	}
	return r
}

// eachExample runs a test for every scenario file, in parallel.
func eachExample(t *testing.T, test func(*testing.T, string)) {
	t.Helper()
	err := fs.WalkDir(examples, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				test(t, name)
			})
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestExamples(t *testing.T) {
	t.Parallel()
	eachExample(t, func(t *testing.T, name string) {
		s := example(t, name)
		if len(s.Expect) == 0 {
			t.Fatal("the scenario expects nothing")
		}
		if testing.Short() && time.Duration(s.Run) > time.Hour {
			t.Skip("it is long; make test SHORT= runs it")
		}
		pass(t, s, Options{})
	})
}

// A scenario's expectations rest on its own profile's timings, but its invariants rest on none.
// This runs one example in forty, and `make soak-profiles` runs them all.
func TestExamplesKeepTheInvariantsInEveryProfile(t *testing.T) {
	t.Parallel()
	eachExample(t, func(t *testing.T, name string) {
		chosen := os.Getenv("SOAK") != "" || !testing.Short() && crc32.ChecksumIEEE([]byte(name))%40 == 0
		for _, profile := range scenario.Profiles {
			if s := example(t, name); chosen && profile != s.EKS.Profile {
				s.UseProfile(profile)
				s.Expect = nil
				t.Run(string(profile), func(t *testing.T) { pass(t, s, Options{}) })
			}
		}
	})
}

func TestTheSeedDecidesEveryByte(t *testing.T) {
	t.Parallel()
	output := func(seed uint64) string {
		s := example(t, "demo.yaml")
		s.Seed = seed
		s.Events = scenario.Events{Lose: 0.1, Repeat: 0.2, Late: 0.2}
		s.Faults = scenario.Faults{Throttle: 0.1, Crash: 0.02, EmptyPages: 0.2}
		r := run(t, s, Options{})
		r.Seed = 0 // or any two would differ
		document, err := json.Marshal(r)
		if err != nil {
			t.Fatal(err)
		}
		return string(document) + timeline.Render(s, 100, timeline.Run{Report: r})
	}
	first := output(1)
	if output(1) != first {
		t.Error("one seed gave two outputs")
	}
	if output(2) == first {
		t.Error("two seeds gave one output")
	}
}

func TestBreakingTheStackFailsAScenario(t *testing.T) {
	t.Parallel()
	// The edit comes just after a sweep and the run ends before the next, so only its event can apply it.
	s := parse(t, `
run: 4m
groups: {prod/web: {size: 1/1/6}}
steps: [{at: 90s, put: {/nodetend/prod/web/min: 3}}]
expect: {prod/web: {size: 3/3/6}}`)
	pass(t, s, Options{})

	broken := func(file []byte, pattern, replacement string) []byte {
		changed := regexp.MustCompile(pattern).ReplaceAll(file, []byte(replacement))
		if bytes.Equal(changed, file) {
			t.Fatalf("found no %s to break", pattern)
		}
		return changed
	}
	for name, test := range map[string]struct {
		options Options
		want    string
	}{
		"a rule's pattern": {Options{Template: broken(nodetend.Template, `Parameter Store Change`, `Parameter Store Changed`)}, "size is 1/1/6"},
		"a state's Next":   {Options{Definition: broken(nodetend.Definition, `"Next": "Plan"`, `"Next": "Done"`)}, "size is 1/1/6"},
		"a role's action":  {Options{Template: broken(nodetend.Template, `eks:UpdateNodegroupConfig`, `eks:ListAddons`)}, "does not allow"},
	} {
		t.Run(name, func(t *testing.T) {
			r := run(t, s, test.options)
			if r.OK || !strings.Contains(strings.Join(r.Failures, "\n"), test.want) {
				t.Errorf("failures are %q; want one with %q", r.Failures, test.want)
			}
		})
	}
}

// within checks that a write follows its cause, and soon enough.
func within(t *testing.T, r *report.Report, call string, cause report.Seconds, limit time.Duration) {
	t.Helper()
	i := slices.IndexFunc(r.Writes, func(w report.Write) bool { return w.Call == call && w.Error == nil })
	if i < 0 {
		t.Fatalf("no %s", call)
	}
	if took := time.Duration(r.Writes[i].At - cause); took < 0 || took > limit {
		t.Errorf("seed %d: %s came after %v; want within %v", r.Seed, call, took, limit)
	}
}

func TestAnEditIsAppliedWithinTenSeconds(t *testing.T) {
	t.Parallel()
	for seed := range uint64(5) {
		s := example(t, "sizes/before-a-sale.yaml")
		s.Seed = seed
		lastEdit := time.Duration(*s.Steps[0].At) + time.Duration(len(s.Steps[0].Put)-1)*time.Second
		within(t, pass(t, s, Options{}), "eks:UpdateNodegroupConfig", report.Seconds(lastEdit), 10*time.Second)
	}
}

func TestAnUpdateStartsAndShrinksPromptly(t *testing.T) {
	t.Parallel()
	for seed := range uint64(5) {
		s := example(t, "updates/small-group.yaml")
		s.Seed = seed
		s.Steps[0].At = new(scenario.Duration(time.Duration(seed) * 15 * time.Second)) // around a poll, where the wait is longest
		s.EKS.Replace += scenario.Duration(time.Duration(seed) * 7 * time.Second)      // out of step with the looks
		r := pass(t, s, Options{})
		within(t, r, "eks:UpdateNodegroupVersion", report.Seconds(*s.Steps[0].At), 16*time.Minute)

		// The last condition to hold is that no old node is listed, or that the last replacement is in service.
		replacementLag := max(s.EKS.Launch-s.EKS.Terminate, 0)
		ready := *r.Groups["prod/web"].Updates[0].OldNodesGoneAt + report.Seconds(replacementLag)
		within(t, r, "autoscaling:UpdateAutoScalingGroup", ready, 30*time.Second)
	}
}

const idleDay = `
run: 1d
groups: {prod/web: {size: 3/5/50}}
parameters: {/nodetend/prod/web/min: 3, /nodetend/prod/web/desired: 5, /nodetend/prod/web/max: 50, /nodetend/prod/web/release: latest}`

func TestAnIdleDayStartsNoExecution(t *testing.T) {
	t.Parallel()
	r := pass(t, parse(t, idleDay), Options{})
	if r.Usage.Executions != 0 || len(r.Writes) != 0 || r.Usage.Invocations == 0 {
		t.Errorf("usage is %+v, with %d writes; want sweeps and nothing else", r.Usage, len(r.Writes))
	}
}

func TestAnUpdateThatIsTooLateWaitsWithoutExecutions(t *testing.T) {
	t.Parallel()
	executions := func(run string) int {
		return pass(t, parse(t, "run: "+run+`
groups: {prod/web: {size: 10/60/90}}
parameters: {/nodetend/prod/web/release: latest, /nodetend/prod/web/window: 07:00-12:00}
steps: [{at: 1m, publish: {release: 1.33.8-20260304}}]
expect: {prod/web: {updates: 0}}`), Options{}).Usage.Executions
	}
	if first, all := executions("30m"), executions("4h"); all != first {
		t.Errorf("there were %d executions after 30 minutes, and %d after 4 hours", first, all)
	}
}

func BenchmarkIdleDay(b *testing.B) {
	s := parse(b, idleDay)
	for b.Loop() {
		pass(b, s, Options{})
	}
}
