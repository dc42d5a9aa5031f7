package wire

import (
	"bytes"
	"io"
	"net/http"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/retry"

	"github.com/nodetend/nodetend/internal/sim/engine"
)

// Latency is how long a call takes. It takes effect halfway.
const Latency = 50 * time.Millisecond

// Identity is the Value of a task that makes calls for a function.
type Identity struct {
	Caller Caller
	Role   Role
}

// Config returns the configuration for SDK clients that call the network in
// process. A call is made with the Identity of the running task, so one client
// serves interleaved invocations. Without an Identity the caller is an
// outsider, and outside any task a call takes no time.
func (n *Network) Config() aws.Config {
	return aws.Config{
		Region:      n.Home.Region,
		Credentials: aws.AnonymousCredentials{},
		HTTPClient:  client{n},
		Retryer: func() aws.Retryer {
			return retry.NewStandard(func(o *retry.StandardOptions) { o.Backoff = backoff{n.engine} })
		},
	}
}

type client struct{ *Network }

// Do implements aws.HTTPClient.
func (c client) Do(r *http.Request) (*http.Response, error) {
	return c.Carry(c.services[serviceName(r)], r)
}

// Carry takes a request to a service, which need not be registered, on behalf of the running task.
func (n *Network) Carry(service Service, r *http.Request) (*http.Response, error) {
	var body []byte
	if r.Body != nil {
		var err error
		if body, err = io.ReadAll(r.Body); err != nil {
			return nil, err
		}
	}
	var who Identity
	task := n.engine.Current()
	if task != nil {
		who, _ = task.Value.(Identity)
	}

	n.Pause(Latency / 2)
	x, err := n.exchange(service, r, body, who.Caller, who.Role)
	var response Response
	if err == nil {
		response, err = x.response()
	}
	if err != nil {
		n.engine.Fail(err)
		response = notImplemented(r, err)
	}
	if x.Crashed {
		task.Kill()
	}
	n.Pause(Latency / 2)

	return &http.Response{
		StatusCode:    response.Status,
		Header:        response.Header,
		Body:          io.NopCloser(bytes.NewReader(response.Body)),
		ContentLength: int64(len(response.Body)),
		Request:       r,
	}, nil
}

// Pause spends virtual time in the running task. Outside any task it does nothing.
func (n *Network) Pause(d time.Duration) { pause(n.engine, d) }

func pause(e *engine.Engine, d time.Duration) {
	if e.Current() != nil {
		e.Sleep(d)
	}
}

// backoff is the SDK's exponential backoff with seeded jitter. It spends the
// delay in virtual time and leaves none for the SDK to sleep.
type backoff struct{ engine *engine.Engine }

// BackoffDelay implements retry.BackoffDelayer.
func (b backoff) BackoffDelay(attempt int, err error) (time.Duration, error) {
	ceiling := 50 * time.Millisecond
	if retry.IsErrorThrottles(retry.DefaultThrottles).IsErrorThrottle(err).Bool() {
		ceiling = time.Second
	}
	for range attempt - 1 {
		ceiling = min(2*ceiling, retry.DefaultMaxBackoff)
	}
	pause(b.engine, time.Duration(b.engine.Rand().Int64N(int64(ceiling))))
	return 0, nil
}
