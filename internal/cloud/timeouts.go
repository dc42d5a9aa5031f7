package cloud

import (
	"errors"
	"net"
	"net/http"
	"strings"
	"time"

	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	smithyhttp "github.com/aws/smithy-go/transport/http"
)

// Timeouts bound one attempt at a call. Left alone, the SDK dials for 30 seconds and then waits for an answer for ever.
// https://docs.aws.amazon.com/sdk-for-go/v2/developer-guide/configure-http.html
type Timeouts struct {
	// Dial includes the DNS lookup.
	Dial      time.Duration
	Handshake time.Duration
	// Attempt runs to the end of the answer. It must exceed the other two together, or a missing route would read as a slow answer.
	Attempt time.Duration
}

// Client returns an HTTP client for the SDK.
func (t Timeouts) Client() *awshttp.BuildableClient {
	return awshttp.NewBuildableClient().
		WithDialerOptions(func(d *net.Dialer) { d.Timeout = t.Dial }).
		WithTransportOptions(func(tr *http.Transport) { tr.TLSHandshakeTimeout = t.Handshake }).
		WithTimeout(t.Attempt)
}

// NoConnection returns why a call could make no connection to AWS. Any other error, such as a connection that broke later, gives nil.
func NoConnection(err error) error {
	unsent, ok := errors.AsType[*smithyhttp.RequestSendError](err)
	if !ok {
		return nil
	}
	op, ok := errors.AsType[*net.OpError](unsent)
	undialled := ok && (op.Op == "dial" || op.Op == "proxyconnect")
	// A firewall that filters by host name accepts the connection and drops the handshake. Go exports no type for that error.
	if undialled || strings.HasSuffix(unsent.Error(), "TLS handshake timeout") {
		return unsent.Err
	}
	return nil
}
