package sqs

import (
	"crypto/md5" //nolint:gosec // SQS answers with this checksum, and the SDK checks it.
	"fmt"
	"net/http"
	"time"

	"github.com/nodetend/nodetend/internal/sim/wire"
)

const (
	maxEntries = 10
	maxDelay   = 900
)

// SendInput is the Input of a SendMessageBatch call.
type SendInput struct {
	QueueURL string
	Entries  []struct {
		ID, MessageBody string
		DelaySeconds    int
	}
}

type entryResult struct {
	ID        string `json:"Id"`
	MessageID string `json:"MessageId,omitempty"`
	MD5       string `json:"MD5OfMessageBody,omitempty"`

	Code, Message string `json:",omitempty"`
	SenderFault   bool   `json:",omitempty"`
}

// Name implements wire.Service.
func (*Service) Name() string { return "sqs" }

// Decode implements wire.Service.
func (s *Service) Decode(r *http.Request, body []byte) (*wire.Call, error) {
	if operation := wire.Target(r); operation != "SendMessageBatch" {
		return nil, wire.Unimplemented("sqs:%s", operation)
	}
	// IAM has no action for the batch itself.
	return wire.JSONCall(wire.JSON10, "sqs:SendMessage", body, func(in *SendInput) []string {
		if q := s.queues[in.QueueURL]; q != nil {
			return []string{q.ARN}
		}
		return nil
	}, s.sendBatch)
}

func (s *Service) sendBatch(_ wire.Caller, in *SendInput) (any, error) {
	q := s.queues[in.QueueURL]
	switch {
	case q == nil:
		return nil, wire.Errorf("QueueDoesNotExist", "The specified queue does not exist.")
	case len(in.Entries) == 0:
		return nil, wire.Errorf("EmptyBatchRequest", "There should be at least one SendMessageBatchRequestEntry in the request.")
	case len(in.Entries) > maxEntries:
		return nil, wire.Errorf("TooManyEntriesInBatchRequest", "Maximum number of entries per request are %d.", maxEntries)
	}
	var out struct{ Successful, Failed []entryResult }
	for _, e := range in.Entries {
		if e.DelaySeconds < 0 || e.DelaySeconds > maxDelay {
			out.Failed = append(out.Failed, entryResult{
				ID: e.ID, Code: "InvalidParameterValue", Message: "DelaySeconds is invalid.", SenderFault: true,
			})
			continue
		}
		id := s.send(q, e.MessageBody, time.Duration(e.DelaySeconds)*time.Second)
		sum := md5.Sum([]byte(e.MessageBody)) //nolint:gosec // See the import.
		out.Successful = append(out.Successful, entryResult{ID: e.ID, MessageID: id, MD5: fmt.Sprintf("%x", sum)})
	}
	return out, nil
}
