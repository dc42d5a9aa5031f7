package states

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/nodetend/nodetend/internal/sim/engine"
	"github.com/nodetend/nodetend/internal/sim/lambda"
	"github.com/nodetend/nodetend/internal/sim/wire"
)

const (
	maxDataBytes = 256 << 10
	maxEvents    = 25_000
	maxSeconds   = 365 * 24 * 60 * 60

	// transitionTime is an estimate; AWS publishes none.
	transitionTime = 20 * time.Millisecond
)

// run interprets one execution.
type run struct {
	Execution

	service *Service
	machine *machine
	events  int
	pending *engine.Timer // what the run is waiting for
	expiry  *engine.Timer

	// The visit to the current state.
	state   *state
	entered time.Time
	input   any
	retries []int // by retrier
}

func (r *run) after(d time.Duration, f func()) { r.pending = r.service.engine.After(d, f) }

// goTo enters a state with the given input, or ends the run if there is no next state.
func (r *run) goTo(name string, data any) {
	encoded := encode(data)
	switch {
	case len(encoded) > maxDataBytes:
		r.fail(r.tooLarge())
	case name == "":
		r.Output = string(encoded)
		r.end(Succeeded)
	default:
		r.after(transitionTime, func() {
			r.State, r.state, r.input = name, r.machine.States[name], data
			r.entered, r.retries = r.service.engine.Now(), make([]int, len(r.state.Retry))
			r.service.usage.Transitions++
			if r.record(2) && r.tell(StateEntered, encoded) {
				r.attempt()
			}
		})
	}
}

// record counts history events, and reports whether there was room for them.
func (r *run) record(events int) bool {
	r.events += events
	if r.events >= maxEvents {
		r.fail(runtimeFailure("The execution reached the maximum number of history events (%d).", maxEvents))
	}
	return r.Status == Running
}

// tell informs the observers, and reports whether they let the run go on.
func (r *run) tell(kind StepKind, data []byte) bool {
	r.service.tell(Step{Kind: kind, Time: r.service.engine.Now(), Execution: r.Execution, Data: data})
	return r.Status == Running
}

func (r *run) attempt() {
	if failed := r.perform(); failed != nil {
		r.handle(failed)
	}
}

func (r *run) perform() *failure {
	s := r.state
	input, failed := s.InputPath.find(r.scope(r.input))
	if failed != nil {
		return failed
	}
	input, failed = s.Parameters.apply(r.scope(input))
	if failed != nil {
		return failed
	}
	switch s.Type {
	case "Task":
		return r.invoke(input.(map[string]any))
	case "Choice":
		return r.choose(input)
	case "Wait":
		return r.wait(input)
	case "Fail":
		return r.declaredFailure()
	case "Pass":
		if s.Result != nil {
			input, _ = decode(s.Result) // It was read as JSON with the definition.
		}
		return r.produce(input)
	default:
		return r.leave("", input)
	}
}

// produce leaves a state that has a result.
func (r *run) produce(result any) *failure {
	result, failed := r.state.ResultSelector.apply(r.scope(result))
	if failed != nil {
		return failed
	}
	output, failed := r.state.ResultPath.place(r.input, result)
	if failed != nil {
		return failed
	}
	return r.leave(r.state.Next, output)
}

func (r *run) leave(next string, output any) *failure {
	output, failed := r.state.OutputPath.find(r.scope(output))
	if failed == nil {
		r.goTo(next, output)
	}
	return failed
}

func (r *run) choose(input any) *failure {
	for _, choice := range r.state.Choices {
		holds, failed := choice.holds(r.scope(input))
		if failed != nil {
			return failed
		}
		if holds {
			return r.leave(choice.next, input)
		}
	}
	if r.state.Default == "" {
		return &failure{"States.NoChoiceMatched", "No choice of the state '" + r.State + "' matched"}
	}
	return r.leave(r.state.Default, input)
}

func (r *run) wait(input any) *failure {
	var value any
	if r.state.Seconds != nil {
		value = *r.state.Seconds
	} else {
		var failed *failure
		value, failed = r.state.SecondsPath.find(r.scope(input))
		if failed != nil {
			return failed
		}
	}
	seconds, err := strconv.Atoi(fmt.Sprint(value))
	if err != nil || seconds < 0 || seconds > maxSeconds {
		return runtimeFailure("The state '%s' cannot wait %v seconds", r.State, value)
	}
	r.after(time.Duration(seconds)*time.Second, func() {
		if failed := r.leave(r.state.Next, input); failed != nil {
			r.fail(failed)
		}
	})
	return nil
}

func (r *run) declaredFailure() *failure {
	name, failed := r.text(r.state.Error, r.state.ErrorPath)
	if failed != nil {
		return failed
	}
	cause, failed := r.text(r.state.Cause, r.state.CausePath)
	if failed != nil {
		return failed
	}
	return &failure{name, cause}
}

