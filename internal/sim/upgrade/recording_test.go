package upgrade

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/sim/dynamodb"
	"github.com/nodetend/nodetend/internal/sim/report"
	"github.com/nodetend/nodetend/internal/sim/scenario"
	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/internal/sim/wire"
	"github.com/nodetend/nodetend/internal/sim/world"
)

// release is a commit that users have run. Its recordings are in a folder of that name.
type release string

var releases = []release{"d9e1471", "917697a"}

const (
	definitionFile  = "definition.json.gz"
	recordingSuffix = ".jsonl.gz"
	// hub stands in an item's key where another item's has its site.
	hub = "(hub)"
)

func (r release) path(file string) string { return filepath.Join("testdata", string(r), file) }

// read returns one of the release's files, uncompressed.
func (r release) read(t *testing.T, file string) []byte {
	t.Helper()
	packed, err := gzip.NewReader(bytes.NewReader(readFile(t, r.path(file))))
	simtest.Must(t, err)
	data, err := io.ReadAll(packed)
	simtest.Must(t, err)
	return data
}

// scenarios lists those that have a recording, each before those whose names extend its own.
func (r release) scenarios(t *testing.T) []string {
	t.Helper()
	files, err := filepath.Glob(r.path("*" + recordingSuffix))
	if err != nil || len(files) == 0 {
		t.Fatalf("%s has no recordings: %v", r, err)
	}
	for i, file := range files {
		files[i] = strings.TrimSuffix(filepath.Base(file), recordingSuffix)
	}
	slices.Sort(files)
	return files
}

// entry is one line of a recording. It has one of Call, Ended, Checkpoint and Sequel.
type entry struct {
	At        int64  `json:"ms"` // since the scenario's start
	Site      string `json:"site,omitempty"`
	Execution string `json:"execution,omitempty"`
	Call      *call  `json:"call,omitempty"`
	Ended     bool   `json:"ended,omitempty"`
	// Group is that of an execution that ended, unless it is the usual one.
	Group      string      `json:"group,omitempty"`
	Checkpoint *checkpoint `json:"checkpoint,omitempty"`
	Sequel     *sequel     `json:"sequel,omitempty"`
}

const usualGroup = "prod/web"

func (e entry) time() time.Duration { return time.Duration(e.At) * time.Millisecond }

// call is an accepted request that changed AWS or Kubernetes, or sent a notice or a message.
type call struct {
	Service string `json:"service"`
	Request string `json:"request"` // the method and path
	Target  string `json:"target,omitempty"`
	Body    string `json:"body,omitempty"`
}

// checkpoint is a moment at which an execution entered a state, or at which none was working.
type checkpoint struct {
	State   string          `json:"state,omitempty"`
	Payload json.RawMessage `json:"payload,omitempty"`
	// Ordered is the input of the step whose answer Payload holds.
	Ordered json.RawMessage `json:"ordered,omitempty"`
	// Fleet sums up the instances, so that a replay can tell that it has reached the same world.
	Fleet string `json:"fleet"`
	// Items are the changes to the tables since the last checkpoint, by "pk sk", or with sites "site|pk sk". A nil item was deleted.
	Items map[string]item `json:"items,omitempty"`
	// Waiting has the other executions. Each entered a Wait state at its time, and is still in it.
	Waiting []entry `json:"waiting,omitempty"`
}

// sequel is what the release did in the whole run, with no upgrade. It is a recording's last line.
type sequel struct {
	// Notices are counted by group and type.
	Notices map[string]int `json:"notices"`
	// Writes has the time of each, as an entry does.
	Writes []int64 `json:"writes,omitempty"`
}

func sequelOf(r *report.Report) *sequel {
	s := &sequel{Notices: map[string]int{}}
	for _, n := range r.Notices {
		s.Notices[n.Group+" "+n.Type]++
	}
	for _, w := range r.Writes {
		s.Writes = append(s.Writes, time.Duration(w.At).Milliseconds())
	}
	return s
}

// item holds a table item's attributes. One whose text is a JSON object or list is written as that JSON, to be readable.
type item map[string]json.RawMessage

// payload is the part of an execution's data that names a checkpoint.
type payload struct {
	Group, Next string
	Turns       int
	Seconds     int64
	WakeAt      string // Only a timer has it.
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

// stage is a world whose course does not depend on how many random choices its stack makes.
type stage struct {
	*world.World
	release  release
	scenario *scenario.Scenario
	names    *names
}

func newStage(t *testing.T, from release, name string) *stage {
	t.Helper()
	s, err := scenario.Read(bytes.NewReader(readFile(t, "testdata/"+name+".yaml")))
	simtest.Must(t, err)
	// The releases stored hashes of text that holds ids, so a replay needs the very ids of its recording.
	w, err := world.New(s, world.Options{NumberedIDs: true})
	simtest.Must(t, err)
	t.Cleanup(w.Close)
	st := &stage{World: w, release: from, scenario: s, names: watchNames(w)}
	*w.Engine.Rand() = *rand.New(new(counter))
	if name == "rest-step-fails" {
		w.Network.Faults.Refuse = st.denyPlan
	}
	return st
}

// denyPlan makes a step fail for good, which no key of a scenario can do.
func (s *stage) denyPlan(caller wire.Caller, c *wire.Call) *wire.Error {
	early := s.Engine.Now().Before(s.scenario.Start.Add(12 * time.Minute))
	if early && strings.Contains(caller.Function, "Plan") && c.Action == "eks:DescribeNodegroup" {
		return wire.Errorf("AccessDeniedException", "The request was denied by a service control policy")
	}
	return nil
}

// table returns the service and the name of a site's table, or of the hub's.
func (s *stage) table(owner string) (*dynamodb.Service, string) {
	if owner == hub {
		return s.Hub.DynamoDB, s.Hub.Stack.Tables[0].Name
	}
	site := s.Site(owner)
	return site.DynamoDB, site.Stack.Tables[0].Name
}

// counter is a source of small, rising multiples of 1024. With it, simultaneous work runs in the order in which it was
// scheduled and every shuffle comes out the same, while ids stay unique.
type counter uint64

func (c *counter) Uint64() uint64 {
	*c += 1024
	return uint64(*c)
}
