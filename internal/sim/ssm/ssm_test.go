package ssm_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	awsssm "github.com/aws/aws-sdk-go-v2/service/ssm"
	"github.com/aws/aws-sdk-go-v2/service/ssm/types"

	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/internal/sim/ssm"
	"github.com/nodetend/nodetend/internal/sim/wire"
)

type fixture struct {
	*awsssm.Client

	network *wire.Network
	store   *ssm.Service
	events  []string
}

func setUp(t *testing.T) *fixture {
	t.Helper()
	f := &fixture{network: wire.New(simtest.Engine(t))}
	f.store = ssm.New(f.network, func(event wire.Event) {
		detail := event.Detail.(map[string]string)
		f.events = append(f.events, detail["operation"]+" "+detail["name"])
	})
	f.network.Register(f.store)
	f.Client = awsssm.NewFromConfig(f.network.Config())
	return f
}

func TestVersionsAndEvents(t *testing.T) {
	f := setUp(t)
	read := func(name string) string {
		out, err := f.GetParameter(t.Context(), &awsssm.GetParameterInput{Name: &name})
		if err != nil {
			return simtest.Code(err)
		}
		return fmt.Sprint(*out.Parameter.Value, " v", out.Parameter.Version)
	}
	simtest.Must(t, f.store.Seed("/a/b", "old", simtest.Start.AddDate(0, -1, 0)))
	simtest.Must(t, f.store.Put("/a/b", "new"))
	f.store.Publish("/aws/service/ami", "ami-1", simtest.Start)
	simtest.Equal(t, "reads", []string{read("/a/b"), read("/a/b:1"), read("/a/b:3"), read("/a"), read("/aws/service/ami")},
		[]string{"new v2", "old v1", "ParameterVersionNotFound", "ParameterNotFound", "ami-1 v1"})
	history, err := f.GetParameterHistory(t.Context(), &awsssm.GetParameterHistoryInput{Name: new("/a/b")})
	simtest.Must(t, err)
	simtest.Equal(t, "first written", *history.Parameters[0].LastModifiedDate, simtest.Start.AddDate(0, -1, 0))

	_, err = f.DeleteParameter(t.Context(), &awsssm.DeleteParameterInput{Name: new("/a/b")})
	simtest.Must(t, err)
	simtest.Must(t, f.store.Put("/a/b", "again"))
	simtest.Equal(t, "made again", read("/a/b"), "again v1")
	simtest.Equal(t, "events", f.events, []string{"Update /a/b", "Delete /a/b", "Create /a/b"})
}

func TestRefusedWrites(t *testing.T) {
	f := setUp(t)
	simtest.Must(t, f.store.Put("/taken", "1"))
	for _, c := range []struct{ name, value, want string }{
		{"taken", "1", "ParameterAlreadyExists"},
		{"a/b", "1", "ValidationException"},
		{"/a b", "1", "ValidationException"},
		{"/AWS/x", "1", "AccessDeniedException"},
		{strings.Repeat("/a", 16), "1", "HierarchyLevelLimitExceededException"},
		{"/a", "", "ValidationException"},
		{"/a", "1{{b}}", "ValidationException"},
		{"/a", strings.Repeat("1", 4097), "ValidationException"},
		{"/a", "x", "ParameterPatternMismatchException"},
	} {
		in := &awsssm.PutParameterInput{Name: &c.name, Value: &c.value, Type: "String", AllowedPattern: new("^1")}
		_, err := f.PutParameter(t.Context(), in)
		simtest.Equal(t, c.name, simtest.Code(err), c.want)
	}
	simtest.Equal(t, "events", f.events, []string{"Create /taken"})
}

func TestPagingSurvivesShortPagesAndDeletions(t *testing.T) {
	f := setUp(t)
	f.network.Faults.ShortPages = 0.5
	var want, got []string
	for i := range 35 {
		want = append(want, fmt.Sprintf("/root/g%02d/min", i))
		simtest.Must(t, f.store.Put(want[i], "1"))
	}
	simtest.Must(t, f.store.Put("/root2/x", "1"))

	pages := awsssm.NewGetParametersByPathPaginator(f, &awsssm.GetParametersByPathInput{Path: new("/root/"), Recursive: new(true)})
	for pages.HasMorePages() {
		page, err := pages.NextPage(t.Context())
		simtest.Must(t, err)
		simtest.Equal(t, "ten at most", len(page.Parameters) <= 10, true)
		for _, p := range page.Parameters {
			got = append(got, *p.Name)
			simtest.Must(t, f.store.Delete(*p.Name))
		}
	}
	simtest.Equal(t, "in name order", slices.IsSorted(got), false)
	simtest.Equal(t, "names", slices.Sorted(slices.Values(got)), want)
}

// Terraform writes a parameter, and then reads its value, metadata and tags.
func TestASecureStringAsTerraformManagesIt(t *testing.T) {
	f, name := setUp(t), "/a/secret"
	simtest.Must(t, f.store.Put("/a/other", "1"))
	_, err := f.PutParameter(t.Context(), &awsssm.PutParameterInput{
		Name: &name, Value: new("plain"), Type: "SecureString", AllowedPattern: new(""), Description: new("about"),
		Tags: []types.Tag{{Key: new("team"), Value: new("web")}},
	})
	simtest.Must(t, err)
	for _, decrypt := range []bool{true, false} {
		out, err := f.GetParameters(t.Context(), &awsssm.GetParametersInput{Names: []string{name, "/gone"}, WithDecryption: &decrypt})
		simtest.Must(t, err)
		simtest.Equal(t, "readable", *out.Parameters[0].Value == "plain", decrypt)
		simtest.Equal(t, "invalid", out.InvalidParameters, []string{"/gone"})
	}
	described, err := f.DescribeParameters(t.Context(), &awsssm.DescribeParametersInput{
		ParameterFilters: []types.ParameterStringFilter{{Key: new("Name"), Option: new("Equals"), Values: []string{name}}},
	})
	simtest.Must(t, err)
	simtest.Equal(t, "described", len(described.Parameters), 1)
	simtest.Equal(t, "description", *described.Parameters[0].Description, "about")
	tags, err := f.ListTagsForResource(t.Context(), &awsssm.ListTagsForResourceInput{ResourceType: "Parameter", ResourceId: &name})
	simtest.Must(t, err)
	simtest.Equal(t, "tag", *tags.TagList[0].Value, "web")
}
