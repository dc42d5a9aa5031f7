package kubernetes_test

import (
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/nodetend/nodetend"
	"github.com/nodetend/nodetend/internal/sim/engine"
	"github.com/nodetend/nodetend/internal/sim/kubernetes"
	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/internal/sim/wire"
)

// fixture is the nodes a and b, with api-1 and api-3 on the first and api-2 on the second.
type fixture struct {
	*testing.T
	engine  *engine.Engine
	service *kubernetes.Service
	api     *kubernetes.Workload
	token   string
}

func setUp(t *testing.T, budgets ...int) *fixture {
	t.Helper()
	const signed = "/?Action=GetCallerIdentity&X-Amz-Signature=0&X-Amz-Expires=60&X-Amz-SignedHeaders=x-k8s-aws-id"
	f := &fixture{T: t, engine: simtest.Engine(t), token: "k8s-aws-v1." + base64.RawURLEncoding.EncodeToString([]byte(signed))}
	var err error
	f.service, err = kubernetes.New(wire.New(f.engine), nodetend.RBAC)
	simtest.Must(t, err)
	for _, name := range []string{"a", "b"} {
		f.service.Cluster("prod").Join(&kubernetes.Node{Name: name})
	}
	f.api = &kubernetes.Workload{Name: "api", Controller: kubernetes.Deployment, Replicas: 3, Budgets: budgets, Startup: 30 * time.Second}
	simtest.Must(t, f.service.Cluster("prod").Seed(f.api))
	return f
}

// call checks the status of an answer, and that it holds some text.
func (f *fixture) call(method, path, body string, status int, text string) {
	f.Helper()
	r, err := http.NewRequestWithContext(f.Context(), method, "https://prod"+wire.ClusterDomain+path, strings.NewReader(body))
	simtest.Must(f.T, err)
	r.Header = http.Header{"Authorization": {"Bearer " + f.token}, "Content-Type": {"application/merge-patch+json"}}
	response, err := f.service.RoundTrip(r)
	simtest.Must(f.T, err)
	defer func() { _ = response.Body.Close() }()
	answer, err := io.ReadAll(response.Body)
	simtest.Must(f.T, err)
	if response.StatusCode != status || !strings.Contains(string(answer), text) {
		f.Errorf("%s %s gives %d %s; want %d with %s", method, path, response.StatusCode, answer, status, text)
	}
}

func (f *fixture) evict(pod string, status int, text string) {
	f.Helper()
	eviction := `{"apiVersion":"policy/v1","metadata":{"name":"` + pod + `"}}`
	f.call("POST", "/api/v1/namespaces/default/pods/"+pod+"/eviction", eviction, status, text)
}

func TestABudgetPacesEvictions(t *testing.T) {
	f := setUp(t, 1)
	f.evict("api-1", 201, "Success")
	f.evict("api-2", 429, `"reason":"DisruptionBudget"`)
	simtest.Must(t, f.engine.RunFor(29*time.Second))
	f.evict("api-1", 404, "NotFound")
	f.evict("api-2", 429, "needs 2 healthy pods and has 2")
	simtest.Must(t, f.engine.RunFor(time.Second))
	f.evict("api-2", 201, "Success")
	simtest.Must(t, f.engine.RunFor(time.Second))
	f.evict("api-5", 201, "Success") // it is not Ready, and the budget is met without it
}

func TestTwoBudgetsRefuseEveryEviction(t *testing.T) {
	setUp(t, 3, 3).evict("api-1", 500, "more than one PodDisruptionBudget")
}

func TestPodsWaitForASchedulableNode(t *testing.T) {
	f := setUp(t)
	const cordon = `{"spec":{"unschedulable":true}}`
	f.call("PATCH", "/api/v1/nodes/a", cordon, 200, `"unschedulable":true`)
	f.call("PATCH", "/api/v1/nodes/b", cordon, 200, `"unschedulable":true`)
	f.evict("api-1", 201, "Success")
	simtest.Must(t, f.engine.RunFor(time.Hour))
	f.call("GET", "/api/v1/pods?fieldSelector=status.phase%3DPending", "", 200, `"name":"api-4"`)

	f.call("PATCH", "/api/v1/nodes/b", `{"metadata":{"resourceVersion":"2"},"spec":{"unschedulable":null}}`, 409, "Conflict")
	f.call("PATCH", "/api/v1/nodes/b", `{"spec":{"unschedulable":null}}`, 200, `"spec":{}`)
	simtest.Must(t, f.engine.RunFor(time.Minute))
	f.call("GET", "/api/v1/pods?fieldSelector=spec.nodeName%3Db", "", 200, `"name":"api-4"`)
	simtest.Equal(t, "ready", f.api.Ready(), 3)
}

