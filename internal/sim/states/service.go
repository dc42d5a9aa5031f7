// Package states simulates Step Functions: it interprets Standard state
// machines whose tasks are Lambda functions, and serves the calls that start,
// describe and stop them.
package states

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/sim/engine"
	"github.com/nodetend/nodetend/internal/sim/lambda"
	"github.com/nodetend/nodetend/internal/sim/stack"
	"github.com/nodetend/nodetend/internal/sim/wire"
)

// Status is the status of an execution.
type Status string

// The statuses of an execution.
const (
	Running   Status = "RUNNING"
	Succeeded Status = "SUCCEEDED"
	Failed    Status = "FAILED"
	TimedOut  Status = "TIMED_OUT"
	Aborted   Status = "ABORTED"
)

// Execution is a snapshot of an execution.
type Execution struct {
	Name, ARN, MachineARN string
	Status                Status
	// State is the state last entered.
	State            string
	Started, Stopped time.Time
	Input, Output    string
	Error, Cause     string
}

// StepKind says what happened in a Step, and so what its Data is.
type StepKind string

// The kinds of step.
const (
	ExecutionStarted StepKind = "ExecutionStarted" // the execution's input
	StateEntered     StepKind = "StateEntered"     // the state's input
	TaskStarted      StepKind = "TaskStarted"      // the function's payload, once for each attempt
	TaskDenied       StepKind = "TaskDenied"       // the function that the machine's role may not invoke; TaskFailed follows
	TaskSucceeded    StepKind = "TaskSucceeded"    // the function's result
	TaskFailed       StepKind = "TaskFailed"       // an object with Error and Cause
	ExecutionEnded   StepKind = "ExecutionEnded"   // the execution's output, if it succeeded
)

// Step is a moment in an execution.
type Step struct {
	Kind      StepKind
	Time      time.Time
	Execution Execution
	Data      json.RawMessage
}

// Usage is what Step Functions bills.
type Usage struct {
	Executions int
	// Transitions counts the states entered, the retries, and each execution's start and end.
	Transitions int
}

// Invoker runs the functions of tasks.
type Invoker interface {
	Invoke(function, execution string, payload []byte, done func(lambda.Invocation))
}

// Service holds the state machines and their executions.
type Service struct {
	engine    *engine.Engine
	functions Invoker
	emit      wire.Sink
	machines  map[string]*machine // by ARN
	runs      map[string]*run     // by ARN
	history   []*run
	observers []func(Step)
	usage     Usage
}

type machine struct {
	stack.Machine
	*definition
}

func (m *machine) mayInvoke(function string) bool {
	if !strings.HasPrefix(function, "arn:") {
		fields := strings.Split(m.ARN, ":") // arn:PARTITION:states:REGION:ACCOUNT:…
		function = wire.Home{Region: fields[3], Account: fields[4]}.ARN("lambda", "function:"+function)
	}
	return m.Policy.Allows(wire.Permission{Action: "lambda:InvokeFunction", Resource: function})
}

// New returns a service with no state machines.
func New(e *engine.Engine, functions Invoker, emit wire.Sink) *Service {
	return &Service{engine: e, functions: functions, emit: emit, machines: map[string]*machine{}, runs: map[string]*run{}}
}

// Deploy creates m from a definition that still has its placeholders.
func (s *Service) Deploy(m stack.Machine, source []byte) error {
	source, err := Substitute(source, m.Substitutions)
	if err != nil {
		return fmt.Errorf("definition of %s: %w", m.Name, err)
	}
	d, err := parseDefinition(source)
	if err != nil {
		return fmt.Errorf("definition of %s: %w", m.Name, err)
	}
	s.machines[m.ARN] = &machine{m, d}
	return nil
}

// Observe has f told of every step of every execution. It may call Abort.
func (s *Service) Observe(f func(Step)) { s.observers = append(s.observers, f) }

// Usage returns the totals so far.
func (s *Service) Usage() Usage { return s.usage }

// Executions returns every execution, oldest first.
func (s *Service) Executions() []Execution {
	all := make([]Execution, len(s.history))
	for i, r := range s.history {
		all[i] = r.Execution
	}
	return all
}

