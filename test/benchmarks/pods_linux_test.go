package benchmarks

import (
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"slices"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/drain/draintest"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/sim/stack"
)

const execution = "execution-1"

// BenchmarkLargeCluster has the drain function inspect and drain some nodes of a cluster with 10,000 real-sized pods.
func BenchmarkLargeCluster(b *testing.B) {
	functions := templateFunctions(b)
	f := functions[slices.IndexFunc(functions, func(f stack.Function) bool { return folder(f) == "drain" })]
	binary, cluster := build(b, "drain", nil), newAPIServer(b)
	checkPodSizes(b, cluster)
	api := httptest.NewTLSServer(cluster.handler())
	defer api.Close()
	aws := draintest.Behind(api, execution).Serve(b)

	for _, nodes := range []int{1, 100} {
		order := machine.Order{ASG: draintest.ASG, Expires: time.Now().Add(time.Hour), BatchBegan: time.Now(), CheckRoom: true}
		for i := range nodes {
			order.Instances = append(order.Instances, instanceID(i))
		}
		// measure gives one process the order three times.
		measure := func(name string, step machine.Step, prepare func(), check func(*testing.B, machine.Outcome)) {
			b.Run(fmt.Sprintf("nodes=%d/%s", nodes, name), func(b *testing.B) {
				p := startProcess(b, binary, f, aws)
				var times []time.Duration
				for b.Loop() {
					for range 3 {
						prepare()
						cluster.takeTraffic()
						before := p.cpu()
						check(b, carryOut(p, step, order))
						times = append(times, p.cpu()-before)
					}
				}
				traffic := cluster.takeTraffic()
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(milliseconds(median(times)), "cpu-ms")
				b.ReportMetric(float64(traffic.requests), "requests")
				b.ReportMetric(float64(traffic.sent)/megabyte, "read-MB")
				b.ReportMetric(float64(traffic.uncompressed)/megabyte, "uncompressed-MB")
				fitsItsTimeout(b, median(times), f)
				fitsItsMemory(b, p.peak(), f)
			})
		}
		moving := cluster.podsToMove(nodes)
		evicts := func(b *testing.B, outcome machine.Outcome) {
			if d := outcome.Drainage; d.Remaining != moving || d.Evicted == 0 || d.NoRoom != "" {
				b.Fatalf("the round gives %+v; expected it to evict some of %d pods", d, moving)
			}
			b.ReportMetric(float64(outcome.Drainage.Evicted), "evictions")
		}

		measure("inspect", machine.Inspect, cluster.renewNodes, func(b *testing.B, outcome machine.Outcome) {
			order.Workloads = outcome.Inspection.Workloads
			if found := podsFound(outcome); found != moving {
				b.Fatalf("the inspection finds %d pods to move; expected %d", found, moving)
			}
		})
		measure("first-round", machine.Drain, cluster.renewNodes, evicts)
		order.CheckRoom = false
		measure("later-round", machine.Drain, func() {}, evicts)
	}
}

// podsToMove counts the pods that a drain of the first few nodes must evict.
func (s *apiServer) podsToMove(nodes int) (moving int) {
	for _, pod := range s.pods {
		for i := range nodes {
			if pod.Spec.NodeName == nodeName(i) && pod.OwnerReferences[0].Kind != "DaemonSet" {
				moving++
			}
		}
	}
	return moving
}

// podsFound counts the pods that an inspection says would move.
func podsFound(outcome machine.Outcome) (found int) {
	for _, node := range outcome.Inspection.Nodes {
		found += int(node.Moving.Pods)
	}
	return found
}

func checkPodSizes(b *testing.B, cluster *apiServer) {
	b.Helper()
	for i := 0; i < len(cluster.pods); i += replicas {
		text, err := json.Marshal(cluster.pods[i])
		must(b, err)
		if len(text) < 8000 || len(text) > 15_000 {
			b.Fatalf("the pod %s has %d bytes of JSON; expected 8 to 15 KB", cluster.pods[i].Name, len(text))
		}
	}
}

func carryOut(p *process, step machine.Step, order machine.Order) machine.Outcome {
	p.b.Helper()
	payload := machine.Payload{Group: group.Ref{Cluster: "prod", Name: "web"}, Owner: execution, Next: step, Order: order}
	text, err := json.Marshal(payload)
	must(p.b, err)
	must(p.b, json.Unmarshal(p.invoke(text), &payload))
	if payload.Outcome.Result != machine.Accepted {
		p.b.Fatalf("%s was %s: %s", step, payload.Outcome.Result, payload.Outcome.Message)
	}
	return payload.Outcome
}
