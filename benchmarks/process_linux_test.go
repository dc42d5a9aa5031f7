package benchmarks

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/prometheus/procfs"

	"github.com/nodetend/nodetend/internal/sim/stack"
	"github.com/nodetend/nodetend/internal/sim/wire"
	"github.com/nodetend/nodetend/internal/sim/world"
)

// This file measures the real binaries, each in a process of its own, against a world served on loopback.

const megabyte = 1e6

// firstEvents has an event for each function but drain, which it answers after calling AWS.
var firstEvents = map[string]string{
	"dispatch": `{}`,
	"releases": `{}`,
	"plan":     order("Plan"),
	"report":   order("Report"),
	"reshape":  order("Create twin"),
	"scale":    order("Scale"),
	"shrink":   order("Shrink"),
	"update":   order("Update"),
}

func order(step string) string {
	return fmt.Sprintf(`{"group": "cluster-000/group-0", "owner": "benchmark", "next": %q}`, step)
}

func BenchmarkBinary(b *testing.B) {
	directories, err := os.ReadDir("../functions")
	if err != nil {
		b.Fatal(err)
	}
	account := serve(b, 1)
	for _, directory := range directories {
		name := directory.Name()
		if name == "drain" { // it links the Kubernetes client, and has no target
			continue
		}
		b.Run(name, func(b *testing.B) {
			binary := build(b, name, runtime.GOARCH)
			var starts []time.Duration
			for b.Loop() {
				for range 21 {
					starts = append(starts, account.invoke(b, name, binary, 1).firstAnswer)
				}
			}
			slices.Sort(starts)
			below(b, starts[len(starts)/2].Seconds()*1000, 50, "first-answer-ms")
			deployed, err := os.Stat(build(b, name, "arm64"))
			if err != nil {
				b.Fatal(err)
			}
			below(b, float64(deployed.Size())/megabyte, 16, "arm64-MB")
		})
	}
}

// BenchmarkSweepMemory takes the peak resident memory of dispatch over five sweeps, as a warm function would make them.
func BenchmarkSweepMemory(b *testing.B) {
	binary := build(b, "dispatch", runtime.GOARCH)
	for _, groups := range []int{80, 800} {
		b.Run(fmt.Sprintf("groups=%d", groups), func(b *testing.B) {
			account := serve(b, groups)
			for b.Loop() {
				run := account.invoke(b, "dispatch", binary, 5)
				var s sweep
				if err := json.Unmarshal(run.lastAnswer, &s.Summary); err != nil || !s.reached(groups) || s.Started > 0 {
					b.Fatalf("dispatch answers %s; expected an idle sweep of every group", run.lastAnswer)
				}
				below(b, float64(run.peakBytes)/megabyte, 128, "peak-MB")
				b.ReportMetric(run.cpu.Seconds()/5, "cpu-s/sweep")
			}
		})
	}
}

// BenchmarkIdleDay measures the simulator itself. It counts CPU time, which other work on the machine disturbs less.
func BenchmarkIdleDay(b *testing.B) {
	before := ownCPU(b)
	for b.Loop() {
		runUntil(b, start(b, idleFleet(1), world.Options{}), 24*time.Hour)
	}
	below(b, (ownCPU(b)-before).Seconds()/float64(b.N), 1, "cpu-s/day")
}

