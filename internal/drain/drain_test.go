package drain

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-lambda-go/lambda/messages"
	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/nodetend/nodetend/internal/cloud/kube"
	"github.com/nodetend/nodetend/internal/drain/draintest"
	"github.com/nodetend/nodetend/internal/handler"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/sim/kubernetes"
)

const execution = "execution-1"

// cluster answers as an API server whose every call takes a second. Its pods have no budget.
type cluster struct {
	account draintest.Account
	now     time.Time
	nodes   []corev1.Node
	pods    []corev1.Pod
	// changed nodes have been written to since they were listed, and vanished ones deleted.
	changed, vanished string
	status            int
	down              bool
	// inVPC is the function's own setting, and noRouteTo is the AWS service that it can't connect to.
	inVPC     bool
	noRouteTo string

	afterPatch func()

	writes, podLists, ownerLists []string
}

func newCluster() *cluster {
	return &cluster{now: noon, account: draintest.Account{Endpoint: "https://127.0.0.1:1", Holder: execution}}
}

func (c *cluster) addNode(name string, cordoned bool, mark string) {
	c.nodes = append(c.nodes, corev1.Node{
		ObjectMeta: metav1.ObjectMeta{
			Name: name, ResourceVersion: "7", Labels: map[string]string{}, Annotations: map[string]string{kube.MarkAnnotation: mark},
		},
		Spec: corev1.NodeSpec{ProviderID: "aws:///us-east-1a/i-" + name, Unschedulable: cordoned},
	})
}

func (c *cluster) addPods(n int, node string) {
	for range n {
		c.pods = append(c.pods, corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{
				Namespace: "shop", Name: fmt.Sprint("api-", len(c.pods)), Labels: map[string]string{"pod-template-hash": "1"},
				OwnerReferences: []metav1.OwnerReference{{APIVersion: "apps/v1", Kind: "ReplicaSet", Name: "api-1", Controller: new(true)}},
			},
			Spec: corev1.PodSpec{NodeName: node},
		})
	}
}

func (c *cluster) RoundTrip(r *http.Request) (*http.Response, error) {
	if c.down {
		return nil, &net.OpError{Op: "dial", Net: "tcp", Err: errors.New("i/o timeout")}
	}
	c.now = c.now.Add(time.Second)
	status, body := c.answer(r)
	w := httptest.NewRecorder()
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	err := json.NewEncoder(w).Encode(body)
	return w.Result(), err
}

func (c *cluster) answer(r *http.Request) (status int, body any) {
	switch name := path.Base(r.URL.Path); {
	case !strings.HasPrefix(r.Header.Get("Authorization"), "Bearer k8s-aws-v1."):
		return http.StatusUnauthorized, nil
	case c.status != 0:
		return c.status, nil
	case r.Method == http.MethodPatch:
		return c.patch(name, r), nil
	case name == "nodes":
		return http.StatusOK, corev1.NodeList{Items: c.nodes}
	case name == "pods":
		node, _, _ := strings.Cut(r.FormValue("fieldSelector"), "status.phase")
		c.podLists = append(c.podLists, strings.TrimSpace(r.URL.Path+" "+strings.TrimSuffix(node, ",")))
		return http.StatusOK, corev1.PodList{Items: slices.DeleteFunc(slices.Clone(c.pods), func(p corev1.Pod) bool {
			return node != "" && node != "spec.nodeName="+p.Spec.NodeName+","
		})}
	case name == "deployments":
		c.ownerLists = append(c.ownerLists, r.URL.Path)
	case name == "eviction":
		c.writes = append(c.writes, "evict "+path.Base(path.Dir(r.URL.Path)))
	}
	return http.StatusOK, struct{}{}
}

func (c *cluster) patch(name string, r *http.Request) int {
	var patch nodePatch
	switch {
	case json.NewDecoder(r.Body).Decode(&patch) != nil:
		return http.StatusBadRequest
	case name == c.vanished:
		return http.StatusNotFound
	case name == c.changed && patch.Metadata.ResourceVersion == "7":
		return http.StatusConflict
	}
	c.writes = append(c.writes, c.apply(name, patch)...)
	return http.StatusOK
}

type nodePatch struct {
	Metadata struct {
		ResourceVersion     string
		Labels, Annotations map[string]*string
	}
	Spec map[string]bool
}

