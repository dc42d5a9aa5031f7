package kube

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/google/go-cmp/cmp"
	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/cert"
	"sigs.k8s.io/yaml"

	"github.com/nodetend/nodetend/internal/cloud"
)

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func parse[T any](t *testing.T, text string) *T {
	t.Helper()
	var object T
	check(t, yaml.UnmarshalStrict([]byte(text), &object))
	return &object
}

func serve(t *testing.T, handle http.HandlerFunc) (*Client, *httptest.Server) {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		same(t, "the credentials", r.Header.Get("Authorization"), "Bearer secret")
		w.Header().Set("Content-Type", "application/json")
		handle(w, r)
	}))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	ca := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	client, err := New(Config{Endpoint: server.URL, CA: ca, Token: "secret", Now: time.Now})
	check(t, err)
	t.Cleanup(client.Close)
	return client, server
}

// failing answers with an error, and invites a retry as the API server does.
func failing(code int, message string, cause metav1.CauseType) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "1")
		w.WriteHeader(code)
		fmt.Fprintf(w, `{"kind": "Status", "apiVersion": "v1", "status": "Failure", "code": %d, "message": %q,
			"details": {"causes": [{"reason": %q}]}}`, code, message, cause)
	}
}

func TestListsArePaged(t *testing.T) {
	client, _ := serve(t, func(w http.ResponseWriter, r *http.Request) {
		same(t, "the page size", r.FormValue("limit"), "500")
		at := r.FormValue("continue")
		following := map[string]string{"": "2", "2": "3"}[at]
		fmt.Fprintf(w, `{"metadata": {"continue": %q}, "items": [{"metadata": {"name": "node%s"}}]}`, following, at)
	})
	nodes, err := client.Nodes(t.Context())
	check(t, err)
	var names []string
	for _, node := range nodes {
		names = append(names, node.Name)
	}
	same(t, "nodes", names, []string{"node", "node2", "node3"})
}

func TestTroubleIsSortedAfterOneCall(t *testing.T) {
	for name, test := range map[string]struct {
		handle http.HandlerFunc
		want   error
	}{
		"401":          {failing(401, "Unauthorized", ""), ErrUnauthorized},
		"403":          {failing(403, "nodes is forbidden", ""), ErrForbidden},
		"409":          {failing(409, "conflict", ""), cloud.ErrContended},
		"expired page": {failing(410, "too old", ""), cloud.ErrContended},
		"429":          {failing(429, "slow down", ""), cloud.ErrContended},
		"503":          {failing(503, "restarting", ""), cloud.ErrContended},
		"dropped":      {func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, cloud.ErrContended},
		"400":          {failing(400, "bad request", ""), nil},
	} {
		t.Run(name, func(t *testing.T) {
			calls := 0
			client, server := serve(t, func(w http.ResponseWriter, r *http.Request) {
				calls++
				test.handle(w, r)
			})
			_, err := client.Nodes(t.Context())
			if err == nil {
				t.Fatal("no error")
			}
			for _, kind := range []error{ErrUnreachable, ErrUnauthorized, ErrForbidden, cloud.ErrContended} {
				same(t, fmt.Sprintf("whether %q is %q", err, kind), errors.Is(err, kind), errors.Is(test.want, kind))
			}
			server.Close()
			same(t, "calls", calls, 1)
		})
	}
}

func TestAServerThatTheCADoesNotVouchForGetsNoToken(t *testing.T) {
	_, server := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("the call was made") })
	other, _, err := cert.GenerateSelfSignedCertKey("127.0.0.1", nil, nil)
	check(t, err)
	client, err := New(Config{Endpoint: server.URL, CA: other, Token: "secret", Now: time.Now})
	check(t, err)
	if _, err := client.Nodes(t.Context()); !errors.Is(err, ErrUnreachable) {
		t.Errorf("got %v, want %v", err, ErrUnreachable)
	}
}