func TestPaging(t *testing.T) {
	f := setUp(t)
	f.call("GET", "/api/v1/pods?limit=2", "", 200, `"continue":"api-3"`)
	f.call("GET", "/api/v1/pods?limit=2&continue=api-3", "", 200, `"items":[{"metadata":{"name":"api-3"`)
}

func TestAccess(t *testing.T) {
	f := setUp(t)
	const reviews = "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews"
	const review = `{"spec":{"resourceAttributes":{"verb":"list","resource":"pods"}}}`
	f.call("POST", reviews, review, 201, `"allowed":true`)
	f.call("POST", reviews, strings.Replace(review, "list", "delete", 1), 201, `"allowed":false`)
	f.service.SetManifest("prod", false)
	f.call("GET", "/api/v1/nodes", "", 403, "cannot list")
	f.token = "k8s-aws-v1."
	f.call("GET", "/api/v1/nodes", "", 401, "Unauthorized")
	f.call("GET", "/api/v1/secrets", "", 501, "does not implement")
}

func TestPodsAreListedByNamespaceWithTheirTimes(t *testing.T) {
	f := setUp(t)
	f.evict("api-1", 201, "Success")
	simtest.Must(t, f.engine.RunFor(time.Minute))
	f.call("GET", "/api/v1/namespaces/other/pods", "", 200, `"items":[]`)
	ready := f.engine.Now().Add(-30 * time.Second).UTC().Format(time.RFC3339)
	f.call("GET", "/api/v1/namespaces/default/pods", "", 200, `"Ready","status":"True","lastProbeTime":null,"lastTransitionTime":"`+ready)
}

func TestAClusterWithNoNodeAnswers(t *testing.T) {
	f := setUp(t)
	var err error
	f.service, err = kubernetes.New(wire.New(f.engine), nodetend.RBAC)
	simtest.Must(t, err)
	f.call("GET", "/api/v1/nodes", "", 200, `"items":[]`)
}

func TestAPodThatToleratesEverythingReturnsToACordonedNode(t *testing.T) {
	f := setUp(t)
	f.api.ToleratesAll = true
	f.call("PATCH", "/api/v1/nodes/b", `{"spec":{"unschedulable":true}}`, 200, `"unschedulable":true`)
	f.evict("api-2", 201, "Success")
	simtest.Must(t, f.engine.RunFor(time.Minute))
	f.call("GET", "/api/v1/pods?fieldSelector=spec.nodeName%3Db", "", 200, `"tolerations":[{"operator":"Exists"}]`)
}

func TestALoadBalancerDropsPodsUntilTheirNodeIsDeregistered(t *testing.T) {
	const label = `{"metadata":{"labels":{"node.kubernetes.io/exclude-from-external-load-balancers":%s}}}`
	for name, test := range map[string]struct {
		values []string
		wait   time.Duration
		want   int
	}{
		"never labelled":    {nil, time.Hour, 1},
		"labelled just now": {[]string{`""`}, 50 * time.Second, 1},
		"labelled in time":  {[]string{`""`}, time.Minute, 0},
		"put back":          {[]string{`""`, "null"}, time.Hour, 1},
	} {
		f := setUp(t)
		f.api.LoadBalancer = &kubernetes.LoadBalancer{Deregistration: time.Minute}
		for _, value := range test.values {
			f.call("PATCH", "/api/v1/nodes/a", fmt.Sprintf(label, value), 200, `"name":"a"`)
		}
		simtest.Must(t, f.engine.RunFor(test.wait))
		f.evict("api-1", 201, "Success")
		simtest.Equal(t, name, f.api.Dropped(), test.want)
	}
}
