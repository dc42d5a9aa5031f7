//go:build conformance

package kubernetes_test

import (
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"k8s.io/client-go/rest"

	"github.com/nodetend/nodetend/internal/drain/draintest"
	"github.com/nodetend/nodetend/internal/handler"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/test/conformance/controlplane"
)

const (
	execution = "execution-1"
	timeout   = 90 * time.Second
)

func buildFunction(tb testing.TB) string {
	bootstrap := filepath.Join(tb.TempDir(), "bootstrap")
	build := exec.Command("go", "build", "-C", root+"/functions/drain", "-tags", "lambda.norpc", "-ldflags", "-s -w", "-o", bootstrap)
	if output, err := build.CombinedOutput(); err != nil {
		tb.Fatalf("building the function: %v\n%s", err, output)
	}
	return bootstrap
}

// function is the drain function in a process of its own. It reaches the API server
// through a proxy that counts its calls and passes its token on.
type function struct {
	tb    testing.TB
	group group.Ref
	cmd   *exec.Cmd

	events, answers, failures chan []byte

	calls, writes atomic.Int64
	// killAt is the write at which the process dies: made, but never answered.
	killAt atomic.Int64
	killed chan struct{}
}

func (p *controlPlane) startFunction(tb testing.TB, ref group.Ref, identity string) *function {
	f := &function{
		tb: tb, group: ref, cmd: exec.Command(p.bootstrap), killed: make(chan struct{}),
		events: make(chan []byte, 1), answers: make(chan []byte, 1), failures: make(chan []byte, 1),
	}
	proxy := httptest.NewTLSServer(f.proxyTo(p.Config))
	tb.Cleanup(proxy.Close)
	lambda := httptest.NewServer(f.runtimeAPI())
	tb.Cleanup(lambda.Close)

	f.cmd.Env = []string{
		"AWS_LAMBDA_RUNTIME_API=" + lambda.Listener.Addr().String(), "AWS_ENDPOINT_URL=" + draintest.Behind(proxy, execution).Serve(tb),
		"AWS_EC2_METADATA_DISABLED=true", "AWS_REGION=us-east-1", "AWS_ACCESS_KEY_ID=" + identity, "AWS_SECRET_ACCESS_KEY=test",
		"AWS_CONFIG_FILE=" + os.DevNull, "AWS_SHARED_CREDENTIALS_FILE=" + os.DevNull,
		"NODETEND_ROOT=/nodetend", "NODETEND_TABLE=state",
	}
	check(tb, f.cmd.Start())
	tb.Cleanup(f.stop)
	return f
}

func (f *function) stop() { controlplane.Stop(f.cmd) }

func (f *function) proxyTo(config *rest.Config) http.Handler {
	server, err := url.Parse(config.Host)
	check(f.tb, err)
	proxy := httputil.NewSingleHostReverseProxy(server)
	trust, err := rest.TLSConfigFor(config)
	check(f.tb, err)
	// Not client-go's shared connection: the API server drops that when any request on it is unauthenticated.
	own := &http.Transport{TLSClientConfig: trust}
	f.tb.Cleanup(own.CloseIdleConnections)
	proxy.Transport = own
	proxy.ErrorLog = log.New(io.Discard, "", 0)
	proxy.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, err error) {
		http.Error(w, "the test's proxy: "+err.Error(), http.StatusBadGateway)
	}
	proxy.ModifyResponse = func(answer *http.Response) error {
		f.calls.Add(1)
		if answer.Request.Method != http.MethodGet && f.writes.Add(1) == f.killAt.Load() {
			defer close(f.killed)
			return f.cmd.Process.Kill()
		}
		return nil
	}
	return proxy
}

func (f *function) runtimeAPI() http.Handler {
	const invocation = "/2018-06-01/runtime/invocation/"
	mux := http.NewServeMux()
	mux.HandleFunc("GET "+invocation+"next", func(w http.ResponseWriter, r *http.Request) {
		select {
		case event := <-f.events:
			w.Header().Set("Lambda-Runtime-Aws-Request-Id", "request")
			w.Header().Set("Lambda-Runtime-Deadline-Ms", strconv.FormatInt(time.Now().Add(timeout).UnixMilli(), 10))
			fmt.Fprintf(w, "%s", event)
		case <-r.Context().Done():
		}
	})
	for ending, to := range map[string]chan []byte{"response": f.answers, "error": f.failures} {
		mux.HandleFunc("POST "+invocation+"request/"+ending, func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body) // a cut answer fails where it is decoded
			to <- body
			w.WriteHeader(http.StatusAccepted)
		})
	}
	return mux
}

func (f *function) send(owner string, step machine.Step, order machine.Order) {
	order.ASG, order.Expires = draintest.ASG, time.Now().Add(time.Hour)
	event, err := json.Marshal(machine.Payload{Group: f.group, Owner: owner, Next: step, Order: order})
	check(f.tb, err)
	f.events <- event
}

// invoke runs a step for an execution or, with no owner, for the command line.
func (f *function) invoke(owner string, step machine.Step, instances []string) machine.Outcome {
	f.tb.Helper()
	return f.carryOut(owner, step, machine.Order{Instances: instances})
}

func (f *function) carryOut(owner string, step machine.Step, order machine.Order) machine.Outcome {
	f.tb.Helper()
	// The state machine retries as often. A node that a controller changes between the function's read and its write needs that.
	const retries = 10
	for try := 0; ; try++ {
		f.send(owner, step, order)
		select {
		case answer := <-f.answers:
			var payload machine.Payload
			check(f.tb, json.Unmarshal(answer, &payload))
			return payload.Outcome
		case answer := <-f.failures:
			var failure struct{ ErrorType string }
			check(f.tb, json.Unmarshal(answer, &failure))
			if failure.ErrorType != handler.Transient || try == retries {
				f.tb.Fatalf("%s failed: %s", step, answer)
			}
		case <-time.After(timeout):
			f.tb.Fatalf("%s timed out", step)
		}
	}
}

// do runs a step that must be accepted.
func (f *function) do(step machine.Step, instances ...string) machine.Outcome {
	f.tb.Helper()
	outcome := f.invoke(execution, step, instances)
	if outcome.Result != machine.Accepted {
		f.tb.Fatalf("%s was %s: %s", step, outcome.Result, outcome.Message)
	}
	return outcome
}

// dieDraining starts a round and kills the process at its nth write.
func (f *function) dieDraining(n int64, instances []string) {
	f.tb.Helper()
	f.killAt.Store(f.writes.Load() + n)
	f.send(execution, machine.Drain, machine.Order{Instances: instances})
	select {
	case <-f.killed:
	case <-time.After(timeout):
		f.tb.Fatalf("the round made fewer than %d writes", n)
	}
}
