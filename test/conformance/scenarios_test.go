//go:build conformance

package conformance

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/sim/scenario"
	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/internal/sim/world"
)

const (
	root     = "../.."
	examples = root + "/examples/scenarios"
)

// A replay is what one scenario showed of the roles and of the state machine.
type replay struct {
	deployments []deployment // one for each site
	recordings  []*recording
}

// representative lists scenarios that together use every right and enter every state.
// The list is fixed, so that a new example does not make CI slower.
var representative = []string{
	"company/a-leader-is-deleted.yaml",
	"company/a-leader-with-a-bad-enroll.yaml",
	"coverage/chat.yaml",
	"coverage/fleet-wide-pace.yaml",
	"coverage/hub-is-gone.yaml",
	"coverage/long-update.yaml",
	"drain/another-network.yaml",
	"drain/cut-off.yaml",
	"faults/2-served-raise-is-no-cut.yaml",
	"gates/composite-alarm.yaml",
	"gates/window-opens-between-sweeps.yaml",
	"images/from-a-parameter.yaml",
	"pace/vcpu-quota.yaml",
	"renew/read-by-each-function.yaml",
	"pairs/fast.yaml",
	"reshape/custom-image.yaml",
	"reshape/old-group-grows.yaml",
	"reshape/recycle.yaml",
	"reshape/undone-by-someone.yaml",
	"schedule/night-is-punctual.yaml",
	"settings/old-values.yaml",
	"sizes/min-above-desired.yaml",
	"surplus/after-a-resize.yaml",
	"surplus/dry-run.yaml",
	"surplus/raise-past-max.yaml",
}

func TestRepresentativeScenarios(t *testing.T) {
	t.Parallel()
	var files []string
	for _, name := range representative {
		files = append(files, filepath.Join(examples, name))
	}
	judgeScenarios(t, files)
}

// judgeScenarios plays each scenario once, for the two tools that judge what happened.
func judgeScenarios(t *testing.T, files []string) {
	replays := make([]replay, len(files))
	played := t.Run("play", func(t *testing.T) {
		for i, file := range files {
			t.Run(filepath.Base(file), func(t *testing.T) {
				t.Parallel()
				r := &replays[i]
				r.recordings = trial{file: file, observe: func(w *world.World) {
					r.deployments = append(r.deployments, watch(w))
				}}.record(t)
			})
		}
	})
	if !played {
		return
	}
	t.Run("roles", func(t *testing.T) {
		t.Parallel()
		testRolesAllowWhatIsCalledAndNoMore(t, replays)
	})
	t.Run("interpreter", func(t *testing.T) {
		t.Parallel()
		testAnotherInterpreterWalksTheSameWay(t, replays)
	})
}

// play runs a scenario to its end, once observe has seen the world of each site.
func play(t *testing.T, file string, observe func(*world.World)) {
	t.Helper()
	text, err := os.ReadFile(file)
	simtest.Must(t, err)
	s, err := scenario.Read(bytes.NewReader(text))
	if err != nil {
		t.Fatalf("%s: %v", file, err)
	}
	w, err := world.New(s, world.Options{})
	if err != nil {
		t.Fatalf("%s: %v", file, err)
	}
	defer w.Close()
	for _, site := range w.Sites() {
		observe(site)
	}
	simtest.Must(t, w.RunUntil(time.Duration(s.Run)))
}
