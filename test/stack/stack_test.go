package stack_test

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"testing"

	"github.com/nodetend/nodetend"
	"github.com/nodetend/nodetend/internal/handler"
	"github.com/nodetend/nodetend/internal/handler/starter"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/test/conformance/sample"
)

const root = "../.."

type state struct {
	Type, Default string
	Choices       []struct{ StringEquals, Next string }
	Retry         []struct{ ErrorEquals []string }
}

func states(t *testing.T) map[string]state {
	t.Helper()
	var definition struct{ States map[string]state }
	simtest.Must(t, json.Unmarshal(nodetend.Definition, &definition))
	return definition.States
}

func TestEveryStepLeadsToItsState(t *testing.T) {
	t.Parallel()
	all := states(t)
	choice := all["What next?"]
	routes := map[string]string{string(machine.HandOver): choice.Default}
	for _, c := range choice.Choices {
		if c.StringEquals != "" { // The other choice is of a drain function.
			routes[c.StringEquals] = c.Next
		}
	}
	for _, known := range machine.Steps {
		step := string(known)
		s, exists := all[step]
		switch {
		case !exists:
			t.Errorf("the step %q is not a state", step)
		case routes[step] != step:
			t.Errorf("the step %q leads to %q", step, routes[step])
		case known.Waits() != (s.Type == "Wait"):
			t.Errorf("the step %q is a %s state", step, s.Type)
		}
		delete(routes, step)
	}
	simtest.Equal(t, "choices that are not steps", routes, map[string]string{})
}

func TestEveryTaskRetriesWhatIsTransient(t *testing.T) {
	t.Parallel()
	for name, s := range states(t) {
		var retried []string
		for _, retry := range s.Retry {
			retried = append(retried, retry.ErrorEquals...)
		}
		if s.Type == "Task" && (!slices.Contains(retried, handler.Transient) || slices.Contains(retried, handler.Failed)) {
			t.Errorf("%s retries %q", name, retried)
		}
	}
}

// Dispatch takes a lease from an aborted execution once no step of it can still be running.
// Its own step only passes the lease on, with a conditional write, and may take longer.
func TestStepsEndBeforeTheirLeaseCanBeTaken(t *testing.T) {
	t.Parallel()
	const takeover = starter.LeaseTakeoverDelay
	s := sample.Stack(t)
	for _, f := range s.Functions {
		_, isStep := s.Machines[0].Substitutions[f.LogicalID]
		if isStep && f.LogicalID != "DispatchFunction" && f.Timeout >= takeover {
			t.Errorf("%s may run for %v, and its lease can be taken after %v", f.LogicalID, f.Timeout, takeover)
		}
	}
}

func TestEveryFunctionHasItsFolder(t *testing.T) {
	t.Parallel()
	var want []string
	for _, f := range sample.Stack(t).Functions {
		want = append(want, filepath.Join(root, "functions", sample.Folder(f), "main.go"))
	}
	got, err := filepath.Glob(root + "/functions/*/main.go")
	simtest.Must(t, err)
	simtest.Equal(t, "the functions' main files", got, want)
}
