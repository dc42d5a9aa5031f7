package upgrade

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/sim/scenario"
	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/internal/sim/world"
)

const (
	// subject is the one node group of every scenario.
	subject        = "prod/web"
	definitionFile = "testdata/definition.json"
)

// entry is one line of a recording. It has one of Call, Ended and Checkpoint.
type entry struct {
	At         int64       `json:"ms"` // since the scenario's start
	Execution  string      `json:"execution,omitempty"`
	Call       *call       `json:"call,omitempty"`
	Ended      bool        `json:"ended,omitempty"`
	Checkpoint *checkpoint `json:"checkpoint,omitempty"`
}

func (e entry) time() time.Duration { return time.Duration(e.At) * time.Millisecond }

// call is an accepted request that changed AWS or Kubernetes, or sent a notice.
type call struct {
	Service string `json:"service"`
	Request string `json:"request"` // the method and path
	Target  string `json:"target,omitempty"`
	Body    string `json:"body,omitempty"`
}

// checkpoint is a moment at which an execution entered a state, or at which none was running.
type checkpoint struct {
	State   string          `json:"state,omitempty"`
	Payload json.RawMessage `json:"payload,omitempty"`
	// Ordered is the input of the step whose answer Payload holds.
	Ordered json.RawMessage `json:"ordered,omitempty"`
	// Fleet sums up the instances, so that a replay can tell that it has reached the same world.
	Fleet string `json:"fleet"`
	// Items are the changes to the table since the last checkpoint, by "pk sk". A nil item was deleted.
	Items map[string]item `json:"items,omitempty"`
}

// item holds a table item's attributes. One whose text is a JSON object or list is written as that JSON, to be readable.
type item map[string]json.RawMessage

// payload is the part of an execution's data that names a checkpoint.
type payload struct {
	Group, Next string
	Turns       int
	Outcome     struct{ Result string }
}

func readPayload(t *testing.T, data []byte) (p payload) {
	t.Helper()
	if data != nil {
		simtest.Must(t, json.Unmarshal(data, &p))
	}
	return p
}

func readFile(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(name)
	simtest.Must(t, err)
	return data
}

// scenarioNames lists the scenarios in order, each before those whose names extend its own.
func scenarioNames(t *testing.T) []string {
	t.Helper()
	files, err := filepath.Glob("testdata/*.yaml")
	if err != nil || len(files) == 0 {
		t.Fatalf("no scenarios: %v", err)
	}
	for i, file := range files {
		files[i] = strings.TrimSuffix(filepath.Base(file), ".yaml")
	}
	slices.Sort(files)
	return files
}

// stage is a world whose course does not depend on how many random choices its stack makes.
type stage struct {
	*world.World
	scenario *scenario.Scenario
	names    *names
}

func newStage(t *testing.T, name string, seed uint64) *stage {
	t.Helper()
	s, err := scenario.Read(bytes.NewReader(readFile(t, "testdata/"+name+".yaml")))
	simtest.Must(t, err)
	s.Seed = seed
	w, err := world.New(s, world.Options{})
	simtest.Must(t, err)
	t.Cleanup(w.Close)
	st := &stage{World: w, scenario: s, names: watchNames(w)}
	*w.Engine.Rand() = *rand.New(new(counter))
	return st
}

// counter is a source of small, rising multiples of 1024. With it, simultaneous work runs in the order in which it was
// scheduled and every shuffle comes out the same, while ids stay unique.
type counter uint64

func (c *counter) Uint64() uint64 {
	*c += 1024
	return uint64(*c)
}
