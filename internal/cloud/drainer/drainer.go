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

	"github.com/nodetend/nodetend/internal/cloud"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
)

// Client calls one stack's drain functions. It is not safe for concurrent use.
type Client struct {
	// Waking, if set, is called once, before the Client first waits for the function to wake.
	Waking func()
	// Via, if set, gives a group's drain-via. Prefix makes a function's name of that.
	Via    func(context.Context, group.Ref) (string, error)
	Prefix string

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
	function, via := c.function, ""
	if c.Via != nil {
		if via, err = c.Via(ctx, ref); err != nil {
			return machine.Outcome{}, err
		} else if via != "" {
			function = c.Prefix + via
		}
	}
	out, err := c.invoke(ctx, function, payload)
	if via != "" && cloud.Is(err, "ResourceNotFoundException") {
		return machine.NoDrainFunction(order, via), nil
	} else if err != nil {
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
