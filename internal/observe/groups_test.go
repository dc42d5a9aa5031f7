package observe

import (
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"path"
	"slices"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/nodetend/nodetend/internal/model/group"
)

var web = group.Ref{Cluster: "prod", Name: "web"}

// denied stands in for the tag of a group that can't be described.
const denied = "!"

// cluster is an EKS that lists and describes node groups.
type cluster struct {
	tags      map[string]string // each group's name tag
	described []string
}

func (c *cluster) Do(r *http.Request) (*http.Response, error) {
	w, name := httptest.NewRecorder(), path.Base(r.URL.Path)
	answer := map[string]any{"nodegroups": slices.Collect(maps.Keys(c.tags))}
	if name != "node-groups" {
		c.described = append(c.described, name)
		answer = map[string]any{"nodegroup": map[string]any{"nodegroupName": name, "tags": map[string]string{group.NameTag: c.tags[name]}}}
	}
	if c.tags[name] == denied {
		w.WriteHeader(http.StatusForbidden)
	}
	err := json.NewEncoder(w).Encode(answer)
	return w.Result(), err
}

func (c *cluster) look() *View {
	c.described = nil
	cfg := aws.Config{Region: "eu-west-1", BaseEndpoint: new("http://127.0.0.1"), HTTPClient: c}
	return NewReader(cfg, "/nodetend", "", time.Now).NewView()
}

func namesOf(t *testing.T, look *View) ([]string, error) {
	t.Helper()
	found, err := look.named(t.Context(), web)
	var names []string
	for _, nodegroup := range found {
		names = append(names, nodegroup.Name)
	}
	return names, err
}

func TestWhatANameMeans(t *testing.T) {
	for name, test := range map[string]struct {
		tags  map[string]string
		want  []string
		fails bool
	}{
		"its own name":                      {tags: map[string]string{"web": "", "web-2": ""}, want: []string{"web"}},
		"a tag":                             {tags: map[string]string{"api": "", "nodes-1": "web"}, want: []string{"nodes-1"}},
		"two groups":                        {tags: map[string]string{"web": "", "web-2": "web"}, want: []string{"web", "web-2"}},
		"none":                              {tags: map[string]string{"api": ""}},
		"a stranger that can't be read":     {tags: map[string]string{"api": denied, "web": ""}, want: []string{"web"}},
		"a likely twin that can't be read":  {tags: map[string]string{"web": "", "web-2": denied}, fails: true},
		"none among those that can be read": {tags: map[string]string{"nodes-1": denied}, fails: true},
	} {
		got, err := namesOf(t, (&cluster{tags: test.tags}).look())
		if !slices.Equal(got, test.want) || (err != nil) != test.fails {
			t.Errorf("%s: got %v, %v; want %v", name, got, err, test.want)
		}
	}
}

func TestAMatchIsKeptUntilTheClusterChanges(t *testing.T) {
	c := &cluster{tags: map[string]string{"api": "", "web-1": "web"}}
	var match group.Match
	lookAgain := func(want, described []string) {
		t.Helper()
		look := c.look()
		look.Assume(web, match)
		got, err := namesOf(t, look)
		if err != nil || !slices.Equal(got, want) || !slices.Equal(slices.Sorted(slices.Values(c.described)), described) {
			t.Errorf("got %v, %v after describing %v; want %v after %v", got, err, c.described, want, described)
		}
		match = look.Match(web)
	}
	lookAgain([]string{"web-1"}, []string{"api", "web-1"})
	lookAgain([]string{"web-1"}, []string{"web-1"})
	c.tags["web-2"] = "web"
	lookAgain([]string{"web-1", "web-2"}, []string{"api", "web-1", "web-2"})
	c.tags["web-1"] = "old"
	lookAgain([]string{"web-2"}, []string{"api", "web-1", "web-2"})
}
