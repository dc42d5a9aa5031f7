package repository_test

import (
	"io/fs"
	"maps"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/nodetend/nodetend/internal/sim/simtest"
)

// It asks git, so that what someone has built or left in their checkout does not count.
func TestTheTopLevelIsShortAndHasNoTests(t *testing.T) {
	t.Parallel()
	const limit = 20
	if _, err := fs.Stat(checkout, ".git"); err != nil {
		t.Skip("this copy of the sources is no git checkout")
	}
	tracked, err := exec.CommandContext(t.Context(), "git", "-C", root, "ls-files", "-z").Output()
	simtest.Must(t, err)

	visible := map[string]bool{}
	for file := range strings.SplitSeq(string(tracked), "\x00") {
		entry, _, _ := strings.Cut(file, "/")
		if entry != "" && !strings.HasPrefix(entry, ".") {
			visible[entry] = true
		}
		if strings.HasSuffix(entry, "_test.go") {
			t.Errorf("%s belongs under test/", entry)
		}
	}
	simtest.Equal(t, "whether go.mod was seen", visible["go.mod"], true)
	if len(visible) > limit {
		t.Errorf("the top level has %d entries, and may have %d: %v", len(visible), limit, slices.Sorted(maps.Keys(visible)))
	}
}
