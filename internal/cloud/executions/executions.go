// Package executions starts and looks up the state machine's executions.
package executions

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sfn"
	"github.com/aws/aws-sdk-go-v2/service/sfn/types"

	"github.com/nodetend/nodetend/internal/cloud"
)

// Client calls Step Functions about one state machine.
type Client struct {
	api     *sfn.Client
	machine string
}

// New returns a Client for the state machine with this ARN.
func New(cfg aws.Config, machine string) *Client {
	return &Client{sfn.NewFromConfig(cfg, func(o *sfn.Options) { o.RetryMaxAttempts = cloud.Attempts }), machine}
}

// Start makes sure that the execution has been started. A repeat starts no second one.
func (c *Client) Start(ctx context.Context, name, input string) error {
	_, err := c.api.StartExecution(ctx, &sfn.StartExecutionInput{StateMachineArn: &c.machine, Name: &name, Input: &input})
	if err != nil && !cloud.Is(err, "ExecutionAlreadyExists") {
		return fmt.Errorf("starting execution %s: %w", name, err)
	}
	return nil
}

// Status is how an execution stands.
type Status struct {
	Exists bool
	Ended  time.Time // zero while it runs
}

// Status looks an execution up by name.
func (c *Client) Status(ctx context.Context, name string) (Status, error) {
	arn := strings.Replace(c.machine, ":stateMachine:", ":execution:", 1) + ":" + name
	out, err := c.api.DescribeExecution(ctx, &sfn.DescribeExecutionInput{ExecutionArn: &arn})
	switch {
	case cloud.Is(err, "ExecutionDoesNotExist"):
		return Status{}, nil
	case err != nil:
		return Status{}, fmt.Errorf("describing execution %s: %w", name, err)
	case out.Status == types.ExecutionStatusRunning:
		return Status{Exists: true}, nil
	}
	return Status{Exists: true, Ended: aws.ToTime(out.StopDate)}, nil
}
