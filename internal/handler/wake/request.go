package wake

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/nodetend/nodetend/internal/cloud/queue"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/plan/sweep"
)

// burstGap is how long a request waits for a later one, so that a burst of edits or releases makes one sweep.
const burstGap = 4 * time.Second

// Request is for a sweep of a cluster or of the fleet, ahead of the schedule.
type Request struct {
	Scope group.Ref `json:"scope"`
	At    time.Time `json:"at"`
}

// Kind says what a Message holds.
type Kind string

// The kinds.
const (
	KindRequest Kind = "request"
	KindPart    Kind = "part"
)

// Message is the body of a message in the sweep queue.
type Message struct {
	Kind    Kind       `json:"kind"`
	Request Request    `json:"ask,omitzero"`
	Part    sweep.Part `json:"part,omitzero"`
}

// ReadMessage reads a body. One that 917697a queued has no kind, and gets that of its content.
func ReadMessage(body string) (m Message, err error) {
	if err := json.Unmarshal([]byte(body), &m); err != nil {
		return m, fmt.Errorf("reading a message: %w", err)
	}
	if !m.Request.At.IsZero() {
		m.Kind = cmp.Or(m.Kind, KindRequest)
	}
	if len(m.Part.Clusters) > 0 {
		m.Kind = cmp.Or(m.Kind, KindPart)
	}
	return m, nil
}

// RequestSweep sends its message before it notes the request. A note with no message would stop the requests before it for nothing.
func (c *Client) RequestSweep(ctx context.Context, scope group.Ref) error {
	r := Request{scope, c.now().UTC()}
	if err := c.queue.Send(ctx, queue.Message{Body: Message{Kind: KindRequest, Request: r}, Delay: burstGap}); err != nil {
		return err
	}
	return c.store.SaveRequest(ctx, scope, r.At)
}

// QueueParts sends the parts of a sweep, each to arrive when it is due.
func (c *Client) QueueParts(ctx context.Context, parts []sweep.Part) error {
	var messages []queue.Message
	for _, part := range parts {
		messages = append(messages, queue.Message{Body: Message{Kind: KindPart, Part: part}, Delay: part.Due.Sub(part.Began)})
	}
	return c.queue.Send(ctx, messages...)
}
