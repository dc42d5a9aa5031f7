package benchmarks

import (
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"
)

// This file gives a large cluster's StatefulSets their EBS volumes.

const (
	claimText = `
metadata:
  name: data-%[1]s
  namespace: %[2]s
  finalizers: [kubernetes.io/pvc-protection]
  annotations: {pv.kubernetes.io/bind-completed: "yes", volume.kubernetes.io/storage-provisioner: ebs.csi.aws.com}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 100Gi}}, storageClassName: gp3, volumeName: pvc-%[3]s}
status: {phase: Bound, accessModes: [ReadWriteOnce], capacity: {storage: 100Gi}}`

	volumeText = `
metadata:
  name: pvc-%[3]s
  finalizers: [kubernetes.io/pv-protection, external-attacher/ebs-csi-aws-com]
  annotations: {pv.kubernetes.io/provisioned-by: ebs.csi.aws.com}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 100Gi}
  storageClassName: gp3
  claimRef: {kind: PersistentVolumeClaim, name: data-%[1]s, namespace: %[2]s}
  csi: {driver: ebs.csi.aws.com, fsType: ext4, volumeHandle: vol-%.17[3]s}
  nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [%[4]s]}]}]}}
status: {phase: Bound}`

	attachmentText = `
metadata: {name: csi-%[3]s, finalizers: [external-attacher/ebs-csi-aws-com]}
spec: {attacher: ebs.csi.aws.com, nodeName: %[5]s, source: {persistentVolumeName: pvc-%[3]s}}
status: {attached: true, attachmentMetadata: {devicePath: /dev/xvdaa}}`

	csiNodeText = `{metadata: {name: %s}, spec: {drivers: [{name: ebs.csi.aws.com, nodeID: %s, allocatable: {count: 25}}]}}`
)

type storage struct {
	claims      []corev1.PersistentVolumeClaim
	volumes     []corev1.PersistentVolume
	attachments []storagev1.VolumeAttachment
	csiNodes    []storagev1.CSINode
}

// realStorage gives each pod of a StatefulSet a claim, which is bound to a volume in the pod's zone.
func realStorage(b *testing.B, pods []corev1.Pod) (s storage) {
	b.Helper()
	zones := map[string]string{}
	for i := range clusterNodes {
		zones[nodeName(i)] = zoneName(i)
		s.csiNodes = append(s.csiNodes, stored[storagev1.CSINode](b, csiNodeText, nodeName(i), instanceID(i)))
	}
	for i := range pods {
		pod := &pods[i]
		if pod.OwnerReferences[0].Kind != "StatefulSet" {
			continue
		}
		claim := corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: "data-" + pod.Name}}
		pod.Spec.Volumes = append(pod.Spec.Volumes, corev1.Volume{Name: "data", VolumeSource: claim})
		values := []any{pod.Name, pod.Namespace, digits("volume", i)[:36], zones[pod.Spec.NodeName], pod.Spec.NodeName}
		s.claims = append(s.claims, stored[corev1.PersistentVolumeClaim](b, claimText, values...))
		s.volumes = append(s.volumes, stored[corev1.PersistentVolume](b, volumeText, values...))
		s.attachments = append(s.attachments, stored[storagev1.VolumeAttachment](b, attachmentText, values...))
	}
	return s
}

// stored is an object as the API server keeps it.
func stored[T any](b *testing.B, format string, values ...any) (object T) {
	b.Helper()
	must(b, yaml.UnmarshalStrict(fmt.Appendf(nil, format, values...), &object))
	any(&object).(metav1.Object).SetManagedFields([]metav1.ManagedFieldsEntry{managed(b, "kube-controller-manager", object)})
	return object
}

func (s storage) routes() routes {
	const version = "storage.k8s.io/v1"
	const core, api = "GET /api/v1/", "GET /apis/" + version + "/"
	class := storagev1.StorageClass{
		ObjectMeta:  metav1.ObjectMeta{Name: "gp3"},
		Provisioner: "ebs.csi.aws.com", VolumeBindingMode: new(storagev1.VolumeBindingWaitForFirstConsumer),
	}
	driver := storagev1.CSIDriver{ObjectMeta: metav1.ObjectMeta{Name: class.Provisioner}}
	return routes{
		core + "persistentvolumeclaims": listOf[corev1.PersistentVolumeClaimList]("v1", s.claims),
		core + "persistentvolumes":      listOf[corev1.PersistentVolumeList]("v1", s.volumes),
		api + "volumeattachments":       listOf[storagev1.VolumeAttachmentList](version, s.attachments),
		api + "csinodes":                listOf[storagev1.CSINodeList](version, s.csiNodes),
		api + "storageclasses":          listOf[storagev1.StorageClassList](version, []storagev1.StorageClass{class}),
		api + "csidrivers":              listOf[storagev1.CSIDriverList](version, []storagev1.CSIDriver{driver}),
		api + "csistoragecapacities":    listOf[storagev1.CSIStorageCapacityList](version, []storagev1.CSIStorageCapacity{}),
	}
}
