//go:build conformance

package conformance

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/nodetend/nodetend"
	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/internal/sim/states"
	"github.com/nodetend/nodetend/internal/sim/wire"
	"github.com/nodetend/nodetend/internal/sim/world"
	"github.com/nodetend/nodetend/test/conformance/sample"
)

type errorHandler struct{ ErrorEquals []string }

type state struct {
	Type         string
	Parameters   struct{ FunctionName string }
	Retry, Catch []errorHandler
}

// deployedDefinition is the definition with its placeholders filled in.
func deployedDefinition(t *testing.T) json.RawMessage {
	t.Helper()
	definition, err := states.Substitute(nodetend.Definition, sample.Stack(t).Machines[0].Substitutions)
	simtest.Must(t, err)
	return definition
}

func readDefinition(t *testing.T) map[string]state {
	t.Helper()
	var definition struct{ States map[string]state }
	simtest.Must(t, json.Unmarshal(deployedDefinition(t), &definition))
	return definition.States
}

func TestAWSValidatorAcceptsTheDefinition(t *testing.T) {
	t.Parallel()
	problems := func(definition string) (found []string) {
		node(t, "validate.ts", definition, &found)
		return found
	}
	definition := string(deployedDefinition(t))
	simtest.Equal(t, "problems", problems(definition), []string{})
	if len(problems(strings.Replace(definition, `"Next": "Plan"`, `"Next": "Nowhere"`, 1))) == 0 {
		t.Error("the validator accepts a Next that names no state")
	}
}

// A walk is the way that one execution took through the definition.
type walk struct {
	Entered []passage `json:"entered"` // with each state's input
	Invoked []passage `json:"invoked"` // with the function's payload, for each attempt
	Output  any       `json:"output"`
	Error   string    `json:"error"`
}

type passage struct {
	State string `json:"state"`
	Data  any    `json:"data"`
}

// A recording is an execution in our interpreter. The other gets its input and its functions' answers.
type recording struct {
	Input   json.RawMessage              `json:"input"`
	Answers []map[string]json.RawMessage `json:"answers"`

	trial trial
	walk  walk
}

// A trial is a scenario in which some states are made to fail.
type trial struct {
	file   string
	broken []string
	// meddling has someone protect every node just as nodetend lowers the size. Nothing
	// else makes a simulated Auto Scaling group slow to terminate the chosen ones.
	meddling bool
	// observe, if set, sees each site's world before it runs.
	observe func(*world.World)
}

// record returns the executions that ran to their end.
func (tr trial) record(t *testing.T) []*recording {
	t.Helper()
	var ended []*recording
	decode := func(data []byte) (value any) {
		simtest.Must(t, json.Unmarshal(data, &value))
		return value
	}
	play(t, tr.file, func(w *world.World) {
		if tr.observe != nil {
			tr.observe(w)
		}
		tr.sabotage(w)
		if tr.meddling {
			w.Network.Faults.Refuse = protectAll(w)
		}
		running := map[string]*recording{} // Two sites may give their executions one name.
		w.States.Observe(func(s states.Step) {
			r := running[s.Execution.Name]
			switch s.Kind {
			case states.ExecutionStarted:
				running[s.Execution.Name] = &recording{Input: s.Data, trial: tr}
			case states.StateEntered:
				r.walk.Entered = append(r.walk.Entered, passage{s.Execution.State, decode(s.Data)})
			case states.TaskStarted:
				r.walk.Invoked = append(r.walk.Invoked, passage{s.Execution.State, decode(s.Data)})
			case states.TaskSucceeded:
				r.Answers = append(r.Answers, map[string]json.RawMessage{"result": s.Data})
			case states.TaskFailed:
				r.Answers = append(r.Answers, map[string]json.RawMessage{"failure": s.Data})
			case states.ExecutionEnded:
				r.walk.Error = s.Execution.Error
				if s.Execution.Status == states.Succeeded {
					r.walk.Output = decode(s.Data)
				}
				if s.Execution.Status != states.Aborted {
					ended = append(ended, r)
				}
			}
		})
	})
	return ended
}

