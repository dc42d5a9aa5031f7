package cloud

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/url"
	"testing"
	"time"

	smithyhttp "github.com/aws/smithy-go/transport/http"
)

// listen serves one connection on loopback, and returns the address.
func listen(t *testing.T, serve func(net.Conn)) string {
	l, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = l.Close() })
	go func() {
		if conn, err := l.Accept(); err == nil {
			serve(conn)
			_ = conn.Close()
		}
	}()
	return l.Addr().String()
}

func TestEachTimeoutEndsACallAndOnlySomeMeanNoConnection(t *testing.T) {
	silent := func(conn net.Conn) { _, _ = io.Copy(io.Discard, conn) }
	hangUp := func(conn net.Conn) { _, _ = conn.Read(make([]byte, 1)) }
	// Each row sets only the limit that it tests, so no other can end the call.
	for name, test := range map[string]struct {
		timeouts     Timeouts
		scheme       string
		serve        func(net.Conn)
		noConnection bool
	}{
		"the dial times out":      {Timeouts{Dial: time.Nanosecond}, "http", silent, true},
		"the handshake times out": {Timeouts{Handshake: time.Millisecond}, "https", silent, true},
		"the answer never comes":  {Timeouts{Attempt: 50 * time.Millisecond}, "http", silent, false},
		"the connection breaks":   {Timeouts{}, "http", hangUp, false},
	} {
		t.Run(name, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			defer cancel()
			r := smithyhttp.NewStackRequest().(*smithyhttp.Request)
			r.URL = &url.URL{Scheme: test.scheme, Host: listen(t, test.serve)}
			_, _, err := smithyhttp.NewClientHandlerWithOptions(test.timeouts.Client()).Handle(ctx, r)
			if err == nil || ctx.Err() != nil {
				t.Fatalf("got %v, want the client itself to end the call", err)
			}
			if cause := NoConnection(err); (cause != nil) != test.noConnection {
				t.Errorf("%v: got the cause %v, want one: %t", err, cause, test.noConnection)
			}
		})
	}
}

func TestOnlyAnAWSCallCanHaveNoConnection(t *testing.T) {
	dial := &net.OpError{Op: "dial", Net: "tcp", Err: context.DeadlineExceeded}
	for err, want := range map[error]bool{
		nil:                  false,
		answer("Throttling"): false,
		dial:                 false,
		&smithyhttp.RequestSendError{Err: &net.OpError{Op: "proxyconnect", Net: "tcp", Err: dial}}: true,
		&smithyhttp.RequestSendError{Err: http.ErrSchemeMismatch}:                                  false,
	} {
		if cause := NoConnection(err); (cause != nil) != want {
			t.Errorf("%v: got the cause %v, want one: %t", err, cause, want)
		}
	}
}
