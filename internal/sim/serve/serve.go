// Package serve keeps a simulated world running behind one loopback endpoint,
// for the AWS CLI, Terraform and nodetend's own commands.
package serve

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"sync"
	"time"

	"github.com/nodetend/nodetend/internal/sim/cloudformation"
	"github.com/nodetend/nodetend/internal/sim/report"
	"github.com/nodetend/nodetend/internal/sim/scenario"
	"github.com/nodetend/nodetend/internal/sim/stack"
	"github.com/nodetend/nodetend/internal/sim/wire"
	"github.com/nodetend/nodetend/internal/sim/world"
)

// tick is how often, in real time, a running world catches up.
const tick = 20 * time.Millisecond

// Server is a world that answers HTTP requests. Its clock moves only through
// Advance and Run. It is safe for concurrent use.
type Server struct {
	mu    sync.Mutex
	world *world.World
	sites map[string]http.Handler
	// kubernetes is the API of every cluster.
	kubernetes *http.ServeMux
}

// New returns a server whose world stands at the scenario's start.
func New(s *scenario.Scenario, options world.Options) (*Server, error) {
	w, err := world.New(s, options)
	if err != nil {
		return nil, err
	}
	server := &Server{world: w, sites: map[string]http.Handler{}, kubernetes: http.NewServeMux()}
	for _, site := range w.Sites() {
		addLookUps(site)
		server.sites[site.SiteName()] = site.Network.Handler(&server.mu)
		server.addKubernetes(site)
	}
	if err := w.RunUntil(0); err != nil {
		w.Close()
		return nil, err
	}
	for _, site := range w.Sites() {
		site.Network.Observe(func(x wire.Exchange) {
			if what := visit(x); what != "" && site.Engine.Current() == nil {
				site.Visit(what)
			}
		})
	}
	return server, nil
}

// addLookUps gives a site the services that only visitors call.
func addLookUps(w *world.World) {
	var deployed *stack.Stack
	contents := &stack.Stack{}
	if w.Installed() {
		deployed, contents = w.Stack, w.Stack
	}
	w.Network.Register(
		cloudformation.New(deployed, w.Engine.Now()), identity{w.Network.Home}, tables{w.DynamoDB, contents},
		rules{w.Events, contents}, schedules{contents}, queues{w.SQS, w.Lambda, contents}, functions{w},
		clusters{w.EKS, w})
}

// ServeHTTP answers as AWS would. The Date of the answer is the world's.
// A request goes to the site whose name is its access key id, or else to the first.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	now := s.world.Engine.Now()
	s.mu.Unlock()
	w.Header().Set("Date", now.Format(http.TimeFormat))
	if strings.HasPrefix(r.URL.Path, kubernetesPath) {
		s.kubernetes.ServeHTTP(w, r)
		return
	}
	site, ok := s.sites[wire.AccessKey(r)]
	if !ok {
		site = s.sites[s.world.SiteName()]
	}
	site.ServeHTTP(w, r)
}

// Advance lets d pass in the world. An error means that the simulator met something that it does not implement.
func (s *Server) Advance(d time.Duration) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.world.Engine.RunFor(d)
}

// Moments returns the story so far.
func (s *Server) Moments() []report.Moment {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.world.Moments()
}

// Report judges the world as if the run ended now.
func (s *Server) Report() *report.Report {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.world.Report()
}

// Close frees the world.
func (s *Server) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.world.Close()
}

// Run serves on l until ctx ends, with the world's clock going speed times as
// fast as the real one. It calls tell with the story so far as time passes.
func (s *Server) Run(ctx context.Context, l net.Listener, speed float64, tell func([]report.Moment) error) error {
	server := &http.Server{Handler: s, ReadHeaderTimeout: 10 * time.Second}
	defer func() { _ = server.Close() }()
	stopped := make(chan error, 1)
	go func() { stopped <- server.Serve(l) }()

	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	for last := time.Now(); ; {
		select {
		case <-ctx.Done():
			return tell(s.Moments())
		case err := <-stopped:
			return err
		case now := <-ticker.C:
			// A world that cannot keep up, or a laptop that slept, falls behind and does not leap.
			if err := s.Advance(time.Duration(float64(min(now.Sub(last), time.Second)) * speed)); err != nil {
				return err
			}
			if err := tell(s.Moments()); err != nil {
				return err
			}
			last = now
		}
	}
}

// Listen binds a loopback address and refuses any other, since the server checks no signature.
func Listen(ctx context.Context, address string) (net.Listener, error) {
	if port, ok := strings.CutPrefix(address, "localhost:"); ok {
		address = "127.0.0.1:" + port
	}
	if at, err := netip.ParseAddrPort(address); err != nil || !at.Addr().IsLoopback() {
		return nil, fmt.Errorf("cannot serve on %q: expected a loopback address and a port, such as 127.0.0.1:4566", address)
	}
	return new(net.ListenConfig).Listen(ctx, "tcp", address)
}

// Environment returns the variables, as NAME=value, that point a client at the endpoint and nowhere else.
func Environment(endpoint string) []string {
	return []string{
		"AWS_ENDPOINT_URL=" + endpoint,
		"AWS_REGION=" + wire.Region,
		"AWS_DEFAULT_REGION=" + wire.Region,
		"AWS_ACCESS_KEY_ID=simulated",
		"AWS_SECRET_ACCESS_KEY=simulated",
		"AWS_EC2_METADATA_DISABLED=true",
	}
}
