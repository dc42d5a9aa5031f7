package wire

import (
	"io"
	"maps"
	"net/http"
	"strings"
	"sync"
)

// maxRequest is above what any simulated service accepts.
const maxRequest = 8 << 20

// Handler serves the network to outsiders, who must sign their requests, with
// any key. It holds world during each call; whoever runs the engine must hold
// it too. A request that the simulator does not implement gets status 501 and
// does not end the run.
func (n *Network) Handler(world sync.Locker) http.Handler {
	return n.HandlerOf(world, func(r *http.Request) Service { return n.services[serviceName(r)] })
}

// HandlerOf is Handler for services that need not be registered.
func (n *Network) HandlerOf(world sync.Locker, service func(*http.Request) Service) http.Handler {
	serve := func(r *http.Request, body []byte) (Response, error) {
		if r.Header.Get("Authorization") == "" {
			unsigned := Errorf("MissingAuthenticationToken", "The request must be signed; any credentials will do.")
			return JSON11.Refusal(unsigned.WithStatus(http.StatusForbidden))
		}
		world.Lock()
		defer world.Unlock()
		x, err := n.exchange(service(r), r, body, Caller{}, nil)
		if err != nil {
			return Response{}, err
		}
		return x.response()
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxRequest))
		if err != nil {
			http.Error(w, err.Error(), http.StatusRequestEntityTooLarge)
			return
		}
		response, err := serve(r, body)
		if err != nil {
			response = notImplemented(r, err)
		}
		maps.Copy(w.Header(), response.Header)
		w.WriteHeader(response.Status)
		_, _ = w.Write(response.Body) // A client that has gone needs no answer.
	})
}

// notImplemented answers with a status that no SDK retries.
func notImplemented(r *http.Request, cause error) Response {
	protocol := JSON11
	if strings.HasPrefix(r.Header.Get("Content-Type"), "application/x-www-form-urlencoded") {
		protocol = Query{}
	}
	response, _ := protocol.Refusal(Errorf("NotImplemented", "%v", cause).WithStatus(http.StatusNotImplemented)) // Strings always encode.
	return response
}
