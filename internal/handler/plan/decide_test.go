package plan

import (
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/internal/state"
)

func TestALargeFleetLooksLessOftenOnlyAtAnUpdateWithNoDrain(t *testing.T) {
	for name, c := range map[string]struct {
		slots       int
		asked, kept bool // drain, in the settings and in the operation
		want        time.Duration
	}{
		"a small fleet":            {slots: 10, want: 15 * time.Second},
		"a large one":              {slots: 200, want: time.Minute},
		"drain is on":              {slots: 200, asked: true, want: 15 * time.Second},
		"drain was on as it began": {slots: 200, kept: true, want: 15 * time.Second},
	} {
		var d decided
		d.snapshot.Settings.Drain = c.asked
		d.action.Result = decision.Wait(machine.WaitForLastBatch, decision.PollMedium, "EKS is down to its last batch")
		d.action.State.Operation = &state.Operation{
			Change: change.Change{Kind: change.InPlace}, Safeguards: &state.Safeguards{Drain: c.kept},
		}
		simtest.Equal(t, name, d.wait(c.slots), c.want)
	}
}
