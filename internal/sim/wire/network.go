package wire

import (
	"errors"
	"fmt"
	"net/http"
	"path"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/sim/engine"
)

// Network carries calls to the registered services.
type Network struct {
	// Faults may be changed at any time.
	Faults Faults
	// Home is where the callers and the services are. It may be changed until a service is made.
	Home Home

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
	// Denied says that Err comes from the caller's role or the resource's policy.
	Denied bool
	// Injected says that Err comes from Faults or an outage, and the service never saw the call.
	Injected bool
	// Crashed says that the function dies before it hears the answer.
	Crashed bool
}

// New returns a network with no services and no faults.
func New(e *engine.Engine) *Network {
	return &Network{Home: DefaultHome(), engine: e, services: map[string]Service{}, windows: map[string]window{}}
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
	if err := n.answer(name, role, &x); err != nil {
		return Exchange{}, err
	}
	x.Crashed = n.crashes(x)
	for _, observe := range n.observers {
		observe(x)
	}
	return x, nil
}

// answer gives an exchange its output or its refusal. Its error is the simulator's own.
func (n *Network) answer(service string, role Role, x *Exchange) error {
	if x.Call.Unreachable {
		x.Err, x.Injected = Errorf("ServiceUnavailable", "The service is unavailable.").WithStatus(http.StatusServiceUnavailable), true
		return nil
	}
	x.Err = n.denial(service, x.Caller, role, x.Call)
	x.Denied = x.Err != nil
	if x.Denied {
		return nil
	}
	x.Err = n.inject(service, x.Caller, x.Call)
	x.Injected = x.Err != nil
	if x.Injected {
		return nil
	}
	var err error
	x.Output, err = x.Call.Do(x.Caller)
	if err != nil && !errors.As(err, &x.Err) {
		return fmt.Errorf("%s: %w", x.Call.Action, err)
	}
	return nil
}

func (x Exchange) response() (Response, error) {
	if x.Err != nil {
		return x.Call.Protocol.Refusal(x.Err)
	}
	return x.Call.Protocol.Result(x.Output)
}

// destination reads the service and Region from the signature's scope, or from the host of an unsigned request.
func destination(r *http.Request) (service, region string) {
	// Credential=KEY/DATE/REGION/SERVICE/aws4_request
	if scope, _, ok := strings.Cut(r.Header.Get("Authorization"), "/aws4_request"); ok {
		rest, service := path.Split(scope)
		return service, path.Base(rest)
	}
	service, rest, _ := strings.Cut(r.URL.Host, ".")
	// The SDK calls ACCOUNT.ddb.REGION.amazonaws.com for a table that is named by its ARN.
	if after, ok := strings.CutPrefix(rest, "ddb."); ok {
		service, rest = "dynamodb", after
	}
	region, _, _ = strings.Cut(rest, ".")
	return service, region
}

func serviceName(r *http.Request) string {
	service, _ := destination(r)
	return service
}

// RegionOf returns the Region to which a request was sent.
func RegionOf(r *http.Request) string {
	_, region := destination(r)
	return region
}

// AccessKey returns the access key id with which a request was signed, or "".
func AccessKey(r *http.Request) string {
	_, credential, _ := strings.Cut(r.Header.Get("Authorization"), "Credential=")
	key, _, _ := strings.Cut(credential, "/")
	return key
}

// denial asks the resource as well as the role. An outsider has every right that its own account can give.
func (n *Network) denial(service string, caller Caller, role Role, call *Call) *Error {
	if role == nil && call.Objection == nil {
		return nil
	}
	for _, p := range call.Permissions() {
		var why string
		if role != nil && !role.Allows(p) {
			why = "because no identity-based policy allows the " + p.Action + " action"
		} else if call.Objection != nil {
			why = call.Objection(n.Home.Account, p)
		}
		if why == "" {
			continue
		}
		who := "arn:" + Partition + ":sts::" + n.Home.Account + ":assumed-role/" + caller.Function
		if role == nil {
			who = n.Home.Principal("user/visitor")
		}
		e := dialectOf(service).denied
		e.Message = fmt.Sprintf("User: %s is not authorized to perform: %s on resource: %s %s", who, p.Action, p.Resource, why)
		return &e
	}
	return nil
}
