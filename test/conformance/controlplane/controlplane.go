// Package controlplane runs a real etcd, API server, scheduler and controller manager on loopback, with no kubelet.
package controlplane

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	appsclient "k8s.io/client-go/kubernetes/typed/apps/v1"
	coreclient "k8s.io/client-go/kubernetes/typed/core/v1"
	policyclient "k8s.io/client-go/kubernetes/typed/policy/v1"
	rbacclient "k8s.io/client-go/kubernetes/typed/rbac/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/yaml"
)

const (
	// root is the project's folder, as the tests of a package beside this one see it.
	root  = "../../.."
	tools = root + "/.tools/kubernetes/bin"
)

// Plane is a control plane that has the project's RBAC manifest.
type Plane struct {
	Config *rest.Config
	// These have every right. The whole clientset is much slower to compile.
	Apps   *appsclient.AppsV1Client
	Core   *coreclient.CoreV1Client
	Policy *policyclient.PolicyV1Client
	RBAC   *rbacclient.RbacV1Client
}

// Entries stand in for EKS's access entries. They give the Kubernetes group of each access key id.
type Entries map[string]string

// Start runs the controllers of workloads and budgets, and any others that are named.
func Start(tb testing.TB, entries Entries, controllers ...string) *Plane {
	dir := tb.TempDir()
	file := func(name, content string) string {
		path := filepath.Join(dir, name)
		check(tb, os.WriteFile(path, []byte(content), 0o600))
		return path
	}

	authenticator := httptest.NewServer(http.HandlerFunc(entries.authenticate))
	tb.Cleanup(authenticator.Close)
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	check(tb, err)
	keyFile := file("accounts.key", string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})))
	ports := freePorts(tb, 3)
	etcd, peer, server := "http://127.0.0.1:"+ports[0], "http://127.0.0.1:"+ports[1], "https://127.0.0.1:"+ports[2]
	token, ca := rand.Text(), filepath.Join(dir, "apiserver.crt")

	start(tb, "etcd", "--data-dir="+filepath.Join(dir, "etcd"), "--listen-client-urls="+etcd, "--advertise-client-urls="+etcd,
		"--listen-peer-urls="+peer, "--initial-advertise-peer-urls="+peer, "--initial-cluster=default="+peer)
	start(tb, "kube-apiserver", "--etcd-servers="+etcd, "--bind-address=127.0.0.1", "--advertise-address=127.0.0.1",
		"--secure-port="+ports[2], "--cert-dir="+dir, "--endpoint-reconciler-type=none", "--service-cluster-ip-range=10.0.0.0/24",
		"--authorization-mode=RBAC", "--token-auth-file="+file("tokens.csv", token+",admin,1,system:masters"),
		"--authentication-token-webhook-version=v1",
		"--authentication-token-webhook-config-file="+file("authenticator", kubeconfig(authenticator.URL, "", "")),
		"--service-account-key-file="+keyFile, "--service-account-signing-key-file="+keyFile, "--service-account-issuer="+server,
		"--disable-admission-plugins=ServiceAccount,TaintNodesByCondition,StorageObjectInUseProtection")

	plane := &Plane{Config: &rest.Config{
		Host: server, BearerToken: token, TLSClientConfig: rest.TLSClientConfig{CAFile: ca}, QPS: -1,
		ContentConfig: rest.ContentConfig{ContentType: runtime.ContentTypeProtobuf},
	}}
	Eventually(tb, "the API server is ready", func() (err error) {
		if plane.Core, err = coreclient.NewForConfig(plane.Config); err != nil {
			return err
		}
		return plane.Core.RESTClient().Get().AbsPath("/readyz").Do(tb.Context()).Error()
	})
	plane.Apps = appsclient.NewForConfigOrDie(plane.Config)
	plane.Policy = policyclient.NewForConfigOrDie(plane.Config)
	plane.RBAC = rbacclient.NewForConfigOrDie(plane.Config)
	common := []string{
		"--kubeconfig=" + file("kubeconfig", kubeconfig(server, ca, token)),
		"--secure-port=0", "--leader-elect=false", "--kube-api-qps=500", "--kube-api-burst=500",
	}
	controllers = append(controllers, "deployment", "replicaset", "statefulset", "job", "daemonset", "disruption")
	// No node sends heartbeats, so none must be missed.
	start(tb, "kube-controller-manager", append(common, "--controllers="+strings.Join(controllers, ","), "--node-monitor-grace-period=24h")...)
	start(tb, "kube-scheduler", common...)
	plane.ApplyManifest(tb, root+"/kubernetes/rbac.yaml", "")
	return plane
}