// apply merges a patch into a node, and says what it did.
func (c *cluster) apply(name string, patch nodePatch) (did []string) {
	node := &c.nodes[slices.IndexFunc(c.nodes, func(n corev1.Node) bool { return n.Name == name })]
	merge := func(into map[string]string, from map[string]*string) {
		for key, value := range from {
			delete(into, key)
			if value != nil {
				into[key] = *value
			}
		}
	}
	merge(node.Labels, patch.Metadata.Labels)
	merge(node.Annotations, patch.Metadata.Annotations)
	if cordon, given := patch.Spec["unschedulable"]; cordon {
		node.Spec.Unschedulable, did = true, append(did, "cordon "+name+" for "+node.Annotations[kube.MarkAnnotation])
	} else if given {
		node.Spec.Unschedulable, did = false, append(did, "uncordon "+name)
	}
	if value, given := patch.Metadata.Labels[corev1.LabelNodeExcludeBalancers]; value != nil {
		did = append(did, "exclude "+name+" as "+*value)
	} else if given {
		did = append(did, "include "+name)
	}
	if c.afterPatch != nil {
		c.afterPatch()
	}
	return did
}

// invoke gives the function 90 seconds, and names its error as the state machine sees it.
func (c *cluster) invoke(t *testing.T, p machine.Payload) (outcome machine.Outcome, failure string) {
	t.Helper()
	handler := With(kubernetes.NewTrial)(handler.Runtime{
		AWS: aws.Config{
			Region: "us-east-1", BaseEndpoint: new(c.account.Serve(t)), Credentials: credentials.NewStaticCredentialsProvider("test", "test", ""),
			HTTPClient: routes{missing: c.noRouteTo}, Retryer: func() aws.Retryer { return aws.NopRetryer{} },
		},
		Getenv: func(name string) string {
			return map[string]string{"NODETEND_ROOT": "/nodetend", "NODETEND_TABLE": "state", "NODETEND_IN_VPC": fmt.Sprint(c.inVPC)}[name]
		},
		Now:        func() time.Time { return c.now },
		Log:        slog.New(slog.DiscardHandler),
		Kubernetes: c,
	})
	p.Group = cmp.Or(p.Group, group.Ref{Cluster: "prod", Name: "web"})
	p.Order.ASG, p.Order.Expires = draintest.ASG, c.now.Add(time.Minute)
	event, err := json.Marshal(p)
	same(t, "the encoding error", err, nil)
	ctx, cancel := context.WithDeadline(t.Context(), c.now.Add(90*time.Second))
	defer cancel()
	answer, err := handler.Invoke(ctx, event)
	if named, failed := errors.AsType[messages.InvokeResponse_Error](err); failed {
		return machine.Outcome{}, named.Type
	}
	same(t, "the decoding error", errors.Join(err, json.Unmarshal(answer, &p)), nil)
	return p.Outcome, ""
}

func drainOf(instances ...string) machine.Payload {
	return machine.Payload{Owner: execution, Next: machine.Drain, Order: machine.Order{Instances: instances}}
}

func TestDrainSetsEveryCordonBeforeItEvicts(t *testing.T) {
	c := newCluster()
	c.addNode("fresh", false, "")
	c.addNode("done", true, ours)
	c.addNode("undone", false, ours)
	c.addNode("theirs", true, "")
	c.addNode("gone", false, "")
	c.addNode("spared", true, ours)
	c.addNode("other-group", true, "/nodetend/prod/batch")
	c.addNode("other-stack", true, "/staging/prod/web")
	c.addNode("keeper", false, "")
	c.addPods(1, "fresh")
	c.addPods(1, "theirs")
	c.addPods(1, "keeper")
	c.vanished = "gone"

	outcome, _ := c.invoke(t, drainOf("i-fresh", "i-done", "i-undone", "i-theirs", "i-gone", "i-never-joined"))
	same(t, "the writes", c.writes, []string{
		"cordon fresh for " + ours, "exclude fresh as nodetend", "exclude done as nodetend", "cordon undone for " + ours,
		"exclude undone as nodetend", "exclude theirs as nodetend", "uncordon spared", "evict api-0", "evict api-1",
	})
	same(t, "the outcome", outcome, machine.Outcome{
		Result: machine.Accepted,
		Drainage: group.Drainage{Remaining: 2, Evicted: 2, Occupied: []string{"i-fresh", "i-theirs"},
			Blockers: []string{"still terminating (pods shop/api-0, shop/api-1)"}},
	})
}

func TestAnInstanceThatMayBeAnUnidentifiedNodeIsNotEmpty(t *testing.T) {
	c := newCluster()
	c.addNode("known", false, "")
	c.addNode("bare", false, "")
	c.nodes[1].Spec.ProviderID = ""
	c.addPods(1, "bare")

	outcome, _ := c.invoke(t, drainOf("i-bare"))
	same(t, "the drainage", outcome.Drainage, group.Drainage{
		Remaining: 1, Occupied: []string{"bare"},
		Blockers: []string{"node bare has no provider ID, so it may be one of those to be removed (pod shop/api-0)"},
	})
	same(t, "the writes", c.writes, nil)

	outcome, _ = c.invoke(t, drainOf("i-known"))
	same(t, "pods left when every instance has its node", outcome.Drainage.Remaining, 0)
}

