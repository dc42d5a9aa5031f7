package states_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	awslambda "github.com/aws/aws-lambda-go/lambda"
	"github.com/aws/aws-lambda-go/lambda/messages"
	"github.com/aws/aws-sdk-go-v2/service/sfn"

	"github.com/nodetend/nodetend/internal/sim/engine"
	"github.com/nodetend/nodetend/internal/sim/iam"
	"github.com/nodetend/nodetend/internal/sim/lambda"
	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/internal/sim/stack"
	"github.com/nodetend/nodetend/internal/sim/states"
	"github.com/nodetend/nodetend/internal/sim/wire"
)

// task begins a state that passes its input to the fixture's function.
const task = `"Type": "Task", "Resource": "arn:aws:states:::lambda:invoke", "Parameters": {"FunctionName": "${F}", "Payload.$": "$"}`

var (
	function = stack.Function{Resource: stack.Resource{Name: "f", ARN: wire.ARN("lambda", "function:f")}, Timeout: time.Minute}
	machine  = stack.Machine{
		Resource:      stack.Resource{Name: "m", ARN: wire.ARN("states", "stateMachine:m")},
		Substitutions: map[string]string{"F": function.ARN},
		Policy:        iam.Policy{{Action: iam.Strings{"lambda:InvokeFunction"}, Resource: iam.Strings{function.ARN}}},
	}
)

type fixture struct {
	*states.Service

	engine   *engine.Engine
	answered []int // the second at which each invocation answered
	statuses []string
}

func setUp(t *testing.T) *fixture {
	t.Helper()
	f := &fixture{engine: simtest.Engine(t)}
	functions := lambda.New(f.engine)
	functions.Deploy(function, awslambda.NewHandler(func(in struct {
		Fail        string
		Sleep, Size int
	},
	) (string, error) {
		f.engine.Sleep(time.Duration(in.Sleep) * time.Second)
		f.answered = append(f.answered, f.engine.Now().Second())
		if in.Fail != "" {
			return "", messages.InvokeResponse_Error{Type: in.Fail, Message: "why"}
		}
		return strings.Repeat("x", in.Size), nil
	}))
	f.Service = states.New(f.engine, functions, func(event wire.Event) {
		f.statuses = append(f.statuses, fmt.Sprint(event.Detail.(map[string]any)["status"]))
	})
	return f
}

// deploy creates the machine from its states, of which A is the first.
func (f *fixture) deploy(body string) error {
	return f.Deploy(machine, []byte(`{"StartAt": "A", "States": {`+body+`}}`))
}

// run returns an execution's output, or its error.
func (f *fixture) run(t *testing.T, body, input string) string {
	t.Helper()
	simtest.Must(t, f.deploy(body))
	_, err := f.Start(machine.ARN, "run", input)
	simtest.Must(t, err)
	simtest.Must(t, f.engine.RunFor(24*time.Hour))
	x := f.Executions()[0]
	return x.Output + x.Error
}

