//go:build conformance

// Package terraform_test applies the Terraform modules and their example with OpenTofu and the real AWS provider.
package terraform_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/ssm"

	"github.com/nodetend/nodetend/internal/sim/scenario"
	"github.com/nodetend/nodetend/internal/sim/serve"
	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/internal/sim/world"
	"github.com/nodetend/nodetend/test/conformance/shell"
)

// An account is the simulator with nodetend installed. Time passes only when a test waits or Terraform adds, updates or deletes a group.
type account struct {
	t      *testing.T
	server *serve.Server
	aws    aws.Config
	// updates counts Terraform's calls of UpdateNodegroupConfig and UpdateNodegroupVersion.
	updates atomic.Int32
}

func newAccount(t *testing.T) *account {
	t.Helper()
	text, err := os.ReadFile("testdata/account.yaml")
	simtest.Must(t, err)
	s, err := scenario.Read(strings.NewReader(string(text)))
	simtest.Must(t, err)
	server, err := serve.New(s, world.Options{})
	simtest.Must(t, err)
	t.Cleanup(server.Close)
	return &account{t: t, server: server, aws: aws.Config{
		Region: shell.Region, BaseEndpoint: new("http://" + listen(t, server)),
		Credentials: credentials.NewStaticCredentialsProvider("test", "test", ""),
	}}
}

func listen(t *testing.T, handler http.Handler) (address string) {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.Listener.Addr().String()
}

// ServeHTTP answers Terraform.
func (a *account) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if strings.Contains(r.URL.Path, "/update-") {
		a.updates.Add(1)
		defer a.wait(time.Hour)
	}
	if r.Method == http.MethodPost && strings.HasSuffix(r.URL.Path, "/node-groups") {
		// The first wait is the cluster's creation, in which nodetend would reject a parameter that was written too early.
		a.wait(10 * time.Minute)
		defer a.wait(10 * time.Minute)
	}
	if r.Method == http.MethodDelete && strings.Contains(r.URL.Path, "/node-groups/") {
		defer a.wait(20 * time.Minute)
	}
	a.server.ServeHTTP(w, r)
}

func (a *account) wait(d time.Duration) {
	if err := a.server.Advance(d); err != nil {
		a.t.Error(err)
	}
}

// nodegroup describes the one group whose name starts with a prefix.
func (a *account) nodegroup(cluster, prefix string) *eks.DescribeNodegroupOutput {
	a.t.Helper()
	client := eks.NewFromConfig(a.aws)
	list, err := client.ListNodegroups(a.t.Context(), &eks.ListNodegroupsInput{ClusterName: &cluster})
	simtest.Must(a.t, err)
	names := slices.DeleteFunc(list.Nodegroups, func(name string) bool { return !strings.HasPrefix(name, prefix) })
	if len(names) != 1 {
		a.t.Fatalf("the groups of %s that start with %s are %q", cluster, prefix, names)
	}
	out, err := client.DescribeNodegroup(a.t.Context(), &eks.DescribeNodegroupInput{ClusterName: &cluster, NodegroupName: &names[0]})
	simtest.Must(a.t, err)
	return out
}

// expectSize gives nodetend time to act, and then checks a group's min/desired/max.
func (a *account) expectSize(cluster, group, want string) {
	a.t.Helper()
	a.wait(10 * time.Minute)
	simtest.Equal(a.t, "the size of "+group, a.size(cluster, group), want)
}

// size is EKS's copy of a group's min/desired/max, which is what Terraform reads.
func (a *account) size(cluster, group string) string {
	a.t.Helper()
	c := a.nodegroup(cluster, group).Nodegroup.ScalingConfig
	return fmt.Sprintf("%d/%d/%d", *c.MinSize, *c.DesiredSize, *c.MaxSize)
}

// autoscale sets a group's desired size as Cluster Autoscaler does.
func (a *account) autoscale(cluster, group string, desired int32) {
	a.t.Helper()
	_, err := autoscaling.NewFromConfig(a.aws).SetDesiredCapacity(a.t.Context(), &autoscaling.SetDesiredCapacityInput{
		AutoScalingGroupName: a.nodegroup(cluster, group).Nodegroup.Resources.AutoScalingGroups[0].Name, DesiredCapacity: &desired,
	})
	simtest.Must(a.t, err)
	a.wait(10 * time.Minute)
}

// version returns the Kubernetes version of a group in prod.
func (a *account) version(group string) string {
	a.t.Helper()
	return *a.nodegroup("prod", group).Nodegroup.Version
}

// put writes a parameter behind Terraform's back.
func (a *account) put(name, value string) {
	a.t.Helper()
	in := &ssm.PutParameterInput{Name: &name, Value: &value, Type: "String", Overwrite: new(true)}
	_, err := ssm.NewFromConfig(a.aws).PutParameter(a.t.Context(), in)
	simtest.Must(a.t, err)
}

// parameters returns the values under a path, by the rest of their names.
func (a *account) parameters(path string) map[string]string {
	a.t.Helper()
	values := map[string]string{}
	pages := ssm.NewGetParametersByPathPaginator(ssm.NewFromConfig(a.aws), &ssm.GetParametersByPathInput{Path: &path, Recursive: new(true)})
	for pages.HasMorePages() {
		page, err := pages.NextPage(a.t.Context())
		simtest.Must(a.t, err)
		for _, p := range page.Parameters {
			values[strings.TrimPrefix(*p.Name, path+"/")] = *p.Value
		}
	}
	return values
}

// rejections are the messages of the notices Setting Rejected.
func (a *account) rejections() []string {
	var messages []string
	for _, n := range a.server.Report().Notices {
		if n.Type == "Setting Rejected" {
			messages = append(messages, n.Message)
		}
	}
	return messages
}
