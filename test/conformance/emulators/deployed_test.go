//go:build conformance

package emulators_test

import (
	"strings"
	"testing"
	"time"

	sfntypes "github.com/aws/aws-sdk-go-v2/service/sfn/types"
	"github.com/google/go-cmp/cmp"
)

var oneSuccess = []sfntypes.ExecutionStatus{sfntypes.ExecutionStatusSucceeded}

func TestTheDeployedStack(t *testing.T) {
	a := deploy(t)
	nodetend := a.shell(t).Build("./cmd/nodetend", "nodetend")

	t.Run("tells doctor its release", func(t *testing.T) {
		t.Parallel()
		// The other tests are changing their groups, so doctor may find problems with those.
		out, err := a.shell(t).Command(nodetend, "doctor", "--json").Output()
		if want := "The stack is " + stackRelease + ", and this command line"; !strings.Contains(string(out), want) {
			t.Errorf("doctor gives %v, and not %q:\n%s", err, want, out)
		}
	})

	t.Run("raises desired with min", func(t *testing.T) {
		t.Parallel()
		g := a.createNodegroup(t, "web", 1, 2)
		g.put("min", "5")
		same(t, "executions", g.awaitExecutions(), oneSuccess)
		same(t, "the group", g.shape(), shape{Sizes: "5/5/10", Release: oldRelease, Nodes: 5})
		same(t, "notices", g.notices(), map[string]int{"Scaled": 1})
	})

	t.Run("scales while the command line waits", func(t *testing.T) {
		t.Parallel()
		g, sh := a.createNodegroup(t, "sale", 1, 2), a.shell(t)
		t.Log(sh.Run(nodetend, "scale", g.ref(), "--min", "40", "--desired", "50", "--max", "100", "--wait"))
		same(t, "the group", g.shape(), shape{Sizes: "40/50/100", Release: oldRelease, Nodes: 50})
	})

	t.Run("switches a pair, within a real disruption budget", func(t *testing.T) {
		t.Parallel()
		testSwitch(t, a, nodetend)
	})

	// This takes minutes: the shrink waits two for the sizes to be still, and 90 seconds between its two nodes.
	t.Run("updates with default settings, and lets the surplus go a node at a time", func(t *testing.T) {
		t.Parallel()
		g := a.createNodegroup(t, "batch", 2, 5)
		g.put("release", "latest")
		first := g.awaitShape(shape{Sizes: "2/5/10", Release: newRelease, Nodes: 6, Protected: 6})
		second := g.awaitShape(shape{Sizes: "2/5/10", Release: newRelease, Nodes: 5})
		// The first moment may have been seen a little late.
		if gap := second.Sub(first); gap < 80*time.Second {
			t.Errorf("the second node went %v after the first", gap)
		}
		same(t, "executions", g.awaitExecutions(), oneSuccess)
		same(t, "writes to the ASG", g.asgWrites(), []string{"UpdateAutoScalingGroup desired=5 max=10"})
		same(t, "notices", g.notices(), map[string]int{"Update Started": 1, "Surplus Removed": 1, "Update Finished": 1})
	})
}

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}
