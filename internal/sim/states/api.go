package states

import (
	"net/http"

	"github.com/nodetend/nodetend/internal/sim/wire"
)

type startInput struct{ StateMachineARN, Name, Input string }

type describeInput struct{ ExecutionARN string }

type stopInput struct{ ExecutionARN, Error, Cause string }

type description struct {
	ExecutionARN    string  `json:"executionArn"`
	StateMachineARN string  `json:"stateMachineArn"`
	Name            string  `json:"name"`
	Status          Status  `json:"status"`
	StartDate       float64 `json:"startDate"`
	StopDate        float64 `json:"stopDate,omitempty"`
	Input           string  `json:"input"`
	Output          string  `json:"output,omitempty"`
	Error           string  `json:"error,omitempty"`
	Cause           string  `json:"cause,omitempty"`
}

// Name implements wire.Service.
func (*Service) Name() string { return "states" }

// Decode implements wire.Service.
func (s *Service) Decode(r *http.Request, body []byte) (*wire.Call, error) {
	switch action := "states:" + wire.Target(r); action {
	case "states:StartExecution":
		return wire.JSONCall(wire.JSON10, action, body, func(in *startInput) []string { return []string{in.StateMachineARN} }, s.startExecution)
	case "states:DescribeExecution":
		resources := func(in *describeInput) []string { return []string{in.ExecutionARN} }
		return wire.JSONCall(wire.JSON10, action, body, resources, s.describeExecution)
	case "states:StopExecution":
		return wire.JSONCall(wire.JSON10, action, body, func(in *stopInput) []string { return []string{in.ExecutionARN} }, s.stopExecution)
	default:
		return nil, wire.Unimplemented("%s", action)
	}
}

func (s *Service) startExecution(_ wire.Caller, in *startInput) (any, error) {
	x, err := s.Start(in.StateMachineARN, in.Name, in.Input)
	if err != nil {
		return nil, err
	}
	return map[string]any{"executionArn": x.ARN, "startDate": wire.Epoch(x.Started)}, nil
}

func (s *Service) describeExecution(_ wire.Caller, in *describeInput) (any, error) {
	x, ok := s.Describe(in.ExecutionARN)
	if !ok {
		return nil, noExecution(in.ExecutionARN)
	}
	d := description{x.ARN, x.MachineARN, x.Name, x.Status, wire.Epoch(x.Started), 0, x.Input, x.Output, x.Error, x.Cause}
	if x.Status != Running {
		d.StopDate = wire.Epoch(x.Stopped)
	}
	return d, nil
}

func (s *Service) stopExecution(_ wire.Caller, in *stopInput) (any, error) {
	s.abort(in.ExecutionARN, in.Error, in.Cause)
	x, ok := s.Describe(in.ExecutionARN)
	if !ok {
		return nil, noExecution(in.ExecutionARN)
	}
	return map[string]any{"stopDate": wire.Epoch(x.Stopped)}, nil
}

func noExecution(arn string) error {
	return wire.Errorf("ExecutionDoesNotExist", "Execution Does Not Exist: '%s'", arn)
}
