package scheduler

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/tools/cache"
	"k8s.io/component-helpers/storage/ephemeral"

	"github.com/nodetend/nodetend/internal/drain/scheduling"
)

// newObjects fills the stores that the plugins read. The informers have no client, and are never started.
func newObjects(cluster scheduling.Cluster) (informers.SharedInformerFactory, error) {
	factory := informers.NewSharedInformerFactory(nil, 0)
	mounted := mountsOf(cluster)
	for _, object := range cluster.Objects {
		// A pod counts for its own volumes. Their attachments would go on counting after it has been removed.
		if mounted.explain(object) {
			continue
		}
		informer := informerFor(object, factory)
		if informer == nil {
			return nil, fmt.Errorf("the scheduler's plugins have no use for a %T", object)
		}
		if err := informer.GetStore().Add(object); err != nil {
			return nil, fmt.Errorf("storing a %T: %w", object, err)
		}
	}
	return factory, nil
}

func informerFor(object runtime.Object, factory informers.SharedInformerFactory) cache.SharedIndexInformer {
	switch object.(type) {
	case *corev1.Namespace:
		return factory.Core().V1().Namespaces().Informer()
	case *corev1.PersistentVolume:
		return factory.Core().V1().PersistentVolumes().Informer()
	case *corev1.PersistentVolumeClaim:
		return factory.Core().V1().PersistentVolumeClaims().Informer()
	case *storagev1.StorageClass:
		return factory.Storage().V1().StorageClasses().Informer()
	case *storagev1.CSINode:
		return factory.Storage().V1().CSINodes().Informer()
	case *storagev1.CSIDriver:
		return factory.Storage().V1().CSIDrivers().Informer()
	case *storagev1.CSIStorageCapacity:
		return factory.Storage().V1().CSIStorageCapacities().Informer()
	case *storagev1.VolumeAttachment:
		return factory.Storage().V1().VolumeAttachments().Informer()
	}
	return nil
}

// mounts has the persistent volumes that pods use, with their nodes.
type mounts map[mount]bool

type mount struct{ node, volume string }

func mountsOf(cluster scheduling.Cluster) mounts {
	volumes := map[cache.ObjectName]string{}
	for _, object := range cluster.Objects {
		if claim, ok := object.(*corev1.PersistentVolumeClaim); ok {
			volumes[cache.MetaObjectToName(claim)] = claim.Spec.VolumeName
		}
	}
	m := mounts{}
	for _, pod := range cluster.Pods {
		for i := range pod.Spec.Volumes {
			volume := volumes[cache.NewObjectName(pod.Namespace, claimName(pod, &pod.Spec.Volumes[i]))]
			m[mount{pod.Spec.NodeName, volume}] = true
		}
	}
	return m
}

// explain reports whether an object is the attachment of a volume that a pod on that node uses.
func (m mounts) explain(object runtime.Object) bool {
	attachment, ok := object.(*storagev1.VolumeAttachment)
	if !ok || attachment.Spec.Source.PersistentVolumeName == nil {
		return false
	}
	return m[mount{attachment.Spec.NodeName, *attachment.Spec.Source.PersistentVolumeName}]
}

// claimName is empty for a volume that has no claim.
func claimName(pod *corev1.Pod, volume *corev1.Volume) string {
	switch {
	case volume.PersistentVolumeClaim != nil:
		return volume.PersistentVolumeClaim.ClaimName
	case volume.Ephemeral != nil:
		return ephemeral.VolumeClaimName(pod, volume)
	}
	return ""
}
