//go:build conformance && unix

package kubernetes_test

import (
	"fmt"
	"runtime"
	"syscall"
	"testing"

	"github.com/prometheus/procfs"

	"github.com/nodetend/nodetend/internal/model/machine"
)

// BenchmarkDrain inspects a group and drains a quarter of its nodes, each of which has
// 30 pods to move and a DaemonSet's. A Deployment has 120 replicas and a budget.
// The time that it reports is mostly the control plane's.
func BenchmarkDrain(b *testing.B) {
	const podsPerNode, replicas, smallestLambdaMiB = 30, 120, 128
	for _, c := range []struct {
		nodes  int
		budget string
	}{{40, "10%"}, {160, "10%"}, {40, "1"}, {160, "1"}} {
		nodes := c.nodes
		b.Run(fmt.Sprintf("%d-of-%d-nodes/budget=%s", nodes/4, nodes, c.budget), func(b *testing.B) {
			for b.Loop() {
				b.StopTimer()
				p := startControlPlane(b).newPool(b, "bench")
				p.addNodes(nodes, podsPerNode+1) // no more room, so that all are equally full
				p.addDaemonSet("agent")
				p.settle()
				for i := range nodes * podsPerNode / replicas {
					name := fmt.Sprint("app", i)
					p.addDeployment(name, replicas)
					p.addBudget(name, name, c.budget)
				}
				p.settle()
				for _, node := range p.instances {
					p.patchNode(node, `{"status": {"allocatable": {"pods": "58"}}}`, "status")
				}
				f, chosen := p.function(entitled), p.instances[:nodes/4]
				b.StartTimer()

				same(b, "nodes inspected", len(f.do(machine.Inspect, p.instances...).Inspection.Nodes), nodes)
				rounds, drained := p.drain(f, chosen), 0
				for _, evicted := range rounds {
					drained += evicted
				}

				same(b, "pods drained", drained, len(chosen)*podsPerNode)
				same(b, "pods left", p.on(chosen), map[string]int{"agent": len(chosen)})
				peak := f.peakMiB()
				if peak >= smallestLambdaMiB {
					b.Errorf("the function used %.0f MiB, and should fit in %d", peak, smallestLambdaMiB)
				}
				b.ReportMetric(peak, "peak-RSS-MiB")
				b.ReportMetric(float64(drained), "pods")
				b.ReportMetric(float64(len(rounds)+1), "rounds")
				b.ReportMetric(float64(f.calls.Load()), "calls")
				b.ReportMetric(float64(f.calls.Load())/float64(drained), "calls/pod")
				b.ReportMetric((f.cmd.ProcessState.UserTime() + f.cmd.ProcessState.SystemTime()).Seconds(), "function-CPU-s")
			}
		})
	}
}

// peakMiB ends the process, and gives the most memory that it ever had resident.
func (f *function) peakMiB() float64 {
	if runtime.GOOS == "darwin" {
		f.stop()
		return float64(f.cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / (1 << 20)
	}
	// Linux's ru_maxrss starts from the peak of the parent, which is this benchmark.
	process, err := procfs.NewProc(f.cmd.Process.Pid)
	check(f.tb, err)
	status, err := process.NewStatus()
	check(f.tb, err)
	f.stop()
	return float64(status.VmHWM) / (1 << 20)
}
