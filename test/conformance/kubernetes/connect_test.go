//go:build conformance

package kubernetes_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/nodetend/nodetend/internal/cloud"
	"github.com/nodetend/nodetend/internal/cloud/kube"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/sim/kubernetes"
	"github.com/nodetend/nodetend/internal/sim/scenario"
	"github.com/nodetend/nodetend/internal/sim/serve"
	"github.com/nodetend/nodetend/internal/sim/wire"
	"github.com/nodetend/nodetend/internal/sim/world"
	"github.com/nodetend/nodetend/test/conformance/shell"
)

// operator is known to the cluster, and has no right until the test gives it one.
const operator = unbound

func TestConnect(t *testing.T) {
	ctx, plane := t.Context(), startControlPlane(t)
	roles, bindings := plane.RBAC.ClusterRoles(), plane.RBAC.ClusterRoleBindings()
	manifest, err := roles.Get(ctx, "nodetend", metav1.GetOptions{})
	check(t, err)
	check(t, bindings.Delete(ctx, "nodetend", metav1.DeleteOptions{}))
	check(t, roles.Delete(ctx, "nodetend", metav1.DeleteOptions{}))
	p := plane.newPool(t, "web")
	node := p.addNodes(1, 1)[0]
	account := serveAccount(t, p)
	sh := shell.New(t, account.address).With("AWS_ACCESS_KEY_ID=" + operator)
	binary := sh.Build("./cmd/nodetend", "nodetend")
	run := func(status int, args string, phrases ...string) {
		t.Helper()
		cmd := sh.Command(binary, strings.Fields(args)...)
		output, _ := cmd.CombinedOutput() // The status is checked.
		same(t, "the status of "+args+", which printed\n"+string(output), cmd.ProcessState.ExitCode(), status)
		mentions(t, []string{strings.Join(strings.Fields(string(output)), " ")}, phrases...)
	}
	role := func() *rbacv1.ClusterRole {
		found, err := roles.Get(ctx, "nodetend", metav1.GetOptions{})
		check(t, err)
		return found
	}
	isRefused := func(when string) {
		t.Helper()
		same(t, "the cause of the function's refusal "+when, account.invoke(machine.Inspect).Cause, machine.Unauthorized)
		eventually(t, "the group nodetend has no right "+when, func() error {
			outcome := account.functions[entitled].invoke("", machine.Inspect, nil)
			if !strings.Contains(outcome.Message, "HTTP 403") {
				return fmt.Errorf("the function answered %+v", outcome)
			}
			return nil
		})
	}

	isRefused("before")
	run(1, "connect prod --yes", `cannot get resource "clusterroles"`, "kubectl apply -f kubernetes/rbac.yaml", "drain=on was not written")
	_, err = bindings.Create(ctx, &rbacv1.ClusterRoleBinding{
		ObjectMeta: metav1.ObjectMeta{Name: "operator"}, RoleRef: rbacv1.RoleRef{Kind: "ClusterRole", Name: "cluster-admin"},
		Subjects: []rbacv1.Subject{{Kind: rbacv1.UserKind, Name: operator}},
	}, metav1.CreateOptions{})
	check(t, err)
	run(0, "connect prod --yes", "Connected, and drain is on")
	same(t, "the function's answer after", account.invoke(machine.Inspect).Result, machine.Accepted)
	applied := role()
	same(t, "the rules", applied.Rules, manifest.Rules)

	run(0, "connect prod", "Already connected")
	same(t, "the role's version after a second run", role().ResourceVersion, applied.ResourceVersion)

	// This is the role of another release, which lacks one rule and has one more.
	listEvents := rbacv1.PolicyRule{APIGroups: []string{""}, Resources: []string{"events"}, Verbs: []string{"list"}}
	applied.Rules = append(applied.Rules[1:], listEvents)
	_, err = roles.Update(ctx, applied, metav1.UpdateOptions{})
	check(t, err)
	run(0, "connect prod --yes", "It gains", "It loses: list events")
	same(t, "the rules after an update", role().Rules, manifest.Rules)

	cordon := fmt.Sprintf(`{"spec": {"unschedulable": true}, "metadata": {"annotations": {%q: "/nodetend/prod/web"}}}`, kube.MarkAnnotation)
	p.patchNode(node, cordon)
	run(1, "connect prod --undo --yes", "cordon is still on "+node, "nodetend doctor --fix")
	account.functions[entitled].do(machine.Uncordon)

	run(0, "connect prod --undo --yes", "Undone")
	isRefused("after the undo")
	_, roleErr := roles.Get(ctx, "nodetend", metav1.GetOptions{})
	_, bindingErr := bindings.Get(ctx, "nodetend", metav1.GetOptions{})
	same(t, "whether the objects are gone", []bool{apierrors.IsNotFound(roleErr), apierrors.IsNotFound(bindingErr)}, []bool{true, true})
	run(0, "connect prod --undo", "nothing to undo")
}

// account is the simulated AWS, but with the real cluster and the drain function's own binary.
type account struct {
	tb        testing.TB
	address   string
	eks       *eks.Client
	functions map[string]*function // by identity
}

func serveAccount(t *testing.T, p *pool) *account {
	s, err := scenario.Read(strings.NewReader("groups: {prod/web: {size: 1/1/1}}"))
	check(t, err)
	simulated, err := serve.New(s, world.Options{})
	check(t, err)
	t.Cleanup(simulated.Close)
	simulated.SetAccess("prod", kubernetes.Unconnected)
	ca, err := os.ReadFile(p.Config.CAFile)
	check(t, err)

	a := &account{tb: t, functions: map[string]*function{entitled: p.function(entitled), stranger: p.function(stranger)}}
	mux := http.NewServeMux()
	mux.Handle("/", simulated)
	mux.HandleFunc("GET /clusters/prod", func(w http.ResponseWriter, _ *http.Request) {
		_ = json.NewEncoder(w).Encode(map[string]any{ // The command reports a broken answer.
			"cluster": map[string]any{"endpoint": p.Config.Host, "certificateAuthority": map[string]any{"data": ca}},
		})
	})
	mux.HandleFunc("POST /2015-03-31/functions/nodetend-DrainFunction/invocations", func(w http.ResponseWriter, r *http.Request) {
		var payload machine.Payload
		if err := json.NewDecoder(r.Body).Decode(&payload); err != nil {
			t.Error(err)
		}
		payload.Outcome = a.invoke(payload.Next)
		_ = json.NewEncoder(w).Encode(payload) // As above.
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	a.address = server.Listener.Addr().String()
	a.eks = eks.New(eks.Options{
		Region: wire.Region, BaseEndpoint: &server.URL, Credentials: credentials.NewStaticCredentialsProvider("test", "test", ""),
	})
	return a
}

// invoke runs the function as the user that the simulated access entries make of its role.
func (a *account) invoke(step machine.Step) machine.Outcome {
	role := wire.DefaultHome().Principal("role/nodetend-DrainFunctionRole")
	out, err := a.eks.DescribeAccessEntry(a.tb.Context(), &eks.DescribeAccessEntryInput{ClusterName: new("prod"), PrincipalArn: &role})
	if cloud.Is(err, "ResourceNotFoundException") {
		return a.functions[stranger].invoke("", step, nil)
	}
	check(a.tb, err)
	same(a.tb, "the entry's groups", out.AccessEntry.KubernetesGroups, []string{"nodetend"})
	return a.functions[entitled].invoke("", step, nil)
}
