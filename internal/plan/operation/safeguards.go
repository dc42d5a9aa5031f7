package operation

import (
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/settings"
)

// Safeguards are the settings that an operation began with, and keeps if their parameters are deleted.
type Safeguards struct {
	Drain               bool               `json:"drain,omitempty"`
	DrainTimeout        time.Duration      `json:"drainTimeout"`
	DeregistrationDelay time.Duration      `json:"deregistrationDelay,omitempty"`
	MaxUnavailable      *group.Unavailable `json:"maxUnavailable,omitempty"`
	Shrink              string             `json:"shrink"`
	Alarms              []string           `json:"alarms,omitempty"`
}

func safeguardsOf(s settings.Settings) *Safeguards {
	return &Safeguards{s.Drain, s.DrainTimeout, s.DeregistrationDelay, s.MaxUnavailable, s.Shrink, s.Alarms}
}

// Over returns the settings in force for the operation. A value that is written meanwhile counts, except that drain stays on.
func (g *Safeguards) Over(s settings.Settings) settings.Settings {
	g.Drain = g.Drain || s.Drain
	s.Drain = g.Drain
	keep(s, settings.DrainTimeout, &s.DrainTimeout, g.DrainTimeout)
	keep(s, settings.DeregistrationDelay, &s.DeregistrationDelay, g.DeregistrationDelay)
	keep(s, settings.MaxUnavailable, &s.MaxUnavailable, g.MaxUnavailable)
	keep(s, settings.Alarms, &s.Alarms, g.Alarms)
	if s.Unreadable(settings.Shrink) == "" {
		keep(s, settings.Shrink, &s.Shrink, g.Shrink)
	}
	return s
}

// InForce is Over for those who only look: it changes nothing that is stored.
func (op *Operation) InForce(s settings.Settings) settings.Settings {
	if op.Safeguards == nil {
		return s
	}
	return new(*op.Safeguards).Over(s)
}

func keep[T any](s settings.Settings, name settings.Name, value *T, began T) {
	if s.Source(name).Name == "" || s.Unreadable(name) != "" {
		*value = began
	}
}
