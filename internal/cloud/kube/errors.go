package kube

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/nodetend/nodetend/internal/cloud"
)

// The troubles that last until a person acts.
var (
	ErrUnreachable  = errors.New("no connection")
	ErrUnauthorized = errors.New("HTTP 401")
	ErrForbidden    = errors.New("HTTP 403")
)

// ErrNoReplicaCount means that a workload's owner does not tell how many pods it wants.
var ErrNoReplicaCount = errors.New("no count of replicas")

// ErrOutOfTime means that a call was not made, as it might have outlasted the function.
var ErrOutOfTime error = passingError{errors.New("the function's time is nearly up")}

// passingError is trouble that trying again will settle. It counts as
// cloud.ErrContended, and keeps its own words.
type passingError struct{ cause error }

func (e passingError) Error() string   { return e.cause.Error() }
func (e passingError) Unwrap() []error { return []error{e.cause, cloud.ErrContended} }

// classify marks a failed call as lasting or passing trouble. What is neither stays as it is.
func classify(err error) error {
	if err == nil {
		return nil
	}
	status, answered := errors.AsType[*apierrors.StatusError](err)
	if !answered {
		if cause := noConnection(err); cause != nil {
			return fmt.Errorf("%w: %w", ErrUnreachable, cause)
		}
		return passingError{err}
	}
	switch code := status.Status().Code; {
	case code == http.StatusUnauthorized:
		return ErrUnauthorized
	case code == http.StatusForbidden && !deniedByAdmission(status):
		return fmt.Errorf("%w: %w", ErrForbidden, err)
	case code == http.StatusConflict, code == http.StatusGone, code == http.StatusTooManyRequests, code >= http.StatusInternalServerError:
		return passingError{err}
	}
	return err
}

// noConnection finds why a connection could not be made. One that broke later gives nil.
func noConnection(err error) error {
	if op, found := errors.AsType[*net.OpError](err); found && op.Op == "dial" {
		return op
	}
	if untrusted, found := errors.AsType[*tls.CertificateVerificationError](err); found {
		return untrusted
	}
	return nil
}

// deniedByAdmission tells a 403 about one object from one about our rights. Admission webhooks
// and policies can be told from RBAC only by the API server's wording.
func deniedByAdmission(err *apierrors.StatusError) bool {
	return apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause) ||
		strings.Contains(err.Error(), "admission webhook") || strings.Contains(err.Error(), "ValidatingAdmissionPolicy")
}
