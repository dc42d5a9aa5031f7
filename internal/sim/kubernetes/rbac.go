package kubernetes

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/nodetend/nodetend/internal/sim/wire"
)

const (
	clusterRoles        = "clusterroles"
	clusterRoleBindings = "clusterrolebindings"
)

// rbacObject is a ClusterRole or a ClusterRoleBinding.
type rbacObject struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Rules             []rbacv1.PolicyRule `json:"rules,omitempty"`
	RoleRef           *rbacv1.RoleRef     `json:"roleRef,omitempty"`
	Subjects          []rbacv1.Subject    `json:"subjects,omitempty"`
}

type objectKey struct{ resource, name string }

// policy is a cluster's RBAC objects.
type policy map[objectKey]rbacObject

func readManifest(manifest []byte) (policy, error) {
	objects, decoder := policy{}, yaml.NewYAMLToJSONDecoder(bytes.NewReader(manifest))
	for {
		var object rbacObject
		err := decoder.Decode(&object)
		if errors.Is(err, io.EOF) {
			return objects, nil
		} else if err != nil {
			return nil, fmt.Errorf("read the RBAC manifest: %w", err)
		}
		object.ResourceVersion = "0"
		objects[objectKey{strings.ToLower(object.Kind) + "s", object.Name}] = object
	}
}

// SetManifest leaves a cluster with the manifest's RBAC objects, or with none.
func (s *Service) SetManifest(cluster string, applied bool) {
	c := s.Cluster(cluster)
	clear(c.rbac)
	if applied {
		maps.Copy(c.rbac, s.manifest)
	}
}

var rbacRoutes = slices.Concat(rbacResource(clusterRoles).routes(), rbacResource(clusterRoleBindings).routes())

// rbacResource serves one kind of RBAC object. It does not check for escalation, since only Admin has its verbs.
type rbacResource string

func (r rbacResource) routes() []route {
	at := func(method, name string) *regexp.Regexp {
		return regexp.MustCompile("^" + method + " /apis/rbac.authorization.k8s.io/v1/" + string(r) + name + "$")
	}
	needs := func(verb string) right { return right{verb, rbacv1.GroupName, string(r)} }
	const named = "/([^/]+)"
	return []route{
		{at("GET", named), needs("get"), http.StatusOK, r.get},
		{at("POST", "()"), needs("create"), http.StatusCreated, r.create},
		{at("PUT", named), needs("update"), http.StatusOK, r.update},
		{at("DELETE", named), needs("delete"), http.StatusOK, r.delete},
	}
}

func (r rbacResource) String() string { return string(r) + "." + rbacv1.GroupName }

// find refuses a resourceVersion that is given and is not the object's.
func (r rbacResource) find(in *Request, version string) (rbacObject, error) {
	object, exists := in.cluster.rbac[objectKey{string(r), in.name}]
	if !exists {
		return object, notFound(r.String(), in.name)
	}
	if version != "" && version != object.ResourceVersion {
		return object, conflict(r.String(), in.name,
			"the object has been modified; please apply your changes to the latest version and try again")
	}
	return object, nil
}

func (r rbacResource) store(c *Cluster, object rbacObject) rbacObject {
	c.revision++
	object.ResourceVersion = strconv.Itoa(c.revision)
	c.rbac[objectKey{string(r), object.Name}] = object
	return object
}

func (r rbacResource) get(in *Request) (any, error) { return r.find(in, "") }

func (r rbacResource) create(in *Request) (any, error) {
	var object rbacObject
	if err := wire.DecodeJSON(in.body, &object); err != nil {
		return nil, err
	}
	_, exists := in.cluster.rbac[objectKey{string(r), object.Name}]
	if exists {
		return nil, refusal(http.StatusConflict, metav1.StatusReasonAlreadyExists, "%v %q already exists", r, object.Name)
	}
	return r.store(in.cluster, object), nil
}

func (r rbacResource) update(in *Request) (any, error) {
	var object rbacObject
	if err := wire.DecodeJSON(in.body, &object); err != nil {
		return nil, err
	}
	if object.Name != in.name {
		return nil, refusal(http.StatusBadRequest, metav1.StatusReasonBadRequest, "the name of the object does not match the name on the URL")
	}
	stored, err := r.find(in, object.ResourceVersion)
	if err != nil {
		return nil, err
	}
	if !reflect.DeepEqual(stored.RoleRef, object.RoleRef) {
		return nil, refusal(http.StatusUnprocessableEntity, metav1.StatusReasonInvalid, "%v %q is invalid: cannot change roleRef", r, in.name)
	}
	return r.store(in.cluster, object), nil
}

func (r rbacResource) delete(in *Request) (any, error) {
	var options struct {
		metav1.TypeMeta
		Preconditions struct{ ResourceVersion string }
	}
	if err := wire.DecodeJSON(in.body, &options); err != nil {
		return nil, err
	}
	if _, err := r.find(in, options.Preconditions.ResourceVersion); err != nil {
		return nil, err
	}
	delete(in.cluster.rbac, objectKey{string(r), in.name})
	return status(metav1.StatusSuccess, http.StatusOK), nil
}
