//go:build conformance

package conformance

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/sim/scenario"
	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/internal/sim/world"
)

// scenarios lists the files under examples/scenarios.
func scenarios(t *testing.T) []string {
	t.Helper()
	var files []string
	simtest.Must(t, filepath.WalkDir(filepath.Join(root, "examples/scenarios"), func(path string, _ fs.DirEntry, err error) error {
		if filepath.Ext(path) == ".yaml" {
			files = append(files, path)
		}
		return err
	}))
	return files
}

// play runs a scenario to its end, once observe has seen its world.
func play(t *testing.T, file string, observe func(*world.World)) {
	t.Helper()
	text, err := os.ReadFile(file)
	simtest.Must(t, err)
	s, err := scenario.Read(bytes.NewReader(text))
	if err != nil {
		t.Fatalf("%s: %v", file, err)
	}
	w, err := world.New(s, world.Options{})
	if err != nil {
		t.Fatalf("%s: %v", file, err)
	}
	defer w.Close()
	observe(w)
	simtest.Must(t, w.RunUntil(time.Duration(s.Run)))
}
