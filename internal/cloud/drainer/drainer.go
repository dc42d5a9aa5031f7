// Package drainer invokes the drain function, through which the command line sees a
// cluster with the stack's own identity and network.
package drainer

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/lambda"

	"github.com/nodetend/nodetend/internal/group"
	"github.com/nodetend/nodetend/internal/steps"
)

// Client calls one stack's drain function.
type Client struct {
	api      *lambda.Client
	function string
}

// New returns a Client.
func New(cfg aws.Config, function string) *Client {
	return &Client{lambda.NewFromConfig(cfg), function}
}

// Do has the function carry out Inspect, Check or Uncordon. A function that fails has refused.
func (c *Client) Do(ctx context.Context, ref group.Ref, step group.Step, order group.Order) (group.Outcome, error) {
	payload, err := json.Marshal(steps.Payload{Group: ref, Next: step, Order: order})
	if err != nil {
		return group.Outcome{}, err
	}
	out, err := c.api.Invoke(ctx, &lambda.InvokeInput{FunctionName: &c.function, Payload: payload})
	if err != nil {
		return group.Outcome{}, fmt.Errorf("invoking the drain function: %w", err)
	}
	var answer struct {
		Outcome      group.Outcome `json:"outcome"`
		ErrorMessage string        `json:"errorMessage"`
	}
	if err := json.Unmarshal(out.Payload, &answer); err != nil {
		return group.Outcome{}, fmt.Errorf("reading the drain function's answer: %w", err)
	}
	if out.FunctionError != nil {
		return group.Outcome{Token: order.Token, Result: group.Refused, Message: "the drain function failed: " + answer.ErrorMessage}, nil
	}
	return answer.Outcome, nil
}