// sabotage kills a broken state's function at every attempt of its first visit, which
// spends the retries, and denies it access at its second, which is not retried.
func (tr trial) sabotage(w *world.World) {
	visits, visit := map[string]int{}, map[string]int{} // by state, and by execution
	w.States.Observe(func(s states.Step) {
		if s.Kind != states.StateEntered || len(tr.broken) == 0 {
			return
		}
		visit[s.Execution.Name] = 0
		if name := s.Execution.State; slices.Contains(tr.broken, name) {
			visits[name]++
			visit[s.Execution.Name] = visits[name]
		}
		// Set each time, because a scenario's step may replace the faults.
		w.Network.Faults.CrashAfter = func(x wire.Exchange) bool { return visit[x.Caller.Execution] == 1 }
		w.Network.Faults.Refuse = func(caller wire.Caller, _ *wire.Call) *wire.Error {
			if visit[caller.Execution] == 2 {
				return wire.Errorf("AccessDeniedException", "denied")
			}
			return nil
		}
	})
}

func protectAll(w *world.World) func(wire.Caller, *wire.Call) *wire.Error {
	return func(_ wire.Caller, call *wire.Call) *wire.Error {
		if call.Action == "autoscaling:UpdateAutoScalingGroup" {
			for _, instance := range w.AutoScaling.Groups()[0].Instances() {
				instance.Protected = true
			}
		}
		return nil
	}
}

func (r *recording) enters(state string) bool {
	return slices.ContainsFunc(r.walk.Entered, func(p passage) bool { return p.State == state })
}

// recordAll takes every scenario's executions, then breaks each task in the first run that entered it.
func recordAll(t *testing.T, definition map[string]state, replays []replay) []*recording {
	t.Helper()
	var all []*recording
	for _, r := range replays {
		all = append(all, r.recordings...)
	}
	all = append(all, trial{file: filepath.Join(examples, "surplus", "after-a-resize.yaml"), meddling: true}.record(t)...)

	unbroken := maps.Clone(definition)
	maps.DeleteFunc(unbroken, func(_ string, s state) bool { return s.Type != "Task" })
	// The list grows as it is read: some states are entered only when another has failed.
	for i := 0; i < len(all); i++ {
		for _, name := range slices.Sorted(maps.Keys(unbroken)) {
			if r := all[i]; r.enters(name) {
				delete(unbroken, name)
				all = append(all, trial{file: r.trial.file, broken: slices.Concat(r.trial.broken, []string{name})}.record(t)...)
			}
		}
	}
	return all
}

func testAnotherInterpreterWalksTheSameWay(t *testing.T, replays []replay) {
	definition := readDefinition(t)
	recordings := recordAll(t, definition, replays)
	var theirs []struct {
		Walk            walk
		Retried, Caught []string
	}
	node(t, "replay.ts", map[string]any{"definition": deployedDefinition(t), "recordings": recordings}, &theirs)
	simtest.Equal(t, "executions replayed", len(theirs), len(recordings))

	var retried, caught []string
	for i, r := range recordings {
		if diff := cmp.Diff(r.walk, theirs[i].Walk, cmpopts.EquateEmpty()); diff != "" {
			t.Fatalf("%s, with %q broken (-ours +theirs):\n%s", r.trial.file, r.trial.broken, diff)
		}
		retried, caught = append(retried, theirs[i].Retried...), append(caught, theirs[i].Caught...)
	}
	for name, s := range definition {
		switch {
		case !slices.ContainsFunc(recordings, func(r *recording) bool { return r.enters(name) }):
			t.Errorf("no replayed scenario enters %q", name)
		case len(s.Retry) > 0 && !slices.Contains(retried, name):
			t.Errorf("no run retries %q", name)
		case len(s.Catch) > 0 && !slices.Contains(caught, name):
			t.Errorf("no run catches an error of %q", name)
		}
	}
	t.Logf("%d executions, %d states, %d retries, %d catches", len(recordings), len(definition), len(retried), len(caught))
}
