package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/cli/account"
	"github.com/nodetend/nodetend/internal/cli/verify/analysis"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/sim/scenario"
	"github.com/nodetend/nodetend/internal/sim/serve"
	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/internal/sim/world"
)

const (
	firstRelease, nextRelease = "1.33.8-20260115", "1.33.8-20260304"

	sandboxGroup = `
groups:
  lab/web: {size: 2/3/10, max-unavailable: 2, tags: {"nodetend:sandbox": "true"}}
`
	publishNext = `
steps:
  - {at: 0s, publish: {release: ` + nextRelease + `}}
`
)

// A sandbox is a served world whose time passes only while a command sleeps.
type sandbox struct {
	t        *testing.T
	scenario *scenario.Scenario
	server   *serve.Server
	// eachSleep, if set, sees what the command has printed so far. Its error ends the sleep.
	eachSleep func(printed string) error
}

func readScenario(t *testing.T, text string) *scenario.Scenario {
	t.Helper()
	s, err := scenario.Read(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func newSandbox(t *testing.T, text string) *sandbox {
	t.Helper()
	if testing.Short() {
		t.Skip("verify takes several updates; make test SHORT= runs it")
	}
	s := &sandbox{t: t, scenario: readScenario(t, text)}
	var err error
	if s.server, err = serve.New(s.scenario, world.Options{}); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.server.Close)
	listener := httptest.NewServer(s.server)
	t.Cleanup(listener.Close)
	for _, variable := range append(serve.Environment(listener.URL), "AWS_PROFILE=", "AWS_CONFIG_FILE="+os.DevNull) {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	s.advance(time.Minute)
	return s
}

func (s *sandbox) advance(d time.Duration) {
	s.t.Helper()
	if err := s.server.Advance(d); err != nil {
		s.t.Fatal(err)
	}
}

// run returns standard output, and fails the test at any other exit status than want.
func (s *sandbox) run(want int, args ...string) string {
	s.t.Helper()
	var stdout, stderr bytes.Buffer
	a := new(app)
	a.options.Sleep = func(_ context.Context, d time.Duration) error {
		if s.eachSleep != nil {
			if err := s.eachSleep(stdout.String() + stderr.String()); err != nil {
				return err
			}
		}
		// Oversleeping saves looks, and shows that the answers hold with coarser ones than a real run has.
		return s.server.Advance(3 * d)
	}
	if got := a.run(args, strings.NewReader(""), &stdout, &stderr); got != want || testing.Verbose() {
		s.t.Logf("nodetend %s\n%s%s", strings.Join(args, " "), &stderr, &stdout)
		if got != want {
			s.t.Fatalf("exit status %d, want %d", got, want)
		}
	}
	return stdout.String()
}

func (s *sandbox) verify(want int, args ...string) (v verification) {
	s.t.Helper()
	if err := json.Unmarshal([]byte(s.run(want, append([]string{"verify", "lab/web", "--yes", "--json"}, args...)...)), &v); err != nil {
		s.t.Fatal(err)
	}
	return v
}

// interrupt runs the command until stop says so, as if Ctrl-C were pressed then.
func (s *sandbox) interrupt(stop func(printed string) bool) {
	s.t.Helper()
	s.eachSleep = func(printed string) error {
		if stop(printed) {
			return context.Canceled
		}
		return nil
	}
	if out := s.run(exitFailed, "verify", "lab/web", "--yes"); !strings.Contains(out, "The run has stopped") {
		s.t.Fatalf("the run was not interrupted:\n%s", out)
	}
	s.eachSleep = nil
}

func (s *sandbox) account() *account.Account {
	s.t.Helper()
	acct, err := account.Open(s.t.Context(), account.Options{Stack: "nodetend"})
	if err != nil {
		s.t.Fatal(err)
	}
	return acct
}

func (s *sandbox) shrinkDisabled() bool {
	s.t.Helper()
	fleet, err := s.account().Store.Fleet(s.t.Context())
	if err != nil {
		s.t.Fatal(err)
	}
	return fleet.ShrinkDisabled != nil
}

// state is all that a run must leave as it found it.
func (s *sandbox) state() map[string]string {
	s.t.Helper()
	g := s.server.Report().Groups["lab/web"]
	config, err := json.Marshal([]any{g.MaxUnavailable, g.UpdateStrategy})
	if err != nil {
		s.t.Fatal(err)
	}
	state := map[string]string{
		"group":  fmt.Sprintf("%s on %s, %d nodes, %d protected", g.Size, g.Release, g.Nodes, g.Protected),
		"images": fmt.Sprint(g.Images), "config": string(config), "shrink disabled": fmt.Sprint(s.shrinkDisabled()),
	}
	parameters, err := s.account().Params.Under(s.t.Context(), account.DefaultRoot)
	if err != nil {
		s.t.Fatal(err)
	}
	for _, p := range parameters {
		state[p.Name] = p.Value
	}
	return state
}

// isAsBefore lets some sweeps pass first, so that a change which was only pending shows too.
func (s *sandbox) isAsBefore(before map[string]string) {
	s.t.Helper()
	s.advance(20 * time.Minute)
	simtest.Equal(s.t, "the world", s.state(), before)
	if failures := s.server.Report().Failures; len(failures) > 0 {
		s.t.Errorf("the simulator's invariants: %v", failures)
	}
	s.run(exitNotFound, "verify", "lab/web", "--restore")
}

func answerTo(t *testing.T, v verification, id string) analysis.Answer {
	t.Helper()
	for _, a := range v.Answers {
		if a.ID == id {
			return a
		}
	}
	t.Fatalf("there is no question %s", id)
	return analysis.Answer{}
}

// simulatedUpdateTime returns how long nodetend's update of a group takes under some eks keys.
func simulatedUpdateTime(t *testing.T, eks scenario.EKS, size group.Sizes, batch int, shrink string) time.Duration {
	t.Helper()
	s := readScenario(t, fmt.Sprintf(`
run: 4h
groups: {lab/web: {size: %v, max-unavailable: %d}}
steps:
  - {at: 1m, put: {/nodetend/lab/web/shrink: %s, /nodetend/lab/web/release: %s}}
`, size, batch, shrink, nextRelease))
	s.EKS = eks
	w, err := world.New(s, world.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	for at := 15 * time.Minute; at <= time.Duration(s.Run); at += 15 * time.Minute {
		if err := w.RunUntil(at); err != nil {
			t.Fatal(err)
		}
		if updates := w.Report().Groups["lab/web"].Updates; len(updates) > 0 && updates[0].EndedAt != nil {
			return time.Duration(*updates[0].EndedAt - updates[0].StartedAt)
		}
	}
	t.Fatal("the rehearsed update did not end")
	return 0
}
