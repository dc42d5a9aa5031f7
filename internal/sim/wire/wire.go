// Package wire connects the real AWS SDK clients to the simulated services. It
// routes each HTTP request to its service, checks the caller's role, injects
// faults, and answers in the service's own protocol.
package wire

import (
	"fmt"
	"net/http"
	"time"
)

// The partition, and the Region and account of a network that is given no others.
const (
	Partition = "aws"
	Region    = "us-east-1"
	Account   = "111122223333"
)

// ClusterDomain follows a cluster's name in the host of its Kubernetes API. No resolver knows it.
const ClusterDomain = ".eks.invalid"

// Home is the account and Region in which resources live.
type Home struct{ Account, Region string }

// DefaultHome returns the home of a scenario that has no sites.
func DefaultHome() Home { return Home{Account, Region} }

// ARN returns the ARN of a resource there.
func (h Home) ARN(service, resource string) string {
	return "arn:" + Partition + ":" + service + ":" + h.Region + ":" + h.Account + ":" + resource
}

// Principal returns the ARN of one of the account's IAM principals, such as "role/nodes".
func (h Home) Principal(name string) string {
	return "arn:" + Partition + ":iam::" + h.Account + ":" + name
}

// ARN returns the ARN of a resource in the default home.
func ARN(service, resource string) string { return DefaultHome().ARN(service, resource) }

// Service is a simulated AWS service.
type Service interface {
	// Name returns the signing name, which is also the first label of the
	// service's host: "eks", "states", "monitoring".
	Name() string
	// Decode reads a request and changes nothing. An error means that the
	// simulator does not implement the request; AWS's own refusals come from Call.Do.
	Decode(r *http.Request, body []byte) (*Call, error)
}

// Call is a decoded request that has not yet taken effect.
type Call struct {
	// Action is the IAM name of the operation, such as "eks:DescribeNodegroup".
	Action string
	// Resources are the ARNs on which the caller needs Action. None means "*".
	Resources []string
	// Conditions are the IAM context keys of the request.
	Conditions map[string][]string
	// Needs, if set, is what the caller must be allowed in place of the three
	// fields above. A DynamoDB transaction is authorised item by item.
	Needs []Permission
	// Objection, if set, is the resource's own say. It tells why a caller from an account is denied, or returns "".
	Objection func(account string, p Permission) string
	// Unreachable says that the call meets an outage, whoever makes it.
	Unreachable bool
	// Input is the decoded request, for observers.
	Input any
	// Protocol encodes the answer.
	Protocol Protocol
	// Do performs the call. An *Error is AWS's refusal; any other error says
	// that the simulator does not implement what was asked.
	Do func(Caller) (any, error)
}

// Permission is one question to IAM.
type Permission struct {
	Action     string
	Resource   string
	Conditions map[string][]string
}

// Permissions returns everything that the caller must be allowed.
func (c *Call) Permissions() []Permission {
	if c.Needs != nil {
		return c.Needs
	}
	if len(c.Resources) == 0 {
		return []Permission{{c.Action, "*", c.Conditions}}
	}
	needs := make([]Permission, len(c.Resources))
	for i, resource := range c.Resources {
		needs[i] = Permission{c.Action, resource, c.Conditions}
	}
	return needs
}

// Role decides what a function or state machine may do.
type Role interface {
	Allows(Permission) bool
}

// Caller says who makes a call. The zero Caller is an outsider, such as the AWS CLI.
type Caller struct {
	// Function is the name of the calling Lambda function.
	Function string
	// Execution names the state machine execution that invoked it, if one did.
	Execution string
}

// Outsider reports whether the caller is not one of a stack's functions.
func (c Caller) Outsider() bool { return c == Caller{} }

// Error is a refusal as AWS would send it.
type Error struct {
	Status  int
	Code    string
	Message string
	// Fields are further members of a JSON error body.
	Fields map[string]any
}

// Errorf returns an Error with HTTP status 400.
func Errorf(code, format string, args ...any) *Error {
	return &Error{Status: http.StatusBadRequest, Code: code, Message: fmt.Sprintf(format, args...)}
}

// WithStatus sets the HTTP status and returns e.
func (e *Error) WithStatus(status int) *Error {
	e.Status = status
	return e
}

func (e *Error) Error() string { return e.Code + ": " + e.Message }

// Unimplemented returns the error for something that AWS has and the simulator lacks.
func Unimplemented(format string, args ...any) error {
	return fmt.Errorf("the simulator does not implement "+format, args...)
}

// Event is what a service sends to EventBridge. The bus adds the rest of the envelope.
type Event struct {
	Source     string
	DetailType string
	Resources  []string
	// Detail is marshalled as JSON.
	Detail any
}

// Sink receives the events of a service.
type Sink = func(Event)

// Epoch returns t as the JSON protocols carry it: in seconds, to the millisecond.
func Epoch(t time.Time) float64 { return float64(t.UnixMilli()) / 1000 }
