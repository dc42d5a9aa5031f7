package kubernetes

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/util/yaml"
)

// group is the Kubernetes group that the caller's access entry names.
const group = "nodetend"

// right is what RBAC is asked about. The resource may have a subresource: pods/eviction.
type right struct{ verb, apiGroup, resource string }

// readRules returns the rules that a manifest binds to the group.
func readRules(manifest []byte) ([]rbacv1.PolicyRule, error) {
	roles, decoder := map[string][]rbacv1.PolicyRule{}, yaml.NewYAMLToJSONDecoder(bytes.NewReader(manifest))
	var bound []string
	for {
		var object struct {
			rbacv1.ClusterRoleBinding
			Rules []rbacv1.PolicyRule `json:"rules"`
		}
		if err := decoder.Decode(&object); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, fmt.Errorf("read the RBAC manifest: %w", err)
		}
		isGroup := func(s rbacv1.Subject) bool { return s.Kind == rbacv1.GroupKind && s.Name == group }
		if object.Kind == "ClusterRole" {
			roles[object.Name] = object.Rules
		} else if object.Kind == "ClusterRoleBinding" && slices.ContainsFunc(object.Subjects, isGroup) {
			bound = append(bound, object.RoleRef.Name)
		}
	}
	var rules []rbacv1.PolicyRule
	for _, name := range bound {
		rules = append(rules, roles[name]...)
	}
	return rules, nil
}

func (s *Service) allows(c *Cluster, r right) bool {
	has := func(list []string, word string) bool {
		return slices.Contains(list, word) || slices.Contains(list, "*")
	}
	return c.Access != Forbidden && slices.ContainsFunc(s.rules, func(rule rbacv1.PolicyRule) bool {
		return has(rule.Verbs, r.verb) && has(rule.APIGroups, r.apiGroup) && has(rule.Resources, r.resource) && rule.ResourceNames == nil
	})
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
