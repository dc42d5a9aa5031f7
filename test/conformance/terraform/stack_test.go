//go:build conformance

package terraform_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"slices"
	"testing"

	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/test/conformance/shell"
)

const stackConfiguration = `
terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}

# With an account's id, the provider reads a bucket's tags from a host name that begins with it, and not from loopback.
provider "aws" {
  skip_requesting_account_id  = true
  skip_credentials_validation = true
}

module "nodetend" {
  source = %q
}

output "outputs" {
  value = module.nodetend.outputs
}
`

// newStack returns a workspace on ministack, which downloads terraform/stack in an archive as the manual shows.
func newStack(t *testing.T, archive string) *workspace {
	t.Helper()
	w := newWorkspace(t, ".", httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: shell.Ministack(t)}))
	w.download(archive)
	return w
}

func (w *workspace) download(archive string) {
	w.T.Helper()
	releases := listen(w.T, http.FileServer(http.Dir(filepath.Dir(archive))))
	source := "http://" + releases + "/nodetend-stack.zip//nodetend-stack/terraform/stack"
	shell.Write(w.T, filepath.Join(w.Dir, "main.tf"), fmt.Sprintf(stackConfiguration, source))
	w.tofu("get") // The providers of a module can be localized only once it is here.
	w.init()
}

func (w *workspace) stackOutputs() (outputs map[string]string) {
	w.T.Helper()
	simtest.Must(w.T, json.Unmarshal([]byte(w.tofu("output", "-json", "outputs")), &outputs))
	return outputs
}

func TestTheStackModuleInstallsTheArchive(t *testing.T) {
	t.Parallel()
	w := newStack(t, shell.Archive(t, "v1.2.0", shell.Stubs))
	w.override("nodetend", `parameters = { Root = "/platform/nodes", Site = null }`)
	w.tofu("apply", "-auto-approve")

	outputs := w.stackOutputs()
	simtest.Equal(t, "the release and the root", []string{outputs["Release"], outputs["Root"]}, []string{"v1.2.0", "/platform/nodes"})
	keys := w.AWS("cloudformation", "describe-stacks", "--stack-name", "nodetend", "--query", "sort(Stacks[0].Outputs[].OutputKey)")
	simtest.Equal(t, "the outputs", slices.Sorted(maps.Keys(outputs)), keys)
	w.ExpectStub("nodetend", "PlanFunction", "functions/plan")
}
