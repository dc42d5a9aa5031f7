//go:build conformance

package conformance

import (
	"debug/buildinfo"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/nodetend/nodetend"
	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/internal/sim/stack"
	"github.com/nodetend/nodetend/internal/version"
	"github.com/nodetend/nodetend/test/conformance/sample"
	"github.com/nodetend/nodetend/test/conformance/shell"
)

func TestSAMValidates(t *testing.T) {
	t.Parallel()
	sh := shell.Checkout(t, "")
	sh.SAM("validate", "--lint")

	tiny := regexp.MustCompile(`MemorySize: \d+`).ReplaceAllString(string(nodetend.Template), "MemorySize: 1")
	shell.Write(t, filepath.Join(sh.Dir, "template.yaml"), tiny)
	if out, err := sh.Command(shell.Tool(t, "sam/bin/sam"), "validate").CombinedOutput(); err == nil {
		t.Errorf("with our samconfig.toml, sam validate accepts a function of 1 MB:\n%s", out)
	}
}

// The builds are stubs, since SAM only passes them on. `make conformance-full` deploys real ones.
func TestSAMDeploysACheckoutOnlyAfterABuild(t *testing.T) {
	t.Parallel()
	emulator := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: shell.Ministack(t)})
	var uploads atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPut {
			uploads.Add(1)
		}
		emulator.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	sh := shell.Checkout(t, server.Listener.Addr().String())

	out, err := sh.Command(shell.Tool(t, "sam/bin/sam"), "deploy", "--no-confirm-changeset").CombinedOutput()
	if err == nil || !strings.Contains(string(out), "run-sam-build-first") {
		t.Errorf("with no build, sam deploy gives %v:\n%s", err, out)
	}
	simtest.Equal(t, "the uploads with no build", uploads.Load(), 0)

	sh.With("MAKEFLAGS=BUILD_LAMBDA=" + shell.Stubs).SAM("build")
	sh.SAM("deploy", "--no-confirm-changeset")
	simtest.Equal(t, "the release", sh.Output("nodetend", "Release"), version.Checkout)
	sh.ExpectStub("nodetend", "PlanFunction", "functions/plan")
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
