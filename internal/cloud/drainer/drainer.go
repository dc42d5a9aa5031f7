// Package drainer invokes the drain function, through which the command line sees a
// cluster with the stack's own identity and network.
package drainer

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/lambda"

	"github.com/nodetend/nodetend/internal/group"
	"github.com/nodetend/nodetend/internal/machine"
)

// Client calls one stack's drain function. It is not safe for concurrent use.
type Client struct {
	// Waking, if set, is called once, before the Client first waits for the function to wake.
	Waking func()

	api      *lambda.Client
	function string
	sleep    func(context.Context, time.Duration) error
	waited   time.Duration
}

// New returns a Client.
func New(cfg aws.Config, function string, sleep func(context.Context, time.Duration) error) *Client {
	api := lambda.NewFromConfig(cfg, func(o *lambda.Options) { o.Retryer = patientRetryer{o.Retryer} })
	return &Client{api: api, function: function, sleep: sleep}
}

// Do has the function carry out Inspect, Check or Uncordon. A function that fails has refused.
func (c *Client) Do(ctx context.Context, ref group.Ref, step machine.Step, order machine.Order) (machine.Outcome, error) {
	payload, err := json.Marshal(machine.Payload{Group: ref, Next: step, Order: order})
	if err != nil {
		return machine.Outcome{}, err
	}
	out, err := c.invoke(ctx, payload)
	if err != nil {
		return machine.Outcome{}, err
	}
	var answer struct {
		Outcome      machine.Outcome `json:"outcome"`
		ErrorMessage string          `json:"errorMessage"`
	}
	if err := json.Unmarshal(out.Payload, &answer); err != nil {
		return machine.Outcome{}, fmt.Errorf("reading the drain function's answer: %w", err)
	}
	if out.FunctionError != nil {
		return machine.Outcome{Token: order.Token, Result: machine.Refused, Message: "the drain function failed: " + answer.ErrorMessage}, nil
	}
	return answer.Outcome, nil
}