func TestOutcomes(t *testing.T) {
	const catchAll = `"A": {` + task + `, "OutputPath": "$.gone", "End": true, ` +
		`"Catch": [{"ErrorEquals": ["States.ALL"], "ResultPath": "$.e", "Next": "B"}]}, "B": {"Type": "Succeed"}`
	for name, c := range map[string]struct{ body, input, want string }{
		"selector and result path": {
			`"A": {` + task + `, "ResultSelector": {"v.$": "$.Payload"}, "ResultPath": "$.a.b", "End": true}`,
			`{"size": 2}`, `{"a":{"b":{"v":"xx"}},"size":2}`,
		},
		"null result path": {
			`"A": {"Type": "Pass", "Result": 1, "ResultPath": null, "End": true}`,
			`{"n": 9007199254740993}`, `{"n":9007199254740993}`,
		},
		"input path and context": {
			`"A": {"Type": "Pass", "InputPath": "$.a", "Parameters": {"x.$": "$[1]", "y.$": "$$.Execution.Name"}, "End": true}`,
			`{"a": [1, 2]}`, `{"x":2,"y":"run"}`,
		},
		"result path in a scalar": {`"A": {"Type": "Pass", "ResultPath": "$.a.b", "End": true}`, `{"a": 1}`, "States.ResultPathMatchFailure"},
		"caught": {
			catchAll, `{"fail": "Bad"}`,
			`{"e":{"Cause":"{\"errorMessage\":\"why\",\"errorType\":\"Bad\"}","Error":"Bad"},"fail":"Bad"}`,
		},
		"missing path":     {catchAll, `{}`, "States.Runtime"},
		"too much data":    {catchAll, `{"size": 262144}`, "States.DataLimitExceeded"},
		"task timeout":     {`"A": {` + task + `, "TimeoutSeconds": 1, "End": true}`, `{"sleep": 5}`, "States.Timeout"},
		"function timeout": {`"A": {` + task + `, "End": true}`, `{"sleep": 61}`, "Sandbox.Timedout"},
		"role":             {`"A": {` + strings.Replace(task, "${F}", "other", 1) + `, "End": true}`, `{}`, "Lambda.AWSLambdaException"},
		"fractional wait":  {`"A": {"Type": "Wait", "SecondsPath": "$.s", "End": true}`, `{"s": 1.5}`, "States.Runtime"},
		"endless loop":     {`"A": {"Type": "Wait", "Seconds": 1, "Next": "A"}`, `{}`, "States.Runtime"},
		"fail":             {`"A": {"Type": "Fail", "ErrorPath": "$.e"}`, `{"e": "Mine"}`, "Mine"},
	} {
		simtest.Equal(t, name, setUp(t).run(t, c.body, c.input), c.want)
	}
}

func TestChoiceRules(t *testing.T) {
	const yes, no = "Matched", "States.NoChoiceMatched"
	for rule, want := range map[string]string{
		`"Variable": "$.s", "StringEquals": "a"`:                                                     yes,
		`"Variable": "$.n", "StringEquals": "10"`:                                                    no,
		`"Variable": "$.n", "NumericGreaterThan": 9`:                                                 yes,
		`"Variable": "$.n", "NumericLessThanPath": "$.n"`:                                            no,
		`"Variable": "$.n", "NumericLessThanEquals": 10.0`:                                           yes,
		`"Variable": "$.b", "BooleanEquals": true`:                                                   no,
		`"Not": {"Variable": "$.s", "IsNull": true}`:                                                 yes,
		`"Variable": "$.gone", "StringEquals": "a"`:                                                  "States.Runtime",
		`"Or": [{"Variable": "$.gone", "IsPresent": false}]`:                                         yes,
		`"And": [{"Variable": "$.gone", "IsPresent": true}, {"Variable": "$.gone", "IsNull": true}]`: no,
	} {
		body := `"A": {"Type": "Choice", "Choices": [{` + rule + `, "Next": "B"}]}, "B": {"Type": "Fail", "Error": "Matched"}`
		simtest.Equal(t, rule, setUp(t).run(t, body, `{"s": "a", "n": 10, "b": false}`), want)
	}
}

func TestOnlyTheFirstMatchingRetrierCounts(t *testing.T) {
	f := setUp(t)
	body := `"A": {` + task + `, "End": true, "Retry": [
		{"ErrorEquals": ["Busy"], "IntervalSeconds": 2, "MaxAttempts": 4, "MaxDelaySeconds": 10},
		{"ErrorEquals": ["States.ALL"]}]}`
	simtest.Equal(t, "error", f.run(t, body, `{"fail": "Busy"}`), "Busy")
	simtest.Equal(t, "attempts", f.answered, []int{0, 2, 6, 14, 24})
	simtest.Equal(t, "usage", f.Usage(), states.Usage{Executions: 1, Transitions: 7})
}

