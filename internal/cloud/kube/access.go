package kube

import (
	"context"
	"fmt"
	"path"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	batchv1 "k8s.io/api/batch/v1"
	policyv1 "k8s.io/api/policy/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// rights are all that this package uses, and all that kubernetes/rbac.yaml grants.
var rights = []authorizationv1.ResourceAttributes{
	{Verb: "list", Resource: "nodes"},
	{Verb: "patch", Resource: "nodes"},
	{Verb: "list", Resource: "pods"},
	{Verb: "create", Resource: "pods", Subresource: "eviction"},
	{Verb: "list", Group: policyv1.GroupName, Resource: "poddisruptionbudgets"},
	{Verb: "list", Group: appsv1.GroupName, Resource: "deployments"},
	{Verb: "list", Group: appsv1.GroupName, Resource: "replicasets"},
	{Verb: "list", Group: appsv1.GroupName, Resource: "statefulsets"},
	{Verb: "list", Group: batchv1.GroupName, Resource: "jobs"},
	{Verb: "get", Group: "*", Resource: "*", Subresource: "scale"},
	{Verb: "list", Resource: "namespaces"},
	{Verb: "list", Resource: "persistentvolumeclaims"},
	{Verb: "list", Resource: "persistentvolumes"},
	{Verb: "list", Group: storagev1.GroupName, Resource: "storageclasses"},
	{Verb: "list", Group: storagev1.GroupName, Resource: "csinodes"},
	{Verb: "list", Group: storagev1.GroupName, Resource: "csidrivers"},
	{Verb: "list", Group: storagev1.GroupName, Resource: "csistoragecapacities"},
	{Verb: "list", Group: storagev1.GroupName, Resource: "volumeattachments"},
}

// Essential reports whether no node can be drained without a right that Missing names.
func Essential(right string) bool {
	return slices.Contains([]string{"list nodes", "patch nodes", "list pods", "create pods/eviction", "list poddisruptionbudgets"}, right)
}

// Missing names the rights that the caller lacks, such as "create pods/eviction".
func (c *Client) Missing(ctx context.Context) ([]string, error) {
	var missing []string
	for _, right := range rights {
		name := right.Verb + " " + path.Join(right.Resource, right.Subresource)
		review := &authorizationv1.SelfSubjectAccessReview{
			TypeMeta: metav1.TypeMeta{APIVersion: authorizationv1.SchemeGroupVersion.String(), Kind: "SelfSubjectAccessReview"},
			Spec:     authorizationv1.SelfSubjectAccessReviewSpec{ResourceAttributes: &right},
		}
		request := c.api.Post().AbsPath("/apis/authorization.k8s.io/v1/selfsubjectaccessreviews").Body(review)
		if err := c.do(ctx, request, review); err != nil {
			return nil, fmt.Errorf("asking for the right to %s: %w", name, err)
		}
		if !review.Status.Allowed {
			missing = append(missing, name)
		}
	}
	return missing, nil
}
