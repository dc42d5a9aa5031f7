package repository_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/nodetend/nodetend/internal/sim/simtest"
)

// linked lists the folders directly under internal that a package links, in order.
func linked(t *testing.T, pkg string) []string {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), "go", "list", "-deps", root+"/"+pkg).Output()
	simtest.Must(t, err)
	var folders []string
	for dependency := range strings.FieldsSeq(string(out)) {
		if _, below, ours := strings.Cut(dependency, "/nodetend/internal/"); ours {
			folder, _, _ := strings.Cut(below, "/")
			folders = append(folders, folder)
		}
	}
	slices.Sort(folders)
	return slices.Compact(folders)
}

func TestOnlyTheFunctionsThatDecideLinkDecisions(t *testing.T) {
	t.Parallel()
	for pkg, decides := range map[string]bool{
		"functions/plan": true, "functions/scale": false, "functions/update": false, "functions/shrink": false,
		"functions/reshape": false, "functions/report": false, "functions/releases": false,
		"internal/drain": false, // To list functions/drain, Go would download all of Kubernetes.
	} {
		folders := linked(t, pkg)
		simtest.Equal(t, pkg+" links plan or status", slices.Contains(folders, "plan") || slices.Contains(folders, "status"), decides)
	}
}

func TestTheStoredStateIsALeaf(t *testing.T) {
	t.Parallel()
	simtest.Equal(t, "what state links", linked(t, "internal/state"), []string{"model", "settings", "state", "text"})
}
