package alarms

import (
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/sim/cloudwatch"
	"github.com/nodetend/nodetend/internal/sim/engine"
	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/internal/sim/wire"
)

var start = time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)

func minute(n int) time.Time { return start.Add(time.Duration(n) * time.Minute) }

func setUp() (*engine.Engine, *wire.Network, *cloudwatch.Service) {
	e := engine.New(start, 1)
	network := wire.New(e)
	s := cloudwatch.New(network)
	network.Register(s)
	return e, network, s
}

func TestWhatAnAlarmSays(t *testing.T) {
	quiet, firing := group.Alarm{Exists: true, Since: minute(1)}, group.Alarm{Exists: true, Firing: true, Since: minute(1)}
	blind := func(since int) group.Alarm { return group.Alarm{Exists: true, NoData: true, Since: minute(since)} }
	for name, test := range map[string]struct {
		kind       cloudwatch.Type
		state      cloudwatch.State
		evaluation string
		want       group.Alarm
	}{
		"a log alarm":             {cloudwatch.Log, cloudwatch.Alarm, "", firing},
		"a composite alarm":       {cloudwatch.Composite, cloudwatch.Alarm, "", firing},
		"too little data":         {cloudwatch.Metric, cloudwatch.InsufficientData, "", blind(1)},
		"OK, with an error":       {cloudwatch.Metric, cloudwatch.OK, "EVALUATION_ERROR", blind(2)},
		"OK, with a failure":      {cloudwatch.Log, cloudwatch.OK, "EVALUATION_FAILURE", blind(2)},
		"OK, on part of the data": {cloudwatch.Metric, cloudwatch.OK, "PARTIAL_DATA", quiet},
		"firing, with an error":   {cloudwatch.Metric, cloudwatch.Alarm, "EVALUATION_ERROR", firing},
	} {
		t.Run(name, func(t *testing.T) {
			e, network, s := setUp()
			s.Add("5xx", test.kind)
			s.Set("5xx", cloudwatch.InsufficientData)
			e.After(time.Minute, func() { s.Set("5xx", cloudwatch.OK); s.Set("5xx", test.state) })
			e.After(2*time.Minute, func() { s.SetEvaluation("5xx", test.evaluation) })
			simtest.Must(t, e.RunFor(time.Hour))
			states, err := New(network.Config()).States(t.Context(), []string{"5xx"})
			simtest.Must(t, err)
			simtest.Equal(t, "the alarm", states["5xx"], test.want)
		})
	}
}

func TestAHistoryIsReadOnceAndOnlyAsFarAsItIsAsked(t *testing.T) {
	const changes = 250
	e, network, s := setUp()
	s.Add("5xx", cloudwatch.Log)
	for n := range changes {
		e.After(time.Duration(n)*time.Minute, func() { s.Set("5xx", []cloudwatch.State{cloudwatch.Alarm, cloudwatch.OK}[n%2]) })
	}
	simtest.Must(t, e.RunFor(changes*time.Minute))
	calls := 0
	network.Observe(func(wire.Exchange) { calls++ })
	history := New(network.Config()).History("5xx")
	for _, ask := range []struct{ from, calls int }{{240, 1}, {160, 1}, {248, 1}, {150, 2}, {0, 3}, {100, 3}} {
		got, err := history.Since(t.Context(), minute(ask.from))
		simtest.Must(t, err)
		simtest.Equal(t, "the changes and the calls so far", []int{len(got), calls}, []int{changes - ask.from, ask.calls})
		simtest.Equal(t, "the first change", got[0], group.AlarmChange{At: minute(ask.from), IsFiring: true})
	}
}