func ownCPU(b *testing.B) time.Duration {
	b.Helper()
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// build compiles a function as the Makefile does.
func build(b *testing.B, name, arch string) string {
	b.Helper()
	binary := filepath.Join(b.TempDir(), "bootstrap")
	cmd := exec.CommandContext(b.Context(), "go", "build", "-tags", "lambda.norpc", "-trimpath", "-buildvcs=false", "-ldflags", "-s -w", "-o", binary, "../functions/"+name)
	cmd.Env = append(os.Environ(), "GOARCH="+arch, "CGO_ENABLED=0")
	if out, err := cmd.CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	return binary
}

// account is an idle world that stands still at the present time.
type account struct {
	url       string
	functions []stack.Function
}

func serve(b *testing.B, groups int) account {
	b.Helper()
	s := idleFleet(groups)
	s.Start.Time = time.Now().UTC().Truncate(time.Second)
	w := start(b, s, world.Options{})
	server := httptest.NewServer(w.Network.Handler(&sync.Mutex{}))
	b.Cleanup(server.Close)
	return account{server.URL, w.Stack.Functions}
}

type processRun struct {
	firstAnswer time.Duration // from the start of the process
	lastAnswer  []byte
	peakBytes   int
	cpu         time.Duration
}

// invoke starts a function, and plays Lambda's Runtime API to it until it has answered its event so many times.
func (a account) invoke(b *testing.B, name, binary string, times int) (run processRun) {
	b.Helper()
	events, answers := make(chan string, times), make(chan answer, times+1)
	for range times {
		events <- firstEvents[name]
	}
	lambda := httptest.NewServer(runtimeAPI(events, answers))
	defer lambda.Close()

	var log bytes.Buffer
	cmd := exec.CommandContext(b.Context(), binary)
	cmd.Env, cmd.Stderr = a.environment(name, lambda.Listener.Addr().String()), &log
	began := time.Now()
	if err := cmd.Start(); err != nil {
		b.Fatal(err)
	}
	defer func() {
		_, _ = cmd.Process.Kill(), cmd.Wait() // it never ends by itself
		run.cpu = cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
		if b.Failed() {
			b.Log(log.String())
		}
	}()
	for i := range times {
		select {
		case got := <-answers:
			if run.lastAnswer = got.body; got.failed {
				b.Fatalf("%s fails: %s", name, got.body)
			}
			if i == 0 {
				run.firstAnswer = time.Since(began)
			}
		case <-time.After(sweepTimeout):
			b.Fatalf("%s does not answer", name)
		}
	}
	run.peakBytes = peakResident(b, cmd.Process.Pid)
	return run
}

// environment is all that the process gets, so it can find no real account.
func (a account) environment(name, runtimeAddress string) []string {
	env := []string{
		"AWS_LAMBDA_RUNTIME_API=" + runtimeAddress, "AWS_ENDPOINT_URL=" + a.url, "AWS_REGION=" + wire.Region,
		"AWS_ACCESS_KEY_ID=test", "AWS_SECRET_ACCESS_KEY=test", "AWS_EC2_METADATA_DISABLED=true",
		"AWS_CONFIG_FILE=" + os.DevNull, "AWS_SHARED_CREDENTIALS_FILE=" + os.DevNull,
	}
	for _, f := range a.functions {
		if strings.EqualFold(f.LogicalID, name+"Function") {
			for key, value := range f.Environment {
				env = append(env, key+"="+value)
			}
		}
	}
	return env
}

type answer struct {
	body   []byte
	failed bool
}

func runtimeAPI(events <-chan string, answers chan<- answer) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /2018-06-01/runtime/invocation/next", func(w http.ResponseWriter, r *http.Request) {
		select {
		case event := <-events:
			w.Header().Set("Lambda-Runtime-Aws-Request-Id", "benchmark")
			w.Header().Set("Lambda-Runtime-Deadline-Ms", strconv.FormatInt(time.Now().Add(sweepTimeout).UnixMilli(), 10))
			fmt.Fprint(w, event)
		case <-r.Context().Done():
		}
	})
	mux.HandleFunc("POST /", func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		answers <- answer{body, err != nil || !strings.HasSuffix(r.URL.Path, "/response")}
		w.WriteHeader(http.StatusAccepted)
	})
	return mux
}

// peakResident asks the kernel about the live process. The figure that comes with its
// exit status would include the memory of the parent that it was forked from.
func peakResident(b *testing.B, pid int) int {
	b.Helper()
	process, err := procfs.NewProc(pid)
	if err != nil {
		b.Fatal(err)
	}
	status, err := process.NewStatus()
	if err != nil {
		b.Fatal(err)
	}
	return int(status.VmHWM)
}
