package cloud

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/aws/smithy-go"

	"github.com/nodetend/nodetend/internal/model/machine"
)

func answer(code string) error {
	return fmt.Errorf("calling AWS: %w", &smithy.GenericAPIError{Code: code, Message: "in AWS's words"})
}

func TestTransient(t *testing.T) {
	for err, want := range map[error]bool{
		answer("Throttling"):                    true,
		answer("ThrottlingException"):           true,
		answer("ScalingActivityInProgress"):     true,
		answer("TransactionConflictException"):  true,
		fmt.Errorf("storing: %w", ErrContended): true,
		context.DeadlineExceeded:                true,
		answer("AccessDeniedException"):         false,
		answer("InvalidParameterException"):     false,
		errors.New("unreadable item"):           false,
	} {
		if got := Transient(err); got != want {
			t.Errorf("%v: got %t; want %t", err, got, want)
		}
	}
}

func TestARefusalIsAnAnswerAndAnyOtherErrorStaysOne(t *testing.T) {
	for code, want := range map[string]machine.Result{
		"InvalidParameterException": machine.Invalid,
		"ValidationError":           machine.Invalid,
		"InvalidRequestException":   machine.Refused,
		"ClientException":           machine.Refused,
		"AccessDeniedException":     "",
		"Throttling":                "",
		"ServerException":           "",
	} {
		outcome, err := Outcome("", answer(code))
		if outcome.Result != want || (err != nil) != (want == "") || err == nil && outcome.Message != "in AWS's words" {
			t.Errorf("%s: got %+v, %v; want the result %q", code, outcome, err, want)
		}
	}
}
