//go:build conformance

package kubernetes_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
)

func TestDrain(t *testing.T) {
	plane := startControlPlane(t)
	for _, test := range []struct {
		name, pool string
		run        func(*testing.T, *pool)
	}{
		{"a budget paces it", "paced", testPaced},
		{"a budget blocks it", "blocked", testBlocked},
		{"a pod is under two budgets", "overlap", testOverlap},
		{"a pod has no controller", "bare", testBarePod},
		{"a run is killed", "killed", testKilled},
		{"someone else has cordoned a node", "shared", testOthersCordon},
		{"access is denied", "denied", testDenied},
		{"Pod Security refuses the successors", "security", testPodSecurity},
		{"a webhook refuses its own successor", "webhook", testWebhook},
		{"a Deployment is in mid-rollout", "rollout", testMidRollout},
		{"a quota refuses a StatefulSet's only pod", "quota", testQuota},
		{"a Job's successor is refused", "job", testRefusedJob},
		{"workloads shrink or end in mid-drain", "shrunk", testScaledDown},
		{"a custom resource is scaled down", "custom", testCustomResource},
		{"the manifest is that of 917697a", "manifest", testEarlierManifest},
		{"the workloads were counted by 917697a", "counted", testEarlierCount},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			test.run(t, plane.newPool(t, test.pool))
		})
	}
}

// crowd puts all of the workload "api" on two nodes, and adds two empty ones.
func (p *pool) crowd(replicas int) (chosen []string) {
	chosen = p.addNodes(2, int64(replicas/2+1))
	p.addDaemonSet("agent")
	p.settle()
	p.addDeployment("api", replicas)
	p.settle()
	p.addNodes(2, 30)
	p.replicas["agent"] = len(p.instances)
	p.settle()
	return chosen
}

// refusalOf is the API server's own answer to an eviction from the workload "api".
func (p *pool) refusalOf() string {
	pods, err := p.Core.Pods(p.name).List(p.tb.Context(), metav1.ListOptions{LabelSelector: "app=api"})
	check(p.tb, err)
	err = p.Policy.RESTClient().Post().AbsPath("/api/v1/namespaces", p.name, "pods", pods.Items[0].Name, "eviction").
		Body(&policyv1.Eviction{ObjectMeta: metav1.ObjectMeta{Name: pods.Items[0].Name}}).MaxRetries(0).Do(p.tb.Context()).Error()
	if err == nil {
		p.tb.Fatal("the API server allowed the eviction")
	}
	return err.Error()
}

func testPaced(t *testing.T, p *pool) {
	chosen := p.crowd(8)
	p.addBudget("api", "api", "2")
	p.settle()
	f := p.function(entitled)

	full := group.NodeFacts{Ready: true, Cost: group.LosesData, Moving: group.Resources{MilliCPU: 400, MemoryMiB: 512, Pods: 4}}
	first, second := full, full
	first.Instance, second.Instance = chosen[0], chosen[1]
	found := f.do(machine.Inspect, chosen...).Inspection
	api := group.WorkloadID{Namespace: "paced", Hash: group.ShortHash("Deployment", "api"), Type: group.Deployment}
	same(t, "the workloads", found.Workloads, []group.Workload{{WorkloadID: api, Name: "api", Ready: 8}})
	same(t, "the slowest budget", found.Slowest, group.BudgetTime{Name: "paced/api", Pods: 8, AtOnce: 2, Seconds: found.Slowest.Seconds})
	found.Workloads, found.Slowest = nil, group.BudgetTime{}
	same(t, "the workloads and budgets in the footprint", len(found.Footprint.Keys), 2)
	footprint := group.Footprint{Known: true, Keys: found.Footprint.Keys}
	same(t, "the inspection", found, group.Inspection{Nodes: []group.NodeFacts{first, second}, Footprint: footprint})

	same(t, "the first round's evictions", f.do(machine.Drain, chosen...).Drainage.Evicted, 2)
	early := f.do(machine.Drain, chosen...).Drainage
	same(t, "evictions before the new pods are Ready", early.Evicted, 0)
	same(t, "pods remaining", early.Remaining, 8)
	mentions(t, early.Blockers, "budget paced/api allows no more evictions", "still terminating")
	same(t, "pods serving", serving(p.pods())["api"], 6)

	p.settle()
	same(t, "the later rounds' evictions", p.drain(f, chosen), []int{2, 2, 2})
	same(t, "pods left", p.on(chosen), map[string]int{"agent": 2})
	same(t, "writes: 2 cordons and 8 evictions", f.writes.Load(), 10)
	same(t, "cordons", p.cordons(), map[string]string{chosen[0]: "/nodetend/prod/paced", chosen[1]: "/nodetend/prod/paced"})
}

func testBlocked(t *testing.T, p *pool) {
	chosen := p.crowd(4)
	p.addBudget("strict", "api", "0")
	p.settle()
	testStuck(t, p, chosen, 4, "budget blocked/strict can never allow an eviction: it requires 4 of 4 pods to be healthy")
	mentions(t, []string{p.refusalOf()}, "would violate the pod's disruption budget")
}

