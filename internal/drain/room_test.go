package drain

import (
	"context"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"

	"github.com/nodetend/nodetend/internal/cloud/kube"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/sim/kubernetes"
)

// These tests use the simulated scheduler. Those in test/conformance/kubernetes use the real one.

type (
	nodes = []kube.Node
	pods  = []kube.Pod
)

func sized(name, node string, cpu int64, changes ...func(*kube.Pod)) kube.Pod {
	p := pod(name, node)
	p.Requests.MilliCPU, p.Ready = cpu, node != ""
	p.Object = &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: name, UID: types.UID(name), Labels: p.Labels},
		Spec: corev1.PodSpec{
			NodeName: node, Containers: []corev1.Container{{Resources: corev1.ResourceRequirements{Requests: quantities(p.Requests)}}},
		},
	}
	for _, change := range changes {
		change(&p)
	}
	p.Object.Spec.Tolerations = p.Placement.Tolerations
	return p
}

func wantsSSD(p *kube.Pod)    { p.Object.Spec.NodeSelector = map[string]string{"disk": "ssd"} }
func stateful(p *kube.Pod)    { p.Controller.Kind = "StatefulSet" }
func placeholder(p *kube.Pod) { p.Placeholder = true }
func claims(p *kube.Pod) {
	claim := corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{}}
	p.Object.Spec.Volumes = []corev1.Volume{{VolumeSource: claim}}
}

func cordon(name, mark string) kube.Node {
	return with(node(name), func(n *kube.Node) {
		n.Cordoned, n.Mark = true, mark
		n.Taints = []corev1.Taint{{Key: corev1.TaintNodeUnschedulable, Effect: corev1.TaintEffectNoSchedule}}
	})
}

// oldManifest allows none of the lists that the scheduler needs.
type oldManifest struct{}

func (oldManifest) Storage(context.Context) ([]runtime.Object, error) { return nil, kube.ErrForbidden }
func (oldManifest) Namespaces(context.Context) ([]runtime.Object, error) {
	return nil, kube.ErrForbidden
}

func inspectRoom(t *testing.T, order machine.Order, nodes nodes, pods pods) group.Inspection {
	t.Helper()
	order.CheckRoom = true
	s := newScope(ours, order)
	s.leaving = []string{"i-ending"}
	inspector := newInspector(s, nodes, with(budgets(), func(b *kube.Budgets) { (*b)["shop"][0].AtOnce = 2 }))
	for _, pod := range pods {
		inspector.add(pod)
	}
	same(t, "the error", inspector.room.start(t.Context(), oldManifest{}, kubernetes.NewTrial, "prod"), nil)
	inspector.checkRoom(func() time.Time { return noon })
	return inspector.inspection()
}

