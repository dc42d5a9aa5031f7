package handler

import (
	"context"

	"github.com/aws/aws-lambda-go/lambda"
	"github.com/aws/aws-lambda-go/lambda/messages"

	"github.com/nodetend/nodetend/internal/cloud"
)

// The names under which the state machine sees a handler's errors.
const (
	Transient = "Transient" // retried
	Failed    = "Failed"    // caught, and told as Step Failed
)

// Handler adapts a function for Lambda and names its errors. Left alone, the runtime
// would report the Go type of the outermost wrapper, which no Retry could match.
func Handler[In, Out any](handle func(context.Context, In) (Out, error)) lambda.Handler {
	return lambda.NewHandler(func(ctx context.Context, in In) (Out, error) {
		out, err := handle(ctx, in)
		switch {
		case err == nil:
			return out, nil
		case cloud.Transient(err):
			return out, messages.InvokeResponse_Error{Type: Transient, Message: err.Error()}
		}
		return out, messages.InvokeResponse_Error{Type: Failed, Message: err.Error()}
	})
}
