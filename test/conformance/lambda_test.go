//go:build conformance

package conformance

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/handler"
	"github.com/nodetend/nodetend/internal/sim/lambda"
	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/internal/sim/stack"
	"github.com/nodetend/nodetend/internal/sim/wire"
	"github.com/nodetend/nodetend/internal/sim/world"
	"github.com/nodetend/nodetend/test/conformance/sample"
	"github.com/nodetend/nodetend/test/conformance/shell"
)

// invoke gives an event to a built function, in Lambda's runtime interface emulator.
func invoke(t *testing.T, f stack.Function, binary string, aws http.Handler, event []byte) []byte {
	t.Helper()
	server := httptest.NewServer(aws)
	t.Cleanup(server.Close)
	var variables []string
	for name, value := range f.Environment {
		variables = append(variables, name+"="+value)
	}
	address, _ := shell.FreeAddress(t)
	runtimeAPI, _ := shell.FreeAddress(t)
	shell.New(t, server.Listener.Addr().String()).With(variables...).Serve(address, shell.Tool(t, "bin/aws-lambda-rie"),
		"--runtime-interface-emulator-address", address, "--runtime-api-address", runtimeAPI, binary)

	response, err := http.Post("http://"+address+"/2015-03-31/functions/function/invocations", "application/json", bytes.NewReader(event))
	simtest.Must(t, err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	simtest.Must(t, err)
	return answer
}

// simulated serves a world to a built function. Its cluster's API, which
// the simulator reaches in process, gets a loopback address and a certificate.
func simulated(t *testing.T, w *world.World) http.Handler {
	t.Helper()
	const cluster = "prod"
	var lock sync.Mutex
	proxy := &httputil.ReverseProxy{
		Transport: w.Kubernetes,
		Rewrite: func(r *httputil.ProxyRequest) {
			query := r.In.URL.Query()
			query.Del("timeout") // only a real transport has one, so the simulator does not know it
			r.Out.URL.Host, r.Out.URL.RawQuery = cluster+wire.ClusterDomain, query.Encode()
		},
	}
	api := httptest.NewTLSServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		lock.Lock()
		defer lock.Unlock()
		proxy.ServeHTTP(out, r)
	}))
	t.Cleanup(api.Close)

	aws := http.NewServeMux()
	aws.Handle("/", w.Network.Handler(&lock))
	aws.HandleFunc("GET /clusters/"+cluster, func(out http.ResponseWriter, _ *http.Request) {
		authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: api.Certificate().Raw})
		fmt.Fprintf(out, `{"cluster": {"name": %q, "status": "ACTIVE", "endpoint": %q, "certificateAuthority": {"data": %q}}}`,
			cluster, api.URL, base64.StdEncoding.EncodeToString(authority))
	})
	return aws
}

// refusing is an AWS that refuses every call.
func refusing(code string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		protocol := wire.JSON11
		if r.Header.Get("Content-Type") == "application/x-www-form-urlencoded" {
			protocol = wire.Query{}
		}
		refusal, _ := protocol.Refusal(wire.Errorf(code, "refused")) // strings always encode
		w.WriteHeader(refusal.Status)
		_, _ = w.Write(refusal.Body)
	})
}

func TestBuiltFunctions(t *testing.T) {
	t.Parallel()
	deployed := sample.Stack(t)
	definition := readDefinition(t)
	binaries := map[string]string{}
	for _, f := range deployed.Functions {
		binaries[f.LogicalID] = shell.New(t, "").Build("./functions/"+sample.Folder(f), "bootstrap", "-tags", "lambda.norpc")
		checkLinks(t, f, binaries[f.LogicalID])
	}

	for _, f := range deployed.Functions {
		binary, events := binaries[f.LogicalID], sample.Of(t, root, f)
		for _, event := range events {
			t.Run(f.LogicalID+" answers "+event.Name, func(t *testing.T) {
				w, data := event.Stage(t, time.Now())
				event.Check(t, invoke(t, f, binary, simulated(t, w), data))
			})
		}

		for _, trouble := range []struct {
			name, code, want string
			retried          bool
		}{
			{name: "is throttled", code: "ThrottlingException", want: handler.Transient, retried: true},
			{name: "is denied", code: "AccessDeniedException", want: handler.Failed},
		} {
			t.Run(f.LogicalID+" "+trouble.name, func(t *testing.T) {
				t.Parallel() // the SDK's retries take real time
				var failure lambda.Error
				answer := invoke(t, f, binary, refusing(trouble.code), events[0].Data)
				if json.Unmarshal(answer, &failure) != nil || failure.Type != trouble.want {
					t.Fatalf("the answer is %s; want the error %s", answer, trouble.want)
				}
				for name, s := range definition {
					if s.Parameters.FunctionName == f.ARN {
						simtest.Equal(t, name+" retries it", matches(s.Retry, failure.Type), trouble.retried)
						simtest.Equal(t, name+" catches it", matches(s.Catch, failure.Type), true)
					}
				}
			})
		}
	}
}

func matches(handlers []errorHandler, name string) bool {
	return slices.ContainsFunc(handlers, func(h errorHandler) bool {
		return slices.Contains(h.ErrorEquals, name) || slices.Contains(h.ErrorEquals, "States.ALL")
	})
}
