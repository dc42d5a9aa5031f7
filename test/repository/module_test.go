package repository_test

import (
	"encoding/json"
	"os/exec"
	"testing"

	"github.com/nodetend/nodetend/internal/sim/simtest"
)

// https://go.dev/ref/mod#go-install
func TestGoModAllowsInstallingByModulePath(t *testing.T) {
	t.Parallel()
	text, err := exec.CommandContext(t.Context(), "go", "mod", "edit", "-json").Output()
	simtest.Must(t, err)
	var module struct{ Replace, Exclude []any }
	simtest.Must(t, json.Unmarshal(text, &module))
	if len(module.Replace)+len(module.Exclude) > 0 {
		t.Errorf("go install PATH@VERSION refuses a module that replaces or excludes others: %+v", module)
	}
}
