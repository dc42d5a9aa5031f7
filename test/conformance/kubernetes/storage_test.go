//go:build conformance

package kubernetes_test

import (
	"cmp"
	"encoding/json"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const (
	ebs      = "ebs.csi.aws.com"
	csiNodes = "/apis/storage.k8s.io/v1/csinodes"
)

func (p *pool) postText(path, format string, args ...any) {
	p.post(path, json.RawMessage(fmt.Sprintf(format, args...)))
}

// addStorageClasses adds one for each value of the trait "volume", apart from "missing".
func (p *pool) addStorageClasses() {
	p.postText("/apis/storage.k8s.io/v1/csidrivers", `{"metadata": {"name": %q}, "spec": {"attachRequired": true}}`, ebs)
	for class, provisioner := range map[string]string{"zonal": ebs, "local": "kubernetes.io/no-provisioner"} {
		p.postText("/apis/storage.k8s.io/v1/storageclasses",
			`{"metadata": {"name": %q}, "provisioner": %q, "volumeBindingMode": "WaitForFirstConsumer"}`, class, provisioner)
	}
}

func (c *cluster) addCSINode(node line) {
	c.postText(csiNodes, `{"metadata": {"name": %q, "labels": {"pool": %q}},
		"spec": {"drivers": [{"name": %q, "nodeID": %[1]q, "topologyKeys": [%[4]q], "allocatable": {"count": %s}}]}}`,
		c.id(node.name), c.name, ebs, corev1.LabelTopologyZone, cmp.Or(node.traits["attachments"], "25"))
}

// addVolumes gives each of a workload's pods a bound volume where the pod is. It returns a StatefulSet's templates of claims.
// Any other workload can have only one pod, whose claim is added to its template.
func (c *cluster) addVolumes(workload line, template *corev1.PodTemplateSpec) []corev1.PersistentVolumeClaim {
	if !workload.has("volume") {
		return nil
	}
	spec := corev1.PersistentVolumeClaimSpec{
		StorageClassName: new(workload.traits["volume"]), AccessModes: []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce},
		Resources: corev1.VolumeResourceRequirements{Requests: corev1.ResourceList{"storage": resource.MustParse("1Gi")}},
	}
	if workload.has("single-writer") {
		spec.AccessModes[0] = corev1.ReadWriteOncePod
	}
	for i, node := range workload.on() {
		if workload.traits["volume"] != "missing" {
			c.addBoundClaim(fmt.Sprintf("data-%s-%d", workload.name, i), spec, node)
		}
	}
	if workload.kind == "StatefulSet" {
		return []corev1.PersistentVolumeClaim{{ObjectMeta: metav1.ObjectMeta{Name: "data"}, Spec: spec}}
	}
	template.Spec.Volumes = append(template.Spec.Volumes, corev1.Volume{Name: "data", VolumeSource: corev1.VolumeSource{
		PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: "data-" + workload.name + "-0"},
	}})
	return nil
}

// addBoundClaim leaves a claim and its volume as a provisioner and the binding controller would.
func (c *cluster) addBoundClaim(name string, spec corev1.PersistentVolumeClaimSpec, node string) {
	spec.VolumeName = c.name + "-" + name
	source := corev1.PersistentVolumeSource{CSI: &corev1.CSIPersistentVolumeSource{Driver: ebs, VolumeHandle: spec.VolumeName}}
	where := corev1.NodeSelectorRequirement{Key: corev1.LabelTopologyZone, Operator: corev1.NodeSelectorOpIn, Values: []string{zoneOf(node)}}
	if *spec.StorageClassName == "local" {
		source = corev1.PersistentVolumeSource{Local: &corev1.LocalVolumeSource{Path: "/mnt/" + name}}
		where.Key, where.Values = corev1.LabelHostname, []string{c.id(node)}
	}
	c.post("/api/v1/persistentvolumes", corev1.PersistentVolume{
		ObjectMeta: metav1.ObjectMeta{Name: spec.VolumeName, Labels: map[string]string{"pool": c.name}},
		Spec: corev1.PersistentVolumeSpec{
			PersistentVolumeSource: source, Capacity: spec.Resources.Requests, AccessModes: spec.AccessModes,
			StorageClassName: *spec.StorageClassName, ClaimRef: &corev1.ObjectReference{Namespace: c.name, Name: name},
			NodeAffinity: &corev1.VolumeNodeAffinity{Required: &corev1.NodeSelector{
				NodeSelectorTerms: []corev1.NodeSelectorTerm{{MatchExpressions: []corev1.NodeSelectorRequirement{where}}},
			}},
		},
	})
	claims := c.Core.PersistentVolumeClaims(c.name)
	claim, err := claims.Create(c.tb.Context(), &corev1.PersistentVolumeClaim{
		ObjectMeta: metav1.ObjectMeta{Name: name, Annotations: map[string]string{"pv.kubernetes.io/bind-completed": "yes"}}, Spec: spec,
	}, metav1.CreateOptions{})
	check(c.tb, err)
	claim.Status.Phase = corev1.ClaimBound
	_, err = claims.UpdateStatus(c.tb.Context(), claim, metav1.UpdateOptions{})
	check(c.tb, err)
}
