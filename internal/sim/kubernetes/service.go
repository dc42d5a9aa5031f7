package kubernetes

import (
	"encoding/json"
	"fmt"
	"maps"
	"net"
	"net/http"
	"os"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/nodetend/nodetend/internal/sim/wire"
)

// Service is the control planes of all the clusters.
type Service struct {
	network  *wire.Network
	manifest policy
	clusters map[string]*Cluster
}

// New returns a service whose clusters all have the RBAC manifest applied.
func New(network *wire.Network, manifest []byte) (*Service, error) {
	objects, err := readManifest(manifest)
	return &Service{network: network, manifest: objects, clusters: map[string]*Cluster{}}, err
}

// Cluster returns the cluster of that name, which starts with no nodes.
func (s *Service) Cluster(name string) *Cluster {
	if s.clusters[name] == nil {
		s.clusters[name] = &Cluster{Access: Granted, rbac: maps.Clone(s.manifest), engine: s.network.Engine()}
	}
	return s.clusters[name]
}

// addressed finds the cluster behind an endpoint. EKS runs an API server whether or not a node has ever joined.
func (s *Service) addressed(r *http.Request) *Cluster {
	if name, found := strings.CutSuffix(r.URL.Host, wire.ClusterDomain); found {
		return s.Cluster(name)
	}
	return nil
}

// dialTimeout is how long a caller is taken to wait for an endpoint that drops its packets.
const dialTimeout = 10 * time.Second

// RoundTrip implements http.RoundTripper, with the latency and faults of any call on the network.
func (s *Service) RoundTrip(r *http.Request) (*http.Response, error) {
	if c := s.addressed(r); c == nil || c.Access == Unreachable {
		return nil, s.TimeOut()
	}
	return s.network.Carry(s, r)
}

// TimeOut is what comes of a call to an endpoint that the caller has no route to.
func (s *Service) TimeOut() error {
	s.network.Pause(dialTimeout)
	return &net.OpError{Op: "dial", Net: "tcp", Err: os.ErrDeadlineExceeded}
}

// Name implements wire.Service.
func (*Service) Name() string { return "kubernetes" }

// protocol answers in JSON, with this HTTP status for a success.
type protocol int

// Result implements wire.Protocol.
func (p protocol) Result(output any) (wire.Response, error) {
	body, err := json.Marshal(output)
	return wire.Response{Status: int(p), Header: http.Header{"Content-Type": {"application/json"}}, Body: body}, err
}

// Refusal implements wire.Protocol.
func (protocol) Refusal(e *wire.Error) (wire.Response, error) {
	body := status(metav1.StatusFailure, e.Status)
	body["reason"], body["message"] = e.Code, e.Message
	maps.Copy(body, e.Fields)
	return protocol(e.Status).Result(body)
}

func status(outcome string, code int) map[string]any {
	return map[string]any{"apiVersion": "v1", "kind": "Status", "status": outcome, "code": code}
}

func refusal(code int, reason metav1.StatusReason, format string, args ...any) *wire.Error {
	return &wire.Error{Status: code, Code: string(reason), Message: fmt.Sprintf(format, args...)}
}

func notFound(resource, name string) error {
	return refusal(http.StatusNotFound, metav1.StatusReasonNotFound, "%s %q not found", resource, name)
}

func conflict(resource, name, why string) error {
	return refusal(http.StatusConflict, metav1.StatusReasonConflict, "Operation cannot be fulfilled on %s %q: %s", resource, name, why)
}
