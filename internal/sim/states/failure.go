package states

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"time"
)

const (
	errAll        = "States.ALL"
	errTaskFailed = "States.TaskFailed"
	errTimeout    = "States.Timeout"
	errRuntime    = "States.Runtime"
	errDataLimit  = "States.DataLimitExceeded"
)

// failure is an error in the language's sense, which a state may retry or catch.
type failure struct{ name, cause string }

func runtimeFailure(format string, args ...any) *failure {
	return &failure{errRuntime, fmt.Sprintf(format, args...)}
}

// output is what a catcher passes on.
func (f *failure) output() any { return map[string]any{"Error": f.name, "Cause": f.cause} }

// errorNames is an ErrorEquals field.
type errorNames []string

func (names errorNames) match(name string) bool {
	switch {
	case name == errRuntime:
		return false
	case slices.Contains(names, name):
		return true
	case name == errDataLimit:
		return false
	default:
		return slices.Contains(names, errAll) || name != errTimeout && slices.Contains(names, errTaskFailed)
	}
}

func (names errorNames) validate(last bool) error {
	if len(names) == 0 {
		return errors.New("ErrorEquals is empty")
	}
	if slices.Contains(names, errAll) && (len(names) > 1 || !last) {
		return errors.New(errAll + " must stand alone and last")
	}
	return nil
}

type catcher struct {
	Comment     string
	ErrorEquals errorNames
	ResultPath  path
	Next        string
}

type retrier struct {
	Comment         string
	ErrorEquals     errorNames
	IntervalSeconds int
	MaxAttempts     int
	BackoffRate     float64
	MaxDelaySeconds int
	JitterStrategy  string
}

// UnmarshalJSON implements json.Unmarshaler, with the language's defaults.
func (r *retrier) UnmarshalJSON(data []byte) error {
	type plain retrier
	*r = retrier{IntervalSeconds: 1, MaxAttempts: 3, BackoffRate: 2, MaxDelaySeconds: maxSeconds, JitterStrategy: "NONE"}
	return decodeStrictly(data, (*plain)(r))
}

func (r *retrier) validate() error {
	if r.IntervalSeconds < 1 || r.MaxAttempts < 0 || r.BackoffRate < 1 || r.MaxDelaySeconds < 1 ||
		r.JitterStrategy != "NONE" && r.JitterStrategy != "FULL" {
		return fmt.Errorf("the retrier for %v has a value out of range", r.ErrorEquals)
	}
	return nil
}

// delay is the wait before the next attempt, given how many retries this retrier has made.
func (r *retrier) delay(made int, random *rand.Rand) time.Duration {
	seconds := min(float64(r.IntervalSeconds)*math.Pow(r.BackoffRate, float64(made)), float64(r.MaxDelaySeconds))
	if r.JitterStrategy == "FULL" {
		seconds *= random.Float64()
	}
	return time.Duration(seconds*1000) * time.Millisecond
}
