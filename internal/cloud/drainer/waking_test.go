package drainer

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/nodetend/nodetend/internal/cloud"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
)

// caller is a Client with a record of how it waited.
type caller struct {
	*Client
	told  int
	slept time.Duration
}

// refusedTimes returns a caller whose first n invocations get that error.
func refusedTimes(t *testing.T, n int32, status int, code string) *caller {
	var asked atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if asked.Add(1) <= n {
			w.Header().Set("X-Amzn-Errortype", code)
			http.Error(w, "{}", status)
			return
		}
		fmt.Fprintf(w, `{"outcome": {"result": %q}}`, machine.Accepted)
	}))
	t.Cleanup(server.Close)
	c := &caller{}
	c.Client = New(aws.Config{Region: "us-east-1", BaseEndpoint: &server.URL}, "drain", func(_ context.Context, d time.Duration) error {
		c.slept += d
		return nil
	})
	c.Waking = func() { c.told++ }
	return c
}

func (c *caller) check(t *testing.T) (machine.Outcome, error) {
	return c.Do(t.Context(), group.Ref{Cluster: "prod", Name: "web"}, machine.Check, machine.Order{})
}

func TestAWakingFunctionIsAnnouncedOnceAndAwaited(t *testing.T) {
	for code, status := range map[string]int{"ResourceNotReadyException": 502, "ENINotReadyException": 502, "ResourceConflictException": 409} {
		c := refusedTimes(t, 3, status, code)
		// One wait for each refusal shows that the SDK retried none of them.
		if outcome, err := c.check(t); err != nil || outcome.Result != machine.Accepted || c.told != 1 || c.slept != 3*tryEvery {
			t.Errorf("%s: got %q, %v after %d announcements and %v; want Accepted after one and three waits",
				code, outcome.Result, err, c.told, c.slept)
		}
	}
}

func TestAllCallsShareOneWait(t *testing.T) {
	c := refusedTimes(t, 1000, 502, "ResourceNotReadyException")
	for range 2 {
		if _, err := c.check(t); !errors.Is(err, ErrInactive) || c.told != 1 || c.slept != 6*time.Minute {
			t.Errorf("got %v after %d announcements and %v; want ErrInactive after one and 6m", err, c.told, c.slept)
		}
	}
}

func TestAnotherErrorIsNotAwaited(t *testing.T) {
	c := refusedTimes(t, 1, 403, "AccessDeniedException")
	if _, err := c.check(t); !cloud.Is(err, "AccessDeniedException") || c.told != 0 || c.slept != 0 {
		t.Errorf("got %v after %d announcements and %v; want the denial at once", err, c.told, c.slept)
	}
}

func TestAnInterruptEndsTheWait(t *testing.T) {
	c := refusedTimes(t, 1, 502, "ResourceNotReadyException")
	c.sleep = func(context.Context, time.Duration) error { return context.Canceled }
	if _, err := c.check(t); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the interrupt", err)
	}
}
