package serve

import (
	"net/http"

	"github.com/nodetend/nodetend/internal/sim/eks"
	"github.com/nodetend/nodetend/internal/sim/kubernetes"
	"github.com/nodetend/nodetend/internal/sim/wire"
	"github.com/nodetend/nodetend/internal/sim/world"
)

// kubernetesPath is followed by a site's account and a cluster's name, and then by the paths of that cluster's API.
const kubernetesPath = "/kubernetes/"

// noRoute is the endpoint of a cluster that a visitor can't reach. Nothing can listen there.
const noRoute = "http://127.0.0.1:0"

// addKubernetes serves a site's clusters. A visitor is an administrator of each.
func (s *Server) addKubernetes(site *world.World) {
	api := site.Network.HandlerOf(&s.mu, func(*http.Request) wire.Service { return site.Kubernetes })
	s.kubernetes.HandleFunc(kubernetesPath+site.Network.Home.Account+"/{cluster}/{path...}", func(w http.ResponseWriter, r *http.Request) {
		inner := r.Clone(r.Context())
		inner.URL.Host, inner.URL.Path = r.PathValue("cluster")+wire.ClusterDomain, "/"+r.PathValue("path")
		api.ServeHTTP(w, kubernetes.As(kubernetes.Admin, inner))
	})
}

// clusters is EKS, which tells a visitor of endpoints on this server.
type clusters struct {
	wire.Service
	world *world.World
}

func (s clusters) Decode(r *http.Request, body []byte) (*wire.Call, error) {
	call, err := s.Service.Decode(r, body)
	if err != nil || call.Action != "eks:DescribeCluster" {
		return call, err
	}
	describe, name := call.Do, call.Input.(*eks.Request).Cluster
	call.Do = func(caller wire.Caller) (any, error) {
		answer, err := describe(caller)
		if err != nil || !caller.Outsider() {
			return answer, err
		}
		cluster := answer.(map[string]any)["cluster"].(map[string]any)
		cluster["endpoint"] = "http://" + r.Host + kubernetesPath + s.world.Network.Home.Account + "/" + name
		if s.world.EKS.Cluster(name).Access.Private || s.world.Kubernetes.Cluster(name).Access == kubernetes.Unreachable {
			cluster["endpoint"] = noRoute
		}
		cluster["certificateAuthority"] = map[string]any{} // This server has no TLS.
		return answer, nil
	}
	return call, nil
}

// SetAccess does at once, at the first site, what a scenario's access step does.
func (s *Server) SetAccess(cluster string, state kubernetes.Access) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.world.SetAccess(cluster, state)
}