func testOverlap(t *testing.T, p *pool) {
	chosen := p.crowd(4)
	p.addBudget("one", "api", "2")
	p.addBudget("two", "api", "2")
	p.settle()
	testStuck(t, p, chosen, 0, "budgets overlap/one, overlap/two overlap")
	mentions(t, []string{p.refusalOf()}, "more than one PodDisruptionBudget")
}

// testStuck checks that an obstacle is named beforehand and by the drain, which then leaves no trace.
func testStuck(t *testing.T, p *pool, chosen []string, asked int64, obstacle string) {
	f := p.function(entitled)
	mentions(t, f.invoke("", machine.Inspect, chosen).Inspection.Obstacles, obstacle, p.name+"/api-")

	round := f.do(machine.Drain, chosen...).Drainage
	same(t, "pods remaining", round.Remaining, 4)
	mentions(t, round.Blockers, obstacle, p.name+"/api-")
	same(t, "writes: 2 cordons, and the evictions that were asked for", f.writes.Load(), 2+asked)

	f.do(machine.Uncordon)
	same(t, "cordons", p.cordons(), map[string]string{})
	same(t, "pods serving", serving(p.pods())["api"], 4)
}

func testBarePod(t *testing.T, p *pool) {
	nodes := p.addNodes(2, 30)
	p.addBarePod("debug", nodes[0])
	p.settle()
	f := p.function(entitled)

	same(t, "why the node is held", f.do(machine.Inspect, nodes[0]).Inspection.Nodes[0].Held, "pod bare/debug has no controller")
	same(t, "the round", f.do(machine.Drain, nodes[0]).Drainage,
		group.Drainage{Remaining: 1, Occupied: nodes[:1], Blockers: []string{"a pod that has no controller is never evicted (pod bare/debug)"}})
	same(t, "the round on the empty node", f.do(machine.Drain, nodes[1]).Drainage, group.Drainage{})
	same(t, "cordons", p.cordons(), map[string]string{nodes[1]: "/nodetend/prod/bare"})
	same(t, "pods serving", serving(p.pods())["debug"], 1)
}

func testKilled(t *testing.T, p *pool) {
	chosen := p.crowd(6)
	p.addBudget("api", "api", "2")
	p.settle()

	p.function(entitled).dieDraining(1, chosen)
	same(t, "cordons after a death between two", p.cordons(), map[string]string{chosen[0]: "/nodetend/prod/killed"})
	sweep := p.function(entitled)
	same(t, "cordons found", sweep.do(machine.Inspect).Inspection.Cordoned, chosen[:1])
	sweep.do(machine.Uncordon)
	same(t, "cordons after the sweep", p.cordons(), map[string]string{})

	p.function(entitled).dieDraining(3, chosen)
	same(t, "pods serving after a death between two evictions", serving(p.pods())["api"], 5)
	retry := p.function(entitled)
	same(t, "the retry's evictions", retry.do(machine.Drain, chosen...).Drainage.Evicted, 1)
	same(t, "pods serving", serving(p.pods())["api"], 4)
	p.settle()
	same(t, "the later rounds' evictions", p.drain(retry, chosen), []int{2, 2})
	same(t, "pods left", p.on(chosen), map[string]int{"agent": 2})
}

func testOthersCordon(t *testing.T, p *pool) {
	chosen := p.crowd(4)
	p.patchNode(chosen[0], `{"spec": {"unschedulable": true}}`)
	f := p.function(entitled)

	same(t, "evictions", p.drain(f, chosen), []int{1, 1, 1, 1})
	same(t, "cordons", p.cordons(), map[string]string{chosen[0]: "", chosen[1]: "/nodetend/prod/shared"})
	f.do(machine.Uncordon)
	same(t, "cordons afterwards", p.cordons(), map[string]string{chosen[0]: ""})
}

func testDenied(t *testing.T, p *pool) {
	chosen := p.crowd(2)
	same(t, "the check under the manifest", p.function(entitled).invoke("", machine.Check, nil), machine.Outcome{Result: machine.Accepted})

	for identity, want := range map[string]struct{ drain, check []string }{
		stranger: {drain: []string{"401", "access entry"}, check: []string{"401", "access entry"}},
		unbound: {
			drain: []string{"403", `cannot list resource "nodes"`, "kubernetes/rbac.yaml"},
			check: []string{"list nodes, patch nodes, list pods, create pods/eviction, list poddisruptionbudgets", "kubernetes/rbac.yaml"},
		},
	} {
		f := p.function(identity)
		drained, checked := f.invoke(execution, machine.Drain, chosen), f.invoke("", machine.Check, nil)
		same(t, identity+"'s results", []machine.Result{drained.Result, checked.Result}, []machine.Result{machine.Refused, machine.Refused})
		mentions(t, []string{drained.Message}, want.drain...)
		mentions(t, []string{checked.Message}, want.check...)
	}
	same(t, "cordons", p.cordons(), map[string]string{})
	same(t, "pods serving", serving(p.pods())["api"], 2)
}

func same[T any](tb testing.TB, what string, got, want T) {
	tb.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		tb.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func mentions(t *testing.T, sentences []string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(strings.Join(sentences, "\n"), phrase) {
			t.Errorf("%q does not mention %q", sentences, phrase)
		}
	}
}
