package eks

import (
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/nodetend/nodetend/internal/sim/autoscaling"
	"github.com/nodetend/nodetend/internal/sim/wire"
)

// Request is the Input of every EKS call. What the call does not name is zero.
type Request struct {
	Cluster, Nodegroup, UpdateID string
	Config                       ConfigRequest
	Version                      VersionRequest
	Create                       *CreateRequest

	entry   entryRequest
	query   url.Values
	refusal error // of a body that breaks the API model's constraints
}

// scope is what a route's IAM action applies to.
type scope struct{ cluster, nodegroup bool }

type route struct {
	operation string
	scope     scope
	decode    func(*Request, []byte) error
	serve     func(*Service, wire.Caller, *Request) (any, error)
}

// routes are keyed by method and path, with * for each name.
var routes = map[string]route{
	"GET clusters":                                {"ListClusters", scope{}, nil, (*Service).listClusters},
	"GET clusters/*":                              {"DescribeCluster", scope{cluster: true}, nil, (*Service).describeCluster},
	"GET clusters/*/node-groups":                  {"ListNodegroups", scope{cluster: true}, nil, (*Service).listNodegroups},
	"GET clusters/*/node-groups/*":                {"DescribeNodegroup", scope{nodegroup: true}, nil, (*Service).describeNodegroup},
	"POST clusters/*/node-groups/*/update-config": {"UpdateNodegroupConfig", scope{nodegroup: true}, decodeConfig, (*Service).updateConfig},
	"POST clusters/*/node-groups/*/update-version": {
		"UpdateNodegroupVersion", scope{nodegroup: true}, decodeVersion, (*Service).updateVersion,
	},
	"POST clusters/*/node-groups":     {"CreateNodegroup", scope{cluster: true}, decodeCreate, (*Service).createNodegroup},
	"DELETE clusters/*/node-groups/*": {"DeleteNodegroup", scope{nodegroup: true}, nil, (*Service).deleteNodegroup},
	"GET clusters/*/updates":          {"ListUpdates", scope{true, true}, nil, (*Service).listUpdates},
	"GET clusters/*/updates/*":        {"DescribeUpdate", scope{true, true}, nil, (*Service).describeUpdate},
}

// Name implements wire.Service.
func (*Service) Name() string { return "eks" }

// Decode implements wire.Service.
func (s *Service) Decode(r *http.Request, body []byte) (*wire.Call, error) {
	in := &Request{query: r.URL.Query()}
	in.Nodegroup = in.query.Get("nodegroupName")
	names := map[string]*string{
		"clusters": &in.Cluster, "node-groups": &in.Nodegroup, "updates": &in.UpdateID, "access-entries": &in.entry.inPath,
	}
	path := strings.Split(strings.TrimPrefix(r.URL.EscapedPath(), "/"), "/")
	for n := 1; n < len(path); n += 2 {
		if name := names[path[n-1]]; name != nil {
			*name, path[n] = path[n], "*"
		}
	}
	key := r.Method + " " + strings.Join(path, "/")
	route, ok := routes[key]
	if !ok {
		route, ok = entryRoutes[key]
	}
	if !ok {
		return nil, wire.Unimplemented("EKS's %s %s", r.Method, r.URL.Path)
	}
	action := "eks:" + route.operation
	for _, key := range slices.Sorted(maps.Keys(in.query)) {
		if key != "nodegroupName" && key != "maxResults" && key != "nextToken" {
			return nil, wire.Unimplemented("%s in %s", key, action)
		}
	}
	if route.decode != nil {
		if err := route.decode(in, body); err != nil {
			return nil, fmt.Errorf("%s: %w", action, err)
		}
	}
	call := &wire.Call{
		Action:   action,
		Input:    in,
		Protocol: wire.RESTJSON,
		Do:       func(caller wire.Caller) (any, error) { return route.serve(s, caller, in) },
	}
	s.authorise(call, route.scope, in)
	if in.Create != nil {
		s.authoriseCreate(call, in.Create)
	}
	return call, nil
}

// authorise names what IAM is asked about.
func (s *Service) authorise(call *wire.Call, scope scope, in *Request) {
	if scope.cluster {
		call.Resources = append(call.Resources, s.network.Home.ARN("eks", "cluster/"+in.Cluster))
	}
	if !scope.nodegroup || in.Nodegroup == "" {
		return
	}
	g := s.Nodegroup(in.Cluster, in.Nodegroup)
	if g == nil {
		call.Resources = append(call.Resources, s.network.Home.ARN("eks", "nodegroup/"+in.Cluster+"/"+in.Nodegroup+"/*"))
		return
	}
	call.Resources = append(call.Resources, g.ARN)
	call.Conditions = map[string][]string{}
	for key, value := range g.Tags {
		call.Conditions["aws:ResourceTag/"+key] = []string{value}
	}
}

