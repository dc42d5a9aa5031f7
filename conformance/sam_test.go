//go:build conformance

package conformance

import (
	"debug/buildinfo"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/nodetend/nodetend"
	"github.com/nodetend/nodetend/conformance/sample"
	"github.com/nodetend/nodetend/conformance/shell"
	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/internal/sim/stack"
)

func TestSAMValidates(t *testing.T) {
	t.Parallel()
	sh := shell.Checkout(t, "")
	sh.SAM("validate", "--lint")

	shell.Write(t, filepath.Join(sh.Dir, "template.yaml"), strings.Replace(string(nodetend.Template), "MemorySize: 128", "MemorySize: 1", 1))
	if out, err := sh.Command(shell.Tool(t, "sam/bin/sam"), "validate").CombinedOutput(); err == nil {
		t.Errorf("with our samconfig.toml, sam validate accepts a function of 1 MB:\n%s", out)
	}
}

// checkLinks keeps Kubernetes, which triples a binary, out of every function but drain.
func checkLinks(t *testing.T, f stack.Function, binary string) {
	t.Helper()
	info, err := buildinfo.ReadFile(binary)
	simtest.Must(t, err)
	kubernetes := slices.ContainsFunc(info.Deps, func(m *debug.Module) bool { return strings.HasPrefix(m.Path, "k8s.io/") })
	if kubernetes && sample.Folder(f) != "drain" {
		t.Errorf("%s links Kubernetes", f.LogicalID)
	}
}
