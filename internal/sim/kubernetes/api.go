package kubernetes

import (
	"encoding/json"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	authorizationv1 "k8s.io/api/authorization/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/types"

	"github.com/nodetend/nodetend/internal/sim/wire"
)

// Request is the Input of every call. What it did is filled in once it has been served.
type Request struct {
	// Denied says that the manifest lacks the right.
	Denied bool
	// Node is where the call had an effect, if it had one.
	Node                          *Node
	Cordoned, Uncordoned, Evicted bool
	// WasCordonedBy is whose cordon was lifted.
	WasCordonedBy Party
	// Marked names the workload of an evicted pod that was marked.
	Marked []string

	service           *Service
	cluster           *Cluster
	user              User
	name, contentType string
	query             url.Values
	body              []byte
}

type route struct {
	pattern *regexp.Regexp // of the method and path; it captures the object's name, if there is one
	needs   right
	success protocol
	serve   func(*Request) (any, error)
}

// selfReview is granted to every authenticated user.
var selfReview = right{"create", "authorization.k8s.io", "selfsubjectaccessreviews"}

var routes = []route{
	{regexp.MustCompile(`^GET /api/v1/nodes()$`), right{"list", "", "nodes"}, http.StatusOK, list("v1", "NodeList", (*Cluster).listNodes)},
	{regexp.MustCompile(`^GET /api/v1/pods()$`), right{"list", "", "pods"}, http.StatusOK, list("v1", "PodList", (*Cluster).listPods)},
	{
		regexp.MustCompile(`^GET /api/v1/namespaces/([^/]+)/pods$`), right{"list", "", "pods"},
		http.StatusOK, list("v1", "PodList", (*Cluster).listPods),
	},
	{
		regexp.MustCompile(`^GET /apis/policy/v1/poddisruptionbudgets()$`), right{"list", "policy", "poddisruptionbudgets"},
		http.StatusOK, list("policy/v1", "PodDisruptionBudgetList", (*Cluster).listBudgets),
	},
	{
		regexp.MustCompile(`^GET /apis/apps/v1/(?:namespaces/([^/]+)/)?deployments$`), right{"list", "apps", "deployments"},
		http.StatusOK, list("apps/v1", "DeploymentList", (*Cluster).listDeployments),
	},
	{
		regexp.MustCompile(`^GET /apis/batch/v1/(?:namespaces/([^/]+)/)?jobs$`), right{"list", "batch", "jobs"},
		http.StatusOK, list("batch/v1", "JobList", (*Cluster).listJobs),
	},
	{regexp.MustCompile(`^PATCH /api/v1/nodes/([^/]+)$`), right{"patch", "", "nodes"}, http.StatusOK, patchNode},
	{
		regexp.MustCompile(`^POST /api/v1/namespaces/` + namespace + `/pods/([^/]+)/eviction$`), right{"create", "", "pods/eviction"},
		http.StatusCreated, evictPod,
	},
	{regexp.MustCompile(`^POST /apis/authorization.k8s.io/v1/selfsubjectaccessreviews()$`), selfReview, http.StatusCreated, reviewAccess},
}

// Decode implements wire.Service.
func (s *Service) Decode(r *http.Request, body []byte) (*wire.Call, error) {
	for _, route := range slices.Concat(routes, rbacRoutes) {
		match := route.pattern.FindStringSubmatch(r.Method + " " + r.URL.Path)
		if match == nil {
			continue
		}
		c, needs := s.addressed(r), route.needs
		in := &Request{service: s, cluster: c, name: match[1], contentType: r.Header.Get("Content-Type"), query: r.URL.Query(), body: body}
		in.user = userOf(r)
		do := func(wire.Caller) (any, error) {
			if in.user.Name == "" {
				return nil, refusal(http.StatusUnauthorized, metav1.StatusReasonUnauthorized, "Unauthorized")
			}
			if needs != selfReview && !c.rbac.allows(in.user.Groups, needs) {
				in.Denied = !s.manifest.allows([]string{Group}, needs)
				return nil, refusal(http.StatusForbidden, metav1.StatusReasonForbidden,
					"%s is forbidden: User %q cannot %s resource %[1]q in API group %[4]q at the cluster scope",
					needs.resource, in.user.Name, needs.verb, needs.apiGroup)
			}
			return route.serve(in)
		}
		action := "kubernetes:" + needs.verb + " " + needs.resource
		return &wire.Call{Action: action, Needs: []wire.Permission{}, Input: in, Protocol: route.success, Do: do}, nil
	}
	return nil, wire.Unimplemented("Kubernetes's %s %s", r.Method, r.URL.Path)
}

