package serve

import (
	"encoding/json"
	"net/http"
	"regexp"
	"time"

	"github.com/nodetend/nodetend/internal/sim/lambda"
	"github.com/nodetend/nodetend/internal/sim/stack"
	"github.com/nodetend/nodetend/internal/sim/wire"
	"github.com/nodetend/nodetend/internal/sim/world"
)

// functions is Lambda's synchronous Invoke, and GetFunctionConfiguration.
type functions struct{ world *world.World }

var (
	invokePath        = regexp.MustCompile(`^/2015-03-31/functions/([^/]+)/invocations$`)
	configurationPath = regexp.MustCompile(`^GET /2015-03-31/functions/([^/]+)/configuration$`)
)

func (functions) Name() string { return "lambda" }

func (s functions) Decode(r *http.Request, body []byte) (*wire.Call, error) {
	described := configurationPath.FindStringSubmatch(r.Method + " " + r.URL.Path)
	if described != nil {
		describe := func(wire.Caller) (any, error) { return s.describe(described[1]) }
		return &wire.Call{Action: "lambda:GetFunctionConfiguration", Protocol: wire.RESTJSON, Do: describe}, nil
	}
	match := invokePath.FindStringSubmatch(r.URL.Path)
	if kind := r.Header.Get("X-Amz-Invocation-Type"); match == nil || kind != "" && kind != "RequestResponse" {
		return nil, wire.Unimplemented("Lambda calls other than a synchronous Invoke and GetFunctionConfiguration")
	}
	return &wire.Call{
		Action:   "lambda:InvokeFunction",
		Protocol: invocation{wire.RESTJSON},
		Do:       func(wire.Caller) (any, error) { return s.invoke(match[1], body) },
	}, nil
}

func (s functions) describe(name string) (any, error) {
	for _, deployed := range append([]*stack.Stack{s.world.Stack}, s.world.DrainStacks...) {
		for _, f := range deployed.Functions {
			if f.Name == name && s.world.Installed() {
				return map[string]any{"FunctionName": f.Name, "FunctionArn": f.ARN, "Role": f.Role, "MemorySize": f.MemoryMB}, nil
			}
		}
	}
	arn := s.world.Network.Home.ARN("lambda", "function:"+name)
	return nil, wire.Errorf("ResourceNotFoundException", "Function not found: %s", arn).WithStatus(http.StatusNotFound)
}

// invoke runs the world for as long as the function takes.
func (s functions) invoke(name string, payload []byte) (any, error) {
	var ended *lambda.Invocation
	s.world.Lambda.Invoke(name, "", payload, func(run lambda.Invocation) { ended = &run })
	for ended == nil {
		if err := s.world.Engine.RunFor(wire.Latency); err != nil {
			return nil, err
		}
	}
	if ended.Err != nil && ended.Err.Refusal != nil {
		return nil, ended.Err.Refusal
	}
	return *ended, nil
}

// Deactivate makes a function of the first site Inactive. It wakes that long after its next invocation.
func (s *Server) Deactivate(function string, wakesIn time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.world.Lambda.Deactivate(function, wakesIn)
}

// invocation answers with the function's own output. A function that failed is still status 200.
type invocation struct{ wire.Protocol }

func (invocation) Result(output any) (wire.Response, error) {
	run := output.(lambda.Invocation)
	response := wire.Response{Status: http.StatusOK, Header: http.Header{"Content-Type": {"application/json"}}, Body: run.Output}
	var err error
	if run.Err != nil {
		response.Header.Set("X-Amz-Function-Error", "Unhandled")
		response.Body, err = json.Marshal(run.Err)
	}
	return response, err
}