func TestNoCallStartsThatMightOutlastTheFunction(t *testing.T) {
	client, _ := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("the call was made") })
	ctx, cancel := context.WithTimeout(t.Context(), callTimeout)
	defer cancel()
	if _, err := client.Evict(ctx, PodID{"shop", "api", "1"}); !errors.Is(err, ErrOutOfTime) || !cloud.Transient(err) {
		t.Errorf("got %v, want a transient %v", err, ErrOutOfTime)
	}
}

func TestEvict(t *testing.T) {
	const webhook = `admission webhook "guard" denied the request`
	for name, test := range map[string]struct {
		handle http.HandlerFunc
		want   Eviction
		err    error
	}{
		"granted":             {handle: func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusCreated) }},
		"gone":                {handle: failing(404, "not found", ""), want: Eviction{Gone: true}},
		"budget":              {handle: failing(429, "no", policyv1.DisruptionBudgetCause), want: Eviction{Refusal: "no", ByBudget: true}},
		"throttled":           {handle: failing(429, "later", ""), want: Eviction{Refusal: "later"}},
		"webhook":             {handle: failing(403, webhook, ""), want: Eviction{Refusal: webhook}},
		"namespace is ending": {handle: failing(403, "ending", corev1.NamespaceTerminatingCause), want: Eviction{Refusal: "ending"}},
		"no right":            {handle: failing(403, "cannot create resource", ""), err: ErrForbidden},
		"no identity":         {handle: failing(401, "Unauthorized", ""), err: ErrUnauthorized},
	} {
		t.Run(name, func(t *testing.T) {
			client, _ := serve(t, func(w http.ResponseWriter, r *http.Request) {
				var sent policyv1.Eviction
				same(t, "the decoding error", json.NewDecoder(r.Body).Decode(&sent), nil)
				same(t, "the path", r.URL.Path, "/api/v1/namespaces/shop/pods/db-0/eviction")
				same(t, "the options", sent.DeleteOptions, &metav1.DeleteOptions{Preconditions: metav1.NewUIDPreconditions("first")})
				test.handle(w, r)
			})
			got, err := client.Evict(t.Context(), PodID{"shop", "db-0", "first"})
			if !errors.Is(err, test.err) {
				t.Errorf("got the error %v, want %v", err, test.err)
			}
			same(t, "the answer", got, test.want)
		})
	}
}

func TestTokenIsASignedRequestForOneCluster(t *testing.T) {
	keys := credentials.NewStaticCredentialsProvider("KEY", "test", "session")
	cfg := aws.Config{Region: "eu-west-1", BaseEndpoint: new("http://127.0.0.1:1"), Credentials: keys}
	signed := func(cluster string) url.Values {
		token, err := Token(t.Context(), cfg, cluster)
		check(t, err)
		encoded, prefixed := strings.CutPrefix(token, "k8s-aws-v1.")
		same(t, "the prefix", prefixed, true)
		text, err := base64.RawURLEncoding.DecodeString(encoded)
		check(t, err)
		request, err := url.Parse(string(text))
		check(t, err)
		return request.Query()
	}
	query := signed("prod")
	for name, want := range map[string]string{
		"Action": "GetCallerIdentity", "X-Amz-SignedHeaders": "host;x-k8s-aws-id", "X-Amz-Expires": "60", "X-Amz-Security-Token": "session",
	} {
		same(t, name, query.Get(name), want)
	}
	if query.Get("X-Amz-Signature") == signed("test").Get("X-Amz-Signature") {
		t.Error("two clusters got the same signature")
	}
}

func TestTheManifestGrantsExactlyTheRightsThatAreChecked(t *testing.T) {
	manifest, err := os.ReadFile("../../../kubernetes/rbac.yaml")
	check(t, err)
	role, _, _ := strings.Cut(string(manifest), "\n---\n")
	var granted []authorizationv1.ResourceAttributes
	for _, rule := range parse[rbacv1.ClusterRole](t, role).Rules {
		for _, group := range rule.APIGroups {
			for _, name := range rule.Resources {
				resource, subresource, _ := strings.Cut(name, "/")
				for _, verb := range rule.Verbs {
					granted = append(granted, authorizationv1.ResourceAttributes{Verb: verb, Group: group, Resource: resource, Subresource: subresource})
				}
			}
		}
	}
	same(t, "the rights", granted, rights)
}
