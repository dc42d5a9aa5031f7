//go:build conformance

package terraform_test

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/test/conformance/shell"
)

// A workspace runs OpenTofu in a copy of the project's Terraform files.
type workspace struct {
	shell.Shell
	// top holds the copies, laid out as in the project.
	top string
	// plugins are the folders that hold providers.
	plugins []string
}

// newWorkspace returns a workspace whose working folder is dir, and whose AWS is a handler.
func newWorkspace(t *testing.T, dir string, aws http.Handler) *workspace {
	t.Helper()
	top := t.TempDir()
	for _, folder := range []string{"terraform", "examples/terraform"} {
		simtest.Must(t, os.CopyFS(filepath.Join(top, folder), os.DirFS(filepath.Join(shell.Root(t), folder))))
	}
	sh := shell.New(t, listen(t, aws)).In(filepath.Join(top, dir)).
		With("TF_INPUT=0", "TF_CLI_ARGS=-no-color", "TF_CLI_CONFIG_FILE="+os.DevNull)
	return &workspace{sh, top, []string{shell.Tool(t, "opentofu/plugins")}}
}

// newExample returns a workspace in the example. Its EKS module is the stand-in, or the checkout that EKS_MODULE_DIR names.
func newExample(a *account) *workspace {
	t := a.t
	t.Helper()
	const example = "examples/terraform/with-eks-module"
	var w *workspace
	if checkout := os.Getenv("EKS_MODULE_DIR"); checkout == "" {
		w = newWorkspace(t, example, a)
		simtest.Must(t, os.CopyFS(filepath.Join(w.Dir, "eks"), os.DirFS("testdata/eks-module")))
	} else {
		w = newWorkspace(t, example, withMoto(a))
		w.useRealModule(checkout)
	}
	w.replace("main.tf", `"terraform-aws-modules/eks/aws"\n.*`, `"./eks"`)
	w.Shell = w.With("TF_VAR_vpc_id=vpc-12345678", `TF_VAR_subnet_ids=["subnet-0123456789abcdefa", "subnet-0123456789abcdefb"]`)
	w.init()
	return w
}

func (w *workspace) useRealModule(checkout string) {
	t := w.T
	t.Helper()
	simtest.Must(t, os.CopyFS(filepath.Join(w.Dir, "eks"), os.DirFS(checkout)))
	simtest.Must(t, os.CopyFS(w.Dir, os.DirFS("testdata/real-module")))
	w.replace("eks/main.tf", `(?ms)^module "kms" \{.*?^\}`, `module "kms" { source = "./kms" }`)
	w.plugins = append(w.plugins, shell.Tool(t, "eks-module/plugins"))
}

// withMoto leaves node groups, launch templates and parameters to the simulator. moto gets the cluster, its roles and its security groups.
func withMoto(a *account) http.Handler {
	t := a.t
	t.Helper()
	address, port := shell.FreeAddress(t)
	shell.New(t, "").With("MOTO_IAM_LOAD_MANAGED_POLICIES=true").
		Serve(address, shell.Tool(t, "emulators/bin/python"), filepath.Join(shell.Root(t), "test/conformance/python/moto_glue.py"), port)
	moto := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: address})
	moto.ModifyResponse = addAccessConfig
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
		ofGroup := strings.Contains(r.URL.Path, "/node-groups") || r.URL.Query().Has("nodegroupName")
		if ofGroup || templateCall.Match(body) || strings.HasPrefix(r.Header.Get("X-Amz-Target"), "AmazonSSM.") {
			a.ServeHTTP(w, r)
		} else {
			moto.ServeHTTP(w, r)
		}
	})
}

var templateCall = regexp.MustCompile(`(^|&)Action=\w+LaunchTemplate`)

// addAccessConfig gives a cluster the access settings that moto forgets. Without them, every plan would replace it.
func addAccessConfig(r *http.Response) error {
	body, err := io.ReadAll(r.Body)
	const cluster, access = `{"cluster": {`, `"accessConfig": {"authenticationMode": "API_AND_CONFIG_MAP"}, `
	body = bytes.Replace(body, []byte(cluster), []byte(cluster+access), 1)
	err = errors.Join(err, r.Body.Close())
	r.Body = io.NopCloser(bytes.NewReader(body))
	r.Header.Del("Content-Length")
	return err
}

// replace edits a file in the working folder, in which the pattern must occur.
func (w *workspace) replace(name, pattern, with string) {
	w.T.Helper()
	file, expression := filepath.Join(w.Dir, name), regexp.MustCompile(pattern)
	text, err := os.ReadFile(file)
	simtest.Must(w.T, err)
	if !expression.Match(text) {
		w.T.Fatalf("%s has no %s", name, pattern)
	}
	shell.Write(w.T, file, expression.ReplaceAllString(string(text), with))
}

// localizeProviders gives each provider the full address under which it is installed.
func (w *workspace) localizeProviders() {
	t := w.T
	t.Helper()
	installed, err := fs.Glob(os.DirFS(w.plugins[0]), "*/hashicorp")
	if err != nil || len(installed) != 1 {
		t.Fatalf("%s has the namespaces %q: %v", w.plugins[0], installed, err)
	}
	simtest.Must(t, filepath.WalkDir(w.top, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".tf" {
			return err
		}
		text, err := os.ReadFile(path)
		if err == nil {
			shell.Write(t, path, strings.ReplaceAll(string(text), `"hashicorp/`, `"`+installed[0]+"/"))
		}
		return err
	}))
}

func (w *workspace) init() {
	w.T.Helper()
	w.localizeProviders()
	args := []string{"init"}
	for _, dir := range w.plugins {
		args = append(args, "-plugin-dir", dir)
	}
	w.tofu(args...)
}

func (w *workspace) tofu(args ...string) string {
	w.T.Helper()
	return w.Run(shell.Tool(w.T, "opentofu/bin/tofu"), args...)
}

// override sets arguments of one module block, in place of those that an earlier call set.
func (w *workspace) override(module string, arguments ...string) {
	w.T.Helper()
	shell.Write(w.T, filepath.Join(w.Dir, module+"_override.tf"), "module \""+module+"\" {\n"+strings.Join(arguments, "\n")+"\n}\n")
}

// expectCleanPlan ends the test, and shows the plan, if there is anything to change.
func (w *workspace) expectCleanPlan() {
	w.T.Helper()
	w.tofu("plan", "-detailed-exitcode")
}

// plannedGroups returns the keys of the node groups that an apply would change. It saves the plan as "saved".
func (w *workspace) plannedGroups() []string {
	w.T.Helper()
	// The real module has the key on its inner module, and the stand-in on the resource.
	change := regexp.MustCompile(`# module\.eks\.(?:module\.\w+\["(\w+)"\]\.)?aws_eks_node_group\.this\["?(\w+)"?\] (?:will|must) be`)
	var keys []string
	for _, match := range change.FindAllStringSubmatch(w.tofu("plan", "-out", "saved"), -1) {
		keys = append(keys, cmp.Or(match[1], match[2]))
	}
	return keys
}

// expectRefusal checks that a plan fails, and gives each of the reasons.
func (w *workspace) expectRefusal(reasons ...string) {
	w.T.Helper()
	out, err := w.Command(shell.Tool(w.T, "opentofu/bin/tofu"), "plan").CombinedOutput()
	for _, reason := range reasons {
		if err == nil || !strings.Contains(strings.Join(strings.Fields(string(out)), " "), reason) {
			w.T.Errorf("the plan gives %v, and not %q:\n%s", err, reason, out)
		}
	}
}