func TestDrainEvictsNothingAfterLosingARaceToCordon(t *testing.T) {
	c := newCluster()
	c.addNode("a", false, "")
	c.addNode("b", false, "")
	c.addPods(1, "b")
	c.changed = "a"
	_, failure := c.invoke(t, drainOf("i-a", "i-b"))
	same(t, "the failure", failure, handler.Transient)
	same(t, "the writes", c.writes, []string{"cordon b for " + ours, "exclude b as nodetend"})
}

func TestDrainEndsInTime(t *testing.T) {
	c := newCluster()
	c.addNode("a", true, ours)
	c.addPods(200, "a")
	outcome, _ := c.invoke(t, drainOf("i-a"))
	same(t, "the time taken", c.now.Sub(noon), 79*time.Second)
	same(t, "evicted and remaining", []int{outcome.Drainage.Evicted, outcome.Drainage.Remaining}, []int{75, 200})
	same(t, "whether the rest is told", slices.ContainsFunc(outcome.Drainage.Blockers, func(s string) bool {
		return strings.HasPrefix(s, "left for the next round") && strings.HasSuffix(s, "and 122 more)")
	}), true)
}

func TestLastingTroubleIsRefusedWithItsRemedy(t *testing.T) {
	for want, spoil := range map[string]func(*cluster){
		"(listing nodes: HTTP 401); give the function's role an access entry": func(c *cluster) { c.status = 401 },
		"authentication mode to API_AND_CONFIG_MAP":                           func(c *cluster) { c.status, c.account.ConfigMapOnly = 401, true },
		"apply the RBAC manifest":                                             func(c *cluster) { c.status = 403 },
		"i/o timeout); if its endpoint admits only some addresses":            func(c *cluster) { c.down = true },
		"its endpoint is private, so set the stack's VPC parameters":          func(c *cluster) { c.down, c.account.Private = true, true },
		"EKS has no running cluster named prod":                               func(c *cluster) { c.account.Endpoint = "" },
	} {
		for _, step := range []machine.Step{machine.Inspect, machine.Drain, machine.Uncordon} {
			c := newCluster()
			spoil(c)
			outcome, failure := c.invoke(t, machine.Payload{Owner: execution, Next: step})
			if outcome.Result != machine.Refused || !strings.Contains(outcome.Message, want) {
				t.Errorf("%s: got %s%s %q, want a refusal with %q", step, failure, outcome.Result, outcome.Message, want)
			}
		}
	}
}

func TestWhoMayDoWhat(t *testing.T) {
	for name, test := range map[string]struct {
		holder, owner string
		cluster       string
		step          machine.Step
		result        machine.Result
		failure       string
		writes        []string
	}{
		"the holder uncordons": {
			holder: execution, owner: execution, step: machine.Uncordon, result: machine.Accepted, writes: []string{"uncordon a"},
		},
		"a former holder does not drain":          {holder: "execution-2", owner: execution, step: machine.Drain, result: machine.Stale},
		"the command line inspects at any time":   {holder: execution, step: machine.Inspect, result: machine.Accepted},
		"the command line uncordons when idle":    {step: machine.Uncordon, result: machine.Accepted, writes: []string{"uncordon a"}},
		"the command line leaves a drain alone":   {holder: execution, step: machine.Uncordon, result: machine.Refused},
		"the command line never drains":           {step: machine.Drain, failure: handler.Failed},
		"the check finds that nothing is allowed": {step: machine.Check, result: machine.Refused},
		"the cluster does not exist":              {cluster: "prdo", step: machine.Inspect, result: machine.Refused},
	} {
		t.Run(name, func(t *testing.T) {
			c := newCluster()
			c.account.Holder = test.holder
			c.addNode("a", true, ours)
			c.addNode("b", false, "")
			c.addNode("c", true, "")
			outcome, failure := c.invoke(t, machine.Payload{
				Group: group.Ref{Cluster: cmp.Or(test.cluster, "prod"), Name: "web"}, Owner: test.owner, Next: test.step,
				Order: machine.Order{Instances: []string{"i-a", "i-b"}},
			})
			same(t, "the result", outcome.Result, test.result)
			same(t, "the failure", failure, test.failure)
			same(t, "the writes", c.writes, test.writes)
		})
	}
}

func TestAServersWordsStayOnOneLine(t *testing.T) {
	same(t, "the excerpt", excerpt("no\x1b[2J\n  way."), "no [2J way")
}
