package cli

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/cli/terminal"
	"github.com/nodetend/nodetend/internal/settings/settingsfile"
	"github.com/nodetend/nodetend/internal/sim/serve"
	"github.com/nodetend/nodetend/internal/sim/world"
)

// limitedStore is a served world whose Parameter Store takes only so many writes in a second.
type limitedStore struct {
	world                       *serve.Server
	perSecond                   int
	elapsed                     time.Duration
	bySecond                    map[time.Duration]int
	writes, throttled, failFrom int
}

func (s *limitedStore) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	refuse := func(code string) {
		w.Header()["Date"] = nil // not the world's
		w.WriteHeader(http.StatusBadRequest)
		_, _ = fmt.Fprintf(w, `{"__type": %q}`, code)
	}
	second := s.elapsed.Truncate(time.Second)
	switch {
	case !strings.HasSuffix(r.Header.Get("X-Amz-Target"), "PutParameter"):
	case s.failFrom > 0 && s.writes >= s.failFrom:
		refuse("ExpiredTokenException")
		return
	case s.bySecond[second] >= s.perSecond:
		s.throttled++
		refuse("ThrottlingException")
		return
	default:
		s.bySecond[second]++
		s.writes++
	}
	s.world.ServeHTTP(w, r)
}

// fleetOf serves groups of 1/2/4 in clusters of ten, and returns a file that makes each 2/3/8.
func fleetOf(t *testing.T, groups, perSecond int) (
	store *limitedStore, run func(want int, stdin string, args ...string) string, file string,
) {
	t.Helper()
	scenario, file := "run: 1h\ngroups:\n", "clusters:\n"
	for i := range groups {
		if i%10 == 0 {
			file += fmt.Sprintf("  c%d:\n    groups:\n", i/10)
		}
		scenario += fmt.Sprintf("  c%d/g%d: {size: 1/2/4}\n", i/10, i)
		file += fmt.Sprintf("      g%d: {min: 2, desired: 3, max: 8}\n", i)
	}
	served, err := serve.New(readScenario(t, scenario), world.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(served.Close)
	store = &limitedStore{world: served, perSecond: perSecond, bySecond: map[time.Duration]int{}}
	server := httptest.NewServer(store)
	t.Cleanup(server.Close)
	for _, variable := range serve.Environment(server.URL) {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	return store, func(want int, stdin string, args ...string) string {
		t.Helper()
		var out bytes.Buffer
		a := new(app)
		a.options.Sleep = func(_ context.Context, d time.Duration) error {
			store.elapsed += d
			return served.Advance(d)
		}
		if got := a.run(args, io.NopCloser(strings.NewReader(stdin)), &out, &out); got != want {
			t.Fatalf("%v: exit status %d, want %d:\n%s", args, got, want, &out)
		}
		return out.String()
	}, file
}

func (s *limitedStore) eachGroupHadOneCall(t *testing.T) {
	t.Helper()
	if err := s.world.Advance(3 * time.Minute); err != nil {
		t.Fatal(err)
	}
	r, calls := s.world.Report(), map[string]int{}
	for _, w := range r.Writes {
		calls[w.Group]++
	}
	for name, g := range r.Groups {
		if g.Size != "2/3/8" || calls[name] != 1 {
			t.Errorf("%s is %s after %d calls", name, g.Size, calls[name])
		}
	}
}

// whileShown does something once, when a command first prints.
type whileShown struct {
	bytes.Buffer
	once sync.Once
	do   func()
}

func (w *whileShown) Write(p []byte) (int, error) {
	w.once.Do(w.do)
	return w.Buffer.Write(p)
}

func TestApplyKeepsARollbackThatCameAfterItsComparison(t *testing.T) {
	_, run, _ := fleetOf(t, 1, 100)
	out := &whileShown{do: func() { run(0, "", "rollback", "20260304", "--yes") }}
	file := io.NopCloser(strings.NewReader("defaults: {rollback: 20260101}"))
	if got := new(app).run([]string{"apply", "-", "--yes"}, file, struct{ io.Writer }{out}, io.Discard); got != 2 {
		t.Errorf("exit status %d, want 2:\n%s", got, out)
	}
	if got := run(0, "", "get", "_defaults", "rollback"); !strings.Contains(got, "20260304") {
		t.Errorf("the rollback is gone:\n%s", got)
	}
}

func TestApplyKeepsUnderTheWriteLimit(t *testing.T) {
	groups := 10
	if soaking() {
		groups = 500
	}
	store, run, file := fleetOf(t, groups, 3)
	if out := run(0, file, "apply", "-", "--yes"); !strings.Contains(out, fmt.Sprintf("█  %d of %[1]d", 3*groups)) {
		t.Errorf("there is no full progress bar in:\n%s", out)
	}
	store.eachGroupHadOneCall(t)
	run(0, run(0, "", "export"), "apply", "-")
	if t.Logf("%d writes in %v", store.writes, store.elapsed); store.writes != 3*groups || store.throttled > 0 {
		t.Errorf("%d writes, and %d throttled", store.writes, store.throttled)
	}
}

func TestSizesArriveTogetherWhenWritesAreThrottled(t *testing.T) {
	store, run, file := fleetOf(t, 4, 1)
	if run(0, file, "apply", "-", "--yes"); store.throttled == 0 {
		t.Error("no write was throttled")
	}
	store.eachGroupHadOneCall(t)
}

func TestAnApplyThatIsCutOffIsFinishedByTheNext(t *testing.T) {
	store, run, file := fleetOf(t, 4, 3)
	store.failFrom = 6
	if out := run(3, file, "apply", "-", "--yes"); !strings.Contains(out, "Stopped after 6 of 12 changes") {
		t.Errorf("it does not say how far it got:\n%s", out)
	}
	store.failFrom, store.elapsed = 0, time.Minute
	if run(0, file, "apply", "-", "--yes"); store.writes != 12 {
		t.Errorf("%d writes in all", store.writes)
	}
	store.eachGroupHadOneCall(t)
}

func TestNewParametersNearTheLimitAreWarnedOf(t *testing.T) {
	create, update := settingsfile.Change{Action: settingsfile.Create}, settingsfile.Change{Action: settingsfile.Update}
	for name, c := range map[string]struct {
		stored  int
		changes []settingsfile.Change
		warned  bool
	}{
		"far from it":         {7_998, []settingsfile.Change{create, update}, false},
		"the new ones count":  {7_998, []settingsfile.Change{create, create}, true},
		"nothing new is made": {9_999, []settingsfile.Change{update}, false},
	} {
		var out bytes.Buffer
		printDifference(terminal.New(&out), difference{Changes: c.changes, Warning: limitWarning(c.stored, c.changes)})
		if strings.Contains(out.String(), "Intelligent-Tiering") != c.warned {
			t.Errorf("%s:\n%s", name, &out)
		}
	}
}
