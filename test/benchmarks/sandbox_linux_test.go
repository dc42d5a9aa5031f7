package benchmarks

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-lambda-go/lambda/messages"

	"github.com/nodetend/nodetend/internal/sim/stack"
	"github.com/nodetend/nodetend/internal/sim/wire"
	"github.com/nodetend/nodetend/internal/sim/world"
)

// This file puts the functions' binaries in the place of a world's handlers. As on Lambda, a process serves one invocation
// at a time and is then kept for the next. Its CPU time passes in the world too, stretched to its share of a core.

// idleConnection is how long the SDK keeps a connection that it does not use.
const idleConnection = 90 * time.Second

var wiring = regexp.MustCompile(`handler\.Start\((.+)\)`)

// buildOnSimulatedTime compiles a function with one change: its clock is that of testdata/clock.go.
func buildOnSimulatedTime(b *testing.B, name string) string {
	b.Helper()
	clock, err := filepath.Abs("testdata/clock.go")
	must(b, err)
	main, err := os.ReadFile(filepath.Join("../../functions", name, "main.go"))
	must(b, err)
	if !wiring.Match(main) {
		b.Fatalf("the main function of %s does not call handler.Start", name)
	}
	overlay, err := json.Marshal(map[string]any{"Replace": map[string]string{
		"main.go":  tempFile(b, wiring.ReplaceAll(main, []byte("handler.Start(onSimulatedTime($1))"))),
		"clock.go": clock,
	}})
	must(b, err)
	return build(b, name, nil, "-overlay", tempFile(b, overlay))
}

func tempFile(b *testing.B, content []byte) string {
	b.Helper()
	name := filepath.Join(b.TempDir(), "file")
	must(b, os.WriteFile(name, content, 0o600))
	return name
}

// meter has what one function's processes have used.
type meter struct {
	// cold has each process's start and first invocation, and warm each later invocation.
	cold, warm []time.Duration
	peak       uint64
}

// host is the handler of one function in a world.
type host struct {
	b        *testing.B
	world    *world.World
	function stack.Function
	binary   string
	meter    *meter
	idle     []*sandbox
}

// sandbox is a process, with the server that it takes for AWS and for every cluster.
type sandbox struct {
	*process
	world    *world.World
	function stack.Function

	server *httptest.Server
	calls  chan call
	clock  *os.File

	// cluster is the one that the process last asked EKS about.
	cluster  string
	spent    time.Duration
	lastUsed time.Time
}

type call struct {
	request  *http.Request
	response chan *http.Response
}

// Invoke implements lambda.Handler.
func (h *host) Invoke(ctx context.Context, payload []byte) ([]byte, error) {
	var s *sandbox
	samples := &h.meter.warm
	if last := len(h.idle) - 1; last >= 0 {
		s, h.idle = h.idle[last], h.idle[:last]
	} else {
		s, samples = h.newSandbox(), &h.meter.cold
	}
	before := s.spent
	deadline, _ := ctx.Deadline()
	got := s.serve(event{payload, deadline})
	*samples, h.meter.peak = append(*samples, s.spent-before), max(h.meter.peak, s.peak())
	h.idle = append(h.idle, s)
	if !got.failed {
		return got.body, nil
	}
	var failure messages.InvokeResponse_Error
	must(h.b, json.Unmarshal(got.body, &failure))
	return nil, failure
}

func (h *host) newSandbox() *sandbox {
	s := &sandbox{world: h.world, function: h.function, calls: make(chan call)}
	s.server = httptest.NewTLSServer(s)
	h.b.Cleanup(s.server.Close)
	var err error
	s.clock, err = os.Create(filepath.Join(h.b.TempDir(), "clock"))
	must(h.b, err)
	h.b.Cleanup(func() { must(h.b, s.clock.Close()) })
	// Go still reads the machine's folder of root certificates, so the process pays for loading them.
	trust := "SSL_CERT_FILE=" + tempFile(h.b, certificateOf(s.server))
	s.process = startProcess(h.b, h.binary, h.function, s.server.URL, trust, "SIMULATED_CLOCK="+s.clock.Name())
	return s
}

// ServeHTTP hands a call to the invocation, since only that may touch the world.
func (s *sandbox) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	c := call{r.Clone(context.Background()), make(chan *http.Response, 1)}
	c.request.Body = io.NopCloser(bytes.NewReader(body))
	select {
	case s.calls <- c:
	case <-r.Context().Done():
		return
	}
	select {
	case response := <-c.response:
		maps.Copy(w.Header(), response.Header)
		w.WriteHeader(response.StatusCode)
		_, _ = io.Copy(w, response.Body) // A process that has gone needs no answer.
	case <-r.Context().Done():
	}
}

// serve carries the process's calls until it answers.
func (s *sandbox) serve(e event) answer {
	if s.world.Engine.Now().Sub(s.lastUsed) > idleConnection {
		s.server.CloseClientConnections()
	}
	s.setClock()
	s.events <- e
	for {
		select {
		case c := <-s.calls:
			s.spendCPU()
			response := s.carry(c.request) //nolint:bodyclose // The body is in memory.
			s.setClock()
			c.response <- response
		case got := <-s.answers:
			s.spendCPU()
			s.lastUsed = s.world.Engine.Now()
			return got
		case <-time.After(patience):
			s.b.Fatalf("%s does not answer", s.function.LogicalID)
		}
	}
}

func (s *sandbox) spendCPU() {
	before := s.spent
	s.spent = s.cpu()
	s.world.Engine.Sleep(onLambda(s.spent-before, s.function))
}

func (s *sandbox) setClock() {
	_, err := s.clock.WriteAt(binary.BigEndian.AppendUint64(nil, uint64(s.world.Engine.Now().UnixNano())), 0)
	must(s.b, err)
}

var describeCluster = regexp.MustCompile(`^/clusters/[^/]+$`)

func (s *sandbox) carry(r *http.Request) *http.Response {
	send := s.world.Network.Config().HTTPClient.Do
	if strings.HasPrefix(r.Header.Get("Authorization"), "Bearer ") {
		query := r.URL.Query()
		query.Del("timeout") // Only a real transport has one, so the simulator does not know it.
		r.URL.Host, r.URL.RawQuery, send = s.cluster+wire.ClusterDomain, query.Encode(), s.world.Kubernetes.RoundTrip
	}
	response, err := send(r)
	must(s.b, err)
	if describeCluster.MatchString(r.URL.Path) && response.StatusCode == http.StatusOK {
		s.cluster = path.Base(r.URL.Path)
		s.standInForCluster(response)
	}
	return response
}

// standInForCluster puts the sandbox's own address and certificate in an answer of DescribeCluster.
func (s *sandbox) standInForCluster(response *http.Response) {
	var described map[string]map[string]any
	must(s.b, json.NewDecoder(response.Body).Decode(&described))
	described["cluster"]["endpoint"] = s.server.URL
	described["cluster"]["certificateAuthority"] = map[string]string{"data": base64.StdEncoding.EncodeToString(certificateOf(s.server))}
	body, err := json.Marshal(described)
	must(s.b, err)
	response.Body = io.NopCloser(bytes.NewReader(body))
}
