package eks

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	smithyhttp "github.com/aws/smithy-go/transport/http"
	"github.com/google/go-cmp/cmp"

	"github.com/nodetend/nodetend/internal/cloud"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
)

// answering returns a Client whose every call gets one answer, and the bodies that it has sent.
func answering(status int, body string) (*Client, *[]string) {
	var sent []string
	transport := smithyhttp.ClientDoFunc(func(r *http.Request) (*http.Response, error) {
		if r.Body != nil {
			text, _ := io.ReadAll(r.Body) // it is in memory
			sent = append(sent, string(text))
		}
		w := httptest.NewRecorder()
		w.WriteHeader(status)
		_, err := w.WriteString(body)
		return w.Result(), err
	})
	return New(aws.Config{Region: "eu-west-1", BaseEndpoint: new("http://127.0.0.1"), HTTPClient: transport}), &sent
}

func TestWritesSendWhatWasOrderedAndNothingElse(t *testing.T) {
	type write func(*Client, machine.Order) (machine.Outcome, error)
	resize := func(c *Client, o machine.Order) (machine.Outcome, error) { return c.Resize(t.Context(), "prod", o) }
	pace := func(c *Client, o machine.Order) (machine.Outcome, error) {
		return c.SetUpdateConfig(t.Context(), "prod", o)
	}
	upgrade := func(c *Client, o machine.Order) (machine.Outcome, error) { return c.Upgrade(t.Context(), "prod", o) }
	for name, test := range map[string]struct {
		write write
		order machine.Order
		want  string
	}{
		"max alone": {resize, machine.Order{Resize: group.Resize{Max: new(9)}}, `"scalingConfig":{"maxSize":9}`},
		"down to 0": {
			resize, machine.Order{Resize: group.Resize{Min: new(0), Desired: new(0)}},
			`"scalingConfig":{"desiredSize":0,"minSize":0}`,
		},
		"a share": {
			pace, machine.Order{UpdateConfig: group.UpdateConfig{Unavailable: group.Unavailable{Percent: 33}}},
			`"updateConfig":{"maxUnavailablePercentage":33}`,
		},
		"back to default": {
			pace, machine.Order{UpdateConfig: group.UpdateConfig{Unavailable: group.Unavailable{Nodes: 1}, HasStrategy: true}},
			`"updateConfig":{"maxUnavailable":1,"updateStrategy":"DEFAULT"}`,
		},
		"minimal": {
			pace, machine.Order{UpdateConfig: group.UpdateConfig{Unavailable: group.Unavailable{Nodes: 2}, Minimal: true}},
			`"updateConfig":{"maxUnavailable":2,"updateStrategy":"MINIMAL"}`,
		},
		"a release": {
			upgrade, machine.Order{Release: "1.33.8-20260304", Kubernetes: "1.33"},
			`"releaseVersion":"1.33.8-20260304","version":"1.33"`,
		},
		"custom AMI": {
			upgrade, machine.Order{Template: group.Template{ID: "lt-1", Version: "4"}},
			`"launchTemplate":{"id":"lt-1","version":"4"}`,
		},
	} {
		client, sent := answering(http.StatusOK, `{"update": {"id": "u-1"}}`)
		test.order.Nodegroup, test.order.Token = "web", "t"
		if outcome, err := test.write(client, test.order); err != nil || outcome.Result != machine.Accepted || outcome.ID != "u-1" {
			t.Errorf("%s: got %+v, %v", name, outcome, err)
		}
		if diff := cmp.Diff([]string{`{"clientRequestToken":"t",` + test.want + `}`}, *sent); diff != "" {
			t.Errorf("%s (-want +sent):\n%s", name, diff)
		}
	}
}

func TestAWriteIsNotRepeatedWithoutANewRead(t *testing.T) {
	client, sent := answering(http.StatusInternalServerError, `{"__type": "ServerException"}`)
	_, err := client.Resize(t.Context(), "prod", machine.Order{Nodegroup: "web", Resize: group.Resize{Max: new(9)}})
	if !cloud.Transient(err) || len(*sent) != 1 {
		t.Errorf("got %v after %d calls; want a transient error after one", err, len(*sent))
	}
}

