package world

import (
	"bytes"
	"strings"
	"testing"
	"time"

	"github.com/nodetend/nodetend"
	"github.com/nodetend/nodetend/internal/sim/autoscaling"
	"github.com/nodetend/nodetend/internal/sim/eks"
	"github.com/nodetend/nodetend/internal/sim/kubernetes"
	"github.com/nodetend/nodetend/internal/sim/report"
	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/internal/sim/wire"
)

const sixNodes = `
run: 2h
groups: {prod/web: {size: 1/6/10}}
workloads: {api: {group: prod/web, replicas: 12, budget: 1}}
parameters: {/nodetend/prod/web/drain: "on"}
`

func TestOnlyAnUpdateKeepsToBudgets(t *testing.T) {
	for step, want := range map[string]report.Workload{
		"resize: {group: prod/web, desired: 3}": {Ready: 12, LowestReady: 6},
		"update: {group: prod/web}":             {Ready: 12, LowestReady: 11},
		"delete-group: prod/web":                {Ready: 0, LowestReady: 0},
	} {
		// The update is kept from its scale-down, which is a scale-in like any other.
		s := parse(t, sixNodes+"eks: {scale-down-step: 1d}\nsteps: [{at: 1m, "+step+"}]")
		got := pass(t, s, without).Workloads["api"]
		simtest.Equal(t, step, report.Workload{Ready: got.Ready, LowestReady: got.LowestReady}, want)
		if got.FirstLossAt == nil || time.Duration(*got.FirstLossAt) < time.Minute {
			t.Errorf("%s: the first loss is at %v; want one after the step", step, got.FirstLossAt)
		}
	}
}

func TestABlockingBudgetFailsAnUpdate(t *testing.T) {
	steps := `steps: [{at: 0s, budget: {workload: api, max-unavailable: 0}}, {at: 1m, update: {group: prod/web}}]`
	r := pass(t, parse(t, sixNodes+steps), without)
	g := r.Groups["prod/web"]
	u := g.Updates[0]
	if u.Status != "Failed" || time.Duration(*u.EndedAt-u.StartedAt) < 15*time.Minute || u.PodsMovedAt != nil || g.Cordoned != 0 {
		t.Errorf("the group ends as %+v", g)
	}
}

func TestEachInvariantOfRemovalsCanFail(t *testing.T) {
	us := wire.Caller{Function: "nodetend"}
	for want, misdeed := range map[string]func(*World, *group) error{
		"broke the budget of api": func(_ *World, g *group) error {
			return g.asg().SetDesiredCapacity(autoscaling.Actor{Party: autoscaling.Client, Caller: us}, 3)
		},
		"with 12 evictable pods": func(_ *World, g *group) error {
			g.current().DeletedBy = us
			g.current().Delete()
			return nil
		},
		"1 nodes are still cordoned": func(_ *World, g *group) error {
			g.oldest(g.half, 1)[0].Cordon(kubernetes.Client)
			return nil
		},
		"someone else's cordon": func(w *World, g *group) error {
			w.calledCluster(&kubernetes.Request{Node: g.oldest(g.half, 1)[0], Uncordoned: true, WasCordonedBy: kubernetes.Someone})
			return nil
		},
		"the twin web-2 is orphaned": func(w *World, g *group) error {
			s := w.spec(g, g.half, w.scenario.Groups[0].Value)
			s.Name, s.By, s.Tags["nodetend:replaces"] = "web-2", us, "web"
			_, err := w.EKS.Create(s)
			return err
		},
		"lost its user data": func(_ *World, g *group) error {
			g.template = &eks.LaunchTemplate{Versions: []eks.TemplateVersion{{UserData: "YQ=="}, {}}}
			g.judgeVersion(&g.removals)
			return nil
		},
	} {
		w, err := New(parse(t, sixNodes), without)
		simtest.Must(t, err)
		simtest.Must(t, w.RunUntil(0))
		simtest.Must(t, misdeed(w, w.fleet.groups[0]))
		simtest.Must(t, w.RunUntil(time.Hour))
		if failures := w.Report().Failures; !strings.Contains(strings.Join(failures, "\n"), want) {
			t.Errorf("failures are %q; want one with %q", failures, want)
		}
		w.Close()
	}
}

func TestBreakingTheRBACManifestFailsAScenario(t *testing.T) {
	t.Parallel()
	manifest := bytes.Replace(nodetend.RBAC, []byte("pods/eviction"), []byte("pods/exec"), 1)
	r := run(t, example(t, "drain/scale-in-keeps-the-budget.yaml"), Options{RBAC: manifest})
	if failures := strings.Join(r.Failures, "\n"); !strings.Contains(failures, "kubernetes:create pods/eviction") {
		t.Errorf("failures are %q; want a denied eviction", failures)
	}
}

func TestAScaleInDropsPodsFromTheirLoadBalancer(t *testing.T) {
	r := run(t, parse(t, `
run: 10m
groups: {prod/web: {size: 1/4/10}}
workloads: {api: {group: prod/web, replicas: 8, load-balancer: 30s}}
steps: [{at: 1m, resize: {group: prod/web, desired: 3}}]
expect: {prod/web: {dropped: {api: 0}}}
`), without)
	const want = "prod/web: pods of api that went while in their load balancer are 2; expected 0"
	simtest.Equal(t, "the failures", strings.Join(r.Failures, "\n"), want)
}
