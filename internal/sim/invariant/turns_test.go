package invariant_test

import (
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/sim/invariant"
)

func TestTurns(t *testing.T) {
	for name, test := range map[string]struct {
		next       invariant.Move
		violations int
	}{
		"the same group":           {invariant.Move{At: time.Second, Group: "web", Lacking: true}, 0},
		"another at once":          {invariant.Move{At: time.Second, Group: "api", Lacking: true}, 1},
		"once the pods are back":   {invariant.Move{At: time.Second, Group: "api"}, 0},
		"long after they got lost": {invariant.Move{At: time.Hour, Group: "api", Lacking: true}, 0},
	} {
		if got := invariant.CheckTurns("shop", []invariant.Move{{Group: "web"}, test.next}); len(got) != test.violations {
			t.Errorf("%s: got %q; want %d violations", name, got, test.violations)
		}
	}
}