func TestReadingAnUpdate(t *testing.T) {
	for answer, want := range map[string]group.Update{
		`"type": "VersionUpdate", "status": "InProgress", "params": [{"type": "ReleaseVersion", "value": "1.33.8-20260304"}]`: {
			Version: true, Running: true, Release: "1.33.8-20260304",
		},
		`"type": "VersionUpdate", "status": "Failed", "errors": [{"errorCode": "PodEvictionFailure", "errorMessage": "Reached max retries"}]`: {
			Version: true, Failure: "PodEvictionFailure: Reached max retries", FailureCode: "PodEvictionFailure",
		},
		`"status": "Failed", "errors": [{"errorCode": "PodEvictionFailure", "errorMessage": "Gave up", ` +
			`"resourceIds": ["ip-10-0-1-7.ec2.internal"]}]`: {
			Failure: "PodEvictionFailure: Gave up (ip-10-0-1-7.ec2.internal)", FailureCode: "PodEvictionFailure",
		},
		`"type": "VersionUpdate", "status": "InProgress", "errors": [], ` +
			`"params": [{"type": "LaunchTemplateName", "value": "eks-mine"}, {"type": "LaunchTemplateVersion", "value": "7"}]`: {
			Version: true, Running: true, TemplateVersion: "7",
		},
		`"type": "VersionUpdate", "status": "Cancelled"`: {Version: true, Failure: "Cancelled"},
		`"type": "ConfigUpdate", "status": "Successful", ` +
			`"params": [{"type": "MinSize", "value": "0"}, {"type": "MaxUnavailable", "value": "2"}]`: {
			Resize: group.Resize{Min: new(0)}, SetsUpdateConfig: true,
		},
	} {
		client, _ := answering(http.StatusOK, `{"update": {"id": "u-1", "createdAt": 1772442000, `+answer+`}}`)
		got, err := client.Update(t.Context(), "prod", "web", "u-1")
		want.ID, want.Created = "u-1", time.Unix(1772442000, 0)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v (-want +got):\n%s", answer, err, diff)
		}
	}
}

func TestAGroupThatIsStillBeingMadeHasNoASG(t *testing.T) {
	client, _ := answering(http.StatusOK, `{"nodegroup": {"nodegroupName": "web", "status": "CREATING"}}`)
	got, err := client.Nodegroup(t.Context(), "prod", "web")
	want := group.Nodegroup{Name: "web", Status: group.Creating, UpdateConfig: group.UpdateConfig{Unavailable: group.Unavailable{Nodes: 1}}}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("%v (-want +got):\n%s", err, diff)
	}
}

func TestOnlyNotFoundMeansThatAGroupIsGone(t *testing.T) {
	gone, _ := answering(http.StatusNotFound, `{"__type": "ResourceNotFoundException"}`)
	if got, err := gone.Nodegroup(t.Context(), "prod", "web"); err != nil || got.Name != "" {
		t.Errorf("a missing group gives %+v, %v", got, err)
	}
	if _, err := gone.Update(t.Context(), "prod", "web", "u-1"); !cloud.Transient(err) {
		t.Errorf("the update of a group that has just gone gives %v; want a new look", err)
	}
	denied, _ := answering(http.StatusForbidden, `{"__type": "AccessDeniedException"}`)
	if _, err := denied.Nodegroup(t.Context(), "prod", "web"); !cloud.Is(err, "AccessDeniedException") {
		t.Errorf("a denied call gives %v", err)
	}
}

func TestReadingANodegroup(t *testing.T) {
	one := group.UpdateConfig{Unavailable: group.Unavailable{Nodes: 1}}
	for answer, want := range map[string]group.Nodegroup{
		`"amiType": "CUSTOM", "releaseVersion": "ami-0aaaaaaaaaaaaaaa1", "scalingConfig": {"minSize": 0, "maxSize": 8, "desiredSize": 3}`: {
			AMIType: "CUSTOM", Release: "ami-0aaaaaaaaaaaaaaa1", LaggingDesired: 3, LaggingMax: 8, UpdateConfig: one,
		},
		`"updateConfig": {"maxUnavailablePercentage": 33}, "health": {"issues": []}, ` +
			`"launchTemplate": {"name": "n", "version": "2", "id": "lt-1"}`: {
			UpdateConfig: group.UpdateConfig{Unavailable: group.Unavailable{Percent: 33}}, Template: group.Template{ID: "lt-1", Version: "2"},
		},
		`"updateConfig": {"maxUnavailable": 1, "updateStrategy": "DEFAULT"}, "capacityType": "CAPACITY_BLOCK"`: {
			UpdateConfig: group.UpdateConfig{Unavailable: one.Unavailable, HasStrategy: true}, CapacityBlock: true,
		},
		`"status": "DEGRADED", ` +
			`"health": {"issues": [{"code": "AsgInstanceLaunchFailures", "message": "The key is disabled", "resourceIds": ["eks-web-1"]}]}`: {
			Status: group.Degraded, UpdateConfig: one,
			Issues: []group.Issue{{Code: "AsgInstanceLaunchFailures", Message: "The key is disabled", Resources: []string{"eks-web-1"}}},
		},
	} {
		client, _ := answering(http.StatusOK, `{"nodegroup": {`+answer+`}}`)
		got, err := client.Nodegroup(t.Context(), "prod", "web")
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v (-want +got):\n%s", answer, err, diff)
		}
	}
}
