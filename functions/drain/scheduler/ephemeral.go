package scheduler

import (
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/component-helpers/storage/volume"
)

// withNewClaims gives a pod an unbound claim for each ephemeral volume, as its successor will have.
// The claim that it has now goes when the pod does, and would tie it to a zone or a node.
func (t *trial) withNewClaims(pod *corev1.Pod) *corev1.Pod {
	claims := t.objects.Core().V1().PersistentVolumeClaims()
	for i := range pod.Spec.Volumes {
		if pod.Spec.Volumes[i].Ephemeral == nil {
			continue
		}
		old, err := claims.Lister().PersistentVolumeClaims(pod.Namespace).Get(claimName(pod, &pod.Spec.Volumes[i]))
		if err != nil || !t.followsItsPod(old) {
			continue
		}
		// No real name has a colon.
		next := &corev1.PersistentVolumeClaim{ObjectMeta: metav1.ObjectMeta{Namespace: old.Namespace, Name: old.Name + ":next"}, Spec: old.Spec}
		next.Spec.VolumeName = ""
		_ = claims.Informer().GetStore().Add(next) // It fails only for an object with no metadata.
		pod = pod.DeepCopy()
		pod.Spec.Volumes[i].VolumeSource = corev1.VolumeSource{
			PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: next.Name},
		}
	}
	return pod
}

// followsItsPod reports whether such a claim's volume is made wherever the pod is placed.
// Volumes that were made beforehand don't count, since a trial would promise the same one to every pod.
func (t *trial) followsItsPod(claim *corev1.PersistentVolumeClaim) bool {
	class, err := t.objects.Storage().V1().StorageClasses().Lister().Get(volume.GetPersistentVolumeClaimClass(claim))
	if err != nil || class.Provisioner == volume.NotSupportedProvisioner {
		return false
	}
	return class.VolumeBindingMode != nil && *class.VolumeBindingMode == storagev1.VolumeBindingWaitForFirstConsumer
}
