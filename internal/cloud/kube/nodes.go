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

	"github.com/nodetend/nodetend/internal/group"
)

// MarkAnnotation is on each node that nodetend has cordoned, and says for which group.
const MarkAnnotation = "nodetend/cordoned-for"

// What Cluster Autoscaler reads and writes.
const (
	scaleDownDisabled = "cluster-autoscaler.kubernetes.io/scale-down-disabled"
	safeToEvict       = "cluster-autoscaler.kubernetes.io/safe-to-evict"
	toBeDeleted       = "ToBeDeletedByClusterAutoscaler"
)

const mebibyte = 1 << 20

// Node is what a drain needs to know of a node.
type Node struct {
	Name string
	// Instance is the EC2 id, and empty for any other kind of node.
	Instance string
	// Unidentified says that the node has no provider ID, and so could be any instance.
	Unidentified bool
	// Mark is the value of MarkAnnotation.
	Mark            string
	Ready, Cordoned bool
	// Leaving says that someone else is already removing the node.
	Leaving           bool
	ScaleDownDisabled bool
	Allocatable       group.Resources
	Labels            map[string]string
	Taints            []corev1.Taint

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
	room := n.Status.Allocatable
	return Node{
		Name: n.Name, Instance: instanceOf(n.Spec.ProviderID), Unidentified: n.Spec.ProviderID == "", Mark: n.Annotations[MarkAnnotation],
		Ready: slices.ContainsFunc(n.Status.Conditions, func(c corev1.NodeCondition) bool {
			return c.Type == corev1.NodeReady && c.Status == corev1.ConditionTrue
		}),
		Cordoned: n.Spec.Unschedulable,
		Leaving: n.DeletionTimestamp != nil ||
			slices.ContainsFunc(n.Spec.Taints, func(t corev1.Taint) bool { return t.Key == toBeDeleted }),
		ScaleDownDisabled: says(n.Annotations[scaleDownDisabled], "true"),
		Allocatable: group.Resources{
			MilliCPU: room.Cpu().MilliValue(), MemoryMiB: room.Memory().Value() / mebibyte, Pods: room.Pods().Value(),
		},
		Labels: n.Labels, Taints: n.Spec.Taints, version: n.ResourceVersion,
	}
}

// instanceOf reads "aws:///us-east-1a/i-0abc".
func instanceOf(providerID string) string {
	id := providerID[strings.LastIndexByte(providerID, '/')+1:]
	if !strings.HasPrefix(providerID, "aws://") || !strings.HasPrefix(id, "i-") {
		return ""
	}
	return id
}

// says reads an annotation as its writer meant it, even where the autoscaler would not.
func says(value, word string) bool { return strings.EqualFold(strings.TrimSpace(value), word) }

// Cordon makes a node unschedulable and marks it, in one write.
func (c *Client) Cordon(ctx context.Context, node Node, mark string) error {
	if err := c.patchCordon(ctx, node, new(true), &mark); err != nil {
		return fmt.Errorf("cordoning the node %s: %w", node.Name, err)
	}
	return nil
}

// Uncordon undoes Cordon.
func (c *Client) Uncordon(ctx context.Context, node Node) error {
	if err := c.patchCordon(ctx, node, nil, nil); err != nil {
		return fmt.Errorf("uncordoning the node %s: %w", node.Name, err)
	}
	return nil
}

// patchCordon fails if the node has changed since it was listed, so that someone
// else's cordon is never taken for ours. A node that is gone needs no patch.
func (c *Client) patchCordon(ctx context.Context, node Node, unschedulable *bool, mark *string) error {
	type object = map[string]any
	patch, err := json.Marshal(object{
		"metadata": object{"resourceVersion": node.version, "annotations": object{MarkAnnotation: mark}},
		"spec":     object{"unschedulable": unschedulable},
	})
	if err != nil {
		return err
	}
	err = c.do(ctx, c.api.Patch(types.MergePatchType).AbsPath("/api/v1/nodes", node.Name).Body(patch), nil)
	if apierrors.IsNotFound(err) {
		return nil
	}
	return err
}

// Changed reports whether a write failed because its object had changed since it was listed.
func Changed(err error) bool { return apierrors.IsConflict(err) }
