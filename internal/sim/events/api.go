package events

import (
	"encoding/json"
	"net/http"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/sim/wire"
)

const (
	maxEntries    = 10
	maxEntryBytes = 256 << 10
)

// PutEventsInput is the Input of a PutEvents call.
type PutEventsInput struct{ Entries []Entry }

// Entry is one event of a PutEvents call.
type Entry struct {
	Source       string
	DetailType   string
	Detail       string
	Resources    []string
	EventBusName string
	Time         *float64
}

type entryResult struct {
	EventID      string `json:"EventId,omitempty"`
	ErrorCode    string `json:",omitempty"`
	ErrorMessage string `json:",omitempty"`
}

// Name implements wire.Service.
func (*Bus) Name() string { return "events" }

// Decode implements wire.Service.
func (b *Bus) Decode(r *http.Request, body []byte) (*wire.Call, error) {
	if operation := wire.Target(r); operation != "PutEvents" {
		return nil, wire.Unimplemented("events:%s", operation)
	}
	call, err := wire.JSONCall(wire.JSON11, "events:PutEvents", body, nil, b.putEvents)
	if err != nil {
		return nil, err
	}
	defaultBusARN := b.Home.ARN("events", "event-bus/default")
	for _, entry := range call.Input.(*PutEventsInput).Entries {
		if bus := entry.EventBusName; bus != "" && bus != "default" && bus != defaultBusARN {
			return nil, wire.Unimplemented("the event bus %q", bus)
		}
		call.Needs = append(call.Needs, wire.Permission{
			Action:     call.Action,
			Resource:   defaultBusARN,
			Conditions: map[string][]string{"events:source": {entry.Source}, "events:detail-type": {entry.DetailType}},
		})
	}
	return call, nil
}

func (b *Bus) putEvents(_ wire.Caller, in *PutEventsInput) (any, error) {
	if len(in.Entries) < 1 || len(in.Entries) > maxEntries {
		return nil, wire.Errorf("ValidationException",
			"Value at 'entries' failed to satisfy constraint: Member must have length between 1 and %d", maxEntries)
	}
	size := 0
	for _, entry := range in.Entries {
		size += len(entry.Source) + len(entry.DetailType) + len(entry.Detail) + len(strings.Join(entry.Resources, ""))
	}
	if size > maxEntryBytes {
		return nil, wire.Errorf("ValidationException", "Total size of the entries in the request is over the limit.")
	}

	var out struct {
		FailedEntryCount int
		Entries          []entryResult
	}
	for _, entry := range in.Entries {
		result := entry.refusal()
		if result.ErrorCode != "" {
			out.FailedEntryCount++
		} else {
			var err error
			event := wire.Event{
				Source: entry.Source, DetailType: entry.DetailType, Resources: entry.Resources, Detail: json.RawMessage(entry.Detail),
			}
			if result.EventID, err = b.put(event, entry.time(b.engine.Now())); err != nil {
				return nil, err
			}
		}
		out.Entries = append(out.Entries, result)
	}
	return out, nil
}

func (e Entry) time(now time.Time) time.Time {
	if e.Time == nil {
		return now
	}
	return time.Unix(int64(*e.Time), 0).UTC()
}

// refusal is why the entry fails while the call succeeds, or the zero result.
func (e Entry) refusal() entryResult {
	var detail map[string]json.RawMessage
	switch {
	case e.Source == "" || e.DetailType == "" || e.Detail == "":
		return entryResult{ErrorCode: "InvalidArgument", ErrorMessage: "Source, DetailType and Detail are required arguments."}
	case strings.HasPrefix(e.Source, "aws."):
		return entryResult{ErrorCode: "NotAuthorizedForSourceException", ErrorMessage: "Not authorized for the source."}
	case json.Unmarshal([]byte(e.Detail), &detail) != nil:
		return entryResult{ErrorCode: "MalformedDetail", ErrorMessage: "Detail is malformed."}
	default:
		return entryResult{}
	}
}
