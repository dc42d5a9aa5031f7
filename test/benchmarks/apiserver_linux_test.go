package benchmarks

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"maps"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer/protobuf"
)

// apiServer lists a large cluster as Kubernetes does: in pages of protobuf, of which the large ones are compressed.
// The simulator's pods are too small for this, and a real control plane would take many minutes to fill.
// It grants every eviction and keeps the pod, so each round has a full round's work.
type apiServer struct {
	b       *testing.B
	pods    []corev1.Pod
	budgets []policyv1.PodDisruptionBudget
	// unchanging serves the volumes and the pods' owners.
	unchanging routes

	mu      sync.Mutex
	nodes   []corev1.Node
	traffic traffic
}

type routes map[string]func(*http.Request) (runtime.Object, error)

type traffic struct{ requests, sent, uncompressed int }

func newAPIServer(b *testing.B) *apiServer {
	b.Helper()
	s := &apiServer{b: b}
	s.pods, s.budgets = realPods(b)
	s.unchanging = realStorage(b, s.pods).routes()
	deployments, statefulSets := realOwners(s.pods)
	s.unchanging["GET /apis/apps/v1/deployments"] = listOf[appsv1.DeploymentList]("apps/v1", deployments)
	s.unchanging["GET /apis/apps/v1/statefulsets"] = listOf[appsv1.StatefulSetList]("apps/v1", statefulSets)
	slices.SortFunc(s.pods, func(p, q corev1.Pod) int {
		return cmp.Or(cmp.Compare(p.Namespace, q.Namespace), cmp.Compare(p.Name, q.Name))
	})
	return s
}

// renewNodes gives the cluster nodes that have no cordon, and so much CPU.
func (s *apiServer) renewNodes(cpu string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.nodes = nil
	for i := range clusterNodes {
		s.nodes = append(s.nodes, realNode(s.b, i, cpu))
	}
}

// takeTraffic returns the traffic since it was last taken.
func (s *apiServer) takeTraffic() (since traffic) {
	s.mu.Lock()
	defer s.mu.Unlock()
	since, s.traffic = s.traffic, traffic{}
	return since
}

func (s *apiServer) handler() http.Handler {
	mux := http.NewServeMux()
	all := routes{
		"GET /api/v1/nodes":                                       s.listNodes,
		"GET /api/v1/pods":                                        s.listPods,
		"GET /api/v1/namespaces/{namespace}/pods":                 s.listPods,
		"GET /apis/policy/v1/poddisruptionbudgets":                s.listBudgets,
		"PATCH /api/v1/nodes/{name}":                              s.patchNode,
		"POST /api/v1/namespaces/{namespace}/pods/{pod}/eviction": evict,
	}
	maps.Copy(all, s.unchanging)
	for pattern, serve := range all {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			s.mu.Lock()
			defer s.mu.Unlock()
			object, err := serve(r)
			if err == nil {
				err = s.send(w, r, object)
			}
			if err != nil {
				s.b.Errorf("%s %s: %v", r.Method, r.URL, err)
			}
		})
	}
	return mux
}

func (s *apiServer) send(w http.ResponseWriter, r *http.Request, object runtime.Object) error {
	const compressedFrom = 128 << 10
	if accepted := r.Header.Get("Accept"); !strings.HasPrefix(accepted, runtime.ContentTypeProtobuf) {
		s.b.Errorf("the function asks for %s; expected protobuf first", accepted)
	}
	body, err := runtime.Encode(protobuf.NewSerializer(nil, nil), object)
	if err != nil {
		return err
	}
	s.traffic.uncompressed += len(body)
	if len(body) > compressedFrom && strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
		var compressed bytes.Buffer
		zip, _ := gzip.NewWriterLevel(&compressed, gzip.BestSpeed) // The level is valid, and a buffer takes every write.
		_, _ = zip.Write(body)
		_ = zip.Close()
		body = compressed.Bytes()
		w.Header().Set("Content-Encoding", "gzip")
	}
	s.traffic.requests, s.traffic.sent = s.traffic.requests+1, s.traffic.sent+len(body)
	w.Header().Set("Content-Type", runtime.ContentTypeProtobuf)
	_, err = w.Write(body)
	return err
}

// page takes a list's continue token to be the index of the next item to look at.
func page[T any](r *http.Request, all []T, keep func(*T) bool) (items []T, position metav1.ListMeta) {
	limit, _ := strconv.Atoi(r.FormValue("limit")) // Each is 0 if it is not given.
	from, _ := strconv.Atoi(r.FormValue("continue"))
	for i := from; i < len(all); i++ {
		if keep != nil && !keep(&all[i]) {
			continue
		}
		if limit > 0 && len(items) == limit {
			return items, metav1.ListMeta{Continue: strconv.Itoa(i)}
		}
		items = append(items, all[i])
	}
	return items, position
}

// listOf serves objects that never change.
func listOf[L, T any](apiVersion string, all []T) func(*http.Request) (runtime.Object, error) {
	return func(r *http.Request) (runtime.Object, error) {
		items, position := page(r, all, nil)
		var objects []runtime.Object
		for i := range items {
			objects = append(objects, any(&items[i]).(runtime.Object))
		}
		list := any(new(L)).(runtime.Object)
		list.GetObjectKind().SetGroupVersionKind(schema.FromAPIVersionAndKind(apiVersion, reflect.TypeFor[L]().Name()))
		list.(metav1.ListInterface).SetContinue(position.Continue)
		return list, meta.SetList(list, objects)
	}
}

func (s *apiServer) listNodes(r *http.Request) (runtime.Object, error) {
	list := &corev1.NodeList{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "NodeList"}}
	list.Items, list.ListMeta = page(r, s.nodes, nil)
	return list, nil
}

func (s *apiServer) listBudgets(r *http.Request) (runtime.Object, error) {
	list := &policyv1.PodDisruptionBudgetList{TypeMeta: metav1.TypeMeta{APIVersion: "policy/v1", Kind: "PodDisruptionBudgetList"}}
	list.Items, list.ListMeta = page(r, s.budgets, nil)
	return list, nil
}

func (s *apiServer) listPods(r *http.Request) (runtime.Object, error) {
	selector, err := fields.ParseSelector(r.FormValue("fieldSelector"))
	if err != nil {
		return nil, err
	}
	namespace, list := r.PathValue("namespace"), &corev1.PodList{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "PodList"}}
	list.Items, list.ListMeta = page(r, s.pods, func(p *corev1.Pod) bool {
		return (namespace == "" || namespace == p.Namespace) &&
			selector.Matches(fields.Set{"spec.nodeName": p.Spec.NodeName, "status.phase": string(p.Status.Phase)})
	})
	return list, nil
}

// patchNode can add to a node, and take nothing away.
func (s *apiServer) patchNode(r *http.Request) (runtime.Object, error) {
	node := &s.nodes[slices.IndexFunc(s.nodes, func(n corev1.Node) bool { return n.Name == r.PathValue("name") })]
	node.APIVersion, node.Kind = "v1", "Node"
	return node, json.NewDecoder(r.Body).Decode(node)
}

func evict(r *http.Request) (runtime.Object, error) {
	err := json.NewDecoder(r.Body).Decode(&policyv1.Eviction{})
	return &metav1.Status{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Status"}, Status: metav1.StatusSuccess}, err
}
