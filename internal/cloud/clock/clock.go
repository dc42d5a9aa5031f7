// Package clock tells the time as the endpoint has it, from the Date of its answers.
// Ages then come out right on a machine whose clock is off, and in a simulated world.
package clock

import (
	"context"
	"net/http"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
)

// Clock is an HTTP client that remembers when it was answered.
type Clock struct {
	next aws.HTTPClient

	mu          sync.Mutex
	first, last reading
}

// A reading is one moment on both clocks.
type reading struct{ theirs, ours time.Time }

// New returns a Clock that sends its requests through next.
func New(next aws.HTTPClient) *Clock { return &Clock{next: next} }

// Do implements aws.HTTPClient.
func (c *Clock) Do(r *http.Request) (*http.Response, error) {
	response, err := c.next.Do(r)
	if err != nil {
		return nil, err
	}
	if date, err := http.ParseTime(response.Header.Get("Date")); err == nil {
		c.note(reading{date.UTC(), time.Now()})
	}
	return response, nil
}

func (c *Clock) note(r reading) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.last = r
	if c.first == (reading{}) {
		c.first = r
	}
}

// Now is the time of the latest answer, to the second. Before any, it is this machine's.
func (c *Clock) Now() time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.last == (reading{}) {
		return time.Now().UTC()
	}
	return c.last.theirs
}

// Sleep lets about d pass at the endpoint, or ends with ctx.
func (c *Clock) Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(c.inOurTime(d)):
		return nil
	}
}

// inOurTime shortens d for an endpoint whose clock runs fast. Until there has been
// time to tell, it allows no more than a second.
func (c *Clock) inOurTime(d time.Duration) time.Duration {
	const (
		shortest = 100 * time.Millisecond
		rounding = 2 * time.Second // of two Dates, from servers that differ a little
	)
	c.mu.Lock()
	defer c.mu.Unlock()
	theirs, ours := c.last.theirs.Sub(c.first.theirs), c.last.ours.Sub(c.first.ours)
	switch {
	case theirs > 2*ours+rounding:
		return max(time.Duration(float64(d)*float64(ours)/float64(theirs)), shortest)
	case ours < time.Second:
		return min(d, time.Second)
	}
	return d
}
