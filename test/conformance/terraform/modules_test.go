//go:build conformance

package terraform_test

import (
	"encoding/json"
	"testing"

	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/test/conformance/shell"
)

func TestTheFilesAreFormatted(t *testing.T) {
	t.Parallel()
	shell.New(t, "").In(shell.Root(t)).
		Run(shell.Tool(t, "opentofu/bin/tofu"), "fmt", "-check", "-diff", "-recursive", "terraform", "examples/terraform")
}

// newModules returns a workspace whose configuration is testdata/modules.tf.
func newModules(a *account) *workspace {
	a.t.Helper()
	w := newWorkspace(a.t, ".", a)
	w.In(".").Run("cp", "testdata/modules.tf", w.Dir)
	return w
}

func TestTheModulesOnTheirOwn(t *testing.T) {
	t.Parallel()
	a := newAccount(t)
	w := newModules(a)
	w.init()
	w.tofu("apply", "-auto-approve")

	var sizes map[string]string
	simtest.Must(t, json.Unmarshal([]byte(w.tofu("output", "-json", "sizes")), &sizes))
	simtest.Equal(t, "the sizes in node_group", sizes, map[string]string{
		"released": "1/6/6", "unbounded": "2/4/5", "no_cluster": "2/2/8", "no_group": "-/-/8", "deferred": "4/4/9",
	})
	simtest.Equal(t, "the groups whose node_group has a version", w.tofu("output", "-raw", "with_version"), "no_cluster")
	simtest.Equal(t, "the parameters", a.parameters("/nodetend"), map[string]string{
		"_defaults/min-age": "3d", "staging/_defaults/soak": "2h", "staging/batch/desired": "4",
		"staging/web/min": "3", "staging/web/desired": "=7", "staging/web/max": "10", "staging/web/drift": "revert",
	})
	a.expectSize("staging", "web", "3/7/10")
	a.expectSize("staging", "batch", "2/4/5")

	w.override("released", "min = 11")
	w.expectRefusal("min (11) is above max (10)")

	w.override("unbounded", `desired = "five"`)
	w.override("no_group", `settings = { min = "1" }`)
	w.override("fleet", `settings = { max = "1" }`)
	w.override("cluster", `cluster = ""`)
	w.expectRefusal("must be a whole number", "inputs of their own", "can't be defaults", "must not be empty")
}