// ApplyManifest adds a suffix to the names of the role, the binding and the group.
func (p *Plane) ApplyManifest(tb testing.TB, path, suffix string) {
	manifest, err := os.ReadFile(path)
	check(tb, err)
	first, second, _ := strings.Cut(strings.ReplaceAll(string(manifest), "name: nodetend", "name: nodetend"+suffix), "\n---\n")
	var role rbacv1.ClusterRole
	var binding rbacv1.ClusterRoleBinding
	check(tb, yaml.UnmarshalStrict([]byte(first), &role))
	check(tb, yaml.UnmarshalStrict([]byte(second), &binding))
	_, err = p.RBAC.ClusterRoles().Create(tb.Context(), &role, metav1.CreateOptions{})
	check(tb, err)
	_, err = p.RBAC.ClusterRoleBindings().Create(tb.Context(), &binding, metav1.CreateOptions{})
	check(tb, err)
}

// authenticate reads the signer's key from the token. It does not check the signature, which only STS can.
func (e Entries) authenticate(w http.ResponseWriter, r *http.Request) {
	var review authenticationv1.TokenReview
	if err := json.NewDecoder(r.Body).Decode(&review); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	key := signerOf(review.Spec.Token)
	if group, entered := e[key]; entered {
		user := authenticationv1.UserInfo{Username: key, Groups: []string{group}}
		review.Status = authenticationv1.TokenReviewStatus{Authenticated: true, User: user}
	}
	w.Header().Set("Content-Type", runtime.ContentTypeJSON)
	_ = json.NewEncoder(w).Encode(review) // the API server reports a broken answer
}

func signerOf(token string) string {
	signed, err := base64.RawURLEncoding.DecodeString(strings.TrimPrefix(token, "k8s-aws-v1."))
	if err != nil {
		return ""
	}
	request, err := url.Parse(string(signed))
	if err != nil {
		return ""
	}
	key, _, _ := strings.Cut(request.Query().Get("X-Amz-Credential"), "/")
	return key
}

func kubeconfig(server, ca, token string) string {
	return fmt.Sprintf(`{"apiVersion": "v1", "kind": "Config", "current-context": "test",
 "clusters": [{"name": "test", "cluster": {"server": %q, "certificate-authority": %q}}],
 "users": [{"name": "test", "user": {"token": %q}}],
 "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}]}`, server, ca, token)
}

// start runs a tool until the test ends, and shows the end of its log if the test failed.
func start(tb testing.TB, tool string, args ...string) {
	log, err := os.Create(filepath.Join(tb.TempDir(), tool+".log"))
	check(tb, err)
	cmd := exec.Command(filepath.Join(tools, tool), args...)
	cmd.Stdout, cmd.Stderr = log, log
	if err := cmd.Start(); err != nil {
		tb.Fatalf("%v; make conformance installs %s", err, tool)
	}
	tb.Cleanup(func() {
		Stop(cmd)
		check(tb, log.Close())
		if text, err := os.ReadFile(log.Name()); err == nil && tb.Failed() {
			tb.Logf("%s ended with:\n%s", tool, text[max(0, len(text)-1500):])
		}
	})
}

// Stop ends a process.
func Stop(cmd *exec.Cmd) {
	_ = cmd.Process.Kill() // it may have ended already
	_ = cmd.Wait()         // and its end is never a success
}

// freePorts holds them all open at once, so that they differ.
func freePorts(tb testing.TB, n int) []string {
	var ports []string
	for range n {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		check(tb, err)
		defer func() { check(tb, listener.Close()) }()
		_, port, err := net.SplitHostPort(listener.Addr().String())
		check(tb, err)
		ports = append(ports, port)
	}
	return ports
}

// Eventually tries until there is no error. Its limit only ends a test that would hang.
func Eventually(tb testing.TB, what string, try func() error) {
	tb.Helper()
	for began := time.Now(); ; time.Sleep(min(time.Second, 50*time.Millisecond+time.Since(began)/10)) {
		err := try()
		if err == nil {
			return
		} else if time.Since(began) > 10*time.Minute {
			tb.Fatalf("waiting until %s: %v", what, err)
		}
	}
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}