// text returns the string at p, or literal if there is no p.
func (r *run) text(literal string, p path) (string, *failure) {
	if !p.given() {
		return literal, nil
	}
	value, _ := p.find(r.scope(r.input))
	text, ok := value.(string)
	if !ok {
		return "", runtimeFailure("The JSONPath '%s' does not lead to a string", p.text)
	}
	return text, nil
}

func (r *run) invoke(parameters map[string]any) *failure {
	function := fmt.Sprint(parameters["FunctionName"])
	payload := []byte("{}")
	if value, ok := parameters["Payload"]; ok {
		payload = encode(value)
	}
	if len(payload) > maxDataBytes {
		return r.tooLarge()
	}
	if !r.record(3) {
		return nil
	}
	if !r.tell(TaskStarted, payload) {
		return nil
	}
	if !r.machine.mayInvoke(function) {
		r.taskDenied(function)
		return nil
	}

	timedOut := false
	if limit := r.state.TimeoutSeconds; limit > 0 {
		r.after(time.Duration(limit)*time.Second, func() {
			timedOut = true
			r.taskFailed(&failure{name: errTimeout})
		})
	}
	r.service.functions.Invoke(function, r.Name, payload, func(result lambda.Invocation) {
		if !timedOut && r.Status == Running {
			r.pending.Stop()
			r.taskEnded(result)
		}
	})
	return nil
}

func (r *run) taskEnded(result lambda.Invocation) {
	payload, err := decode(result.Output)
	switch {
	case result.Err != nil:
		r.taskFailed(&failure{result.Err.Type, string(encode(result.Err))})
	case len(result.Output) > maxDataBytes:
		r.taskFailed(r.tooLarge())
	case err != nil && len(result.Output) > 0:
		r.service.engine.Fail(wire.Unimplemented("a task result that is not JSON: %w", err))
	case r.tell(TaskSucceeded, encode(payload)):
		response := map[string]any{"ExecutedVersion": "$LATEST", "Payload": payload, "StatusCode": json.Number("200")}
		if failed := r.produce(response); failed != nil {
			r.handle(failed)
		}
	}
}

// taskDenied ends an attempt as any other failure does, so that an observer sees an answer to each.
func (r *run) taskDenied(function string) {
	if r.tell(TaskDenied, encode(function)) {
		cause := "The role of " + r.machine.Name + " is not authorized to perform: lambda:InvokeFunction on resource: " + function
		r.taskFailed(&failure{"Lambda.AWSLambdaException", cause})
	}
}

func (r *run) taskFailed(failed *failure) {
	if r.tell(TaskFailed, encode(failed.output())) {
		r.handle(failed)
	}
}

// handle retries the state, or follows a catcher, or fails the run.
func (r *run) handle(failed *failure) {
	s := r.state
	// Only the first retrier that matches has a say, even when it is spent.
	i := slices.IndexFunc(s.Retry, func(retry retrier) bool { return retry.ErrorEquals.match(failed.name) })
	if i >= 0 && r.retries[i] < s.Retry[i].MaxAttempts {
		r.after(s.Retry[i].delay(r.retries[i], r.service.engine.Rand()), func() {
			r.retries[i]++
			r.service.usage.Transitions++
			r.attempt()
		})
		return
	}
	i = slices.IndexFunc(s.Catch, func(c catcher) bool { return c.ErrorEquals.match(failed.name) })
	if i < 0 {
		r.fail(failed)
		return
	}
	output, misplaced := s.Catch[i].ResultPath.place(r.input, failed.output())
	if misplaced != nil {
		r.fail(misplaced)
		return
	}
	r.goTo(s.Catch[i].Next, output)
}

func (r *run) tooLarge() *failure {
	return &failure{errDataLimit, fmt.Sprintf("The state/task '%s' has data of more than %d bytes.", r.State, maxDataBytes)}
}

func (r *run) fail(failed *failure) {
	r.Error, r.Cause = failed.name, failed.cause
	r.end(Failed)
}

func (r *run) end(status Status) {
	r.Status, r.Stopped = status, r.service.engine.Now()
	r.pending.Stop()
	r.expiry.Stop()
	r.service.usage.Transitions++
	r.service.announce(r.Execution)
	r.tell(ExecutionEnded, []byte(r.Output))
}

func (r *run) scope(data any) scope { return scope{data, r.context} }

// context returns the context object.
func (r *run) context() any {
	const layout = "2006-01-02T15:04:05.000Z"
	input, _ := decode([]byte(r.Input)) // It was checked at the start.
	retries := 0
	for _, n := range r.retries {
		retries += n
	}
	return map[string]any{
		"Execution": map[string]any{
			"Id": r.ARN, "Name": r.Name, "Input": input, "StartTime": r.Started.Format(layout), "RedriveCount": json.Number("0"),
		},
		"State": map[string]any{
			"Name": r.State, "EnteredTime": r.entered.Format(layout), "RetryCount": json.Number(strconv.Itoa(retries)),
		},
		"StateMachine": map[string]any{"Id": r.machine.ARN, "Name": r.machine.Name},
	}
}