// list pages in name order, as etcd does. A page may be short, or empty, and still not be the last.
func list(apiVersion, kind string, collect func(*Cluster) []listed) func(*Request) (any, error) {
	return func(in *Request) (any, error) {
		for key := range in.query {
			if key != "limit" && key != "continue" && key != "fieldSelector" {
				return nil, wire.Unimplemented("the list options %s", in.query.Encode())
			}
		}
		items, err := in.selected(collect(in.cluster))
		if err != nil {
			return nil, err
		}

		size, meta := len(items), metav1.ListMeta{ResourceVersion: strconv.Itoa(in.cluster.revision)}
		if limit, _ := strconv.Atoi(in.query.Get("limit")); limit > 0 {
			size = in.service.network.PageSize(size, limit)
		}
		if size < len(items) {
			meta.Continue = items[size].name
		}
		page := make([]any, size)
		for i := range page {
			page[i] = items[i].render()
		}
		return map[string]any{"apiVersion": apiVersion, "kind": kind, "metadata": meta, "items": page}, nil
	}
}

// selected returns the items that a list asks for, from where its last page ended, in name order.
func (in *Request) selected(all []listed) ([]listed, error) {
	selector, err := fields.ParseSelector(in.query.Get("fieldSelector"))
	if err != nil {
		return nil, refusal(http.StatusBadRequest, metav1.StatusReasonBadRequest, "%v", err)
	}
	inNamespace := in.name == "" || in.name == namespace
	var items []listed
	for _, item := range all {
		if slices.ContainsFunc(selector.Requirements(), func(r fields.Requirement) bool { return !item.fields.Has(r.Field) }) {
			return nil, wire.Unimplemented("the field selector %v", selector)
		}
		if inNamespace && item.name >= in.query.Get("continue") && selector.Matches(item.fields) {
			items = append(items, item)
		}
	}
	slices.SortFunc(items, func(a, b listed) int { return strings.Compare(a.name, b.name) })
	return items, nil
}

func patchNode(in *Request) (any, error) {
	if kind := types.PatchType(in.contentType); kind != types.MergePatchType && kind != types.StrategicMergePatchType {
		return nil, wire.Unimplemented("a patch of the type %s", kind)
	}
	var patch struct {
		Metadata struct {
			ResourceVersion     string
			Labels, Annotations map[string]*string
		}
		Spec struct{ Unschedulable json.RawMessage }
	}
	if err := wire.DecodeJSON(in.body, &patch); err != nil {
		return nil, err
	}
	at := slices.IndexFunc(in.cluster.nodes, func(n *Node) bool { return n.Name == in.name })
	if at < 0 {
		return nil, notFound("nodes", in.name)
	}
	n := in.cluster.nodes[at]
	if v := patch.Metadata.ResourceVersion; v != "" && v != strconv.Itoa(n.revision) {
		return nil, conflict("nodes", n.Name, "the object has been modified; please apply your changes to the latest version and try again")
	}
	merge(n.annotations, patch.Metadata.Annotations)
	n.relabel(patch.Metadata.Labels)
	n.touch()
	in.Node = n
	switch wanted := string(patch.Spec.Unschedulable); {
	case wanted == "true":
		in.Cordoned = n.CordonedBy == ""
		n.Cordon(Client)
	case wanted != "":
		in.Uncordoned, in.WasCordonedBy = n.CordonedBy != "", n.CordonedBy
		n.Uncordon()
	}
	return n.object(), nil
}

func merge(into map[string]string, patch map[string]*string) {
	for key, value := range patch {
		if value == nil {
			delete(into, key)
		} else {
			into[key] = *value
		}
	}
}

func evictPod(in *Request) (any, error) {
	var eviction struct {
		metav1.TypeMeta
		Metadata      metav1.ObjectMeta
		DeleteOptions struct{ Preconditions struct{ UID string } }
	}
	if err := wire.DecodeJSON(in.body, &eviction); err != nil {
		return nil, err
	}
	if eviction.APIVersion != policyv1.SchemeGroupVersion.String() || eviction.Metadata.Name != in.name {
		return nil, refusal(http.StatusBadRequest, metav1.StatusReasonBadRequest, "name in URL does not match name in Eviction object")
	}
	pods := in.cluster.pods()
	at := slices.IndexFunc(pods, func(p *Pod) bool { return p.name == in.name })
	if at < 0 {
		return nil, notFound("pods", in.name)
	}
	p := pods[at]
	if uid := eviction.DeleteOptions.Preconditions.UID; uid != "" && uid != p.uid() {
		return nil, conflict("pods", p.name, "the UID in the precondition does not match the UID in record")
	}
	first := !p.terminating()
	if refused := p.evict(); refused != nil {
		return nil, refused
	}
	in.Node, in.Evicted = p.node, first
	if first && p.marked() {
		in.Marked = []string{p.workload.Name}
	}
	return status(metav1.StatusSuccess, http.StatusCreated), nil
}

func reviewAccess(in *Request) (any, error) {
	var review authorizationv1.SelfSubjectAccessReview
	if err := wire.DecodeJSON(in.body, &review); err != nil {
		return nil, err
	}
	asked := review.Spec.ResourceAttributes
	if asked == nil {
		return nil, wire.Unimplemented("a review of anything but a resource")
	}
	needs := right{asked.Verb, asked.Group, path.Join(asked.Resource, asked.Subresource)}
	review.Status.Allowed = in.cluster.rbac.allows(in.user.Groups, needs)
	return review, nil
}
