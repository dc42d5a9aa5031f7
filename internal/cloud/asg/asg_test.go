package asg

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	smithyhttp "github.com/aws/smithy-go/transport/http"
	"github.com/google/go-cmp/cmp"

	"github.com/nodetend/nodetend/internal/cloud"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
)

// answering returns a Client whose every call gets one answer, and the forms that it has sent.
func answering(status int, body string) (*Client, *[]url.Values) {
	var sent []url.Values
	transport := smithyhttp.ClientDoFunc(func(r *http.Request) (*http.Response, error) {
		if err := r.ParseForm(); err != nil {
			return nil, err
		}
		sent = append(sent, r.PostForm)
		w := httptest.NewRecorder()
		w.WriteHeader(status)
		_, err := w.WriteString(body)
		return w.Result(), err
	})
	return New(aws.Config{Region: "eu-west-1", BaseEndpoint: new("http://127.0.0.1"), HTTPClient: transport}, time.Now), &sent
}

func result(action, body string) string {
	return fmt.Sprintf("<%[1]sResponse><%[1]sResult>%s</%[1]sResult></%[1]sResponse>", action, body)
}

func failure(code string) string {
	return "<ErrorResponse><Error><Code>" + code + "</Code></Error></ErrorResponse>"
}

func TestTheTemplateIsFoundInEitherPlace(t *testing.T) {
	template := func(element, version string) string {
		return fmt.Sprintf("<%s><LaunchTemplateId>lt-1</LaunchTemplateId><Version>%s</Version></%[1]s>", element, version)
	}
	for place, xml := range map[string]string{
		"at the top": template("LaunchTemplate", "2"),
		"in a policy": "<MixedInstancesPolicy><LaunchTemplate>" + template("LaunchTemplateSpecification", "2") +
			"</LaunchTemplate></MixedInstancesPolicy>",
	} {
		client, _ := answering(http.StatusOK, result("DescribeAutoScalingGroups", `<AutoScalingGroups><member>`+xml+`
			<MinSize>1</MinSize><DesiredCapacity>2</DesiredCapacity><MaxSize>4</MaxSize>
			<Operator><Principal>eks.amazonaws.com</Principal></Operator>
			<Instances>
				<member><InstanceId>i-2</InstanceId><LifecycleState>Terminating:Wait</LifecycleState>`+template("LaunchTemplate", "1")+`</member>
				<member><InstanceId>i-1</InstanceId><LifecycleState>InService</LifecycleState>`+template("LaunchTemplate", "2")+`</member>
			</Instances>
		</member></AutoScalingGroups>`))
		got, err := client.Describe(t.Context(), "eks-web")
		if err != nil || got.Sizes != (group.Sizes{Min: 1, Desired: 2, Max: 4}) || got.Operator != "eks.amazonaws.com" ||
			!slices.Equal(group.IDs(got.Instances), []string{"i-1", "i-2"}) || !slices.Equal(group.IDs(got.Outdated()), []string{"i-2"}) {
			t.Errorf("%s: got %+v, %v", place, got, err)
		}
	}
}

func TestEveryKindOfTrafficSourceCountsAsAttached(t *testing.T) {
	for xml, want := range map[string]bool{
		"<LoadBalancerNames/><TargetGroupARNs/><TrafficSources/>":                        false,
		"<LoadBalancerNames><member>web</member></LoadBalancerNames>":                    true,
		"<TargetGroupARNs><member>arn</member></TargetGroupARNs>":                        true,
		"<TrafficSources><member><Identifier>arn</Identifier></member></TrafficSources>": true,
	} {
		groups := "<AutoScalingGroups><member>" + xml + "</member></AutoScalingGroups>"
		client, _ := answering(http.StatusOK, result("DescribeAutoScalingGroups", groups))
		if got, err := client.Describe(t.Context(), "eks-web"); err != nil || got.Attached != want {
			t.Errorf("%s: got %v, %v; want %v", xml, got.Attached, err, want)
		}
	}
}

func TestWhatWouldFailARecycleIsRead(t *testing.T) {
	client, _ := answering(http.StatusOK, result("DescribeAutoScalingGroups", `<AutoScalingGroups><member>
		<MinSize>0</MinSize><DesiredCapacity>0</DesiredCapacity><MaxSize>7</MaxSize><Instances/>
		<SuspendedProcesses><member><ProcessName>AZRebalance</ProcessName>`+
		`<SuspensionReason>User suspended</SuspensionReason></member></SuspendedProcesses>
		<NewInstancesProtectedFromScaleIn>true</NewInstancesProtectedFromScaleIn>
		<WarmPoolConfiguration><MinSize>1</MinSize></WarmPoolConfiguration>
		<MixedInstancesPolicy><LaunchTemplate><Overrides>
			<member><InstanceType>c6a.xlarge</InstanceType><ImageId>ami-0aaaaaaaaaaaaaaa1</ImageId></member>
		</Overrides></LaunchTemplate></MixedInstancesPolicy>
	</member></AutoScalingGroups>`))
	got, err := client.Describe(t.Context(), "workers")
	if err != nil || got.Suspends("Launch", "AZRebalance") != "AZRebalance" ||
		!got.ProtectsNew || !got.WarmPool || !got.OwnImages || got.Varied {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestARefreshRunsUntilItHasEndedOneWayOrAnother(t *testing.T) {
	for status, want := range map[string]bool{
		"Pending": true, "InProgress": true, "Baking": true, "Cancelling": true, "RollbackInProgress": true,
		"Successful": false, "Failed": false, "Cancelled": false, "RollbackSuccessful": false,
	} {
		client, _ := answering(http.StatusOK, result("DescribeInstanceRefreshes",
			"<InstanceRefreshes><member><Status>"+status+"</Status></member></InstanceRefreshes>"))
		if got, err := client.Refreshing(t.Context(), "workers"); err != nil || got != want {
			t.Errorf("%s: got %v, %v; want %v", status, got, err, want)
		}
	}
}

func TestAResizeIsOneAttemptWithSizesAlone(t *testing.T) {
	client, sent := answering(http.StatusInternalServerError, failure("ResourceContention"))
	_, err := client.Resize(t.Context(), machine.Order{ASG: "eks-web", Resize: group.Resize{Desired: new(0), Max: new(4)}})
	want := []url.Values{{
		"Action": {"UpdateAutoScalingGroup"}, "Version": {"2011-01-01"},
		"AutoScalingGroupName": {"eks-web"}, "DesiredCapacity": {"0"}, "MaxSize": {"4"},
	}}
	if diff := cmp.Diff(want, *sent); !cloud.Transient(err) || diff != "" {
		t.Errorf("%v (-want +sent):\n%s", err, diff)
	}
}

func TestProtectionIsSetFiftyAtATime(t *testing.T) {
	for nodes, calls := range map[int]int{0: 0, 50: 1, 51: 2, 120: 3} {
		client, sent := answering(http.StatusOK, result("SetInstanceProtection", ""))
		if err := client.SetProtection(t.Context(), "eks-web", slices.Repeat([]string{"i-1"}, nodes), true); err != nil || len(*sent) != calls {
			t.Errorf("%d nodes took %d calls, with the error %v; want %d", nodes, len(*sent), err, calls)
		}
	}
}

func TestANodeThatBeginsToLeaveMakesProtectionLookAgain(t *testing.T) {
	client, _ := answering(http.StatusBadRequest, failure("ValidationError"))
	if err := client.SetProtection(t.Context(), "eks-web", []string{"i-1"}, true); !cloud.Transient(err) {
		t.Errorf("got %v; want a transient error", err)
	}
}
