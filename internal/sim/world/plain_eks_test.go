package world

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/sim/scenario"
	"github.com/nodetend/nodetend/internal/sim/simtest"
)

func TestPlainEKSTakesAsLongAsReported(t *testing.T) {
	for _, c := range []struct {
		profile scenario.Profile
		group   string
		minutes float64
	}{
		{scenario.Observed, "size: 1/1/2", 13.5},
		{scenario.Observed, "size: 2/2/4, zones: 2", 12},
		{scenario.Observed, "size: 3/3/6", 15},
		{scenario.Observed, "size: 4/4/8, max-unavailable: 50%", 12},
		{scenario.Observed, "size: 6/6/12", 17.5},
		{scenario.Slow, "size: 0/0/2", 18},
		{scenario.Slow, "size: 1/1/2, zones: 4", 50},
		{scenario.Slow, "size: 18/18/36", 120},
	} {
		t.Run(fmt.Sprint(c.profile, " ", c.group), func(t *testing.T) {
			s := parse(t, "run: 4h\ngroups: {prod/web: {"+c.group+"}}\nsteps: [{at: 0s, update: {group: prod/web}}]")
			s.UseProfile(c.profile)
			for s.Seed = 1; s.Seed <= 5; s.Seed++ {
				web := pass(t, s, without).Groups["prod/web"]
				simtest.Equal(t, "outcome", web.Updates[0].Status+" "+web.Size, "Successful "+s.Groups[0].Value.Size.String())
				took := time.Duration(*web.Updates[0].EndedAt).Minutes()
				t.Logf("seed %d: %.1f minutes", s.Seed, took)
				if math.Abs(took-c.minutes) > 0.3*c.minutes {
					t.Errorf("seed %d takes %.1f minutes, want within 30%% of %v", s.Seed, took, c.minutes)
				}
			}
		})
	}
}

// The transcripts have new nodes, and then cordons, within the first minutes. EKS's waiting comes after the evictions.
func TestPlainEKSMovesPodsAsSoonAsObserved(t *testing.T) {
	s := parse(t, `
run: 20m
eks: {profile: observed}
groups: {prod/web: {size: 18/18/36, max-unavailable: 100%}}
workloads: {api: {group: prod/web, replicas: 36, budget: 12}}
steps: [{at: 0s, update: {group: prod/web}}]`)
	for s.Seed = 1; s.Seed <= 3; s.Seed++ {
		moved := pass(t, s, without).Groups["prod/web"].Updates[0].PodsMovedAt
		if moved == nil {
			t.Fatalf("seed %d: the pods never moved", s.Seed)
		}
		if took := time.Duration(*moved); took > 330*time.Second {
			t.Errorf("seed %d moves the pods in %v, want at most 5m30s", s.Seed, took)
		}
	}
}

func TestZoneBalancingIsNoSurplus(t *testing.T) {
	s := parse(t, `
run: 30m
eks: {profile: observed}
groups: {prod/web: {size: 1/120/130, max-unavailable: 33%}}
steps: [{at: 0s, update: {group: prod/web}}]`)
	balanced := false
	for s.Seed = 1; s.Seed <= 3; s.Seed++ {
		web := pass(t, s, without).Groups["prod/web"]
		u := web.Updates[0]
		simtest.Equal(t, "the surplus's end", *u.SurplusGoneAt, *u.OldNodesGoneAt)
		_, most := web.Listed.Between(*u.OldNodesGoneAt+1, *u.EndedAt).Range()
		balanced = balanced || most > 120
	}
	simtest.Equal(t, "whether any seed evened out its zones", balanced, true)
}

func TestNewNodesAreMarkedUntilTheUpdateEnds(t *testing.T) {
	for profile, want := range map[string][]int{"documented": {0, 0}, "observed": {3, 0}} {
		w, err := New(parse(t, `
eks: {profile: `+profile+`}
groups: {prod/web: {size: 3/3/6}}
steps: [{at: 0s, update: {group: prod/web}}]`), without)
		simtest.Must(t, err)
		t.Cleanup(w.Close)
		var marked []int
		for _, at := range []time.Duration{6 * time.Minute, time.Hour} {
			simtest.Must(t, w.RunUntil(at))
			count := 0
			for _, node := range w.fleet.byName["prod/web"].nodes {
				if node.ScaleDownDisabled() {
					count++
				}
			}
			marked = append(marked, count)
		}
		simtest.Equal(t, profile+": marked nodes during and after", marked, want)
	}
}
