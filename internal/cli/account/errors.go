package account

import (
	"errors"
	"fmt"
	"regexp"

	"github.com/aws/smithy-go"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"github.com/nodetend/nodetend/internal/cloud"
	"github.com/nodetend/nodetend/internal/cloud/drainer"
	"github.com/nodetend/nodetend/internal/cloud/paramwrite"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// NotFoundError says that a stack, a group or a block does not exist.
type NotFoundError struct{ error }

// NotFound returns a NotFoundError.
func NotFound(format string, args ...any) error { return NotFoundError{fmt.Errorf(format, args...)} }

// AWSError says that AWS could not be reached, or would not do what was asked.
type AWSError struct{ error }

func refused(format string, args ...any) error { return AWSError{fmt.Errorf(format, args...)} }

var deniedAction = regexp.MustCompile(`not authorized to perform: (\S+)(?: on resource: (\S+))?`)

// Denied reports whether the caller lacks a right.
func Denied(err error) bool {
	return cloud.Is(err, "AccessDenied", "AccessDeniedException", "UnauthorizedOperation", "AuthorizationError")
}

// Explain turns an SDK error into an AWSError of one short line, and leaves others as they are.
func Explain(err error) error {
	if errors.Is(err, drainer.ErrInactive) {
		return AWSError{err}
	}
	call, ok := errors.AsType[*smithy.OperationError](err)
	if !ok {
		return err
	}
	what := call.ServiceID + " " + call.OperationName
	if cause := cloud.NoConnection(err); cause != nil {
		return refused("cannot reach AWS for %s: %v; check the network and any proxy (a private subnet needs NAT or VPC endpoints)", what, cause)
	}
	if unsent, ok := errors.AsType[*smithyhttp.RequestSendError](err); ok {
		return refused("cannot reach AWS for %s: %v", what, unsent.Err)
	}
	answer, ok := errors.AsType[smithy.APIError](err)
	switch {
	case !ok:
		return refused("%s failed: %v", what, call.Err)
	case Denied(err):
		if match := deniedAction.FindStringSubmatch(answer.ErrorMessage()); match != nil {
			what = match[1]
			if match[2] != "" && match[2] != "*" {
				what += " on " + match[2]
			}
		}
		return refused("access denied: your AWS identity needs %s", what)
	case cloud.Is(err, "ParameterLimitExceeded"):
		return refused("Parameter Store is full in this Region; delete a parameter, or pay for more with %s", paramwrite.LimitRemedy)
	case cloud.Is(err, "ExpiredToken", "ExpiredTokenException", "InvalidClientTokenId", "UnrecognizedClientException", "SignatureDoesNotMatch",
		"InvalidSignatureException"):
		return refused("AWS does not accept the credentials (%s); sign in again", answer.ErrorCode())
	}
	return refused("AWS refused %s with %s: %s", what, answer.ErrorCode(), phrase.Clause(answer.ErrorMessage()))
}
