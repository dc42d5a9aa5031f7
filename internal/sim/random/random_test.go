package random

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/nodetend/nodetend/internal/sim/report"
	"github.com/nodetend/nodetend/internal/sim/scenario"
	"github.com/nodetend/nodetend/internal/sim/world"
)

// quickSeeds keeps `make test` quick. In a run of fullSeeds or more, every oracle must have judged something.
const quickSeeds, fullSeeds = 20, 100

// TestRandomWorlds plays SEEDS worlds, from FIRST_SEED on. WITH is a regular expression that keeps only those with a matching part.
func TestRandomWorlds(t *testing.T) {
	t.Parallel()
	seeds := uint64(fullSeeds)
	if testing.Short() {
		seeds = quickSeeds
	}
	first, seeds := fromEnvironment(t, "FIRST_SEED", 1), fromEnvironment(t, "SEEDS", seeds)
	with, err := regexp.Compile(os.Getenv("WITH"))
	if err != nil {
		t.Fatalf("WITH: %v", err)
	}
	tallies := make([]tally, seeds)
	t.Cleanup(func() { countChecks(t, tallies) })
	for i := range seeds {
		seed := first + i
		t.Run(strconv.FormatUint(seed, 10), func(t *testing.T) {
			t.Parallel()
			s := Generate(seed)
			if !with.MatchString(s.About) {
				return
			}
			r, checks, err := playAndCount(s)
			if err != nil {
				t.Fatalf("%v\n%s", err, file(t, s))
			}
			tallies[i] = checks
			if !r.OK {
				t.Errorf("`nodetend simulate` replays this file; FIRST_SEED=%d SEEDS=1 judges it again.\n# %s\n%s",
					seed, strings.Join(r.Failures, "\n# "), file(t, s))
			}
		})
	}
}

// countChecks prints how often each oracle judged. One whose excuses always apply would otherwise pass for ever.
func countChecks(t *testing.T, tallies []tally) {
	played := slices.DeleteFunc(tallies, func(checks tally) bool { return checks == nil })
	for _, o := range oracles {
		worlds, total := 0, 0
		for _, checks := range played {
			worlds += min(checks[o.name], 1)
			total += checks[o.name]
		}
		fmt.Printf("%-32s %6d checks in %4d of %d worlds\n", o.name, total, worlds, len(played))
		if total == 0 && len(played) >= fullSeeds {
			t.Errorf("the oracle %q judged nothing; narrow its excuses, or add a part that gives it work", o.name)
		}
	}
}

func TestThePrintedFileReplaysTheRun(t *testing.T) {
	t.Parallel()
	seeds := []uint64{2, 3, 7, 10}
	if testing.Short() {
		seeds = seeds[:1]
	}
	for _, seed := range seeds {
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
		diff := gocmp.Diff(played, replayed, cmpopts.IgnoreFields(report.Report{}, "OK", "Failures"))
		if diff != "" {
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
	err := s.Write(&text)
	if err != nil {
		t.Fatal(err)
	}
	return text.String()
}