func TestRoom(t *testing.T) {
	b, c, others := node("b"), node("c"), cordon("o", "/nodetend/prod/batch")
	ssd := with(b, func(n *kube.Node) { n.Labels = map[string]string{"disk": "ssd", group.NodegroupLabel: "fast"} })
	api := func(changes ...func(*kube.Pod)) kube.Pod { return sized("api-1", "a", 600, changes...) }
	job := sized("job-1", "o", 600)
	gated := func(p *kube.Pod) { p.Object.Spec.SchedulingGates = []corev1.PodSchedulingGate{{Name: "queue"}} }
	polite := func(p *kube.Pod) { p.Object.Spec.PreemptionPolicy = new(corev1.PreemptNever) }
	const short = "no remaining node has room for pod shop/api-1 (600m of CPU and 200 MiB)"
	const none = "no remaining node has room for pod shop/api-1 (no node is schedulable)"
	for name, test := range map[string]struct {
		nodes nodes
		pods  pods
		want  string
	}{
		"it fits":                       {nodes{b}, pods{api(), sized("web-1", "b", 400)}, ""},
		"only the totals fit":           {nodes{b, c}, pods{api(), sized("web-1", "b", 500), sized("web-2", "c", 500)}, short},
		"the largest goes first":        {nodes{b, c}, pods{sized("a-1", "a", 300), sized("a-2", "a", 300), sized("z-1", "a", 900)}, ""},
		"then the one with no choice":   {nodes{ssd, c}, pods{api(), sized("db-1", "a", 500, wantsSSD)}, ""},
		"no node has the label":         {nodes{b}, pods{api(wantsSSD)}, short},
		"another group would have room": {nodes{ssd}, pods{api(), sized("web-1", "b", 500)}, short + ", but raising fast would make room"},
		"but for its DaemonSet":         {nodes{ssd}, pods{api(), sized("web-1", "b", 500, func(p *kube.Pod) { p.Stays = true })}, short},
		"someone's cordon":              {nodes{cordon("b", "")}, pods{api(tolerates)}, none},
		"our cordon is to be lifted":    {nodes{cordon("b", ours)}, pods{api()}, ""},
		"not Ready":                     {nodes{with(b, func(n *kube.Node) { n.Ready = false })}, pods{api()}, none},
		"the autoscaler is taking it":   {nodes{with(b, func(n *kube.Node) { n.Leaving = true })}, pods{api()}, none},
		"its instance is ending":        {nodes{node("ending")}, pods{api()}, none},
		"an unscheduled pod is first":   {nodes{b}, pods{api(), sized("web-1", "", 500)}, short},
		"or fits nowhere anyway":        {nodes{b}, pods{api(), sized("web-1", "", 500, wantsSSD)}, ""},
		"or is gated":                   {nodes{b}, pods{api(), sized("web-1", "", 500, gated)}, ""},
		"a placeholder needs no room":   {nil, pods{api(placeholder)}, ""},
		"and makes way":                 {nodes{b}, pods{api(), sized("web-1", "b", 500, placeholder)}, ""},
		"but only for who may preempt":  {nodes{b}, pods{api(polite), sized("web-1", "b", 500, placeholder)}, short},
		"another drain is first":        {nodes{b, others}, pods{api(), sized("job-1", "o", 500)}, short},
		"someone's cordon moves none":   {nodes{b, cordon("o", "")}, pods{api(), job}, ""},
		"another drain can't use ours":  {nodes{others}, pods{sized("job-1", "o", 600, wantsSSD)}, ""},
		"another drain needs ours": {
			nodes{others}, pods{job},
			"no remaining node has room for pod shop/job-1 (no node is schedulable), which another group's drain is moving",
		},
		"a terminating pod is replaced": {nil, pods{api(ending)}, ""},
		"a StatefulSet's is not yet":    {nil, pods{api(ending, stateful)}, none},
		"a claim can't be read": {
			nodes{b}, pods{api(claims)},
			"pod shop/api-1 keeps its node: the drain function may not read where its volumes are, so run nodetend connect prod again",
		},
		"which matters only if it moves": {nodes{b}, pods{api(), sized("db-1", "b", 100, claims)}, ""},
	} {
		got := inspectRoom(t, machine.Order{Instances: []string{"i-a"}}, append(test.nodes, cordon("a", ours)), test.pods)
		same(t, name, got.NoRoom, test.want)
	}
}

func TestAtZeroOnlyBudgetsKeepNodes(t *testing.T) {
	api := pods{sized("api-1", "a", 100, wantsSSD), sized("api-2", "a", 100, wantsSSD), sized("api-3", "a", 100, wantsSSD)}
	web := sized("web-1", "a", 100)
	hybrid := kube.Node{Name: "mi-1", Ready: true, Allocatable: whole}
	fargate := with(hybrid, func(n *kube.Node) { n.Labels = map[string]string{"eks.amazonaws.com/compute-type": "fargate"} })
	for name, test := range map[string]struct {
		others    nodes
		pods      pods
		lastNodes bool
		stuck     []string
		followed  int
	}{
		"within the budget":               {nodes{node("b")}, pods{api[0], api[1], web}, false, nil, 1},
		"past it":                         {nodes{node("b")}, api, false, []string{"i-a"}, 0},
		"a schedule, with another node":   {nodes{node("b")}, api, true, []string{"i-a"}, 0},
		"a schedule, with a hybrid node":  {nodes{hybrid}, api, true, []string{"i-a"}, 0},
		"a schedule, with only Fargate":   {nodes{fargate}, api, true, nil, 0},
		"an edit takes the last nodes":    {nil, api, false, []string{"i-a"}, 0},
		"a schedule takes the last nodes": {nil, append(api, web), true, nil, 0},
	} {
		order := machine.Order{Instances: []string{"i-a"}, MayStrand: true, LastNodes: test.lastNodes}
		got := inspectRoom(t, order, append(test.others, node("a")), test.pods)
		same(t, name, got.Stuck, test.stuck)
		same(t, name+": the workloads to wait for", len(got.Workloads), test.followed)
	}
}

