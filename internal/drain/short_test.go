package drain

import (
	"slices"
	"testing"

	"github.com/nodetend/nodetend/internal/cloud/kube"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
)

func wanting(n int, app string) kube.Owner {
	return kube.Owner{Controller: deployment(app).Controller, Namespace: "shop", Workload: deployment(app), Wanted: n}
}

func TestAWorkloadIsShortOnlyIfItsPodsDoNotExist(t *testing.T) {
	const says = "Deployment shop/web has 1 of its 2 pods, and has created no more; its events may say why"
	for name, test := range map[string]struct {
		others, since []kube.Pod
		err           error
		want          []string
	}{
		"whole":              {others: replicas(1, "web", "k")},
		"one is not Ready":   {others: replicas(1, "web", "k", unready)},
		"one is Pending":     {others: replicas(1, "web", "", unready)},
		"one is missing":     {want: []string{says}},
		"one is terminating": {others: replicas(1, "web", "k", ending), want: []string{says}},
		"just scaled up":     {since: replicas(1, "web", "", unready)},
		"not to be read":     {err: kube.ErrForbidden},
	} {
		// The workload db is short too, but has no pod on the node.
		pods := slices.Concat(replicas(1, "web", "a"), replicas(1, "api", "a"), replicas(1, "db", "k"), test.others)
		in := newInspector(newScope(ours, machine.Order{Instances: []string{"i-a"}}), []kube.Node{node("a"), node("k")}, budgets())
		for _, pod := range pods {
			in.add(pod)
		}
		api := &listedOwners{all: []kube.Owner{wanting(2, "web"), wanting(1, "api"), wanting(2, "db")}, err: test.err}
		short, err := in.workloads.findShort(t.Context(), api, func(_ map[string]bool, each func(kube.Pod)) error {
			for _, pod := range slices.Concat(pods, test.since) {
				each(pod)
			}
			return nil
		})
		same(t, name+": the error", err, nil)
		same(t, name+": what is said", short.sentences(), test.want)
		same(t, name+": the lists", api.lists, []group.WorkloadType{group.Deployment})
	}
}

func TestARoundEvictsNothingOfAShortWorkload(t *testing.T) {
	for wanted, want := range map[int]int{9: 0, 8: 2} {
		order := machine.Order{Instances: []string{"i-a"}, Workloads: []group.Workload{before("web", 9)}}
		r := newRound(newScope(ours, order), []kube.Node{node("a")}, budgets(), noon)
		for _, pod := range replicas(8, "web", "a") {
			r.addAny(pod)
		}
		same(t, "the error", r.workloads.askOwners(t.Context(), &listedOwners{all: []kube.Owner{wanting(wanted, "web")}}, "prod"), nil)
		got, err := r.run(func(kube.PodID) (kube.Eviction, error) { return kube.Eviction{}, nil })
		same(t, "the error", err, nil)
		same(t, "evictions", got.Evicted, want)
	}
}
