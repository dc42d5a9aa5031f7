// Package simtest holds what the tests of the simulated services share.
package simtest

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/aws/smithy-go"
	"github.com/google/go-cmp/cmp"

	"github.com/nodetend/nodetend/internal/sim/engine"
)

// Start is when the clock of a test begins.
var Start = time.Date(2026, time.March, 2, 9, 0, 0, 0, time.UTC)

// Engine returns an engine that is closed with the test.
func Engine(t *testing.T) *engine.Engine {
	t.Helper()
	e := engine.New(Start, 1)
	t.Cleanup(e.Close)
	return e
}

// Must ends the test if err is not nil.
func Must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Equal fails the test if got differs from want.
func Equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// Mentions fails the test unless err says text.
func Mentions(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("error is %v, want one that mentions %q", err, text)
	}
}

// Code returns the AWS error code in err, the text of any other error, or "" for nil.
func Code(err error) string {
	if refusal, ok := errors.AsType[smithy.APIError](err); ok {
		return refusal.ErrorCode()
	}
	if err != nil {
		return err.Error()
	}
	return ""
}
