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

// A node's pods ask for 6 cores. With 7, the cluster can spare a sixth of its nodes.
const roomy, crowded = "15890m", "7"

// largeCluster is the drain function's binary, and a cluster for it.
type largeCluster struct {
	*apiServer
	f           stack.Function
	binary, aws string
}

// BenchmarkLargeCluster has the drain function inspect and drain some nodes of a cluster with 18,000 real-sized pods.
func BenchmarkLargeCluster(b *testing.B) {
	functions := templateFunctions(b)
	c := largeCluster{apiServer: newAPIServer(b), binary: build(b, "drain", nil)}
	c.f = functions[slices.IndexFunc(functions, func(f stack.Function) bool { return folder(f) == "drain" })]
	checkPodSizes(b, c.apiServer)
	api := httptest.NewTLSServer(c.handler())
	defer api.Close()
	c.aws = draintest.Behind(api, execution).Serve(b)

	for _, nodes := range []int{1, 150} {
		b.Run(fmt.Sprint("nodes=", nodes), func(b *testing.B) { c.drain(b, nodes) })
	}
	b.Run("crowded", func(b *testing.B) {
		order := orderFor(150)
		order.Alternatives = orderFor(clusterNodes).Instances
		c.measure(b, machine.Inspect, order, func() { c.renewNodes(crowded) }, func(outcome machine.Outcome) {
			// Each node that stays takes 5 pods, and each that goes has 26 to move.
			const most = clusterNodes * 5 / (5 + 26)
			canGo := clusterNodes - len(outcome.Inspection.Stuck)
			if outcome.Inspection.NoRoom == "" || canGo > most || canGo < most*9/10 {
				b.Fatalf("%d nodes can go, and the rest can't because %q; expected nearly %d", canGo, outcome.Inspection.NoRoom, most)
			}
			b.ReportMetric(float64(canGo), "nodes-can-go")
		})
	})
}

// orderFor asks whether the pods of the first few nodes have room.
func orderFor(nodes int) machine.Order {
	order := machine.Order{ASG: draintest.ASG, Expires: time.Now().Add(time.Hour), BatchBegan: time.Now(), CheckRoom: true}
	for i := range nodes {
		order.Instances = append(order.Instances, instanceID(i))
	}
	return order
}

func (c largeCluster) drain(b *testing.B, nodes int) {
	order, moving := orderFor(nodes), c.podsToMove(nodes)
	renew := func() { c.renewNodes(roomy) }
	b.Run("inspect", func(b *testing.B) {
		c.measure(b, machine.Inspect, order, renew, func(outcome machine.Outcome) {
			order.Workloads = outcome.Inspection.Workloads
			found, noRoom := podsFound(outcome), outcome.Inspection.NoRoom
			if found != moving || noRoom != "" {
				b.Fatalf("the inspection finds %d pods to move, and says %q; expected room for %d", found, noRoom, moving)
			}
		})
	})
	round := func(name string, prepare func()) {
		b.Run(name, func(b *testing.B) {
			c.measure(b, machine.Drain, order, prepare, func(outcome machine.Outcome) {
				d := outcome.Drainage
				if d.Remaining != moving || d.Evicted == 0 || d.NoRoom != "" {
					b.Fatalf("the round gives %+v; expected it to evict some of %d pods", d, moving)
				}
				b.ReportMetric(float64(d.Evicted), "evictions")
			})
		})
	}
	round("first-round", renew)
	order.CheckRoom = false
	round("later-round", func() {})
}

// measure gives one process the order three times.
func (c largeCluster) measure(b *testing.B, step machine.Step, order machine.Order, prepare func(), check func(machine.Outcome)) {
	p := startProcess(b, c.binary, c.f, c.aws)
	var times []time.Duration
	for b.Loop() {
		for range 3 {
			prepare()
			c.takeTraffic()
			before := p.cpu()
			check(carryOut(p, step, order))
			times = append(times, p.cpu()-before)
		}
	}
	traffic := c.takeTraffic()
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(milliseconds(median(times)), "cpu-ms")
	b.ReportMetric(float64(traffic.requests), "requests")
	b.ReportMetric(float64(traffic.sent)/megabyte, "read-MB")
	b.ReportMetric(float64(traffic.uncompressed)/megabyte, "uncompressed-MB")
	fitsItsTimeout(b, median(times), c.f)
	fitsItsMemory(b, p.peak(), c.f)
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