func decodeVersion(in *Request, body []byte) error { return wire.DecodeJSON(body, &in.Version) }

func decodeConfig(in *Request, body []byte) error {
	var doc struct {
		ClientRequestToken string
		ScalingConfig      struct{ MinSize, DesiredSize, MaxSize *int }
		UpdateConfig       *struct {
			MaxUnavailable, MaxUnavailablePercentage *int
			UpdateStrategy                           string
		}
	}
	if err := wire.DecodeJSON(body, &doc); err != nil {
		return err
	}
	sizes := doc.ScalingConfig
	in.Config = ConfigRequest{
		Sizes: autoscaling.Edit{Min: sizes.MinSize, Desired: sizes.DesiredSize, Max: sizes.MaxSize},
		Token: doc.ClientRequestToken,
	}
	positive := func(n *int) int {
		if n == nil {
			return 0
		}
		if *n < 1 {
			in.refusal = errUnavailableRange
		}
		return *n
	}
	if c := doc.UpdateConfig; c != nil {
		in.Config.Config = &UpdateConfig{positive(c.MaxUnavailable), positive(c.MaxUnavailablePercentage), c.UpdateStrategy}
	}
	return nil
}

func (s *Service) findCluster(in *Request) (*Cluster, error) {
	c := s.clusters[in.Cluster]
	if c == nil {
		return nil, notFound("No cluster found for name: %s.", in.Cluster)
	}
	return c, nil
}

func (s *Service) findNodegroup(in *Request) (*Nodegroup, error) {
	c, err := s.findCluster(in)
	if err != nil {
		return nil, err
	}
	g := c.groups[in.Nodegroup]
	if g == nil {
		return nil, noNodegroup(in.Nodegroup)
	}
	return g, in.refusal
}

// findUpdates returns the named group's updates or, if none is named, the
// cluster's own, of which there are none.
func (s *Service) findUpdates(in *Request) (map[string]*Update, error) {
	if in.Nodegroup == "" {
		_, err := s.findCluster(in)
		return map[string]*Update{}, err
	}
	g, err := s.findNodegroup(in)
	if err != nil {
		return nil, err
	}
	return g.byID, nil
}

func (s *Service) listClusters(_ wire.Caller, in *Request) (any, error) {
	return list(s, in, "clusters", s.clusters)
}

func (s *Service) describeCluster(_ wire.Caller, in *Request) (any, error) {
	c, err := s.findCluster(in)
	if err != nil {
		return nil, err
	}
	return c.json(), nil
}

func (s *Service) listNodegroups(_ wire.Caller, in *Request) (any, error) {
	c, err := s.findCluster(in)
	if err != nil {
		return nil, err
	}
	return list(s, in, "nodegroups", c.groups)
}

func (s *Service) describeNodegroup(_ wire.Caller, in *Request) (any, error) {
	g, err := s.findNodegroup(in)
	if err != nil {
		return nil, err
	}
	return g.json(), nil
}

func (s *Service) updateConfig(by wire.Caller, in *Request) (any, error) {
	g, err := s.findNodegroup(in)
	if err != nil {
		return nil, err
	}
	return answer(g.UpdateConfig(by, in.Config))
}

func (s *Service) updateVersion(by wire.Caller, in *Request) (any, error) {
	g, err := s.findNodegroup(in)
	if err != nil {
		return nil, err
	}
	return answer(g.UpdateVersion(by, in.Version))
}

func answer(u *Update, err error) (any, error) {
	if err != nil {
		return nil, err
	}
	return u.json(), nil
}

// listUpdates gives the ids in their own order, which is random and so says nothing of age.
func (s *Service) listUpdates(_ wire.Caller, in *Request) (any, error) {
	updates, err := s.findUpdates(in)
	if err != nil {
		return nil, err
	}
	return list(s, in, "updateIds", updates)
}

func (s *Service) describeUpdate(_ wire.Caller, in *Request) (any, error) {
	updates, err := s.findUpdates(in)
	u := updates[in.UpdateID]
	if err == nil && u == nil {
		err = notFound("No update found for ID: %s", in.UpdateID)
	}
	return answer(u, err)
}

const largestPage = 100

// list answers with one page of the keys of items, under member.
func list[V any](s *Service, in *Request, member string, items map[string]V) (any, error) {
	limit := largestPage
	if in.query.Has("maxResults") {
		var err error
		if limit, err = strconv.Atoi(in.query.Get("maxResults")); err != nil || limit < 1 || limit > largestPage {
			return nil, invalidParameter("maxResults must be between 1 and %d", largestPage)
		}
	}
	names, next, ok := wire.Page(s.network, slices.Sorted(maps.Keys(items)), in.query.Get("nextToken"), limit)
	if !ok {
		return nil, invalidParameter("The nextToken is not valid")
	}
	out := object{member: append([]string{}, names...)}
	if next != "" {
		out["nextToken"] = next
	}
	return out, nil
}
