package kube

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
)

// MarkAnnotation is on each node that nodetend has cordoned, and says for which group.
const MarkAnnotation = "nodetend/cordoned-for"

// ExcludedAnnotation is on each node that nodetend has taken out of its load balancers, and says for which group.
// It is apart from MarkAnnotation because such a node may have someone else's cordon.
const ExcludedAnnotation = "nodetend/excluded-for"

// ourExclusion is our value of the label that takes a node out of its load balancers.
// https://kubernetes.io/docs/reference/labels-annotations-taints/#node-kubernetes-io-exclude-from-external-load-balancers
const ourExclusion = "nodetend"

const mebibyte = 1 << 20

// Node is what a drain needs to know of a node.
type Node struct {
	Name string
	// Instance is the EC2 id, and empty for any other kind of node.
	Instance string
	// Unidentified says that the node has no provider ID, and so could be any instance.
	Unidentified bool
	// Mark and ExcludedFor are the values of MarkAnnotation and ExcludedAnnotation.
	Mark, ExcludedFor string
	Ready, Cordoned   bool
	// Leaving says that someone else is already removing the node.
	Leaving           bool
	ScaleDownDisabled bool
	Labels            map[string]string
	Taints            []corev1.Taint
	Allocatable       corev1.ResourceList
	// Volumes counts those that are attached.
	Volumes int

	version string
}

// Nodes lists the cluster's nodes.
func (c *Client) Nodes(ctx context.Context) ([]Node, error) {
	var nodes []Node
	err := list(ctx, c, "/api/v1/nodes", "", func(page *corev1.NodeList) error {
		for i := range page.Items {
			nodes = append(nodes, nodeOf(&page.Items[i]))
		}
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("listing nodes: %w", err)
	}
	return nodes, nil
}

func nodeOf(n *corev1.Node) Node {
	return Node{
		Name: n.Name, Instance: instanceOf(n.Spec.ProviderID), Unidentified: n.Spec.ProviderID == "", Mark: n.Annotations[MarkAnnotation],
		Ready: slices.ContainsFunc(n.Status.Conditions, func(c corev1.NodeCondition) bool {
			return c.Type == corev1.NodeReady && c.Status == corev1.ConditionTrue
		}),
		Cordoned: n.Spec.Unschedulable,
		Leaving: n.DeletionTimestamp != nil ||
			slices.ContainsFunc(n.Spec.Taints, func(t corev1.Taint) bool { return t.Key == toBeDeleted }),
		ScaleDownDisabled: says(n.Annotations[scaleDownDisabled], "true") || says(n.Annotations[doNotDisrupt], "true"),
		ExcludedFor:       n.Annotations[ExcludedAnnotation], Allocatable: n.Status.Allocatable, Volumes: len(n.Status.VolumesAttached),
		Labels: n.Labels, Taints: n.Spec.Taints, version: n.ResourceVersion,
	}
}

// Fargate reports whether the node was made for one pod, and takes no other.
func (n Node) Fargate() bool { return n.Labels["eks.amazonaws.com/compute-type"] == "fargate" }

// instanceOf reads "aws:///us-east-1a/i-0abc".
func instanceOf(providerID string) string {
	id := providerID[strings.LastIndexByte(providerID, '/')+1:]
	if !strings.HasPrefix(providerID, "aws://") || !strings.HasPrefix(id, "i-") {
		return ""
	}
	return id
}

// NodePatch gathers the changes to one node, so that they take one write.
type NodePatch struct {
	node                      Node
	labels, annotations, spec object
	doing                     []string
}

type object = map[string]any

// Patch starts a patch that changes nothing.
func (n Node) Patch() *NodePatch {
	return &NodePatch{node: n, labels: object{}, annotations: object{}, spec: object{}}
}

// Cordon makes the node unschedulable and marks it. A cordon that is there already stays its owner's.
func (p *NodePatch) Cordon(mark string) {
	if !p.node.Cordoned {
		p.spec["unschedulable"], p.annotations[MarkAnnotation] = true, mark
		p.doing = append(p.doing, "cordoning")
	}
}

// Uncordon undoes Cordon.
func (p *NodePatch) Uncordon() {
	p.spec["unschedulable"], p.annotations[MarkAnnotation] = nil, nil
	p.doing = append(p.doing, "uncordoning")
}

// Exclude takes the node out of its load balancers, unless someone else has.
func (p *NodePatch) Exclude(mark string) {
	value, labelled := p.node.Labels[corev1.LabelNodeExcludeBalancers]
	unclaimed := value == ourExclusion && p.node.ExcludedFor == ""
	if !labelled || unclaimed {
		p.labels[corev1.LabelNodeExcludeBalancers], p.annotations[ExcludedAnnotation] = ourExclusion, mark
		p.doing = append(p.doing, "labelling")
	}
}

// Include undoes Exclude. It leaves a label that has anyone else's value.
func (p *NodePatch) Include() {
	ours := p.node.Labels[corev1.LabelNodeExcludeBalancers] == ourExclusion
	if ours {
		p.labels[corev1.LabelNodeExcludeBalancers] = nil
	}
	if ours || p.node.ExcludedFor != "" {
		p.annotations[ExcludedAnnotation] = nil
		p.doing = append(p.doing, "unlabelling")
	}
}

// Empty reports whether the node is already as it should be.
func (p *NodePatch) Empty() bool { return len(p.doing) == 0 }

// Apply fails if the node has changed since it was listed, so that someone else's
// cordon or label is never taken for ours. A node that is gone needs no patch.
func (c *Client) Apply(ctx context.Context, p *NodePatch) error {
	metadata := object{"resourceVersion": p.node.version, "labels": p.labels, "annotations": p.annotations}
	body, err := json.Marshal(object{"metadata": metadata, "spec": p.spec})
	if err == nil {
		err = c.do(ctx, c.api.Patch(types.MergePatchType).AbsPath("/api/v1/nodes", p.node.Name).Body(body), nil)
	}
	if err != nil && !apierrors.IsNotFound(err) {
		return fmt.Errorf("%s the node %s: %w", strings.Join(p.doing, " and "), p.node.Name, err)
	}
	return nil
}

// Changed reports whether a write failed because its object had changed since it was listed.
func Changed(err error) bool { return apierrors.IsConflict(err) }