// Describe returns the execution with that ARN.
func (s *Service) Describe(arn string) (Execution, bool) {
	r, ok := s.runs[arn]
	if !ok {
		return Execution{}, false
	}
	return r.Execution, true
}

// ExecutionARN returns the ARN of a machine's execution of that name.
func ExecutionARN(machineARN, name string) string {
	return strings.Replace(machineARN, ":stateMachine:", ":execution:", 1) + ":" + name
}

var validName = regexp.MustCompile("^[^\\s\\p{Z}\\p{Cc}<>{}\\[\\]?*\"#%\\\\^|~`$&,;:/]+$")

// Start is StartExecution. Starting a running execution again with the same input returns it.
func (s *Service) Start(machineARN, name, input string) (Execution, error) {
	name, input = cmp.Or(name, s.engine.UUID()), cmp.Or(input, "{}")
	arn := ExecutionARN(machineARN, name)
	m, earlier := s.machines[machineARN], s.runs[arn]
	switch {
	case len([]rune(name)) > 80:
		return Execution{}, wire.Errorf("ValidationException",
			"Value at 'name' failed to satisfy constraint: Member must have length less than or equal to 80")
	case len(input) > maxDataBytes:
		return Execution{}, wire.Errorf("ValidationException",
			"Value at 'input' failed to satisfy constraint: Member must have length less than or equal to %d", maxDataBytes)
	case !validName.MatchString(name):
		return Execution{}, wire.Errorf("InvalidName", "Invalid Name: '%s'", name)
	case !json.Valid([]byte(input)):
		return Execution{}, wire.Errorf("InvalidExecutionInput", "Invalid State Machine Execution Input: it is not JSON")
	case m == nil:
		return Execution{}, wire.Errorf("StateMachineDoesNotExist", "State Machine Does Not Exist: '%s'", machineARN)
	case earlier != nil && earlier.Status == Running && earlier.Input == input:
		return earlier.Execution, nil
	case earlier != nil:
		return Execution{}, wire.Errorf("ExecutionAlreadyExists", "Execution Already Exists: '%s'", arn)
	}

	r := &run{service: s, machine: m, events: 1}
	r.Execution = Execution{Name: name, ARN: arn, MachineARN: machineARN, Status: Running, Started: s.engine.Now(), Input: input}
	r.expiry = s.engine.After(time.Duration(cmp.Or(m.TimeoutSeconds, maxSeconds))*time.Second, func() { r.end(TimedOut) })
	s.runs[arn], s.history = r, append(s.history, r)
	s.usage.Executions++
	s.usage.Transitions++
	s.announce(r.Execution)
	if r.tell(ExecutionStarted, []byte(input)) {
		data, _ := decode([]byte(input)) // It is valid.
		r.goTo(m.StartAt, data)
	}
	return r.Execution, nil
}

// Abort stops the execution with that ARN, and reports whether it was running.
// As in AWS, a function that it has invoked runs on.
func (s *Service) Abort(arn string) bool { return s.abort(arn, "", "") }

func (s *Service) abort(arn, errorName, cause string) bool {
	r := s.runs[arn]
	if r == nil || r.Status != Running {
		return false
	}
	r.Error, r.Cause = errorName, cause
	r.end(Aborted)
	return true
}

func (s *Service) tell(step Step) {
	for _, observe := range s.observers {
		observe(step)
	}
}

// announce emits the event for an execution's new status.
func (s *Service) announce(x Execution) {
	const maxEventData = 248 << 10
	orNull := func(text string) any {
		if text == "" || len(text) > maxEventData {
			return nil
		}
		return text
	}
	var stopDate any
	if x.Status != Running {
		stopDate = x.Stopped.UnixMilli()
	}
	s.emit(wire.Event{
		Source:     "aws.states",
		DetailType: "Step Functions Execution Status Change",
		Resources:  []string{x.ARN},
		Detail: map[string]any{
			"executionArn": x.ARN, "stateMachineArn": x.MachineARN, "name": x.Name, "status": x.Status,
			"startDate": x.Started.UnixMilli(), "stopDate": stopDate,
			"input": orNull(x.Input), "output": orNull(x.Output), "error": orNull(x.Error), "cause": orNull(x.Cause),
		},
	})
}
