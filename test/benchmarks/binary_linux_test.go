package benchmarks

import (
	"fmt"
	"net/http/httptest"
	"os"
	"runtime"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/sim/world"
)

// firstEvents has an event for each function but drain, which it answers after calling AWS.
var firstEvents = map[string]string{
	"dispatch": `{"source": "aws.ssm", "detail": {"name": "/nodetend/cluster-000/group-0/min"}}`,
	"sweep":    `{"source": "nodetend", "detail-type": "Sweep"}`,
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
	s := idleFleet(1)
	s.Start.Time = time.Now().UTC().Truncate(time.Second)
	w := start(b, s, world.Options{})
	aws := httptest.NewServer(w.Network.Handler(&sync.Mutex{}))
	defer aws.Close()
	for _, f := range w.Stack.Functions {
		name := folder(f)
		if name == "drain" { // it links the Kubernetes client, and has no target
			continue
		}
		b.Run(name, func(b *testing.B) {
			binary := buildAsDeployed(b, name, runtime.GOARCH)
			var starts []time.Duration
			for b.Loop() {
				for range 21 {
					p := startProcess(b, binary, f, aws.URL)
					p.invoke([]byte(firstEvents[name]))
					starts = append(starts, time.Since(p.began))
					p.stop()
				}
			}
			below(b, milliseconds(median(starts)), 50, "first-answer-ms")
			deployed, err := os.Stat(buildAsDeployed(b, name, "arm64"))
			must(b, err)
			below(b, float64(deployed.Size())/megabyte, 17, "arm64-MB")
		})
	}
}

// buildAsDeployed compiles a function as the Makefile does.
func buildAsDeployed(b *testing.B, name, arch string) string {
	b.Helper()
	return build(b, name, []string{"GOARCH=" + arch, "CGO_ENABLED=0"}, "-trimpath")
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