func TestEvictionsFollowThePlacement(t *testing.T) {
	large, little := sized("large-1", "a", 800), sized("little-1", "a", 300)
	busy := sized("web-1", "c", 600)
	for name, test := range map[string]struct {
		pods      pods
		mayStrand bool
		want      []string
		tight     bool
	}{
		"plenty of room":        {pods{sized("little-1", "a", 100), sized("large-1", "a", 200)}, false, []string{"large-1", "little-1"}, false},
		"only just room":        {pods{little, large, busy}, false, []string{"large-1"}, true},
		"it is still ending":    {pods{little, sized("large-1", "a", 800, ending, stateful), busy}, false, nil, true},
		"it is unscheduled":     {pods{little, sized("large-2", "", 800), busy}, false, nil, true},
		"it has its node":       {pods{little, sized("large-2", "b", 800), busy}, false, []string{"little-1"}, true},
		"no room, so it's last": {pods{sized("huge-1", "a", 2000), sized("little-1", "a", 100)}, true, []string{"little-1"}, false},
		"after any other":       {pods{sized("huge-1", "a", 2000), sized("any-1", "a", 100, tolerates)}, true, []string{"any-1"}, false},
		"and then not paced":    {pods{sized("huge-1", "a", 2000), sized("huge-2", "a", 2000)}, true, []string{"huge-1", "huge-2"}, false},
	} {
		order := machine.Order{
			Instances: []string{"i-a"}, CheckRoom: true, MayStrand: test.mayStrand, Workloads: []group.Workload{before("large", 1)},
		}
		round := newRound(newScope(ours, order), nodes{cordon("a", ours), node("b"), node("c")}, nil, noon)
		for _, pod := range test.pods {
			round.addAny(pod)
		}
		same(t, "the error", round.room.start(t.Context(), oldManifest{}, kubernetes.NewTrial, "prod"), nil)
		round.checkRoom()
		var asked []string
		got, _ := round.run(func(pod kube.PodID) (kube.Eviction, error) {
			asked = append(asked, pod.Name)
			return kube.Eviction{}, nil
		})
		same(t, name, asked, test.want)
		same(t, name+": tight", got.Tight, test.tight)
	}
}

// Otherwise the two would send the removal back and forth until its time ran out.
func TestADrainFindsRoomWhereTheInspectionDid(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for cluster := range 3000 {
		all := nodes{node("a")}
		for _, name := range []string{"b", "c", "d", "e"} {
			all = append(all, with(node(name), func(n *kube.Node) { n.Labels = map[string]string{"rack": fmt.Sprint(random.IntN(3))} }))
		}
		r := newRoom(newScope(ours, machine.Order{Instances: []string{"i-a"}, CheckRoom: true}), all, nil)
		for i := range 7 {
			p := sized(fmt.Sprintf("app%d-1", i), "a", 200+100*random.Int64N(7))
			if random.IntN(2) == 0 {
				p.Object.Spec.NodeSelector = all[1+random.IntN(4)].Labels
			}
			r.add(p)
		}
		same(t, "the error", r.start(t.Context(), oldManifest{}, kubernetes.NewTrial, "prod"), nil)
		if r.arrange([]string{"i-a"}, false).blocker == nil && r.arrange([]string{"i-a"}, true).blocker != nil {
			t.Fatalf("in cluster %d only the inspection finds room", cluster)
		}
	}
}

func TestAUsedUpBudgetMakesANodeCostly(t *testing.T) {
	same(t, "with none to give", costOf(pod("api-1", "a"), []*kube.Budget{{}}), group.Waits)
	same(t, "with one", costOf(pod("api-1", "a"), []*kube.Budget{{Allowed: 1}}), group.Harmless)
}
