// Package cloudwatch simulates CloudWatch alarms: their states and their
// history. There are no metrics; the scenario sets each state.
package cloudwatch

import (
	"time"

	"github.com/nodetend/nodetend/internal/sim/wire"
)

// Type is the kind of an alarm.
type Type string

// The types of alarm.
const (
	Metric    Type = "MetricAlarm"
	Composite Type = "CompositeAlarm"
	Log       Type = "LogAlarm"
)

// State is an alarm's state.
type State string

// The states.
const (
	OK               State = "OK"
	Alarm            State = "ALARM"
	InsufficientData State = "INSUFFICIENT_DATA"
)

// historyLifetime is how long CloudWatch keeps an alarm's history.
const historyLifetime = 30 * 24 * time.Hour

// Service is CloudWatch in one Region of one account.
type Service struct {
	// VCPUs, if set, gives the use and the quota of a class such as Standard/OnDemand.
	VCPUs func(class string) (used, quota int, err error)

	network *wire.Network
	alarms  map[string]*alarm
	history []transition // oldest first
}

type alarm struct {
	name  string
	kind  Type
	state State
	since time.Time
	// evaluation is the EvaluationState, which is empty while all is well. evaluated is when it last changed.
	evaluation string
	evaluated  time.Time
}

type transition struct {
	alarm    *alarm
	at       time.Time
	from, to State
}

// New returns a service with no alarms.
func New(network *wire.Network) *Service {
	return &Service{network: network, alarms: map[string]*alarm{}}
}

// Add makes sure that an alarm exists. A new one has been OK for longer than history goes back.
func (s *Service) Add(name string, kind Type) {
	if s.alarms[name] == nil {
		s.alarms[name] = &alarm{name: name, kind: kind, state: OK, since: s.now().Add(-historyLifetime)}
	}
}

// Set puts an alarm in a state, adding it as a metric alarm if need be.
func (s *Service) Set(name string, state State) {
	s.Add(name, Metric)
	if a := s.alarms[name]; a.state != state {
		s.history = append(s.history, transition{a, s.now(), a.state, state})
		a.state, a.since = state, s.now()
	}
}

// SetEvaluation gives an alarm an EvaluationState, such as EVALUATION_ERROR, and leaves its state as it is.
func (s *Service) SetEvaluation(name, evaluation string) {
	s.Add(name, Metric)
	s.alarms[name].evaluation, s.alarms[name].evaluated = evaluation, s.now()
}

// Delete removes an alarm. Its history stays, as in AWS.
func (s *Service) Delete(name string) { delete(s.alarms, name) }

func (s *Service) now() time.Time { return s.network.Engine().Now() }
