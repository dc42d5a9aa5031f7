package events_test

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eventbridge"
	"github.com/aws/aws-sdk-go-v2/service/eventbridge/types"

	"github.com/nodetend/nodetend/internal/sim/events"
	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/internal/sim/stack"
	"github.com/nodetend/nodetend/internal/sim/wire"
)

// tally counts deliveries by detail-type.
type tally map[string]int

func (t tally) InvokeAsync(_ string, payload []byte) {
	var event events.Envelope
	if json.Unmarshal(payload, &event) == nil {
		t[event.DetailType]++
	}
}

func TestDelivery(t *testing.T) {
	for name, c := range map[string]struct {
		faults events.Faults
		want   tally
	}{
		"clean":    {events.Faults{}, tally{"Match": 1, "Scheduled Event": 3}},
		"lost":     {events.Faults{Lose: 1}, tally{"Scheduled Event": 3}},
		"repeated": {events.Faults{Repeat: 1}, tally{"Match": 2, "Scheduled Event": 6}},
		"late":     {events.Faults{Late: 1}, tally{"Match": 1, "Scheduled Event": 3}},
	} {
		e, got := simtest.Engine(t), tally{}
		bus := events.New(e, got)
		bus.Faults = c.faults
		simtest.Must(t, bus.Attach(stack.Function{
			Rules:     []stack.Rule{{Pattern: []byte(`{"source": ["app"], "detail": {"name": [{"prefix": "/a/"}]}}`)}},
			Schedules: []stack.Schedule{{Every: time.Hour}},
		}))
		bus.Emit(wire.Event{Source: "app", DetailType: "Match", Detail: map[string]string{"name": "/a/b"}})
		bus.Emit(wire.Event{Source: "app", DetailType: "Miss", Detail: map[string]string{"name": "/ab"}})
		simtest.Must(t, e.RunFor(time.Second))
		simtest.Equal(t, name+": on time", got["Match"] > 0, c.faults.Late+c.faults.Lose == 0)
		simtest.Must(t, e.RunFor(150*time.Minute))
		simtest.Equal(t, name, got, c.want)
	}
}

func TestPutEventsFailsEntryByEntry(t *testing.T) {
	n := wire.New(simtest.Engine(t))
	bus := events.New(n.Engine(), tally{})
	n.Register(bus)
	var details []string
	bus.Observe(func(event events.Envelope) { details = append(details, string(event.Detail)) })
	entry := func(source, detail string) types.PutEventsRequestEntry {
		return types.PutEventsRequestEntry{Source: &source, DetailType: new("Note"), Detail: &detail}
	}
	client := eventbridge.NewFromConfig(n.Config())

	out, err := client.PutEvents(t.Context(), &eventbridge.PutEventsInput{
		Entries: []types.PutEventsRequestEntry{entry("app", `{"a":1}`), entry("app", "text"), entry("aws.eks", "{}")},
	})
	simtest.Must(t, err)
	var codes []string
	for _, result := range out.Entries {
		codes = append(codes, aws.ToString(result.ErrorCode))
	}
	simtest.Equal(t, "codes", codes, []string{"", "MalformedDetail", "NotAuthorizedForSourceException"})
	simtest.Equal(t, "failed", out.FailedEntryCount, 2)
	simtest.Equal(t, "on the bus", details, []string{`{"a":1}`})

	_, err = client.PutEvents(t.Context(), &eventbridge.PutEventsInput{Entries: make([]types.PutEventsRequestEntry, 11)})
	simtest.Equal(t, "eleven entries", simtest.Code(err), "ValidationException")
}
