// Package cloud sorts AWS's errors. Each package below it is a thin adapter for one
// service, so that a function links only the services that it calls.
package cloud

import (
	"context"
	"errors"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/smithy-go"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// Attempts is how often the SDK tries a call. With its default of three, throttling
// would end most sweeps of a large fleet.
const Attempts = 6

// OneAttempt is for calls that rest on a read just before. The state machine
// retries the whole step, which reads again.
const OneAttempt = 1

// ErrContended means that someone else got in first, and reading again will settle it.
var ErrContended = errors.New("a concurrent change got in first")

// Is reports whether AWS answered with one of the error codes.
func Is(err error, codes ...string) bool {
	apiErr, ok := errors.AsType[smithy.APIError](err)
	return ok && slices.Contains(codes, apiErr.ErrorCode())
}

// Transient reports whether trying again is likely to help.
func Transient(err error) bool {
	_, spent := errors.AsType[ratelimit.QuotaExceededError](err)
	return spent || errors.Is(err, ErrContended) || errors.Is(err, context.DeadlineExceeded) ||
		retry.IsErrorRetryables(retry.DefaultRetryables).IsErrorRetryable(err) == aws.TrueTernary ||
		Is(err, "ScalingActivityInProgress", "TransactionConflictException")
}

// Refused reports whether AWS has answered with an error that another try won't end.
func Refused(err error) bool {
	_, answered := errors.AsType[smithy.APIError](err)
	return answered && !Transient(err)
}

// Brief words an error without the request's id, so that one cause always reads the same.
func Brief(err error) string {
	if apiErr, ok := errors.AsType[smithy.APIError](err); ok {
		return phrase.Clause(apiErr.ErrorCode() + ": " + apiErr.ErrorMessage())
	}
	if _, unsent := errors.AsType[*smithyhttp.RequestSendError](err); unsent {
		return "there is no connection"
	}
	return phrase.Clause(err.Error())
}

// Outcome turns the end of a call that changes a group into a step's answer. AWS's
// refusals are data for the next decision; every other error stays an error.
func Outcome(id string, err error) (machine.Outcome, error) {
	var result machine.Result
	switch {
	case err == nil:
		return machine.Outcome{Result: machine.Accepted, ID: id}, nil
	case Is(err, "ResourceInUseException", "ResourceNotFoundException"):
		result = machine.Busy
	case Is(err, "InvalidParameterException", "ValidationError", "InvalidParameterValue", "InvalidParameterCombination"):
		result = machine.Invalid
	case Is(err, "InvalidRequestException", "ClientException", "ResourceLimitExceededException", "VersionLimitExceeded"):
		result = machine.Refused
	default:
		return machine.Outcome{}, err
	}
	apiErr, _ := errors.AsType[smithy.APIError](err)
	return machine.Outcome{Result: result, Message: apiErr.ErrorMessage()}, nil
}

// Int32 converts an optional size for the SDK. Sizes are far below its limit.
func Int32(n *int) *int32 {
	if n == nil {
		return nil
	}
	return new(int32(*n)) //nolint:gosec // see above
}

// Optional converts a string for the SDK, leaving out one that is empty.
func Optional(s string) *string {
	if s == "" {
		return nil
	}
	return &s
}