func TestBadDefinitions(t *testing.T) {
	for body, want := range map[string]string{
		`"A": {"Type": "Pass", "Next": "B"}`:                                                `"B"`,
		`"A": {"Type": "Succeed"}, "B": {"Type": "Succeed"}`:                                "cannot be reached",
		`"A": {"Type": "Pass"}`:                                                             "Next and End",
		`"A": {"Type": "Map", "End": true}`:                                                 "Map",
		`"A": {"Type": "Pass", "Assign": {}, "End": true}`:                                  "Assign",
		`"A": {"Type": "Pass", "Seconds": 1, "End": true}`:                                  "no field Seconds",
		`"A": {"Type": "Succeed", "InputPath": "$..a"}`:                                     "$..a",
		`"A": {"Type": "Fail", "Error": "${Gone}"}`:                                         "${Gone}",
		`"A": {"Type": "Choice", "Choices": [{"StringMatches": ""}]}`:                       "StringMatches",
		`"A": {` + task + `, "End": true, "Retry": [{"ErrorEquals": ["States.ALL", "B"]}]}`: "alone and last",
	} {
		simtest.Mentions(t, setUp(t).deploy(body), want)
	}
}

func TestStartingAndStopping(t *testing.T) {
	f := setUp(t)
	simtest.Must(t, f.deploy(`"A": {`+task+`, "Next": "A"}`))
	n := wire.New(f.engine)
	n.Register(f)
	client := sfn.NewFromConfig(n.Config())
	start := func(name, input string) string {
		_, err := client.StartExecution(t.Context(), &sfn.StartExecutionInput{StateMachineArn: &machine.ARN, Name: &name, Input: &input})
		return simtest.Code(err)
	}
	const input = `{"sleep": 5}`
	simtest.Equal(t, "starts",
		[]string{
			start("a", input), start("a", input), start("a", "{}"),
			start("a/b", input), start(strings.Repeat("a", 81), input), start("b", "{"),
		},
		[]string{"", "", "ExecutionAlreadyExists", "InvalidName", "ValidationException", "InvalidExecutionInput"})

	simtest.Must(t, f.engine.RunFor(time.Second))
	arn := wire.ARN("states", "execution:m:a")
	_, err := client.StopExecution(t.Context(), &sfn.StopExecutionInput{ExecutionArn: &arn})
	simtest.Must(t, err)
	simtest.Must(t, f.engine.RunFor(time.Hour))
	simtest.Equal(t, "the running function goes on, and no other starts", f.answered, []int{5})
	simtest.Equal(t, "events", f.statuses, []string{"RUNNING", "ABORTED"})
	simtest.Equal(t, "a closed name", start("a", input), "ExecutionAlreadyExists")

	out, err := client.DescribeExecution(t.Context(), &sfn.DescribeExecutionInput{ExecutionArn: &arn})
	simtest.Must(t, err)
	simtest.Equal(t, "status", out.Status, "ABORTED")
	simtest.Equal(t, "stopped", *out.StopDate, simtest.Start.Add(time.Second))
	_, err = client.DescribeExecution(t.Context(), &sfn.DescribeExecutionInput{ExecutionArn: new(arn + "b")})
	simtest.Equal(t, "an unknown execution", simtest.Code(err), "ExecutionDoesNotExist")
}

// Conformance replays an execution in another interpreter, which needs an answer for every attempt.
func TestAnObserverSeesADeniedTaskStartAndFail(t *testing.T) {
	f := setUp(t)
	var seen []states.StepKind
	f.Observe(func(step states.Step) { seen = append(seen, step.Kind) })
	f.run(t, `"A": {`+strings.Replace(task, "${F}", "other", 1)+`, "End": true}`, `{}`)
	simtest.Equal(t, "steps", seen, []states.StepKind{
		states.ExecutionStarted, states.StateEntered, states.TaskStarted, states.TaskDenied, states.TaskFailed, states.ExecutionEnded,
	})
}

func TestAnObserverMayAbortAtAnyStep(t *testing.T) {
	steps := []states.StepKind{states.ExecutionStarted, states.StateEntered, states.TaskStarted, states.TaskSucceeded}
	for i, last := range steps {
		f := setUp(t)
		var seen []states.StepKind
		f.Observe(func(step states.Step) {
			seen = append(seen, step.Kind)
			if step.Kind == last {
				f.Abort(step.Execution.ARN)
			}
		})
		f.run(t, `"A": {`+task+`, "End": true}`, `{}`)
		simtest.Equal(t, "steps", seen, append(steps[:i+1:i+1], states.ExecutionEnded))
		simtest.Equal(t, "events", f.statuses, []string{"RUNNING", "ABORTED"})
	}
}
