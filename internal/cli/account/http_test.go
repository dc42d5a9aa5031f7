package account

import (
	"errors"
	"net/http"
	"os"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/service/lambda"
	"github.com/aws/aws-sdk-go-v2/service/ssm"
	smithyhttp "github.com/aws/smithy-go/transport/http"
)

func TestOnlyAnInvocationMayTakeMinutes(t *testing.T) {
	for name, value := range map[string]string{
		"AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "test", "AWS_EC2_METADATA_DISABLED": "true",
		"AWS_PROFILE": "", "AWS_CONFIG_FILE": os.DevNull, "AWS_SHARED_CREDENTIALS_FILE": os.DevNull,
	} {
		t.Setenv(name, value)
	}
	cfg, err := signIn(t.Context(), Options{Region: "us-east-1"})
	if err != nil {
		t.Fatal(err)
	}
	// The stand-ins send nothing, and note the limit that the real client has.
	var limit time.Duration
	standIn := func(client aws.HTTPClient) aws.HTTPClient {
		return smithyhttp.ClientDoFunc(func(*http.Request) (*http.Response, error) {
			limit = client.(*awshttp.BuildableClient).GetTimeout()
			return nil, errors.New("not sent")
		})
	}
	loaded := cfg.HTTPClient.(httpClient)
	cfg.HTTPClient, cfg.RetryMaxAttempts = httpClient{standIn(loaded.calls), standIn(loaded.invocations)}, 1

	if _, err := ssm.NewFromConfig(cfg).GetParameter(t.Context(), &ssm.GetParameterInput{Name: new("/a")}); limit != 20*time.Second {
		t.Errorf("a read got %v (%v), want 20s", limit, err)
	}
	if _, err := lambda.NewFromConfig(cfg).Invoke(t.Context(), &lambda.InvokeInput{FunctionName: new("drain")}); limit != 2*time.Minute {
		t.Errorf("an invocation got %v (%v), want 2m", limit, err)
	}
}
