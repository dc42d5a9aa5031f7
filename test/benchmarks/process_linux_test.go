package benchmarks

import (
	"bytes"
	"cmp"
	"encoding/pem"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/prometheus/procfs"
	"golang.org/x/sys/unix"

	"github.com/nodetend/nodetend/internal/sim/stack"
)

// This file runs a function's binary in a process of its own, and asks the kernel what it has used.

const (
	megabyte = 1e6
	mebibyte = 1 << 20

	// wholeCore is the MemorySize at which Lambda gives a function one core. Below that, its share is in proportion.
	// https://docs.aws.amazon.com/lambda/latest/dg/configuration-memory.html
	wholeCore = 1769

	// patience is how long a process may stay silent before it is taken to have died.
	patience = 2 * time.Minute
)

// onLambda is how long some CPU time takes at a function's share of a core.
func onLambda(cpu time.Duration, f stack.Function) time.Duration {
	return cpu * wholeCore / time.Duration(min(f.MemoryMB, wholeCore))
}

// fitsItsTimeout reports how long some CPU time takes on Lambda, and fails unless that leaves half of the timeout for the network.
func fitsItsTimeout(b *testing.B, cpu time.Duration, f stack.Function) {
	b.Helper()
	below(b, onLambda(cpu, f).Seconds(), f.Timeout.Seconds()/2, "s-on-lambda")
}

// fitsItsMemory reports a peak, and fails unless it leaves a quarter of the function's memory spare.
func fitsItsMemory(b *testing.B, peakBytes uint64, f stack.Function) {
	b.Helper()
	below(b, float64(peakBytes)/mebibyte, 0.75*float64(f.MemoryMB), "peak-MiB")
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

func median[T cmp.Ordered](values []T) T { return slices.Sorted(slices.Values(values))[len(values)/2] }

func must(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

// folder is the function's, in functions/.
func folder(f stack.Function) string {
	return strings.ToLower(strings.TrimSuffix(f.LogicalID, "Function"))
}

func build(b *testing.B, name string, env []string, flags ...string) string {
	b.Helper()
	binary := filepath.Join(b.TempDir(), "bootstrap")
	common := []string{"build", "-tags", "lambda.norpc", "-buildvcs=false", "-ldflags", "-s -w", "-o", binary}
	cmd := exec.CommandContext(b.Context(), "go", slices.Concat(common, flags)...)
	cmd.Dir, cmd.Env = "../../functions/"+name, append(os.Environ(), env...)
	if out, err := cmd.CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	return binary
}

func certificateOf(server *httptest.Server) []byte {
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
}

// process is a function's binary, to which it plays Lambda's Runtime API.
type process struct {
	b       *testing.B
	cmd     *exec.Cmd
	timeout time.Duration
	began   time.Time
	events  chan event
	answers chan answer
	stop    func()
}

type event struct {
	payload  []byte
	deadline time.Time
}

type answer struct {
	body   []byte
	failed bool
}

// startProcess gives the process no environment but the function's and this, so it can find no real account.
func startProcess(b *testing.B, binary string, f stack.Function, endpoint string, env ...string) *process {
	b.Helper()
	p := &process{
		b: b, cmd: exec.CommandContext(b.Context(), binary), timeout: f.Timeout, events: make(chan event, 1), answers: make(chan answer, 1),
	}
	lambda := httptest.NewServer(p.runtimeAPI())
	p.cmd.Env = slices.Concat(env, []string{
		"AWS_LAMBDA_RUNTIME_API=" + lambda.Listener.Addr().String(), "AWS_ENDPOINT_URL=" + endpoint,
		"AWS_ACCESS_KEY_ID=test", "AWS_SECRET_ACCESS_KEY=test", "AWS_EC2_METADATA_DISABLED=true",
		"AWS_CONFIG_FILE=" + os.DevNull, "AWS_SHARED_CREDENTIALS_FILE=" + os.DevNull,
		"GOMAXPROCS=2", // Idle threads use CPU time, which would otherwise grow with the machine's cores.
	})
	for key, value := range f.Environment {
		p.cmd.Env = append(p.cmd.Env, key+"="+value)
	}
	var log bytes.Buffer
	p.cmd.Stderr, p.began = &log, time.Now()
	must(b, p.cmd.Start())
	p.stop = sync.OnceFunc(func() {
		_, _ = p.cmd.Process.Kill(), p.cmd.Wait() // It never ends by itself.
		lambda.Close()
		if b.Failed() && log.Len() > 0 {
			b.Log(log.String())
		}
	})
	b.Cleanup(p.stop)
	return p
}

func (p *process) runtimeAPI() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /2018-06-01/runtime/invocation/next", func(w http.ResponseWriter, r *http.Request) {
		select {
		case e := <-p.events:
			w.Header().Set("Lambda-Runtime-Aws-Request-Id", "benchmark")
			w.Header().Set("Lambda-Runtime-Deadline-Ms", strconv.FormatInt(e.deadline.UnixMilli(), 10))
			_, _ = w.Write(e.payload) // A process that has gone is missed where its answer is awaited.
		case <-r.Context().Done():
		}
	})
	mux.HandleFunc("POST /", func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		p.answers <- answer{body, err != nil || !strings.HasSuffix(r.URL.Path, "/response")}
		w.WriteHeader(http.StatusAccepted)
	})
	return mux
}

// invoke gives the process an event that it must answer.
func (p *process) invoke(payload []byte) []byte {
	p.b.Helper()
	p.events <- event{payload, time.Now().Add(p.timeout)}
	var got answer
	select {
	case got = <-p.answers:
	case <-time.After(patience):
		p.b.Fatal("the function does not answer")
	}
	if got.failed {
		p.b.Fatalf("the function fails: %s", got.body)
	}
	return got.body
}

// cpu is the user and system time of all the process's threads so far. /proc would round it to 10 ms.
func (p *process) cpu() time.Duration {
	p.b.Helper()
	clock := int32(^p.cmd.Process.Pid<<3 | 2) // This is the id that clock_getcpuclockid(3) gives on Linux.
	var used unix.Timespec
	must(p.b, unix.ClockGettime(clock, &used))
	return time.Duration(used.Nano())
}

// peak is the most bytes that the live process has had resident. The figure that comes with its
// exit status would include the memory of the parent that it was forked from.
func (p *process) peak() uint64 {
	p.b.Helper()
	process, err := procfs.NewProc(p.cmd.Process.Pid)
	must(p.b, err)
	status, err := process.NewStatus()
	must(p.b, err)
	return status.VmHWM
}
