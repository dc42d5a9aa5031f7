package random

import (
	"fmt"
	"strings"
	"testing"

	"github.com/nodetend/nodetend/internal/sim/report"
	"github.com/nodetend/nodetend/internal/sim/scenario"
	"github.com/nodetend/nodetend/internal/sim/world"
)

// TestNeverWorseThanPlainEKS plays SEEDS worlds with default settings in each profile, from FIRST_SEED on.
func TestNeverWorseThanPlainEKS(t *testing.T) {
	t.Parallel()
	first := fromEnvironment(t, "FIRST_SEED", 1)
	for _, profile := range scenario.Profiles {
		for i := range fromEnvironment(t, "SEEDS", 4) {
			t.Run(fmt.Sprint(profile, "/", first+i), func(t *testing.T) {
				t.Parallel()
				s := GenerateDefault(first+i, profile)
				findings, err := Compare(s, world.Options{})
				if err != nil || len(findings) > 0 {
					t.Errorf("`nodetend simulate` replays this file. %v\n# %s\n%s", err, strings.Join(findings, "\n# "), file(t, s))
				}
			})
		}
	}
}

func TestEachWayOfBeingWorseIsFound(t *testing.T) {
	run := func(lowestPods, pods, lowestNodes, nodes int) cost {
		return cost{
			Report: &report.Report{Workloads: map[string]report.Workload{"app": {LowestReady: lowestPods, Ready: pods}}},
			group:  report.Group{Lowest: lowestNodes, Nodes: nodes}, start: 4, asked: 3,
		}
	}
	plain := []cost{run(2, 3, 3, 3), run(1, 3, 3, 3)}
	for want, ours := range map[string]cost{
		"":                   run(1, 3, 3, 4),
		"fell to 0 Ready":    run(0, 3, 3, 3),
		"ends with 2 Ready":  run(1, 2, 3, 3),
		"fell to 2 nodes":    run(1, 3, 2, 3),
		"ends with 2 nodes,": run(1, 3, 3, 2),
		"ends with 5 nodes,": run(1, 3, 3, 5),
	} {
		if got := strings.Join(worse(ours, plain), "; "); !strings.Contains(got, want) || (got == "") != (want == "") {
			t.Errorf("got %q; want %q", got, want)
		}
	}
}
