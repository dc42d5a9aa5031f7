package lambda

import (
	"fmt"
	"net/http"
	"time"

	"github.com/nodetend/nodetend/internal/sim/wire"
)

// inactivity is the state of a function that has lost its network interfaces.
type inactivity struct {
	wakesIn time.Duration
	// activeAt is zero until an invocation has started the waking.
	activeAt time.Time
}

// Deactivate makes a function Inactive, as Lambda does to one in a VPC after 14 idle days.
// The next invocation starts to wake it, and each is refused until wakesIn has passed.
// https://docs.aws.amazon.com/lambda/latest/dg/functions-states.html
func (s *Service) Deactivate(name string, wakesIn time.Duration) {
	f, ok := s.functions[name]
	if !ok {
		s.engine.Fail(fmt.Errorf("the function %q was deactivated but is not deployed", name))
		return
	}
	f.inactive = &inactivity{wakesIn: wakesIn}
}

// refusal is Lambda's answer to an invocation, or nil if the function can run. AWS does
// not say which of its three errors comes when, so a caller meets each of them in turn.
func (i *inactivity) refusal(now time.Time) *wire.Error {
	switch {
	case i == nil:
		return nil
	case i.activeAt.IsZero():
		i.activeAt = now.Add(i.wakesIn)
		return wire.Errorf("ResourceNotReadyException", "Resources for the function are being restored.").WithStatus(http.StatusBadGateway)
	case now.Before(i.activeAt.Add(-i.wakesIn / 2)):
		return wire.Errorf("ResourceConflictException", "The function is currently in the following state: Pending").
			WithStatus(http.StatusConflict)
	case now.Before(i.activeAt):
		return wire.Errorf("ENINotReadyException", "The function's network interface is not ready.").WithStatus(http.StatusBadGateway)
	}
	return nil
}
