package handler

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
)

// Label is what an input calls itself: an AWS event's source, the detail-type of one of nodetend's own,
// a batch's eventSource, or the step that an execution has come to.
type Label string

// The labels that AWS gives, and that of the sweep's schedule.
const (
	FromParameterStore Label = "aws.ssm"
	FromEKS            Label = "aws.eks"
	FromAutoScaling    Label = "aws.autoscaling"
	FromQueue          Label = "aws:sqs"
	ScheduledSweep     Label = "Sweep"
)

// envelope has the place where each sender puts its label.
type envelope struct {
	Source     Label `json:"source"`
	DetailType Label `json:"detail-type"`
	Next       Label `json:"next"`
	Records    []struct {
		EventSource Label `json:"eventSource"`
	} `json:"Records"`
}

func (e envelope) label() Label {
	if e.Source == "nodetend" {
		return e.DetailType
	}
	if len(e.Records) > 0 {
		return e.Records[0].EventSource
	}
	return cmp.Or(e.Source, e.Next)
}

// Route serves one type of input, for a receiver that lasts as long as the invocation.
type Route[R any] func(R, context.Context, json.RawMessage) error

// Typed makes a route of a method, which gets the input as its own type.
func Typed[R, In any](serve func(R, context.Context, In) error) Route[R] {
	return func(receiver R, ctx context.Context, data json.RawMessage) error {
		var in In
		if err := json.Unmarshal(data, &in); err != nil {
			return fmt.Errorf("reading the input: %w", err)
		}
		return serve(receiver, ctx, in)
	}
}

// Routes are all the inputs that a function serves.
type Routes[R any] map[Label]Route[R]

// Serve gives an input to the route of its label. Any other input is an error.
func (r Routes[R]) Serve(ctx context.Context, receiver R, data json.RawMessage) error {
	var e envelope
	if err := json.Unmarshal(data, &e); err != nil {
		return fmt.Errorf("reading the input: %w", err)
	}
	route, served := r[e.label()]
	if !served {
		return fmt.Errorf("this function serves no input labelled %q", e.label())
	}
	return route(receiver, ctx, data)
}
