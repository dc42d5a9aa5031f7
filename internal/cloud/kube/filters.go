package kube

import (
	"context"
	"errors"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	appsclient "k8s.io/client-go/kubernetes/typed/apps/v1"
	coreclient "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/kubectl/pkg/drain"
)

// staysPut reports whether kubectl drain would leave a pod on its node. Force only
// keeps a pod with no controller from passing for one that stays: Pod.Pinned guards it.
func staysPut(ctx context.Context, pod *corev1.Pod) (bool, error) {
	kubectl := drain.Helper{Ctx: ctx, Client: inHand{pod: pod}, IgnoreAllDaemonSets: true, DeleteEmptyDirData: true, Force: true}
	leaving, errs := kubectl.GetPodsForDeletion(pod.Spec.NodeName)
	if len(errs) > 0 {
		return false, errors.Join(errs...)
	}
	return len(leaving.Pods()) == 0, nil
}

// kubectl offers its filters only behind a client, which it calls for every node and
// every DaemonSet pod. This one answers from a pod that is already in hand, and takes
// its DaemonSet to exist: if it does not, the garbage collector removes the pod.
type (
	inHand struct {
		kubernetes.Interface
		pod *corev1.Pod
	}
	coreInHand struct {
		coreclient.CoreV1Interface
		pod *corev1.Pod
	}
	podsInHand struct {
		coreclient.PodInterface
		pod *corev1.Pod
	}
	appsInHand       struct{ appsclient.AppsV1Interface }
	daemonSetsInHand struct{ appsclient.DaemonSetInterface }
)

func (h inHand) CoreV1() coreclient.CoreV1Interface { return coreInHand{pod: h.pod} }

func (h coreInHand) Pods(string) coreclient.PodInterface { return podsInHand{pod: h.pod} }

func (h podsInHand) List(context.Context, metav1.ListOptions) (*corev1.PodList, error) {
	return &corev1.PodList{Items: []corev1.Pod{*h.pod}}, nil
}

func (inHand) AppsV1() appsclient.AppsV1Interface { return appsInHand{} }

func (appsInHand) DaemonSets(string) appsclient.DaemonSetInterface { return daemonSetsInHand{} }

func (daemonSetsInHand) Get(context.Context, string, metav1.GetOptions) (*appsv1.DaemonSet, error) {
	return &appsv1.DaemonSet{}, nil
}
