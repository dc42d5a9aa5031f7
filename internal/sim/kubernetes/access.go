package kubernetes

import (
	"context"
	"encoding/base64"
	"net/http"
	"net/url"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
)

// Group is the Kubernetes group that the manual gives a drain function's access entry.
const Group = "nodetend"

// The kinds of access that describe how a cluster is set up. All but the first leave the rest of it as it is.
const (
	Unconnected   Access = "unconnected"    // there is neither an access entry nor the RBAC manifest
	ConfigMap     Access = "config-map"     // the cluster takes no access entries
	Private       Access = "private"        // only a function in a VPC reaches the endpoint
	RoleRecreated Access = "role-recreated" // the access entries were made for earlier roles of the same names
)

// User is who EKS's authenticator takes a caller for. One with no name is unknown to it.
type User struct {
	Name   string
	Groups []string
}

// Admin may do anything.
var Admin = User{"admin", []string{masters}}

const masters = "system:masters"

type userKey struct{}

// As returns the request as that user's.
func As(user User, r *http.Request) *http.Request {
	return r.WithContext(context.WithValue(r.Context(), userKey{}, user))
}

// userOf takes a request that has passed no authenticator to come from a member of Group.
func userOf(r *http.Request) User {
	if !hasToken(r) {
		return User{}
	}
	user, named := r.Context().Value(userKey{}).(User)
	if !named {
		return User{Group, []string{Group}}
	}
	return user
}

// right is what RBAC is asked about. The resource may have a subresource: pods/eviction.
type right struct{ verb, apiGroup, resource string }

// allows reports whether a binding gives one of the groups the right.
func (p policy) allows(groups []string, r right) bool {
	if slices.Contains(groups, masters) {
		return true
	}
	isMember := func(s rbacv1.Subject) bool { return s.Kind == rbacv1.GroupKind && slices.Contains(groups, s.Name) }
	for _, binding := range p {
		if binding.RoleRef == nil || !slices.ContainsFunc(binding.Subjects, isMember) {
			continue
		}
		role := p[objectKey{clusterRoles, binding.RoleRef.Name}]
		if slices.ContainsFunc(role.Rules, r.grantedBy) {
			return true
		}
	}
	return false
}

func (r right) grantedBy(rule rbacv1.PolicyRule) bool {
	has := func(list []string, word string) bool {
		return slices.Contains(list, word) || slices.Contains(list, "*")
	}
	return has(rule.Verbs, r.verb) && has(rule.APIGroups, r.apiGroup) && has(rule.Resources, r.resource) && rule.ResourceNames == nil
}

// hasToken reports whether a request bears a presigned GetCallerIdentity in the
// form that EKS requires. The signature itself is not verified.
func hasToken(r *http.Request) bool {
	encoded, found := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer k8s-aws-v1.")
	decoded, err := base64.RawURLEncoding.DecodeString(encoded)
	if !found || err != nil {
		return false
	}
	signed, err := url.Parse(string(decoded))
	if err != nil {
		return false
	}
	query := signed.Query()
	return query.Get("Action") == "GetCallerIdentity" && query.Has("X-Amz-Signature") && query.Has("X-Amz-Expires") &&
		strings.Contains(query.Get("X-Amz-SignedHeaders"), "x-k8s-aws-id")
}
