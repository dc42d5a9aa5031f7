package wire

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/sim/engine"
)

// Network carries calls to the registered services.
type Network struct {
	// Faults may be changed at any time.
	Faults Faults

	engine    *engine.Engine
	services  map[string]Service
	observers []func(Exchange)
	windows   map[string]window
}

// Exchange is a call and what came of it.
type Exchange struct {
	Time   time.Time
	Caller Caller
	Call   *Call
	Output any
	// Err is the refusal, or nil if the call took effect.
	Err *Error
	// Denied says that Err comes from the caller's role.
	Denied bool
	// Injected says that Err comes from Faults and the service never saw the call.
	Injected bool
	// Crashed says that the function dies before it hears the answer.
	Crashed bool
}

// New returns a network with no services and no faults.
func New(e *engine.Engine) *Network {
	return &Network{engine: e, services: map[string]Service{}, windows: map[string]window{}}
}

// Engine returns the engine on which the network runs.
func (n *Network) Engine() *engine.Engine { return n.engine }

// Register makes services reachable.
func (n *Network) Register(services ...Service) {
	for _, s := range services {
		n.services[s.Name()] = s
	}
}

// Observe has f told of every call, refused ones too, as soon as it is decided.
func (n *Network) Observe(f func(Exchange)) { n.observers = append(n.observers, f) }

// exchange serves one request. A nil role allows everything. An error means
// that the simulator does not implement the request.
func (n *Network) exchange(service Service, r *http.Request, body []byte, caller Caller, role Role) (Exchange, error) {
	if service == nil {
		return Exchange{}, Unimplemented("the service %q", serviceName(r))
	}
	name := service.Name()
	call, err := service.Decode(r, body)
	if err != nil {
		return Exchange{}, err
	}
	x := Exchange{Time: n.engine.Now(), Caller: caller, Call: call}
	if x.Err = denial(name, caller, role, call); x.Err != nil {
		x.Denied = true
	} else if x.Err = n.inject(name, caller, call); x.Err != nil {
		x.Injected = true
	} else if x.Output, err = call.Do(caller); err != nil && !errors.As(err, &x.Err) {
		return Exchange{}, fmt.Errorf("%s: %w", call.Action, err)
	}
	x.Crashed = n.crashes(x)
	for _, observe := range n.observers {
		observe(x)
	}
	return x, nil
}

func (x Exchange) response() (Response, error) {
	if x.Err != nil {
		return x.Call.Protocol.Refusal(x.Err)
	}
	return x.Call.Protocol.Result(x.Output)
}

// serviceName reads the service from the signature's scope, or from the host
// of an unsigned request.
func serviceName(r *http.Request) string {
	// Credential=KEY/DATE/REGION/SERVICE/aws4_request
	if scope, _, ok := strings.Cut(r.Header.Get("Authorization"), "/aws4_request"); ok {
		return scope[strings.LastIndexByte(scope, '/')+1:]
	}
	name, _, _ := strings.Cut(r.URL.Host, ".")
	return name
}

func denial(service string, caller Caller, role Role, call *Call) *Error {
	if role == nil {
		return nil
	}
	for _, p := range call.Permissions() {
		if role.Allows(p) {
			continue
		}
		e := dialectOf(service).denied
		e.Message = fmt.Sprintf("User: arn:aws:sts::%s:assumed-role/%s is not authorized to perform: %s on resource: %s because no identity-based policy allows the %[3]s action",
			Account, caller.Function, p.Action, p.Resource)
		return &e
	}
	return nil
}
