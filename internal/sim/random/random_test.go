package random

import (
	"cmp"
	"os"
	"strconv"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/nodetend/nodetend/internal/sim/report"
	"github.com/nodetend/nodetend/internal/sim/scenario"
	"github.com/nodetend/nodetend/internal/sim/world"
)

// defaultSeeds keeps `make test` quick. `make soak` plays many more.
const defaultSeeds = 20

// TestRandomWorlds plays SEEDS worlds, from FIRST_SEED on.
func TestRandomWorlds(t *testing.T) {
	t.Parallel()
	first := fromEnvironment(t, "FIRST_SEED", 1)
	for i := range fromEnvironment(t, "SEEDS", defaultSeeds) {
		seed := first + i
		t.Run(strconv.FormatUint(seed, 10), func(t *testing.T) {
			t.Parallel()
			s := Generate(seed)
			if r := play(t, s); !r.OK {
				t.Errorf("`nodetend simulate` replays this file; FIRST_SEED=%d SEEDS=1 judges it again.\n# %s\n%s",
					seed, strings.Join(r.Failures, "\n# "), file(t, s))
			}
		})
	}
}

func TestThePrintedFileReplaysTheRun(t *testing.T) {
	t.Parallel()
	for _, seed := range []uint64{2, 3, 7, 10} {
		s := Generate(seed)
		played := play(t, s)
		read, err := scenario.Read(strings.NewReader(file(t, s)))
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		replayed, err := world.Run(read, world.Options{})
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		if diff := gocmp.Diff(played, replayed, cmpopts.IgnoreFields(report.Report{}, "OK", "Failures")); diff != "" {
			t.Errorf("seed %d (-played +replayed):\n%s", seed, diff)
		}
	}
}

func fromEnvironment(t *testing.T, name string, fallback uint64) uint64 {
	t.Helper()
	n, err := strconv.ParseUint(cmp.Or(os.Getenv(name), strconv.FormatUint(fallback, 10)), 10, 64)
	if err != nil || n == 0 {
		t.Fatalf("%s is %q; expected a whole number from 1", name, os.Getenv(name))
	}
	return n
}

func play(t *testing.T, s *scenario.Scenario) *report.Report {
	t.Helper()
	r, err := Play(s)
	if err != nil {
		t.Fatalf("%v\n%s", err, file(t, s))
	}
	return r
}

func file(t *testing.T, s *scenario.Scenario) string {
	t.Helper()
	var text strings.Builder
	if err := s.Write(&text); err != nil {
		t.Fatal(err)
	}
	return text.String()
}
