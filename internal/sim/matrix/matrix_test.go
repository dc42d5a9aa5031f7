// Package matrix tests that each kind of operation, in each of its phases, survives each interruption.
// A cell is a small world, judged by the invariants, the random worlds' oracles and the state in which it must end.
package matrix

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/sim/random"
	"github.com/nodetend/nodetend/internal/sim/scenario"
)

// TestMatrix plays every fourth diagonal, which has each phase and each interruption. `make soak-matrix` plays every cell.
func TestMatrix(t *testing.T) {
	t.Parallel()
	for _, op := range operations {
		t.Run(op.name, func(t *testing.T) {
			t.Parallel()
			begins := phasesOf(t, op)
			for row, phase := range op.phases {
				for column, hit := range interruptions {
					if (row+column)%4 != 0 && os.Getenv("SOAK") == "" {
						continue
					}
					t.Run(phase.name+"/"+hit.name, func(t *testing.T) {
						t.Parallel()
						play(t, cell(t, op, hit, begins[phase.name]+time.Second))
					})
				}
			}
		})
	}
}

// cell is an operation that meets an interruption at a moment.
func cell(t *testing.T, op operation, hit interruption, at time.Duration) *scenario.Scenario {
	t.Helper()
	text, last := op.text(), at
	steps, end := hit.meet(op)
	slices.SortStableFunc(steps, func(a, b step) int { return cmp.Compare(a.after, b.after) })
	for _, s := range steps {
		last = at + s.after
		text += fmt.Sprintf("  - {at: %v, %s}\n", scenario.Duration(last.Truncate(time.Millisecond)), s.action)
	}
	run := scenario.Duration(last.Round(time.Minute) + time.Minute)
	return read(t, text+fmt.Sprintf("run: %v\nexpect: {%s: {%s, %s}}\n", run, web, tidy, end))
}

func read(t *testing.T, text string) *scenario.Scenario {
	t.Helper()
	s, err := scenario.Read(strings.NewReader(text))
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return s
}

func play(t *testing.T, s *scenario.Scenario) {
	t.Helper()
	r, err := random.Play(s)
	if err != nil {
		t.Fatal(err)
	}
	if r.OK {
		return
	}
	var file strings.Builder
	if err := s.Write(&file); err != nil {
		t.Fatal(err)
	}
	t.Errorf("`nodetend simulate` replays this file.\n# %s\n%s", strings.Join(r.Failures, "\n# "), file.String())
}
