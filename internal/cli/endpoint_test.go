package cli

import (
	"bytes"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/nodetend/nodetend/internal/sim/kubernetes"
	"github.com/nodetend/nodetend/internal/sim/scenario"
	"github.com/nodetend/nodetend/internal/sim/serve"
	"github.com/nodetend/nodetend/internal/sim/world"
)

const advancePath = "/advance/"

type endpointKey struct{}

// endpoint is a script's served world, behind canned answers for what no scenario can bring about.
type endpoint struct {
	world  *serve.Server
	canned sync.Map // of cannedAnswer, by a text in the request

	mu       sync.Mutex
	requests []string
}

type cannedAnswer struct {
	status int
	body   string
}

func (e *endpoint) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if text, ok := strings.CutPrefix(r.URL.Path, advancePath); ok {
		d, _ := time.ParseDuration(text)
		if err := e.world.Advance(d); err != nil {
			w.Header().Set("Reason", err.Error())
			w.WriteHeader(http.StatusInternalServerError)
		}
		return
	}
	body, _ := io.ReadAll(r.Body)
	r.Body = io.NopCloser(bytes.NewReader(body))
	request := r.Header.Get("X-Amz-Target") + r.URL.Path + string(body)
	e.mu.Lock()
	e.requests = append(e.requests, request)
	e.mu.Unlock()
	for text, value := range e.canned.Range {
		if strings.Contains(request, text.(string)) {
			w.Header()["Date"] = nil // not the world's
			w.WriteHeader(value.(cannedAnswer).status)
			_, _ = io.WriteString(w, value.(cannedAnswer).body)
			return
		}
	}
	e.world.ServeHTTP(w, r)
}

func endpointOf(ts *testscript.TestScript) *endpoint { return ts.Value(endpointKey{}).(*endpoint) }

// serveWorld runs `serve FILE [without]`: later commands call that scenario's world.
func serveWorld(ts *testscript.TestScript, _ bool, args []string) {
	s, err := scenario.Read(strings.NewReader(ts.ReadFile(args[0])))
	ts.Check(err)
	e := endpointOf(ts)
	e.world, err = serve.New(s, world.Options{Without: len(args) > 1})
	ts.Check(err)
	ts.Defer(e.world.Close)
	server := httptest.NewServer(e)
	ts.Defer(server.Close)
	ts.Setenv("AWS_ENDPOINT_URL", server.URL)
}

// advance runs `advance DURATION`.
func advance(ts *testscript.TestScript, _ bool, args []string) {
	d, err := time.ParseDuration(args[0])
	ts.Check(err)
	ts.Check(endpointOf(ts).world.Advance(d))
}

// deactivate runs `deactivate FUNCTION DURATION`: the function is Inactive, and takes that long to wake.
func deactivate(ts *testscript.TestScript, _ bool, args []string) {
	d, err := time.ParseDuration(args[1])
	ts.Check(err)
	endpointOf(ts).world.Deactivate(args[0], d)
}

// access runs `access CLUSTER STATE...`, as that many steps of a scenario would.
func access(ts *testscript.TestScript, _ bool, args []string) {
	for _, state := range args[1:] {
		endpointOf(ts).world.SetAccess(args[0], kubernetes.Access(state))
	}
}

// callEKS runs `eks METHOD PATH [BODY]`: someone else calls EKS, and the answer is the standard output.
func callEKS(ts *testscript.TestScript, _ bool, args []string) {
	r := httptest.NewRequest(args[0], args[1], strings.NewReader(strings.Join(args[2:], " ")))
	r.Header.Set("Authorization", "AWS4-HMAC-SHA256 Credential=other/20260302/us-east-1/eks/aws4_request")
	answer := httptest.NewRecorder()
	endpointOf(ts).world.ServeHTTP(answer, r)
	if answer.Code != http.StatusOK {
		ts.Fatalf("EKS answered %d %s", answer.Code, answer.Body)
	}
	_, err := answer.Body.WriteTo(ts.Stdout())
	ts.Check(err)
}

// answer runs `answer TEXT STATUS FILE`: requests with that text get that answer. `! answer TEXT` ends it.
func answer(ts *testscript.TestScript, neg bool, args []string) {
	if neg {
		endpointOf(ts).canned.Delete(args[0])
		return
	}
	status, err := strconv.Atoi(args[1])
	ts.Check(err)
	endpointOf(ts).canned.Store(args[0], cannedAnswer{status, ts.ReadFile(args[2])})
}

// called runs `called TEXT MOST`: the commands so far have made at least one request with that text, and no more than that.
func called(ts *testscript.TestScript, _ bool, args []string) {
	most, err := strconv.Atoi(args[1])
	ts.Check(err)
	e, n := endpointOf(ts), 0
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, request := range e.requests {
		if strings.Contains(request, args[0]) {
			n++
		}
	}
	if n == 0 || n > most {
		ts.Fatalf("%d requests have %s, want 1 to %d", n, args[0], most)
	}
}

// holds runs `holds GROUP FACT=VALUE...`, and asks the world itself, not nodetend.
func holds(ts *testscript.TestScript, _ bool, args []string) {
	g := endpointOf(ts).world.Report().Groups[args[0]]
	facts := map[string]string{
		"size": g.Size, "release": g.Release, "nodes": strconv.Itoa(g.Nodes),
		"protected": strconv.Itoa(g.Protected), "cordoned": strconv.Itoa(g.Cordoned),
		"image": strings.Join(slices.Sorted(maps.Keys(g.Images)), ","),
	}
	for _, arg := range args[1:] {
		if name, want, _ := strings.Cut(arg, "="); facts[name] != want {
			ts.Fatalf("%s has %s %s, want %s", args[0], name, facts[name], want)
		}
	}
}
