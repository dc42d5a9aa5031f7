package sizing

import (
	"flag"
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/nodetend/nodetend/internal/model/group"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // -rapid.seed=0 draws a new one
	os.Exit(m.Run())
}

const most = 12

func valid(s group.Sizes) bool { return s.Max >= 1 && s.Min <= s.Desired && s.Desired <= s.Max }

// TestComposeMakesTheValidCallThatMovesDesiredLeast compares with a search of every desired.
func TestComposeMakesTheValidCallThatMovesDesiredLeast(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		three := slices.Sorted(slices.Values(rapid.SliceOfN(rapid.IntRange(0, most), 3, 3).Draw(t, "live")))
		live := group.Sizes{Min: three[0], Desired: three[1], Max: max(three[2], 1)}
		size := rapid.Ptr(rapid.IntRange(0, most), true)
		want := group.Resize{Min: size.Draw(t, "min"), Desired: size.Draw(t, "desired"), Max: size.Draw(t, "max")}

		var outcomes []group.Sizes
		for desired := range most + 1 {
			if after := want.Over(group.Sizes{Min: live.Min, Desired: desired, Max: live.Max}); valid(after) {
				outcomes = append(outcomes, after)
			}
		}
		call, err := Compose(live, want)
		if (err != nil) != (len(outcomes) == 0) {
			t.Fatalf("%v over %v: the error is %v, and the valid outcomes are %v", want, live, err, outcomes)
		}
		if err != nil {
			return
		}
		moved := func(s group.Sizes) int { return max(s.Desired-live.Desired, live.Desired-s.Desired) }
		best := slices.MinFunc(outcomes, func(a, b group.Sizes) int { return moved(a) - moved(b) })
		if call.Over(live) != best {
			t.Fatalf("%v over %v gives %v; want %v", want, live, call.Over(live), best)
		}
		if call.Min != want.Min || call.Max != want.Max || (call.Desired != nil) != (want.Desired != nil || moved(best) > 0) {
			t.Fatalf("%v over %v sends %v; want only what was edited or must move", want, live, call)
		}
	})
}

func TestAContradictionIsNamed(t *testing.T) {
	for want, edit := range map[string]group.Resize{
		"min 11 is above max 10":                                    {Min: new(11)},
		"min 2 is above max 1":                                      {Max: new(1)},
		"desired 1 is below min 2":                                  {Desired: new(1)},
		"desired 30 is above max 20":                                {Desired: new(30), Max: new(20)},
		"max can't be 0; to run no nodes, set min and desired to 0": {Min: new(0), Desired: new(0), Max: new(0)},
	} {
		if _, err := Compose(group.Sizes{Min: 2, Desired: 5, Max: 10}, edit); err == nil || err.Error() != want {
			t.Errorf("%v: got %v; want %s", edit, err, want)
		}
	}
}
