package doctor

import (
	"strings"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/internal/state"
)

func TestSweepsThatHaveStoppedOrMissGroupsAreAProblem(t *testing.T) {
	due := simtest.Start
	booked := state.Agenda{Due: map[string]time.Time{"dev": due, "prod": due}, Free: due}
	served := state.SweepSummary{At: due, Groups: 3}
	for want, c := range map[string]struct {
		agenda state.Agenda
		prod   state.SweepSummary
		since  time.Duration
	}{
		"note: There is no record":                             {},
		"ok: The last one served 2 clusters":                   {booked, served, 14 * time.Minute},
		"problem: There has been none since":                   {booked, served, 16 * time.Minute},
		"problem: The last one failed to serve groups of prod": {booked, state.SweepSummary{}, time.Minute},
	} {
		f := judgeSweeps(c.agenda, map[string]state.SweepSummary{"dev": served, "prod": c.prod}, 5*time.Minute, due.Add(c.since))
		if got := string(f.Status) + ": " + f.Message; !strings.HasPrefix(got, want) {
			t.Errorf("the finding is %q; expected %q", got, want)
		}
	}
}
