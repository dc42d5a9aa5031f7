package drainer

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/lambda"

	"github.com/nodetend/nodetend/internal/cloud"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

const (
	// WakeWithin is how long a Client waits for the function, as the state machine does.
	WakeWithin = 6 * time.Minute
	tryEvery   = 10 * time.Second
)

// ErrInactive means that the function did not wake in time.
var ErrInactive = errors.New("the drain function is not ready")

// waking reports whether Lambda refused to invoke a function that is not active. One in a VPC
// goes Inactive after 14 idle days. The next invocation fails, and has Lambda connect it again.
// https://docs.aws.amazon.com/lambda/latest/dg/functions-states.html
func waking(err error) bool {
	return cloud.Is(err, "ResourceNotReadyException", "ENINotReadyException", "ResourceConflictException")
}

// patientRetryer does not retry a waking function, because invoke does. The SDK would spend its retry quota on Lambda's 502s.
type patientRetryer struct{ aws.Retryer }

// IsErrorRetryable implements aws.Retryer.
func (r patientRetryer) IsErrorRetryable(err error) bool {
	return !waking(err) && r.Retryer.IsErrorRetryable(err)
}

// invoke waits for a waking function. All the calls of a Client share one wait, so that a fleet does not wait once for each group.
func (c *Client) invoke(ctx context.Context, function string, payload []byte) (*lambda.InvokeOutput, error) {
	for {
		out, err := c.api.Invoke(ctx, &lambda.InvokeInput{FunctionName: &function, Payload: payload})
		switch {
		case err == nil:
			return out, nil
		case !waking(err):
			return nil, fmt.Errorf("invoking the drain function: %w", err)
		case c.waited >= WakeWithin:
			return nil, fmt.Errorf("%w after %s; try again, or see why with aws lambda get-function-configuration --function-name %s",
				ErrInactive, phrase.Span(WakeWithin), function)
		case c.waited == 0 && c.Waking != nil:
			c.Waking()
		}
		if err := c.sleep(ctx, tryEvery); err != nil {
			return nil, err
		}
		c.waited += tryEvery
	}
}
