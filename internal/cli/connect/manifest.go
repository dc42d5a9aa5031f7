package connect

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/component-helpers/auth/rbac/validation"
)

// The label on each RBAC object that connect has created.
const managedBy, manager = "app.kubernetes.io/managed-by", "nodetend"

// object is a ClusterRole or a ClusterRoleBinding. It has every field of both, so that an update loses none.
type object struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`

	Rules           []rbacv1.PolicyRule     `json:"rules,omitempty"`
	AggregationRule *rbacv1.AggregationRule `json:"aggregationRule,omitempty"`
	RoleRef         rbacv1.RoleRef          `json:"roleRef,omitzero"`
	Subjects        []rbacv1.Subject        `json:"subjects,omitempty"`
}

func (o object) title() string { return "the " + o.Kind + " " + o.Name }

func (o object) ours() bool { return o.Labels[managedBy] == manager }

// manifest is kubernetes/rbac.yaml.
type manifest struct {
	objects []object
	// group is the Kubernetes group to which it gives the rights.
	group string
}

func readManifest(text []byte) (manifest, error) {
	var m manifest
	decoder := yaml.NewYAMLToJSONDecoder(bytes.NewReader(text))
	for {
		var o object
		err := decoder.Decode(&o)
		if errors.Is(err, io.EOF) {
			return m, nil
		} else if err != nil {
			return m, fmt.Errorf("reading the RBAC manifest: %w", err)
		}
		if o.Kind != "ClusterRole" && o.Kind != "ClusterRoleBinding" {
			return m, fmt.Errorf("the RBAC manifest has a %s, which connect can't apply", o.Kind)
		}
		for _, subject := range o.Subjects {
			m.group = subject.Name
		}
		metav1.SetMetaDataLabel(&o.ObjectMeta, managedBy, manager)
		m.objects = append(m.objects, o)
	}
}

// beyond is what one object grants, and to whom, that another does not.
func (o object) beyond(other object) object {
	_, rules := validation.Covers(other.Rules, o.Rules)
	subjects := slices.DeleteFunc(slices.Clone(o.Subjects), func(s rbacv1.Subject) bool { return slices.Contains(other.Subjects, s) })
	return object{Rules: rules, Subjects: subjects}
}

// grants words an object's rules or subjects, and is empty if it has none.
func (o object) grants() string {
	var parts []string
	for _, rule := range o.Rules {
		parts = append(parts, strings.Join(rule.Verbs, ", ")+" "+strings.Join(slices.Concat(rule.Resources, rule.NonResourceURLs), ", "))
	}
	for _, subject := range o.Subjects {
		parts = append(parts, "the "+strings.ToLower(subject.Kind)+" "+subject.Name)
	}
	return strings.Join(parts, "; ")
}
