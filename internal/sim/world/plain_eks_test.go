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
